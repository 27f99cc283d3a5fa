"""Sets up .venv, then starts a program in it. scripts/run and scripts/test call this.

An older Python can run this file far enough to find a newer one.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

import system_packages as system

OLDEST_PYTHON = (3, 11)
ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
PINS = ROOT / "constraints.txt"


def run(arguments: list[str]) -> NoReturn:
    set_up = not is_current("run")
    opens_window = not arguments or arguments[0].startswith(("--query", "--quick"))
    if set_up or opens_window:
        system.install(system.missing_for_window())
    if set_up:
        # onnxruntime has no wheel for some systems, nor has the OpenCV that rapidocr asks for.
        install(f"{ROOT}[meaning,ocr]", f"{ROOT}[meaning]", str(ROOT), serves=["run"])
    become([str(PROGRAMS / "desktop-search"), *arguments])


def test(arguments: list[str]) -> NoReturn:
    system.install(system.missing_for_tests())
    if not is_current("test"):
        install(f"{ROOT}[dev]", serves=["run", "test"])
    os.chdir(ROOT)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["PATH"] = os.pathsep.join([str(PROGRAMS), *os.get_exec_path()])
    become([str(PYTHON), "-m", "pytest", *(arguments or ["-n", "auto"])])


def fingerprint() -> str:
    """A hash of what the set-up depends on: the checkout's path, pyproject.toml and the pins."""
    inputs = [os.fsencode(ROOT), (ROOT / "pyproject.toml").read_bytes(), PINS.read_bytes()]
    return hashlib.sha256(b"\0".join(inputs)).hexdigest()


def stamp(purpose: str) -> Path:
    return VENV / f"ready-to-{purpose}"


def is_current(purpose: str) -> bool:
    file = stamp(purpose)
    return PYTHON.exists() and file.exists() and file.read_text() == fingerprint()


def install(*choices: str, serves: list[str]) -> None:
    """Installs the first of these that pip can."""
    system.say(f"Setting up {VENV}")
    pip = [str(PYTHON), "-m", "pip", "--disable-pip-version-check"]
    if not PYTHON.exists() or subprocess.run([*pip, "--version"], capture_output=True).returncode:
        system.install(system.missing_for_venv())
        if not system.run_aside([sys.executable, "-m", "venv", "--clear", str(VENV)]):
            sys.exit(f"Could not create {VENV}.")
    for file in VENV.glob(stamp("*").name):
        file.unlink()
    options = ["--quiet", "--only-binary", ":all:", "--constraint", str(PINS)]
    if not any(system.run_aside([*pip, "install", *options, "--editable", c]) for c in choices):
        sys.exit("Could not install the libraries: pip gives the reason above.")
    for purpose in serves:
        stamp(purpose).write_text(fingerprint())


def become(command: list[str]) -> NoReturn:
    """Replaces this process with a program, so that it gets the signals and sets the status."""
    if os.name == "nt":  # There, exec would return to the prompt at once.
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def require_python() -> None:
    if sys.version_info >= OLDEST_PYTHON:
        return
    for minor in range(OLDEST_PYTHON[1], 20):
        if newer := shutil.which(f"python3.{minor}"):
            become([newer, *sys.argv])
    sys.exit(f"Desktop Search needs Python 3.{OLDEST_PYTHON[1]} or later: set PYTHON to its path.")


if __name__ == "__main__":
    require_python()
    actions = {"run": run, "test": test}
    if len(sys.argv) < 2 or sys.argv[1] not in actions:
        sys.exit("usage: launch.py run|test [ARGUMENT...]")
    try:
        actions[sys.argv[1]](sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)
