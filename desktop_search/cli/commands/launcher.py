"""`launcher`: the entry and the icon in the desktop's launcher."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from desktop_search.cli import terminal
from desktop_search.settings.file import load, update
from desktop_search.settings.home import Home
from desktop_search.settings.launcher import install_launcher, uninstall_launcher


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--remove", action="store_true", help="remove the entry, and the start at login"
    )


def run(arguments: Namespace, home: Home) -> None:
    done = "removed" if arguments.remove else "written"
    files = uninstall_launcher() if arguments.remove else install_launcher()
    if arguments.remove and load(home).start_at_login:  # Else the window would restore the entry.
        update(home, lambda settings: replace(settings, start_at_login=False))
    if arguments.json:
        terminal.say_json({done: files})
    elif files:
        terminal.say(*(f"{done.capitalize()}: {file}" for file in files))
    else:
        terminal.say("There was no launcher entry.")
