"""The actions on results, their menu, and the CSV export."""

import csv
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QPoint, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QMenu

from desktop_search.common.wording import counted
from desktop_search.explain.breakdown import breakdown_text
from desktop_search.search.request import Page
from desktop_search.search.results import Result
from desktop_search.ui.desktop.opening import Opener
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.session import Context
from desktop_search.ui.look.formatting import folder_text, local_time
from desktop_search.ui.look.offsets import displayable, one_line
from desktop_search.ui.results.list_view import ResultView
from desktop_search.ui.widgets.controls import add_caption, menu_text
from desktop_search.ui.widgets.pickers import pick_new_file

if TYPE_CHECKING:
    from desktop_search.search.index import Index


class ResultActions(QObject):
    said = Signal(str)

    def __init__(self, view: ResultView, opener: Opener, runner: Runner) -> None:
        super().__init__(view)
        self._view, self._opener, self._runner = view, opener, runner
        self.menu = QMenu(view)
        self.copies = QMenu("Identical copies", view)
        self.copies.aboutToShow.connect(self._fill_copies)
        self._conditions: dict[QAction, Callable[[Context], bool]] = {}
        opening = self.add("Open", lambda result: opener.open(result.document))
        showing = self.add("Show in folder", lambda r: opener.show_in_folder(r.document.address))
        showing.setShortcuts([QKeySequence("Ctrl+Return"), QKeySequence("Ctrl+Enter")])
        self.add("Copy path", lambda r: opener.copy_path(r.document.address), "Ctrl+Shift+C")
        self.add("Copy breakdown", lambda _: self.copy_breakdown(), "Ctrl+B", Context.is_scored)
        self._conditions[self.menu.addMenu(self.copies)] = lambda c: c.selected[-1].copy_count > 0
        view.opened.connect(opening.trigger)
        view.menu_wanted.connect(self._show_menu)
        view.copies_wanted.connect(self.copies.popup)

    @property
    def context(self) -> Context | None:
        answer = self._view.rows.answer
        return replace(answer.context, selected=self._view.selected) if answer else None

    def add(
        self,
        text: str,
        act: Callable[[Result], object],
        keys: str = "",
        when: Callable[[Context], bool] = lambda _: True,
    ) -> QAction:
        """An item in a result's menu. Its keys work anywhere in the window."""

        def trigger() -> None:
            if (context := self.context) and context.current and when(context):
                act(context.current)

        action = self.menu.addAction(text, trigger)
        action.setShortcut(QKeySequence(keys))
        action.setShortcutVisibleInContextMenu(True)
        self._view.addAction(action)
        self._conditions[action] = when
        self.menu.aboutToHide.connect(partial(action.setVisible, True))
        return action

    def copy_breakdown(self) -> None:
        if (context := self.context) and (result := context.current):
            text = f"{result.document.name}\n{breakdown_text(result, context.response)}"
            QGuiApplication.clipboard().setText(displayable(text))
            self.said.emit("Copied the breakdown.")

    def export(self) -> None:
        if (context := self.context) and context.response.total:
            suggested = Path.home() / "results.csv"
            pick_new_file(self._view, "Export results", suggested, partial(self._write, context))
        else:
            self.said.emit("There are no results to export.")

    def _write(self, context: Context, path: Path) -> None:
        def job(index: "Index") -> str:
            page = Page(context.response.parameters, context.sort, limit=MAX_ROWS)
            response = index.search(context.query, page, context.settings)
            write_csv(path, response.results)
            count = counted(response.total, "result")
            which = f"the first {MAX_ROWS:,} of {count}" if response.total > MAX_ROWS else count
            return f"Exported {which} to {path.name}."

        def failed(why: str) -> None:
            self.said.emit(displayable(f"{path.name} could not be written: {why}"))

        self.said.emit("Exporting…")
        self._runner.run(f"export {path}", job, lambda t: self.said.emit(displayable(t)), failed)

    def _show_menu(self, position: QPoint) -> None:
        if (context := self.context) and context.current:
            for action, when in self._conditions.items():
                action.setVisible(when(context))
            self.menu.popup(position)

    def _fill_copies(self) -> None:
        self.copies.clear()
        if not ((context := self.context) and (result := context.current)):
            return
        add_caption(self.copies, "The same contents are in")
        for address in result.copies:
            place = folder_text(address.path, self._view.rows.roots)
            text = f"{place} › {address.member}" if address.member else place
            self.copies.addAction(menu_text(text), partial(self._opener.show_in_folder, address))
        if more := result.copy_count - len(result.copies):
            add_caption(self.copies, f"and {more:,} more")


MAX_ROWS = 10_000
HEADER = (
    *("Rank", "Score", "Name", "Path", "Member", "Title", "Type"),
    *("Date", "Bytes", "Location", "Snippet", "Missing"),
)


def write_csv(path: Path, results: Iterable[Result]) -> None:
    # Excel reads a file as UTF-8 only if it starts with a byte order mark.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(HEADER)
        writer.writerows(map(_row, results))


def _row(result: Result) -> list[object]:
    document, snippet = result.document, result.snippet
    address = document.address
    names = (document.name, str(address.path), address.member, document.title, document.kind)
    notes = (snippet.location, snippet.text, ", ".join(result.missing))
    return [
        *(result.rank, result.score, *map(_text, names)),
        *(_time(document.date), document.size, *map(_text, notes)),
    ]


def _text(text: str | None) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    text = one_line(text or "")
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _time(seconds: float) -> str:
    moment = local_time(seconds)
    return moment.isoformat(" ", "seconds") if moment else ""
