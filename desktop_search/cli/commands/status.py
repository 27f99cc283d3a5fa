"""`status`: the folders, the indexer's progress and the problem files; retrying and rebuilding."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from desktop_search.api import DesktopSearch
from desktop_search.cli import terminal
from desktop_search.cli.arguments import count
from desktop_search.common.errors import UserError
from desktop_search.common.files import real_path
from desktop_search.common.wording import counted
from desktop_search.indexer import control
from desktop_search.search.index import Index
from desktop_search.settings.file import load
from desktop_search.settings.home import APPLICATION, Home
from desktop_search.store.errors import DamagedIndexError
from desktop_search.store.status import Status

PROBLEMS_SHOWN = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--limit",
        type=count,
        metavar="N",
        help=f"the most problem files to list ({PROBLEMS_SHOWN}; all of them in JSON)",
    )
    requests = parser.add_mutually_exclusive_group()
    requests.add_argument(
        "--retry", nargs="*", metavar="PATH", help="read these problem files again, or all of them"
    )
    requests.add_argument(
        "--rebuild", action="store_true", help="read every file again; settings and marks are kept"
    )


def run(arguments: Namespace, home: Home) -> None:
    load(home)  # Request nothing while the settings have a mistake.
    if arguments.rebuild:
        refuse_newer_index(home)
        control.request_rebuild(home)
        _say_requested(home, arguments.json, {"rebuild": True}, "The index will be rebuilt")
    elif arguments.retry is not None:
        paths = _problem_files(home, arguments.retry)
        control.request_retry(home, paths if arguments.retry else None)
        promise = f"{counted(len(paths), 'file')} will be read again"
        _say_requested(home, arguments.json, {"retry": paths}, promise)
    elif arguments.json:
        with DesktopSearch() as files:
            terminal.say_json(files._index_reply(arguments.limit))
    else:
        _say_status(home, PROBLEMS_SHOWN if arguments.limit is None else arguments.limit)


def refuse_newer_index(home: Home) -> None:
    """Raises an error if a newer version wrote the index. A damaged index is accepted."""
    with suppress(DamagedIndexError), Index(home.index_file) as index:
        index.index_state()


def advice(home: Home, status: Status) -> str | None:
    """Why a search may miss files, and what to do about it."""
    progress = status.index_state.progress
    if not status.folders:
        return f"No folder is indexed yet. Run: {APPLICATION} index FOLDER"
    unfinished = progress.scanning or progress.pending
    if control.is_running(home):
        return progress.paused or ("Indexing is still under way." if unfinished else None)
    if unfinished or not status.files:
        return f"The index is not complete. Run: {APPLICATION} index"
    return None


def _say_status(home: Home, limit: int) -> None:
    with DesktopSearch() as files:
        status, problems = files._status(limit)
    settings = load(home)
    for folder in status.folders:
        offline = ", offline" if folder.offline else ""
        terminal.say(f"{folder.path}  ({counted(folder.documents, 'document')}{offline})")
    if status.folders:
        terminal.say("")
    terminal.say(
        f"Indexed:   {counted(status.documents, 'document')} in {counted(status.files, 'file')}",
        f"Indexer:   {_activity(home, status)}",
        f"Meaning:   {f'on, with {settings.meaning_model}' if settings.meaning else 'off'}",
        *(f"Warning:   {warning}" for warning in status.index_state.progress.warnings),
        f"Settings:  {home.settings_file}",
        f"Index:     {home.index_file}",
    )
    if status.problem_count:
        terminal.say("", f"Found by name only, or in part ({status.problem_count:,}):")
    for problem in problems:
        where = terminal.place(problem.path, problem.member)
        terminal.say(f"  {where}", f"    {problem.reason}: {problem.message}")
    if (more := status.problem_count - len(problems)) > 0:
        terminal.say(f"  and {more:,} more; --limit shows them")
    if sentence := advice(home, status):
        terminal.note(sentence)


def _activity(home: Home, status: Status) -> str:
    progress = status.index_state.progress
    running = control.is_running(home)
    states = ["paused" if progress.paused else "running"] if running else ["not running"]
    if running and progress.scanning:
        states.append("looking for changes")
    if progress.pending:
        states.append(f"{counted(progress.pending, 'file')} to read")
    if progress.pending_ocr:
        states.append(f"{counted(progress.pending_ocr, 'file')} waiting for OCR")
    if progress.pending_meaning:
        states.append(f"{counted(progress.pending_meaning, 'passage')} to read for meaning")
    return "running, up to date" if states == ["running"] else ", ".join(states)


def _problem_files(home: Home, names: list[str]) -> list[Path]:
    """The problem files at or below these paths. With no paths, all of them."""
    with Index(home.index_file) as index:
        files = {problem.path for problem in index.problems()}
    chosen = set() if names else files
    for name in names:
        place = real_path(name)
        if not (inside := {path for path in files if path.is_relative_to(place)}):
            raise UserError(f'"{name}" is not a problem file, and holds none')
        chosen |= inside
    return sorted(chosen)


def _say_requested(home: Home, as_json: bool, request: dict[str, object], promise: str) -> None:
    running = control.is_running(home)
    if as_json:
        terminal.say_json(request | {"running": running})
    else:
        later = f" when the indexer next runs. To do it now: {APPLICATION} index"
        terminal.say(promise + ("." if running else later))
