"""The list of results. Its selection follows documents, not rows."""

from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import QEvent, QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QListView, QWidget

from desktop_search.common.documents import Address
from desktop_search.search.results import Result
from desktop_search.ui.engine.session import Answer, Held
from desktop_search.ui.look.theme import em
from desktop_search.ui.results.delegate import ResultDelegate
from desktop_search.ui.results.model import ResultModel
from desktop_search.ui.widgets.controls import is_enter, is_typing

ROWS_AHEAD = 6
"""More results are fetched when fewer than this lie below the visible ones."""

Select = QItemSelectionModel.SelectionFlag


class ResultView(QListView):
    picked = Signal()
    """The user has changed the selection."""
    opened = Signal()
    more_wanted = Signal()
    menu_wanted = Signal(QPoint)
    copies_wanted = Signal(QPoint)
    left_upward = Signal()

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.rows = ResultModel(self)
        self.delegate = ResultDelegate(self.rows, self)
        self._picked: list[Address] = []
        self._updating = False
        self.setModel(self.rows)
        self.setItemDelegate(self.delegate)
        self.setAccessibleName("Results")
        self.setFrameShape(QListView.Shape.NoFrame)
        self.setUniformItemSizes(True)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setDragDropMode(QListView.DragDropMode.DragOnly)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.verticalScrollBar().valueChanged.connect(self.fill)
        self.verticalScrollBar().rangeChanged.connect(self.fill, Qt.ConnectionType.QueuedConnection)
        self.selectionModel().selectionChanged.connect(self._note_selection)
        self.doubleClicked.connect(self.opened)

    @property
    def selected(self) -> tuple[Result, ...]:
        """In the order in which they were picked."""
        rows = self._rows_by_address()
        return tuple(self.rows.results[rows[address]] for address in self._picked)

    def held(self) -> Held:
        rows = self._rows_by_address()
        last = max([self._last_visible(), *(rows[address] for address in self._picked)])
        return Held(
            last + 1 + ROWS_AHEAD, frozenset() if self._at_newest() else frozenset(self._picked)
        )

    def set_answer(self, answer: Answer | None) -> None:
        """A new query starts at the top. A new answer to the same query keeps the selection."""
        before, was_scored = self.rows.answer, self.rows.scored
        same = bool(before and answer and _question(before) == _question(answer))
        wanted = self._picked if same and not self._at_newest() else []
        fallback = max(self.currentIndex().row(), 0) if same else 0
        self._updating = True
        self.setAutoScroll(False)
        self.rows.set_answer(answer)
        rows = self._rows_by_address()
        self._picked = [address for address in wanted if address in rows]
        if rows and not self._picked:
            self._picked = [self.rows.results[min(fallback, len(rows) - 1)].document.address]
        self._select([rows[address] for address in self._picked])
        if was_scored != self.rows.scored:
            self.scheduleDelayedItemsLayout()
        if not same:
            self.verticalScrollBar().setValue(0)
        self.setAutoScroll(True)
        self._updating = False

    def show_marks(self, marks: Mapping[Address, bool]) -> None:
        if marks != self.rows.marks:
            self.rows.marks = dict(marks)
            self.viewport().update()

    def step(self, rows: int) -> None:
        """Take the focus, and move the selection."""
        if count := len(self.rows.results):
            self.setFocus()
            row = min(max(self.currentIndex().row() + rows, 0), count - 1)
            self.selectionModel().setCurrentIndex(self.rows.index(row), Select.ClearAndSelect)

    def fill(self) -> None:
        if not self._updating and self._last_visible() + ROWS_AHEAD > len(self.rows.results):
            self.more_wanted.emit()

    def updateGeometries(self) -> None:
        super().updateGeometries()
        self.verticalScrollBar().setSingleStep(2 * em(self))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self.scheduleDelayedItemsLayout()
        super().changeEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_enter(event):
            self.opened.emit()
        elif event.key() == Qt.Key.Key_Up and self.currentIndex().row() <= 0:
            self.left_upward.emit()
        elif is_typing(event):
            event.ignore()  # The window passes it to the search box.
        else:
            super().keyPressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        index = self.indexAt(event.position().toPoint())
        if index.isValid() and event.button() == Qt.MouseButton.LeftButton:
            box = self.delegate.copies_box(self.visualRect(index), self.rows.results[index.row()])
            if box.contains(event.position()):
                self.copies_wanted.emit(self.viewport().mapToGlobal(box.bottomLeft().toPoint()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._picked:
            self.menu_wanted.emit(event.globalPos())

    def _at_newest(self) -> bool:
        """Whether an unfocused listing has its top row selected. A newer file then takes over."""
        resting = len(self._picked) == 1 and self.currentIndex().row() == 0
        return resting and not self.rows.scored and not self.hasFocus()

    def _last_visible(self) -> int:
        bottom = self.verticalScrollBar().value() + self.viewport().height()
        return bottom // self.delegate.row_height()

    def _rows_by_address(self) -> dict[Address, int]:
        return {result.document.address: row for row, result in enumerate(self.rows.results)}

    def _select(self, rows: list[int]) -> None:
        selection, model = QItemSelection(), self.selectionModel()
        if set(rows) == {index.row() for index in model.selectedIndexes()}:
            return
        for row in rows:
            selection.select(self.rows.index(row), self.rows.index(row))
        if rows:
            model.setCurrentIndex(self.rows.index(rows[-1]), Select.NoUpdate)
        model.select(selection, Select.ClearAndSelect)

    def _note_selection(self) -> None:
        if self._updating:
            return
        rows = sorted(index.row() for index in self.selectionModel().selectedIndexes())
        now = dict.fromkeys(self.rows.results[row].document.address for row in rows)
        self._picked = list(dict.fromkeys([*(a for a in self._picked if a in now), *now]))
        self.picked.emit()


def _question(answer: Answer) -> object:
    """The query and order. Pressing Enter to finish the last word does not change this."""
    return replace(answer.context.query, typing=False), answer.context.sort
