"""What the tabs have in common: a page that shows an answer from the background."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtWidgets import QScrollArea, QStackedWidget

from desktop_search.search.index import Index
from desktop_search.search.search import Search
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.session import Context
from desktop_search.ui.widgets.controls import column, frame
from desktop_search.ui.widgets.notice import Notice

T = TypeVar("T")

PATIENCE_MS = 700


class AnswerPane(QStackedWidget):
    """A question that is under way is let finish, so that a moving slider is never starved."""

    def __init__(self, runner: Callable[[], Runner], name: str) -> None:
        super().__init__()
        self._choose_runner, self._runner, self._name = runner, runner(), name
        self.waiting_text = "Working it out…"
        self._key: object = None
        self._generation = 0
        self._busy = False
        self._next: tuple[Callable[[Index], Any], Callable[[Any], None]] | None = None
        self._redraw: Callable[[], None] | None = None
        self.notice = Notice()
        self.page = frame("page")
        self.body = column(self.page, 1.4, 1, 0.6)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setAccessibleName(name)
        self._scroller.setWidget(self.page)
        self.addWidget(self.notice)
        self.addWidget(self._scroller)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(lambda: self._show_notice(self.waiting_text))

    def tell(self, text: str) -> None:
        """There is nothing to ask."""
        self._runner.cancel(self._name)
        self._key = self._next = self._redraw = None
        self._busy = False
        self._show_notice(text)

    def ask(
        self, context: Context, key: object, job: Callable[[Search], T], show: Callable[[T], None]
    ) -> None:
        """Nothing is asked again while `key` and the index stay the same."""

        def work(index: Index) -> T:
            with index.searching(context.query, context.settings) as search:
                return job(search)

        if (key, context.response.generation) != (self._key, self._generation):
            if key != self._key and not self._patience.isActive():
                self._patience.start()  # Otherwise what is on show is all but right, and stays.
            self._key, self._generation, self._next = key, context.response.generation, (work, show)
            if not self._busy:
                self._go_on()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.count() and self._redraw:
            self._redraw()

    def _go_on(self) -> None:
        asked, self._next = self._next, None
        self._busy = asked is not None
        if asked is None:
            return
        work, show = asked

        def done(answer: object) -> None:
            if self._next and self._patience.isActive():
                self._patience.start()
            else:
                self._patience.stop()
            self._redraw = lambda: show(answer)
            self._redraw()
            self.setCurrentWidget(self._scroller)
            self._go_on()

        def failed(message: str) -> None:
            self._show_notice(message)
            self._go_on()

        self._runner = self._choose_runner()
        self._runner.run(self._name, work, done, failed)

    def _show_notice(self, text: str) -> None:
        self._patience.stop()
        self.notice.tell("", text)
        self.setCurrentWidget(self.notice)
