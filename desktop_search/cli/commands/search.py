"""`search`: one query from the arguments, or a query for each line of standard input."""

import sys
from argparse import ArgumentParser, Namespace

from desktop_search.cli import terminal
from desktop_search.cli.arguments import count, query_text
from desktop_search.cli.commands.status import advice
from desktop_search.cli.output import response_json, say_result
from desktop_search.cli.ranking_flags import add_ranking_flags, parameters_from, query_from
from desktop_search.common.errors import UsageError
from desktop_search.common.files import UserFileError
from desktop_search.common.wording import counted
from desktop_search.query.ast import QueryError
from desktop_search.search.index import Index
from desktop_search.search.request import Page, Sort
from desktop_search.search.results import Response
from desktop_search.settings.file import load
from desktop_search.settings.home import Home
from desktop_search.store.errors import StoreError


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("query", nargs="+", metavar="QUERY", help="what to find; - reads a query per line")
    add("--limit", type=count, default=20, metavar="N", help="the most results to give (20)")
    sorts = [sort.value for sort in Sort]
    add("--sort", type=str.lower, choices=sorts, default="best", help="the order (best)")
    add("--explain", action="store_true", help="show how each score comes about")
    add("--paths", action="store_true", help="print only the paths, each once")
    add("--null", action="store_true", help="as --paths, but exact and ended by NUL, for xargs -0")
    add_ranking_flags(parser)


def run(arguments: Namespace, home: Home) -> None:
    if (arguments.paths or arguments.null) and (arguments.json or arguments.explain):
        raise UsageError("--paths and --null print only paths: leave out --json and --explain")
    with Index(home.index_file) as index:
        if arguments.query == ["-"]:
            _answer_lines(arguments, home, index)
        else:
            _answer(query_text(arguments.query), arguments, home, index)


def _answer_lines(arguments: Namespace, home: Home, index: Index) -> None:
    parameters_from(arguments, load(home))  # A wrong flag is refused before any input is read.
    for line in sys.stdin.buffer:
        text = line.decode("utf-8-sig", "replace").rstrip("\r\n")
        try:
            _answer(text, arguments, home, index)
        except (QueryError, StoreError, UserFileError) as error:
            if arguments.json:
                terminal.say_json({"error": str(error)})
            else:
                terminal.note(str(error))
        sys.stdout.flush()


def _answer(text: str, arguments: Namespace, home: Home, index: Index) -> None:
    settings = load(home)
    page = Page(parameters_from(arguments, settings), Sort(arguments.sort), limit=arguments.limit)
    response = index.search(query_from(arguments, text), page, settings)
    if arguments.json:
        terminal.say_json(response_json(text, response))
        return
    for sentence in response.notes:
        terminal.note(sentence)
    if arguments.paths or arguments.null:
        for path in dict.fromkeys(result.document.address.path for result in response.results):
            terminal.say_path(path, arguments.null)
        return
    for result in response.results:
        say_result(result, response, arguments.explain)
    terminal.note(_tally(response))
    if caveat := advice(home, index.status(settings)):
        terminal.note(caveat)


def _tally(response: Response) -> str:
    total = counted(response.total, "result")
    if len(response.results) < response.total:
        return f"The first {len(response.results):,} of {total}. --limit shows more."
    return f"{total}." if response.total else "No results."
