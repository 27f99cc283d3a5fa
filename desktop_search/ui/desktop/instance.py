"""One window for each home: a second launch raises the first, and hands over its query."""

import json
import logging
import os
import secrets

from PySide6.QtCore import QDeadlineTimer, QFile, QObject, QThread, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

from desktop_search.common.files import write_atomically
from desktop_search.settings.home import APPLICATION, Home
from desktop_search.settings.summons import (
    NO_ANSWER,
    PATIENCE_SECONDS,
    TOKEN_VARIABLE,
    Summons,
    summon,
    window_address,
)

log = logging.getLogger(__name__)


class SingleInstance(QObject):
    """A lock decides who is first. The socket's name is random, and kept in a private file."""

    summoned = Signal(object)
    """Another launch wants a window, with its `Summons`."""

    def __init__(self, home: Home) -> None:
        from filelock import FileLock

        super().__init__()
        self._home = home
        self._lock = FileLock(home.data_folder / "window.lock", mode=0o600)
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._accept)

    def claim(self, summons: Summons | None) -> bool:
        """Whether this launch is the first. If not, the open window got any summons."""
        deadline = QDeadlineTimer(round(1000 * PATIENCE_SECONDS))
        while not deadline.hasExpired():
            try:
                self._home.create()
                self._lock.acquire(blocking=False)
                self._listen()
            except TimeoutError:
                if summons is None or summon(self._home, summons):
                    return False
                QThread.msleep(50)  # The other window is starting or quitting.
                continue
            except OSError as cause:  # A full disk must not keep the window shut.
                log.warning("A second launch will not find this window: %s", cause)
            return True
        raise TimeoutError(NO_ANSWER)

    def release(self) -> None:
        self._server.close()
        self._lock.release()

    def _listen(self) -> None:
        stale = window_address(self._home)
        if os.path.basename(stale).startswith(f"{APPLICATION}-window-"):
            QFile.remove(stale)
        if not self._server.listen(f"{APPLICATION}-window-{secrets.token_hex(8)}"):
            raise OSError(self._server.errorString())
        write_atomically(self._home.window_address_file, self._server.fullServerName().encode())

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
                quick, chosen = message.get("quick") is True, message.get("chosen")
                self.summoned.emit(Summons(query, quick, chosen))
            case _:
                socket.abort()
