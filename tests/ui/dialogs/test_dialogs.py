import os
from dataclasses import fields, replace
from importlib.metadata import version

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QAccessible, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QFileDialog, QTableWidget, QWidget

from desktop_search.indexer.service import catch_up
from desktop_search.ranking.parameters import Parameters, Weights
from desktop_search.settings.file import load, update
from desktop_search.settings.values import EXCLUSION_GROUPS, Folder, SavedSearch, Settings
from desktop_search.ui.desktop.opening import Opener
from desktop_search.ui.dialogs.exclusions import RuleList
from desktop_search.ui.dialogs.manager import Dialogs
from desktop_search.ui.engine.background import IndexOpener, Runner
from desktop_search.ui.engine.settings_holder import SettingsHolder

BROKEN = b"PK\x03\x04" + bytes(200)
MARKUP = "&amp;bad.docx" if os.name == "nt" else "<b>bad.docx"  # Windows forbids < in a name.


@pytest.fixture
def index(make_index):
    return make_index({"a.txt": "boiler", MARKUP: BROKEN, "worse.docx": BROKEN})


@pytest.fixture
def show(qtbot, look, index):
    window, holder, runner = (
        QWidget(),
        SettingsHolder(index.home),
        Runner(IndexOpener(index.home.index_file)),
    )
    dialogs = Dialogs(holder, runner, opener := Opener(index.home, window), window)

    def show(name):
        getattr(dialogs, f"show_{name}")()
        qtbot.waitUntil(lambda: runner.idle)
        return dialogs.open[name]

    yield show
    for dialog in list(dialogs.open.values()):
        dialog.reject()
    for part in (holder, runner, opener):
        part.close()
    window.deleteLater()


def column(table, number):
    model = table.model()
    return [model.index(row, number).data() for row in range(model.rowCount())]


def drop(dialog, path):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(path)])
    actions = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
    for kind in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(dialog, event := kind(QPointF(9, 9), actions, mime, *held))
    assert event.dropAction() == Qt.DropAction.CopyAction


@pytest.mark.parametrize("name", ["folders", "settings", "problems"])
def test_every_control_has_a_name_and_a_second_call_gives_the_same_dialog(show, name):
    dialog = show(name)
    controls = [
        each
        for each in dialog.findChildren(QWidget)
        if each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy()
        if each.window().windowType() != Qt.WindowType.Popup
        if not (isinstance(each, QAbstractButton) and each.isHidden())
    ]
    names = [QAccessible.queryAccessibleInterface(c).text(QAccessible.Text.Name) for c in controls]
    assert len(controls) > 3
    assert [c for c, text in zip(controls, names, strict=True) if not text] == []
    assert show(name) is dialog


def test_folders_are_added_given_choices_and_removed(show, index, tmp_path, qtbot, question, press):
    dialog = show("folders")
    assert (column(dialog.table, 0), column(dialog.table, 2)) == (["Documents"], ["3"])
    (vault := tmp_path.resolve() / "Vault #1").mkdir()
    drop(dialog, vault)
    qtbot.waitUntil(lambda: column(dialog.table, 0) == ["Documents", "Vault #1"])
    dialog.options["hide_offline"].click()
    wanted = (Folder(index.root), Folder(vault, hide_offline=True))
    qtbot.waitUntil(lambda: load(index.home).folders == wanted)
    press(dialog, "Remove…")
    press(question(), "Remove")
    qtbot.waitUntil(lambda: column(dialog.table, 0) == ["Documents"])
    assert load(index.home).folders == wanted[:1] and vault.exists()


def test_a_picked_folder_is_added(show, index, tmp_path, qtbot, press):
    (picked := tmp_path.resolve() / "Picked").mkdir()
    press(dialog := show("folders"), "Add folder…")
    picker = dialog.findChild(QFileDialog)
    picker.setDirectory(str(picked))
    picker.accept()
    qtbot.waitUntil(lambda: load(index.home).folders[-1].path == picked)


def test_a_dropped_file_is_refused_with_the_reason(show, index, qtbot):
    drop(dialog := show("folders"), index.root / "a.txt")
    qtbot.waitUntil(lambda: dialog.message.text().endswith("is a file, not a folder"))


def test_settings_cover_every_setting_and_save_each(show, index, qtbot):
    weights = Weights(*range(2, 2 + len(fields(Weights))))
    wanted = Settings(
        index.settings.folders, ("*.log",), Parameters("tfidf", 2.5, 0.1, 0.3, weights),
        ("german", "french"), (("laptop", "notebook computer"),), False, Settings().meaning_model,
        False, ("deu", "eng"), False, True, False, "dark", "Ctrl+Alt+K", True, True, False,
        (SavedSearch("Bills", "invoice ext:pdf"),),
    )  # fmt: skip
    values = {f.name: getattr(wanted, f.name) for f in fields(Settings)}
    del values["meaning"], values["meaning_model"]  # They have a dialog of their own.
    assert [name for name, value in values.items() if value == getattr(Settings(), name)] == []
    for prefix, record in ("ranking", wanted.ranking), ("ranking.weights", weights):
        values |= {f"{prefix}.{f.name}": getattr(record, f.name) for f in fields(record)}
    dialog = show("settings")
    assert set(dialog.fields) == set(values) - {"folders", "ranking", "ranking.weights"}
    for key, field in dialog.fields.items():
        field.editor.write(values[key])
    with qtbot.waitSignal(dialog.accepted):
        dialog.save.click()
    assert load(index.home) == wanted


def test_saving_keeps_what_was_changed_elsewhere_or_is_finer_than_its_box(show, index, qtbot):
    dialog = show("settings")
    dialog.fields["ocr"].editor.widget.click()
    update(index.home, lambda settings: replace(settings, ranking=Parameters(k1=1.2345)))
    with qtbot.waitSignal(dialog.accepted):
        dialog.save.click()
    assert load(index.home) == replace(index.settings, ranking=Parameters(k1=1.2345), ocr=False)


def test_a_saved_search_that_is_still_being_typed_is_saved(show, index, qtbot, press):
    with qtbot.waitActive(dialog := show("settings")):
        dialog.activateWindow()
    press(dialog, "Add")
    table = dialog.findChild(QTableWidget)
    qtbot.keyClicks(table.focusWidget(), "Bills")
    qtbot.keyClick(table.focusWidget(), Qt.Key.Key_Tab)
    qtbot.keyClicks(table.focusWidget(), "invoice")
    with qtbot.waitSignal(dialog.accepted):
        dialog.save.click()
    assert load(index.home).saved_searches == (SavedSearch("Bills", "invoice"),)


def test_a_wrong_value_is_pointed_at_and_nothing_is_saved(show, index):
    dialog = show("settings")
    dialog.fields["ranking.k1"].editor.write(3)
    dialog.fields["ocr_languages"].editor.write(())
    dialog.save.click()
    assert dialog.message.text() == "Scan languages must be at least one language, not []."
    assert dialog.fields["ocr_languages"].editor.widget.isVisible()
    assert load(index.home) == index.settings


def test_a_file_with_a_mistake_is_not_saved_over(show, index, qtbot):
    dialog = show("settings")
    index.home.settings_file.write_text("k1 = = 2\n")
    dialog.fields["ocr"].editor.widget.click()
    dialog.save.click()
    qtbot.waitUntil(lambda: "line 1" in dialog.message.text())
    assert dialog.isVisible() and index.home.settings_file.read_text() == "k1 = = 2\n"


def test_problems_are_listed_and_follow_the_index(show, index, qtbot, qtmodeltester):
    dialog = show("problems")
    qtmodeltester.check(dialog.model)
    assert sorted(column(dialog.table, 0)) == [MARKUP, "worse.docx"]
    assert set(column(dialog.table, 1)) == {"Damaged"}
    assert dialog.why.text().startswith("It is damaged")
    index.add({MARKUP: "mended", "worse.docx": "mended too"})
    qtbot.waitUntil(lambda: dialog.summary.text() == "Every file could be read.")
    assert not dialog.retry.isEnabled() and not dialog.retry_all.isEnabled()


def test_retry_reads_the_chosen_file_again(show, index, qtbot):
    dialog = show("problems")
    for path in index.root.glob("*.docx"):  # Mended, in a way that the indexer cannot notice.
        before = path.stat()
        path.write_bytes(b"mended".ljust(before.st_size))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    other = column(dialog.table, 0)[1]
    dialog.retry.click()
    qtbot.waitUntil(lambda: dialog.message.text().startswith("Trying again"))
    catch_up(index.home, lambda progress: None)
    qtbot.waitUntil(lambda: column(dialog.table, 0) == [other])


def test_exclusions_are_added_as_folders_and_patterns(show, index, qtbot, press, answer_picker):
    (folder := index.root / "Old").mkdir()
    with qtbot.waitActive(dialog := show("exclusions")):
        dialog.activateWindow()
    rules = dialog.findChild(RuleList)
    rules.setCurrentItem(rules.findItems("Trash", Qt.MatchFlag.MatchExactly)[0])
    press(dialog, "Remove")
    press(dialog, "Add pattern")
    qtbot.keyClicks(dialog.focusWidget(), "*.log")
    qtbot.keyClick(dialog.focusWidget(), Qt.Key.Key_Tab)
    press(dialog, "Add folder…")
    answer_picker(dialog, folder)
    with qtbot.waitSignal(dialog.accepted):
        dialog.save.click()
    kept = (rule for rule in index.settings.exclude if rule not in EXCLUSION_GROUPS["Trash"])
    assert load(index.home).exclude == (*kept, "*.log", folder.as_posix())


def test_scan_languages_have_names(show):
    languages = show("settings").fields["ocr_languages"].editor.widget
    names = [languages.item(row).text() for row in range(languages.count())]
    assert names[0] == "English" and {"German", "Chinese, simplified"} < set(names)
    assert len(set(names)) == len(names) and min(map(len, names)) > 2


def test_mail_that_is_not_searched_is_offered(show, index, qtbot, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "Maildir" / "cur").mkdir(parents=True)
    dialog = show("folders")
    qtbot.waitUntil(dialog.mail.isVisible)
    qtbot.mouseClick(dialog.mail.buttons[0], Qt.MouseButton.LeftButton)
    qtbot.waitUntil(dialog.mail.isHidden)
    assert load(index.home).folders[-1].path == (tmp_path / "Maildir").resolve()


def test_about_gives_the_version_and_the_notices_of_what_the_program_uses(show, qtbot):
    about = show("about")
    qtbot.waitUntil(lambda: about.titles.count() > 0, timeout=30_000)
    assert about.heading.text() == f"Desktop Search {version('desktop-search')}"
    assert "Attribution-ShareAlike 3.0" in about.text.toPlainText()
    rows = {about.titles.item(row).text().split()[0]: row for row in range(about.titles.count())}
    assert {"PySide6_Essentials", "shiboken6", "onnxruntime", "socksio"} <= rows.keys()
    assert not {"pytest", "ruff", "desktop-search"} & rows.keys()
    # The overview sends the reader to these.
    promised = {"libpff-python": "LESSER GENERAL PUBLIC", "rapidocr": "Baidu", "pypdfium2": "ICU"}
    for library, words in promised.items():
        about.titles.setCurrentRow(rows[library])
        assert words in about.text.toPlainText()
