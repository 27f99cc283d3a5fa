"""The flags that choose a ranking, for every command that ranks."""

from argparse import ArgumentParser, Namespace
from typing import cast

from desktop_search.cli.arguments import number
from desktop_search.ranking.parameters import Model
from desktop_search.service import RankingFlags


def add_ranking_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("ranking (for this run only; the settings give the rest)")
    group.add_argument("--k1", type=number, help="how much a repeated word counts: 0 or more")
    group.add_argument("--b", type=number, help="how much a file's length counts: 0 to 1")
    group.add_argument("--slope", type=number, help="the pivot of tfidf-pivoted: 0 to 1")
    models = [model.value for model in Model]
    group.add_argument(
        "--model", type=str.lower, choices=models, metavar="NAME", help=", ".join(models)
    )
    group.add_argument(
        "--plain",
        action="store_true",
        help="the formula alone: no extras, no expansions, no ignored words",
    )
    group.add_argument("--all-words", action="store_true", help="require every word")
    group.add_argument("--no-meaning", action="store_true", help="leave out search by meaning")


def flags_from(arguments: Namespace) -> RankingFlags:
    flags = {name: getattr(arguments, name) for name in RankingFlags.__annotations__}
    return cast(RankingFlags, flags)
