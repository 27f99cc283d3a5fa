"""The table of files that could not be read."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from desktop_search.extraction.document import Reason
from desktop_search.search.results import Address
from desktop_search.store.status import Problem
from desktop_search.ui.controls import tooltip
from desktop_search.ui.offsets import one_line
from desktop_search.ui.wording import address_text

Index = QModelIndex | QPersistentModelIndex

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

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.problems)

    def columnCount(self, parent: Index = _NO_PARENT) -> int:
        return 0 if parent.isValid() else len(_COLUMNS)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        is_title = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return _COLUMNS[section] if is_title else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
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
