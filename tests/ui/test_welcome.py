"""From an empty home to a live result, with the real indexer in its own process."""

import os

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from desktop_search.common.resources import SAMPLE_FOLDER, sample_queries
from desktop_search.settings import file
from desktop_search.settings.folders import add_folders
from desktop_search.ui import welcome
from desktop_search.ui.engine.supervisor import Supervisor

PATIENCE_MS = 30_000


@pytest.fixture
def indexer(qapp, home):
    supervisor = Supervisor(home)
    yield supervisor
    supervisor.stop()


@pytest.fixture
def bare_home(tmp_path, monkeypatch):
    """Whoever runs the tests has folders and mail, which the page would offer."""
    monkeypatch.setattr(welcome, "usual_folders", list)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))


def drop(widget, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    held = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(widget, kind(QPointF(9, 9), Qt.DropAction.CopyAction, mime, *held))


def test_first_run_to_result_breakdown_slider_and_live_update(
    qtbot, drive, home, indexer, tmp_path, monkeypatch
):
    folder = tmp_path.resolve() / "Documents"
    folder.mkdir()
    (folder / "note.txt").write_text("boiler " * 2 + "word " * 8)
    (folder / "manual.txt").write_text("boiler " * 6 + "word " * 294)
    (folder / "other.txt").write_text("garden " * 20)
    monkeypatch.setattr(welcome, "usual_folders", lambda: [folder])
    app = drive(home)
    window = app.window
    indexer.start()
    assert window.welcome.isVisible()

    app.press(Qt.Key.Key_Return)
    assert window.box.hasFocus()
    assert (file.load(home).hotkey, file.load(home).start_at_login) == ("Ctrl+Alt+F", False)
    app.type("boiler")
    qtbot.waitUntil(lambda: app.names == ["note.txt", "manual.txt"], timeout=PATIENCE_MS)
    qtbot.waitUntil(lambda: "Up to date" in window.status_line.text.text(), timeout=PATIENCE_MS)
    app.settle()

    # ln(1.6) × 2 × 2.5 / (2 + 1.5 × (0.25 + 0.75 × 10 / 110)), and 0.5 × ln(1.6) for having it.
    # A file of today then gains a tenth.
    app.press(Qt.Key.Key_2, Qt.KeyboardModifier.ControlModifier)
    why = window.tabs.tab("Why", "Score")
    assert why.isVisible()
    assert why.headline.text() == "1st of 2, with 1.30 points"
    assert why.table.lines[1].figures == ("6.3", "2", "0.470", "2.518", "1.000", "1.18")

    window.tuning.sliders["b"].slider.setFocus()
    app.press(Qt.Key.Key_Home)
    assert app.names == ["manual.txt", "note.txt"]
    assert [result.moved for result in app.results] == [1, -1]
    assert why.headline.text() == "2nd of 2, with 1.00 points"
    qtbot.waitUntil(lambda: file.load(home).ranking.b == 0)

    (folder / "new.txt").write_text("boiler " * 9)
    qtbot.waitUntil(lambda: app.names[0] == "new.txt", timeout=PATIENCE_MS)
    assert app.selected == ["note.txt"]
    (folder / "manual.txt").unlink()
    qtbot.waitUntil(lambda: app.names == ["new.txt", "note.txt"], timeout=PATIENCE_MS)
    assert app.selected == ["note.txt"]


def test_the_sample_opens_with_a_search(drive, home):
    app = drive(home)
    app.click(app.window.welcome.sample)
    assert [folder.path for folder in file.load(home).folders] == [SAMPLE_FOLDER]
    assert app.window.box.text() == sample_queries()[0]


def test_the_samples_searches_are_offered_whole_in_a_small_window(drive, home, qtbot):
    app = drive(home)
    app.click(app.window.welcome.sample)
    app.window.resize(1, 1)
    app.press(Qt.Key.Key_Escape)
    examples = app.window.results.examples
    qtbot.waitUntil(lambda: examples.rect().contains(examples.childrenRect()))
    app.click(examples.buttons[-1])
    assert app.window.box.text() == sample_queries()[-1]


def test_the_samples_searches_go_once_a_real_folder_is_added(drive, home, qtbot, tmp_path):
    app = drive(home)
    app.click(app.window.welcome.sample)
    app.press(Qt.Key.Key_Escape)
    assert app.window.results.examples.isVisible()
    (folder := tmp_path / "Mine").mkdir()
    add_folders(home, [folder])
    qtbot.waitUntil(lambda: not app.window.results.examples.isVisible())


def test_a_folder_is_chosen_in_the_picker(bare_home, drive, home, tmp_path):
    (folder := tmp_path.resolve() / "Café 100%").mkdir()
    app = drive(home)
    app.click(app.window.welcome.choose)
    picker = app.window.findChild(QFileDialog)
    picker.findChild(QLineEdit).setText(str(folder))
    picker.accept()
    app.qtbot.waitUntil(lambda: [each.path for each in file.load(home).folders] == [folder])
    app.settle()


def test_a_dropped_folder_is_added_and_a_dropped_file_is_refused(bare_home, drive, home, tmp_path):
    folder = tmp_path.resolve() / ("Tax &amp;2024" if os.name == "nt" else "Tax <b>2024")
    folder.mkdir()
    (folder / "bill.txt").touch()
    app = drive(home)
    page = app.window.welcome
    drop(page, folder / "bill.txt")
    app.qtbot.waitUntil(lambda: "is a file, not a folder" in page.error.text())
    assert page.isVisible()
    drop(page, folder)
    app.qtbot.waitUntil(lambda: [each.path for each in file.load(home).folders] == [folder])
    app.settle()
    app.qtbot.waitUntil(app.window.box.isVisible)


def test_a_chosen_folder_joins_the_ticked_ones_and_the_mail(
    drive, home, tmp_path, monkeypatch, answer_picker
):
    ticked, unticked, mail, chosen = (
        tmp_path.resolve() / name for name in ("Documents", "Pictures", "Maildir", "Work")
    )
    for folder in (ticked, unticked, mail / "cur", chosen):
        folder.mkdir(parents=True)
    monkeypatch.setattr(welcome, "usual_folders", lambda: [ticked, unticked])
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path.resolve()))
    app = drive(home)
    page = app.window.welcome
    page.offers[unticked].click()
    app.click(page.choose)
    answer_picker(page, chosen)
    app.click(page.start)
    assert [each.path for each in file.load(home).folders] == [ticked, mail, chosen]
