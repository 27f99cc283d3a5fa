"""The left half of the window: a heading, and the list or the reason that there is none."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QMenu, QStackedWidget, QWidget

from desktop_search.common.resources import SAMPLE_FOLDER, sample_queries
from desktop_search.common.wording import counted, listed
from desktop_search.explain.notes import is_routine, sentences
from desktop_search.search.request import Sort
from desktop_search.store.status import Status
from desktop_search.ui.engine.answer import Answer, Context
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.session import Session
from desktop_search.ui.look.formatting import display_name, is_indexing
from desktop_search.ui.look.theme import em
from desktop_search.ui.results.columns import ORDERS
from desktop_search.ui.results.cue_chips import CueChips
from desktop_search.ui.results.folder_strip import FolderStrip, matches_well
from desktop_search.ui.results.list_view import ResultView
from desktop_search.ui.widgets.chips import Chips
from desktop_search.ui.widgets.controls import (
    ElidedLabel,
    add_choice,
    button,
    chooser,
    column,
    frame,
    label,
    menu_text,
    pack,
    row,
    set_role,
    tooltip,
)
from desktop_search.ui.widgets.notice import Notice, Offer

if TYPE_CHECKING:
    from desktop_search.explain.hidden_match import HiddenMatch
    from desktop_search.search.index import Index

ROOMY_WIDTH = 36
"""In lines of text. A narrower pane has a shorter heading."""


class ResultsPane(QWidget):
    left_upward = Signal()

    def __init__(
        self,
        session: Session,
        view: ResultView,
        runner: Runner,
        show_folders: Callable[[], None],
        show_syntax: Callable[[], None],
    ) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self._hidden: HiddenMatch | None = None
        self._status: Status | None = None
        self._folders: Offer = ("Folders…", show_folders)
        self._syntax: Offer = ("Search syntax", show_syntax)
        self.remedies: list[Offer] = []
        """Offered whenever a search finds nothing."""
        self.heading = frame("note")
        self.note = ElidedLabel("muted", Qt.TextElideMode.ElideRight)
        """Always one line, so that the list does not move as notes appear during typing."""
        self.sort = chooser("Sort", self._fill_sorts, "quiet")
        self.undo = button("", self._toggle_literal, "link")
        self.rest = button("", lambda: session.ask(all_words=False), "link")
        self.unhide = button("Show it", self._drop_filters, "link")
        self.meaning = button("Add meaning", session.show_meaning, "link")
        self._links = {
            self.undo: "Turn corrections off or on",
            self.rest: "Also show the files that lack some of the words",
            self.unhide: "Search without the filters",
            self.meaning: "Results by meaning are ready. They wait while you point at the list",
        }
        for link, tip in self._links.items():
            link.setToolTip(f"{tip} (Alt+A)")
        self.cues = CueChips(session)
        self.table = button("Table", role="quiet")
        self.table.setCheckable(True)
        self.table.setToolTip("Show the results as a table (Ctrl+Shift+T)")
        self.folders = FolderStrip()
        self.view = view
        self.notice = Notice()
        self.examples = Chips()
        self._examples_bar = frame("note")

        line = row(self.heading, 0.6, 0.2, 0.3)
        line.addSpacing(em(self) * 3 // 5)
        pack(line, (self.note, 1), *self._links, self.cues, self.folders, self.sort, self.table)
        self.note.setMinimumWidth(round(5.5 * em(self)))
        pack(row(self._examples_bar, 1.2, 0.4, 0.6), label("Try", "muted"), (self.examples, 1))
        self._pages = QStackedWidget()
        self._pages.addWidget(self.view)
        self._pages.addWidget(self.notice)
        pack(column(self), self.heading, self._examples_bar, (self._pages, 1))
        self._show_link(None)
        self._examples_bar.hide()

        session.meaning_ready.connect(self._offer_meaning)
        self.view.pointer_left.connect(lambda: None if self._is_busy() else session.show_meaning())
        session.asked.connect(self._forget_hidden)
        session.completed.connect(self._show_heading)
        session.answered.connect(self._show_answer)
        session.refused.connect(self._show_refusal)
        self.table.toggled.connect(self.view.set_table)
        self.table.toggled.connect(session.set_table)
        self.folders.search_wanted.connect(self._search_in)
        self.folders.left_upward.connect(self.left_upward)
        self.folders.left_downward.connect(lambda: self.view.step(0))
        self.view.left_upward.connect(self._go_up)
        self.view.sort_wanted.connect(self._sort_by)
        self.view.all_wanted.connect(session.list_all)
        self.view.more_wanted.connect(session.load_more)
        self._name_sort()

    def show_status(self, status: Status) -> None:
        self._status = status
        if (answer := self._session.answer) and not answer.context.response.results:
            self._explain_nothing(answer.context)

    def follow_link(self) -> None:
        """The one in the heading, if there is one."""
        for link in [each for each in self._links if each.isVisible()]:
            link.click()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if answer := self._session.answer:
            self._head(answer.context)

    def _show_answer(self, answer: Answer) -> None:
        self.view.set_answer(answer)
        if answer.context.response.results:
            self._pages.setCurrentWidget(self.view)
        else:
            self._explain_nothing(answer.context)

    def _show_heading(self, answer: Answer) -> None:
        self._head(answer.context)
        self._look_for_hidden(answer.context)
        self._name_sort()
        self._offer_examples(answer.context)
        self.view.fill()

    def _show_refusal(self, message: str) -> None:
        self.view.set_answer(None)
        self.folders.hide()
        self.note.set_text("")
        self.cues.show_cues(())
        self._make_room_for_cues(None)
        self._show_link(None)
        self._tell("That cannot be searched", [message], [self._syntax])

    def _head(self, context: Context) -> None:
        query, response = context.query, context.response
        is_narrowed, is_wide = _left_out(context) > 0, self.width() >= ROOMY_WIDTH * em(self)
        notes = brief = sentences(response) if response.results else ()
        if notes and (response.cues or not is_wide):
            brief = sentences(response, brief=True)
        typed = listed([*dict.fromkeys(f"“{each.typed}”" for each in response.substitutions)])
        link = self.undo if typed or query.literal else self.rest if is_narrowed else None
        if self._hidden and not typed:
            name = display_name(self._hidden.document)
            brief, link = (f"A filter hides a much better match: {name}",), self.unhide
            notes = (*brief, *notes)
        count = self._count_text(context) + " with every word" * (is_narrowed and is_wide)
        is_quiet = is_routine(response) and not self._hidden
        self.note.set_text(" · ".join((count, *brief)) if is_quiet else " ".join(brief) or count)
        self.note.setToolTip(tooltip("\n".join(notes)))
        set_role(self.note, "" if notes and not is_quiet else "muted")
        is_roomy = len(typed) <= 24 and is_wide and not response.cues
        undo = f"Search for {typed} instead" if is_roomy else "As typed"
        self.undo.setText("Allow corrections" if query.literal else menu_text(undo))
        self.rest.setText(f"Show {_left_out(context):,} more")
        self._show_link(link)
        self.cues.show_cues(response.cues)
        self._make_room_for_cues(link)
        others = (each for each in response.folders if each.document.address.path != query.folder)
        room = 0 if notes or link or response.cues else 2 if is_wide else 1
        self.folders.show_folders([*filter(matches_well, others)][:room], self.view.rows.roots)

    def _make_room_for_cues(self, link: QWidget | None) -> None:
        """Sort and Table give way to cue chips that would not fit. Their keys still work."""
        note_width = self.note.fontMetrics().horizontalAdvance(self.note.accessibleName())
        parts = filter(None, (link, self.cues, self.sort, self.table))
        needed = note_width + sum(each.sizeHint().width() + em(self) for each in parts)
        for control in (self.sort, self.table):
            control.setHidden(bool(self.cues.shown) and needed > self.width())

    def _show_link(self, shown: QWidget | None) -> None:
        for link in self._links:
            link.setVisible(link is shown)

    def _look_for_hidden(self, context: Context) -> None:
        def job(index: "Index") -> "HiddenMatch | None":
            from desktop_search.explain.hidden_match import hidden_match

            query = replace(context.query, meaning=False)
            return hidden_match(index, query, context.response.parameters, context.settings)

        def show(hidden: "HiddenMatch | None") -> None:
            if hidden != self._hidden:
                self._hidden = hidden
                self._head(context)

        if context.is_scored() and (self._session.filtered or ":" in context.query.text):
            self._runner.run("hidden match", job, show, lambda _: None)

    def _forget_hidden(self) -> None:
        self._hidden = None
        self._runner.cancel("hidden match")

    def _drop_filters(self) -> None:
        if hidden := self._hidden:
            self._session.clear_filters()
            self._session.ask(text=hidden.text)

    def _count_text(self, context: Context) -> str:
        if context.query.text.strip() or self._session.filtered:
            return counted(context.response.total, "result")
        if context.response.opened:
            return "Opened lately, then recent files"
        is_newest = context.sort in (Sort.BEST, Sort.NEWEST) and not context.reverse
        return "Recent files" if is_newest else "All files"

    def _offer_examples(self, context: Context) -> None:
        on_sample = [folder.path for folder in context.settings.folders] == [SAMPLE_FOLDER]
        wanted = on_sample and not context.query.text
        if wanted and not self.examples.buttons:
            search = self._session.set_text
            self.examples.offer([(text, "", partial(search, text)) for text in sample_queries()])
        self._examples_bar.setVisible(wanted)

    def _explain_nothing(self, context: Context) -> None:
        status, response, filtered = self._status, context.response, self._session.filtered
        paused = status.index_state.progress.paused if status else None
        is_stale = status and status.index_state.generation != response.generation
        if status is None or not status.files or not (context.query.text.strip() or filtered):
            if paused:
                self._tell("Nothing is indexed yet", [paused], [])
            elif is_indexing(status) or not (status and status.folders) or is_stale:
                self._tell("Reading your files…", ["Results appear as soon as they are read."], [])
            else:
                advice = "The folders are empty, or all that they hold is excluded."
                self._tell("No files to search", [advice], [self._folders])
            return
        causes = list(sentences(response))
        if self._session.awaits_meaning:
            causes.append("The search by meaning has not finished yet.")
        if is_indexing(status):
            causes.append("Some files have not been read yet.")
        clear: list[Offer] = [("Clear the filters", self._session.clear_filters)] * filtered
        if _left_out(context):
            clear.append(("Allow missing words", self.rest.click))
        self._tell("No results", causes, [*clear, *self.remedies, self._syntax])

    def _tell(self, title: str, lines: Sequence[str], remedies: Sequence[Offer]) -> None:
        self.notice.tell(title, "\n".join(lines), remedies)
        self._pages.setCurrentWidget(self.notice)

    def _toggle_literal(self) -> None:
        self._session.ask(literal=not self._session.query.literal)

    def _is_busy(self) -> bool:
        """Whether the user is in a menu, or holds a mouse button down."""
        return bool(QApplication.activePopupWidget() or QApplication.mouseButtons())

    def _offer_meaning(self, reorders: bool) -> None:
        """The list must not change order under the pointer."""
        view = self.view
        if reorders and view.isVisible() and (view.viewport().underMouse() or self._is_busy()):
            self._show_link(self.meaning)
        else:
            self._session.show_meaning()

    def _search_in(self, folder: Path) -> None:
        if self.folders.isAncestorOf(self.window().focusWidget() or self):
            self.view.setFocus()
        self._session.ask(folder=folder)

    def _go_up(self) -> None:
        if self.folders.isVisible():
            self.folders.buttons[0].setFocus()
        else:
            self.left_upward.emit()

    def _sort_by(self, sort: Sort) -> None:
        """Choosing the order that is in use reverses it."""
        session = self._session
        session.set_sort(sort, sort is session.sort and not session.reverse)

    def _fill_sorts(self, menu: QMenu) -> None:
        session = self._session
        for sort, order in ORDERS.items():
            add_choice(menu, order.usual, sort is session.sort, partial(session.set_sort, sort))
        menu.addSeparator()
        add_choice(menu, "Reverse the order", session.reverse, partial(self._sort_by, session.sort))

    def _name_sort(self) -> None:
        sort, reverse = self._session.sort, self._session.reverse
        response = self._session.answer and self._session.answer.context.response
        if sort is Sort.BEST and not (response and (response.terms or response.opened)):
            sort = Sort.NEWEST  # With no words there are no scores, and that is the order.
        name = f"Sort: {ORDERS[sort].reversed if reverse else ORDERS[sort].usual}"
        if name != self.sort.text():
            self.sort.setText(name)
            self.view.show_order(sort, reverse)


def _left_out(context: Context) -> int:
    """How many files are kept out for lacking a word, in an order other than by score."""
    counts = context.response.counts
    is_narrowed = context.query.all_words and context.sort is not Sort.BEST
    return counts.any_word - counts.every_word if is_narrowed else 0
