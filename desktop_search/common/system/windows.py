"""Windows 10 and later, through pywin32."""

import sys

assert sys.platform == "win32"

import io
import msvcrt
import os
import stat
import struct
import subprocess
import time
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NoReturn

import pywintypes
import win32file

from desktop_search.common.system.hotkey import Hotkey, Listener, Release
from desktop_search.common.system.interface import AnyPath, Program, System, user_folder
from desktop_search.common.system.reopened_file import ReopenedFile

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver

REPLACE_SECONDS = 10.0
_BUFFER_BYTES = 128 * 1024
_EVENT_SECONDS = 0.1
_VERBATIM = "\\\\?\\"
_SHARE_ALL = win32file.FILE_SHARE_READ | win32file.FILE_SHARE_WRITE | win32file.FILE_SHARE_DELETE
_SW_SHOW = 5
_ANY_PROCESS = -1
_IN_USE = (32, 33)  # ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION
_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 4
_IOCTL_STORAGE_QUERY_PROPERTY = 0x2D1400
_EJECTABLE_BUSES = (4, 7, 12)  # FireWire, USB, SD


class Windows(System):
    locks_open_files = True
    creation_flags = subprocess.CREATE_NO_WINDOW
    pipe_encoding = "utf-8"  # Python would use the ANSI code page, which lacks most characters.
    tesseract_folders = r"C:\Program Files\Tesseract-OCR"
    tesseract_installation = "winget install UB-Mannheim.TesseractOCR"
    paths_are_bytes = False
    programs_folder = Path(os.environ.get("PROGRAMFILES", "C:/Program Files"))
    program_chooser = ("openwith.exe",)

    def native(self, path: AnyPath) -> str:
        """Without this prefix, a path ends at 260 characters, and loses a last dot or space."""
        text = os.fspath(path).replace("/", "\\")
        if text.startswith((_VERBATIM, "\\\\.\\")) or "\\..\\" in text:
            return text
        if text.startswith("\\\\"):
            return f"{_VERBATIM}UNC{text[1:]}"
        return _VERBATIM + text if text[1:3] == ":\\" else text

    def open_for_reading(self, path: AnyPath) -> IO[bytes]:
        return io.BufferedReader(ReopenedFile(os.fspath(path), self._open_shared), _BUFFER_BYTES)

    def _open_shared(self, path: str, flags: int) -> int:
        try:
            handle = _open_handle(self.native(path), win32file.GENERIC_READ)
        except pywintypes.error as error:
            raise OSError(0, error.strerror.rstrip("."), path, error.winerror) from None
        return msvcrt.open_osfhandle(int(handle.Detach()), os.O_RDONLY | os.O_NOINHERIT)

    def replace(self, source: AnyPath, target: AnyPath) -> None:
        deadline = time.monotonic() + REPLACE_SECONDS
        while time.monotonic() < deadline:
            with suppress(PermissionError):
                return os.replace(source, target)
            time.sleep(0.01)
        try:
            os.replace(source, target)
        except PermissionError as error:
            error.strerror = "another program has it open, or it is read-only"
            raise

    def is_folder(self, entry: os.DirEntry[str]) -> bool:
        """A junction is a link, though `is_dir` is true for it."""
        return (
            super().is_folder(entry)
            and entry.stat(follow_symlinks=False).st_reparse_tag != stat.IO_REPARSE_TAG_MOUNT_POINT
        )

    def explain_denial(self, error: PermissionError) -> str:
        if error.winerror in _IN_USE:
            return "Another program has locked it. Close it there to search its text."
        return super().explain_denial(error)

    def mark_untrusted(self, path: Path) -> None:
        """The Mark of the Web. Zone 3 is the internet. A FAT drive cannot hold the mark."""
        with suppress(OSError), open(f"{self.native(path)}:Zone.Identifier", "wb") as stream:
            stream.write(b"[ZoneTransfer]\r\nZoneId=3\r\n")

    def is_untrusted(self, path: Path) -> bool:
        with suppress(OSError), open(f"{self.native(path)}:Zone.Identifier", "rb"):
            return True
        return False

    def observer(self) -> "BaseObserver":
        from watchdog.observers import read_directory_changes, winapi

        # Our own reads would otherwise come back as changes.
        changes = winapi.WATCHDOG_FILE_NOTIFY_FLAGS & ~winapi.FILE_NOTIFY_CHANGE_LAST_ACCESS
        # Watchdog holds each event for `timeout`, a second by default, to gather others.
        return read_directory_changes.WindowsApiObserver(
            timeout=_EVENT_SECONDS, notify_filter=changes
        )

    def watch_blocks_ejecting(self, folder: str) -> bool:
        drive = os.path.splitdrive(folder)[0].upper()
        if not drive.endswith(":") or drive == os.environ.get("SYSTEMDRIVE", "C:").upper():
            return False
        if win32file.GetDriveType(f"{drive}\\") == win32file.DRIVE_REMOVABLE:
            return True
        # A hard disk on USB counts as fixed, so read BusType from its STORAGE_DEVICE_DESCRIPTOR.
        with suppress(pywintypes.error), closing(_open_handle(f"\\\\.\\{drive}", 0)) as volume:
            descriptor = win32file.DeviceIoControl(
                int(volume), _IOCTL_STORAGE_QUERY_PROPERTY, bytes(12), 1024
            )
            return int.from_bytes(descriptor[28:32], "little") in _EJECTABLE_BUSES
        return False

    def _python(self, environment: Mapping[str, str]) -> tuple[str, Mapping[str, str]]:
        # A venv's python.exe only starts the real one, which would escape the limits that are set
        # on the child. So start the real one, and name the venv as `multiprocessing` does.
        python = getattr(sys, "_base_executable", sys.executable)
        if python != sys.executable:
            environment = {**environment, "__PYVENV_LAUNCHER__": sys.executable}
        return python, environment

    def lower_priority(self, pid: int, niceness: int) -> None:
        import psutil

        psutil.Process(pid).nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)

    def kill_tree(self, pid: int) -> None:
        import psutil

        parent = psutil.Process(pid)
        for process in [*parent.children(recursive=True), parent]:
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def exit_with_children(self) -> NoReturn:
        try:
            self.kill_tree(os.getpid())
        finally:
            os._exit(0)

    def enable_colour(self) -> bool:
        import win32console

        with suppress(pywintypes.error):
            console: Any = win32console.GetStdHandle(win32console.STD_OUTPUT_HANDLE)
            console.SetConsoleMode(console.GetConsoleMode() | _ENABLE_VIRTUAL_TERMINAL_PROCESSING)
            return True
        return False

    def select_in_file_manager(self, paths: Sequence[Path]) -> bool:
        import win32api

        # Explorer selects one file in a window. It splits its own command line, at commas too.
        with suppress(pywintypes.error):
            for path in {path.parent: path for path in paths}.values():
                win32api.ShellExecute(0, "open", "explorer.exe", f'/select,"{path}"', "", _SW_SHOW)
            return True
        return False

    def default_program(self, path: Path) -> str:
        import win32api

        with suppress(pywintypes.error):
            return str(win32api.FindExecutable(str(path), str(path.parent))[1])
        return ""

    def windowed_python(self, python: Path) -> Path:
        return python.with_name("pythonw.exe")

    def launcher_files(self, program: Program) -> dict[Path, bytes]:
        png, icon = program.png_icon, _icon_file(program)
        return {
            _start_menu() / f"{program.name}.lnk": _shortcut(program.command, str(icon)),
            icon: struct.pack("<3H4B2H2I", 0, 1, 1, 0, 0, 0, 0, 1, 32, len(png), 22) + png,
        }

    def login_file(self, program: Program) -> tuple[Path, bytes]:
        icon = str(file) if (file := _icon_file(program)).exists() else program.command[0]
        return _start_menu() / "Startup" / f"{program.name}.lnk", _shortcut(program.command, icon)

    def grab_hotkey(
        self, hotkey: Hotkey, listener: Listener, display: str, program: Program
    ) -> Release:
        from desktop_search.common.system import windows_hotkey

        return windows_hotkey.grab(hotkey, listener)

    def ask_window(self, address: str, message: bytes, seconds: float) -> bool:
        """A pipe has no time limit, so another thread waits for it."""
        import ctypes
        import threading

        def ask() -> None:
            with suppress(OSError, ValueError), open(address, "r+b", buffering=0) as pipe:
                pipe.write(message)
                answer.extend(pipe.read(1))

        # Only the program that the user has just started may give the keys to another.
        ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
        answer, asking = bytearray(), threading.Thread(target=ask, daemon=True)
        asking.start()
        asking.join(seconds)
        if asking.is_alive():
            raise TimeoutError
        return bool(answer)


def _open_handle(path: str, access: int) -> "pywintypes.HANDLEType":
    return win32file.CreateFile(path, access, _SHARE_ALL, None, win32file.OPEN_EXISTING, 0, None)


def _start_menu() -> Path:
    return user_folder("APPDATA", "AppData/Roaming") / "Microsoft/Windows/Start Menu/Programs"


def _icon_file(program: Program) -> Path:
    folder = user_folder("APPDATA", "AppData/Roaming") / program.identifier
    return folder / f"{program.identifier}.ico"


def _shortcut(command: list[str], icon: str) -> bytes:
    """The bytes of a .lnk file."""
    import pythoncom
    from win32com.shell import shell

    try:
        pythoncom.CoInitialize()  # This may run on any thread.
        link: Any = pythoncom.CoCreateInstance(
            shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink
        )
        link.SetPath(command[0])
        link.SetArguments(subprocess.list2cmdline(command[1:]))
        link.SetIconLocation(icon, 0)
        stream: Any = pythoncom.CreateStreamOnHGlobal()
        link.QueryInterface(pythoncom.IID_IPersistStream).Save(stream, True)
        size = stream.Seek(0, pythoncom.STREAM_SEEK_END)
        stream.Seek(0, pythoncom.STREAM_SEEK_SET)
        return bytes(stream.Read(size))
    except pywintypes.com_error as error:
        raise OSError(f"Windows could not make a shortcut: {error}") from error
