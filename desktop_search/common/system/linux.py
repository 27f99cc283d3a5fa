"""Linux, with a desktop that follows the freedesktop.org specifications."""

import sys

assert sys.platform != "win32"

import os
import re
import shlex
import signal
import warnings
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_search.common.system.hotkey import Hotkey, HotkeyError, Listener, Release
from desktop_search.common.system.interface import Methods, Program, user_folder
from desktop_search.common.system.posix import Posix

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver

BUS_NAME = "local.DesktopSearch"
"""Also the program's id for the portal: GNOME refuses one without a dot."""
_PR_SET_PDEATHSIG = 1
_ESCAPES = str.maketrans({"\\": r"\\", "\n": r"\n", "\r": r"\r", "\t": r"\t"})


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
        """GNOME ignores a search provider in a user's folder, so only a package installs that."""
        data = user_folder("XDG_DATA_HOME", ".local/share")
        runner = f"krunner/dbusplugins/{BUS_NAME}.desktop"
        # D-Bus reads one level of backslashes, and then splits the line as a shell does.
        command = shlex.join([*program.command, "provider"]).translate(_ESCAPES)
        service = f"[D-BUS Service]\nName={BUS_NAME}\nExec={command}\n"
        portal_entry, hidden = _portal_entry(program)
        return {
            data / "applications" / f"{program.identifier}.desktop": _desktop_entry(program),
            data / "icons/hicolor/scalable/apps" / f"{program.identifier}.svg": program.svg_icon,
            data / runner: (program.share_folder / runner).read_bytes(),
            data / f"dbus-1/services/{BUS_NAME}.service": service.encode(),
            portal_entry: hidden,
        }

    def login_file(self, program: Program) -> tuple[Path, bytes]:
        folder = user_folder("XDG_CONFIG_HOME", ".config") / "autostart"
        return folder / f"{program.identifier}.desktop", _desktop_entry(program)

    def grab_hotkey(
        self, hotkey: Hotkey, listener: Listener, display: str, program: Program
    ) -> Release:
        if self.asks_about_hotkeys(display):
            from desktop_search.common.system import portal

            entry, content = _portal_entry(program)
            entry.parent.mkdir(parents=True, exist_ok=True)
            entry.write_bytes(content)
            return portal.grab(hotkey, listener, BUS_NAME)
        if display != "xcb":
            raise HotkeyError("This display has no keys that work everywhere.")
        from desktop_search.common.system import x11

        return x11.grab(hotkey, listener)

    def asks_about_hotkeys(self, display: str) -> bool:
        """Under XWayland, a grab would work only over other X11 programs."""
        is_xwayland = display == "xcb" and os.environ.get("XDG_SESSION_TYPE") == "wayland"
        return display.startswith("wayland") or is_xwayland

    def ask_window(self, address: str, message: bytes, seconds: float) -> bool:
        answered = super().ask_window(address, message, seconds)
        if answered and (startup_id := os.environb.get(b"DESKTOP_STARTUP_ID")):
            with suppress(OSError):  # On Wayland there may be no X server.
                from desktop_search.common.system import x11

                x11.end_startup(startup_id)
        return answered

    def serve_desktop(self, methods: Methods, is_needed: Callable[[], bool]) -> None:
        from desktop_search.common.system import bus_service

        bus_service.serve(BUS_NAME, methods, is_needed)

    def bring_forward(self, window_id: int, display: str) -> None:
        if display == "xcb":
            from desktop_search.common.system import x11

            x11.bring_forward(window_id)


def _call_libc(name: str, *arguments: int) -> None:
    """Does nothing if this C library lacks the function."""
    import ctypes

    if function := getattr(ctypes.CDLL(None), name, None):
        function(*arguments)


def _desktop_entry(program: Program, last_line: str = "") -> bytes:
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
        last_line or f"StartupWMClass={program.identifier}",
    )
    return "".join(f"{line}\n" for line in lines).encode()


def _portal_entry(program: Program) -> tuple[Path, bytes]:
    """The portal accepts only an id that has an entry. This one is not listed in the launcher."""
    folder = user_folder("XDG_DATA_HOME", ".local/share") / "applications"
    return folder / f"{BUS_NAME}.desktop", _desktop_entry(program, "NoDisplay=true")


def _exec_argument(argument: str) -> str:
    """Escapes twice, as the Desktop Entry specification requires: as an argument, then a value."""
    if re.fullmatch(r"[\w./-]+", argument):
        return argument
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%")
    return f'"{quoted.translate(_ESCAPES)}"'
