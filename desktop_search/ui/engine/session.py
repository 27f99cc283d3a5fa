"""The state of the window's search: the query, order and parameters, and the newest answer."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject, QTimer, Signal

from desktop_search.common.documents import Address
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.request import Page, Query, Sort
from desktop_search.search.results import Response
from desktop_search.settings.values import Settings
from desktop_search.ui.engine.answer import PAGE_SIZE, Answer, Context, Held, Stage, Viewport
from desktop_search.ui.engine.background import JobSlot, Runner
from desktop_search.ui.engine.settings_holder import SettingsHolder

if TYPE_CHECKING:
    from desktop_search.search.index import Index

MAX_FOLDERS = 2
FOLLOW_PLACES = 80
"""How many more results are searched for a selected one that has dropped out of the list."""
PATIENCE_MS = 300


class Session(QObject):
    asked = Signal()
    """The query or the order has changed."""
    tuned = Signal()
    """The parameters have changed."""
    waiting = Signal()
    """An answer is slow to come."""
    answered = Signal(object)
    completed = Signal(object)
    """An answer past its first screen. The chips and the heading wait for it, to paint last."""
    refused = Signal(object)
    painted = Signal()
    """The first rows of a new search are on screen, so other work may start."""
    meaning_ready = Signal(bool)
    """The answer with meaning waits for `show_meaning`. True if it would change the order."""
    said = Signal(str)

    def __init__(
        self,
        quick: Runner,
        slow: Runner,
        meaning: Runner,
        holder: SettingsHolder,
        viewport: Viewport,
        parent: QObject,
    ) -> None:
        """Cosine models run on `slow`, so that switching back to BM25 need not wait for them."""
        super().__init__(parent)
        self._quick, self._slow, self._meaning = quick, slow, meaning
        self._holder, self._viewport, self.home = holder, viewport, holder.home
        self._slot = JobSlot()
        self._stage = Stage.FIRST_SCREEN
        self._with_meaning: Answer | None = None
        self._early_acts: list[Callable[[], object]] = []
        self._baseline = holder.parameters
        self.query = Query("")
        self.sort, self.reverse = Sort.BEST, False
        self.unfolded: frozenset[Address] = frozenset()
        self._is_table = self._lists_all = False
        self.answer: Answer | None = None
        self._after_paint = QTimer(self, singleShot=True, interval=1)
        self._after_paint.timeout.connect(self._fetch_rest)
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self.waiting)
        holder.tuned.connect(self.refresh)
        holder.tuned.connect(self.tuned)
        holder.changed.connect(self.refresh)

    @property
    def settings(self) -> Settings:
        return self._holder.settings

    @property
    def parameters(self) -> Parameters:
        return self._holder.parameters

    @property
    def idle(self) -> bool:
        return not self._after_paint.isActive()

    @property
    def filtered(self) -> bool:
        return self.query != replace(self.query, **self._no_filters())

    @property
    def is_answered(self) -> bool:
        """Whether the answer is to the query and the order that were last asked for."""
        shown = self.answer.context if self.answer else None
        asked = self.query, self.sort, self.reverse
        return bool(
            shown and (replace(shown.query, meaning=False), shown.sort, shown.reverse) == asked
        )

    @property
    def awaits_meaning(self) -> bool:
        return self.settings.meaning and bool(self.query.text.strip()) and not self._has_meaning

    def set_text(self, text: str, typing: bool = False) -> None:
        literal = self.query.literal and text == self.query.text
        cues_off = frozenset(cue for cue in self.query.cues_off if cue in text)
        self.ask(text=text, typing=typing, literal=literal, cues_off=cues_off, began=time.time())

    def add_word(self, word: str) -> None:
        self.set_text(f"{self.query.text.rstrip()} {word}".lstrip())

    def ask(self, **changes: Any) -> None:
        """Change fields of the query."""
        if (query := replace(self.query, **changes)) != self.query:
            self._baseline = self.parameters
            self._start_over(query)

    def clear_filters(self) -> None:
        self.ask(**self._no_filters())

    def set_sort(self, sort: Sort, reverse: bool = False) -> None:
        """Only the score keeps weak matches down, so other orders start with "Has every word"."""
        query = self.query
        if (sort is Sort.BEST) != (self.sort is Sort.BEST):
            query = replace(query, all_words=sort is not Sort.BEST)
        if (sort, reverse) != (self.sort, self.reverse):
            self.sort, self.reverse = sort, reverse
            self._start_over(query)

    def set_table(self, is_table: bool) -> None:
        """A table has a row for every file."""
        self._is_table = is_table
        if self.answer or self._slot.runner:
            self.refresh()

    def list_all(self) -> None:
        """Give every file a row, until the next search."""
        self._lists_all = True
        self.refresh()

    def set_unfolded(self, addresses: frozenset[Address], is_open: bool) -> None:
        self.unfolded = self.unfolded | addresses if is_open else self.unfolded - addresses
        self.refresh()

    def set_parameters(self, parameters: Parameters) -> None:
        self._holder.tune(parameters)

    def set_parameter(self, name: str, value: Any) -> None:
        self.set_parameters(replace(self.parameters, **{name: value}))

    def when_answered(self, act: Callable[[], object]) -> None:
        """Act once the list has the rows that were asked for. A new search drops the act."""
        self._early_acts.append(act)
        self._act_if_answered()

    def refresh(self) -> None:
        """Search again, once any search that is running on the same runner has finished."""
        stage = Stage.MEANING if self._has_meaning else Stage.WORDS
        if self._slot.runner is self._runner(stage):
            self._slot.when_free(self.refresh)
        else:
            self._fetch(stage, self._viewport.held() if self.is_answered else Held())

    def load_more(self) -> None:
        if not (answer := self.answer) or answer.stage is Stage.FIRST_SCREEN:
            return
        response = answer.context.response
        is_current = self.is_answered and response.parameters == self.parameters
        is_free = self._slot.runner is not self._runner(answer.stage)
        if is_current and is_free and response.has_more:
            self._fetch(answer.stage, self._viewport.held(), after=response)

    def show_meaning(self) -> None:
        if answer := self._with_meaning:
            self._with_meaning, self._stage = None, Stage.MEANING
            self._receive(Held(), answer)

    def close(self) -> None:
        self._after_paint.stop()

    @property
    def _has_meaning(self) -> bool:
        return self._stage is Stage.MEANING and self.settings.meaning

    def _no_filters(self) -> dict[str, Any]:
        unset = dict.fromkeys(("since", "until", "folder"))
        return unset | {"kinds": frozenset(), "all_words": self.sort is not Sort.BEST}

    def _runner(self, stage: Stage) -> Runner:
        if stage is Stage.MEANING:
            return self._meaning
        return self._slow if self.parameters.model.uses_norms else self._quick

    def _start_over(self, query: Query) -> None:
        """A new filter or order for the same text keeps its meaning."""
        keeps_meaning = query.text == self.query.text and (self._has_meaning or self._with_meaning)
        self.query, self._early_acts = query, []
        self.unfolded, self._lists_all = frozenset(), False
        if keeps_meaning:
            self._fetch(Stage.MEANING, Held())
        else:
            self._fetch(Stage.FIRST_SCREEN, Held(self._viewport.visible_rows()))
        self.asked.emit()

    def _fetch_rest(self) -> None:
        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)  # Paint first.
        self.painted.emit()
        if self.answer and self._stage is Stage.FIRST_SCREEN and not self._slot.runner:
            self.refresh()

    def _fetch(self, stage: Stage, held: Held, after: Response | None = None) -> None:
        self._stage, self._with_meaning = stage, None
        self._patience.start()
        self._run(stage, held, after, partial(self._receive, held), self._refuse)

    def _run(
        self,
        stage: Stage,
        held: Held,
        after: Response | None,
        done: Callable[[Answer], None],
        failed: Callable[[str], None],
    ) -> None:
        settings = self.settings
        query = replace(self.query, meaning=stage is Stage.MEANING).under(self.parameters)
        moved = self.sort is Sort.BEST and self._baseline != self.parameters
        page = Page(
            self.parameters,
            self.sort,
            limit=held.rows,
            folds=not (self._is_table or self._lists_all),
            unfolded=self.unfolded,
            reverse=self.reverse,
            folders=0 if stage is Stage.FIRST_SCREEN else MAX_FOLDERS,
            baseline=self._baseline if moved else None,
        )

        def job(index: "Index") -> Answer:
            search, began = partial(index.search, query, settings=settings), time.perf_counter()
            response = _extend(search, page, after, PAGE_SIZE) if after else search(page)
            seconds = time.perf_counter() - began
            if held.selected - {*_addresses(response)} and response.has_more:
                response = _extend(search, page, response, FOLLOW_PLACES)
            context = Context(query, settings, page.sort, response, reverse=page.reverse)
            return Answer(context, stage, page.baseline, seconds)

        self._slot.run(self._runner(stage), job, done, failed)

    def _receive(self, asked_for: Held, answer: Answer) -> None:
        before, response = self.answer, answer.context.response
        if before and self.is_answered and response.has_more:
            picked_since = self._viewport.held().selected - asked_for.selected
            if picked_since - {*_addresses(response)}:  # Showing it would drop them.
                self.refresh()
                return
        if before and before.stage is Stage.FIRST_SCREEN < answer.stage:
            answer = replace(answer, seconds=before.seconds + answer.seconds)
        self.answer = answer
        self._patience.stop()
        self.answered.emit(answer)
        self._act_if_answered()
        if answer.stage is Stage.FIRST_SCREEN:
            self._after_paint.start()
            return
        self.completed.emit(answer)
        if self.awaits_meaning and not self._slot.runner:
            self._run(Stage.MEANING, self._viewport.held(), None, self._offer, self._do_without)

    def _offer(self, answer: Answer) -> None:
        self._with_meaning, shown = answer, self.answer and self.answer.context.response
        self.meaning_ready.emit(
            not shown or _addresses(shown) != _addresses(answer.context.response)
        )

    def _do_without(self, message: str) -> None:
        self._early_acts = []
        self.said.emit(message)

    def _refuse(self, message: str) -> None:
        self.answer, self._early_acts = None, []
        self._patience.stop()
        self.refused.emit(message)
        self._after_paint.start()

    def _act_if_answered(self) -> None:
        if not (self._early_acts and self.answer and self.is_answered):
            return
        response = self.answer.context.response
        is_loaded = len(response.results) >= self._viewport.held().rows or not response.has_more
        if (is_loaded or not self._slot.runner) and (response.results or not self.awaits_meaning):
            while self._early_acts:
                self._early_acts.pop(0)()


def _addresses(response: Response) -> list[Address]:
    return [result.document.address for result in response.results]


def _extend(
    search: Callable[[Page], Response], page: Page, loaded: Response, count: int
) -> Response:
    """`loaded` with the next results, or all of them anew if the index has changed since."""
    have = len(loaded.results)
    more = search(replace(page, offset=have, limit=count, folders=0))
    if more.generation != loaded.generation:
        return search(replace(page, limit=max(have + count, page.limit)))
    return replace(more, results=loaded.results + more.results, folders=loaded.folders)
