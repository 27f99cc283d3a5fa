"""A read that falls short keeps the text that the index had, unless that text is out of date."""

import base64
import os

from desktop_search.extraction import reading
from desktop_search.indexer.workers.pool import WorkerProcess
from desktop_search.store.records import FileState
from tests.extraction.builders import zip_of
from tests.indexer.rig import mail
from tests.indexer.test_scheduling import picture
from tests.indexer.test_upgrades import sql


def test_an_unchanged_file_keeps_its_text_when_a_newer_reader_crashes(rig, faulty):
    inner = zip_of({"inner.md": "heron"})
    members = {f"{n}.md": "heron" for n in "abcdef"} | {"crash.zip": inner, "g.md": "heron"}
    rig.write({"crash.tex": "heron", "many.zip": zip_of(members)})
    rig.write({"crash-edited.tex": "stork"})
    (rig.place / "mended").touch()
    rig.catch_up()
    before = rig.names("heron")
    (rig.place / "mended").unlink()
    sql(rig, "UPDATE files SET revision = 0")
    edited = rig.root / "crash-edited.tex"
    status = edited.stat()
    edited.write_text("egret")
    os.utime(edited, ns=(status.st_atime_ns, status.st_mtime_ns + (os.name == "nt") * 10**9))
    rig.catch_up()
    assert (len(before), rig.names("heron"), rig.names("stork")) == (9, before, [])
    assert set(rig.problems()) == {"crash.tex", "many.zip", "crash-edited.tex"}


def test_a_file_that_cannot_be_opened_keeps_its_text_through_every_try(rig, monkeypatch):
    def refuse(*_):
        raise PermissionError

    rig.write({"a.txt": "heron"})
    rig.catch_up()
    monkeypatch.setattr(reading, "_opened", refuse)
    sql(rig, f"UPDATE files SET state = {FileState.OUT_OF_REACH:d}")
    for _ in range(2):
        rig.catch_up()
        assert rig.names("heron") == ["a.txt"]
        assert sql(rig, "SELECT state FROM files") == [(FileState.OUT_OF_REACH,)]


def test_in_a_mailbox_that_grows_only_the_new_pictures_get_ocr(rig, monkeypatch):
    def letter(words):
        headers = "Content-Type: image/png; name=a.png\nContent-Transfer-Encoding: base64"
        return mail(f"Shot\n{headers}", base64.encodebytes(picture(words, "PNG")).decode())

    rig.write({"in.mbox": letter("heron") + letter("")})
    rig.catch_up()
    given, give = [], WorkerProcess.give
    monkeypatch.setattr(WorkerProcess, "give", lambda *all: (given.append(all[-1]), give(*all)))
    rig.write({"in.mbox": letter("heron") + letter("") + letter("egret")})
    rig.catch_up()
    assert len(given[-1].files[0].recognised) == 2
    assert (len(rig.names("heron")), len(rig.names("egret")), rig.problems()) == (1, 1, {})


def test_a_scan_keeps_its_recognised_text_until_ocr_runs_again(rig):
    scan = picture("grey heron nests", "PDF")
    headers = "Content-Type: multipart/mixed; boundary=b"
    part = "Content-Disposition: attachment; filename=a.pdf\nContent-Transfer-Encoding: base64"
    letter = mail(f"Two\n{headers}", f"--b\n{part}\n\n{base64.encodebytes(scan).decode()}--b--")
    rig.write({"in.mbox": mail("One", "stork") + letter, "same.pdf": scan, "edited.pdf": scan})
    rig.catch_up()
    assert len(rig.names("heron")) == 3
    rig.configure(ocr=False)
    sql(rig, "UPDATE files SET revision = 0")
    rig.write({"edited.pdf": picture("white egret flies", "PDF")})
    for mailbox in letter, mail("Three", "crane") + letter:
        rig.write({"in.mbox": mailbox})
        rig.catch_up()
        assert [name.partition("!")[0] for name in rig.names("heron")] == ["in.mbox", "same.pdf"]
        assert rig.names("stork") == []
    assert rig.problems() == dict.fromkeys(["in.mbox", "same.pdf", "edited.pdf"], "needs-ocr")
