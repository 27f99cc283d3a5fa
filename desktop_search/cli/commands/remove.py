"""`remove`: fewer folders to index."""

from argparse import ArgumentParser, Namespace

from desktop_search.cli import terminal
from desktop_search.cli.commands.status import refuse_newer_index
from desktop_search.common.files import real_path
from desktop_search.indexer.service import forget_removed
from desktop_search.settings.folders import remove_folders
from desktop_search.settings.home import Home


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", metavar="FOLDER")


def run(arguments: Namespace, home: Home) -> None:
    refuse_newer_index(home)
    folders = [folder.path for folder in remove_folders(home, arguments.folders).folders]
    removed = list(dict.fromkeys(map(real_path, arguments.folders)))
    if home.index_file.exists():
        forget_removed(home)
    if arguments.json:
        terminal.say_json({"removed": removed, "folders": folders})
    else:
        terminal.say(*(f"Removed {path}" for path in removed))
