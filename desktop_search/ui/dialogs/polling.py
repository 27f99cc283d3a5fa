"""Keeps a dialog up to date with the index."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QTimer

from desktop_search.ui.engine.background import IndexJob, Runner
from desktop_search.ui.widgets.dialog import Dialog

T = TypeVar("T")

POLL_MS = 700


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
