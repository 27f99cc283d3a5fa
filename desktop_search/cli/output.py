"""A result as the commands report it: as JSON, and as lines for people."""

from collections.abc import Iterator

from desktop_search.cli import terminal
from desktop_search.explain.breakdown import breakdown_text, points
from desktop_search.ranking.parts import ScorePart
from desktop_search.search.results import Response, Result, Snippet

INDENT = " " * 5


def part_json(part: ScorePart) -> dict[str, object]:
    label = part.label
    return {
        "kind": label.kind,
        "term": label.term,
        "variant": label.variant,
        "stands_for": label.stands_for,
        "weight": part.weight,
        "tf": part.tf,
        "df": part.df,
        "idf": part.idf,
        "length_norm": part.length_norm,
        "tf_component": part.tf_component,
        "score": part.score,
    }


def result_json(result: Result) -> dict[str, object]:
    document, snippet = result.document, result.snippet
    return {
        "rank": result.rank,
        "path": document.address.path,
        "member": document.address.member,
        "name": document.name,
        "title": document.title,
        "author": document.author,
        "type": document.kind,
        "date": document.date,
        "size": document.size,
        "location": snippet.location,
        "offline": document.offline,
        "reason": document.reason,
        "length": document.length,
        "missing": result.missing,
        "snippet": snippet.text,
        "highlights": [(each.start, each.end) for each in snippet.highlights],
        "score": result.score,
        "parts": [part_json(part) for part in result.parts],
    }


def response_json(query: str, response: Response) -> dict[str, object]:
    parameters = response.parameters
    return {
        "query": query,
        "model": parameters.model,
        "k1": parameters.k1,
        "b": parameters.b,
        "slope": parameters.slope,
        "documents": response.documents,
        "average_length": response.average_length,
        "total": response.total,
        "notes": response.notes,
        "results": [result_json(result) for result in response.results],
    }


def say_result(result: Result, response: Response, explain: bool = False) -> None:
    """The rank, the path and the score; then the passage; then what it lacks."""
    document, snippet = result.document, result.snippet
    facts = [f"{points(result.score, response.parameters.model)} points"] if result.parts else []
    facts += filter(None, (snippet.location, "offline" if document.offline else None))
    terminal.say_styled(
        [
            (f"{result.rank:>3}. ", None),
            (terminal.place(document.address.path, document.address.member), terminal.BOLD),
            (f"  ({', '.join(facts)})" if facts else "", terminal.FAINT),
        ]
    )
    if document.title:
        terminal.say(INDENT + document.title)
    if snippet.text:
        terminal.say_styled([(INDENT, None), *_stretches(snippet)])
    lacks = f"Lacks: {', '.join(result.missing)}" if result.missing else None
    for remark in filter(None, (document.message, lacks)):
        terminal.say_styled([(INDENT + remark, terminal.FAINT)])
    if explain:
        lines = breakdown_text(result, response).split("\n")
        terminal.say("", *(line and INDENT + line for line in lines), "")


def _stretches(snippet: Snippet) -> Iterator[tuple[str, str | None]]:
    yield "…" * snippet.cut_before, terminal.FAINT
    at = 0
    for highlight in snippet.highlights:
        yield snippet.text[at : highlight.start], None
        yield snippet.text[max(at, highlight.start) : highlight.end], terminal.MATCH
        at = max(at, highlight.end)
    yield snippet.text[at:], None
    yield "…" * snippet.cut_after, terminal.FAINT
