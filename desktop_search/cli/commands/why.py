"""`why`: why a file is or is not indexed, and where and why it ranks for a query."""

from argparse import ArgumentParser, Namespace
from dataclasses import fields

from desktop_search.cli import terminal
from desktop_search.cli.arguments import query_text
from desktop_search.cli.documents import PATH_HELP, place_of
from desktop_search.cli.ranking_flags import add_ranking_flags, flags_from
from desktop_search.common.errors import UsageError
from desktop_search.explain.breakdown import breakdown_text
from desktop_search.explain.notes import sentences
from desktop_search.explain.why_not_indexed import HEADLINES
from desktop_search.replies import WhyIndexed, why_reply
from desktop_search.service import Service
from desktop_search.settings.home import Home


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help=f"{PATH_HELP}; or part of a name")
    parser.add_argument("query", nargs="*", default=[], metavar="QUERY", help="a search")
    parser.add_argument("--fix", action="store_true", help="make the change that it suggests")
    add_ranking_flags(parser)


def run(arguments: Namespace, home: Home) -> None:
    text, flags = query_text(arguments.query), flags_from(arguments)
    if not arguments.path:
        raise UsageError("the path is empty")
    with Service(home) as service:
        indexing, ranking, others = service.why(arguments.path, text, arguments.fix, flags)
    if arguments.json:
        reply = why_reply(indexing, ranking, others)
        keys = fields(reply if text else WhyIndexed)
        terminal.say_json({key.name: getattr(reply, key.name) for key in keys})
        return
    terminal.say(place_of(indexing.address), f"{HEADLINES[indexing.state]}. {indexing.message}")
    if indexing.fix:
        terminal.say(f"{'Done' if arguments.fix else 'With --fix'}: {indexing.fix.text}.")
    if ranking:
        terminal.say("", f"{ranking.headline}.", *ranking.sentences)
        if ranking.remedy:
            terminal.say(ranking.remedy.sentence)
        if ranking.result.rank and ranking.result.rows:
            terminal.say("", *breakdown_text(ranking.result, ranking.response).split("\n")[1:])
        if ranking.response.total:
            terminal.note(*sentences(ranking.response))
    if others:
        terminal.say("", "Other files have that in their names:", *map(place_of, others))
