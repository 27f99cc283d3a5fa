"""Kills, a full disk, damage, mistakes in the settings, and other versions."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import psutil
import pytest

from benchmarks.operations import WORDS
from desktop_search.indexer import control
from desktop_search.settings.file import SettingsError
from desktop_search.store import schema
from desktop_search.store.errors import DamagedIndexError, NewerIndexError
from desktop_search.store.status import PauseReason
from tests.indexer.rig import is_gone, until


def prose(count, words=2000):
    chance = random.Random(count)
    return {f"{n}.txt": " ".join(["heron", *chance.choices(WORDS, k=words)]) for n in range(count)}


def test_a_kill_keeps_what_was_committed_and_leaves_no_process(rig, reads):
    rig.write({"first.txt": "egret"})
    indexer = rig.command("watch")
    rig.finds("egret", "first.txt")
    rig.write(prose(300, 300))
    workers = until(psutil.Process(indexer.pid).children)
    indexer.kill()
    until(lambda: all(map(is_gone, workers)))
    assert rig.names("egret") == ["first.txt"]
    rig.catch_up()
    assert len(rig.names("heron")) == 300
    assert "first.txt" not in reads


def test_the_indexer_ends_with_a_killed_window(rig):
    program = (
        "from desktop_search.indexer import control; from desktop_search.settings.home import Home;"
        "control.start_child(Home.locate()).wait()"
    )
    window = rig.command(before=[sys.executable, "-c", program])
    until(lambda: control.is_running(rig.home))
    family = psutil.Process(window.pid).children(recursive=True)
    window.kill()
    until(lambda: all(map(is_gone, family)))
    assert not control.is_running(rig.home)


def test_there_is_one_writer_and_another_takes_over(rig):
    rig.write({"a.txt": "heron"})
    first = control.start_child(rig.home)
    rig.callback(control.stop_child, first)
    rig.finds("heron", "a.txt")
    second, standing_by = control.start_child(rig.home), rig.command("watch")
    assert second.wait() == 0
    control.stop_child(second)
    rig.write({"b.txt": "egret"})
    rig.catch_up()
    assert rig.names("egret") == ["b.txt"]
    control.stop_child(first)
    rig.write({"c.txt": "stork"})
    rig.finds("stork", "c.txt")
    if os.name == "posix":
        standing_by.send_signal(signal.SIGTERM)
        assert standing_by.wait() == 0


@pytest.mark.skipif(not psutil.LINUX, reason="sets a running process's file-size limit")
def test_a_full_disk_pauses_indexing_and_search_still_works(rig):
    rig.write({"first.txt": "egret"})
    program = (
        "from desktop_search.indexer import service; service.FULL_DISK_SECONDS = 0.2;"
        "from desktop_search.settings.home import Home; service.watch(Home.locate())"
    )
    indexer = psutil.Process(rig.command(before=[sys.executable, "-c", program]).pid)
    rig.finds("egret", "first.txt")
    limits = indexer.rlimit(psutil.RLIMIT_FSIZE)
    indexer.rlimit(psutil.RLIMIT_FSIZE, (40_000, limits[1]))
    rig.write(prose(10))
    until(lambda: rig.progress.paused is PauseReason.DISK_FULL)
    assert rig.names("egret") == ["first.txt"]
    indexer.rlimit(psutil.RLIMIT_FSIZE, limits)
    until(lambda: len(rig.names("heron")) == 10 and not rig.progress.paused)


def test_search_works_on_a_disk_that_is_really_full(rig, enclosure):
    rig.write({"first.txt": "egret"})
    script = """
        cp "$DESKTOP_SEARCH_HOME/settings.toml" "$0/kept"
        mount -t tmpfs -o size=1m none "$DESKTOP_SEARCH_HOME"
        cp "$0/kept" "$DESKTOP_SEARCH_HOME/settings.toml"
        "$@" index > /dev/null
        echo heron > "$0/Documents/second.txt"
        cat /dev/zero > "$DESKTOP_SEARCH_HOME/filler" 2> /dev/null
        "$@" index 2>&1; "$@" search --paths egret 2>&1
    """
    before = [*enclosure, "sh", "-c", script, rig.place]
    said = rig.command(before=before, stdout=subprocess.PIPE, text=True).communicate()[0]
    assert "The disk that holds the index is full." in said
    assert str(rig.root / "first.txt") in said


def spoil(path, start, length):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(random.Random(1).randbytes(length))


@pytest.mark.parametrize("place", [0, 0.1, 0.5, 0.9])
def test_a_damaged_index_is_set_aside_and_rebuilt(rig, place):
    rig.write(prose(20))
    rig.home.marks_file.write_text("the user's own")
    rig.catch_up()
    settings, index = rig.home.settings_file.read_bytes(), rig.home.index_file
    spoil(index, int(index.stat().st_size * place), 9000)
    rig.catch_up()
    assert len(rig.names("heron")) == 20
    assert index.with_name("index.sqlite.damaged").exists()
    assert rig.home.settings_file.read_bytes() == settings
    assert rig.home.marks_file.read_text() == "the user's own"


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (b"CREATE TABLE files", b"CREATE TABL\xff files"),
        (b"landmarks BLOB", b"landmurks BLOB"),
        (b'{"scanning"', b"{?scanning?"),
        (b"names", b"na\x07es"),
    ],
)
def test_damage_that_sqlite_does_not_call_so(rig, good, bad):
    rig.write({"a.txt": "heron"})
    rig.catch_up()
    rig.home.index_file.write_bytes(rig.home.index_file.read_bytes().replace(good, bad))
    rig.catch_up()
    assert rig.home.index_file.with_name("index.sqlite.damaged").exists()
    assert rig.names("heron") == ["a.txt"]


def test_damage_that_only_a_search_meets_is_mended(rig):
    rig.write({"a.txt": "heron"})
    rig.watch()
    with closing(sqlite3.connect(rig.home.index_file)) as db, db:
        db.execute("UPDATE chunks SET text = x'00010203'")
    with pytest.raises(DamagedIndexError):
        rig.names("heron")
    assert until(lambda: rig.names("heron")) == ["a.txt"]


@pytest.mark.skipif(os.name == "nt", reason="Windows does not delete an open index")
def test_an_index_that_is_deleted_under_the_indexer_is_built_again(rig):
    rig.write({"a.txt": "heron"})
    rig.watch()
    rig.home.index_file.unlink()
    rig.finds("heron", "a.txt")


def test_a_rebuild_reads_everything_again(rig, reads):
    rig.write({"a.txt": "heron"})
    rig.watch()
    assert rig.names("heron") == ["a.txt"]
    control.request_rebuild(rig.home)
    rig.catch_up()
    assert (reads, rig.names("heron")) == (["a.txt", "a.txt"], ["a.txt"])


def test_a_mistake_in_the_settings_is_named_and_the_last_good_ones_stay(rig):
    rig.watch()
    mistaken = f"k1 = = 2\n{rig.home.settings_file.read_text()}"
    rig.home.settings_file.write_text(mistaken)
    assert "line 1" in until(lambda: rig.progress.warnings)[0]
    rig.write({"a.txt": "heron"})
    rig.finds("heron", "a.txt")
    with pytest.raises(SettingsError, match="line 1"):
        rig.catch_up()
    assert rig.home.settings_file.read_text() == mistaken


def test_an_index_from_a_newer_version_is_refused_untouched(rig):
    rig.catch_up()
    with closing(sqlite3.connect(rig.home.index_file)) as db:
        db.execute(f"PRAGMA user_version = {schema.VERSION + 1}")
    before = rig.stored_bytes()
    with pytest.raises(NewerIndexError):
        rig.catch_up()
    assert rig.stored_bytes() == before


def test_a_migration_that_fails_changes_nothing_and_the_next_runs_once(rig, reads, monkeypatch):
    rig.write({"a.txt": "heron"})
    rig.catch_up()
    step, add = schema.VERSION, "INSERT INTO state VALUES ('migrated', 'true')"
    monkeypatch.setattr(schema, "VERSION", step + 1)
    monkeypatch.setitem(schema.MIGRATIONS, step, f"{add}; {add}")
    with pytest.raises(sqlite3.IntegrityError):
        rig.names("heron")
    monkeypatch.setitem(schema.MIGRATIONS, step, add)
    assert rig.names("heron") == ["a.txt"]
    rig.catch_up()
    assert (reads, rig.names("heron")) == (["a.txt"], ["a.txt"])
