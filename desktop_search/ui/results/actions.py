"""The actions on the selected results, and their menu."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from desktop_search.common.documents import Address, Kind
from desktop_search.common.errors import UserError
from desktop_search.common.wording import counted
from desktop_search.explain.breakdown import breakdown_text
from desktop_search.search.request import Query
from desktop_search.search.results import DocumentInfo
from desktop_search.store.history import note_opening
from desktop_search.ui.desktop.opening import Opener
from desktop_search.ui.engine.answer import Context
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.session import Session
from desktop_search.ui.look.offsets import displayable
from desktop_search.ui.results.export import MAX_ROWS, write_csv
from desktop_search.ui.results.list_view import ResultView
from desktop_search.ui.widgets.pickers import pick_new_file

if TYPE_CHECKING:
    from desktop_search.search.index import Index


class ResultActions(QObject):
    said = Signal(str)
    acted = Signal()
    noted = Signal()
    """The history has a new opening, which may change the order."""

    def __init__(self, view: ResultView, session: Session, opener: Opener, runner: Runner) -> None:
        super().__init__(view)
        self._view, self._session, self._opener, self._runner = view, session, opener, runner
        self.menu = QMenu(view)
        self._conditions: dict[QAction, Callable[[Context], bool]] = {}
        self._last_opened: Context | None = None
        opener.handed_over.connect(self._note_opened)
        self.opening = self.add("Open", self._open)
        self.add("Open with…", self._open_with, "Ctrl+Shift+O")
        self.showing = self.add("Show in folder", lambda c: opener.show_in_folder(*_addresses(c)))
        self.showing.setShortcuts([QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")])
        self.menu.addSeparator()
        self._copying = self.add("Copy file", lambda c: opener.copy_files(_documents(c)), "Ctrl+C")
        # Outside the list, Ctrl+C copies text.
        self._copying.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.add("Copy path", lambda c: opener.copy_path(*_addresses(c)), "Ctrl+Shift+C")
        self._saving = self.add(
            "Save a copy…",
            lambda c: opener.save(_documents(c)),
            "Ctrl+S",
            lambda c: not c.has_folders(),
        )
        self.add(
            "Save attachments…",
            self._save_attachments,
            "Ctrl+Shift+A",
            lambda c: any(each.has_attachments for each in _documents(c)),
        )
        self.add(
            "Show or hide its other files",
            lambda _: view.set_open(None),
            when=lambda c: bool(c.selected[-1].fold or c.selected[-1].is_inside),
        )
        self.menu.addSeparator()
        self.menu.aboutToHide.connect(self._name_for_one)
        view.dragged.connect(lambda: opener.drag([each.document for each in view.selected], view))
        view.opened.connect(self.opening.trigger)
        view.menu_wanted.connect(self._show_menu)
        view.unfold_wanted.connect(session.set_unfolded)

    @property
    def context(self) -> Context | None:
        answer = self._view.rows.answer
        return replace(answer.context, selected=self._view.selected) if answer else None

    def add(
        self,
        text: str,
        act: Callable[[Context], object],
        keys: str = "",
        when: Callable[[Context], bool] = lambda _: True,
    ) -> QAction:
        """An item in a result's menu. Its keys work anywhere, also before the results arrive."""

        def trigger() -> None:
            if (context := self.context) and context.current and when(context):
                act(context)
                self.acted.emit()

        action = self.menu.addAction(text, lambda: self._session.when_answered(trigger))
        action.setShortcut(QKeySequence(keys))
        action.setShortcutVisibleInContextMenu(True)
        self._view.addAction(action)
        self._conditions[action] = when
        self.menu.aboutToHide.connect(partial(action.setVisible, True))
        return action

    def copy_breakdown(self) -> None:
        if (context := self.context) and context.selected:
            texts = (
                f"{r.document.name}\n{breakdown_text(r, context.response)}"
                for r in context.selected
            )
            QGuiApplication.clipboard().setText(displayable("\n\n".join(texts)))
            self.said.emit("Copied the breakdown.")

    def export(self) -> None:
        if (context := self.context) and context.response.total:
            suggested = Path.home() / "results.csv"
            pick_new_file(self._view, "Export results", suggested, partial(self._write, context))
        else:
            self.said.emit("There are no results to export.")

    def _write(self, context: Context, path: Path) -> None:
        def job(index: "Index") -> str:
            response = index.search(context.query, context.page(MAX_ROWS), context.settings)
            write_csv(path, response.results)
            count = counted(response.total, "result")
            which = f"the first {MAX_ROWS:,} of {count}" if response.total > MAX_ROWS else count
            return f"Exported {which} to {path.name}."

        def failed(why: str) -> None:
            self.said.emit(displayable(f"{path.name} could not be written: {why}"))

        self.said.emit("Exporting…")
        self._runner.run(f"export {path}", job, lambda t: self.said.emit(displayable(t)), failed)

    def _open(self, context: Context) -> None:
        pdfs = (each for each in context.selected if each.document.kind is Kind.PDF)
        locations = {r.document.address: r.snippet.location for r in pdfs}
        pages = {address: (at and at.page) or 1 for address, at in locations.items()}
        self._last_opened = context
        self._opener.open(*_documents(context), pages=pages)

    def _open_with(self, context: Context) -> None:
        self._last_opened = context
        self._opener.open_with(_documents(context), self._view.menu_position())

    def _note_opened(self, addresses: tuple[Address, ...]) -> None:
        """Opening many files at once says nothing of which one was wanted."""
        context, self._last_opened = self._last_opened, None
        if not (context and context.current and self._session.settings.keep_history):
            return
        document, path = context.current.document, self._session.home.history_file

        def job(index: "Index") -> None:
            with index.searcher(context.settings) as searcher:
                lookup = searcher.snapshot.lookup
                note_opening(path, lookup, context.query.text, document.address, document.name)

        if tuple(_addresses(context)) == addresses == (document.address,):
            self._runner.run(f"opened {document.address}", job, lambda _: self.noted.emit())

    def _save_attachments(self, context: Context) -> None:
        def job(index: "Index") -> list[DocumentInfo]:
            outline = partial(index.outline, Query(""), context.settings)
            messages = filter(None, map(outline, _addresses(context)))
            if attachments := [each for message in messages for each in message.attachments]:
                return attachments
            raise UserError("The index has no attachments for it any more.")

        self._runner.run("attachments", job, self._opener.save)

    def _show_menu(self, position: QPoint) -> None:
        if (context := self.context) and context.current:
            several, document = len(context.selected) > 1, context.current.document
            self._copying.setText(
                f"Copy {len(context.selected):,} files" if several else "Copy file"
            )
            self._saving.setText("Save copies in a folder…" if several else _save_text(document))
            for action, when in self._conditions.items():
                action.setVisible(when(context))
            self.menu.popup(position)

    def _name_for_one(self) -> None:
        """The F1 card shows these names too."""
        self._copying.setText("Copy file")
        self._saving.setText("Save a copy…")


def _documents(context: Context) -> list[DocumentInfo]:
    """In the order of their ranks."""
    return [result.document for result in sorted(context.selected, key=lambda each: each.rank)]


def _addresses(context: Context) -> list[Address]:
    return [document.address for document in _documents(context)]


def _save_text(document: DocumentInfo) -> str:
    if not document.address.member:
        return "Save a copy…"
    what = "attachment" if document.parent else "message" if document.kind is Kind.MAIL else "entry"
    return f"Save {what} as…"
