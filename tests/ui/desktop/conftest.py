import os
from pathlib import Path
from urllib.parse import unquote_to_bytes

import pytest
from PySide6.QtCore import QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices


class System(QObject):
    """Stands where the system's applications would, and notes what it is asked to open."""

    def __init__(self):
        super().__init__()
        self.opened = []

    @Slot(QUrl)
    def open(self, url):
        path = unquote_to_bytes(bytes(url.toEncoded().data()).removeprefix(b"file://"))
        self.opened.append(Path(os.fsdecode(path[1:] if os.name == "nt" else path)))


@pytest.fixture
def system(qapp):
    QDesktopServices.setUrlHandler("file", system := System(), "open")
    yield system
    QDesktopServices.unsetUrlHandler("file")
