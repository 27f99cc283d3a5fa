"""What goes wrong on Windows or macOS. Where it can be brought about, it is tested everywhere."""

import errno
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from desktop_search.common.system.current import system
from desktop_search.indexer import control
from desktop_search.indexer.crawl import schedule
from desktop_search.indexer.crawl.watcher import Watcher
from desktop_search.store import health
from tests.indexer.rig import until


def test_a_last_dot_a_device_name_and_a_long_path_are_indexed(rig):
    deep = "/".join(["a long name for a folder, " * 2 + "and more"] * 6)
    names = ["notes etc.", "aux.txt", "Misc./a.txt", f"{deep}/b.txt", "plain.txt"]
    rig.watch()
    for name in names:
        path = Path(system.native(rig.root / name))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("heron")
    expected = {rig.root / name for name in names}
    until(lambda: {result.document.address.path for result in rig.results("heron")} == expected)
    rig.catch_up()
    assert len(rig.results("heron")) == len(names) and not rig.problems()


@pytest.fixture
def failing(monkeypatch):
    """Names whose entries cannot be examined, each with its error number."""
    errors, scandir = {}, os.scandir

    class Entry:
        def __init__(self, entry):
            self._entry = entry

        def __getattr__(self, name):
            if name == "stat" and (code := errors.get(self._entry.name)):
                raise OSError(code, os.strerror(code))
            return getattr(self._entry, name)

    @contextmanager
    def entries(path):
        with scandir(path) as listing:
            yield map(Entry, listing)

    monkeypatch.setattr(os, "scandir", entries)
    return errors


@pytest.mark.parametrize("code", [errno.ENOENT, errno.EACCES, errno.EINVAL])
def test_an_entry_that_cannot_be_examined_costs_only_itself(rig, failing, code):
    rig.write({"a.txt": "heron", "odd.txt": "heron", "z.txt": "heron"})
    failing["odd.txt"] = code
    for _ in range(2):
        rig.catch_up()
        assert rig.names("heron") == ["a.txt", "z.txt"]
        assert rig.problems() == {"odd.txt": "unreadable"} and not rig.progress.warnings
    failing.clear()
    rig.catch_up()
    assert len(rig.names("heron")) == 3 and not rig.problems()
    failing["odd.txt"] = code
    rig.catch_up()
    assert len(rig.names("heron")) == 3 and "could not be listed" in rig.progress.warnings[0]


def test_the_index_is_rebuilt_while_an_idle_reader_has_it_open(rig, reads, monkeypatch):
    monkeypatch.setattr(system, "locks_open_files", True)
    rig.write({"a.txt": "heron"})
    rig.catch_up()
    assert rig.names("heron") == ["a.txt"]
    health.leave(rig.home.index_file, health.Note.REPLACING)
    until(lambda: not Path(f"{rig.home.index_file}-wal").exists())  # The last to close deletes it.
    health.withdraw(rig.home.index_file, health.Note.REPLACING)
    assert rig.names("heron") == ["a.txt"]
    control.request_rebuild(rig.home)
    rig.catch_up()
    assert reads == ["a.txt"] * 2 and rig.names("heron") == ["a.txt"]


def test_a_drive_that_a_watch_would_hold_is_scanned_instead(rig, monkeypatch):
    watched = []
    monkeypatch.setattr(system, "watch_blocks_ejecting", lambda folder: True)
    monkeypatch.setattr(Watcher, "watch", lambda self, root: watched.append(root))
    monkeypatch.setattr(schedule, "PARTIAL_SCAN_SECONDS", 0.05)
    monkeypatch.setattr(schedule, "_DELAY_PER_SECOND_SCANNED", 1)
    rig.watch()
    rig.write({"a.txt": "heron"})
    rig.finds("heron", "a.txt")
    assert not watched


@pytest.mark.parametrize("reported", [True, False])
def test_scans_come_sooner_where_lost_events_are_not_reported(monkeypatch, reported):
    monkeypatch.setattr(system, "reports_lost_events", reported)
    monkeypatch.setattr(schedule, "UNSURE_SCAN_SECONDS", 0)
    plan = schedule.Schedule()
    plan._fully_scanned_at -= 60
    assert plan.take_full_scan() is not reported


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot load the macOS module")
def test_a_folder_that_macos_denies_names_the_setting(rig, monkeypatch):
    from desktop_search.common.system.macos import MacOS

    def deny(path):
        raise PermissionError(errno.EPERM, "Operation not permitted")

    with monkeypatch.context() as patch:
        patch.setattr(system, "denial_advice", MacOS().denial_advice)
        patch.setattr(os, "scandir", deny)
        rig.catch_up()
    (warning,) = rig.progress.warnings
    assert str(rig.root) in warning and "Full Disk Access" in warning
