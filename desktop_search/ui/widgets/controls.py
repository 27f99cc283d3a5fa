"""Helpers for stock widgets and layouts. They never take a file's name as markup."""

import html
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from desktop_search.ui.look.offsets import displayable, one_line
from desktop_search.ui.look.theme import em


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """The roles are those of QLabel in the style sheet, such as "muted" and "title"."""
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


def chooser(name: str, fill: Callable[[QMenu], None], role: str = "") -> QPushButton:
    """A button whose menu is filled each time that it opens."""
    widget = button(name, role=role)
    widget.setProperty("chooser", True)
    widget.setAccessibleDescription(name)
    menu = QMenu(widget)
    menu.aboutToShow.connect(menu.clear)
    menu.aboutToShow.connect(lambda: fill(menu))
    widget.setMenu(menu)
    return widget


def add_choice(menu: QMenu, text: str, chosen: bool, choose: Callable[[], object]) -> None:
    action = menu.addAction(menu_text(text))
    action.setCheckable(True)
    action.setChecked(chosen)
    action.triggered.connect(lambda: choose())


def add_caption(menu: QMenu, text: str) -> None:
    menu.addAction(text).setEnabled(False)


def frame(role: str) -> QFrame:
    """The roles are those of QFrame in the style sheet."""
    widget = QFrame()
    widget.setProperty("role", role)
    return widget


def rule() -> QFrame:
    line = frame("rule")
    line.setFixedHeight(1)
    return line


def scrolling(page: QWidget, name: str = "") -> QScrollArea:
    """One with a name takes the focus, so that keys can scroll it."""
    area = QScrollArea(widgetResizable=True)
    area.setWidget(page)
    area.setAccessibleName(name)
    if not name:
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return area


def pack(layout: QBoxLayout, *parts: QWidget | QLayout | tuple[Any, int] | None) -> QBoxLayout:
    """Add widgets and layouts in order. `(part, 1)` takes the spare room, and None is a spring."""
    for each in parts:
        part, stretch = each if isinstance(each, tuple) else (each, 0)
        if part is None:
            layout.addStretch()
        elif isinstance(part, QWidget):
            layout.addWidget(part, stretch)
        else:
            layout.addLayout(part, stretch)
    return layout


def row(owner: QWidget, across: float = 0, down: float = 0, gap: float = 0) -> QBoxLayout:
    """Lay a widget out from left to right. Its margins and gaps are in lines of text."""
    return _spaced(QHBoxLayout(owner), em(owner), across, down, gap)


def column(owner: QWidget, across: float = 0, down: float = 0, gap: float = 0) -> QBoxLayout:
    """As `row`, from top to bottom."""
    return _spaced(QVBoxLayout(owner), em(owner), across, down, gap)


def direction(widget: QWidget, wide: float) -> QBoxLayout.Direction:
    """Across, if the widget is this many lines of text wide, and otherwise down."""
    ways = QBoxLayout.Direction
    return ways.LeftToRight if widget.width() >= wide * em(widget) else ways.TopToBottom


def _spaced(layout: QBoxLayout, unit: int, across: float, down: float, gap: float) -> QBoxLayout:
    layout.setContentsMargins(*[round(across * unit), round(down * unit)] * 2)
    layout.setSpacing(round(gap * unit))
    return layout


def set_role(widget: QWidget, role: str) -> None:
    restyle(widget, "role", role)


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet looks at."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def is_enter(event: QKeyEvent) -> bool:
    return event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def is_typing(event: QKeyEvent) -> bool:
    text, command = event.text(), event.modifiers() & Qt.KeyboardModifier.ControlModifier
    return not command and (
        event.key() == Qt.Key.Key_Backspace or (text.isprintable() and bool(text))
    )


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so make it HTML that shows just this text."""
    return f"<p style='white-space:pre-wrap'>{html.escape(displayable(text))}</p>" if text else ""


def menu_text(text: str, longest: int = 70) -> str:
    """For a menu item or a button, where & would mark a shortcut."""
    if len(text) > longest:
        text = f"{text[: longest // 2]}…{text[-(longest // 2) :]}"
    return one_line(text).replace("&", "&&")


class ElidedLabel(QLabel):
    def __init__(
        self, role: str = "", cut: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle
    ) -> None:
        super().__init__()
        self._cut = cut
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def set_text(self, text: str) -> None:
        self.setAccessibleName(one_line(text))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        self.setText(self.fontMetrics().elidedText(self.accessibleName(), self._cut, self.width()))


def style_table(table: QTableView, name: str) -> None:
    """Select whole rows, and fix their height so that a long table stays fast."""
    table.setAccessibleName(name)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
    table.setTabKeyNavigation(False)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
    table.setStyleSheet(f"QTableView {{ outline: 0; }} ::item {{ padding: 0 {em(table) // 5}px; }}")
    rows, columns = table.verticalHeader(), table.horizontalHeader()
    rows.hide()
    rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    rows.setDefaultSectionSize(round(1.8 * em(table)))
    columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    columns.setHighlightSections(False)
    columns.setSectionsClickable(False)
    columns.setStretchLastSection(True)
