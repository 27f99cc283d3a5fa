"""Linux's desktop entries. GLib's `gio` command chooses and starts them, as the desktop would."""

import os
import re
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QStandardPaths

_FILE_ARGUMENT = re.compile(r"(@@u? )?%[fFuU]( @@)?")
"""Flatpak puts @@ around the files that it passes into its sandbox."""


@dataclass(frozen=True, slots=True)
class Entry:
    file: Path
    name: str
    command: str

    def launch(self, paths: Sequence[Path]) -> None:
        """`gio` ends as soon as the program has started. The program may outlive the window."""
        command, null = ["gio", "launch", str(self.file), *map(str, paths)], subprocess.DEVNULL
        if subprocess.call(command, stdin=null, stdout=null, stderr=null, start_new_session=True):
            raise OSError(f"The desktop could not launch {self.file.name}.")

    def launch_with(self, arguments: str, path: Path) -> None:
        """Launch a copy of the entry that has these arguments. In them, {} stands for the file."""
        command = self.command if _FILE_ARGUMENT.search(self.command) else f"{self.command} %f"
        command = _FILE_ARGUMENT.sub(lambda file: arguments.replace("{}", file[0]), command, 1)
        with tempfile.TemporaryDirectory() as folder:
            text = re.sub(r"(?m)^Exec *=.*", lambda _: f"Exec={command}", _read(self.file))
            (copy := Path(folder, self.file.name)).write_text(text, "utf-8")
            replace(self, file=copy).launch([path] if "{}" in arguments else [])


def entries_for(mime_type: str) -> list[Entry]:
    """Those that open the type, with the default first. Without `gio` there are none."""
    try:
        listing = subprocess.check_output(
            ["gio", "mime", mime_type], env=os.environ | {"LC_ALL": "C"}, stderr=subprocess.DEVNULL
        )
    except (OSError, subprocess.CalledProcessError):
        return []
    files = _files_by_id()
    ids = dict.fromkeys(re.findall(r"(?m)(?:^\t|: )(.+\.desktop)$", os.fsdecode(listing)))
    return [_entry(files[each]) for each in ids if each in files]


def _files_by_id() -> dict[str, Path]:
    """The user's own entries hide the system's. The id of kde/a.desktop is kde-a.desktop."""
    folders = QStandardPaths.standardLocations(QStandardPaths.StandardLocation.ApplicationsLocation)
    return {
        "-".join(file.relative_to(folder).parts): file
        for folder in reversed(folders)
        for file in Path(folder).rglob("*.desktop")
    }


def _entry(file: Path) -> Entry:
    """The first group of the file is the application's own, so the first of each key counts."""
    values = dict(reversed(re.findall(r"(?m)^(Name|Exec) *= *(.*)", _read(file))))
    return Entry(file, values.get("Name", file.stem), values.get("Exec", ""))


def _read(file: Path) -> str:
    return file.read_text("utf-8", "replace")
