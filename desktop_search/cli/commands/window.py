"""No command: opens the window, or raises the one that is open."""

import logging
import sys
from argparse import Action, ArgumentParser, Namespace
from typing import NoReturn

from desktop_search.cli import failures, terminal
from desktop_search.cli.arguments import query_text
from desktop_search.common.errors import UserError
from desktop_search.settings.home import APPLICATION, Home
from desktop_search.settings.summons import Summons, summon


class _Version(Action):
    """Looks up the version only when asked. argparse's own action would slow every launch."""

    def __call__(self, parser: ArgumentParser, *_: object) -> NoReturn:
        from importlib.metadata import version

        terminal.say(f"{APPLICATION} {version(APPLICATION)}")
        parser.exit()


class _OneLine(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and record.exc_info[1]:
            failures.report(record.exc_info[1])
        else:
            terminal.note(f"{APPLICATION}: {record.getMessage()}")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--query", metavar="TEXT", help="search for this in the window")
    parser.add_argument("--quick", action="store_true", help="bring up the small search window")
    parser.add_argument("--background", action="store_true", help="start in the tray, as at login")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")


def run(arguments: Namespace, home: Home) -> None:
    summons = Summons(arguments.query and query_text([arguments.query]), arguments.quick)
    if not arguments.background and summon(home, summons):
        return
    try:
        from desktop_search.ui import app
    except ImportError as cause:
        lack = f"The window needs a library that is missing ({cause})"
        raise UserError(f"{lack}. `{APPLICATION} search` works without it.") from cause
    logging.lastResort = _OneLine(logging.WARNING)
    # Qt passes an error in a slot to this hook, and carries on.
    sys.excepthook = lambda _kind, error, _trace: failures.report(error)
    sys.exit(app.run(home, summons, arguments.background))
