"""The system's file dialogs, opened without holding up the window."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from desktop_search.common.files import real_path
from desktop_search.ui.widgets.drops import local_path

Chosen = Callable[[Path], object]


def pick_folder(
    parent: QWidget, title: str, start: Path, chosen: Chosen, writable: bool = False
) -> None:
    """In a `writable` picker the user can make a new folder."""
    picker = _picker(parent, title, start, lambda path: chosen(real_path(path)))
    picker.setFileMode(QFileDialog.FileMode.Directory)
    picker.setOption(QFileDialog.Option.ShowDirsOnly)
    picker.setOption(QFileDialog.Option.ReadOnly, not writable)
    picker.open()


def pick_file(parent: QWidget, title: str, start: Path, chosen: Chosen) -> None:
    picker = _picker(parent, title, start, chosen)
    picker.setFileMode(QFileDialog.FileMode.ExistingFile)
    picker.setOptions(QFileDialog.Option.ReadOnly | QFileDialog.Option.DontResolveSymlinks)
    picker.open()


def pick_new_file(parent: QWidget, title: str, suggested: Path, chosen: Chosen) -> None:
    """Asks before an existing file is replaced."""
    picker = _picker(parent, title, suggested.parent, chosen)
    picker.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    picker.setDefaultSuffix(suggested.suffix)
    picker.selectFile(suggested.name)
    picker.open()


def _picker(parent: QWidget, title: str, start: Path, chosen: Chosen) -> QFileDialog:
    picker = QFileDialog(parent, title, str(start))
    picker.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    # Only a native dialog sends `urlSelected`.
    picker.accepted.connect(lambda: chosen(local_path(picker.selectedUrls()[0])))
    return picker
