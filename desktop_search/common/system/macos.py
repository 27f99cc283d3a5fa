"""macOS. This module also loads on Linux, where the tests check the files that it writes."""

import sys

assert sys.platform != "win32"

import errno
import fcntl
import os
import shlex
import struct
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from desktop_search.common.system.hotkey import Hotkey, HotkeyError, Listener, Release
from desktop_search.common.system.interface import AnyPath, Program
from desktop_search.common.system.posix import Posix

_QUARANTINE = "com.apple.quarantine"
_MODIFIERS = {"Ctrl": 0x100, "Shift": 0x200, "Alt": 0x800, "Meta": 0x1000}
_F_GETPATH = 50
_MAXPATHLEN = 1024


class MacOS(Posix):
    reports_lost_events = False  # Watchdog drops FSEvents' "must scan subdirectories" event.
    tesseract_folders = "/opt/homebrew/bin:/usr/local/bin:/opt/local/bin"
    tesseract_installation = "brew install tesseract"
    has_dock = True
    programs_folder = Path("/Applications")

    def real_path(self, path: AnyPath) -> str:
        """The disk ignores letter case and Unicode form, but events use its own spelling."""
        real = Path(os.path.realpath(path))
        for folder in (real, *real.parents):
            if spelling := _spelling_on_disk(folder):
                return str(spelling / real.relative_to(folder))
        return str(real)

    def denial_advice(self, error: OSError) -> str:
        if error.errno != errno.EPERM:  # Ordinary permissions give EACCES.
            return ""
        return (
            " In System Settings › Privacy & Security › Files & Folders, or Full Disk Access,"
            " allow Desktop Search, or the terminal that starts it."
        )

    def mark_untrusted(self, path: Path) -> None:
        # The flags are those that a browser sets on a download.
        quarantine = f"0081;{int(time.time()):08x};Desktop Search;"
        _xattr("-w", _QUARANTINE, quarantine, path)

    def is_untrusted(self, path: Path) -> bool:
        return _xattr("-p", _QUARANTINE, path)

    def select_in_file_manager(self, paths: Sequence[Path]) -> bool:
        return subprocess.run(["/usr/bin/open", "-R", *paths], check=False).returncode == 0

    def command_for(self, program: str) -> tuple[str, ...]:
        return "/usr/bin/open", "-a", program

    def default_program(self, path: Path) -> str:
        return ""

    def launcher_files(self, program: Program) -> dict[Path, bytes]:
        import plistlib

        contents = Path.home() / "Applications" / f"{program.name}.app" / "Contents"
        icon = contents / "Resources" / f"{program.identifier}.icns"
        script = contents / "MacOS" / program.identifier
        machine = os.uname().machine
        bundle = {
            "CFBundleName": program.name,
            "CFBundleIdentifier": f"local.{program.identifier}",
            "CFBundlePackageType": "APPL",
            "CFBundleExecutable": script.name,
            "CFBundleIconFile": icon.name,
            # Without these, an app that is a script starts under Rosetta, where arm64 wheels fail.
            "LSArchitecturePriority": [machine],
            "LSRequiresNativeExecution": machine == "arm64",
        }
        png = program.png_icon
        return {
            contents / "Info.plist": plistlib.dumps(bundle),
            icon: struct.pack(">4sI4sI", b"icns", len(png) + 16, b"ic08", len(png) + 8) + png,
            script: os.fsencode(f'#!/bin/sh\nexec {shlex.join(program.command)} "$@"\n'),
        }

    def login_file(self, program: Program) -> tuple[Path, bytes]:
        import plistlib

        label = f"local.{program.identifier}"
        agent = {"Label": label, "ProgramArguments": program.command, "RunAtLoad": True}
        return Path.home() / "Library/LaunchAgents" / f"{label}.plist", plistlib.dumps(agent)

    def grab_hotkey(
        self, hotkey: Hotkey, listener: Listener, display: str, program: Program
    ) -> Release:
        """macOS does not tell whether another program has the key."""
        from quickmachotkey import constants, quickHotKey

        if hotkey.modifiers and not {"Ctrl", "Meta"} & {*hotkey.modifiers}:
            raise HotkeyError("On macOS, the key needs Command or Control.")
        name = f"kVK_ANSI_{hotkey.key}" if len(hotkey.key) == 1 else f"kVK_{hotkey.key}"
        register = quickHotKey(
            virtualKey=getattr(constants, name), modifierMask=hotkey.mask(_MODIFIERS)
        )
        release: Release = register(lambda: listener.pressed("")).unregister
        return release


def _xattr(*arguments: AnyPath) -> bool:
    """Whether it succeeded. On macOS, Python has no functions for extended attributes."""
    return not subprocess.run(["/usr/bin/xattr", *arguments], capture_output=True).returncode


def _spelling_on_disk(folder: Path) -> Path | None:
    """None unless it is a folder that can be opened."""
    try:
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            answer = fcntl.fcntl(descriptor, _F_GETPATH, bytes(_MAXPATHLEN))
        finally:
            os.close(descriptor)
    except OSError:
        return None
    return Path(os.fsdecode(answer.partition(b"\0")[0]))
