import os
import stat
import sys
from email.message import EmailMessage

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from desktop_search.common.system import current
from desktop_search.ui.desktop import applications
from desktop_search.ui.desktop.opening import Opener
from desktop_search.ui.desktop.programs import might_run
from tests.extraction.builders import zip_of

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")


@pytest.fixture
def found(qapp, make_index):
    """An opener, and the one document that has the word "boiler"."""
    openers, window = [], QWidget()

    def found(files):
        index = make_index(files)
        openers.append(opener := Opener(index.home, window))
        opener.heard = []
        opener.said.connect(opener.heard.append)
        (result,) = index.search("boiler").results
        return opener, result.document

    yield found
    for opener in openers:
        opener.close()


@pytest.mark.parametrize(
    "name", ["a #1 100% & more.txt", pytest.param("caf\udce9?.txt", marks=only_linux)]
)
def test_a_file_is_handed_over_under_its_exact_name(found, system, qtbot, name):
    opener, document = found({name: "boiler"})
    opener.open(document)
    qtbot.waitUntil(lambda: system.opened == [document.address.path])


def test_a_nested_member_opens_as_a_private_copy_that_goes_at_the_end(found, system, qtbot):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "kim@bluefern.example", "Papers"
    mail.set_content("Attached.")
    box = zip_of({"../../note.txt": "the boiler"})
    mail.add_attachment(box, "application", "zip", filename="box.zip")
    opener, document = found({"a.eml": mail.as_bytes()})
    opener.open(document)
    qtbot.waitUntil(lambda: bool(system.opened))
    (copy,) = system.opened
    assert (copy.name, copy.read_text()) == ("note.txt", "the boiler")
    assert "temporary copy" in opener.heard[-1]
    if os.name == "posix":
        assert [stat.S_IMODE(p.stat().st_mode) for p in (copy, copy.parent)] == [0o400, 0o700]
    assert current.system.is_untrusted(copy) is (sys.platform != "linux")
    opener.close()
    assert not copy.parents[1].exists()


@pytest.mark.skipif(sys.platform != "linux", reason="Snaps are Linux's")
def test_a_copy_for_snaps_is_in_a_visible_folder_but_private(
    found, system, qtbot, tmp_path, monkeypatch
):
    (user := tmp_path / "user").joinpath("snap").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(user))
    opener, document = found({"box.zip": zip_of({"note.txt": "the boiler"})})
    opener.open(document)
    qtbot.waitUntil(lambda: bool(system.opened))
    top = user / system.opened[0].relative_to(user).parts[0]
    assert not top.name.startswith((".", "snap")) and stat.S_IMODE(top.stat().st_mode) == 0o700
    assert (top / "CACHEDIR.TAG").exists() and system.opened[0].parent.name.startswith(".")
    opener.close()
    assert os.listdir(user) == ["snap"]


@pytest.mark.parametrize(
    "files", [{"run.sh": "echo boiler"}, {"box.zip": zip_of({"a.bat": "echo boiler"})}]
)
def test_a_program_is_opened_only_after_asking(found, system, qtbot, question, press, files):
    opener, document = found(files)
    opener.open(document)
    qtbot.keyClick(asked := question(), Qt.Key.Key_Return)
    assert not asked.isVisible() and system.opened == []
    opener.open(document)
    press(question(), "Open anyway")
    assert [path.name for path in system.opened] == [document.name]


@pytest.mark.parametrize(
    ("name", "content", "runs"),
    [
        ("Setup.EXE", b"", True),
        ("invoice.pdf.desktop", b"", True),
        ("notes.txt", b"#!/bin/sh\n", True),
        ("photo.jpg", b"\x7fELF", True),
        ("letter", b"# note\r\n[Desktop Entry]\r\nExec=x", True),
        ("letter.txt", b"Dear Kim", False),
        ("report.pdf", b"%PDF-1.7", False),
    ],
)
def test_what_counts_as_a_program_where_every_file_may_be_run(tmp_path, name, content, runs):
    (path := tmp_path / name).write_bytes(content)
    path.chmod(0o777 if path.suffix else 0o644)
    assert might_run(path) is runs


@pytest.mark.parametrize("files", [{"a.txt": "boiler"}, {"a.zip": zip_of({"a.txt": "boiler"})}])
def test_a_file_that_has_gone_says_so(found, system, qtbot, files):
    opener, document = found(files)
    document.address.path.unlink()
    opener.open(document)
    qtbot.waitUntil(lambda: "moved or deleted" in "".join(opener.heard))
    assert system.opened == []


def test_with_no_file_manager_to_select_it_its_folder_opens(found, system, qtbot, monkeypatch):
    monkeypatch.setattr(applications, "select_in_file_manager", lambda path: False)
    opener, document = found({"a.txt": "boiler"})
    opener.show_in_folder(document.address)
    qtbot.waitUntil(lambda: system.opened == [document.address.path.parent])


def test_copy_path(found):
    opener, document = found({"a b.txt": "boiler"})
    opener.copy_path(document.address)
    assert QGuiApplication.clipboard().text() == str(document.address.path)
