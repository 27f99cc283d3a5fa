"""Asking before something that cannot be taken back."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLayout, QWidget

from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import button, column, label


def ask(parent: QWidget, title: str, text: str, choices: Mapping[str, Callable[[], None]]) -> None:
    """Returns at once. Enter and Escape both cancel, so that a stray key does nothing."""
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle("Desktop Search")
    dialog.setAccessibleName(title)
    dialog.setAccessibleDescription(text)
    layout = column(dialog, 1, 1, 0.75)
    layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
    for line in (label(title, "heading", wrap=True), label(text, wrap=True)):
        line.setFixedWidth(26 * em(dialog))
        layout.addWidget(line)
    buttons = QDialogButtonBox()
    for name, action in choices.items():
        buttons.addButton(button(name, action), QDialogButtonBox.ButtonRole.AcceptRole)
    cancel = button("Cancel")
    buttons.addButton(cancel, QDialogButtonBox.ButtonRole.RejectRole)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    layout.addWidget(buttons)
    cancel.setDefault(True)
    cancel.setFocus()
    dialog.open()
