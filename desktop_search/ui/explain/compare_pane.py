"""Why one result is above another, and what would swap them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QVBoxLayout

from desktop_search.common.documents import Address
from desktop_search.explain.compare import Comparison, compare
from desktop_search.explain.sweeps import Sweep
from desktop_search.search.request import Page
from desktop_search.ui.engine.answer import Context
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.session import Session
from desktop_search.ui.explain.answer_pane import AnswerPane
from desktop_search.ui.explain.compare_bars import DifferenceView, PairView, side_colours
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.theme import colours, em
from desktop_search.ui.widgets.controls import button, direction, label, pack
from desktop_search.ui.widgets.plot import Axis, Curve, Plot, PlotPoint, Rule
from desktop_search.ui.widgets.plot_view import PlotView

SIDE_BY_SIDE_WIDTH = 34
"""In lines of text: from here on, the two plots share a row."""
USUAL_K1 = 3
MAX_K1_SHOWN = 30
SNAP = 0.04
"""A click within this share of the axis from a swap goes to the swap."""
_MODIFIER = QKeySequence("Ctrl+A").toString(QKeySequence.SequenceFormat.NativeText)[:-1].rstrip("+")
_TITLES = {"b": "As length counts more", "k1": "As repeats count more"}
_TITLES["slope"] = _TITLES["b"]


class ComparePane(AnswerPane):
    def __init__(self, runner: Runner, session: Session) -> None:
        super().__init__(runner, "Compare")
        self._session = session
        self._picked: object = None
        self._pair: tuple[Address, Address] | None = None
        self.comparison: Comparison | None = None
        self.headline = label(role="title", wrap=True)
        self.sentence = label(wrap=True)
        self.hint = label(
            f"{_MODIFIER}+click any other result to compare with that.", "small", wrap=True
        )
        self.bars, self.table = PairView(), DifferenceView()
        self.swaps = label(role="heading", wrap=True)
        self.plots = {name: PlotView() for name in ("b", "k1", "slope")}
        self.buttons = {name: button("", partial(self._swap, name), "link") for name in self.plots}
        self._plots = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._plots.setSpacing(em(self))
        buttons = QVBoxLayout()
        buttons.setSpacing(0)
        for name, view in self.plots.items():
            view.setCursor(Qt.CursorShape.PointingHandCursor)
            view.setToolTip(f"Click to move {name} there")
            view.setFixedHeight(round(em(self) * 11.5))
            view.clicked.connect(partial(self._clicked, name))
            self._plots.addWidget(view)
            buttons.addWidget(self.buttons[name], 0, Qt.AlignmentFlag.AlignRight)
        swapping = pack(QHBoxLayout(), (self.swaps, 1), buttons)
        pack(self.body, self.headline, self.sentence, self.bars, self.hint)
        pack(self.body, swapping, self._plots, self.table, None)

    def show_context(self, context: Context | None) -> None:
        if not (context and context.response.terms and (pair := self._pair_in(context))):
            self.tell("When a search has two results, this shows why one is above the other.")
            return
        query, response = context.query, context.response
        page = Page(response.parameters)
        self.hint.setVisible(len(context.selected) < 2)
        key = (query, page, pair, context.settings)
        self.ask(context, key, lambda search: compare(search, page, *pair), self._show)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._plots.setDirection(direction(self, SIDE_BY_SIDE_WIDTH))

    def _pair_in(self, context: Context) -> tuple[Address, Address] | None:
        """The last two selected, or one and its neighbour. A and B stay fixed if ranks swap."""
        listed = [result.document.address for result in context.response.results]
        picked = [result.document.address for result in context.selected[-2:]]
        question = (context.query, context.sort, context.response.generation, picked)
        if question != self._picked:
            self._picked, self._pair = question, None
            if picked and len(listed) > 1:
                places = sorted(map(listed.index, picked))
                first = places[0] if len(places) == 2 else max(places[0] - 1, 0)
                self._pair = listed[first], listed[max(places[-1], first + 1)]
        return self._pair

    def _show(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.headline.setText(one_line(comparison.headline))
        self.sentence.setText(one_line(comparison.sentence))
        self.swaps.setText(comparison.swaps_text)
        for view in (self.bars, self.table):
            view.show_comparison(comparison)
        sweeps = {sweep.name: sweep for sweep in comparison.sweeps}
        for name, plot in self.plots.items():
            sweep = sweeps.get(name)
            for part in (plot, self.buttons[name]):  # With no swap, the lines would not meet.
                part.setVisible(bool(sweep and sweep.swap))
            if sweep and sweep.swap:
                plot.set_plot(_plot(sweep))
                self.buttons[name].setText(f"Try {name} = {sweep.swap.past:.6g}")

    def _sweep(self, name: str) -> Sweep:
        assert self.comparison
        return next(sweep for sweep in self.comparison.sweeps if sweep.name == name)

    def _swap(self, name: str) -> None:
        if swap := self._sweep(name).swap:
            self._session.set_parameter(name, swap.past)

    def _clicked(self, name: str, value: float, _points: float) -> None:
        sweep = self._sweep(name)
        if sweep.swap and abs(value - sweep.swap.at) <= SNAP * _top(sweep):
            self._swap(name)
        else:
            self._session.set_parameter(name, round(value, 2))


def _top(sweep: Sweep) -> float:
    """The end of the axis."""
    if sweep.name != "k1":
        return 1
    swap = sweep.swap.at * 1.25 if sweep.swap and sweep.swap.at <= MAX_K1_SHOWN else 0
    wanted = max(USUAL_K1, sweep.current, swap)
    return next((value for value in sweep.values if value >= wanted), sweep.values[-1])


def _plot(sweep: Sweep) -> Plot:
    top, inks = _top(sweep), side_colours()
    xs = [value for value in sweep.values if value <= top]
    sides = list(zip(*sweep.scores[: len(xs)], strict=True))
    low, high = min(map(min, sides)), max(map(max, sides))
    margin = (high - low) * 0.15 or high * 0.1 or 1
    swaps = [sweep.swap] if sweep.swap and sweep.swap.at <= top else []
    return Plot(
        _TITLES[sweep.name],
        Axis(0, top, sweep.name),
        Axis(max(low - margin, 0), high + margin, "points"),
        [Curve(xs, ys, ink, letter) for ys, ink, letter in zip(sides, inks, "AB", strict=True)],
        [PlotPoint(swap.at, swap.score, colours().bad, "swap") for swap in swaps],
        [Rule(sweep.current, "now", upright=True)],
    )
