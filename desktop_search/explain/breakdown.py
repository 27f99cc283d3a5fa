"""A score in words: a sentence, a table of its parts, and the whole as text."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from desktop_search.common.wording import counted, figure, listed, ordinal, times
from desktop_search.explain.formula import formula_steps
from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.ranking.part_kinds import EXTRAS, PartKind
from desktop_search.ranking.parts import Label, ScorePart, Variant
from desktop_search.search.results import Response, Result

MODEL_NAMES = {
    Model.BM25: "BM25",
    Model.BM25_TEXTBOOK: "Textbook BM25",
    Model.TFIDF: "TF-IDF",
    Model.TFIDF_COSINE: "Cosine TF-IDF",
    Model.TFIDF_PIVOTED: "Pivoted TF-IDF",
}
COLUMNS = ("Times", "In files", "Rarity (IDF)", "× Prominence", "× Weight", "= Points")
MAX_WORDS_NAMED = 4

_EXPANSIONS = {
    Variant.COMPLETION: "completes",
    Variant.CORRECTION: "corrects",
    Variant.SYNONYM: "synonym of",
    Variant.SPELLING: "another spelling of",
    Variant.FORM: "another form of",
    Variant.CONTAINS: "contains",
    Variant.PIECE: "part of",
}


@dataclass(frozen=True, slots=True)
class Words:
    """A piece of a sentence. `term_index` is set if it is a query term."""

    text: str
    term_index: int | None = None


@dataclass(frozen=True, slots=True)
class Row:
    """One part, or the sum of several extras of one kind."""

    name: str
    parts: tuple[ScorePart, ...]

    @property
    def score(self) -> float:
        return sum(part.score for part in self.parts)


def points(score: float, model: Model) -> str:
    """Models with small scores get one more decimal."""
    return figure(score, 2 if model in (Model.BM25, Model.TFIDF) else 3)


def parameters_text(parameters: Parameters) -> str:
    name = MODEL_NAMES[parameters.model]
    if parameters.model.saturates:
        return f"{name} with k1 = {parameters.k1:g} and b = {parameters.b:g}"
    if parameters.model is Model.TFIDF_PIVOTED:
        return f"{name} with slope = {parameters.slope:g}"
    return name


def part_name(label: Label) -> str:
    if label.kind is PartKind.RECENCY:
        return "how recent it is"
    if label.kind is PartKind.MEANING:
        return "close in meaning"
    if label.variant is Variant.WHOLE_NAME:
        return "named as the search"
    if label.variant is Variant.EVERY_WORD:
        return "bonus for having every word"
    if label.kind is PartKind.PROXIMITY:
        if label.variant is Variant.PASSAGE:
            return "words in one passage"
        how = "side by side" if label.variant is Variant.IN_ORDER else "close together"
        return f"“{label.term}” {how}"
    name = label.term
    if label.variant in _EXPANSIONS and label.stands_for:
        name += f" ({_EXPANSIONS[label.variant]} {label.stands_for})"
    if label.kind is PartKind.COVERAGE:
        other_form = label.variant is Variant.FORM and not label.stands_for
        return f"{name} found{' in another form' * other_form}"
    return name if label.kind is PartKind.CONTENT else f"{name} in the {EXTRAS[label.kind].place}"


def headline(result: Result, response: Response, ranked: bool = True) -> str:
    """`ranked` is false for a list in another order, where a rank says nothing of a score."""
    score = points(result.score, response.parameters.model)
    if not ranked:
        return f"{score} points"
    return f"{ordinal(result.rank)} of {response.total:,}, with {score} points"


def table_rows(result: Result, response: Response) -> list[Row]:
    """A row for each term in the content, then one for each kind of extra."""
    rows = []
    extras: dict[tuple[PartKind, bool], list[ScorePart]] = {}
    for part in result.parts:
        label = part.label
        if label.kind is PartKind.CONTENT:
            rows.append(Row(part_name(label), (part,)))
        else:
            is_apart = label.variant in (Variant.WHOLE_NAME, Variant.EVERY_WORD)
            extras.setdefault((label.kind, is_apart), []).append(part)
    for (kind, _), parts in extras.items():
        if len(parts) == 1:
            name = part_name(parts[0].label)
        elif kind is PartKind.PROXIMITY:
            name = "words that stand close together"
        elif kind is PartKind.COVERAGE:
            name = f"{_some_words(parts, response)} found"
        else:
            name = f"{_some_words(parts, response)} in the {EXTRAS[kind].place}"
        rows.append(Row(name, tuple(parts)))
    return rows


def cells(part: ScorePart, model: Model) -> tuple[str, ...]:
    """The part under `COLUMNS`. A figure that has no meaning for its kind is empty."""
    tail = (figure(part.weight), points(part.score, model))
    if part.label.kind is PartKind.RECENCY:
        return ("", "", "", figure(part.tf_component), *tail)
    if part.label.variant is Variant.WHOLE_NAME:
        return ("", "", "", "", *tail)
    if part.label.variant is Variant.PASSAGE or part.label.kind is PartKind.MEANING:
        return ("", "", figure(part.idf), figure(part.tf_component), *tail)
    # Without this, one word would show two counts of files and no reason.
    by = f" by {EXTRAS[part.df_kind].short}" if part.df_kind in EXTRAS else ""
    return (f"{part.tf:,}", f"{part.df:,}{by}", figure(part.idf), figure(part.tf_component), *tail)


def sentence(result: Result, response: Response) -> list[Words]:
    """The main cause of the score, then what else helped and what is lacking."""
    rows = table_rows(result, response)
    if not rows:
        return [Words("It passes the filters, and no word of the search adds to its score.")]
    if result.score == 0:
        cause = f"{MODEL_NAMES[response.parameters.model]} gives nothing for a word that is in"
        return [
            Words(f"It matches, but earns no points: {cause} every file, or in no file's text.")
        ]
    # That the words are found at all goes without saying.
    rows = [row for row in rows if not _is_found(row.parts[0].label)] or rows
    main = max(rows, key=lambda row: row.score)
    is_most = main.score > result.score / 2
    opening = f"It scores {'' if len(rows) == 1 else 'mostly ' if is_most else 'partly '}because"
    first = main.parts[0]
    if first.label.kind is PartKind.CONTENT:
        term = Words(first.label.term, first.label.term_index)
        words = [Words(f"{opening} its text has "), term, Words(_content_cause(first, response))]
    else:
        words = [Words(f"{opening} {_extra_cause(main, response)}.")]
    others = [row for row in rows if row is not main and row.score > 0]
    others.sort(key=lambda row: -row.score)
    in_text = [row.parts[0] for row in others if row.parts[0].label.kind is PartKind.CONTENT]
    if in_text and first.label.kind is not PartKind.CONTENT:
        best = in_text[0]
        term = Words(best.label.term, best.label.term_index)
        words += [Words(" Its text has "), term, Words(f" {times(best.tf)}.")]
    extras = [row for row in others if row.parts[0].label.kind is not PartKind.CONTENT]
    if first.label.variant is Variant.WHOLE_NAME:
        extras = [row for row in extras if row.parts[0].label.kind is not PartKind.NAME]
    if extras:
        causes = [_extra_cause(row, response) for row in extras[:2]]
        (subject, _, _), (again, _, place) = (causes[at].rpartition(" in ") for at in (0, -1))
        if len(causes) == 2 and subject and subject == again:
            causes[1] = place
        words.append(Words(f" It helps that {listed(causes)}."))
    if result.by_meaning:
        words.append(Words(" It has none of the words."))
    elif len(result.missing) > MAX_WORDS_NAMED:
        words.append(Words(f" It lacks {len(result.missing)} of the words."))
    elif result.missing:
        words.append(Words(f" It lacks {listed([f'“{word}”' for word in result.missing])}."))
    return words


def _is_found(label: Label) -> bool:
    return label.kind is PartKind.COVERAGE and label.variant is not Variant.EVERY_WORD


def _content_cause(part: ScorePart, response: Response) -> str:
    label, documents = part.label, max(response.documents, part.df)
    share = part.df / documents
    if part.df == 1 < documents or share <= 0.05:
        how = "a rare"
    else:
        how = "a fairly rare" if share <= 0.15 else "a common" if share <= 0.6 else "a very common"
    noun = "phrase" if " " in label.term else "word"
    differs = label.stands_for and label.term != f"{label.stands_for}…"
    expansion = f" (in place of “{label.stands_for}”)" if differs else ""
    rarity = f"{how} {noun} (in the text of {counted(part.df, 'file')})"
    return f"{expansion}: {rarity}, used {times(part.tf)}{_length_clause(part, response)}."


def _length_clause(part: ScorePart, response: Response) -> str:
    parameters = response.parameters
    if parameters.model.saturates and parameters.k1 == 0:
        return "; with k1 at 0, neither repeats nor length count"
    if parameters.model is Model.TFIDF or (parameters.model.saturates and parameters.b == 0):
        return "; the file's length does not count"
    ratio = part.length / part.average_length
    if 0.85 <= ratio <= 1.15:
        return " in a file of about average length"
    much = "" if 1 / 3 < ratio < 3 else "much "
    return f" in a file that is {much}{'shorter' if ratio < 1 else 'longer'} than average"


def _extra_cause(row: Row, response: Response) -> str:
    part = row.parts[0]
    if part.label.variant is Variant.WHOLE_NAME:
        return "its name is just what you searched for"
    if part.label.variant is Variant.EVERY_WORD:
        return "it has every word"
    if part.label.kind is PartKind.RECENCY:
        return f"it is {counted(part.tf, 'day')} old" if part.tf else "it is less than a day old"
    if part.label.kind is PartKind.PROXIMITY:
        last = row.parts[-1]
        if last.label.variant is Variant.PASSAGE:
            some = "all" if last.tf == last.length else f"{last.tf} of"
            return f"one passage has {some} the words"
        return (
            "the words stand close together"
            if len(response.terms) == 2
            else "some of the words stand close together"
        )
    if part.label.kind is PartKind.MEANING:
        return f"{'a passage' if part.passage else 'its name'} is close in meaning to the search"
    if part.label.kind is PartKind.COVERAGE:
        return f"it has {_some_words(row.parts, response)}"
    verb = "is" if len(_terms(row.parts)) == 1 else "are"
    return f"{_some_words(row.parts, response)} {verb} in the {EXTRAS[part.label.kind].place}"


def _terms(parts: Sequence[ScorePart]) -> set[int | None]:
    return {part.label.term_index for part in parts}


def _some_words(parts: Sequence[ScorePart], response: Response) -> str:
    count = len(_terms(parts))
    if count == 1:
        return f"“{max(parts, key=lambda part: part.score).label.term}”"
    if count == len(response.terms):
        return "both words" if count == 2 else f"all {count} words"
    return f"{count} of the words"


def breakdown_text(result: Result, response: Response) -> str:
    """The whole breakdown, for a fixed-width font."""
    model = response.parameters.model
    lines = [
        f"{headline(result, response)} ({parameters_text(response.parameters)})",
        "".join(words.text for words in sentence(result, response)),
    ]
    parts = [part for row in table_rows(result, response) for part in row.parts]
    if parts:
        total = ("Total", *[""] * (len(COLUMNS) - 1), points(result.score, model))
        body = [(part_name(part.label), *cells(part, model)) for part in parts]
        lines += ["", *aligned([("Part", *COLUMNS), *body, total], left=1)]
    for part in parts:
        steps = formula_steps(part, response)
        table = [(step.name, step.expression, f"= {figure(step.value)}") for step in steps]
        lines += ["", part_name(part.label), *(f"  {line}" for line in aligned(table, left=3))]
        if part.passage:
            lines += textwrap.wrap(
                f"“{part.passage}”", 90, initial_indent="  ", subsequent_indent="  "
            )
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
