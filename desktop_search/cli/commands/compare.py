"""`compare`: why one file ranks above another."""

from argparse import ArgumentParser, Namespace

from desktop_search.cli import terminal
from desktop_search.cli.arguments import query_text
from desktop_search.cli.documents import PATH_HELP, indexed_address, place_of, searching
from desktop_search.cli.output import result_json
from desktop_search.cli.ranking_flags import add_ranking_flags, parameters_from, query_from
from desktop_search.common.wording import ordinal
from desktop_search.explain.breakdown import aligned, parameters_text, part_name
from desktop_search.explain.compare import Comparison, compare, fixed, signed
from desktop_search.search.request import Page
from desktop_search.search.search import Search
from desktop_search.settings.home import Home


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="a search")
    parser.add_argument("paths", nargs=2, metavar="PATH", help=PATH_HELP)
    add_ranking_flags(parser)


def run(arguments: Namespace, home: Home) -> None:
    text = query_text(arguments.query)
    with searching(home) as (searcher, settings):
        page = Page(parameters_from(arguments, settings))
        first, second = (
            indexed_address(searcher, settings, home, each) for each in arguments.paths
        )
        found = compare(Search(searcher, query_from(arguments, text)), page, first, second)
    if arguments.json:
        terminal.say_json({"query": text} | _json(found))
    else:
        _say(found)


def _json(found: Comparison) -> dict[str, object]:
    return {
        "first": result_json(found.first) | {"rank": found.first.rank or None},
        "second": result_json(found.second) | {"rank": found.second.rank or None},
        "differences": [
            {
                "kind": each.label.kind,
                "term": each.label.term,
                "variant": each.label.variant,
                "difference": each.difference,
            }
            for each in found.differences
        ],
        **{f"swap_at_{name}": found.swap_at(name) for name in ("b", "k1", "slope")},
        "message": f"{found.headline}. {found.sentence} {found.swaps_text}",
    }


def _say(found: Comparison) -> None:
    model, both = found.parameters.model, (found.first, found.second)
    for letter, result in zip("AB", both, strict=True):
        rank = ordinal(result.rank) if result.rank else "no match"
        terminal.say(f"{letter}: {place_of(result.document.address)}  ({rank})")
    terminal.say("", f"{found.headline} ({parameters_text(found.parameters)}).", found.sentence, "")
    rows = [(part_name(each.label), *each.scores) for each in found.differences]
    table = [
        (name, fixed(own, model), fixed(other, model), signed(own - other, model))
        for name, own, other in (*rows, ("Total", found.first.score, found.second.score))
    ]
    terminal.say(*aligned([("Part", "A", "B", "A − B"), *table], left=1), "", found.swaps_text)
