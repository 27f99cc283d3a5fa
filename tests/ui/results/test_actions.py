"""Actions on the selection, by keyboard."""

import json
import shutil
import sys
from datetime import UTC, datetime

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDrag, QGuiApplication
from PySide6.QtWidgets import QApplication
from reportlab.pdfgen.canvas import Canvas

from desktop_search.settings.file import load
from desktop_search.ui.widgets.drops import local_path

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier
BOTH = CTRL | Qt.KeyboardModifier.ShiftModifier


def test_every_result_is_gathered_and_nothing_is_replaced(
    open_window, answer_picker, tmp_path, question, system
):
    app = open_window({f"{n % 2}/{n // 2}.txt": f"receipt {n}" for n in range(50)})
    (target := tmp_path / "gathered").mkdir()
    (target / "0.txt").write_text("mine")
    app.search("receipt")
    app.press(Key.Key_A, CTRL)
    app.press(Key.Key_C, BOTH)
    assert len(set(QGuiApplication.clipboard().text().splitlines())) == 50
    app.press(Key.Key_S, CTRL)
    answer_picker(app.window, target)
    app.settle()
    assert {path.read_text() for path in target.iterdir()} == {
        "mine",
        *(f"receipt {n}" for n in range(50)),
    }
    app.press(Key.Key_Return)
    assert (question().accessibleName(), system.opened) == ("Open 50 files?", [])
    question().reject()


@pytest.mark.parametrize("keys", ["a r c", "r a c", "a r r w c", "s r a w c"])
def test_what_is_said_to_be_selected_is_copied_while_the_index_changes(open_window, keys):
    """The keys stand for: all, copy, refresh, scroll to the end and back, and wait."""
    app = open_window({f"{n}.txt": f"receipt {n}" for n in range(130)})
    app.search("receipt")
    view, said = app.window.results.view, []
    view.said.connect(said.append)

    def scroll():
        app.qtbot.waitUntil(lambda: view.scrollToBottom() or len(app.names) == 130)
        view.scrollToTop()

    steps = {
        "a": lambda: app.qtbot.keyClick(view, Key.Key_A, CTRL),
        "c": lambda: app.qtbot.keyClick(view, Key.Key_C, BOTH),
        "r": app.window.watch.changed.emit,
        "s": scroll,
        "w": app.settle,
    }
    for key in keys.split():
        steps[key]()
    app.settle()
    assert len(QGuiApplication.clipboard().text().splitlines()) == len(app.selected) == 130
    assert said[-1] == "Selected 130 results."
    app.index.add({"7.txt": "rewritten"})
    app.qtbot.waitUntil(lambda: said[-1] == "Selected 129 results.")


def test_an_attachment_is_dragged_saved_and_traced_to_its_message(
    open_window, mail, answer_picker, tmp_path, qtbot, monkeypatch
):
    app = open_window({"a.eml": mail("Plans", "See this.", attachments={"seats.txt": "marquee"})})
    app.search("marquee")
    view, dragged = app.window.results.view, []
    assert "Attached to “" in view.row_index(0).data(Qt.ItemDataRole.AccessibleDescriptionRole)

    def note_drag(drag, actions):
        dragged.extend((local_path(url).read_text(), actions) for url in drag.mimeData().urls())

    monkeypatch.setattr(QDrag, "exec", note_drag)
    at = view.visualRect(view.row_index(0)).center()
    qtbot.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=at)
    for step in (5, 40):
        qtbot.mouseMove(view.viewport(), at + QPoint(step, 0))
    app.settle()
    qtbot.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=at)
    assert dragged == [("marquee", Qt.DropAction.CopyAction)]

    app.press(Key.Key_M, BOTH)
    preview = app.window.tabs.tab("Preview")
    assert (preview.heading.text(), preview.about.recipients.text()) == (
        "Plans",
        "To: Sam <sam@bluefern.example>",
    )
    app.click(preview.about.links.buttons[0])
    assert preview.viewer.text.toPlainText() == "marquee"
    app.press(Key.Key_S, CTRL)
    answer_picker(app.window, tmp_path / "kept")
    app.settle()
    assert (tmp_path / "kept.txt").read_text() == "marquee"
    app.search("has:attachment")
    app.press(Key.Key_A, BOTH)
    answer_picker(app.window, tmp_path / "again")
    app.settle()
    assert (tmp_path / "again.txt").read_text() == "marquee"
    sent = datetime(2024, 4, 3, 10, tzinfo=UTC).timestamp()
    assert {(tmp_path / name).stat().st_mtime for name in ("kept.txt", "again.txt")} == {sent}


def test_a_folder_is_searched_in_excluded_and_brought_back(open_window):
    app = open_window({"Old [1]/a.txt": "gas gas", "b.txt": "gas and more"})
    home, line, before = app.index.home, app.window.status_line, app.index.settings.exclude
    app.search("gas")
    app.pick("b.txt")
    app.press(Key.Key_X, BOTH)
    assert "one of your added folders" in line.text.text()
    app.pick("a.txt")
    app.press(Key.Key_X, BOTH)
    assert load(home).exclude[-1].endswith("/Old [[]1]") and line.undo.isVisible()
    app.press(Key.Key_Z, CTRL)
    assert load(home).exclude == before
    app.press(Key.Key_F, BOTH)
    assert app.names == ["a.txt"]


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("gio"), reason="It needs gio")
def test_open_with_and_open_at_the_matched_page(open_window, tmp_path, monkeypatch, qtbot):
    """The viewer is a script that notes its arguments."""
    (entries := tmp_path / "share" / "applications").mkdir(parents=True)
    noted, viewer = entries / "noted", entries / "okular"
    viewer.write_text(
        f"#!{sys.executable}\nimport json, sys\n"
        f"print(json.dumps(sys.argv[1:]), file=open('{noted}', 'a'))"
    )
    viewer.chmod(0o700)
    (entries / "viewer.desktop").write_text(
        f'[Desktop Entry]\nType=Application\nName=A viewer\nExec="{viewer}" %i %U\n'
    )
    (entries / "mimeapps.list").write_text("[Default Applications]\napplication/pdf=viewer.desktop")
    for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(variable, str(entries.parent))
    canvas = Canvas(None)
    for text in ("cover", "index", "boiler"):
        canvas.drawString(60, 400, text)
        canvas.showPage()
    app = open_window({"-a $(b) %f.pdf": canvas.getpdfdata()})
    path = str(app.index.root / "-a $(b) %f.pdf")

    def calls():
        return list(map(json.loads, noted.read_text().splitlines())) if noted.exists() else []

    app.search("boiler")
    app.press(Key.Key_Return)
    qtbot.waitUntil(lambda: calls() == [["--page=3", path]])
    app.press(Key.Key_O, BOTH)
    qtbot.keyClick(QApplication.activePopupWidget(), Key.Key_Return)
    qtbot.waitUntil(lambda: calls()[1:] == [[path]])
