"""The row of filters under the search box."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from desktop_search.search.request import Sort
from desktop_search.ui.engine.answer import Answer
from desktop_search.ui.engine.session import Session
from desktop_search.ui.look.formatting import folder_text
from desktop_search.ui.search_bar.date_filter import ANY_TIME, Period, PeriodDialog, usual_periods
from desktop_search.ui.search_bar.kind_chips import KindChips
from desktop_search.ui.widgets.controls import (
    add_choice,
    button,
    chooser,
    menu_text,
    pack,
    restyle,
    row,
    tooltip,
)
from desktop_search.ui.widgets.pickers import pick_folder

MAX_SUBFOLDERS = 12


class FilterBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._period = ANY_TIME
        self.kinds = KindChips(session)
        self.every_word = button("Has every word", self._toggle_every_word, "chip")
        self.every_word.setCheckable(True)
        self.every_word.setToolTip("Alt+W")
        self.time = chooser("Filter by date", self._fill_periods, "chip")
        self.time.setToolTip("Alt+D")
        self.folder = chooser("Filter by folder", self._fill_folders, "chip")
        pack(row(self, gap=0.5), (self.kinds, 1), self.every_word, self.time, self.folder)
        self.every_word.hide()
        session.asked.connect(self._follow)
        session.completed.connect(self._count)
        session.refused.connect(self.every_word.hide)
        self._follow()

    def _follow(self) -> None:
        query = self._session.query
        if query.since is None:
            self._period = ANY_TIME
        self.time.setText(self._period.name)
        restyle(self.time, "chosen", query.since is not None)
        folder = query.folder
        self.folder.setText(menu_text(folder.name or str(folder), 24) if folder else "Any folder")
        self.folder.setToolTip(tooltip(f"{folder}\nAlt+F" if folder else "Alt+F"))
        restyle(self.folder, "chosen", folder is not None)
        self.every_word.setChecked(query.all_words)

    def _count(self, answer: Answer) -> None:
        response = answer.context.response
        files = "" if answer.context.has_folders() else f" {response.counts.every_word:,}"
        self.every_word.setText(f"Has every word{files}")
        is_chosen = answer.context.query.all_words and answer.context.sort is Sort.BEST
        self.every_word.setVisible(len(response.terms) > 1 or is_chosen)

    def _toggle_every_word(self) -> None:
        self._session.ask(all_words=self.every_word.isChecked())

    def _fill_periods(self, menu: QMenu) -> None:
        periods = usual_periods(date.today())
        for period in periods:
            add_choice(menu, period.name, period == self._period, partial(self._set_period, period))
        menu.addSeparator()
        add_choice(menu, "Choose dates…", self._period not in periods, self._pick_dates)

    def _pick_dates(self) -> None:
        PeriodDialog(self, self._period, self._set_period).open()

    def _set_period(self, period: Period) -> None:
        self._period = period
        self._session.ask(since=period.since, until=period.until)

    def _fill_folders(self, menu: QMenu) -> None:
        """The added folders, and those within them that hold the best results."""
        roots = [folder.path for folder in self._session.settings.folders]
        chosen, answer = self._session.query.folder, self._session.answer
        stems = [*roots, chosen] if chosen else roots
        results = answer.context.response.results if answer else ()
        parents = (parent for result in results for parent in result.document.address.path.parents)
        inner = list(dict.fromkeys(parent for parent in parents if parent.parent in stems))
        add_choice(menu, "Any folder", chosen is None, partial(self._set_folder, None))
        menu.addSeparator()
        for path in sorted({*stems, *inner[:MAX_SUBFOLDERS]}):
            choose = partial(self._set_folder, path)
            add_choice(menu, folder_text(path, roots), path == chosen, choose)
        menu.addSeparator()
        start = stems[-1] if stems else Path.home()
        menu.addAction(
            "Choose a folder…", partial(pick_folder, self, "Search in", start, self._set_folder)
        )

    def _set_folder(self, folder: Path | None) -> None:
        self._session.ask(folder=folder)
