"""The index comes right when watchdog says nothing."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from desktop_search.indexer.crawl import schedule
from desktop_search.indexer.crawl.watcher import Watcher
from tests.indexer.rig import until

QUICK_SCANS = (
    "from desktop_search.indexer import service;"
    "from desktop_search.indexer.crawl import scans, schedule;"
    "schedule.PARTIAL_SCAN_SECONDS = 0.1;"
    "scans.ROOT_CHECK_SECONDS = 0.1;"
    "from desktop_search.settings.home import Home; service.watch(Home.locate())"
)


@pytest.fixture
def deaf(monkeypatch):
    monkeypatch.setattr(Watcher, "dispatch", lambda self, event: None)


@pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")
def test_a_real_queue_overflow(rig):
    rig.write({"a.tmp": "", "b.tmp": "", "old.txt": "heron"})
    indexer = rig.command("watch")
    rig.finds("heron", "old.txt")
    indexer.send_signal(signal.SIGSTOP)
    os.waitpid(indexer.pid, os.WUNTRACED)  # Until it has stopped, it still drains the queue.
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 10):
        os.utime(rig.root / f"{'ab'[number % 2]}.tmp")
    rig.write({"new/unheard.txt": "heron"})
    (rig.root / "old.txt").unlink()
    indexer.send_signal(signal.SIGCONT)
    rig.finds("heron", "new/unheard.txt")
    log = rig.home.log_folder / "indexer.log"
    until(lambda: log.exists() and "Events were lost" in log.read_text())
    rig.write({"new/later.txt": "egret"})
    rig.finds("egret", "new/later.txt")


@pytest.mark.parametrize("at_start", [True, False])
def test_the_real_watch_limit_falls_back_to_scans(rig, enclosure, at_start):
    limit = "echo 3 > /proc/sys/user/max_inotify_watches"  # of the private namespace alone
    if subprocess.run([*enclosure, "sh", "-c", limit], check=False).returncode:
        pytest.skip("A namespace's limit on watches cannot be set here.")
    folders = {f"{number}/a.txt": "heron" for number in range(6)}
    rig.write({"first.txt": "stork"} | (folders if at_start else {}))
    rig.command(before=[*enclosure, sys.executable, "-c", QUICK_SCANS])
    rig.finds("stork", "first.txt")
    rig.write(folders)
    assert "fs.inotify.max_user_watches" in until(lambda: rig.progress.warnings)[0]
    rig.write(dict.fromkeys(folders, "little egret"))
    rig.finds("egret", *folders)


def test_a_network_folder_is_scanned(rig, deaf, monkeypatch):
    share = SimpleNamespace(mountpoint=str(rig.root), fstype="cifs", device="//nas/share")
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: [share])
    monkeypatch.setattr(schedule, "PARTIAL_SCAN_SECONDS", 0.05)
    rig.watch()
    rig.write({"a.txt": "heron"})
    rig.finds("heron", "a.txt")


def test_a_drive_that_invents_inodes_is_not_read_again(rig, reads, monkeypatch):
    stick = SimpleNamespace(mountpoint=str(rig.root), fstype="vfat", device="/dev/sdb1")
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: [stick])
    rig.write({"a.txt": "heron", "copy": "heron"})
    for name in "a.txt", "copy":
        os.utime(rig.root / name, (1000, 1000))
    (rig.root / "copy").rename(rig.place / "copy")
    rig.catch_up()
    (rig.place / "copy").replace(rig.root / "a.txt")
    rig.catch_up()
    assert reads == ["a.txt"]


def test_waking_from_sleep_starts_a_scan(rig, deaf, monkeypatch):
    rig.watch()
    rig.write({"a.txt": "heron"})
    later = SimpleNamespace(time=lambda: time.time() + 3600, monotonic=time.monotonic)
    monkeypatch.setattr(schedule, "time", later)
    rig.finds("heron", "a.txt")


def test_the_routine_scan_finds_what_no_event_told(rig, deaf, monkeypatch):
    monkeypatch.setattr(schedule, "FULL_SCAN_SECONDS", 0.1)
    rig.watch()
    rig.write({"a.txt": "heron"})
    rig.finds("heron", "a.txt")
