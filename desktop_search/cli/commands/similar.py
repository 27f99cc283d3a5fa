"""`similar`: the documents that are most like one."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from desktop_search.cli import terminal
from desktop_search.cli.arguments import count
from desktop_search.cli.documents import PATH_HELP, indexed_address, place_of
from desktop_search.service import Service
from desktop_search.settings.home import Home
from desktop_search.similarity.more_like_this import NONE_ALIKE, similar


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help=PATH_HELP)
    parser.add_argument("--limit", type=count, default=10, metavar="N", help="how many (10)")


def run(arguments: Namespace, home: Home) -> None:
    with Service(home) as service, service.searching() as (searcher, _):
        address = indexed_address(service, searcher, arguments.path)
        neighbours = similar(searcher, address, arguments.limit)
    if arguments.json:
        results = [
            asdict(each.document.address) | {"score": each.score, "shared_terms": each.shared_terms}
            for each in neighbours
        ]
        terminal.say_json(asdict(address) | {"results": results})
        return
    for each in neighbours:
        terminal.say(f"{each.score:.3f}  {place_of(each.document.address)}")
        if each.shared_terms:
            terminal.say_styled(
                [(f"       Both have: {', '.join(each.shared_terms)}", terminal.FAINT)]
            )
    if not neighbours and arguments.limit:
        terminal.note(NONE_ALIKE)
