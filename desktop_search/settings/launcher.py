"""The program's entries in the system's launcher and in its list of things to start at login."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from desktop_search.common.files import UserFileError, real_path, shown, write_atomically
from desktop_search.common.resources import RESOURCES
from desktop_search.common.system.current import system
from desktop_search.common.system.interface import Program
from desktop_search.settings.home import APPLICATION, HOME_VARIABLE

NAME = "Desktop Search"


def install_launcher() -> list[Path]:
    """Add the program and its icon to this user's launcher. Returns the files written."""
    with _reporting("The launcher entry could not be installed"):
        files = system.launcher_files(this_program())
        for path, content in reversed(files.items()):  # The entry refers to the others.
            write_atomically(path, content)
            if content.startswith(b"#!"):
                path.chmod(0o700)
    return list(files)


def uninstall_launcher() -> list[Path]:
    """Remove the launcher entry, its icon and the start at login. Returns the files removed."""
    with _reporting("The launcher entry could not be removed"):
        program = this_program()
        files = *system.launcher_files(program), system.login_file(program)[0]
        existing = [path for path in files if path.exists()]
        for path in existing:
            path.unlink()
    for folder in (folder for path in existing for folder in path.parents):
        if f"{NAME}.app" in folder.parts:
            with suppress(OSError):  # Remove the app bundle's folders once they are empty.
                folder.rmdir()
    return existing


def set_start_at_login(enabled: bool) -> None:
    with _reporting("Start at login could not be changed"):
        path, content = system.login_file(this_program("--background"))
        if enabled:
            write_atomically(path, content)
        else:
            path.unlink(missing_ok=True)


@contextmanager
def _reporting(failure: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as cause:
        raise UserFileError(f"{failure}: {shown(str(cause))}") from cause


def this_program(*arguments: str) -> Program:
    svg, png = ((RESOURCES / f"icons/{APPLICATION}.{kind}").read_bytes() for kind in ("svg", "png"))
    return Program(NAME, APPLICATION, [*_command(), *arguments], svg, png, RESOURCES / "share")


def _command() -> list[str]:
    """The command that starts this installation and home. -P ignores the current folder."""
    python = system.windowed_python(Path(sys.executable))
    if not (home := os.environ.get(HOME_VARIABLE)):
        return [str(python), "-P", "-m", "desktop_search"]
    # A Windows shortcut cannot set a variable, so Python sets it.
    start = (
        f"import os, runpy; os.environ[{HOME_VARIABLE!a}] = {str(real_path(home))!a}; "
        "runpy.run_module('desktop_search', run_name='__main__')"
    )
    return [str(python), "-P", "-c", start]
