"""The loaded results, as a Qt model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt

from desktop_search.common.documents import Address, Kind
from desktop_search.common.wording import counted
from desktop_search.explain.breakdown import parameters_text, points
from desktop_search.ranking.parameters import Model
from desktop_search.search.results import Fold, Relation, Result
from desktop_search.ui.engine.answer import Answer
from desktop_search.ui.look.formatting import (
    address_text,
    date_text,
    person_text,
    place_text,
    size_text,
)
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import LEFT, RIGHT, ModelIndex
from desktop_search.ui.results.columns import NUMERIC, Column
from desktop_search.ui.widgets.controls import tooltip

ROOT = QModelIndex()
_SELECTABLE = (
    Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemNeverHasChildren
)
_PEOPLE_HEADINGS = {frozenset([True]): "Sender", frozenset([False]): "Author"}
_DRAGGABLE = _SELECTABLE | Qt.ItemFlag.ItemIsDragEnabled


def fold_text(fold: Fold) -> str:
    others = {
        Relation.COPY: counted(fold.others, "copy", "copies"),
        Relation.CONVERSATION: f"{fold.others:,} in this thread",
        Relation.FAMILY: f"{fold.others:,} like it",
    }[fold.relation]
    return f"+{others}" + f", {fold.newer:,} newer" * bool(fold.newer)


class ResultModel(QAbstractTableModel):
    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.answer: Answer | None = None
        self.results: tuple[Result, ...] = ()
        self.row_of: dict[Address, int] = {}
        self.roots: tuple[Path, ...] = ()
        self.marks: Mapping[Address, bool] = {}
        """Whether each result that the user has marked is a good one."""
        self.full_score = 0.0
        """The length of the longest bar."""
        self.scored = False
        """False for a mere listing, such as the recent files."""

    def set_answer(self, answer: Answer | None) -> None:
        """Rows change in place, so that the view keeps its scroll position."""
        results = answer.context.response.results if answer else ()
        self.answer = answer
        self.row_of = {result.document.address: row for row, result in enumerate(results)}
        self.roots = tuple(each.path for each in answer.context.settings.folders) if answer else ()
        self.full_score = max((result.score for result in results), default=0.0)
        self.scored = bool(answer and answer.context.response.terms)
        old, new = len(self.results), len(results)
        if new < old:
            self.beginRemoveRows(ROOT, new, old - 1)
            self.results = self.results[:new]
            self.endRemoveRows()
        elif new > old:
            self.beginInsertRows(ROOT, old, new - 1)
            self.results += results[old:]
            self.endInsertRows()
        self.results = results
        if kept := min(old, new):
            self.dataChanged.emit(self.index(0, 0), self.index(kept - 1, len(Column) - 1))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, Column.SENDER, Column.SENDER)

    def was_opened(self, result: Result) -> bool:
        return bool(self.answer and result.rank <= self.answer.context.response.opened)

    def score_text(self, result: Result) -> str:
        model = self.answer.context.response.parameters.model if self.answer else Model.BM25
        return points(result.score, model)

    def rowCount(self, parent: ModelIndex = ROOT) -> int:
        return 0 if parent.isValid() else len(self.results)

    def columnCount(self, parent: ModelIndex = ROOT) -> int:
        return 0 if parent.isValid() else len(Column)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole:
            if section == Column.SENDER:
                is_mail = {r.document.kind is Kind.MAIL for r in self.results if r.document.author}
                return _PEOPLE_HEADINGS.get(frozenset(is_mail), "Sender or author")
            return Column(section).name.capitalize() if section else "#"
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return RIGHT if section in NUMERIC else LEFT
        return None

    def cell_text(self, result: Result, column: int) -> str:
        document = result.document
        match column:
            case Column.RANK:
                return f"{result.rank:,}"
            case Column.NAME:
                return one_line(document.name)
            case Column.FOLDER:
                return place_text(document, self.roots)
            case Column.SENDER:
                return person_text(document.author)
            case Column.DATE:
                return date_text(document.date)
            case Column.SIZE:
                return size_text(document.size)
        return self.score_text(result) if self.scored else ""

    def data(self, index: ModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if not index.isValid():
            return None
        result = self.results[index.row()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return self.cell_text(result, index.column())
            case Qt.ItemDataRole.ToolTipRole:
                return tooltip(
                    "\n".join([address_text(result.document.address), *self._facts(result)])
                )
            case Qt.ItemDataRole.AccessibleDescriptionRole:
                place = place_text(result.document, self.roots)
                return one_line(". ".join([place, *self._facts(result), result.snippet.text]))
        return None

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        if not index.isValid():
            return Qt.ItemFlag.NoItemFlags
        document = self.results[index.row()].document
        return _SELECTABLE if document.offline else _DRAGGABLE

    def _facts(self, result: Result) -> list[str]:
        document = result.document
        words = counted(document.length, "word")
        sizes = [date_text(document.date), size_text(document.size), words]
        facts = [document.title, document.author, ", ".join(filter(None, sizes)), document.message]
        if document.parent:
            facts.append(f"Attached to “{document.parent.name}”")
        if document.has_attachments:
            facts.append("Has attachments")
        if self.scored:
            parts = ", ".join(f"{row.short} {row.score:.2f}" for row in result.rows)
            facts.append(f"{self.score_text(result)} points: {parts}")
        if result.by_meaning:
            facts.append("Found by meaning: it has none of the words")
        elif result.missing:
            facts.append(f"Missing: {', '.join(result.missing)}")
        if result.moved and self.answer and self.answer.baseline:
            places = counted(abs(result.moved), "place")
            way = "higher" if result.moved > 0 else "lower"
            facts.append(f"{places} {way} than under {parameters_text(self.answer.baseline)}")
        if (good := self.marks.get(document.address)) is not None:
            facts.append(f"Marked as {'good' if good else 'bad'}")
        if result.fold:
            key = "Left hides" if result.fold.is_open else "Right shows"
            facts.append(f"{fold_text(result.fold)}. {key} them")
        if document.offline:
            facts.append("Its folder is offline")
        return [fact for fact in facts if fact]
