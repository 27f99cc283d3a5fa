"""What pip cannot install: Qt's system libraries, a font, tesseract and Python's venv module."""

from __future__ import annotations

import ctypes
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

# Each library that Qt links to, with the Debian package that has it.
QT_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libbrotlidec.so.1": "libbrotli1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libgssapi_krb5.so.2": "libgssapi-krb5-2",
    "libxkbcommon.so.0": "libxkbcommon0",
}
X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def say(message: str) -> None:
    """Standard output is kept for the program's own results."""
    print(message, file=sys.stderr, flush=True)


def missing_for_venv() -> dict[str, str]:
    """Like the other `missing_` functions, gives each thing's name and its Debian package."""
    if importlib.util.find_spec("ensurepip"):
        return {}
    return {"Python's venv module": f"python3.{sys.version_info.minor}-venv"}


def missing_for_window() -> dict[str, str]:
    if sys.platform != "linux":
        return {}
    libraries = {**QT_LIBRARIES, **X11_LIBRARIES}
    missing = {name: package for name, package in libraries.items() if not _loads(name)}
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        missing["a font"] = "fonts-dejavu-core"
    if not shutil.which("gio"):
        missing["gio, for Open with"] = "libglib2.0-bin"
    return missing


def missing_for_ocr() -> dict[str, str]:
    return {} if shutil.which("tesseract") else {"tesseract": "tesseract-ocr"}


def missing_for_tests() -> dict[str, str]:
    """With those for a private D-Bus session and X server, where the hotkey is tested."""
    programs = {"dbus-daemon": "dbus-daemon", "Xvfb": "xvfb", "xdotool": "xdotool"}
    wanted = programs.items() if sys.platform == "linux" else ()
    missing = {name: package for name, package in wanted if not shutil.which(name)}
    return {**missing_for_window(), **missing_for_ocr(), **missing}


def install(missing: dict[str, str]) -> None:
    """Say what is missing and, on Debian and Ubuntu, install it: as root, or after asking.

    A refusal or a failure is not fatal, since much of the program works without these.
    """
    if not missing:
        return
    say(f"Missing from this system: {', '.join(missing)}.")
    if not _is_debian():
        say("Install that with your system's package manager.")
        return
    packages = list(missing.values())
    by_hand = f"To install that, run as root: apt-get install {' '.join(packages)}"
    if os.geteuid() == 0:
        prefix = []
    elif shutil.which("sudo") and _agrees(f"Install {' '.join(packages)} with sudo?"):
        prefix = ["sudo"]
    else:
        say(by_hand)
        return
    apt = [*prefix, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    run_aside([*apt, "update"])  # One broken source fails this, and the others still serve.
    if not run_aside([*apt, "install", "-y", "--no-install-recommends", *packages]):
        say(f"The installation failed. {by_hand}")


def run_aside(command: list[str]) -> bool:
    """Run a step of the set-up, leaving standard input and output to the program."""
    return subprocess.call(command, stdin=subprocess.DEVNULL, stdout=sys.stderr) == 0


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _is_debian() -> bool:
    if sys.platform != "linux":
        return False
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return False
    return bool({"debian", "ubuntu"} & {release["ID"], *release.get("ID_LIKE", "").split()})


def _agrees(question: str) -> bool:
    if not sys.stdin.isatty():
        return False
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
