"""Lets a file be dropped on a widget."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget

from desktop_search.ui.desktop.folder_drop import dropped_folders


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
