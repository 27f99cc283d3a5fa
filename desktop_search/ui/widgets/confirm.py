"""Asking before something that cannot be taken back."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from desktop_search.ui.widgets.controls import button, label, pack
from desktop_search.ui.widgets.dialog import Dialog


def ask(parent: QWidget, title: str, text: str, choices: Mapping[str, Callable[[], None]]) -> None:
    """Returns at once. Enter and Escape both cancel, so that a stray key does nothing."""
    dialog = Dialog(parent, "Desktop Search", 28, 0)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setAccessibleName(title)
    dialog.setAccessibleDescription(text)
    pack(dialog.body, label(title, "heading", wrap=True), label(text, wrap=True))
    buttons = [button(name, action) for name, action in choices.items()]
    for each in buttons:
        each.clicked.connect(dialog.accept)
    dialog.add_buttons([], [cancel := button("Cancel", dialog.reject), *buttons])
    dialog.resize(dialog.width(), dialog.heightForWidth(dialog.width()))
    cancel.setDefault(True)
    cancel.setFocus()
    dialog.open()
