import logging
import os
from email.message import EmailMessage
from logging.handlers import BufferingHandler
from pathlib import Path
from urllib.parse import unquote_to_bytes

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import pytest
from PySide6.QtCore import QObject, Qt, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QPushButton

from desktop_search.settings.folders import add_folders
from desktop_search.settings.home import Home
from desktop_search.ui.engine.background import IndexOpener, Runner
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.look.style import Look
from tests.ui.boilers import FILES


@pytest.fixture(autouse=True)
def background_errors():
    """Fails a test in which a background job met a bug. One that expects it pops the record."""
    logger, handler = logging.getLogger("desktop_search.ui"), BufferingHandler(1000)
    handler.setLevel(logging.ERROR)
    logger.addHandler(handler)
    yield handler.buffer
    logger.removeHandler(handler)
    assert not [handler.format(record) for record in handler.buffer]


@pytest.fixture
def home(tmp_path):
    home = Home.at(tmp_path / "home")
    home.create()
    return home


@pytest.fixture
def holder(qapp, home):
    holder = SettingsHolder(home)
    yield holder
    holder.close()


@pytest.fixture
def runner(qapp, home):
    runner = Runner(IndexOpener(home.index_file))
    yield runner
    runner.close()


@pytest.fixture(scope="session")
def _look(qapp):
    return Look(qapp)


@pytest.fixture
def look(_look):
    _look.apply("light")
    return _look


@pytest.fixture
def indexed(home, tmp_path):
    """Writes files into a folder, and has the real indexer bring the index up to date."""
    from desktop_search.indexer.service import catch_up

    folder = (tmp_path / "Documents").resolve()

    def index(files):
        folder.mkdir(exist_ok=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        add_folders(home, [folder])
        catch_up(home, lambda progress: None)
        return folder

    return index


class Driver:
    """Works a real window as a person would."""

    def __init__(self, qtbot, window, index=None):
        self.qtbot, self.window, self.index = qtbot, window, index

    def settle(self):
        self.qtbot.waitUntil(lambda: self.window.settled)

    def search(self, text):
        """Searches for the finished text, and puts the focus on its first result."""
        self.window.box.take_focus()
        self.window.session.set_text(text)
        self.settle()
        self.window.results.view.step(0)
        self.settle()

    def type(self, text):
        self.qtbot.keyClicks(self.window.focusWidget(), text)
        self.settle()

    def press(self, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(self.window.focusWidget(), key, modifier)
        self.settle()

    def click(self, widget):
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton)
        self.settle()

    def pick(self, name, modifier=Qt.KeyboardModifier.NoModifier):
        """Clicks a result."""
        view = self.window.results.view
        view.scrollTo(index := view.row_index(self.names.index(name)))
        at = view.visualRect(index).center()
        self.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, modifier, at)
        self.settle()

    def choose(self, menu, text):
        """Runs the item of a menu, or of a button's menu, that starts with the text."""
        menu = menu.menu() if hasattr(menu, "setMenu") else menu
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text().startswith(text)).trigger()
        self.settle()

    @property
    def results(self):
        return self.window.results.view.rows.results

    @property
    def names(self):
        return [result.document.name for result in self.results]

    @property
    def selected(self):
        return [result.document.name for result in self.window.results.view.selected]


@pytest.fixture
def drive(qtbot, look):
    """Opens the main window on a home. It starts no indexer."""
    from desktop_search.ui.wiring import build_window

    windows = []

    def drive(home, index=None):
        windows.append(window := build_window(SettingsHolder(home)))
        window.resize(1360, 840)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        window.start()
        driver = Driver(qtbot, window, index)
        driver.settle()
        return driver

    yield drive
    for window in windows:
        window.hide()
        window.stop()
        window.holder.close()
        window.deleteLater()


@pytest.fixture
def open_window(drive, make_index):
    def open_window(files, **settings):
        index = make_index(files, **settings)
        return drive(index.home, index)

    return open_window


@pytest.fixture
def app(open_window):
    app = open_window(FILES)
    app.search("boiler warranty")
    return app


@pytest.fixture
def why(app):
    app.press(Qt.Key.Key_2, Qt.KeyboardModifier.ControlModifier)
    return app.window.tabs.tab("Why", "Score")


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
def mail():
    """Builds a message's bytes. `attachments` maps names to texts."""

    def mail(subject, text, sender="Anna Berg <anna@bluefern.example>", attachments=()):
        message = EmailMessage()
        message["From"], message["To"], message["Subject"] = (
            sender,
            "Sam <sam@bluefern.example>",
            subject,
        )
        message["Date"] = "3 Apr 2024 10:00:00 +0000"
        message.set_content(text)
        for name, content in dict(attachments).items():
            message.add_attachment(content.encode(), "text", "plain", filename=name)
        return message.as_bytes()

    return mail


@pytest.fixture
def answer_picker(qtbot):
    """Types a path into the file dialog that a widget has opened, and accepts it."""

    def answer_picker(parent, path):
        qtbot.waitUntil(lambda: any(each.isVisible() for each in parent.findChildren(QFileDialog)))
        (picker,) = (each for each in parent.findChildren(QFileDialog) if each.isVisible())
        picker.findChild(QLineEdit).setText(str(path))
        picker.accept()
        with qtbot.waitActive(parent.window()):
            parent.window().activateWindow()

    return answer_picker
