"""`search`: one query from the arguments, or a query for each line of standard input."""

import sys
from argparse import ArgumentParser, Namespace

from desktop_search.api import DesktopSearch, parameters_for
from desktop_search.cli import terminal
from desktop_search.cli.arguments import count, query_text
from desktop_search.cli.commands.status import advice
from desktop_search.cli.output import say_result
from desktop_search.cli.ranking_flags import add_ranking_flags, flags_from
from desktop_search.common.errors import DesktopSearchError, UsageError, UserError
from desktop_search.common.wording import counted
from desktop_search.explain.notes import sentences
from desktop_search.search.request import Sort
from desktop_search.search.results import Response
from desktop_search.settings.file import load
from desktop_search.settings.home import Home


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
    with DesktopSearch() as files:
        if arguments.query == ["-"]:
            _answer_lines(arguments, home, files)
        else:
            _answer(query_text(arguments.query), arguments, home, files)


def _answer_lines(arguments: Namespace, home: Home, files: DesktopSearch) -> None:
    parameters_for(flags_from(arguments), load(home))  # Refuse a wrong flag before reading input.
    for line in sys.stdin.buffer:
        try:
            _answer(line.decode("utf-8-sig", "replace").rstrip("\r\n"), arguments, home, files)
        except (DesktopSearchError, UserError) as error:
            if not any(isinstance(each, UserError) for each in (error, error.__cause__)):
                raise
            if arguments.json:
                terminal.say_json({"error": str(error)})
            else:
                terminal.note(str(error))
        sys.stdout.flush()


def _answer(text: str, arguments: Namespace, home: Home, files: DesktopSearch) -> None:
    limit, sort, flags = arguments.limit, arguments.sort, flags_from(arguments)
    if arguments.json:
        terminal.say_json(files.search(text, limit=limit, sort=sort, **flags))
        return
    response = files._search(text, limit, sort, flags)
    terminal.note(*sentences(response))
    if arguments.paths or arguments.null:
        for path in dict.fromkeys(result.document.address.path for result in response.results):
            terminal.say_path(path, arguments.null)
        return
    for result in response.results:
        say_result(result, response, arguments.explain)
    terminal.note(_tally(response))
    if caveat := advice(home, files._status(0)[0]):
        terminal.note(caveat)


def _tally(response: Response) -> str:
    total = counted(response.total, "result")
    if len(response.results) < response.total:
        return f"The first {len(response.results):,} of {total}. --limit shows more."
    return f"{total}." if response.total else "No results."
