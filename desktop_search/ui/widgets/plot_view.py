"""Paints a `Plot`: its title, axes, curves, points and legend."""

from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import CENTRE, RIGHT, draw_text, fill_dot, fill_rounded
from desktop_search.ui.look.theme import colours, em, mix, scaled
from desktop_search.ui.widgets.plot import Curve, Plot, PlotPoint, Rule

SMALL = 0.86
_PIXEL = QSizeF(1, 1)
_FULL_TURN = 360 * 16  # Qt's angles are in sixteenths of a degree.


class PlotView(QWidget):
    clicked = Signal(float, float)
    """The x and y values under a click."""

    def __init__(self) -> None:
        super().__init__()
        self.plot: Plot | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def set_plot(self, plot: Plot) -> None:
        self.plot = plot
        self.setAccessibleName(plot.title)
        points = (f"{dot.label} at {dot.x:g}: {dot.y:.3g}" for dot in plot.points)
        self.setAccessibleDescription(one_line("; ".join(points)))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(em(self) * 20, em(self) * 13)

    def point(self, x: float, y: float) -> QPointF:
        """Where a pair of values is in the widget."""
        assert self.plot is not None
        return _Frame(self, self.plot).point(x, y)

    def values_at(self, at: QPointF) -> tuple[float, float]:
        """The inverse of `point`, for linear axes. A place outside gives the nearest edge."""
        assert self.plot is not None
        area, x, y = _Frame(self, self.plot).area, self.plot.x, self.plot.y
        across, up = (at.x() - area.left()) / area.width(), (area.bottom() - at.y()) / area.height()
        return x.value(across), y.value(up)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.plot and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(*self.values_at(event.position()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.plot:
            with QPainter(self) as painter:
                _Frame(self, self.plot).paint(painter)


def _tick_text(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e7 else f"{value:.4g}"


class _Frame:
    """One plot, laid out at one size."""

    def __init__(self, view: QWidget, plot: Plot) -> None:
        self._plot, self._em, self._font = plot, em(view), view.font()
        self._colours = colours()
        self._bounds = QRectF(view.rect())
        self._metrics = QFontMetricsF(scaled(self._font, SMALL))
        unit = self._em
        self.area = self._bounds.adjusted(2.4 * unit, 2.3 * unit, -0.6 * unit, -2.7 * unit)
        self._taken: list[QRectF] = []
        """What is drawn already, for labels to keep clear of."""

    def point(self, x: float, y: float) -> QPointF:
        return self._points([x], [y])[0]

    def _across(self, xs: Sequence[float]) -> list[float]:
        return self._plot.x.spread(xs, self.area.left(), self.area.right())

    def _points(self, xs: Sequence[float], ys: Sequence[float]) -> list[QPointF]:
        downs = self._plot.y.spread(ys, self.area.bottom(), self.area.top())
        return list(map(QPointF, self._across(xs), downs))

    def paint(self, painter: QPainter) -> None:
        painter.setFont(scaled(self._font, 1, bold=True))
        heading = QRectF(0, 0, self._bounds.width(), self._em * 1.2)
        draw_text(painter, heading, self._plot.title, self._colours.text)
        painter.setFont(scaled(self._font, SMALL))
        self._histogram(painter)
        self._axes(painter)
        for rule in self._plot.rules:
            self._rule(painter, rule)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.area.adjusted(-2, -2, 2, 2))
        for curve in reversed(self._plot.curves):
            points = self._points(curve.xs, curve.ys)
            painter.setPen(self._pen(curve))
            painter.drawPolyline(points)
            if not curve.dashed:
                self._taken += [QRectF(point, _PIXEL) for point in points]
        painter.setClipping(False)
        self._dots(painter)
        self._legend(painter)

    def _pen(self, curve: Curve) -> QPen:
        if curve.dashed:
            return QPen(curve.colour, self._em / 12, Qt.PenStyle.DashLine)
        return QPen(curve.colour, self._em / 8)

    def _bar_colour(self) -> QColor:
        return mix(self._colours.base, self._colours.muted, 0.22)

    def _histogram(self, painter: QPainter) -> None:
        histogram, area = self._plot.histogram, self.area
        if not histogram or not (most := max(histogram.counts, default=0)):
            return
        edges, colour = map(round, self._across(histogram.edges)), self._bar_colour()
        for (left, right), count in zip(pairwise(edges), histogram.counts, strict=True):
            height = max(area.height() * 0.85 * count / most, 2 if count else 0)
            bar = QRectF(left + 1, area.bottom() - height, right - left - 1, height)
            painter.fillRect(bar, colour)

    def _axes(self, painter: QPainter) -> None:
        plot, area, unit, c = self._plot, self.area, self._em, self._colours
        for value in plot.y.ticks(4):
            y = self.point(plot.x.low, value).y()
            painter.setPen(mix(c.base, c.line, 0.55))
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
            box = QRectF(0, y - unit / 2, area.left() - unit * 0.35, unit)
            draw_text(painter, box, _tick_text(value), c.muted, RIGHT)
        for value in plot.x.ticks(max(2, int(area.width() / unit / 4))):
            text = _tick_text(value)
            width = self._metrics.horizontalAdvance(text) + 2
            left = min(self.point(value, 0).x() - width / 2, self._bounds.right() - width)
            box = QRectF(left, area.bottom() + unit * 0.25, width, unit)
            draw_text(painter, box, text, c.muted, CENTRE)
        painter.setPen(mix(c.base, c.muted, 0.6))
        painter.drawPolyline([area.topLeft(), area.bottomLeft(), area.bottomRight()])
        above = QRectF(0, area.top() - unit * 1.2, area.width(), unit * 0.9)
        draw_text(painter, above, plot.y.title, c.muted)

    def _rule(self, painter: QPainter, rule: Rule) -> None:
        area, unit = self.area, self._em
        painter.setPen(
            QPen(mix(self._colours.base, self._colours.muted, 0.8), 1, Qt.PenStyle.DashLine)
        )
        if rule.upright:
            x = self.point(rule.value, 0).x()
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()))
            width = self._metrics.horizontalAdvance(rule.label) + unit * 0.4
            box = QRectF(x, area.top(), width, unit)
            if box.right() > area.right():
                box.moveRight(x - unit * 0.3)
            while any(map(box.intersects, self._taken)):
                box.translate(0, unit)
            self._taken.append(QRectF(x - 1, area.top(), 2, area.height()))
        else:
            y = self.point(self._plot.x.low, rule.value).y()
            painter.drawLine(QPointF(area.left(), y), QPointF(area.right(), y))
            width = self._metrics.horizontalAdvance(rule.label) + 2
            box = QRectF(area.right() - width, y - unit * 1.1, width, unit)
        draw_text(painter, box, rule.label, self._colours.muted, RIGHT)
        self._taken.append(box)

    def _dots(self, painter: QPainter) -> None:
        """Dots at the same place are drawn as slices of one, so that none hides another."""
        radius = self._em * 0.4
        spots: dict[QPoint, list[PlotPoint]] = {}
        for dot in self._plot.points:
            spots.setdefault(self.point(dot.x, dot.y).toPoint(), []).append(dot)
        circle = QRectF(-radius, -radius, 2 * radius, 2 * radius)
        for spot, dots in spots.items():
            self._taken.append(box := circle.translated(spot))
            fill_dot(painter, box.center(), radius + 1.5, self._colours.base)
            angle = _FULL_TURN // len(dots)
            for turn, dot in enumerate(dots):
                painter.setBrush(dot.colour)
                painter.drawPie(box, _FULL_TURN // 4 + turn * angle, angle)
        for spot, dots in spots.items():
            names = [dot.label for dot in dots if dot.label]
            text = ", ".join(names) if len(names) < 3 else f"{names[0]} +{len(names) - 1}"
            self._name_dot(painter, circle.translated(spot), one_line(text))

    def _name_dot(self, painter: QPainter, dot: QRectF, text: str) -> None:
        width = min(self._metrics.horizontalAdvance(text) + 2, self._em * 12)
        height, gap = self._metrics.height(), self._em * 0.15
        above, below = dot.top() - height - gap, dot.bottom() + gap
        middle, after, before = dot.center().x() - width / 2, dot.right(), dot.left() - width
        room = self.area.adjusted(0, -gap, self._em * 0.6, 0)
        backing = QColor(self._colours.base)
        backing.setAlphaF(0.8 if text else 0)
        for top in (below, above):
            for left in (middle, after, before):
                box = QRectF(left, top, width, height)
                if room.contains(box) and not any(map(box.intersects, self._taken)):
                    fill_rounded(painter, box, height / 4, backing)
                    draw_text(painter, box, text, self._colours.text, CENTRE)
                    self._taken.append(box)
                    return

    def _legend(self, painter: QPainter) -> None:
        unit, plot, muted = self._em, self._plot, self._colours.muted
        line = QRectF(0, self._bounds.bottom() - unit * 1.2, self.area.right(), unit * 1.2)
        line.setRight(
            line.right() - draw_text(painter, line, plot.x.title, muted, RIGHT) - unit / 2
        )
        keys = [(self._pen(curve), curve.label) for curve in plot.curves if curve.label]
        if plot.histogram:
            swatch = QPen(self._bar_colour(), unit * 0.6, c=Qt.PenCapStyle.FlatCap)
            keys.append((swatch, plot.histogram.label))
        for pen, text in keys:
            if line.width() < unit * 3:
                break
            painter.setPen(pen)
            y = line.center().y()
            painter.drawLine(QPointF(line.left() + 1, y), QPointF(line.left() + unit, y))
            line.setLeft(line.left() + unit * 1.3)
            line.setLeft(line.left() + draw_text(painter, line, one_line(text), muted) + unit * 0.8)
