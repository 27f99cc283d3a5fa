import os
from pathlib import Path
from urllib.parse import unquote_to_bytes

import pytest
from PySide6.QtCore import QObject, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QDialog, QPushButton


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


@pytest.fixture
def press():
    """Clicks the button of a dialog that has this text."""

    def press(dialog, text):
        buttons = dialog.findChildren(QPushButton)
        (button,) = (b for b in buttons if b.text().replace("&", "") == text and b.isVisible())
        button.click()

    return press


@pytest.fixture
def question(qtbot):
    """Waits for a question to be asked, and returns its dialog."""

    def question():
        qtbot.waitUntil(lambda: isinstance(QApplication.activeModalWidget(), QDialog))
        return QApplication.activeModalWidget()

    return question
