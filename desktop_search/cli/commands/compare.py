"""`compare`: why one file ranks above another."""

from argparse import ArgumentParser, Namespace

from desktop_search.cli import terminal
from desktop_search.cli.arguments import query_text
from desktop_search.cli.documents import PATH_HELP, indexed_address, place_of
from desktop_search.cli.ranking_flags import add_ranking_flags, flags_from
from desktop_search.common.wording import ordinal
from desktop_search.explain.breakdown import aligned, parameters_text
from desktop_search.explain.causes import part_differences
from desktop_search.explain.compare import Comparison, compare, fixed, signed
from desktop_search.replies import result_fields
from desktop_search.service import Service
from desktop_search.settings.home import Home


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="a search")
    parser.add_argument("paths", nargs=2, metavar="PATH", help=PATH_HELP)
    add_ranking_flags(parser)


def run(arguments: Namespace, home: Home) -> None:
    text, flags = query_text(arguments.query), flags_from(arguments)
    with Service(home) as service, service.ranking(text, flags) as (search, page):
        first, second = (indexed_address(service, search.searcher, p) for p in arguments.paths)
        comparison = compare(search, page, first, second)
    if arguments.json:
        terminal.say_json({"query": text} | _json(comparison))
    else:
        _say(comparison)


def _json(comparison: Comparison) -> dict[str, object]:
    return {
        "first": result_fields(comparison.first) | {"rank": comparison.first.rank or None},
        "second": result_fields(comparison.second) | {"rank": comparison.second.rank or None},
        "differences": [
            {"kind": label.kind, "term": label.term, "variant": label.variant, "difference": gap}
            for label, gap in part_differences(comparison.first, comparison.second).items()
        ],
        **{f"swap_at_{name}": comparison.swap_at(name) for name in ("b", "k1", "slope")},
        "message": f"{comparison.headline}. {comparison.sentence} {comparison.swaps_text}",
    }


def _say(comparison: Comparison) -> None:
    model, both = comparison.parameters.model, (comparison.first, comparison.second)
    for letter, result in zip("AB", both, strict=True):
        rank = ordinal(result.rank) if result.rank else "no match"
        terminal.say(f"{letter}: {place_of(result.document.address)}  ({rank})")
    terminal.say(
        "",
        f"{comparison.headline} ({parameters_text(comparison.parameters)}).",
        comparison.sentence,
        "",
    )
    rows = [(each.name, *each.scores) for each in comparison.differences]
    table = [
        (name, fixed(a, model), fixed(b, model), signed(a - b, model))
        for name, a, b in (*rows, ("Total", comparison.first.score, comparison.second.score))
    ]
    terminal.say(*aligned([("Part", "A", "B", "A − B"), *table], left=1), "", comparison.swaps_text)
