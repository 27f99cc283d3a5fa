"""Hands files to other applications, and to the file manager."""

import re
import subprocess
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QMimeDatabase, QUrl
from PySide6.QtGui import QDesktopServices

from desktop_search.common.system.current import system
from desktop_search.ui.desktop import entries

PATIENCE_SECONDS = 5

_PAGE_ARGUMENTS = {
    "evince|papers|atril|xreader": "--page-index={page} {path}",
    "okular|zathura": "--page={page} {path}",
    "mupdf|xpdf": "{path} {page}",
    "sumatrapdf": "-page {page} {path}",
    "acrobat|acrord32": "/A page={page} {path}",
    "firefox|chrome|chromium|msedge|microsoft-edge|brave": "{url}",
}
"""How to start each PDF viewer at a page, by a pattern for the name of its program or entry."""


@dataclass(frozen=True, slots=True)
class Application:
    name: str
    open: Callable[[Sequence[Path]], None]


def _start(*command: str | Path) -> None:
    """Start a program that may outlive the window."""
    quiet = subprocess.DEVNULL
    child = subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    )
    threading.Thread(target=child.wait, daemon=True).start()


def _start_for_each(command: Sequence[str], paths: Sequence[Path]) -> None:
    for path in paths:
        _start(*command, path)


def application_at(program: Path) -> Application:
    return Application(program.stem, partial(_start_for_each, system.command_for(str(program))))


def applications_for(paths: Sequence[Path]) -> list[Application]:
    """Those that say they can open all the files. On macOS the user has to browse for one."""
    if system.program_chooser:
        return [Application("Choose an app…", partial(_start_for_each, system.program_chooser))]
    by_name = QMimeDatabase.MatchMode.MatchExtension
    types = {QMimeDatabase().mimeTypeForFile(path.name, by_name).name() for path in paths}
    first, *others = map(entries.entries_for, types)
    suitable = (entry for entry in first if all(entry in each for each in others))
    return [Application(entry.name, entry.launch) for entry in suitable]


def open_at_page(path: Path, page: int) -> bool:
    """Open a PDF at a page, counted from 1. False if the default viewer has no way to do that."""
    url = f"{path.as_uri()}#page={page}"
    with suppress(OSError):
        if program := system.default_program(path):
            if arguments := _page_arguments(program):
                _start(
                    program, *(a.format(page=page, path=path, url=url) for a in arguments.split())
                )
                return True
        elif program is None:
            for entry in entries.entries_for("application/pdf")[:1]:
                if arguments := _page_arguments(entry.file.name, *entry.command.split()):
                    quoted = f'"{url}"'.replace("%", "%%")
                    entry.launch_with(arguments.format(page=page, path="{}", url=quoted), path)
                    return True
    return False


def _page_arguments(*words: str) -> str | None:
    viewer = " ".join(Path(word).name for word in words).lower()
    fitting = (names for names in _PAGE_ARGUMENTS if re.search(names, viewer))
    return _PAGE_ARGUMENTS.get(next(fitting, ""))


def url_of(path: Path) -> QUrl:
    """`QUrl.fromLocalFile` would garble a name that is not in UTF-8."""
    return QUrl.fromEncoded(path.as_uri().encode())


def open_path(path: Path) -> bool:
    """Open it with the default application. Returns whether there is one."""
    return QDesktopServices.openUrl(url_of(path))


def files_as_mime(paths: Sequence[Path]) -> QMimeData:
    """Files as a file manager takes them from the clipboard or a drag."""
    mime = QMimeData()
    mime.setUrls(list(map(url_of, paths)))
    mime.setData(
        "x-special/gnome-copied-files", "\n".join(["copy", *(p.as_uri() for p in paths)]).encode()
    )
    return mime


def select_in_file_manager(paths: Sequence[Path]) -> bool:
    """Whether the file manager showed them, selected. This waits for the answer."""
    if (shown := system.select_in_file_manager(paths)) is not None:
        return shown
    from PySide6.QtDBus import QDBus, QDBusConnection, QDBusMessage

    bus = QDBusConnection.sessionBus()
    service = "org.freedesktop.FileManager1"
    call = QDBusMessage.createMethodCall(
        service, "/org/freedesktop/FileManager1", service, "ShowItems"
    )
    call.setArguments([[path.as_uri() for path in paths], ""])
    reply = bus.call(call, QDBus.CallMode.Block, PATIENCE_SECONDS * 1000)
    return reply.type() == QDBusMessage.MessageType.ReplyMessage
