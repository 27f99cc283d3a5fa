"""`status`: the folders, the indexer's progress and the problem files; retrying and rebuilding."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from desktop_search.cli import terminal
from desktop_search.cli.arguments import count
from desktop_search.common.errors import UserError
from desktop_search.common.files import real_path
from desktop_search.common.wording import counted
from desktop_search.service import Service
from desktop_search.settings.home import APPLICATION, Home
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
        "--rebuild", action="store_true", help="read every file again; offline text is kept"
    )


def run(arguments: Namespace, home: Home) -> None:
    with Service(home) as service:
        if arguments.rebuild or arguments.retry is not None:
            _request(service, arguments)
        elif arguments.json:
            say_json_status(service, arguments.limit)
        else:
            _say_status(service, PROBLEMS_SHOWN if arguments.limit is None else arguments.limit)


def say_json_status(service: Service, limit: int | None = None) -> None:
    from desktop_search.replies import index_reply

    terminal.say_json(index_reply(service.home, *service.status(limit), service.is_indexing()))


def _say_status(service: Service, limit: int) -> None:
    status, problems = service.status(limit)
    home, settings = service.home, service.settings()
    for folder in status.folders:
        offline = ", offline" if folder.offline else ""
        terminal.say(f"{folder.path}  ({counted(folder.documents, 'document')}{offline})")
    if status.folders:
        terminal.say("")
    terminal.say(
        f"Indexed:   {counted(status.documents, 'document')} in {counted(status.files, 'file')}",
        f"Indexer:   {_activity(service, status)}",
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
    if sentence := service.advice():
        terminal.note(sentence)


def _activity(service: Service, status: Status) -> str:
    progress = status.index_state.progress
    running = service.is_indexing()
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


def _problem_files(service: Service, names: list[str]) -> list[Path]:
    """The problem files at or below these paths. With no paths, all of them."""
    files = {problem.path for problem in service.status()[1]}
    chosen = set() if names else files
    for name in names:
        place = real_path(name)
        if not (inside := {path for path in files if path.is_relative_to(place)}):
            raise UserError(f'"{name}" is not a problem file, and holds none')
        chosen |= inside
    return sorted(chosen)


def _request(service: Service, arguments: Namespace) -> None:
    from desktop_search.indexer import control

    service.refuse_newer_index()
    request: dict[str, object]
    if arguments.rebuild:
        control.request_rebuild(service.home)
        request, promise = {"rebuild": True}, "The index will be rebuilt"
    else:
        paths = _problem_files(service, arguments.retry)
        control.request_retry(service.home, paths if arguments.retry else None)
        request, promise = {"retry": paths}, f"{counted(len(paths), 'file')} will be read again"
    running = service.is_indexing()
    if arguments.json:
        terminal.say_json(request | {"running": running})
    else:
        later = f" when the indexer next runs. To do it now: {APPLICATION} index"
        terminal.say(promise + ("." if running else later))
