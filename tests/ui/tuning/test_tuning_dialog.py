from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog

from desktop_search.common.documents import Address
from desktop_search.evaluation.judgments import GOOD, JudgmentStore
from desktop_search.settings.file import load

CTRL = Qt.KeyboardModifier.ControlModifier


def shown_marks(driver):
    return {a.path.name: good for a, good in driver.window.results.view.rows.marks.items()}


def open_tuning(driver):
    driver.choose(driver.window.commands.menu, "Tune from my marks")
    return driver.window.dialogs.open["tuning"]


def test_marks_are_set_by_key_shown_for_their_search_and_toggled(open_window):
    driver = open_window({"a.txt": "kiln", "b.txt": "kiln wood"})
    driver.search("kiln")
    driver.press(Qt.Key.Key_G, CTRL)
    driver.pick("b.txt")
    driver.press(Qt.Key.Key_G, CTRL | Qt.KeyboardModifier.ShiftModifier)
    driver.search("wood")
    assert shown_marks(driver) == {}
    driver.search("Kiln")
    assert shown_marks(driver) == {"a.txt": True, "b.txt": False}
    driver.pick("a.txt")
    driver.press(Qt.Key.Key_G, CTRL)
    assert shown_marks(driver) == {"b.txt": False}


def test_tuning_draws_its_map_and_applies_a_point(open_window, qtbot):
    words = [f"word{letter}" for letter in "abcdefghij"]
    files = {f"long {n}.txt": f"{word} " * 4 + "filler " * 200 for n, word in enumerate(words)}
    driver = open_window(files | {f"short {n}.txt": f"{word} x" for n, word in enumerate(words)})
    index = driver.index
    with index.opened.searcher(index.settings) as searcher:
        for n, word in enumerate(words):
            JudgmentStore(index.home).set(
                searcher, word, Address(index.root / f"long {n}.txt"), GOOD
            )
    dialog = open_tuning(driver)
    assert dialog.headline.text() == "Apply the new settings: they put your good files higher"
    assert (dialog.table.rowCount(), dialog.table.item(0, 3).text()) == (10, "2nd")
    assert dialog.apply.text() == "Apply k1 = 1.5 and b = 0.4"
    qtbot.mouseClick(dialog.map, Qt.MouseButton.LeftButton, pos=dialog.map.point(2, 0.3).toPoint())
    qtbot.keyClick(dialog.map, Qt.Key.Key_Down)
    dialog.grab()
    driver.click(dialog.apply)
    qtbot.waitUntil(lambda: (load(index.home).ranking.k1, load(index.home).ranking.b) == (2, 0.2))
    assert (
        open_tuning(driver).headline.text()
        == "Keep your settings: nothing that was tried does better"
    )


def test_tuning_says_how_to_start_and_imports_marks(open_window, tmp_path):
    driver = open_window({"a.txt": "kiln", "b.txt": "kiln wood"})
    (tmp_path / "queries.jsonl").write_text('{"_id": "1", "text": "kiln"}')
    (tmp_path / "qrels.tsv").write_text("1\tb.txt\t1")
    dialog = open_tuning(driver)
    assert dialog.notice.title.text() == "Mark some results first"
    driver.click(dialog.importing)
    picker = dialog.findChild(QFileDialog)
    picker.setDirectory(str(tmp_path))
    picker.accept()
    driver.settle()
    assert dialog.message.text() == "Imported 1 mark for 1 search."
    assert dialog.headline.text() == "Mark a good file for 9 more searches, then tune again"
