"""What the dialogs have in common."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QSize, QTimer
from PySide6.QtWidgets import QDialog, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from desktop_search.ui.engine.background import IndexJob, Runner
from desktop_search.ui.look.offsets import displayable
from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import column, label, pack, set_role

T = TypeVar("T")

POLL_MS = 700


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


def poll(
    dialog: Dialog, runner: Runner, make_job: Callable[[], IndexJob[T]], show: Callable[[T], None]
) -> Callable[[], None]:
    """Query the index repeatedly while a dialog is open. Returns a function that asks at once.

    `make_job` runs on the GUI thread, so that the job gets values and never reads the dialog.
    """
    channel = f"dialog {dialog.windowTitle()}"
    timer = QTimer(dialog, singleShot=True, interval=POLL_MS)

    def reply(receive: Callable[[Any], None], answer: object) -> None:
        timer.start()
        receive(answer)

    def ask() -> None:
        runner.run(channel, make_job(), partial(reply, show), partial(reply, dialog.complain))

    timer.timeout.connect(ask)
    dialog.finished.connect(timer.stop)
    for ended in (dialog.finished, dialog.destroyed):
        ended.connect(lambda *_: runner.cancel(channel))
    ask()
    return ask
