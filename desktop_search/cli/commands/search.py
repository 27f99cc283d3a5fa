"""`search`: one query from the arguments, or a query for each line of standard input."""

import sys
from argparse import ArgumentParser, Namespace

from desktop_search.cli import terminal
from desktop_search.cli.arguments import count, query_text
from desktop_search.cli.ranking_flags import add_ranking_flags, flags_from
from desktop_search.common.errors import UsageError, UserError
from desktop_search.common.wording import counted
from desktop_search.explain.notes import sentences
from desktop_search.search.request import Sort
from desktop_search.search.results import Response
from desktop_search.service import MAX_LIMIT, Service, parameters_for
from desktop_search.settings.home import Home

LIMIT = 20


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("query", nargs="+", metavar="QUERY", help="what to find; - reads a query per line")
    add("--limit", type=count, metavar="N", help=f"the most results ({LIMIT}; all with --paths)")
    sorts = [sort.value for sort in Sort]
    add("--sort", type=str.lower, choices=sorts, default="best", help="the order (best)")
    add("--explain", action="store_true", help="show how each score comes about")
    add("--paths", action="store_true", help="print only the paths, each once")
    add("--null", action="store_true", help="as --paths, but exact and ended by NUL, for xargs -0")
    add_ranking_flags(parser)


def run(arguments: Namespace, home: Home) -> None:
    if (arguments.paths or arguments.null) and (arguments.json or arguments.explain):
        raise UsageError("--paths and --null print only paths: leave out --json and --explain")
    with Service(home) as service:
        if arguments.query == ["-"]:
            _answer_lines(arguments, service)
        else:
            _answer(query_text(arguments.query), arguments, service)


def _answer_lines(arguments: Namespace, service: Service) -> None:
    parameters_for(flags_from(arguments), service.settings())  # Refuses a wrong flag at once.
    for line in sys.stdin.buffer:
        try:
            _answer(line.decode("utf-8-sig", "replace").rstrip("\r\n"), arguments, service)
        except UserError as error:
            if arguments.json:
                terminal.say_json({"error": str(error)})
            else:
                terminal.note(str(error))
        sys.stdout.flush()


def _answer(text: str, arguments: Namespace, service: Service) -> None:
    limit, sort, flags = arguments.limit, Sort(arguments.sort), flags_from(arguments)
    if arguments.paths or arguments.null:
        paths, response = service.paths(text, MAX_LIMIT if limit is None else limit, sort, flags)
        terminal.note(*sentences(response))
        for path in paths:
            terminal.say_path(path, arguments.null)
        return
    response = service.search(text, LIMIT if limit is None else limit, sort, flags)
    if arguments.json:
        _say_json(text, response)
    else:
        _say_text(response, arguments.explain, service)


def _say_json(text: str, response: Response) -> None:
    from desktop_search.replies import search_fields

    terminal.say_json(search_fields(text, response))


def _say_text(response: Response, explain: bool, service: Service) -> None:
    from desktop_search.cli.output import say_result

    terminal.note(*sentences(response))
    for result in response.results:
        say_result(result, response, explain)
    terminal.note(_tally(response))
    if caveat := service.advice(found=bool(response.total)):
        terminal.note(caveat)


def _tally(response: Response) -> str:
    total = counted(response.total, "result")
    if len(response.results) < response.total:
        return f"The first {len(response.results):,} of {total}. --limit shows more."
    return f"{total}." if response.total else "No results."
