"""`why`: why a file is or is not indexed, and where and why it ranks for a query."""

from argparse import ArgumentParser, Namespace

from desktop_search.cli import terminal
from desktop_search.cli.arguments import query_text
from desktop_search.cli.documents import PATH_HELP, address_from, address_json, place_of, searching
from desktop_search.cli.output import part_json
from desktop_search.cli.ranking_flags import add_ranking_flags, parameters_from, query_from
from desktop_search.explain.breakdown import breakdown_text
from desktop_search.explain.why_not_indexed import HEADLINES, IndexDiagnosis, diagnose_indexing
from desktop_search.explain.why_not_ranked import RankDiagnosis, diagnose_rank
from desktop_search.search.request import Page
from desktop_search.search.search import Search
from desktop_search.settings.home import Home


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help=PATH_HELP)
    parser.add_argument("query", nargs="*", default=[], metavar="QUERY", help="a search")
    parser.add_argument("--fix", action="store_true", help="make the change that it suggests")
    add_ranking_flags(parser)


def run(arguments: Namespace, home: Home) -> None:
    text, placing = query_text(arguments.query), None
    with searching(home) as (searcher, settings):
        page = Page(parameters_from(arguments, settings))
        found = diagnose_indexing(searcher, settings, home, address_from(arguments.path))
        if text and found.docs:
            placing = diagnose_rank(Search(searcher, query_from(arguments, text)), page, found.docs)
    if arguments.fix and found.fix:
        found.fix.apply(home)
    if arguments.json:
        terminal.say_json(_standing_json(found) | (_placing_json(placing) if text else {}))
        return
    terminal.say(place_of(found.address), f"{HEADLINES[found.state]}. {found.message}")
    if found.fix:
        terminal.say(f"{'Done' if arguments.fix else 'With --fix'}: {found.fix.text}.")
    if placing:
        _say_placing(placing)


def _standing_json(found: IndexDiagnosis) -> dict[str, object]:
    return address_json(found.address) | {
        "state": found.state,
        "reason": found.reason,
        "rule": found.rule,
        "message": found.message,
        "fix": found.fix and found.fix.text,
    }


def _placing_json(placing: RankDiagnosis | None) -> dict[str, object]:
    if placing is None:
        return {"rank": None, "total": None, "score": None, "parts": []} | {
            "missing": [],
            "ruled_out": [],
            "near_words": {},
        }
    result = placing.result
    return {
        "member": result.document.address.member,
        "rank": result.rank or None,
        "total": placing.response.total,
        "score": result.score if result.rank else None,
        "parts": [part_json(part) for part in result.parts if result.rank],
        "missing": result.missing,
        "ruled_out": [each.message for each in placing.obstacles],
        "near_words": placing.near_words,
    }


def _say_placing(placing: RankDiagnosis) -> None:
    result = placing.result
    terminal.say("", f"{placing.headline}.", *placing.sentences)
    if result.rank and result.parts:
        terminal.say("", *breakdown_text(result, placing.response).split("\n")[1:])
    if placing.response.total:
        for sentence in placing.response.notes:
            terminal.note(sentence)
