"""The table of a score's parts. The row that is chosen has its formula shown."""

from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_search.explain.breakdown import COLUMNS, cells, main_row, points
from desktop_search.ranking.parts import Row
from desktop_search.search.results import Response, Result
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import (
    RIGHT,
    ModelIndex,
    draw_text,
    fill_dot,
    fill_rounded,
    text_width,
)
from desktop_search.ui.look.style import icon
from desktop_search.ui.look.theme import colours, em, scaled
from desktop_search.ui.widgets.controls import tooltip

ROW_HEIGHT, NAME_ROOM, HEADING_SIZE = 1.7, 8, 0.92
_WEIGHT, _POINTS = 4, 5
_LAYOUTS = ((0, 1, 2, 3, 4, 5), (0, 2, 3, 4, 5), (2, 3, 4, 5), (0, 1, 5), (5,))
"""Columns to show, from widest to narrowest. All factors of the product are shown, or none."""


@dataclass(frozen=True, slots=True)
class Line:
    name: str
    figures: tuple[str, ...]
    """Under `COLUMNS`, or just the points."""
    row: Row | None = None
    """None for the heading and the total."""
    inner: str | None = None
    """For one part of the row, its name."""

    @property
    def key(self) -> object:
        """Identifies the line across results, so that it stays selected."""
        return self.row and (self.row.term_index, self.row.short, self.inner)

    @property
    def opens(self) -> bool:
        return bool(self.row and not self.inner and (self.row.word or len(self.row.parts) > 1))


class PartsTable(QListWidget):
    """A row opens, on a click or with Right, to show its parts: for a word, its places."""

    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self.widths: dict[int, float] = {}
        """The width that each column needs. Weights are left out while all are 1."""
        self.name_width = 0.0
        self.opened: set[object] = set()
        self._shown: tuple[Result, Response] | None = None
        self._wanted: object = None
        """The key of the line that the user chose."""
        self.setAccessibleName("Parts of the score")
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_LineDelegate(self))
        self.currentRowChanged.connect(self._choose)
        self.clicked.connect(lambda: self._open(self._wanted not in self.opened))

    @property
    def row_chosen(self) -> Row | None:
        return self.lines[self.currentRow()].row if self.lines else None

    def show_result(self, result: Result, response: Response) -> None:
        if self._shown and self._shown[0].document.address != result.document.address:
            self._wanted = None
        self._shown = result, response
        model = response.parameters.model
        lines = [Line("Part", COLUMNS)]
        for row in result.rows:
            lines.append(Line(row.name, cells(row)[0 if row.word else -1 :], row))
            for part in row.parts if lines[-1].key in self.opened else ():
                lines.append(Line(part.name, (points(part.score, model),), row, part.name))
        main = main_row(result) if result.rows else None
        self._fill([*lines, Line("Total", (points(result.score, model),))], main)

    def columns(self, width: int) -> list[tuple[int, float]]:
        """The columns that fit, from right to left, with their widths."""
        unit = em(self)
        names = self.name_width + unit * 2.2
        for layout in _LAYOUTS:
            widths = {at: need + unit * 0.8 for at, need in self.widths.items() if at in layout}
            room = width - sum(widths.values())
            if room >= min(names, NAME_ROOM * unit):
                break
        spare = max(room - max(names, 2 * NAME_ROOM * unit), 0) / len(widths)
        return [(at, widths[at] + min(spare, unit * 1.5)) for at in reversed(widths)]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Right, Qt.Key.Key_Left):
            self._open(event.key() == Qt.Key.Key_Right)
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):  # Skip the heading and the total.
            self.setCurrentRow(1 if event.key() == Qt.Key.Key_Home else self.count() - 2)
        else:
            super().keyPressEvent(event)

    def _fill(self, lines: list[Line], main: Row | None) -> None:
        self.lines, font = lines, self.font()
        full = [line for line in lines if len(line.figures) > 1]
        heading = scaled(font, HEADING_SIZE)
        self.widths = {
            at: max(text_width(font if line.row else heading, line.figures[at]) for line in full)
            for at in range(len(COLUMNS))
        }
        bold = scaled(font, 1, bold=True)
        self.name_width = max(text_width(bold, line.name) for line in full)
        if len(full) == 1:  # No row is a word, so only points stand under the heading.
            self.widths = {_POINTS: self.widths[_POINTS]}
        elif all(line.row.word.weight == 1 for line in full if line.row and line.row.word):
            del self.widths[_WEIGHT]
        self.blockSignals(True)
        while self.count() > len(lines):
            self.takeItem(self.count() - 1)
        self.addItems([""] * (len(lines) - self.count()))
        usable = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        for at, line in enumerate(lines):
            spoken = zip(COLUMNS[-len(line.figures) :], line.figures, strict=True)
            facts = [f"{name.lstrip('×= ')} {figure}" for name, figure in spoken if at]
            self.item(at).setText(one_line(", ".join([line.name, *facts])))
            self.item(at).setToolTip(tooltip(self.item(at).text()) if line.row else "")
            self.item(at).setFlags(usable if line.row else Qt.ItemFlag.NoItemFlags)
        # The row that was chosen, or else the one that decided the rank.
        ranks = {
            at: (line.key == self._wanted, line.row is main)
            for at, line in enumerate(lines)
            if line.row
        }
        self.setCurrentRow(max(ranks, key=lambda at: ranks[at], default=-1))
        self.blockSignals(False)
        self.setFixedHeight(len(lines) * round(em(self) * ROW_HEIGHT))
        self.viewport().update()

    def _choose(self, at: int) -> None:
        self._wanted = self.lines[at].key
        self.chosen.emit()

    def _open(self, opened: bool) -> None:
        self._wanted = key = self.lines[self.currentRow()].key
        if self.lines[self.currentRow()].opens and self._shown:
            self.opened = self.opened | {key} if opened else self.opened - {key}
            self.show_result(*self._shown)


class _LineDelegate(QStyledItemDelegate):
    def __init__(self, table: PartsTable) -> None:
        super().__init__(table)
        self._table = table

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(1, round(em(self._table) * ROW_HEIGHT))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        c, unit, table = colours(), em(self._table), self._table
        line, box = table.lines[index.row()], QRectF(option.rect)
        heading = index.row() == 0
        painter.save()
        if line.row is None:
            y = option.rect.bottom() if heading else option.rect.top()
            painter.fillRect(0, y, option.rect.width(), 1, c.line)
        elif option.state & QStyle.StateFlag.State_Selected:
            fill_rounded(painter, box.adjusted(0, 2, 0, -2), unit / 3, c.selected)
            if table.hasFocus():
                painter.setPen(c.accent)
                painter.drawRoundedRect(box.adjusted(0.5, 2.5, -0.5, -2.5), unit / 3, unit / 3)
        box.adjust(unit * (1.4 if line.inner else 0.4), 0, -unit * 0.4, 0)
        ink = c.muted if heading or line.inner else c.text
        total = line.row is None and not heading
        painter.setFont(scaled(table.font(), HEADING_SIZE if heading else 1, bold=total))
        figures = dict(zip(range(len(COLUMNS))[::-1], line.figures[::-1], strict=False))
        for at, width in table.columns(option.rect.width()):
            if at in figures:
                draw_text(painter, box, figures[at], ink, RIGHT)
                box.setRight(box.right() - width)
        if line.row:
            centre = QPointF(box.left() + unit * 0.32, box.center().y())
            fill = c.term(line.row.term_index).fill
            fill_dot(painter, centre, unit * (0.2 if line.inner else 0.32), fill)
            painter.setFont(scaled(table.font(), 1, bold=len(line.figures) > 1))
        box.setLeft(box.left() + (0 if heading else unit * 1.1))
        used = draw_text(painter, box, one_line(line.name), ink)
        if line.opens:
            arrow = QRect(0, 0, unit * 2 // 3, unit * 2 // 3)
            painter.translate(box.left() + used + unit * 0.7, box.center().y())
            painter.rotate(0 if line.key in table.opened else -90)
            icon("down").paint(painter, arrow.translated(-arrow.center()))
        painter.restore()
