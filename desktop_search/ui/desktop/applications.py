"""Hands files to other applications, and to the file manager."""

import configparser
import os
import re
import shlex
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QMimeData, QMimeDatabase, QStandardPaths, QUrl
from PySide6.QtGui import QDesktopServices

from desktop_search.common.system.current import system

PATIENCE_SECONDS = 5

_PAGE_ARGUMENTS = {
    "evince|papers|atril|xreader": ["--page-index={page}", "{path}"],
    "okular|zathura": ["--page={page}", "{path}"],
    "mupdf|xpdf": ["{path}", "{page}"],
    "sumatrapdf": ["-page", "{page}", "{path}"],
    "acrobat|acrord32": ["/A", "page={page}", "{path}"],
    "firefox|chrome|chromium|msedge|brave": ["{url}#page={page}"],
}
"""How to start each PDF viewer at a page, by a pattern for its program's name."""


@dataclass(frozen=True, slots=True)
class Application:
    name: str
    command: tuple[str, ...]
    """With the field codes of a desktop entry: %f or %u for one file, and %F or %U for all."""

    def open(self, paths: Sequence[Path]) -> None:
        takes_all = "%F" in self.command or "%U" in self.command
        for group in [paths] if takes_all else [[path] for path in paths]:
            _start([part for word in self.command for part in _expanded(word, group)])


def _expanded(word: str, paths: Sequence[Path]) -> list[str]:
    if word in ("%F", "%U"):  # The specification allows a local path in place of a URL.
        return list(map(str, paths))
    values = {"%f": str(paths[0]), "%u": str(paths[0]), "%%": "%"}
    text = re.sub("%.", lambda code: values.get(code[0], ""), word)
    return [text] if text else []


def _start(command: Sequence[str]) -> None:
    """Start a program that may outlive the window."""
    quiet = subprocess.DEVNULL
    child = subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
    )
    threading.Thread(target=child.wait, daemon=True).start()


def application_at(program: Path) -> Application:
    return Application(program.stem, system.command_for(str(program).replace("%", "%%")))


def applications_for(paths: Sequence[Path]) -> list[Application]:
    """Those that say they can open all the files. On macOS the user has to browse for one."""
    if system.program_chooser:
        return [Application("Choose an app…", system.program_chooser)]
    types = {
        QMimeDatabase().mimeTypeForFile(path.name, QMimeDatabase.MatchMode.MatchExtension).name()
        for path in paths
    }
    families = [_family(name) for name in types]
    suitable = (
        app for _, app, opens in _desktop_entries() if all(opens & each for each in families)
    )
    return sorted(suitable, key=lambda app: app.name.casefold())


def _family(name: str) -> set[str]:
    mime = QMimeDatabase().mimeTypeForName(name)
    return {name, *mime.aliases(), *mime.allAncestors()}


def _desktop_entries() -> Iterator[tuple[str, Application, set[str]]]:
    """The id, application and MIME types of each installed desktop entry that opens files."""
    folders = QStandardPaths.standardLocations(QStandardPaths.StandardLocation.ApplicationsLocation)
    # The user's own folder comes first, and its entries hide the system's.
    files = {f.name: f for folder in reversed(folders) for f in Path(folder).glob("*.desktop")}
    for name, file in files.items():
        parser = configparser.ConfigParser(interpolation=None, strict=False)
        with suppress(configparser.Error, KeyError, ValueError):
            parser.read(file, "utf-8")
            entry = parser["Desktop Entry"]
            if not (entry.getboolean("Hidden") or entry.getboolean("Terminal")):
                command = shlex.split(entry["Exec"].replace("\\\\", "\\"))
                if not re.search("%[fFuU]", entry["Exec"]):
                    command.append("%f")
                yield (
                    name,
                    Application(entry["Name"], tuple(command)),
                    set(entry["MimeType"].split(";")),
                )


def _pdf_viewer(path: Path) -> str:
    """The program that opens a PDF by default, or "" if that is not known."""
    if (program := system.default_program(path)) is not None:
        return program
    query = ["xdg-mime", "query", "default", "application/pdf"]
    default = os.fsdecode(
        subprocess.run(query, capture_output=True, timeout=PATIENCE_SECONDS, check=False).stdout
    ).strip()
    return next((app.command[0] for name, app, _ in _desktop_entries() if name == default), "")


def open_at_page(path: Path, page: int) -> bool:
    """Open a PDF at a page, counted from 1. False if the default viewer has no way to do that."""
    with suppress(OSError, subprocess.TimeoutExpired):
        program = _pdf_viewer(path)
        for names, arguments in _PAGE_ARGUMENTS.items():
            if re.search(names, Path(program).name.lower()):
                _start(
                    [
                        program,
                        *(a.format(page=page, path=path, url=path.as_uri()) for a in arguments),
                    ]
                )
                return True
    return False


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
