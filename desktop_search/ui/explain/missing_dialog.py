"""The "Why is a file missing?" dialog. It updates as the index and the search change."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidget, QWidget

from desktop_search.common.documents import Address
from desktop_search.explain.breakdown import breakdown_text
from desktop_search.explain.find_file import files_meant
from desktop_search.explain.remedy import Improvement
from desktop_search.explain.why_not_indexed import (
    HEADLINES,
    IndexDiagnosis,
    State,
    diagnose_indexing,
)
from desktop_search.explain.why_not_ranked import RankDiagnosis, diagnose_rank
from desktop_search.search.index import Index
from desktop_search.search.search import Search
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.ui.dialogs.polling import poll
from desktop_search.ui.engine.answer import Context
from desktop_search.ui.engine.background import IndexJob, Runner
from desktop_search.ui.engine.session import Session
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.explain.finding_card import FindingCard
from desktop_search.ui.look.formatting import folder_text
from desktop_search.ui.look.offsets import displayable, one_line
from desktop_search.ui.look.painting import CENTRE
from desktop_search.ui.widgets.chips import Chip
from desktop_search.ui.widgets.controls import button, column, frame, label, pack, scrolling
from desktop_search.ui.widgets.dialog import Dialog
from desktop_search.ui.widgets.drops import FileDrop, local_path
from desktop_search.ui.widgets.pickers import pick_file

_CHANNEL = "files meant"
_INVITATION = (
    "Type part of a file's name, drop the file here, or choose it.\n\n"
    "This tells you whether it is indexed, where it ranks in your search, and what keeps it out."
)


@dataclass(frozen=True, slots=True)
class Diagnosis:
    indexing: IndexDiagnosis
    ranking: RankDiagnosis | None = None
    query: str = ""
    key: object = None
    """All that `ranking` depends on. It is reused while this stays the same."""


def _diagnose(
    address: Address | None,
    home: Home,
    settings: Settings,
    context: Context | None,
    last: Diagnosis | None,
    index: Index,
) -> Diagnosis | None:
    if not address:
        return None
    with index.searcher(context.settings if context else settings) as searcher:
        indexing = diagnose_indexing(searcher, settings, home, address)
        if not (context and context.query.text.strip() and indexing.docs):
            return Diagnosis(indexing)
        page = context.page()
        key = (searcher, indexing.docs, context.query, page)
        known = last.ranking if last and last.key == key else None
        ranking = known or diagnose_rank(Search(searcher, context.query), page, indexing.docs)
        return Diagnosis(indexing, ranking, context.query.text, key)


class MissingDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, holder: SettingsHolder, runner: Runner
    ) -> None:
        super().__init__(parent, "Why is a file missing?", 40, 32)
        self._session, self._holder = session, holder
        self._runner = runner
        self._address: Address | None = None
        self.matches = QListWidget()
        self.matches.setAccessibleName("Files with such a name")
        self.matches.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.matches.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.matches.currentRowChanged.connect(self._pick)
        self.matches.setStyleSheet(f"::item {{ padding: {self.gap // 5}px; }}")
        self._meant: list[Address] = []
        self._diagnosis: Diagnosis | None = None
        self.path = QLineEdit(placeholderText="Part of the file's name, or its path")
        self.path.setAccessibleName("The file")
        self.path.setAcceptDrops(False)
        self.path.textEdited.connect(self._typed)
        top = pack(QHBoxLayout(), (self.path, 1), choose := button("Choose a file…", self._choose))
        self.invitation = frame("drop")
        column(self.invitation, 2, 1).addWidget(words := label(_INVITATION, "muted", wrap=True))
        words.setAlignment(CENTRE)
        self.in_index, self.in_search = FindingCard(), FindingCard()
        pack(column(page := QWidget(), gap=0.6), self.in_index, self.in_search, None)
        self._cards = scrolling(page, "Findings")
        pack(self.body, top, self.matches, (self.invitation, 1), (self._cards, 1))
        self.add_buttons([], [close := button("Close", self.reject)])
        for each in (choose, close):
            each.setAutoDefault(False)
        self._show(None)
        self.matches.hide()
        self.finished.connect(lambda: runner.cancel(_CHANNEL))
        self.setTabOrder(self.path, self.matches)
        self.path.setFocus()
        FileDrop(self, lambda paths: self.ask_about(paths[0]))
        self._ask_now = poll(self, runner, self._make_job, self._show)
        session.answered.connect(self._ask)

    def ask_about(self, path: Path) -> None:
        self.path.setText(one_line(str(path)))
        self._runner.cancel(_CHANNEL)
        self._offer_files([Address(path)])

    def _typed(self, text: str) -> None:
        """Accept a path as file managers copy it too: in quotes, or as a URL."""
        text = text.strip().strip("\"'")
        named = str(local_path(QUrl(text))) if text.startswith("file:") else text
        settings = self._holder.settings

        def job(index: Index) -> list[Address]:
            with index.searcher(settings) as searcher:
                return files_meant(searcher, named) if named else []

        self._runner.run(_CHANNEL, job, self._offer_files, self.complain)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Up and Down choose among the files while the name is still being typed."""
        if step := {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key())):
            self.matches.setCurrentRow((self.matches.currentRow() + step) % (len(self._meant) or 1))
        else:
            super().keyPressEvent(event)

    def _offer_files(self, addresses: list[Address]) -> None:
        self._meant = addresses
        self.matches.clear()
        self.matches.addItems([self._short(each) for each in addresses])
        self.matches.setVisible(len(addresses) > 1)
        self.matches.setFixedHeight(min(len(addresses), 4) * self.matches.sizeHintForRow(0) + 4)
        self.matches.setCurrentRow(0)
        self._pick(0)

    def _pick(self, row: int) -> None:
        self._address = self._meant[row] if 0 <= row < len(self._meant) else None
        self._ask()

    def _ask(self) -> None:
        if self.isVisible():
            self.say()
            self._ask_now()

    def _choose(self) -> None:
        folders = self._holder.settings.folders
        start = folders[0].path if folders else Path.home()
        pick_file(self, "Choose the missing file", start, self.ask_about)

    def _make_job(self) -> IndexJob[Diagnosis | None]:
        holder, answer = self._holder, self._session.answer
        context = answer.context if answer else None
        return partial(
            _diagnose, self._address, holder.home, holder.settings, context, self._diagnosis
        )

    def _show(self, diagnosis: Diagnosis | None) -> None:
        self._diagnosis = diagnosis
        self.invitation.setVisible(diagnosis is None)
        self._cards.setVisible(diagnosis is not None)
        if diagnosis is None:
            return
        indexing = diagnosis.indexing
        caption = "The file" if indexing.state is State.MISSING else self._short(indexing.address)
        fixes: list[Chip] = []
        if fix := indexing.fix:
            apply = partial(self._holder.perform, fix.apply, self._ask, self.complain)
            fixes.append((fix.text, str(indexing.address.path), apply))
        is_partly = indexing.state in (State.PENDING, State.NAME_ONLY)
        fine = None if is_partly else indexing.state is State.INDEXED
        self.in_index.tell(caption, fine, HEADLINES[indexing.state], [indexing.message], fixes)
        self.in_search.setVisible(bool(indexing.docs))
        if diagnosis.ranking:
            self._show_ranking(diagnosis.query, diagnosis.ranking)
        else:
            advice = ["Type a search in the main window, and this shows where the file ranks."]
            self.in_search.tell("In a search", None, "Nothing is being searched for", advice, [])

    def _show_ranking(self, query: str, ranking: RankDiagnosis) -> None:
        session, result = self._session, ranking.result
        offers: list[Chip] = [
            (f"+ {word}", "Add it to the search", partial(session.add_word, word))
            for near in ranking.near_words.values()
            for word in near
        ]
        if any(each.is_control for each in ranking.obstacles):
            offers.insert(0, ("Clear the filters", "", session.clear_filters))
        sentences = ranking.sentences
        if remedy := ranking.remedy:
            sentences = [*sentences, remedy.sentence]
            offers.insert(0, (remedy.change, remedy.sentence, partial(self._apply, remedy)))
        caption = f"In your search:  {query}"
        numbers = displayable(breakdown_text(result, ranking.response))
        score = (result, numbers) if result.rank and result.score else None
        self.in_search.tell(caption, bool(result.rank), ranking.headline, sentences, offers, score)

    def _apply(self, remedy: Improvement) -> None:
        self._session.set_parameters(remedy.parameters)
        query = remedy.query
        self._session.ask(text=query.text, typing=query.typing, literal=query.literal)

    def _short(self, address: Address) -> str:
        path = folder_text(address.path, (each.path for each in self._holder.settings.folders))
        return one_line(f"{path} › {address.member}") if address.member else path
