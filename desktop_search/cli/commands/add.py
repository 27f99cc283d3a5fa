"""`add`: more folders to index."""

from argparse import ArgumentParser, Namespace

from desktop_search.cli import terminal
from desktop_search.common.files import real_path
from desktop_search.indexer import control
from desktop_search.settings.file import load
from desktop_search.settings.folders import add_folders
from desktop_search.settings.home import APPLICATION, Home


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", nargs="+", metavar="FOLDER")


def run(arguments: Namespace, home: Home) -> None:
    before = {folder.path for folder in load(home).folders}
    folders = [folder.path for folder in add_folders(home, arguments.folders).folders]
    added = [path for path in folders if path not in before]
    if arguments.json:
        terminal.say_json({"added": added, "folders": folders})
        return
    for path in dict.fromkeys(map(real_path, arguments.folders)):
        terminal.say(f"Added {path}" if path in added else f"Already added: {path}")
    if added and not control.is_running(home):
        terminal.note(f"To read the files, open the window or run: {APPLICATION} index")
