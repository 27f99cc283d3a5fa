"""Opens files and shows them in the file manager, on each system. It asks before running one."""

import os
import shutil
import stat
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from desktop_search.common.documents import Address
from desktop_search.common.errors import UserError
from desktop_search.search.results import DocumentInfo
from desktop_search.settings.home import Home
from desktop_search.ui.engine.background import JobThread
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.widgets.confirm import ask


class Opener(QObject):
    said = Signal(str)
    """A sentence for the status line."""

    def __init__(self, home: Home, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._copies = home.data_folder / "opened"
        self._disk = JobThread(self)
        # Remove the temporary copies that a killed window left behind.
        self._disk.run(None, partial(_remove, self._copies), lambda _: None)

    def open(self, document: DocumentInfo) -> None:
        address = document.address
        if address.member is not None:
            self._say(f"Unpacking {document.name}…")

        def prepare() -> tuple[Path, bool]:
            _check(address.path, document.offline)
            path = address.path
            if address.member is not None:
                path = _copy(path, address.member, self._copies)
            return path, might_run(path)

        self._disk.run(
            f"open {address}",
            prepare,
            lambda prepared: self._offer(address, *prepared),
            lambda why: self._say(f"{document.name} could not be opened. {why}"),
        )

    def show_in_folder(self, address: Address) -> None:
        path = address.path

        def select() -> bool:
            _check(path, offline=False)
            return select_in_file_manager(path)

        def finish(selected: bool) -> None:
            if not (selected or open_path(path.parent)):
                self._say("No file manager was prepared.")

        self._disk.run(
            "show", select, finish, lambda why: self._say(f"{path.name} cannot be shown. {why}")
        )

    def copy_path(self, address: Address) -> None:
        """A path that is not UTF-8 cannot be text on a clipboard, so its URL stands for it."""
        path = address.path
        try:
            text = str(path).encode().decode()
        except UnicodeEncodeError:
            text = path.as_uri()
        QGuiApplication.clipboard().setText(text)
        self._say(f"Copied the path of {path.name}.")

    def close(self) -> None:
        self._disk.close()
        _remove(self._copies)

    def _offer(self, address: Address, path: Path, risky: bool) -> None:
        if not risky:
            self._launch(address, path)
            return
        self._say("")
        ask(
            QApplication.activeWindow() or self._window,
            f"Open “{one_line(path.name)}”?",
            "It is a program, a script or a launcher, so opening it may run it."
            " Go on only if you trust it.",
            {
                "&Open anyway": partial(self._launch, address, path),
                "&Show in folder": partial(self.show_in_folder, address),
            },
        )

    def _launch(self, address: Address, path: Path) -> None:
        if not open_path(path):
            self._say(f"No application was prepared to open {path.name}.")
        elif address.member is None:
            self._say(f"Opening {path.name}…")
        else:
            self._say(f"Opening a temporary copy of {path.name}. Save it elsewhere to keep it.")

    def _say(self, sentence: str) -> None:
        self.said.emit(one_line(sentence))


def _check(path: Path, offline: bool) -> None:
    if not path.exists():
        raise UserError(
            "Its folder is offline." if offline else "It was moved or deleted, or is offline."
        )


def _copy(path: Path, member: str, copies: Path) -> Path:
    """Unpack a member to a read-only file, so that an editor asks where to save changes."""
    from desktop_search.extraction.reading import MemberError, member_bytes

    try:
        name, content = member_bytes(path, member)
    except MemberError as cause:
        raise UserError(str(cause)) from cause
    copies.mkdir(mode=0o700, parents=True, exist_ok=True)
    copy = Path(tempfile.mkdtemp(dir=copies)) / name
    copy.write_bytes(content)
    copy.chmod(0o400)
    return copy


def _remove(copies: Path) -> None:
    if os.name == "nt":  # Windows does not delete a read-only file.
        for copy in copies.glob("*/*"):
            with suppress(OSError):
                copy.chmod(0o600)
    shutil.rmtree(copies, ignore_errors=True)


SYSTEM = sys.platform
PATIENCE_SECONDS = 5


def open_path(path: Path) -> bool:
    """Whether an application took it. `QUrl.fromLocalFile` would garble a name not in UTF-8."""
    return QDesktopServices.openUrl(QUrl.fromEncoded(path.as_uri().encode()))


def select_in_file_manager(path: Path) -> bool:
    """Whether the file manager showed it, selected. This waits for the answer."""
    if SYSTEM == "darwin":
        return subprocess.run(["open", "-R", path], check=False).returncode == 0
    if SYSTEM == "win32":
        # Explorer splits its own command line, at commas too, and its exit status means nothing.
        subprocess.run(f'explorer /select,"{path}"', check=False)
        return True
    from PySide6.QtDBus import QDBus, QDBusConnection, QDBusMessage

    bus = QDBusConnection.sessionBus()
    service = "org.freedesktop.FileManager1"
    call = QDBusMessage.createMethodCall(
        service, "/org/freedesktop/FileManager1", service, "ShowItems"
    )
    call.setArguments([[path.as_uri()], ""])
    reply = bus.call(call, QDBus.CallMode.Block, PATIENCE_SECONDS * 1000)
    return reply.type() == QDBusMessage.MessageType.ReplyMessage


_EXTENSIONS = (
    # Windows
    "exe com bat cmd scr pif msi msp mst msc msix msixbundle appx appxbundle appinstaller cpl hta"
    " lnk url scf reg inf ps1 psm1 vb vbs vbe js jse ws wsf wsh wsc sct chm gadget application"
    " appref-ms settingcontent-ms library-ms search-ms diagcab xll xbap ahk au3"
    # macOS
    " app command tool terminal workflow action scpt applescript pkg mpkg webloc inetloc fileloc"
    " prefpane saver mobileconfig"
    # Linux, and interpreters anywhere
    " desktop appimage run deb rpm flatpak flatpakref snap sh bash zsh ksh csh fish"
    " jar jnlp py pyw pyz pyzw pyc pl rb tcl"
)
_RUN_BY_NAME = frozenset(_EXTENSIONS.split())
_PROGRAM_STARTS = (
    b"#!",
    b"\x7fELF",
    b"MZ",
    b"\xca\xfe\xba\xbe",
    b"\xce\xfa\xed\xfe",
    b"\xcf\xfa\xed\xfe",
)


def might_run(path: Path) -> bool:
    """Whether it is a program, a script or a launcher, by its name or by its first bytes.

    The permission to run says little alone: every file on a FAT or NTFS drive has it.
    """
    real = Path(os.path.realpath(path))
    # Windows drops trailing dots and spaces.
    names = {each.name.rstrip(". ").lower() for each in (path, real)}
    if any("." in name and name.rpartition(".")[2] in _RUN_BY_NAME for name in names):
        return True
    status = real.stat()
    if not stat.S_ISREG(status.st_mode):
        return False
    if status.st_mode & 0o111 and not real.suffix:
        return True
    with real.open("rb") as file:
        start = file.read(4096)
    return start.startswith(_PROGRAM_STARTS) or b"[Desktop Entry]" in start.splitlines()
