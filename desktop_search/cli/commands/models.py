"""`models`: one search under two models, side by side."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from desktop_search.cli import terminal
from desktop_search.cli.arguments import count, query_text
from desktop_search.cli.ranking_flags import add_ranking_flags, flags_from
from desktop_search.common.wording import ordinal
from desktop_search.explain.breakdown import MODEL_NAMES, aligned
from desktop_search.explain.compare_models import other_rank, rival_of, side_by_side
from desktop_search.ranking.parameters import Model
from desktop_search.replies import result_fields, search_fields
from desktop_search.search.results import Response, Result
from desktop_search.service import Service
from desktop_search.settings.home import Home


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("query", nargs="+", metavar="QUERY", help="a search")
    add(
        "--against",
        type=str.lower,
        choices=[model.value for model in Model],
        metavar="NAME",
        help="the second model (tfidf, or bm25 if the first is of that family)",
    )
    add("--limit", type=count, default=10, metavar="N", help="the results on each side (10)")
    add_ranking_flags(parser)


def run(arguments: Namespace, home: Home) -> None:
    text, flags = query_text(arguments.query), flags_from(arguments)
    with Service(home) as service, service.ranking(text, flags) as (search, page):
        current = page.parameters
        other = replace(current, model=Model(arguments.against or rival_of(current.model)))
        comparison = side_by_side(search, replace(page, limit=arguments.limit), other)
    if arguments.json:
        sides = {"left": _json(text, comparison.left), "right": _json(text, comparison.right)}
        terminal.say_json({**sides, "message": comparison.sentence})
        return
    pairs = zip(comparison.left.results, comparison.right.results, strict=True)
    rows = [(f"{left.rank}.", _cell(left), _cell(right)) for left, right in pairs]
    if rows:
        terminal.say(
            *aligned([("", MODEL_NAMES[current.model], MODEL_NAMES[other.model]), *rows], 3), ""
        )
    terminal.say(comparison.sentence)


def _json(text: str, response: Response) -> dict[str, object]:
    return search_fields(text, response, lambda r: result_fields(r) | {"other_rank": other_rank(r)})


def _cell(result: Result) -> str:
    there = f" ({ordinal(other_rank(result))} there)" if result.moved else ""
    return terminal.safe(result.document.name) + there
