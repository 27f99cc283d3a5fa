"""`watch`: the indexer without a window."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from desktop_search.cli import terminal
from desktop_search.common.wording import counted
from desktop_search.indexer import control
from desktop_search.indexer.service import watch
from desktop_search.settings.file import load
from desktop_search.settings.home import Home
from desktop_search.store.status import Progress


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Runs until SIGINT (Ctrl+C) or SIGTERM. --json reports each step as a line."


def run(arguments: Namespace, home: Home) -> None:
    printed: list[str] = []

    def report(progress: Progress) -> None:
        if arguments.json:
            terminal.say_json(asdict(progress))
            return
        warnings = [*filter(None, (progress.paused, *progress.warnings))]
        terminal.note(*(warning for warning in warnings if warning not in printed))
        printed[:] = warnings

    folders = counted(len(load(home).folders), "folder")
    if control.is_running(home):
        terminal.note("Another indexer is running. This one takes over when it ends.")
    else:
        terminal.note(f"Watching {folders}. Ctrl+C stops.")
    watch(home, report=report)
