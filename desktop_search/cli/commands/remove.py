"""`remove`: fewer folders to index."""

from argparse import ArgumentParser, Namespace

from desktop_search.cli import terminal
from desktop_search.common.files import real_path
from desktop_search.service import Service
from desktop_search.settings.home import Home


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", metavar="FOLDER")


def run(arguments: Namespace, home: Home) -> None:
    with Service(home) as service:
        folders = [folder.path for folder in service.remove(arguments.folders).folders]
    removed = list(dict.fromkeys(map(real_path, arguments.folders)))
    if arguments.json:
        terminal.say_json({"removed": removed, "folders": folders})
    else:
        terminal.say(*(f"Removed {path}" for path in removed))
