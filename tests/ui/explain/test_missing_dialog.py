from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from desktop_search.common.documents import Kind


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


def test_part_of_a_name_finds_the_file_and_its_remedy_lifts_it(open_window, qtbot):
    files = {f"{n}.txt": f"kiln kiln {n}" for n in range(4)}
    driver = open_window(
        files | {"lease.txt": "rent", "old lease notes.txt": "kiln " + "word " * 50}
    )
    driver.search("kiln")
    driver.press(Qt.Key.Key_I, Qt.KeyboardModifier.ControlModifier)
    dialog = driver.window.dialogs.open["missing"]
    qtbot.keyClicks(dialog.path, "leas")
    driver.settle()
    qtbot.keyClick(dialog.path, Qt.Key.Key_Down)
    driver.settle()
    assert dialog.in_search.headline.text().startswith("It is 5th of 5")
    assert dialog.in_search.text.text().endswith(", and it is 1st.")
    driver.click(dialog.in_search.offers.buttons[0])
    assert driver.names[0] == "old lease notes.txt"


def test_a_remedy_that_sets_a_weight_still_completes_the_last_word(open_window, qtbot):
    driver = open_window(
        {"1 roof.txt": "roof x x", "2.txt": "roof roof roof", "3.txt": "roofer" + " x" * 30}
    )
    qtbot.keyClicks(driver.window.box, "roof")
    driver.settle()
    driver.press(Qt.Key.Key_I, Qt.KeyboardModifier.ControlModifier)
    dialog = driver.window.dialogs.open["missing"]
    dialog.ask_about(driver.index.root / "2.txt")
    driver.settle()
    driver.click(offer(dialog.in_search, "Set the weight of “Name” to 0"))
    assert driver.names == ["2.txt", "1 roof.txt", "3.txt"]
