from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog

from desktop_search.common.documents import Address, Kind
from desktop_search.evaluation.judgments import GOOD, JudgmentStore
from desktop_search.settings.file import load

CTRL = Qt.KeyboardModifier.ControlModifier


def drop(widget, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path))])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    rest = (actions, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    for event in (QDragEnterEvent(QPointF(5, 5), *rest), QDropEvent(QPointF(5, 5), *rest)):
        QApplication.sendEvent(widget, event)
    return event.dropAction()


def offer(card, text):
    return next(chip for chip in card.offers.buttons if chip.text().startswith(text))


def test_a_fix_is_named_in_full(open_window):
    driver = open_window({"a.txt": "kiln"})
    (folder := driver.index.root / "node_modules").mkdir()
    (folder / "b.txt").write_text("kiln")
    drop(driver.window, folder / "b.txt")
    driver.settle()
    card = driver.window.dialogs.open["missing"].in_index
    assert offer(card, "Include").text() == "Include the folder “node_modules”"


def test_a_dropped_file_is_explained_and_its_fix_is_seen_to_work(open_window):
    driver = open_window({"a.txt": "kiln"})
    (path := driver.index.root / "draft.tmp").write_text("kiln notes")
    driver.search("kiln")
    assert drop(driver.window, path) is Qt.DropAction.CopyAction
    driver.settle()
    dialog = driver.window.dialogs.open["missing"]
    assert dialog.in_index.headline.text() == "It is excluded"
    assert "“*.tmp”" in dialog.in_index.text.text()
    driver.click(offer(dialog.in_index, "Include it"))
    assert dialog.in_index.headline.text() == "It is waiting to be read"
    driver.index.add({"draft.tmp": "kiln notes"})
    driver.qtbot.waitUntil(lambda: dialog.in_search.headline.text().startswith("It is 2nd of 2"))
    assert not dialog.in_search.numbers.isVisible()
    driver.click(dialog.in_search.more)
    assert dialog.in_search.numbers.isVisible()
    assert "rarity" in dialog.in_search.numbers.toPlainText()


def test_a_filter_and_a_misspelling_are_named_and_can_be_put_right(open_window, qtbot):
    driver = open_window({"a.txt": "the warrenty", "b.txt": "a warranty"})
    driver.search("warranty")
    driver.window.session.ask(kinds=frozenset([Kind.PDF]))
    driver.settle()
    driver.click(driver.window.results.notice.buttons["Why is a file missing?"])
    dialog = driver.window.dialogs.open["missing"]
    dialog.path.insert(f' "{(driver.index.root / "a.txt").as_uri()}" ')
    driver.settle()
    assert dialog.in_search.text.text().splitlines() == [
        "It does not have “warranty”.",
        "The type filter above the list rules it out.",
        "In place of “warranty” it has “warrenty”.",
    ]
    driver.click(offer(dialog.in_search, "Clear the filters"))
    driver.click(offer(dialog.in_search, "+ warrenty"))
    assert "a.txt" in driver.names
    assert dialog.in_search.headline.text().startswith("It is 1st of 2")


def shown_marks(driver):
    return {a.path.name: good for a, good in driver.window.results.view.rows.marks.items()}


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


def open_tuning(driver):
    driver.choose(driver.window.commands.menu, "Tune from my marks")
    return driver.window.dialogs.open["tuning"]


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
    assert dialog.headline.text() == "k1 = 1.5 and b = 0.4 suit your files better"
    assert (dialog.table.rowCount(), dialog.table.item(0, 3).text()) == (10, "2nd")
    assert dialog.apply.text() == "Apply k1 = 1.5 and b = 0.4"
    qtbot.mouseClick(dialog.map, Qt.MouseButton.LeftButton, pos=dialog.map.centre(2, 0.3).toPoint())
    qtbot.keyClick(dialog.map, Qt.Key.Key_Down)
    dialog.grab()
    driver.click(dialog.apply)
    qtbot.waitUntil(lambda: (load(index.home).ranking.k1, load(index.home).ranking.b) == (2, 0.2))
    assert open_tuning(driver).headline.text() == "Your values are already the best"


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
    assert dialog.headline.text() == "Too few marks to tell"
