"""Files and folders that are dropped on a widget."""

import os
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QEvent, QMimeData, QObject, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget


def local_path(url: QUrl) -> Path:
    """`QUrl.toLocalFile` would lose the bytes of a name that is not UTF-8."""
    if os.name == "nt":
        return Path(url.toLocalFile())
    return Path(
        os.fsdecode(unquote_to_bytes(url.path(QUrl.ComponentFormattingOption.FullyEncoded)))
    )


def dropped_folders(mime: QMimeData) -> list[Path]:
    """Every local path, unchecked: adding one that is not a folder says so."""
    return [local_path(url) for url in mime.urls() if url.isLocalFile()]


class FileDrop(QObject):
    def __init__(self, widget: QWidget, dropped: Callable[[Path], object]) -> None:
        super().__init__(widget)
        self._dropped = dropped
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent) or not (paths := dropped_folders(event.mimeData())):
            return False
        source = event.source()
        if isinstance(source, QWidget) and source.window() is watched:
            return False  # A result, on its way out of the window.
        # To accept a move would tell the file manager to delete the file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self._dropped(paths[0])
        return True
