"""What installing and uninstalling do besides copying files. It runs in the shipped Python.

An installer runs `stop` in the installation that it replaces, so that name must stay.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

INSTALLATION = Path(__file__).resolve().parent
QUIT_SECONDS = 10


def stop() -> None:
    """Ends every process of this installation. The index survives a kill as well."""
    running = [process for process in psutil.process_iter() if _is_ours(process)]
    for process in running:
        with suppress(psutil.Error):
            _ask_to_quit(process)
    # On Windows only the window can be asked. It stops its indexer, and the rest are killed.
    remaining = psutil.wait_procs(running, QUIT_SECONDS)[1]
    for process in remaining:
        with suppress(psutil.Error):
            process.kill()
    psutil.wait_procs(remaining, QUIT_SECONDS)
    if running:
        print("Desktop Search was running, and has been stopped.")


def _is_ours(process: psutil.Process) -> bool:
    with suppress(psutil.Error, OSError):  # It has ended, or it may not be looked at.
        return process.pid != os.getpid() and _program(process).is_relative_to(INSTALLATION)
    return False


if sys.platform == "win32":
    import winreg

    import pywintypes
    import win32api
    import win32con
    import win32gui
    import win32process

    def _program(process: psutil.Process) -> Path:
        """psutil's own way fails under Wine."""
        rights = win32con.PROCESS_QUERY_INFORMATION | win32con.PROCESS_VM_READ
        try:
            handle = win32api.OpenProcess(rights, False, process.pid)
            return Path(win32process.GetModuleFileNameEx(handle, 0)).resolve()
        except pywintypes.error as error:
            raise OSError(error) from error

    def _ask_to_quit(process: psutil.Process) -> None:
        def ask(window: int, _: None) -> None:
            with suppress(pywintypes.error):
                thread, pid = win32process.GetWindowThreadProcessId(window)
                if pid == process.pid and str(win32gui.GetClassName(window)).startswith("Qt"):
                    win32api.PostThreadMessage(thread, win32con.WM_QUIT, 0, 0)

        win32gui.EnumWindows(ask, None)

    def _set_on_path(wanted: bool) -> None:
        """NSIS cannot do this: it would lose a PATH of over 1,024 characters."""
        ours = INSTALLATION / "bin"
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
            try:
                value, kind = winreg.QueryValueEx(key, "Path")
            except FileNotFoundError:
                value, kind = "", winreg.REG_EXPAND_SZ
            folders = [folder for folder in value.split(";") if folder and Path(folder) != ours]
            if wanted:
                folders.append(str(ours))
            winreg.SetValueEx(key, "Path", 0, kind, ";".join(folders))

    STEPS: dict[str, Callable[[], None]] = {
        "add-to-path": lambda: _set_on_path(True),
        "remove-from-path": lambda: _set_on_path(False),
    }

else:
    import pwd

    def _program(process: psutil.Process) -> Path:
        return Path(process.exe())

    def _ask_to_quit(process: psutil.Process) -> None:
        process.terminate()

    def remove_every_users_entries() -> None:
        """Each user's files are handled with that user's rights, never with root's."""
        for user in pwd.getpwall():
            if os.path.isdir(os.path.join(user.pw_dir, ".config/desktop-search")):
                subprocess.run(
                    [sys.executable, "-B", __file__, "remove-entries"],
                    user=user.pw_uid,
                    group=user.pw_gid,
                    extra_groups=[],
                    cwd="/",
                    env={"HOME": user.pw_dir},
                )
        print(
            "Each user's index holds the text of their files, and has not been deleted. It is in\n"
            "~/.local/share/desktop-search, and the settings are in ~/.config/desktop-search."
        )

    def remove_entries() -> None:
        """The start at login and the like, unless they start a copy of the program elsewhere."""
        from desktop_search.common.system.current import system
        from desktop_search.settings.launcher import this_program

        program = this_program()
        for path in (system.login_file(program)[0], *system.launcher_files(program)):
            with suppress(FileNotFoundError):
                if os.fsencode(sys.executable) in path.read_bytes():
                    path.unlink()

    STEPS: dict[str, Callable[[], None]] = {
        "remove-every-users-entries": remove_every_users_entries,
        "remove-entries": remove_entries,
    }


if __name__ == "__main__":
    {"stop": stop, **STEPS}[sys.argv[1]]()
