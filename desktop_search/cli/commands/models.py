"""`models`: one search under two models, side by side."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from desktop_search.cli import terminal
from desktop_search.cli.arguments import count, query_text
from desktop_search.cli.documents import searching
from desktop_search.cli.output import response_json, result_json
from desktop_search.cli.ranking_flags import add_ranking_flags, parameters_from, query_from
from desktop_search.common.wording import ordinal
from desktop_search.explain.breakdown import MODEL_NAMES, aligned
from desktop_search.explain.compare_models import other_rank, rival_of, side_by_side
from desktop_search.ranking.parameters import Model
from desktop_search.search.request import Page
from desktop_search.search.results import Response, Result
from desktop_search.search.search import Search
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
    text = query_text(arguments.query)
    with searching(home) as (searcher, settings):
        page = Page(own := parameters_from(arguments, settings), limit=arguments.limit)
        other = replace(own, model=Model(arguments.against or rival_of(own.model)))
        found = side_by_side(Search(searcher, query_from(arguments, text)), page, other)
    if arguments.json:
        sides = {"left": _json(text, found.left), "right": _json(text, found.right)}
        terminal.say_json({**sides, "message": found.sentence})
        return
    pairs = zip(found.left.results, found.right.results, strict=True)
    rows = [(f"{left.rank}.", _cell(left), _cell(right)) for left, right in pairs]
    if rows:
        terminal.say(
            *aligned([("", MODEL_NAMES[own.model], MODEL_NAMES[other.model]), *rows], 3), ""
        )
    terminal.say(found.sentence)


def _json(text: str, response: Response) -> dict[str, object]:
    results = [result_json(each) | {"other_rank": other_rank(each)} for each in response.results]
    return response_json(text, response) | {"results": results}


def _cell(result: Result) -> str:
    there = f" ({ordinal(other_rank(result))} there)" if result.moved else ""
    return terminal.safe(result.document.name) + there
