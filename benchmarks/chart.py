"""Draws the chart in docs/performance.md from what `benchmarks.speed --save` wrote."""

import argparse
import json
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.comparison import BASELINE, OURS

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "performance.png"
MEASURES = (
    "First index, wall time, s",
    "Index size over text size",
    "Top 20 with snippets, ms",
    "Top 20, ranking alone, ms",
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("small", type=Path)
    parser.add_argument("large", type=Path)
    runs = vars(parser.parse_args())
    figure = Figure(figsize=(12, 4.6), layout="constrained")
    figure.suptitle("Shorter is better", x=0.005, ha="left", color="#555555")
    for row, (size, saved) in zip(figure.subplots(2, len(MEASURES)), runs.items(), strict=True):
        table = json.loads(saved.read_text())
        table.pop(BASELINE, None)
        for axes, measure in zip(row, MEASURES, strict=True):
            values = {name: own[measure] for name, own in table.items() if measure in own}
            colours = ["#0072B2" if name == OURS else "#B4B9C0" for name in values]
            bars = axes.barh(list(values), list(values.values()), color=colours, height=0.65)
            axes.bar_label(bars, fmt="%.3g", padding=3)
            axes.set_title(f"{size.title()} folder\n{measure}", fontsize=10, loc="left")
            axes.set(xticks=[], ylim=(3.5, -0.5), xlim=(0, 1.25 * max(values.values())))
            axes.tick_params(length=0)
            axes.spines[["top", "right", "bottom"]].set_visible(False)
    figure.savefig(PICTURE, dpi=110)
    print(PICTURE)


if __name__ == "__main__":
    main()
