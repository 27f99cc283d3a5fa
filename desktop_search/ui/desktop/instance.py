"""One window for each home: a second launch raises the first, and hands over its query."""

import json
import logging
import os
import secrets
from contextlib import suppress

from PySide6.QtCore import QDeadlineTimer, QFile, QObject, QThread, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from desktop_search.common.files import write_atomically
from desktop_search.settings.home import APPLICATION, Home

PATIENCE_MS = 8000
TOKEN_VARIABLE = "XDG_ACTIVATION_TOKEN"
"""Wayland lets a window come forward only with the token that the new launch was given."""

log = logging.getLogger(__name__)


class SingleInstance(QObject):
    """A lock decides who is first. The socket's name is random, and kept in a private file."""

    summoned = Signal(object)
    """Another launch wants the window, with its query or None."""

    def __init__(self, home: Home) -> None:
        from filelock import FileLock

        super().__init__()
        self._home = home
        self._address_file = home.data_folder / "window.address"
        self._lock = FileLock(home.data_folder / "window.lock", mode=0o600)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)

    def claim(self, query: str | None, background: bool = False) -> bool:
        """Whether this launch is the first. If not, the open window has been summoned."""
        deadline = QDeadlineTimer(PATIENCE_MS)
        while not deadline.hasExpired():
            try:
                self._home.create()
                self._lock.acquire(blocking=False)
                self._listen()
            except TimeoutError:
                if background or self._summon(query, deadline):
                    return False
                QThread.msleep(50)  # The other window is starting or quitting.
                continue
            except OSError as cause:  # A full disk must not keep the window shut.
                log.warning("A second launch will not find this window: %s", cause)
            return True
        raise TimeoutError("The window is already open, but it does not answer.")

    def release(self) -> None:
        self._server.close()
        self._lock.release()

    def _address(self) -> str:
        with suppress(OSError):
            return self._address_file.read_text("utf-8", "replace")
        return ""

    def _listen(self) -> None:
        stale = self._address()
        if os.path.basename(stale).startswith(f"{APPLICATION}-window-"):
            QFile.remove(stale)
        if not self._server.listen(f"{APPLICATION}-window-{secrets.token_hex(8)}"):
            raise OSError(self._server.errorString())
        write_atomically(self._address_file, self._server.fullServerName().encode())

    def _summon(self, query: str | None, deadline: QDeadlineTimer) -> bool:
        socket = QLocalSocket()
        socket.connectToServer(self._address())
        if not socket.waitForConnected(deadline.remainingTime()):
            return False
        message = {"query": query, "token": os.environ.get(TOKEN_VARIABLE)}
        socket.write(f"{json.dumps(message)}\n".encode())
        answered = socket.waitForReadyRead(deadline.remainingTime())
        socket.abort()
        return answered

    def _accept(self) -> None:
        while socket := self._server.nextPendingConnection():
            socket.readyRead.connect(self._read)
            socket.disconnected.connect(socket.deleteLater)

    def _read(self) -> None:
        socket = self.sender()
        if not (isinstance(socket, QLocalSocket) and socket.canReadLine()):
            return
        try:
            message = json.loads(bytes(socket.readLine().data()))
        except ValueError:
            message = None
        match message:
            case {"query": str() | None as query, "token": str() | None as token}:
                if token:
                    os.environ[TOKEN_VARIABLE] = token
                socket.write(b"\n")
                socket.flush()
                self.summoned.emit(query)
            case _:
                socket.abort()
