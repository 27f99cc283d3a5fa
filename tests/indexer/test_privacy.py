"""Text that should be gone is gone, and what is kept is for its owner alone."""

import os
import random
import re
import sqlite3
from contextlib import closing

import pytest

from desktop_search.indexer import logs, service
from desktop_search.indexer.writing import maintenance
from desktop_search.settings.values import DEFAULT_EXCLUSIONS, Folder
from desktop_search.store.compression import decompress
from desktop_search.store.writer import Writer
from tests.indexer.rig import mail, until

SECRET = "zanzibarquux"


def holds_secret(rig):
    """In the files' bytes, free pages included, or in anything that unpacks."""
    with closing(sqlite3.connect(rig.home.index_file)) as db:
        query = (
            "SELECT text FROM chunks UNION SELECT keys FROM blocks UNION SELECT data FROM stem_rows"
        )
        blobs = db.execute(f"{query} UNION SELECT lexicon FROM segments WHERE ready").fetchall()
    return SECRET.encode() in rig.stored_bytes() + b"".join(decompress(b) for (b,) in blobs)


@pytest.mark.parametrize("how", ["removed", "excluded", "emptied, then removed"])
def test_a_folder_that_is_taken_out_leaves_no_text(rig, how):
    private = rig.place / "Private"
    rig.write({f"{n}.txt": f"heron {n}" for n in range(20)})
    rig.write({f"{SECRET}.diary": SECRET}, private)
    rig.configure(folders=(Folder(rig.root), Folder(private)))
    rig.watch()
    rig.catch_up()
    assert holds_secret(rig)
    rig.home.index_file.with_name("index.sqlite.damaged").write_text(SECRET)
    if how.startswith("emptied"):
        (private / f"{SECRET}.diary").unlink()
        rig.finds(SECRET)
    if how == "excluded":
        rig.configure(exclude=(*DEFAULT_EXCLUSIONS, "*.diary"))
    else:
        rig.configure(folders=(Folder(rig.root),))
    rig.catch_up()
    assert not holds_secret(rig)
    assert len(rig.names("heron")) == 20


@pytest.mark.parametrize("how", ["index", "watch", "expunged", "edited"])
def test_deleted_text_is_erased_without_rewriting_the_rest(rig, monkeypatch, how):
    def blocks():
        with closing(sqlite3.connect(rig.home.index_file)) as db:
            return set(db.execute("SELECT id, segment, keys FROM blocks"))

    monkeypatch.setattr(maintenance, "ERASE_SECONDS", 0.05)
    monkeypatch.setattr(Writer, "vacuum", None)
    for n in range(20):
        rig.write({f"{n}.txt": "heron " + " ".join(f"{n}{m**3}" for m in range(500))})
    rig.write({"in.mbox": mail("One", SECRET) + mail("Two", "egret")})
    rig.watch() if how == "watch" else rig.catch_up()
    assert holds_secret(rig)
    before = blocks()
    if how == "expunged":
        rig.write({"in.mbox": mail("Two", "egret")})
    elif how == "edited":
        rig.write({"in.mbox": mail("One", "stork") + mail("Two", "egret")})
    else:
        (rig.root / "in.mbox").unlink()
    until(lambda: not holds_secret(rig)) if how == "watch" else rig.catch_up()
    assert not holds_secret(rig)
    assert len(before & blocks()) > len(before) / 2
    assert (rig.names("71860867"), len(rig.names("heron"))) == (["7.txt"], 20)


@pytest.mark.parametrize("how", ["edited", "renamed", "trashed in a Maildir", "flagged in an mbox"])
def test_words_that_a_file_no_longer_shows_are_erased(rig, how):
    one = mail("One\nX-Status: R", SECRET)
    name, text, new_name, new_text = {
        "edited": ("a.txt", f"keep {SECRET}", "a.txt", "keep"),
        "renamed": (f"{SECRET}.txt", "keep", "a.txt", None),
        "trashed in a Maildir": ("cur/1700000000.M1.x;2,S", one, "cur/1700000000.M1.x;2,ST", None),
        "flagged in an mbox": ("in.mbox", one, "in.mbox", one.replace(": R", ": D")),
    }[how]
    rig.write({name: text} | {f"{n}.txt": f"heron {n}" for n in range(20)})
    rig.catch_up()
    assert holds_secret(rig)
    (rig.root / name).rename(rig.root / new_name)
    rig.write({new_name: new_text} if new_text else {})
    rig.catch_up()
    assert not holds_secret(rig)


def test_wiping_clears_the_copies_that_sqlite_leaves_of_deleted_rows(rig):
    def copies():
        return set(re.findall(rb"<\d+>", rig.stored_bytes())) - set(kept.values())

    chance, path, kept = random.Random(1), rig.home.index_file, {}
    with closing(Writer(path)) as writer:
        for number in range(12_000):
            if (key := chance.randrange(3000)) in kept and chance.random() < 0.5:
                writer.set_state(str(key), None)
                del kept[key]
            else:
                kept[key] = b"<%d>" % number
                writer.set_state(str(key), kept[key].decode() * chance.randrange(1, 60))
        writer.commit()
        assert writer.checkpoint()
        assert copies()
        assert writer.wipe()
        assert not copies()
        assert all(writer.state(str(key)).startswith(kept[key].decode()) for key in kept)
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("live", [True, False])
def test_a_folder_is_wiped_even_while_paused_and_nothing_is_read(rig, live):
    rig.write({".private/a.txt": SECRET})
    rig.configure(folders=(Folder(rig.root), Folder(rig.root / ".private")))
    rig.watch() if live else rig.catch_up()
    rig.configure(paused=True, folders=(Folder(rig.root),))
    service.forget_removed(rig.home)
    rig.write({"new.txt": "heron"})
    service.forget_removed(rig.home)
    assert not holds_secret(rig)
    assert rig.names() == []


@pytest.mark.skipif(os.name != "posix", reason="needs permission bits")
def test_the_data_is_for_its_owner_only(rig):
    rig.watch()
    rig.catch_up()
    for path in *rig.home.folders, *rig.home.data_folder.glob("index*"):
        assert path.stat().st_mode & 0o077 == 0, path


def test_the_log_rotates(rig, monkeypatch):
    monkeypatch.setattr(logs, "LOG_BYTES", 1000)
    with logs.logging_to(rig.home):
        for _ in range(200):
            logs.log.warning("Gave up on %r", os.fsdecode(b"caf\xc3\xa9\n"))
    sizes = [path.stat().st_size for path in rig.home.log_folder.iterdir()]
    assert len(sizes) == 1 + logs.OLD_LOGS
    assert max(sizes) < 1100


def test_removing_a_folder_clears_its_paths_from_the_log(rig):
    rig.write({"note.txt": "heron"})
    rig.catch_up()
    (log := rig.home.log_folder / "indexer.log.1").write_text(f"Gave up on {rig.root}")
    rig.configure(folders=())
    service.forget_removed(rig.home)
    assert log.read_text() == ""
