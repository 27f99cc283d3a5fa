"""The three plots of a score: repeats, length and rarity. They call the scorer's functions."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from desktop_search.ranking import bm25, tfidf
from desktop_search.ranking.parameters import Model
from desktop_search.ranking.parts import Row, WordScore
from desktop_search.search.results import Response, Result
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


def _word(row: Row) -> WordScore:
    assert row.word is not None
    return row.word


def _point(row: Row, x: float, y: float, text: str = "") -> PlotPoint:
    return PlotPoint(x, y, colours().term(row.term_index).fill, text or _word(row).term)


def repeats_plot(rows: Sequence[Row]) -> Plot:
    """Each of one file's words, at its weighted mentions on the model's curve."""
    c, weighting = colours(), rows[0].weighting
    model, parameters = weighting.model, weighting.parameters
    right = max(round_up(max(_word(row).mentions for row in rows) * 1.15), 10)
    tf = np.linspace(1e-3, 1, POINTS) ** 2 * right  # Closer together near 0, where it bends.

    def curve(norm: float) -> list[float]:
        return [0.0, *weighting.tf_component(tf, norm).tolist()]

    xs, name = [0.0, *tf.tolist()], "this file" if model.uses_norms else ""
    curves = [Curve(xs, curve(weighting.vector_norm(rows[0].doc)), c.accent, name)]
    rules = []
    if model.uses_norms:
        average = curve(weighting.average_norm)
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
    title = "More mentions count for less and less"
    if model is Model.TFIDF:
        title = "Every mention counts in full"
    return Plot(
        title,
        Axis(0, right, "mentions, weighted by place and length", whole=True),
        Axis(0, top or 1, "what they add to prominence"),
        curves,
        [_point(row, _word(row).mentions, _word(row).tf_component) for row in rows],
        rules,
    )


def length_plot(row: Row, result: Result, response: Response, histogram: Histogram | None) -> Plot:
    """What the word's repeats in the text would be worth in a text of any other length."""
    c, parameters = colours(), response.parameters
    if parameters.model.uses_norms:
        return _vector_plot(row)
    length, average, word = result.document.length, response.average_length, _word(row)
    ends = [length / 1.5, length * 1.5, *(histogram.edges if histogram else ())]
    lengths = np.geomspace(max(min(ends), 1), max(ends), POINTS)
    tf = np.full_like(lengths, word.in_text)

    def curve(b: float) -> list[float]:
        norms = bm25.length_norm(lengths, average, b)
        values: list[float] = row.weighting.tf_component(tf, norms).tolist()
        return values

    xs = lengths.tolist()
    curves = [
        Curve(xs, curve(parameters.b), c.accent, f"b = {parameters.b:g}"),
        Curve(xs, curve(0), c.muted, "b = 0", dashed=True),
    ]
    here = row.weighting.tf_component(word.in_text, row.weighting.length_norm(length, average))
    return Plot(
        "The same repeats count for less in a longer file",
        Axis(xs[0], xs[-1], "words in the file", logarithmic=True),
        Axis(0, max(each.ys[0] for each in curves) * 1.15, f"“{word.term}” in the text"),
        curves,
        [_point(row, length, here, f"this file: {length:,}")],
        [Rule(average, f"average {average:,.0f}", upright=True)],
        histogram,
    )


def _vector_plot(row: Row) -> Plot:
    """The cosine models measure a file by its vector, not by its words."""
    c, weighting = colours(), row.weighting
    mean, pivots = weighting.average_norm, weighting.model is Model.TFIDF_PIVOTED
    slope = weighting.parameters.slope if pivots else 1
    norm = (weighting.norms and float(weighting.norms.values[row.doc])) or mean
    right = max(norm, mean) * 1.5
    xs = [0, right]
    divisors = tfidf.pivoted(np.array(xs), mean, slope).tolist()
    curves = [Curve(xs, divisors, c.accent, f"slope = {slope:g}" if pivots else "")]
    if pivots:
        curves.append(Curve(xs, xs, c.muted, "cosine", dashed=True))
    return Plot(
        "A file with a longer vector is divided by more",
        Axis(0, right, "length of the file's vector"),
        Axis(0, right, "divisor"),
        curves,
        [PlotPoint(norm, float(weighting.vector_norm(row.doc)), c.accent, "this file")],
        [Rule(mean, f"average {mean:.3g}", upright=True)],
    )


def rarity_plot(rows: Sequence[Row]) -> Plot:
    documents = max(rows[0].weighting.documents, 1)
    counts = np.unique(np.geomspace(1, documents, POINTS).round().astype(int)).tolist()
    idfs = [rows[0].weighting.idf(df) for df in counts]
    return Plot(
        "Rarer words count for more",
        Axis(1, max(documents, 2), "files that have the word", logarithmic=True),
        Axis(0, idfs[0] * 1.1 or 1, "rarity (IDF)"),
        [Curve(counts, idfs, colours().accent)],
        [_point(row, min(_word(row).df, documents), _word(row).idf) for row in rows],
    )
