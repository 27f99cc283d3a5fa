"""What a chart holds. `PlotView` paints it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtGui import QColor


@dataclass(frozen=True, slots=True)
class Axis:
    low: float
    high: float
    title: str = ""
    logarithmic: bool = False
    whole: bool = False
    """Its ticks are whole numbers."""

    def spread(self, values: Sequence[float], start: float, end: float) -> list[float]:
        """Where values lie when the axis runs from `start` to `end`."""
        low, high = self.low, self.high
        if self.logarithmic:
            values = [math.log(value if value > low else low) for value in values]
            low, high = math.log(low), math.log(high)
        scale = (end - start) / (high - low) if high > low else 0.0
        return [start + (value - low) * scale for value in values]

    def value(self, share: float) -> float:
        """The value at this share of the way along a linear axis."""
        return self.low + (self.high - self.low) * min(max(share, 0), 1)

    def ticks(self, most: int) -> list[float]:
        """Round values on the axis, at most `most + 1` of them."""
        if self.high <= self.low:
            return [self.low]
        if self.logarithmic:
            powers = range(math.floor(math.log10(self.low)), math.floor(math.log10(self.high)) + 1)
            for leads in ((1, 2, 5), (1, 3), (1,)):
                values = [lead * 10.0**power for power in powers for lead in leads]
                values = [value for value in values if self.low <= value <= self.high]
                if len(values) <= most:
                    break
            return values[:: max(1, math.ceil(len(values) / most))]
        step = round_up((self.high - self.low) / most)
        step = max(step, 1) if self.whole else step
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        return [count * step for count in range(first, last + 1)]


def round_up(value: float) -> float:
    """The next of 1, 2, 5, 10, 20 and so on."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(lead * power for lead in (1, 2, 5, 10) if lead * power >= value * (1 - 1e-9))


@dataclass(frozen=True, slots=True)
class Curve:
    xs: Sequence[float]
    ys: Sequence[float]
    colour: QColor
    label: str = ""
    """For the legend."""
    dashed: bool = False


@dataclass(frozen=True, slots=True)
class PlotPoint:
    x: float
    y: float
    colour: QColor
    label: str = ""
    """Beside the dot, where there is room."""


@dataclass(frozen=True, slots=True)
class Rule:
    """A dashed line across the chart."""

    value: float
    label: str = ""
    upright: bool = False


@dataclass(frozen=True, slots=True)
class Histogram:
    """Bars behind the curves, on a scale of their own."""

    edges: Sequence[float]
    counts: Sequence[float]
    label: str = ""


@dataclass(frozen=True, slots=True)
class Plot:
    title: str
    x: Axis
    y: Axis
    curves: Sequence[Curve] = ()
    points: Sequence[PlotPoint] = ()
    rules: Sequence[Rule] = ()
    histogram: Histogram | None = None
