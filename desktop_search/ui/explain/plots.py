"""The three plots of a score: repeats, length and rarity. They call the scorer's functions."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from desktop_search.ranking import bm25, tfidf
from desktop_search.ranking.parameters import Model
from desktop_search.ranking.parts import ScorePart
from desktop_search.ranking.scoring import idf, tf_component
from desktop_search.search.results import Response
from desktop_search.ui.look.theme import colours
from desktop_search.ui.widgets.plot import Axis, Curve, Histogram, Plot, PlotPoint, Rule, round_up

POINTS = 80
BARS = 36


def length_histogram(lengths: NDArray[np.integer]) -> Histogram:
    """How many documents have each length, on a logarithmic scale."""
    low, high = (max(lengths.min(), 1), lengths.max()) if len(lengths) else (1, 1)
    # Round the edges, or short lengths would leave every other bar empty.
    edges = np.unique(np.geomspace(max(low / 1.5, 1), high * 1.5 + 1, BARS + 1).round())
    return Histogram(edges.tolist(), np.histogram(lengths, edges)[0].tolist(), "your files")


def _point(part: ScorePart, x: float, y: float) -> PlotPoint:
    return PlotPoint(x, y, colours().term(part.label.term_index).fill, part.label.term)


def repeats_plot(parts: Sequence[ScorePart], response: Response) -> Plot:
    """`parts` are one file's content parts, so they share a length."""
    c, parameters = colours(), response.parameters
    model, most = parameters.model, max(part.tf for part in parts)
    right = max(round_up(most * 1.15), 10)
    # Closer together near 0, where the curve bends. At 0 itself, k1 = 0 gives 0 / 0.
    tf = np.linspace(1e-3, 1, POINTS) ** 2 * right

    def curve(norm: float) -> list[float]:
        return [0.0, *tf_component(parameters, tf, np.full_like(tf, norm)).tolist()]

    xs = [0.0, *tf.tolist()]
    curves = [Curve(xs, curve(parts[0].length_norm), c.accent, "this file")]
    rules = []
    if model is not Model.TFIDF:
        average = curve(response.mean_norm if model.uses_norms else 1)
        curves.append(Curve(xs, average, c.muted, "average length", dashed=True))
    if model is Model.BM25:
        rules.append(Rule(parameters.k1 + 1, f"ceiling k1 + 1 = {parameters.k1 + 1:g}"))
    elif model is Model.BM25_TEXTBOOK:
        rules.append(Rule(1, "ceiling 1"))
    top = max(each.ys[-1] for each in curves) * 1.1
    if rules and rules[0].value <= top * 4:
        top = rules[0].value
    else:
        rules = []
    title = "More repeats count for less and less"
    if model is Model.TFIDF:
        title = "Every repeat counts in full"
    elif model.saturates and parameters.k1 == 0:
        title = "With k1 at 0, once is enough"
    return Plot(
        title,
        Axis(0, right, "times in the file", whole=True),
        Axis(0, top or 1, "prominence"),
        curves,
        [_point(part, part.tf, part.tf_component) for part in parts],
        rules,
    )


def length_plot(part: ScorePart, response: Response, histogram: Histogram | None) -> Plot:
    """What the part's repeats would be worth in a file of any other length."""
    c, parameters = colours(), response.parameters
    if parameters.model.uses_norms:
        return _vector_plot(part, response)
    ends = [part.length / 1.5, part.length * 1.5, *(histogram.edges if histogram else ())]
    lengths = np.geomspace(max(min(ends), 1), max(ends), POINTS)
    tf = np.full_like(lengths, part.tf)

    def curve(b: float) -> list[float]:
        norms = bm25.length_norm(lengths, part.average_length, b)
        values: list[float] = tf_component(parameters, tf, norms).tolist()
        return values

    xs, counts = lengths.tolist(), parameters.model.saturates and parameters.b and parameters.k1
    name = f"b = {parameters.b:g}" if parameters.model.saturates else ""
    curves = [Curve(xs, curve(parameters.b), c.accent, name)]
    if counts:
        curves.append(Curve(xs, curve(0), c.muted, "b = 0", dashed=True))
    words = f"this file: {part.length:,}"
    return Plot(
        "The same repeats count for less in a longer file" if counts else "Length does not count",
        Axis(xs[0], xs[-1], "words in the file", logarithmic=True),
        Axis(0, max(each.ys[0] for each in curves) * 1.15, f"prominence of “{part.label.term}”"),
        curves,
        [PlotPoint(part.length, part.tf_component, c.term(part.label.term_index).fill, words)],
        [Rule(part.average_length, f"average {part.average_length:,.0f}", upright=True)],
        histogram,
    )


def _vector_plot(part: ScorePart, response: Response) -> Plot:
    """The cosine models measure a file by its vector, not by its words."""
    c, mean = colours(), response.mean_norm
    pivots = response.parameters.model is Model.TFIDF_PIVOTED
    slope = response.parameters.slope if pivots else 1
    norm = (part.length_norm - (1 - slope) * mean) / slope if slope else None
    right = max(norm or 0, mean) * 1.5 or 1
    xs = [0, right]
    divisors = tfidf.pivoted(np.array(xs), mean, slope).tolist()
    curves = [Curve(xs, divisors, c.accent, f"slope = {slope:g}" if pivots else "")]
    if pivots:
        curves.append(Curve(xs, xs, c.muted, "cosine", dashed=True))
    return Plot(
        "A file with a longer vector is divided by more" if slope else "Length does not count",
        Axis(0, right, "length of the file's vector"),
        Axis(0, right, "divisor"),
        curves,
        [] if norm is None else [PlotPoint(norm, part.length_norm, c.accent, "this file")],
        [Rule(mean, f"average {mean:.3g}", upright=True)],
    )


def rarity_plot(parts: Sequence[ScorePart], response: Response) -> Plot:
    model, documents = response.parameters.model, max(response.documents, 1)
    counts = np.unique(np.geomspace(1, documents, POINTS).round().astype(int)).tolist()
    idfs = [idf(model, documents, df) for df in counts]
    return Plot(
        "Rarer words count for more",
        Axis(1, max(documents, 2), "files that have the word", logarithmic=True),
        Axis(0, idfs[0] * 1.1 or 1, "rarity (IDF)"),
        [Curve(counts, idfs, colours().accent)],
        [_point(part, part.df, part.idf) for part in parts],
    )
