"""Handing a path to the system: to open it, or to show it in its folder."""

import subprocess
import sys
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

SYSTEM = sys.platform
PATIENCE_SECONDS = 5


def open_path(path: Path) -> bool:
    """Whether an application took it. `QUrl.fromLocalFile` would garble a name not in UTF-8."""
    return QDesktopServices.openUrl(QUrl.fromEncoded(path.as_uri().encode()))


def select(path: Path) -> bool:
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
