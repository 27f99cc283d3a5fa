"""The base of the tabs: a scrolling page that is filled from a background job."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QStackedWidget

from desktop_search.search.index import Index
from desktop_search.search.search import Search
from desktop_search.ui.engine.answer import Context
from desktop_search.ui.engine.background import JobSlot, Runner
from desktop_search.ui.widgets.controls import column, frame, scrolling
from desktop_search.ui.widgets.notice import Notice

T = TypeVar("T")

PATIENCE_MS = 700


class AnswerPane(QStackedWidget):
    """Shows `page` once there is an answer, and a notice until then."""

    def __init__(self, runner: Runner, name: str) -> None:
        super().__init__()
        self._runner, self._slot = runner, JobSlot()
        self.waiting_text = "Working it out…"
        self._key: object = None
        self._generation = 0
        self._redraw: Callable[[], None] | None = None
        self.notice = Notice()
        self.page = frame("page")
        self.body = column(self.page, 1.4, 1, 0.6)
        self.scroller = scrolling(self.page, name)
        self.addWidget(self.notice)
        self.addWidget(self.scroller)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(lambda: self._show_notice(self.waiting_text))

    def tell(self, text: str) -> None:
        """Show this text in place of an answer."""
        self._slot.cancel()
        self._key = self._redraw = None
        self._show_notice(text)

    def ask(
        self, context: Context, key: object, job: Callable[[Search], T], show: Callable[[T], None]
    ) -> None:
        """Nothing is asked again while `key` and the index stay the same."""

        def work(index: Index) -> T:
            with index.searching(context.query, context.settings) as search:
                return job(search)

        def done(answer: T) -> None:
            if self._slot.runner and self._patience.isActive():
                self._patience.start()
            else:
                self._patience.stop()
            self._redraw = partial(show, answer)
            self._redraw()
            self.setCurrentWidget(self.scroller)

        if context.has_folders():
            self.tell("This works for files, and the list has folders.")
        elif (key, context.response.generation) != (self._key, self._generation):
            # If only the index has changed, the old answer stays until the new one comes.
            if key != self._key and not self._patience.isActive():
                self._patience.start()
            self._key, self._generation = key, context.response.generation
            self._slot.when_free(
                lambda: self._slot.run(self._runner, work, done, self._show_notice)
            )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.count() and self._redraw:
            self._redraw()

    def _show_notice(self, text: str) -> None:
        self._patience.stop()
        self.notice.tell("", text)
        self.setCurrentWidget(self.notice)
