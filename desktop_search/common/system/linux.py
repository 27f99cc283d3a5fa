"""Linux, with a desktop that follows the freedesktop.org specifications."""

import sys

assert sys.platform != "win32"

import os
import re
import signal
import warnings
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_search.common.system.interface import Program, user_folder
from desktop_search.common.system.posix import Posix

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver

_PR_SET_PDEATHSIG = 1


class Linux(Posix):
    # On AMD's Zen 4, NumPy's AVX-512 sort takes five times as long as its AVX2 sort.
    disabled_cpu_features = "X86_V4" if os.uname().machine == "x86_64" else ""
    tesseract_installation = "sudo apt install tesseract-ocr"

    def observer(self) -> "BaseObserver":
        from watchdog.observers.inotify_move_event_grouper import InotifyMoveEventGrouper

        # Watchdog holds all events this long to pair the halves of a move. We need no pairs.
        InotifyMoveEventGrouper.delay = 0.05
        # It warns when it loses track of a moved folder, which `Watcher.take_reshaped` handles.
        warnings.filterwarnings("ignore", "Callback with id", RuntimeWarning)
        return super().observer()

    def end_with_parent(self, wanted: bool) -> None:
        _call_libc("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL if wanted else 0)

    def trim_heap(self) -> None:
        _call_libc("malloc_trim", 0)

    def qt_environment(self) -> dict[str, str]:
        """PySide6 has no plugin for the fcitx input method, but fcitx also serves IBus's portal."""
        changes = {
            name: re.sub("fcitx5?", "ibus", modules)
            for name in ("QT_IM_MODULE", "QT_IM_MODULES")
            if "fcitx" in (modules := os.environ.get(name, ""))
        }
        # Without the portal, Qt's plugin turns itself off unless ibus-daemon is installed.
        return changes and changes | {"IBUS_USE_PORTAL": "1"}

    def folder_for_copies(self, usual: Path) -> Path:
        """A snap can read neither /tmp nor a hidden folder at the top of the home folder."""
        if not (Path.home() / "snap").is_dir():
            return usual
        return Path.home() / f"desktop-search-copies-{zlib.crc32(bytes(usual)):08x}"

    def launcher_files(self, program: Program) -> dict[Path, bytes]:
        data = user_folder("XDG_DATA_HOME", ".local/share")
        return {
            data / "applications" / f"{program.identifier}.desktop": _desktop_entry(program),
            data / "icons/hicolor/scalable/apps" / f"{program.identifier}.svg": program.svg_icon,
        }

    def login_file(self, program: Program) -> tuple[Path, bytes]:
        folder = user_folder("XDG_CONFIG_HOME", ".config") / "autostart"
        return folder / f"{program.identifier}.desktop", _desktop_entry(program)


def _call_libc(name: str, *arguments: int) -> None:
    """Does nothing if this C library lacks the function."""
    import ctypes

    if function := getattr(ctypes.CDLL(None), name, None):
        function(*arguments)


def _desktop_entry(program: Program) -> bytes:
    lines = (
        "[Desktop Entry]",
        "Type=Application",
        f"Name={program.name}",
        "Comment=Search inside your own files",
        f"Exec={' '.join(map(_exec_argument, program.command))}",
        f"Icon={program.identifier}",
        "Terminal=false",
        "Categories=Utility;FileTools;",
        "Keywords=find;files;documents;mail;",
        "StartupNotify=true",  # Else GLib hands over no Wayland activation token.
        f"StartupWMClass={program.identifier}",
    )
    return "".join(f"{line}\n" for line in lines).encode()


def _exec_argument(argument: str) -> str:
    """Escapes twice, as the Desktop Entry specification requires: as an argument, then a value."""
    if re.fullmatch(r"[\w./-]+", argument):
        return argument
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%")
    escapes = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})
    return f'"{quoted.translate(escapes)}"'
