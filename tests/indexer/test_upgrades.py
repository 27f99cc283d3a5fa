"""After an upgrade, only what is outdated is redone, and the old text stays meanwhile."""

import sqlite3
from contextlib import closing

from benchmarks.contents import contents
from desktop_search.analysis.keys import WORD, Field, suffix
from desktop_search.analysis.tokens import ANALYSIS_VERSION
from desktop_search.common.system.current import system
from desktop_search.extraction.revisions import REVISION
from desktop_search.indexer.disk import stamp_of
from desktop_search.indexer.workers.jobs import FileToRead, Job, run_job
from desktop_search.indexer.writing import maintenance
from desktop_search.settings.exclusions import Exclusions
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store.records import FileState, Stamp
from tests.extraction.builders import zip_of
from tests.indexer.rig import mail


def sql(rig, statement):
    with closing(sqlite3.connect(rig.home.index_file)) as db, db:
        return db.execute(statement).fetchall()


def test_only_files_with_an_outdated_document_are_read_again(rig, reads):
    rig.write({"a.txt": "heron", "b.md": "heron", "in.mbox": mail("One", "heron")})
    rig.write({"old.zip": zip_of({"c.md": "heron"}), "same.zip": zip_of({"d.txt": "heron"})})
    rig.catch_up()
    sql(rig, "UPDATE files SET revision = 0")
    reads.clear()
    away = rig.root.rename(rig.place / "away")
    rig.catch_up()
    assert (reads, len(rig.names("heron"))) == ([], 5)
    away.rename(rig.root)
    rig.catch_up()
    assert (set(reads), len(rig.names("heron"))) == ({"b.md", "in.mbox", "old.zip"}, 5)
    assert sql(rig, "SELECT DISTINCT revision FROM files") == [(REVISION,)]


def test_an_outdated_file_that_cannot_be_opened_keeps_its_text(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    path = tmp_path / "a.md"
    path.write_text("heron")
    monkeypatch.setattr(system, "open_for_reading", refuse)
    for indexed, keeps in (stamp_of(path), True), (Stamp(1, 2, 3), False):
        file = FileToRead(str(path), False, None, FileState.DONE, (), indexed)
        [batch] = run_job(
            Job([file], Exclusions(Settings(), Home.at(tmp_path)), ("english",), False, (), False),
            lambda _: None,
        )
        assert (batch.files[0].keeps_text, len(batch.documents)) == (keeps, not keeps)


def test_old_segments_are_built_again_from_the_stored_text(rig, monkeypatch):
    monkeypatch.setattr(maintenance, "_STEP_DOCUMENTS", 2)
    rig.write({"long.txt": "fetchInvoice check-in " * 3000, "in.mbox": mail("Café", "heron")})
    rig.write({"page.html": "<title>Egrets</title>white", "empty.txt": ""})
    rig.catch_up()
    before = contents(rig.home.index_file)
    sql(rig, "UPDATE segments SET analysis = 1, checksum = NULL")
    sql(rig, "DELETE FROM blocks")
    rig.root.rename(rig.place / "away")
    rig.catch_up()
    assert contents(rig.home.index_file) == before
    assert sql(rig, "SELECT DISTINCT analysis FROM segments") == [(ANALYSIS_VERSION,)]


def test_labels_and_attachments_are_stored_and_indexed(rig):
    headers = "X-Gmail-Labels: Tax Returns\nContent-Type: multipart/mixed; boundary=b"
    parts = "--b\n\nheron\n--b\nContent-Disposition: attachment; filename=a.txt\n\negret\n--b--"
    rig.write({"in.mbox": mail(f"One\n{headers}", parts)})
    rig.catch_up()
    [message] = [d for d in contents(rig.home.index_file).values() if d["row"].title == "One"]
    assert (message["row"].labels, message["row"].has_attachments) == (("Tax Returns",), True)
    wanted = {"returns" + suffix(Field.LABEL, WORD), "attachment" + suffix(Field.HAS, WORD)}
    assert wanted <= message["keys"].keys()
