"""Prints a search result as text."""

from collections.abc import Iterator

from desktop_search.cli import terminal
from desktop_search.explain.breakdown import breakdown_text, points
from desktop_search.search.results import Response, Result, Snippet

INDENT = " " * 5


def say_result(result: Result, response: Response, explain: bool = False) -> None:
    """Prints the rank, path and score, then the snippet, then the query words that it lacks."""
    document, snippet = result.document, result.snippet
    facts = [f"{points(result.score, response.parameters.model)} points"] if result.rows else []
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
        terminal.say_styled([(INDENT, None), *_styled_spans(snippet)])
    lacks = f"Lacks: {', '.join(result.missing)}" if result.missing else None
    for remark in filter(None, (document.message, lacks)):
        terminal.say_styled([(INDENT + remark, terminal.FAINT)])
    if explain:
        lines = breakdown_text(result, response).split("\n")
        terminal.say("", *(line and INDENT + line for line in lines), "")


def _styled_spans(snippet: Snippet) -> Iterator[tuple[str, str | None]]:
    yield "…" * snippet.cut_before, terminal.FAINT
    at = 0
    for highlight in snippet.highlights:
        yield snippet.text[at : highlight.start], None
        yield snippet.text[max(at, highlight.start) : highlight.end], terminal.MATCH
        at = max(at, highlight.end)
    yield snippet.text[at:], None
    yield "…" * snippet.cut_after, terminal.FAINT
