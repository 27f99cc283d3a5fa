"""The results, as a list or as a table. The selection follows documents, not rows."""

from collections.abc import Mapping
from itertools import groupby

from PySide6.QtCore import (
    QEvent,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPoint,
    Qt,
    Signal,
)
from PySide6.QtGui import QContextMenuEvent, QCursor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QTreeView

from desktop_search.common.documents import Address
from desktop_search.common.wording import counted
from desktop_search.search.request import Sort
from desktop_search.search.results import Result
from desktop_search.ui.engine.answer import PAGE_SIZE, Answer, Held, Stage
from desktop_search.ui.look.theme import em
from desktop_search.ui.results.columns import ORDERS, Column, column_widths
from desktop_search.ui.results.delegate import CellDelegate, RowDelegate
from desktop_search.ui.results.model import ResultModel
from desktop_search.ui.results.thumbnails import Thumbnails
from desktop_search.ui.widgets.controls import is_enter, is_typing

ROWS_AHEAD = 6
"""More results are fetched when fewer than this lie below the visible ones."""
MAX_SELECTED = 2000
"""Select All loads and selects at most this many results."""

Select = QItemSelectionModel.SelectionFlag
_REPLACE = Select.ClearAndSelect | Select.Rows


class ResultView(QTreeView):
    picked = Signal()
    """The user has changed the selection."""
    opened = Signal()
    more_wanted = Signal()
    menu_wanted = Signal(QPoint)
    unfold_wanted = Signal(object, bool)
    """Files of one fold, and whether it is to be open."""
    left_upward = Signal()
    dragged = Signal()
    all_wanted = Signal()
    sort_wanted = Signal(object)
    said = Signal(str)
    pointer_left = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows = ResultModel(self)
        self.thumbnails = Thumbnails(self)
        self.thumbnails.loaded.connect(self.viewport().update)
        parts = self.rows, self.thumbnails, self
        self._delegates = RowDelegate(*parts), CellDelegate(*parts)
        self.is_table = self._dragging = self._reveals = False
        self._selects_all = False
        """Select All waits for the rest of the results."""
        self._picked: list[Address] = []
        self._updating = False
        self.setModel(self.rows)
        self.setAccessibleName("Results")
        self.setFrameShape(QTreeView.Shape.NoFrame)
        self.setUniformRowHeights(True)
        self.setRootIsDecorated(False)
        self.setItemsExpandable(False)
        self.header().setStretchLastSection(False)
        self.header().setSectionsMovable(False)
        self.header().setSectionsClickable(True)
        self.header().setAccessibleName("Columns")
        self.header().sectionClicked.connect(self._sort_by)
        self.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QTreeView.ScrollMode.ScrollPerPixel)
        self.setDragDropMode(QTreeView.DragDropMode.DragOnly)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.verticalScrollBar().valueChanged.connect(self.fill)
        self.verticalScrollBar().rangeChanged.connect(self.fill, Qt.ConnectionType.QueuedConnection)
        self.selectionModel().selectionChanged.connect(self._note_selection)
        self.doubleClicked.connect(self.opened)
        self.set_table(False)

    def set_table(self, is_table: bool) -> None:
        self.is_table, self.delegate = is_table, self._delegates[is_table]
        self.setItemDelegate(self.delegate)
        self.setHeaderHidden(not is_table)
        self._fit_columns()
        self.doItemsLayout()
        self.scrollTo(self.currentIndex())

    def show_order(self, sort: Sort, reverse: bool) -> None:
        order = ORDERS[sort]
        descends = order.descends != reverse
        way = Qt.SortOrder.DescendingOrder if descends else Qt.SortOrder.AscendingOrder
        self.header().setSortIndicatorShown(True)
        self.header().setSortIndicator(order.column, way)
        self._fit_columns()

    def row_index(self, row: int) -> QModelIndex:
        return self.rows.index(row, Column.NAME)

    def select(self, address: Address) -> bool:
        """Select a result, if it is loaded."""
        if (row := self.rows.row_of.get(address)) is not None:
            self.step(row - self.currentIndex().row())
        return row is not None

    def set_open(self, is_open: bool | None) -> None:
        """Opens or closes the fold that the current row is in. None toggles it."""
        results, first = self.rows.results, self.currentIndex().row()
        while first > 0 and results[first].is_inside:
            first -= 1
        if first >= 0 and (fold := results[first].fold) and fold.is_open != is_open:
            rows = results[first : first + 1 + fold.others * fold.is_open]
            self.step(first - self.currentIndex().row(), focus=False)
            self._reveals = not fold.is_open
            self.unfold_wanted.emit(frozenset(r.document.address for r in rows), not fold.is_open)

    def menu_position(self) -> QPoint:
        box = self.visualRect(self.currentIndex()).intersected(self.viewport().rect())
        return self.viewport().mapToGlobal(box.center())

    def selectAll(self) -> None:
        """Also the results that are not loaded yet, or are folded."""
        total = self.rows.answer.context.response.total if self.rows.answer else 0
        is_folded = any(result.fold and not result.fold.is_open for result in self.rows.results)
        self._selects_all = is_folded or len(self.rows.results) < min(total, MAX_SELECTED)
        if self._selects_all:
            self.all_wanted.emit()
            return
        shown = self._picked[-1:]
        super().selectAll()
        self._picked = [*(each for each in self._picked if each not in shown), *shown]
        self.picked.emit()  # The preview stays on the result that it was showing.
        count = len(self._picked)
        if count < total:
            self.said.emit(f"Selected the first {count:,} of {total:,}.")
        else:
            self._say_count()

    def _say_count(self) -> None:
        count = len(self._picked)
        self.said.emit(f"Selected {counted(count, 'result')}." if count > 1 else "")

    def paintEvent(self, event: QPaintEvent) -> None:
        if not isinstance(self.delegate, RowDelegate):
            super().paintEvent(event)
            return
        viewport, height, area = self.viewport(), self.delegate.row_height(), event.rect()
        scrolled, selected, hovered = self.verticalOffset(), self._selected_rows(), None
        if viewport.underMouse():
            hovered = (viewport.mapFromGlobal(QCursor.pos()).y() + scrolled) // height
        first, last = ((edge + scrolled) // height for edge in (area.top(), area.bottom()))
        with QPainter(viewport) as painter:
            painter.translate(0, first * height - scrolled)
            for row in range(first, min(last + 1, len(self.rows.results))):
                self.delegate.paint_row(
                    painter, row, viewport.width(), row in selected, row == hovered
                )
                painter.translate(0, height)

    def startDrag(self, actions: Qt.DropAction) -> None:
        self._dragging = True
        self.dragged.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragging = False
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        """While a drag waits for its files, moving the mouse must not change the selection."""
        if not (self._dragging and event.buttons()):
            super().mouseMoveEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.model():
            self._fit_columns()
        elif event.type() == QEvent.Type.Leave:
            self.pointer_left.emit()
        return super().viewportEvent(event)

    def _fit_columns(self) -> None:
        room = self.viewport().width()
        wanted = set(Column) if self.rows.scored else set(Column) - {Column.SCORE}
        widths = (
            column_widths(room, self.fontMetrics(), wanted, self.header().sortIndicatorSection())
            if self.is_table
            else {Column.NAME: room}
        )
        for column in Column:
            self.setColumnHidden(column, column not in widths)
        for column, width in widths.items():
            self.setColumnWidth(column, width)

    def _sort_by(self, column: int) -> None:
        self.sort_wanted.emit(next((s for s, o in ORDERS.items() if o.column == column), Sort.BEST))

    @property
    def selected(self) -> tuple[Result, ...]:
        """In the order in which they were picked."""
        rows = self.rows.row_of
        return tuple(self.rows.results[rows[address]] for address in self._picked)

    def visible_rows(self) -> int:
        return self.height() // self.delegate.row_height() + 1

    def held(self) -> Held:
        rows = self.rows.row_of
        last = max([self._last_visible(), *(rows[address] for address in self._picked)])
        wanted = MAX_SELECTED if self._selects_all else max(last + 1 + ROWS_AHEAD, PAGE_SIZE)
        return Held(wanted, frozenset(() if self._at_newest() else self._picked))

    def set_answer(self, answer: Answer | None) -> None:
        """A new query starts at the top. A new answer to the same query keeps the selection."""
        before, was_scored, picked = self.rows.answer, self.rows.scored, len(self._picked)
        same = bool(before and answer and before.context.question == answer.context.question)
        gains_meaning = before and answer and before.stage < answer.stage is Stage.MEANING
        stays_on_top = self._at_newest() or (gains_meaning and self._rests_on_top())
        wanted = self._picked if same and not stays_on_top else []
        fallback = max(self.currentIndex().row(), 0) if same else 0
        self._updating = True
        self.setAutoScroll(False)
        self.rows.set_answer(answer)
        rows = self.rows.row_of
        self._picked = [address for address in wanted if address in rows]
        if rows and not self._picked:
            self._picked = [self.rows.results[min(fallback, len(rows) - 1)].document.address]
        self._select([rows[address] for address in self._picked])
        if was_scored != self.rows.scored:
            self._fit_columns()
        if not same:
            self.verticalScrollBar().setValue(0)
        self.setAutoScroll(True)
        self._updating = False
        if same and self._reveals:  # Bring some of the rows that have opened into view.
            self._reveals = False
            current = self.currentIndex()
            below = min(current.row() + self.visible_rows() // 2, len(rows) - 1)
            self.scrollTo(self.row_index(below))
            self.scrollTo(current)
        self._selects_all &= same
        if self._selects_all:
            self.selectAll()
        elif picked > 1 and len(self._picked) != picked:
            self._say_count()

    def show_marks(self, marks: Mapping[Address, bool]) -> None:
        if marks != self.rows.marks:
            self.rows.marks = dict(marks)
            self.viewport().update()

    def step(self, rows: int, focus: bool = True) -> None:
        """Move the selection, and take the focus."""
        if count := len(self.rows.results):
            if focus:
                self.setFocus()
            row = min(max(self.currentIndex().row() + rows, 0), count - 1)
            self.selectionModel().setCurrentIndex(self.row_index(row), _REPLACE)

    def fill(self) -> None:
        if not self._updating and self._last_visible() + ROWS_AHEAD > len(self.rows.results):
            self.more_wanted.emit()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(2 * em(self))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            for delegate in self._delegates:
                delegate.measure()
            self.scheduleDelayedItemsLayout()
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            self.opened.emit()
        elif event.key() == Qt.Key.Key_Up and self.currentIndex().row() <= 0:
            self.left_upward.emit()
        elif event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and not self.is_table:
            self.set_open(event.key() == Qt.Key.Key_Right)
        elif is_typing(event):
            event.ignore()  # The window passes it to the search box.
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if self._is_on_fold_tag(event):
            self.set_open(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if not self._is_on_fold_tag(event):
            super().mouseDoubleClickEvent(event)

    def _is_on_fold_tag(self, event: QMouseEvent) -> bool:
        index = self.indexAt(event.position().toPoint())
        if not index.isValid() or event.button() != Qt.MouseButton.LeftButton:
            return False
        box = self.delegate.fold_box(self.visualRect(index), self.rows.results[index.row()])
        return box.contains(event.position())

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._picked:
            self.menu_wanted.emit(event.globalPos())

    def _at_newest(self) -> bool:
        """Whether an unfocused listing has its top row selected. A newer file then takes over."""
        return self._rests_on_top() and not self.rows.scored

    def _rests_on_top(self) -> bool:
        return len(self._picked) == 1 and self.currentIndex().row() == 0 and not self.hasFocus()

    def _last_visible(self) -> int:
        bottom = self.verticalScrollBar().value() + self.viewport().height()
        return bottom // self.delegate.row_height()

    def _select(self, rows: list[int]) -> None:
        selection, model = QItemSelection(), self.selectionModel()
        if set(rows) == self._selected_rows():
            return
        for _, run in groupby(enumerate(sorted(rows)), key=lambda each: each[1] - each[0]):
            adjacent = [row for _, row in run]
            selection.select(self.row_index(adjacent[0]), self.row_index(adjacent[-1]))
        if rows:
            model.setCurrentIndex(self.row_index(rows[-1]), Select.NoUpdate)
        model.select(selection, _REPLACE)

    def _selected_rows(self) -> set[int]:
        spans = self.selectionModel().selection()
        ranges = map(spans.at, range(spans.count()))
        return {row for each in ranges for row in range(each.top(), each.bottom() + 1)}

    def _note_selection(self) -> None:
        if self._updating:
            return
        rows = sorted(self._selected_rows())
        now = dict.fromkeys(self.rows.results[row].document.address for row in rows)
        picked, self._selects_all = len(self._picked), False
        self._picked = list(dict.fromkeys([*(a for a in self._picked if a in now), *now]))
        if max(picked, len(self._picked)) > 1:
            self._say_count()
        self.picked.emit()
