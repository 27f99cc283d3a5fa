"""Why is a file missing? It follows the index and the search, so a fix is seen to work."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QScrollArea, QWidget

from desktop_search.common.documents import address_named
from desktop_search.explain.breakdown import breakdown_text
from desktop_search.explain.why_not_indexed import (
    HEADLINES,
    IndexDiagnosis,
    State,
    diagnose_indexing,
)
from desktop_search.explain.why_not_ranked import RankDiagnosis, diagnose_rank
from desktop_search.search.index import Index
from desktop_search.search.request import Page
from desktop_search.search.search import Search
from desktop_search.ui.dialogs.base import Dialog, Poller
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.session import Session
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.explain.finding_card import FindingCard
from desktop_search.ui.look.offsets import displayable, one_line
from desktop_search.ui.look.painting import CENTRE
from desktop_search.ui.widgets.chips import Chip
from desktop_search.ui.widgets.controls import button, column, frame, label
from desktop_search.ui.widgets.drops import FileDrop, local_path
from desktop_search.ui.widgets.pickers import pick_file


@dataclass(frozen=True, slots=True)
class Diagnosis:
    diagnose_indexing: IndexDiagnosis
    query: str
    placing: RankDiagnosis | None


class MissingDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, holder: SettingsHolder, runner: Runner
    ) -> None:
        super().__init__(parent, "Why is a file missing?", 38, 27)
        self._session, self._holder = session, holder
        self._named = ""
        self._placed: tuple[object, RankDiagnosis | None] = None, None
        self.path = QLineEdit(placeholderText="The file's full path")
        self.path.setAccessibleName("The file")
        self.path.setAcceptDrops(False)
        self.path.textEdited.connect(self._typed)
        top = QHBoxLayout()
        top.addWidget(self.path, 1)
        top.addWidget(choose := button("Choose a file…", self._choose))
        self.invitation = frame("drop")
        column(self.invitation, 2, 1).addWidget(words := label(_INVITATION, "muted", wrap=True))
        words.setAlignment(CENTRE)
        self.in_index, self.in_search = FindingCard(), FindingCard()
        cards = column(page := QWidget(), gap=0.6)
        cards.addWidget(self.in_index)
        cards.addWidget(self.in_search)
        cards.addStretch()
        self._cards = QScrollArea(widgetResizable=True)
        self._cards.setWidget(page)
        self.body.addLayout(top)
        self.body.addWidget(self.invitation, 1)
        self.body.addWidget(self._cards, 1)
        self.add_buttons([], [close := button("Close", self.reject)])
        for each in (choose, close):
            each.setAutoDefault(False)
        self._show(None)
        FileDrop(self, self.ask_about)
        self._poller = Poller(self, runner, self._find, self._show)
        session.answered.connect(self._ask)

    def ask_about(self, path: Path) -> None:
        self.path.setText(one_line(str(path)))
        self._named = str(path)
        self._ask()

    def _typed(self, text: str) -> None:
        """As file managers copy a path: in quotes, or as a URL."""
        text = text.strip().strip("\"'")
        self._named = str(local_path(QUrl(text))) if text.startswith("file:") else text
        self._ask()

    def _ask(self) -> None:
        if self.isVisible():
            self.say()
            self._poller.ask()

    def _choose(self) -> None:
        folders = self._holder.settings.folders
        start = folders[0].path if folders else Path.home()
        pick_file(self, "Choose the missing file", start, self.ask_about)

    def _find(self, index: Index) -> Diagnosis | None:
        named, holder, answer = self._named, self._holder, self._session.answer
        if not named:
            return None
        context = answer.context if answer and answer.context.query.text.strip() else None
        settings = holder.settings
        with index.searcher(context.settings if context else settings) as searcher:
            found = diagnose_indexing(searcher, settings, holder.home, address_named(named))
            if not (context and found.docs):
                return Diagnosis(found, "", None)
            page = Page(context.response.parameters, context.sort, collapse_duplicates=True)
            if (key := (searcher, found.docs, context.query, page)) != self._placed[0]:
                self._placed = key, diagnose_rank(Search(searcher, context.query), page, found.docs)
        return Diagnosis(found, context.query.text, self._placed[1])

    def _show(self, found: Diagnosis | None) -> None:
        self.invitation.setVisible(found is None)
        self._cards.setVisible(found is not None)
        if found is None:
            return
        own = found.diagnose_indexing
        fixes: list[Chip] = []
        if fix := own.fix:
            apply = partial(self._holder.perform, fix.apply, self._ask, self.complain)
            fixes.append((fix.text, str(own.address.path), apply))
        fine = {State.INDEXED: True, State.PENDING: None, State.NAME_ONLY: None}.get(
            own.state, False
        )
        self.in_index.tell("The file", fine, HEADLINES[own.state], [own.message], fixes)
        self.in_search.setVisible(bool(own.docs))
        if found.placing:
            self._show_placing(found.query, found.placing)
        else:
            advice = ["Type a search in the main window, and this shows where the file ranks."]
            self.in_search.tell("In a search", None, "Nothing is being searched for", advice, [])

    def _show_placing(self, query: str, placing: RankDiagnosis) -> None:
        session, result = self._session, placing.result
        offers: list[Chip] = [
            (f"+ {word}", "Add it to the search", partial(session.add_word, word))
            for near in placing.near_words.values()
            for word in near
        ]
        if any(each.is_control for each in placing.obstacles):
            offers.insert(0, ("Clear the filters", "", session.clear_filters))
        caption = f"In your search:  {query}"
        numbers = displayable(breakdown_text(result, placing.response))
        score = (result, numbers) if result.rank and result.score else None
        headline, sentences = placing.headline, placing.sentences
        self.in_search.tell(caption, bool(result.rank), headline, sentences, offers, score)


_INVITATION = (
    "Drop a file here, or choose one.\n\n"
    "This tells you whether it is indexed, where it ranks in your search, and what keeps it out."
)
