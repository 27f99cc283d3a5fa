"""The vectors follow the documents, with the real model in its real worker."""

import os
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest

from desktop_search.embedding.model import MeaningError
from desktop_search.indexer import pipeline
from desktop_search.indexer.workers import embedding_queue, pool
from desktop_search.indexer.workers.messages import EmbeddingJob
from desktop_search.search.meaning.closeness import MeaningCache, MeaningIndex
from desktop_search.store.errors import DamagedIndexError
from desktop_search.store.status import PauseReason
from tests.indexer.rig import mail, until
from tests.meaning_model import model_folder

LEAVE = "Bereavement leave is five paid days."
SOUP = "Simmer the lentils with onion and cumin."
CACHE = MeaningCache()


@pytest.fixture
def rig(rig, monkeypatch):
    monkeypatch.setattr(embedding_queue, "CHECK_SECONDS", 0.02)
    monkeypatch.setattr(pool, "EMBEDDER", pool.EMBEDDER._replace(niceness=0))  # or it starves
    rig.configure(meaning=True, meaning_model=str(model_folder()))
    return rig


@pytest.fixture
def embedded(monkeypatch):
    """Each text that is sent to the model."""
    texts, send = [], pool.WorkerProcess.send

    def recording(self, job):
        texts.extend(job.texts if isinstance(job, EmbeddingJob) else [])
        send(self, job)

    monkeypatch.setattr(pool.WorkerProcess, "send", recording)
    return texts


def closest(rig, text="funeral"):
    """By name, the closest passage of each document that has text and a vector."""
    with rig.opened.searcher(rig.settings) as searcher:
        meaning = MeaningIndex(searcher.snapshot, CACHE, model_folder())
        closeness = meaning.closeness(text)
        docs = (closeness.passages * searcher.snapshot.column("length")).nonzero()[0].tolist()
        return {
            placement.name: meaning.text(doc, closeness.place(doc))
            for doc, placement in zip(docs, searcher.snapshot.placements(docs), strict=True)
        }


def records(rig):
    with closing(sqlite3.connect(rig.home.index_file)) as db:
        return [record for (record,) in db.execute("SELECT record FROM vectors WHERE number >= 0")]


def test_first_passages_come_first_and_recent_files_before_old(rig, embedded):
    rig.write({"Old/long_one.txt": "a " * 128 + "b " * 128, "new.txt": "c " * 128 + "d " * 128})
    rig.write({"Trips/lake.bin": b"\0\1\2"})
    for name, modified in (("Old/long_one.txt", 1e9), ("Trips/lake.bin", 1.1e9)):
        os.utime(rig.root / name, (modified, modified))
    rig.catch_up()
    a, b, c, d = (" ".join(letter * 128) for letter in "abcd")
    assert embedded == [f"new\n{c}", "Trips / lake\n", f"Old / long one\n{a}", d, b]
    assert rig.progress.pending_meaning == 0
    rig.catch_up()
    assert len(embedded) == 5


def test_vectors_follow_edits_moves_deletions_and_exclusions(rig, embedded):
    rig.write({"a.txt": LEAVE, "b.txt": SOUP, "c.mbox": mail("Hello", "See you on Monday.")})
    rig.watch()
    until(lambda: closest(rig) == {"a.txt": LEAVE, "b.txt": SOUP, "Hello": "See you on Monday."})
    embedded.clear()
    rig.write({"a.txt": "The boiler was serviced."})
    until(lambda: closest(rig).get("a.txt") == "The boiler was serviced.")
    (rig.root / "b.txt").rename(rig.root / "dinner.txt")
    until(lambda: f"dinner\n{SOUP}" in embedded)
    rig.write({"c.mbox": mail("Bye", "Gone home.") + mail("Hello", "See you on Monday.")})
    until(lambda: closest(rig).keys() == {"a.txt", "dinner.txt", "Hello", "Bye"})
    assert embedded == ["a\nThe boiler was serviced.", f"dinner\n{SOUP}", "Bye\nGone home."]

    stored = records(rig)
    assert len(stored) == 5  # the mailbox itself has one too
    (rig.root / "a.txt").unlink()
    rig.configure(exclude=("*.mbox",))
    until(lambda: closest(rig) == {"dinner.txt": SOUP})
    until(lambda: sum(record in rig.stored_bytes() for record in stored) == 1)
    rig.configure(meaning=False, paused=True)
    until(lambda: not any(record in rig.stored_bytes() for record in stored))
    assert (closest(rig), rig.names("lentils")) == ({}, ["dinner.txt"])


def test_it_waits_on_battery_and_in_a_pause_and_outlives_its_worker(rig, embedded, monkeypatch):
    battery = SimpleNamespace(power_plugged=True)
    monkeypatch.setattr(psutil, "sensors_battery", lambda: battery)
    monkeypatch.setattr(pipeline, "BATTERY_CHECK_SECONDS", 0)
    rig.write({"a.txt": LEAVE})
    rig.watch()
    until(lambda: closest(rig))
    battery.power_plugged = False
    rig.write({"b.txt": SOUP})
    until(lambda: rig.progress.paused is PauseReason.ON_BATTERY)
    assert (rig.names("lentils"), rig.progress.pending_meaning) == (["b.txt"], 1)
    rig.configure(paused=True)
    until(lambda: rig.progress.paused is PauseReason.USER)
    battery.power_plugged = True
    rig.close()  # the queue is kept in the index
    assert embedded == [f"a\n{LEAVE}"]

    def workers():
        children = psutil.Process().children()
        return [child for child in children if pool.EMBEDDER.module in child.cmdline()]

    rig.configure(paused=False)
    with rig:
        rig.callback(rig.opened.close)
        rig.watch()
        until(workers)[0].kill()
        until(lambda: closest(rig) == {"a.txt": LEAVE, "b.txt": SOUP})
        assert (embedded[1:], rig.progress.warnings) == ([f"b\n{SOUP}"], ())


def test_a_broken_model_is_a_warning_and_another_model_replaces_the_vectors(rig):
    rig.write({"a.txt": LEAVE})
    rig.catch_up()
    before, other = records(rig), rig.place / "other"
    rig.configure(meaning_model=str(other))
    rig.write({"b.txt": SOUP})
    rig.catch_up()
    (warning,) = rig.progress.warnings
    assert "there is no such folder" in warning
    assert (rig.names("lentils"), records(rig)) == (["b.txt"], before)

    shutil.copytree(model_folder(), other)
    rig.write({"1_Pooling/config.json": '{"pooling_mode": "cls"}'}, other)
    rig.catch_up()
    assert (len(set(records(rig)) - set(before)), len(records(rig))) == (2, 2)
    assert rig.progress.warnings == ()
    with pytest.raises(MeaningError, match="the chosen model"):
        closest(rig)


def test_a_damaged_vector_is_noticed_and_made_again(rig):
    rig.write({"a.txt": LEAVE, "b.txt": SOUP})
    rig.catch_up()
    before = records(rig)
    with closing(sqlite3.connect(rig.home.index_file)) as db, db:
        db.execute("UPDATE vectors SET record = zeroblob(length(record)) WHERE id = 1")
    with pytest.raises(DamagedIndexError):
        closest(rig)
    rig.catch_up()
    assert sorted(records(rig)) == sorted(before)
    assert closest(rig) == {"a.txt": LEAVE, "b.txt": SOUP}
