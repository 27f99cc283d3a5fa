"""`index`: brings the index up to date, with a progress bar."""

import sys
import time
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, NoReturn

from desktop_search.cli import terminal
from desktop_search.cli.commands.status import say_json_status
from desktop_search.common.wording import counted
from desktop_search.service import Service
from desktop_search.settings.home import APPLICATION, Home
from desktop_search.store.status import Progress

if TYPE_CHECKING:
    from tqdm import tqdm

_BAR = "{desc} {percentage:3.0f}%|{bar}| {n:,} of {total:,} {unit} [{elapsed}<{remaining}]"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folders", nargs="*", metavar="FOLDER", help="folders to add first")


def run(arguments: Namespace, home: Home) -> None:
    started = time.monotonic()
    with Service(home) as service:
        if sys.stderr and sys.stderr.isatty():
            from tqdm import tqdm

            with tqdm(desc="Scanning", bar_format="{desc}", leave=False, miniters=0) as bar:
                service.catch_up(arguments.folders, lambda progress: _show(progress, bar))
        else:
            service.catch_up(arguments.folders)
        if arguments.json:
            say_json_status(service)
        else:
            _say_outcome(service, time.monotonic() - started)


def _show(progress: Progress, bar: "tqdm[NoReturn]") -> None:
    only_ocr = progress.pending_ocr and not progress.pending
    doing = "Scanning" if progress.scanning else "Reading pictures" if only_ocr else "Indexing"
    left, done, unit = progress.pending + progress.pending_ocr, progress.done, "files"
    if progress.pending_meaning and not (left or progress.scanning):
        doing, left, done, unit = "Reading for meaning", progress.pending_meaning, 0, "passages"
    if bar.unit != unit:
        bar.unit = unit
        bar.reset(0)
    bar.total = max(bar.total or 0, done + left)
    bar.bar_format = _BAR if bar.total else "{desc}"
    bar.set_description_str(terminal.safe(progress.paused or doing), refresh=False)
    bar.update(bar.total - left - bar.n)


def _say_outcome(service: Service, seconds: float) -> None:
    status, _ = service.status(0)
    if not status.folders:
        terminal.note(service.advice() or "")
        return
    held = f"{counted(status.documents, 'document')} in {counted(status.files, 'file')}"
    terminal.say(f"Up to date: {held} ({seconds:.1f} s).")
    for folder in status.folders:
        if folder.offline:
            terminal.note(f"{folder.path} is offline; what was indexed there is kept.")
    terminal.note(*status.index_state.progress.warnings)
    if status.problem_count:
        unread = counted(status.problem_count, "document")
        terminal.note(
            f"{unread} can be found by name only, or in part. To see why: {APPLICATION} status"
        )
