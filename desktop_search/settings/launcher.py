"""The program's entries in the system's launcher and in its list of things to start at login."""

import os
import plistlib
import re
import shlex
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from desktop_search.common.files import UserFileError, real_path, shown, write_atomically
from desktop_search.common.resources import RESOURCES
from desktop_search.settings.home import APPLICATION, HOME_VARIABLE

NAME = "Desktop Search"
SYSTEM = sys.platform

# The values arrive in the environment, so that none of them is ever parsed as PowerShell.
_SHORTCUT_SCRIPT = (
    "$link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:LINK_PATH);"
    " $link.TargetPath = $env:LINK_TARGET; $link.Arguments = $env:LINK_ARGUMENTS;"
    " $link.IconLocation = $env:LINK_ICON; $link.Save()"
)


def install_launcher() -> list[Path]:
    """Add the program and its icon to this user's launcher. Returns the files written."""
    entry, icon, *rest = written = _launcher_files()
    command = _command()
    with _reporting("The launcher entry could not be installed"):
        write_atomically(icon, _icon(icon.suffix))
        if SYSTEM == "win32":
            _write_shortcut(entry, command)
        elif SYSTEM == "darwin":
            (script,) = rest
            write_atomically(script, os.fsencode(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n'))
            script.chmod(0o700)
            bundle = {
                "CFBundleName": NAME,
                "CFBundleIdentifier": f"local.{APPLICATION}",
                "CFBundlePackageType": "APPL",
                "CFBundleExecutable": script.name,
                "CFBundleIconFile": icon.name,
            }
            write_atomically(entry, plistlib.dumps(bundle))
        else:
            write_atomically(entry, _desktop_entry(command))
    return written


def uninstall_launcher() -> list[Path]:
    """Remove the launcher entry, its icon and the start at login. Returns the files removed."""
    existing = [path for path in (*_launcher_files(), _login_file()) if path.exists()]
    with _reporting("The launcher entry could not be removed"):
        for path in existing:
            path.unlink()
    for folder in (folder for path in existing for folder in path.parents):
        if f"{NAME}.app" in folder.parts:
            with suppress(OSError):  # Remove the app bundle's folders once they are empty.
                folder.rmdir()
    return existing


def set_start_at_login(enabled: bool) -> None:
    path = _login_file()
    command = [*_command(), "--background"]
    with _reporting("Start at login could not be changed"):
        if not enabled:
            path.unlink(missing_ok=True)
        elif SYSTEM == "win32":
            _write_shortcut(path, command)
        elif SYSTEM == "darwin":
            agent = {"Label": path.stem, "ProgramArguments": command, "RunAtLoad": True}
            write_atomically(path, plistlib.dumps(agent))
        else:
            write_atomically(path, _desktop_entry(command))


@contextmanager
def _reporting(failure: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, subprocess.SubprocessError) as cause:
        raise UserFileError(f"{failure}: {shown(str(cause))}") from cause


def _command() -> list[str]:
    """The command that starts this installation and home. -P ignores the current folder."""
    python = Path(sys.executable)
    if SYSTEM == "win32":
        python = python.with_name("pythonw.exe")
    if not (home := os.environ.get(HOME_VARIABLE)):
        return [str(python), "-P", "-m", "desktop_search"]
    # A Windows shortcut cannot set a variable, so Python sets it.
    start = (
        f"import os, runpy; os.environ[{HOME_VARIABLE!a}] = {str(real_path(home))!a}; "
        "runpy.run_module('desktop_search', run_name='__main__')"
    )
    return [str(python), "-P", "-c", start]


def _place(variable: str, usual: str) -> Path:
    value = os.environ.get(variable, "")
    return Path(value) if os.path.isabs(value) else Path.home() / usual


def _launcher_files() -> list[Path]:
    """The entry, the icon, and on macOS the script."""
    if SYSTEM == "win32":
        roaming = _place("APPDATA", "AppData/Roaming")
        menu = roaming / "Microsoft/Windows/Start Menu/Programs"
        return [menu / f"{NAME}.lnk", roaming / APPLICATION / f"{APPLICATION}.ico"]
    if SYSTEM == "darwin":
        contents = Path.home() / "Applications" / f"{NAME}.app" / "Contents"
        icon = contents / "Resources" / f"{APPLICATION}.icns"
        return [contents / "Info.plist", icon, contents / "MacOS" / APPLICATION]
    data = _place("XDG_DATA_HOME", ".local/share")
    icon = data / "icons/hicolor/scalable/apps" / f"{APPLICATION}.svg"
    return [data / "applications" / f"{APPLICATION}.desktop", icon]


def _login_file() -> Path:
    if SYSTEM == "win32":
        entry = _launcher_files()[0]
        return entry.parent / "Startup" / entry.name
    if SYSTEM == "darwin":
        return Path.home() / "Library/LaunchAgents" / f"local.{APPLICATION}.plist"
    return _place("XDG_CONFIG_HOME", ".config") / "autostart" / f"{APPLICATION}.desktop"


def _icon(suffix: str) -> bytes:
    """Both .ico and .icns can hold a 256-pixel PNG behind a short header."""
    icons = RESOURCES / "icons"
    if suffix == ".svg":
        return (icons / f"{APPLICATION}.svg").read_bytes()
    png = (icons / f"{APPLICATION}.png").read_bytes()
    if suffix == ".ico":
        return struct.pack("<3H4B2H2I", 0, 1, 1, 0, 0, 0, 0, 1, 32, len(png), 22) + png
    return struct.pack(">4sI4sI", b"icns", len(png) + 16, b"ic08", len(png) + 8) + png


def _desktop_entry(command: list[str]) -> bytes:
    lines = (
        "[Desktop Entry]",
        "Type=Application",
        f"Name={NAME}",
        "Comment=Search inside your own files",
        f"Exec={' '.join(map(_exec_argument, command))}",
        f"Icon={APPLICATION}",
        "Terminal=false",
        "Categories=Utility;FileTools;",
        "Keywords=find;files;documents;mail;",
        f"StartupWMClass={APPLICATION}",
    )
    return "".join(f"{line}\n" for line in lines).encode()


def _exec_argument(argument: str) -> str:
    """Escapes twice, as the Desktop Entry specification requires: as an argument, then a value."""
    if re.fullmatch(r"[\w./-]+", argument):
        return argument
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%")
    escapes = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
    return f'"{quoted.translate(escapes)}"'


def _write_shortcut(path: Path, command: list[str]) -> None:
    icon = _launcher_files()[1]
    path.parent.mkdir(parents=True, exist_ok=True)
    values = {
        "LINK_PATH": str(path),
        "LINK_TARGET": command[0],
        "LINK_ARGUMENTS": subprocess.list2cmdline(command[1:]),
        "LINK_ICON": f"{icon if icon.exists() else command[0]},0",
    }
    subprocess.run(
        ["powershell", "-NoProfile", "-NonInteractive", "-Command", _SHORTCUT_SCRIPT],
        env=os.environ | values,
        capture_output=True,
        check=True,
        timeout=30,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
