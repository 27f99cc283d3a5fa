"""Files and folders that are dropped on a widget."""

import os
from collections.abc import Callable
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QEvent, QObject, Qt, QUrl, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from desktop_search.common.system.current import system


def local_path(url: QUrl) -> Path:
    """`QUrl.toLocalFile` would lose the bytes of a name that is not UTF-8."""
    if not system.paths_are_bytes:
        return Path(url.toLocalFile())
    return Path(
        os.fsdecode(unquote_to_bytes(url.path(QUrl.ComponentFormattingOption.FullyEncoded)))
    )


class FileDrop(QObject):
    """Passes on the local paths that are dropped, without checking what they are."""

    hovering = Signal(bool)

    def __init__(self, widget: QWidget, dropped: Callable[[list[Path]], object]) -> None:
        super().__init__(widget)
        self._dropped = dropped
        widget.setAcceptDrops(True)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.DragLeave, QEvent.Type.Drop):
            self.hovering.emit(False)
        if not isinstance(event, QDropEvent):
            return False
        paths = [local_path(url) for url in event.mimeData().urls() if url.isLocalFile()]
        source = event.source()
        if not paths or (isinstance(source, QWidget) and source.window() is watched):
            return False  # No files, or a result that is being dragged out of the window.
        # To accept a move would tell the file manager to delete the file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self._dropped(paths)
        else:
            self.hovering.emit(True)
        return True
