"""The quality of the ranking at each k1 and b. A click or an arrow key picks a point."""

from dataclasses import replace

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy

from desktop_search.evaluation.tuning import B_VALUES, K1_VALUES, Point, Tuning, values_text
from desktop_search.ui.look.theme import colours, em, mix
from desktop_search.ui.widgets.plot import Axis, Plot, PlotPoint
from desktop_search.ui.widgets.plot_view import PlotView

_K1_STEP, _B_STEP = K1_VALUES[1] - K1_VALUES[0], B_VALUES[1] - B_VALUES[0]
_K1 = Axis(K1_VALUES[0] - _K1_STEP / 2, K1_VALUES[-1] + _K1_STEP / 2, "k1: how much repeats count")
_B = Axis(B_VALUES[0] - _B_STEP / 2, B_VALUES[-1] + _B_STEP / 2, "b: how much length counts")
_ARROWS = {
    Qt.Key.Key_Left: (-_K1_STEP, 0.0),
    Qt.Key.Key_Right: (_K1_STEP, 0.0),
    Qt.Key.Key_Down: (0.0, -_B_STEP),
    Qt.Key.Key_Up: (0.0, _B_STEP),
}


class HeatMap(PlotView):
    picked = Signal(object)
    """A `Point`."""
    tuning: Tuning
    chosen: Point

    def __init__(self) -> None:
        super().__init__()
        self._cells: list[Point] = []
        self.setMinimumSize(em(self) * 20, em(self) * 15)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.clicked.connect(lambda k1, b: self._pick(self._nearest(k1, b)))

    def show_tuning(self, tuning: Tuning) -> None:
        self.tuning = tuning
        self._cells = [
            Point(replace(tuning.current.parameters, k1=k1, b=b), quality)
            for b, qualities in zip(B_VALUES, tuning.grid, strict=True)
            for k1, quality in zip(K1_VALUES, qualities, strict=True)
        ]
        self._pick(tuning.best)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setToolTip(_description(self._nearest(*self.values_at(event.position()))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := _ARROWS.get(Qt.Key(event.key())):
            now = self.chosen.parameters
            self._pick(self._nearest(now.k1 + step[0], now.b + step[1]))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        c, (low, high) = colours(), self._range()
        half = (self.point(_K1_STEP, _B_STEP) - self.point(0, 0)) / 2
        with QPainter(self) as painter:
            for cell in self._cells:
                centre = self.point(cell.parameters.k1, cell.parameters.b)
                # Squared to spread the colours, since most cells are close to the best.
                share = ((cell.ndcg - low) / (high - low)) ** 2 if high > low else 0.25
                box = QRectF(centre - half, centre + half).normalized().toAlignedRect()
                painter.fillRect(box, mix(c.panel, c.accent, 0.08 + 0.92 * share))
        super().paintEvent(event)

    def _range(self) -> tuple[float, float]:
        return min(map(min, self.tuning.grid)), max(map(max, self.tuning.grid))

    def _nearest(self, k1: float, b: float) -> Point:
        return min(self._cells, key=lambda c: abs(c.parameters.k1 - k1) + abs(c.parameters.b - b))

    def _pick(self, point: Point) -> None:
        self.chosen, c, (low, high) = point, colours(), self._range()
        named = {"now": self.tuning.current, "best": self.tuning.best}
        if point not in named.values():
            named["picked"] = point
        dots = []
        for name, each in named.items():
            k1 = min(max(each.parameters.k1, _K1.low), _K1.high)
            dots.append(PlotPoint(k1, each.parameters.b, c.text if each == point else c.base, name))
        title = f"Quality from {low:.3f} (faintest) to {high:.3f} (bluest)"
        if f"{low:.3f}" == f"{high:.3f}":
            title = f"The quality is {low:.3f} everywhere"
        self.set_plot(Plot(title, _K1, _B, points=dots))
        self.setAccessibleDescription(_description(point))
        self.picked.emit(point)


def _description(point: Point) -> str:
    return f"{values_text(point.parameters)}: nDCG@10 is {point.ndcg:.4f}"
