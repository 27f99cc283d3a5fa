"""Two scores, painted: their bars one above the other, and the difference in each part."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from desktop_search.common.wording import ordinal
from desktop_search.explain.breakdown import points
from desktop_search.explain.compare import Comparison, fixed, signed
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import CENTRE, RIGHT, draw_text, fill_dot, fill_rounded
from desktop_search.ui.look.theme import colours, em, scaled, text_on
from desktop_search.ui.widgets.score_bar import draw_bar

_PAIR_ROW, _TABLE_ROW = 3.0, 1.55


def side_colours() -> tuple[QColor, QColor]:
    """For A and for B. They differ in lightness too."""
    return colours().text, colours().accent


class _ComparisonView(QWidget):
    """It is hidden until it has a comparison."""

    comparison: Comparison

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint(painter, self.comparison, em(self))

    def paint(self, painter: QPainter, comparison: Comparison, unit: int) -> None:
        raise NotImplementedError


class PairView(_ComparisonView):
    def show_comparison(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.setFixedHeight(round(em(self) * (2 * _PAIR_ROW - 0.2)))
        first, second = map(one_line, comparison.names)
        self.setAccessibleName(f"A is {first}, and B is {second}")
        self.update()

    def paint(self, painter: QPainter, comparison: Comparison, unit: int) -> None:
        c, both = colours(), (comparison.first, comparison.second)
        full = max(result.score for result in both)
        for at, (result, ink) in enumerate(zip(both, side_colours(), strict=True)):
            badge = QRectF(0, round(unit * (at * _PAIR_ROW + 0.25)), unit * 1.2, unit * 1.2)
            fill_rounded(painter, badge, unit * 0.3, ink)
            painter.setFont(scaled(self.font(), 0.9, bold=True))
            draw_text(painter, badge, "AB"[at], text_on(ink), CENTRE)
            line = QRectF(badge)
            line.setLeft(unit * 1.7)
            line.setRight(self.width())
            bar = line.translated(0, round(unit * 1.35))
            painter.setFont(self.font())
            rank = ordinal(result.rank) if result.rank else "no match"
            line.setRight(line.right() - draw_text(painter, line, rank, c.muted, RIGHT) - unit)
            painter.setFont(scaled(self.font(), 1, bold=True))
            draw_text(painter, line, one_line(comparison.names[at]), c.text)
            draw_text(
                painter, bar, points(result.score, comparison.parameters.model), c.text, RIGHT
            )
            painter.setFont(scaled(self.font(), 0.78))
            draw_bar(painter, bar.adjusted(0, 0, -3.4 * unit, 0), result.rows, full)


class DifferenceView(_ComparisonView):
    """A row for each part: both scores, and a bar that points to the one that gains."""

    def show_comparison(self, comparison: Comparison) -> None:
        self.comparison, parts = comparison, comparison.differences
        self.setFixedHeight(round(em(self) * _TABLE_ROW * (len(parts) + 2)))
        self.setAccessibleName("The difference in each part")
        gaps = (f"{part.name}: {self._figures(*part.scores)[-1]}" for part in parts)
        self.setAccessibleDescription(one_line("; ".join(gaps)))
        self.update()

    def _figures(self, first: float, second: float) -> tuple[str, ...]:
        model = self.comparison.parameters.model
        scores = (fixed(score, model) if score else "–" for score in (first, second))
        return *scores, signed(first - second, model)

    def paint(self, painter: QPainter, comparison: Comparison, unit: int) -> None:
        c, totals = colours(), (comparison.first.score, comparison.second.score)
        lines = [(d.name, *d.scores, c.term(d.term_index).fill) for d in comparison.differences]
        lines.append(("Total", *totals, side_colours()[totals[0] < totals[1]]))
        most = max(abs(first - second) for _, first, second, _ in lines) or 1
        height, figure_width = round(unit * _TABLE_ROW), unit * 3.3
        bars = QRectF(0, 0, unit * (7 if self.width() > 27 * unit else 0), height)
        bars.moveRight(self.width())

        def draw_line(name: str, figures: tuple[str, ...], ink: QColor) -> None:
            box = QRectF(unit * 1.1, 0, bars.left() - unit * 1.6, height)
            for figure in reversed(figures):
                draw_text(painter, box, figure, ink, RIGHT)
                box.setRight(box.right() - figure_width)
            draw_text(painter, box, one_line(name), ink)

        painter.setFont(scaled(self.font(), 0.92))
        draw_line("Part", ("A", "B", "A − B"), c.muted)
        draw_text(painter, bars, "B gains  |  A gains", c.muted, CENTRE)
        for number, (name, first, second, fill) in enumerate(lines, 1):
            painter.translate(0, height)
            if number in (1, len(lines)):
                painter.fillRect(0, 0, self.width(), 1, c.line)
            painter.setFont(scaled(self.font(), 1, bold=number == len(lines)))
            draw_line(name, self._figures(first, second), c.text)
            fill_dot(painter, QPointF(unit * 0.35, height / 2), unit * 0.3, fill)
            middle, length = round(bars.center().x()), (first - second) / most * bars.width() / 2
            bar = QRectF(middle, height / 4, length, height / 2)
            fill_rounded(painter, bar.normalized(), 2, fill)
            painter.fillRect(middle, 0, 1, height, c.line)
