"""`watch`: the indexer without a window."""

from argparse import ArgumentParser, Namespace

from desktop_search.indexer.service import watch
from desktop_search.settings.home import Home


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Runs until SIGINT (Ctrl+C) or SIGTERM."


def run(arguments: Namespace, home: Home) -> None:
    watch(home)
