"""The `desktop-search` command: picks a command's module, runs it, and gives the exit status.

A command is a module with `add_arguments(parser)` and `run(arguments, home)`, and a line in
`COMMANDS`. Only the one that is asked for is imported.
"""

import atexit
import gc
import os
import sys
from argparse import RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from desktop_search.cli import failures, terminal
from desktop_search.cli.arguments import Parser
from desktop_search.common.cpu import numpy_environment
from desktop_search.common.errors import UsageError
from desktop_search.settings.home import APPLICATION, HOME_VARIABLE, Home

COMMANDS = {
    "add": "Add folders to those that are indexed",
    "remove": "Stop indexing folders, and forget their text",
    "index": "Bring the index up to date, and exit",
    "watch": "Keep the index up to date, without a window",
    "search": "Search, and print the ranked results",
    "why": "Say why a file is or is not indexed, and where it ranks",
    "compare": "Say why one file ranks above another",
    "models": "Show one search under two ranking models",
    "similar": "List the documents that are most like one",
    "related": "List the words that go with one",
    "marks": "List, set, import or export marks of good and bad results",
    "evaluate": "Measure the ranking against your marks",
    "tune": "Find the k1, b and weights that suit your marks best",
    "meaning": "Turn search by meaning on or off",
    "status": "Show the folders, the progress and the problem files",
    "launcher": "Add the program to the desktop's launcher",
    "provider": "Answer the searches of GNOME and KRunner, which start it themselves",
}


def main(words: Sequence[str] | None = None) -> int:
    os.environ.update(numpy_environment())
    terminal.prepare()
    return failures.exit_status(lambda: _run(list(sys.argv[1:] if words is None else words)))


def _run(words: list[str]) -> None:
    if words[:1] == ["--json"]:
        words[:2] = reversed(words[:2])
    if words and not words[0].startswith("-"):
        name = words.pop(0)
        parser = _command_parser(name)
        parser.add_argument("--json", action="store_true", help="report as JSON")
        # A command is short. Starting OpenBLAS's threads, and collecting garbage while the engine
        # is imported, would each add about a tenth to it.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)  # spares the collections at exit, too
    else:
        name, parser = "window", _window_parser()
    command = _load(name)
    command.add_arguments(parser)
    command.run(parser.read(words), Home.locate())


def _load(name: str) -> ModuleType:
    """Imports a command, and hides its modules from the garbage collector, which saves 0.1 s."""
    gc.disable()
    try:
        return import_module(f"desktop_search.cli.commands.{name}")
    finally:
        gc.freeze()
        gc.enable()


def _command_parser(name: str) -> Parser:
    if name not in COMMANDS:
        from difflib import get_close_matches

        near = get_close_matches(name.lower(), COMMANDS, 1)
        advice = f"Did you mean {near[0]}?" if near else f"The commands: {', '.join(COMMANDS)}."
        raise UsageError(f'"{name}" is not a command. {advice}')
    return Parser(f"{APPLICATION} {name}", description=f"{COMMANDS[name]}.")


def _window_parser() -> Parser:
    commands = "".join(f"  {name:<10}{summary}\n" for name, summary in COMMANDS.items())
    return Parser(
        APPLICATION,
        usage="%(prog)s [--quick] [--query TEXT]\n       %(prog)s COMMAND [--help]",
        description="Search your own folders. Without a command, opens the window.",
        epilog=f"commands:\n{commands}\n{HOME_VARIABLE}=DIR keeps all its data in one folder.",
        formatter_class=RawDescriptionHelpFormatter,
    )
