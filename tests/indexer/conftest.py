import os
import subprocess
from pathlib import Path

import pytest

from desktop_search.indexer import loop, service
from desktop_search.indexer.crawl import scans, watcher
from desktop_search.indexer.workers import ocr_queue, pool
from desktop_search.indexer.writing.updater import IndexUpdater
from tests.indexer.rig import Rig


@pytest.fixture
def rig(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "TICK_SECONDS", 0.02)
    monkeypatch.setattr(scans, "ROOT_CHECK_SECONDS", 0.02)
    monkeypatch.setattr(watcher, "RESHAPING_SECONDS", 0.2)
    monkeypatch.setattr(loop, "SETTLE_SECONDS", 0.05)
    monkeypatch.setattr(ocr_queue, "CHECK_SECONDS", 0.02)
    monkeypatch.setattr(service, "FULL_DISK_SECONDS", 0.05)
    with Rig(tmp_path.resolve()) as rig:
        yield rig


@pytest.fixture
def reads(monkeypatch):
    """The name of the file, for each document that has been recorded."""
    names, add = [], IndexUpdater.add

    def counting(self, batch):
        names.extend(os.path.basename(batch.files[file].path) for file, *_ in batch.documents)
        add(self, batch)

    monkeypatch.setattr(IndexUpdater, "add", counting)
    return names


@pytest.fixture
def faulty(monkeypatch, tmp_path):
    """Real workers, whose reader misbehaves as a file's name tells it to."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
    monkeypatch.setenv("FAULTY_SIGNALS", str(tmp_path))
    monkeypatch.setattr(pool, "READER", pool.READER._replace(module="faulty_worker"))


@pytest.fixture
def enclosure():
    """The start of a command line that runs in private namespaces, with mounts of their own."""
    try:
        subprocess.run(["unshare", "-rm", "mount", "-t", "tmpfs", "none", "/mnt"], check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("This system gives a user no private namespaces.")
    command = ["unshare", "-rm", "sh", "-c", "echo; exec cat"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        yield ["nsenter", "-t", str(holder.pid), "-U", "-m", "--preserve-credentials"]
