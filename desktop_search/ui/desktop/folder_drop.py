"""Paths from things that are dragged onto a window."""

import os
from pathlib import Path
from urllib.parse import unquote_to_bytes

from PySide6.QtCore import QMimeData, QUrl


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
