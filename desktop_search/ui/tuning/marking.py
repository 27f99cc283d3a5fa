"""Marks results as good or bad, and shows the marks in the list."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, Signal

from desktop_search.common.documents import Address
from desktop_search.settings.home import Home
from desktop_search.ui.engine.answer import Context
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.index_watch import IndexWatch
from desktop_search.ui.engine.session import Session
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
        return any(result.document.address in self._list.rows.marks for result in context.selected)

    def toggle(self, good: bool, context: Context) -> None:
        """Mark the selected results, or clear the mark if they all have it already."""
        marks = self._list.rows.marks
        if all(marks.get(result.document.address) is good for result in context.selected):
            self.clear(context)
        else:
            self.change(partial(_set, context, good))

    def clear(self, context: Context) -> None:
        self.change(partial(_clear, context))

    def change(self, job: Callable[["Searcher", "JudgmentStore"], str]) -> None:
        def done(sentence: str) -> None:
            self._shown = None
            self._follow_answer()
            self._session.refresh()  # A mark changes the score.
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

    def _follow_answer(self) -> None:
        if not (answer := self._session.answer):
            return
        query, before = answer.context.query.text, self._shown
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


def _set(context: Context, good: bool, searcher: "Searcher", marks: "JudgmentStore") -> str:
    for result in context.selected:
        marks.set(searcher, context.query.text, result.document.address, int(good))
    return f"Marked {_named(context)} as {'good' if good else 'bad'} for this search."


def _clear(context: Context, searcher: "Searcher", marks: "JudgmentStore") -> str:
    for result in context.selected:
        marks.clear(searcher, context.query.text, result.document.address)
    return f"Cleared the mark of {_named(context)}."


def _named(context: Context) -> str:
    selected = context.selected
    return selected[0].document.name if len(selected) == 1 else f"{len(selected):,} results"
