"""The quality of the ranking at each k1 and b. A click or an arrow key picks a point."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from desktop_search.evaluation.tuning import B_VALUES, K1_VALUES, Point, Tuning, values_text
from desktop_search.ui.look.painting import CENTRE, RIGHT, draw_text
from desktop_search.ui.look.theme import colours, em, mix, scaled, text_on

_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Down: (0, -1),
    Qt.Key.Key_Up: (0, 1),
}
_SHADES = 24


class HeatMap(QWidget):
    picked = Signal(object)
    """A `Point`."""

    def __init__(self) -> None:
        super().__init__()
        self.tuning: Tuning | None = None
        self.point: Point | None = None
        self.setMinimumSize(em(self) * 20, em(self) * 15)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("The quality at each k1 and b")

    def show_tuning(self, tuning: Tuning) -> None:
        self.tuning = tuning
        self._pick(tuning.best)

    def centre(self, k1: float, b: float) -> QPointF:
        """A value past the edge is shown on the edge."""
        area, steps = self._area(), (K1_VALUES[1] - K1_VALUES[0], B_VALUES[1])
        across = min(max((k1 - K1_VALUES[0]) / steps[0] + 0.5, 0), len(K1_VALUES)) / len(K1_VALUES)
        up = (b / steps[1] + 0.5) / len(B_VALUES)
        return QPointF(area.left() + across * area.width(), area.bottom() - up * area.height())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = self._point_near(event.position())
        self.setToolTip(_description(point) if point else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if point := self._point_near(event.position()):
            self._pick(point)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not (self.point and (step := _ARROWS.get(Qt.Key(event.key())))):
            super().keyPressEvent(event)
            return
        cell, now = self._cell(0, 0), self.point.parameters
        shift = QPointF(step[0] * cell.width(), -step[1] * cell.height()) * 0.9
        self._pick(self._point_near(self.centre(now.k1, now.b) + shift) or self.point)

    def _pick(self, point: Point) -> None:
        self.point = point
        self.setAccessibleDescription(_description(point))
        self.update()
        self.picked.emit(point)

    def _area(self) -> QRectF:
        unit = em(self)
        return QRectF(self.rect()).adjusted(2 * unit, 1.4 * unit, -2, -4.3 * unit)

    def _cell(self, column: int, row: int) -> QRectF:
        area = self._area()
        box = QRectF(0, 0, area.width() / len(K1_VALUES), area.height() / len(B_VALUES))
        box.moveCenter(self.centre(K1_VALUES[column], B_VALUES[row]))
        return box

    def _point_near(self, at: QPointF) -> Point | None:
        for row, qualities in enumerate(self.tuning.grid if self.tuning else ()):
            for column, quality in enumerate(qualities):
                if self.tuning and self._cell(column, row).contains(at):
                    current = self.tuning.current.parameters
                    return Point(replace(current, k1=K1_VALUES[column], b=B_VALUES[row]), quality)
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (tuning := self.tuning):
            return
        low, high = min(map(min, tuning.grid)), max(map(max, tuning.grid))
        with QPainter(self) as painter:
            painter.setFont(scaled(self.font(), 0.86))
            for row, qualities in enumerate(tuning.grid):
                for column, quality in enumerate(qualities):
                    share = (quality - low) / (high - low) if high - low > 1e-9 else 0.5
                    painter.fillRect(self._cell(column, row).toAlignedRect(), _shade(share))
            self._axes(painter)
            self._key(painter, low, high)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.point and self.point not in (tuning.best, tuning.current):
                self._flag(painter, self.point, "picked", above=True)
            if tuning.best == tuning.current:
                self._flag(painter, tuning.best, "now, and best", above=True)
            else:
                higher = tuning.best.parameters.b >= tuning.current.parameters.b
                self._flag(painter, tuning.current, "now", above=not higher)
                self._flag(painter, tuning.best, "best", above=higher)

    def _axes(self, painter: QPainter) -> None:
        area, unit, muted = self._area(), em(self), colours().muted
        draw_text(painter, QRectF(0, 0, area.width(), unit), "b  ·  how much length counts", muted)
        for b in B_VALUES[::2]:
            box = QRectF(0, self.centre(1, b).y() - unit / 2, area.left() - unit * 0.4, unit)
            draw_text(painter, box, f"{b:g}", muted, RIGHT)
        line = QRectF(0, area.bottom() + unit * 0.2, unit * 3, unit)
        for k1 in K1_VALUES[1::2]:
            line.moveLeft(self.centre(k1, 0).x() - unit * 1.5)
            draw_text(painter, line, f"{k1:g}", muted, CENTRE)
        line = QRectF(area.left(), line.bottom(), area.width(), unit)
        draw_text(painter, line, "k1  ·  how much repeats count", muted, RIGHT)

    def _key(self, painter: QPainter, low: float, high: float) -> None:
        unit, muted, area = em(self), colours().muted, self._area()
        line = QRectF(area.left(), self.height() - unit * 1.3, area.width(), unit)
        if high - low <= 1e-9:
            draw_text(painter, line, f"The quality is {low:.3f} everywhere.", muted)
            return
        left = round(line.left() + draw_text(painter, line, f"worse {low:.3f}", muted) + unit / 2)
        step = max(unit // 4, 1)
        for at in range(_SHADES):
            swatch = QRectF(left + at * step, line.top() + 3, step, unit - 6)
            painter.fillRect(swatch, _shade(at / (_SHADES - 1)))
        line.setLeft(left + _SHADES * step + unit / 2)
        draw_text(painter, line, f"{high:.3f} better", muted)

    def _flag(self, painter: QPainter, point: Point, text: str, above: bool) -> None:
        c, unit = colours(), em(self)
        at = self.centre(point.parameters.k1, point.parameters.b)
        ink = c.text if point == self.point else c.base
        painter.setPen(QPen(text_on(ink), 1.5))
        painter.setBrush(ink)
        painter.drawEllipse(at, unit * 0.3, unit * 0.3)
        box = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + unit * 0.7, unit * 1.1)
        box.moveCenter(at + QPointF(0, unit * (-1.05 if above else 1.05)))
        box.moveRight(min(box.right(), self.width() - 1))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.drawRoundedRect(box, unit * 0.3, unit * 0.3)
        draw_text(painter, box, text, text_on(ink), CENTRE)


def _shade(share: float) -> QColor:
    """The share is squared to spread the colours, since most cells are close to the best."""
    return mix(colours().panel, colours().accent, 0.08 + 0.92 * share**2)


def _description(point: Point) -> str:
    return f"{values_text(point.parameters)}: nDCG@10 is {point.ndcg:.4f}"
