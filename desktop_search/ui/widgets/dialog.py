"""What the dialogs have in common."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from desktop_search.ui.look.offsets import displayable
from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import column, label, pack, set_role


class Dialog(QDialog):
    """A body, a line for messages, and a row of buttons. Sizes are in lines of text."""

    def __init__(self, parent: QWidget, title: str, width: int, height: int) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.gap = gap = em(self)
        self.resize((QSize(width, height) * gap).boundedTo(self.screen().availableSize() * 0.9))
        self.body = QVBoxLayout()
        self.message = label(wrap=True)
        self.message.hide()
        self._buttons = QHBoxLayout()
        pack(column(self, 1, 1, 0.65), (self.body, 1), self.message, self._buttons)
        self._buttons.setSpacing(gap // 2)

    def add_buttons(self, left: list[QPushButton], right: list[QPushButton]) -> None:
        pack(self._buttons, *left, None, *right)

    def say(self, text: str = "", role: str = "muted") -> None:
        set_role(self.message, role)
        self.message.setText(displayable(text))
        self.message.setVisible(bool(text))

    def complain(self, text: str) -> None:
        self.say(text, "error")
