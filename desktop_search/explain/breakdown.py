"""A score in words: a sentence, a table of its parts, and the whole as text."""

import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from desktop_search.common.wording import counted, figure, listed, ordinal
from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.ranking.parts import Row, WordScore
from desktop_search.search.results import Response, Result

MODEL_NAMES = {
    Model.BM25: "BM25",
    Model.BM25_TEXTBOOK: "Textbook BM25",
    Model.TFIDF: "TF-IDF",
    Model.TFIDF_COSINE: "Cosine TF-IDF",
    Model.TFIDF_PIVOTED: "Pivoted TF-IDF",
}
COLUMNS = ("Counts as", "In files", "Rarity (IDF)", "× Prominence", "× Weight", "= Points")
MAX_WORDS_NAMED = 4
_WORTH_SAYING = 0.1
"""A further row is named if it has at least this share of the points."""


class Words(NamedTuple):
    """A piece of a sentence. `term_index` is set if it is a query term."""

    text: str
    term_index: int | None = None


def points(score: float, model: Model) -> str:
    """Models with small scores get one more decimal."""
    return figure(score, 2 if model in (Model.BM25, Model.TFIDF) else 3)


def parameters_text(parameters: Parameters) -> str:
    names = parameters.model.parameter_names
    values = " and ".join(f"{name} = {getattr(parameters, name):g}" for name in names)
    return MODEL_NAMES[parameters.model] + (f" with {values}" if values else "")


def headline(result: Result, response: Response, ranked: bool = True) -> str:
    """`ranked` is false for a list in another order, where a rank says nothing of a score."""
    score = points(result.score, response.parameters.model)
    if not ranked:
        return f"{score} points"
    return f"{ordinal(result.rank)} of {response.total:,}, with {score} points"


def cells(row: Row) -> tuple[str, ...]:
    """The row under `COLUMNS`. Only a word has more than its points."""
    score = points(row.score, row.weighting.model)
    if not (word := row.word):
        return (*[""] * (len(COLUMNS) - 1), score)
    factors = word.idf, word.tf_component + word.floor, word.weight
    return (figure(word.mentions, 1), f"{word.df:,}", *map(figure, factors), score)


def main_row(result: Result) -> Row:
    """The row that did most for its rank."""
    return max(result.rows, key=lambda row: row.score)


def sentence(result: Result, response: Response) -> list[Words]:
    """The main cause of the score, then what else helped, what hurt, and what is lacking."""
    if not result.rows:
        return [Words("It passes the filters, and no word of the search adds to its score.")]
    if result.score == 0:
        model = MODEL_NAMES[response.parameters.model]
        cause = "where it has the words, the weight is 0"
        if not any(row.word and row.word.idf for row in result.rows):
            cause = f"{model} gives nothing for a word that is in every file"
        return [Words(f"It matches, but earns no points: {cause}.")]
    main, gains = main_row(result), sum(max(row.score, 0) for row in result.rows)
    others = [r for r in result.rows if r is not main and r.score >= gains * _WORTH_SAYING]
    how = "partly " if main.score <= gains / 2 else "mostly " if main.score < gains else ""
    text = f"It scores {how}because {main.because}."
    if main.word:
        text += f" {_rarity(main.word, response)}{_length(main.word, result, response)}."
    if others:
        others.sort(key=lambda row: -row.score)
        text += f" It helps that {', and that '.join(row.because for row in others[:2])}."
    if losses := [row.because for row in result.rows if row.score < 0]:
        text += f" It is marked down because {listed(losses)}."
    terms = {row.word.term: row.term_index for row in result.rows if row.word}
    pieces = re.split("(?<=“)(.*?)(?=”)", text + _lacks(result))
    return [Words(piece, terms.get(piece)) for piece in pieces]


def _rarity(word: WordScore, response: Response) -> str:
    share = word.df / max(response.documents, word.df)
    if word.df == 1 < response.documents or share <= 0.05:
        how = "a rare"
    else:
        how = "a fairly rare" if share <= 0.15 else "a common" if share <= 0.6 else "a very common"
    noun = "phrase" if " " in word.term else "word"
    return f"That is {how} {noun}, in the {word.df_place} of {counted(word.df, 'file')}"


def _length(word: WordScore, result: Result, response: Response) -> str:
    parameters = response.parameters
    if not word.in_text:
        return ""
    if parameters.model.saturates and parameters.k1 == 0:
        return "; with k1 at 0, neither repeats nor length count"
    if not parameters.length_counts:
        return "; the file's length does not count"
    ratio = result.document.length / response.average_length
    if 0.85 <= ratio <= 1.15:
        return ", and the text is of about average length"
    much = "" if 1 / 3 < ratio < 3 else "much "
    return f", and the text is {much}{'shorter' if ratio < 1 else 'longer'} than average"


def _lacks(result: Result) -> str:
    if result.by_meaning:
        return " It has none of the words."
    lacking = listed([f"“{word}”" for word in result.missing])
    if len(result.missing) > MAX_WORDS_NAMED:
        lacking = f"{len(result.missing)} of the words"
    return f" It lacks {lacking}." if lacking else ""


def breakdown_text(result: Result, response: Response) -> str:
    """The whole breakdown, for a fixed-width font."""
    lines = [
        f"{headline(result, response)} ({parameters_text(response.parameters)})",
        "".join(words.text for words in sentence(result, response)),
    ]
    if result.rows:
        blank = [""] * (len(COLUMNS) - 1)
        total = "Total", *blank, points(result.score, response.parameters.model)
        body = [(row.name, *cells(row)) for row in result.rows]
        lines += ["", *aligned([("Part", *COLUMNS), *body, total], left=1)]
    for row in result.rows:
        table = [(step.name, step.expression, f"= {figure(step.value)}") for step in row.steps]
        lines += ["", row.name, *(f"  {line}" for line in aligned(table, left=3))]
        for passage in filter(None, (part.passage for part in row.parts)):
            lines += textwrap.wrap(f"“{passage}”", 90, initial_indent="  ", subsequent_indent="  ")
    return "\n".join(lines)


def aligned(table: Sequence[Sequence[str]], left: int) -> list[str]:
    """The first `left` columns stand to the left, and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return [
        "  ".join(
            cell.ljust(width) if at < left else cell.rjust(width)
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in table
    ]
