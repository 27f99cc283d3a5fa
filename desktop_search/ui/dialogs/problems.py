"""The files that could not be read, with the reasons, and Retry."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QTableView, QWidget

from desktop_search.common.documents import Address, Reason
from desktop_search.indexer import control
from desktop_search.store.status import Problem
from desktop_search.ui.desktop.opening import Opener
from desktop_search.ui.dialogs.polling import poll
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.look.formatting import address_text
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import ModelIndex
from desktop_search.ui.widgets.controls import (
    ElidedLabel,
    button,
    label,
    pack,
    style_table,
    tooltip,
)
from desktop_search.ui.widgets.dialog import Dialog

if TYPE_CHECKING:
    from desktop_search.search.index import Index

ALL = ""
ByReason = dict[str, list[Problem]]
_NO_PARENT = QModelIndex()
_COLUMNS = ("File", "Reason", "In")
_REASONS: dict[str, str] = {Reason.NEEDS_OCR: "Needs OCR", Reason.TIMEOUT: "Took too long"}


def reason_text(reason: str) -> str:
    return _REASONS.get(reason) or reason.replace("-", " ").capitalize()


def address_of(problem: Problem) -> Address:
    return Address(problem.path, problem.member)


class ProblemsModel(QAbstractTableModel):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.problems: Sequence[Problem] = ()

    def show_problems(self, problems: Sequence[Problem]) -> None:
        self.beginResetModel()
        self.problems = problems
        self.endResetModel()

    def rowCount(self, parent: ModelIndex = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.problems)

    def columnCount(self, parent: ModelIndex = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(_COLUMNS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return _COLUMNS[section] if is_title else None

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        problem = self.problems[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            name = " › ".join(filter(None, (problem.path.name, problem.member)))
            cells = (name, reason_text(problem.reason), str(problem.path.parent))
            return one_line(cells[index.column()])
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(f"{address_text(address_of(problem))}\n{problem.message}")
        return None


def _read(shown_at: int | None, shown: ByReason, index: "Index") -> tuple[int, ByReason | None]:
    """The index's generation, and its problems unless they are the ones already shown."""
    generation = index.index_state().generation
    if generation == shown_at:
        return generation, None
    by_reason: ByReason = defaultdict(list, {ALL: index.problems(serious=True)})
    for problem in by_reason[ALL]:
        by_reason[problem.reason].append(problem)
    return generation, None if by_reason == shown else dict(by_reason)


class ProblemsDialog(Dialog):
    def __init__(
        self, holder: SettingsHolder, runner: Runner, opener: Opener, parent: QWidget
    ) -> None:
        super().__init__(parent, "Files that could not be read", 54, 32)
        self._holder = holder
        self._opener = opener
        self._generation: int | None = None
        self._by_reason: ByReason = {}
        self.summary = label("Looking…", "muted", wrap=True)
        self.reasons = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.reasons.setAccessibleName("Reason to list")
        self.model = ProblemsModel(self)
        self.table = QTableView()
        self.table.setModel(self.model)
        style_table(self.table, "Files that could not be read")
        self.table.setColumnWidth(0, 20 * self.gap)
        self.table.setColumnWidth(1, 7 * self.gap)
        self.where = ElidedLabel("heading")
        self.why = label(wrap=True)
        self.why.setMinimumHeight(2 * self.gap)
        self.why.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.why.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.retry = button("&Retry", self._retry_selected)
        self.retry_all = button("Retry &all", self._retry_listed)
        self.show_in_folder = button("&Show in folder", self._show_in_folder)

        top = pack(QHBoxLayout(), (self.summary, 1), self.reasons)
        pack(self.body, top, self.table, self.where, self.why)
        done = button("Done", self.accept)
        self.add_buttons([self.retry, self.retry_all, self.show_in_folder], [done])
        done.setDefault(True)
        self.table.setFocus()

        self.reasons.activated.connect(self._list)
        self.table.selectionModel().selectionChanged.connect(self._describe)
        self._describe()
        poll(self, runner, lambda: partial(_read, self._generation, self._by_reason), self._show)

    def _show(self, answer: tuple[int, ByReason | None]) -> None:
        self._generation, by_reason = answer
        if by_reason is None:
            return
        self._by_reason = by_reason
        chosen = self.reasons.currentData()
        self.reasons.clear()
        for reason, problems in sorted(by_reason.items()):
            self.reasons.addItem(f"{reason_text(reason) or 'All'} ({len(problems):,})", reason)
        self.reasons.setCurrentIndex(max(self.reasons.findData(chosen), 0))
        self.summary.setText(
            "These files can be found only by their names. Each is read again when it changes."
            if by_reason[ALL]
            else "Every file could be read."
        )
        self._list()

    def _list(self) -> None:
        current, row = self._current, self.table.currentIndex().row()
        scrolled = self.table.verticalScrollBar().value()
        problems = self._by_reason[self.reasons.currentData()]
        self.model.show_problems(problems)
        if current:
            name = current.path.name  # Names compare much faster than whole paths.
            rows = (at for at, p in enumerate(problems) if p.path.name == name and p == current)
            row = next(rows, row)
        self.table.selectRow(min(max(row, 0), len(problems) - 1))
        self.table.verticalScrollBar().setValue(scrolled)
        self._describe()

    @property
    def _current(self) -> Problem | None:
        index = self.table.currentIndex()
        return self.model.problems[index.row()] if index.isValid() else None

    def _describe(self) -> None:
        problem = self._current
        self.where.set_text(address_text(address_of(problem)) if problem else "")
        self.why.setText(one_line(problem.message) if problem else "")
        self.retry.setEnabled(self.table.selectionModel().hasSelection())
        self.show_in_folder.setEnabled(problem is not None)
        self.retry_all.setEnabled(bool(self.model.problems))

    def _show_in_folder(self) -> None:
        if problem := self._current:
            self._opener.show_in_folder(address_of(problem))

    def _retry_selected(self) -> None:
        problems = self.model.problems
        self._retry([problems[at.row()].path for at in self.table.selectionModel().selectedRows()])

    def _retry_listed(self) -> None:
        some = self.reasons.currentData() != ALL
        self._retry([problem.path for problem in self.model.problems] if some else None)

    def _retry(self, paths: list[Path] | None) -> None:
        when = "when indexing is resumed" if self._holder.settings.paused else "now"
        self._holder.perform(
            lambda home: control.request_retry(home, paths and list(dict.fromkeys(paths))),
            partial(self.say, f"Trying again {when}. A file leaves this list once it is read."),
            self.complain,
        )
