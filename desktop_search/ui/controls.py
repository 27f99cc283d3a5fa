"""Stock widgets, made so that a file's name is never taken as markup."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton

from desktop_search.ui.offsets import displayable, one_line


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """The roles are "muted", "small", "heading", "title", "hero" and "error"."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(displayable(text))
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    return widget


def button(text: str, on_click: Callable[[], object] | None = None, role: str = "") -> QPushButton:
    """The roles are "primary", "link", "quiet" and "chip". A click leaves the focus where it is."""
    widget = QPushButton(text)
    widget.setProperty("role", role)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if role == "link":
        widget.setCursor(Qt.CursorShape.PointingHandCursor)
    if on_click:
        widget.clicked.connect(lambda: on_click())
    return widget


def set_role(widget: QLabel | QPushButton, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it HTML that shows just this text."""
    return f"<p style='white-space:pre-wrap'>{html.escape(displayable(text))}</p>" if text else ""


def menu_text(text: str, longest: int = 70) -> str:
    """For a menu item or a button, where & would mark a shortcut."""
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-(longest // 2) :]}"
    return one_line(text).replace("&", "&&")
