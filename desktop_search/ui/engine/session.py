"""The state of the window's search: the query, order and parameters, and the newest answer."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer, Signal

from desktop_search.common.documents import Address, Kind
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.request import Page, Query, Sort
from desktop_search.search.results import Response, Result
from desktop_search.settings.values import Settings
from desktop_search.ui.engine.background import IndexJob, JobSlot, Runner
from desktop_search.ui.engine.settings_holder import SettingsHolder

if TYPE_CHECKING:
    from desktop_search.search.index import Index

PAGE_SIZE = 20
MAX_FOLDERS = 3
FOLLOW_PLACES = 80
"""How many more results are searched for a selected one that has dropped out of the list."""
SAVE_DELAY_MS = 400
PATIENCE_MS = 300


@dataclass(frozen=True, slots=True)
class Context:
    """A search as it was answered, and what is selected in it."""

    query: Query
    settings: Settings
    sort: Sort
    response: Response
    """Holds the parameters, and every result that the list has loaded."""
    selected: tuple[Result, ...] = ()
    """In the order in which they were picked."""
    reverse: bool = False

    @property
    def current(self) -> Result | None:
        return self.selected[-1] if self.selected else None

    def page(self, limit: int = PAGE_SIZE) -> Page:
        """The order that the list is in."""
        parameters = self.response.parameters
        return Page(
            parameters, self.sort, limit=limit, collapse_duplicates=True, reverse=self.reverse
        )

    def has_folders(self) -> bool:
        """Whether the results include folders, which have no text to compare or to mark."""
        return any(result.document.kind is Kind.FOLDER for result in self.response.results)

    def is_scored(self) -> bool:
        """False for a mere listing, such as the recent files."""
        return bool(self.response.terms)


@dataclass(frozen=True, slots=True)
class Answer:
    context: Context
    """With nothing selected."""
    baseline: Parameters | None
    """The parameters that changes of rank are measured against."""
    seconds: float
    is_partial: bool = False
    """It has just the rows that fill the screen. The rest follows once they are painted."""


@dataclass(frozen=True, slots=True)
class Held:
    """The rows and the selection that a refreshed answer must cover to keep the list's place."""

    rows: int = 0
    selected: frozenset[Address] = frozenset()


class Session(QObject):
    asked = Signal()
    """The query or the order has changed."""
    tuned = Signal()
    """The parameters have changed."""
    waiting = Signal()
    """An answer is slow to come."""
    answered = Signal(object)
    refused = Signal(object)
    painted = Signal()
    """The first rows of a new search are on screen, so other work may start."""
    meaning_held = Signal()
    """The answer with meaning is ready, and waits for `show_meaning`."""
    said = Signal(str)

    def __init__(
        self, quick: Runner, slow: Runner, meaning: Runner, holder: SettingsHolder, parent: QObject
    ):
        """Cosine models run on `slow`, so that switching back to BM25 need not wait for them."""
        super().__init__(parent)
        self._quick, self._slow, self._meaning, self._holder = quick, slow, meaning, holder
        self._slot, self._meaning_slot = JobSlot("search"), JobSlot("meaning")
        self._shows_meaning = False
        """With meaning on, a new text is answered by its words first, and then once more."""
        self._with_meaning: Answer | None = None
        self.is_pointed_at: Callable[[], bool] = bool
        self.query = Query("", meaning=True)
        self.sort, self.reverse = Sort.BEST, False
        self.parameters = self._baseline = holder.settings.ranking
        self.answer: Answer | None = None
        self.held: Callable[[], Held] = Held
        self.visible_rows: Callable[[], int] = lambda: PAGE_SIZE
        self._after_paint = QTimer(self, singleShot=True, interval=1)
        self._after_paint.timeout.connect(self._fetch_rest)
        self._stored = self.parameters
        self._saves = 0
        self._save_timer = QTimer(self, singleShot=True, interval=SAVE_DELAY_MS)
        self._save_timer.timeout.connect(self._save)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self.waiting)
        holder.changed.connect(self._follow_settings)

    @property
    def settings(self) -> Settings:
        return self._holder.settings

    @property
    def idle(self) -> bool:
        return not self._after_paint.isActive()

    def set_text(self, text: str, typing: bool = False) -> None:
        self.ask(text=text, typing=typing, literal=self.query.literal and text == self.query.text)

    def add_word(self, word: str) -> None:
        self.set_text(f"{self.query.text.rstrip()} {word}".lstrip())

    def ask(self, **changes: Any) -> None:
        """Change fields of the query."""
        if (query := replace(self.query, **changes)) != self.query:
            was_ready = self._shows_meaning or self._with_meaning is not None
            self._shows_meaning = was_ready and query.text == self.query.text
            self.query, self._baseline = query, self.parameters
            self._start_over()

    @property
    def filtered(self) -> bool:
        return self.query != replace(self.query, **self._no_filters())

    def clear_filters(self) -> None:
        self.ask(**self._no_filters())

    def _no_filters(self) -> dict[str, Any]:
        unset = dict.fromkeys(("since", "until", "folder"))
        return unset | {"kinds": frozenset(), "all_words": self.sort is not Sort.BEST}

    def set_sort(self, sort: Sort, reverse: bool = False) -> None:
        """Only the score keeps weak matches down, so other orders start with "Has every word"."""
        if (sort is Sort.BEST) != (self.sort is Sort.BEST):
            self.query = replace(self.query, all_words=sort is not Sort.BEST)
        if (sort, reverse) != (self.sort, self.reverse):
            self.sort, self.reverse = sort, reverse
            self._start_over()

    def set_parameters(self, parameters: Parameters) -> None:
        """Re-rank now, and save once the values stop changing."""
        if parameters != self.parameters:
            self._tune(parameters)
            self._save_timer.start()

    def set_parameter(self, name: str, value: Any) -> None:
        self.set_parameters(replace(self.parameters, **{name: value}))

    def refresh(self) -> None:
        """Search again, once any search that is running on the same runner has finished."""
        if self._slot.runner is self._suited_runner():
            self._slot.when_free(self.refresh)
        else:
            self._fetch(self.held())

    def load_more(self) -> None:
        if self._slot.runner or not self.answer or self.answer.is_partial:
            return
        response = self.answer.context.response
        if len(response.results) < response.total:
            self._fetch(self.held(), after=response)

    def load_up_to(self, rows: int) -> None:
        self._fetch(Held(rows))

    def is_current(self, answer: Answer) -> bool:
        return replace(answer.context.query, meaning=self.query.meaning) == self.query

    @property
    def awaits_meaning(self) -> bool:
        return self.settings.meaning and bool(self.query.text.strip()) and not self._shows_meaning

    def show_meaning(self) -> None:
        if answer := self._with_meaning:
            self._with_meaning, self._shows_meaning = None, True
            self._receive(answer)

    def close(self) -> None:
        self._after_paint.stop()
        if self._save_timer.isActive():
            self._save_timer.stop()
            self._save()

    def _suited_runner(self) -> Runner:
        if self._shows_meaning and self.settings.meaning:
            return self._meaning
        return self._slow if self.parameters.model.uses_norms else self._quick

    def _start_over(self) -> None:
        self._fetch(None)
        self.asked.emit()

    def _fetch_rest(self) -> None:
        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)  # Paint first.
        self.painted.emit()
        if self.answer and self.answer.is_partial and not self._slot.runner:
            self._fetch(self.held())

    def _tune(self, parameters: Parameters) -> None:
        self.parameters = parameters
        self.refresh()
        self.tuned.emit()

    def _fetch(self, held: Held | None, after: Response | None = None) -> None:
        """Without `held`, fetch just the first screen."""
        self._meaning_slot.cancel()
        self._with_meaning = None
        query = replace(self.query, meaning=False) if self.awaits_meaning else self.query
        self._patience.start()
        self._slot.run(
            self._suited_runner(), self._job(query, held, after), self._receive, self._refuse
        )

    def _job(
        self, query: Query, held: Held | None, after: Response | None = None
    ) -> IndexJob[Answer]:
        settings, query = self.settings, query.under(self.parameters)
        moved = self.sort is Sort.BEST and self._baseline != self.parameters
        page = Page(
            self.parameters,
            self.sort,
            limit=max(PAGE_SIZE, held.rows) if held else self.visible_rows(),
            collapse_duplicates=True,
            reverse=self.reverse,
            folders=MAX_FOLDERS if held else 0,
            baseline=self._baseline if moved else None,
        )

        def job(index: "Index") -> Answer:
            def search(page: Page) -> Response:
                return index.search(query, page, settings)

            began = time.perf_counter()
            response = _extend(search, page, after, PAGE_SIZE) if after else search(page)
            seconds = time.perf_counter() - began
            loaded = {result.document.address for result in response.results}
            lost = held and held.selected - loaded
            if lost and len(response.results) < response.total:
                response = _extend(search, page, response, FOLLOW_PLACES)
            context = Context(query, settings, page.sort, response, reverse=page.reverse)
            return Answer(context, page.baseline, seconds, is_partial=held is None)

        return job

    def _receive(self, answer: Answer) -> None:
        if self.answer and self.answer.is_partial and not answer.is_partial:
            answer = replace(answer, seconds=self.answer.seconds + answer.seconds)
        self._settle(answer)
        self.answered.emit(answer)
        if answer.is_partial:
            self._after_paint.start()
        elif self.awaits_meaning and not self._slot.runner:
            job = self._job(self.query, self.held())
            self._meaning_slot.run(self._meaning, job, self._offer_meaning, self.said.emit)

    def _offer_meaning(self, answer: Answer) -> None:
        """The list must not change order under the pointer."""
        self._with_meaning = answer
        if self.answer and _addresses(answer) != _addresses(self.answer) and self.is_pointed_at():
            self.meaning_held.emit()
        else:
            self.show_meaning()

    def _refuse(self, message: str) -> None:
        self._settle(None)
        self.refused.emit(message)
        self._after_paint.start()

    def _settle(self, answer: Answer | None) -> None:
        self.answer = answer
        if not self._slot.runner:
            self._patience.stop()

    def _save(self) -> None:
        chosen = self.parameters

        def finish(message: str | None = None) -> None:
            self._saves -= 1
            if message and not self._holder.mistake:
                self._holder.failed.emit(message)

        self._saves += 1
        self._holder.change(lambda settings: replace(settings, ranking=chosen), finish, finish)

    def _follow_settings(self, settings: Settings) -> None:
        """Adopt parameters that were changed elsewhere, but ignore our own saves."""
        self._shows_meaning &= settings.meaning
        before, self._stored = self._stored, settings.ranking
        if self._saves or self._save_timer.isActive():
            return
        if self._stored != before:
            self._tune(self._stored)
        else:
            self.refresh()


def _addresses(answer: Answer) -> list[Address]:
    return [result.document.address for result in answer.context.response.results]


def _extend(
    search: Callable[[Page], Response], page: Page, loaded: Response, count: int
) -> Response:
    """`loaded` with the next results, or all of them anew if the index has changed since."""
    have = len(loaded.results)
    more = search(replace(page, offset=have, limit=count, folders=0))
    if more.generation != loaded.generation:
        return search(replace(page, limit=have + count))
    return replace(more, results=loaded.results + more.results, folders=loaded.folders)
