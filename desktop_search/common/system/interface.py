"""What the program asks of an operating system. A default is what most of them do.

Every command imports its system's module, so methods import their slower libraries themselves.
"""

import os
import subprocess
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple, NoReturn

from desktop_search.common.errors import UserError
from desktop_search.common.system.hotkey import Hotkey, Listener, Release

if TYPE_CHECKING:
    from watchdog.observers.api import BaseObserver

AnyPath = str | os.PathLike[str]
Methods = Mapping[str, tuple[str, Callable[..., object]]]
"""For each method of a D-Bus service, the signature of its reply and its function."""

# OFFLINE and RECALL_ON_DATA_ACCESS. From `stat`, the bit of RECALL_ON_OPEN means FILE_ATTRIBUTE_EA.
_WINDOWS_PLACEHOLDER = 0x1000 | 0x400000
_MACOS_DATALESS = 0x40000000


class Program(NamedTuple):
    """What a launcher needs to know."""

    name: str
    identifier: str
    command: list[str]
    svg_icon: bytes
    png_icon: bytes
    """256 pixels wide and high."""
    share_folder: Path
    """The files that a Linux package installs below /usr/share."""


class System(ABC):
    locks_open_files = False
    """A file cannot be replaced while a program has it open."""
    reports_lost_events = True
    disabled_cpu_features = ""
    """NumPy's names for the processor features that slow it down here."""
    creation_flags = 0
    """For `subprocess`, so that a child gets no console window."""
    pipe_encoding: str | None = None
    """Of redirected standard streams, where Python's choice will not do."""
    tesseract_folders = ""
    """Where to look besides PATH, which is often shorter for a program started from the desktop."""
    tesseract_installation: str
    paths_are_bytes = True
    has_dock = False
    programs_folder = Path("/usr/bin")
    program_chooser: tuple[str, ...] = ()
    """The command for the system's own "Open with" dialog, if it has one."""

    # Files

    def native(self, path: AnyPath) -> str:
        """The spelling of an absolute path that reaches it, whatever its length and name."""
        return os.fspath(path)

    def real_path(self, path: AnyPath) -> str:
        """With links resolved, and folders spelt as they are on the disk. It need not exist."""
        return os.path.realpath(path)

    @abstractmethod
    def open_for_reading(self, path: AnyPath) -> IO[bytes]:
        """Opens a file so that others can still save, rename or delete it. Do not use `fileno`."""

    def replace(self, source: AnyPath, target: AnyPath) -> None:
        """`os.replace`, which waits a few seconds if an open file is in its way."""
        os.replace(source, target)

    def is_online_only(self, status: os.stat_result) -> bool:
        """Whether the file is a cloud placeholder, which opening would download."""
        return bool(
            getattr(status, "st_file_attributes", 0) & _WINDOWS_PLACEHOLDER
            or getattr(status, "st_flags", 0) & _MACOS_DATALESS
        )

    def is_folder(self, entry: os.DirEntry[str]) -> bool:
        """False for any kind of link to a folder."""
        return entry.is_dir(follow_symlinks=False)

    def denial_advice(self, error: OSError) -> str:
        """If a setting of the system denied access, a space and a sentence that names it."""
        return ""

    def explain_denial(self, error: PermissionError) -> str:
        """Why a file could not be read, in whole sentences."""
        return f"Permission to read it was denied.{self.denial_advice(error)}"

    def mark_untrusted(self, path: Path) -> None:
        """Has the system treat a file as a download, if it can."""
        return

    def is_untrusted(self, path: Path) -> bool:
        return False

    # Watching

    def observer(self) -> "BaseObserver":
        from watchdog.observers import Observer

        return Observer()

    def watch_blocks_ejecting(self, folder: str) -> bool:
        """Whether the folder is on a drive that could not be ejected while it is watched."""
        return False

    # Processes

    def start_python(
        self, arguments: list[str], output: int, environment: Mapping[str, str]
    ) -> subprocess.Popen[bytes]:
        """Starts this environment's Python, with a pipe as input, out of reach of Ctrl-C."""
        python, environment = self._python(environment)
        return subprocess.Popen(
            [python, *arguments],
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.DEVNULL,
            env=environment,
            creationflags=self.creation_flags,
            process_group=0,  # Windows ignores it.
        )

    def _python(self, environment: Mapping[str, str]) -> tuple[str, Mapping[str, str]]:
        return sys.executable, environment

    @abstractmethod
    def lower_priority(self, pid: int, niceness: int) -> None:
        """May raise `psutil.Error`."""

    @abstractmethod
    def kill_tree(self, pid: int) -> None:
        """Kills a child from `start_python`, and its own. May raise `OSError` or `psutil.Error`."""

    @abstractmethod
    def exit_with_children(self) -> NoReturn:
        """Ends this process at once, and those that it started."""

    def end_with_parent(self, wanted: bool) -> None:
        """Has the system kill this process when its parent ends, even if it is stuck in C code."""
        return

    def trim_heap(self) -> None:
        """Returns freed memory to the system, where the allocator does not do that itself."""
        return

    # The terminal and the desktop

    @abstractmethod
    def enable_colour(self) -> bool:
        """Whether the terminal on standard output now understands escape sequences."""

    def qt_environment(self) -> dict[str, str]:
        """The variables to change while Qt starts."""
        return {}

    def folder_for_copies(self, usual: Path) -> Path:
        """Where to unpack a member, so that the user's other programs can read it."""
        return usual

    def select_in_file_manager(self, paths: Sequence[Path]) -> bool | None:
        """Whether the files were shown. None if the file manager must be asked over D-Bus."""
        return None

    def command_for(self, program: str) -> tuple[str, ...]:
        """The command that opens a file with a program. The file's path follows it."""
        return (program,)

    def default_program(self, path: Path) -> str | None:
        """The program that opens the file, or "". None if desktop entries tell that."""
        return None

    def windowed_python(self, python: Path) -> Path:
        """The interpreter to start from a launcher."""
        return python

    @abstractmethod
    def launcher_files(self, program: Program) -> dict[Path, bytes]:
        """The files that put the program in this user's launcher: its entry, its icon, others."""

    @abstractmethod
    def login_file(self, program: Program) -> tuple[Path, bytes]:
        """The file that starts the program when this user logs in."""

    # Summoning. `display` is Qt's name for the window system, such as "xcb" or "wayland".

    @abstractmethod
    def grab_hotkey(
        self, hotkey: Hotkey, listener: Listener, display: str, program: Program
    ) -> Release:
        """Call it on the GUI thread. May raise `HotkeyError`."""

    def asks_about_hotkeys(self, display: str) -> bool:
        """Whether a grab puts a question to the user, so that a key cannot be tried quietly."""
        return False

    def bring_forward(self, window_id: int, display: str) -> None:
        """Gives a window the keys, where Qt's own request may be refused."""
        return

    def serve_desktop(self, methods: Methods, is_needed: Callable[[], bool]) -> None:
        """Answers the desktop's own search, until it has long been idle and is not needed."""
        raise UserError("Only GNOME and KDE search through a provider.")

    @abstractmethod
    def ask_window(self, address: str, message: bytes, seconds: float) -> bool:
        """Whether the `QLocalServer` there answered. May raise `OSError` or `TimeoutError`."""


def user_folder(variable: str, usual: str) -> Path:
    """The folder that an environment variable names, or else the usual one in the home folder."""
    value = os.environ.get(variable, "")
    return Path(value) if os.path.isabs(value) else Path.home() / usual
