"""Marks results as good or bad, and shows the marks in the list."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal

from desktop_search.common.documents import Address
from desktop_search.search.results import Result
from desktop_search.settings.home import Home
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.index_watch import IndexWatch
from desktop_search.ui.engine.session import Context, Session
from desktop_search.ui.look.offsets import displayable
from desktop_search.ui.results.list_view import ResultView

if TYPE_CHECKING:
    from desktop_search.evaluation.judgments import JudgmentStore
    from desktop_search.search.index import Index
    from desktop_search.search.searcher import Searcher

T = TypeVar("T")

GOOD_KEYS, BAD_KEYS = "Ctrl+G", "Ctrl+Shift+G"


class Marking(QObject):
    changed = Signal(object)
    """A sentence that says what was done."""
    failed = Signal(object)

    def __init__(
        self,
        home: Home,
        session: Session,
        view: ResultView,
        watch: IndexWatch,
        quick: Runner,
        slow: Runner,
    ) -> None:
        super().__init__(view)
        self._home, self._session, self._list, self._watch = home, session, view, watch
        self._quick, self._slow = quick, slow
        self._shown: tuple[str, int] | None = None
        self._numbers = count()
        session.answered.connect(self._follow_answer)
        watch.changed.connect(self._follow_files)

    def is_marked(self, context: Context) -> bool:
        return bool(context.current and context.current.document.address in self._list.rows.marks)

    def toggler(self, good: bool) -> Callable[[Result], None]:
        """An action that sets the mark, or clears it if the result already has it."""

        def toggle(result: Result) -> None:
            if self._list.rows.marks.get(result.document.address) is good:
                self.clear(result)
            else:
                self.change(partial(_set, self._query, result, good))

        return toggle

    def clear(self, result: Result) -> None:
        self.change(partial(_clear, self._query, result))

    def change(self, job: Callable[["Searcher", "JudgmentStore"], str]) -> None:
        def done(sentence: str) -> None:
            self._shown = None
            self._follow_answer()
            self.changed.emit(displayable(sentence))

        channel = f"change marks {next(self._numbers)}"
        self._quick.run(channel, self.with_marks(job), done, self.failed.emit)

    def with_marks(self, job: Callable[["Searcher", "JudgmentStore"], T]) -> Callable[["Index"], T]:
        home, settings = self._home, self._session.settings

        def work(index: "Index") -> T:
            from desktop_search.evaluation.judgments import JudgmentStore

            with index.searcher(settings) as searcher:
                return job(searcher, JudgmentStore(home))

        return work

    @property
    def _query(self) -> str:
        answer = self._session.answer
        return answer.context.query.text if answer else ""

    def _follow_answer(self) -> None:
        if not (answer := self._session.answer):
            return
        query, before = self._query, self._shown
        self._shown = query, answer.context.response.generation
        if before and before[0] != query:
            self._list.show_marks({})
        if self._shown != before:
            self._quick.run("marks", self._reading(query), self._list.show_marks)

    def _follow_files(self) -> None:
        """Refresh each mark's fingerprint, so that a file is tracked through successive changes."""
        status = self._watch.status
        if status and not status.index_state.progress.pending:
            self._slow.run("follow marks", self._reading(None), lambda _: None)

    def _reading(self, query: str | None) -> Callable[["Index"], dict[Address, bool]]:
        def read(searcher: "Searcher", marks: "JudgmentStore") -> dict[Address, bool]:
            return {
                mark.document.address: mark.grade > 0 for mark, _ in marks.locate(searcher, query)
            }

        file, job = self._home.marks_file, self.with_marks(read)
        return lambda index: job(index) if file.exists() else {}


def _set(
    query: str, result: Result, good: bool, searcher: "Searcher", marks: "JudgmentStore"
) -> str:
    marks.set(searcher, query, result.document.address, int(good))
    return f"Marked {result.document.name} as {'good' if good else 'bad'} for this search."


def _clear(query: str, result: Result, searcher: "Searcher", marks: "JudgmentStore") -> str:
    marks.clear(searcher, query, result.document.address)
    return f"Cleared the mark of {result.document.name}."
