"""A spreadsheet as a grid, with the matching cells in colour and a tab for each sheet."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QFrame, QTabBar, QTableView, QWidget

from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import RIGHT, ModelIndex
from desktop_search.ui.look.theme import colours, em
from desktop_search.ui.preview.sheets import Cell, Sheet
from desktop_search.ui.widgets.controls import column, menu_text, pack, style_table, tooltip

ROOT = QModelIndex()
Role = Qt.ItemDataRole
_NUMBER = re.compile(r"[-+(]?[$€£]?\d[\d.,]*[%)]?")
MAX_CELL_SHOWN = 1000


class _Cells(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.sheet: Sheet | None = None
        self.current: Cell | None = None
        self._width = 0

    def set_sheet(self, sheet: Sheet | None) -> None:
        self.beginResetModel()
        self.sheet, self.current = sheet, None
        self._width = max(map(len, [sheet.heading, *sheet.rows])) if sheet else 0
        self.endResetModel()

    def text(self, row: int, at: int) -> str:
        texts = self.sheet.rows[row] if self.sheet else []
        return texts[at] if at < len(texts) else ""

    def rowCount(self, parent: ModelIndex = ROOT) -> int:
        return len(self.sheet.rows) if self.sheet and not parent.isValid() else 0

    def columnCount(self, parent: ModelIndex = ROOT) -> int:
        return 0 if parent.isValid() else self._width

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if self.sheet and orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return one_line("".join(self.sheet.heading[section : section + 1])[:MAX_CELL_SHOWN])
        return None

    def data(self, index: ModelIndex, role: int = Role.DisplayRole) -> Any:
        if not (self.sheet and index.isValid()):
            return None
        cell = index.row(), index.column()
        text, term = self.text(*cell)[:MAX_CELL_SHOWN], self.sheet.terms.get(cell)
        match role:
            case Role.DisplayRole:
                return one_line(text)
            case Role.ToolTipRole:
                return tooltip(text)
            case Role.TextAlignmentRole if _NUMBER.fullmatch(text):
                return RIGHT
            case Role.BackgroundRole if term is not None:
                shade = colours().term(term)
                return shade.fill if cell == self.current else shade.wash
            case Role.ForegroundRole if cell == self.current:
                return colours().term(term).on_fill
        return None


class _Table(QTableView):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Copy every selected cell. Qt would copy only the current one."""
        model = self.model()
        if not (event.matches(QKeySequence.StandardKey.Copy) and isinstance(model, _Cells)):
            super().keyPressEvent(event)
            return
        cells = sorted((index.row(), index.column()) for index in self.selectedIndexes())
        rows = (group for _, group in groupby(cells, key=lambda cell: cell[0]))
        lines = ("\t".join(one_line(model.text(*cell)) for cell in row) for row in rows)
        QGuiApplication.clipboard().setText("\n".join(lines))


class GridView(QWidget):
    sheet_wanted = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.cells, self.table = _Cells(self), _Table()
        self.table.setModel(self.cells)
        style_table(self.table, "Cells of the sheet")
        self.table.setStyleSheet("")  # Qt ignores a cell's own colour if a style sheet pads it.
        self.table.setFrameShape(QFrame.Shape.NoFrame)
        self.table.setShowGrid(True)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
        self.table.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        header = self.table.horizontalHeader()
        header.setStretchLastSection(False)
        header.setResizeContentsPrecision(30)
        self.tabs = QTabBar(expanding=False, drawBase=False, autoHide=True)
        self.tabs.setAccessibleName("Sheets")
        self.tabs.currentChanged.connect(self.sheet_wanted)
        self.setFocusProxy(self.table)
        pack(column(self), (self.table, 1), self.tabs)

    @property
    def sheet(self) -> Sheet | None:
        return self.cells.sheet

    def show_sheet(self, sheet: Sheet | None, names: Sequence[str] = ()) -> None:
        self.cells.set_sheet(sheet)
        self.tabs.blockSignals(True)
        while self.tabs.count():
            self.tabs.removeTab(0)
        for name in names:
            self.tabs.addTab(menu_text(name, 24))
        self.tabs.setCurrentIndex(sheet.number if sheet else 0)
        self.tabs.blockSignals(False)
        self.table.horizontalHeader().setVisible(bool(sheet and sheet.heading))
        for at in range(min(self.cells.columnCount(), 50)):
            self.table.resizeColumnToContents(at)
            width = self.table.columnWidth(at) + em(self)
            self.table.setColumnWidth(at, min(width, 18 * em(self)))

    def go_to(self, match: int) -> None:
        cell = self.cells.current = self.sheet.cells.get(match) if self.sheet else None
        if cell:
            needed = self.fontMetrics().horizontalAdvance(
                one_line(self.cells.text(*cell)[:40])
            ) + em(self)
            self.table.setColumnWidth(cell[1], max(needed, self.table.columnWidth(cell[1])))
            self.table.scrollTo(self.cells.index(*cell), QTableView.ScrollHint.PositionAtCenter)
        self.table.viewport().update()
