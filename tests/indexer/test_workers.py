"""A reader that fails costs its own file and no other."""

import sys
import time
from types import SimpleNamespace

import psutil
import pytest

from desktop_search.indexer import control
from desktop_search.indexer.backlog import Priority
from desktop_search.indexer.workers import dispatch, pool
from tests.extraction.builders import zip_of
from tests.indexer.rig import is_gone, until

GOOD = {f"{name}.html": "<p>heron</p>" for name in "az"}

pytestmark = pytest.mark.usefixtures("faulty")


def reader_at_work(rig):
    signal = rig.place / "reading"
    until(signal.exists)
    process = psutil.Process(int(signal.read_text()))
    signal.unlink()
    return process


def test_a_crash_is_recorded_and_tried_again_only_on_request(rig, reads):
    rig.write(GOOD | {"crash.html": "<p>egret</p>"})
    rig.catch_up()
    assert rig.problems() == {"crash.html": "damaged"}
    assert (rig.names("heron"), rig.names("crash")) == (list(GOOD), ["crash.html"])
    reads.clear()
    (rig.place / "mended").touch()
    rig.catch_up()
    assert reads == []
    control.request_retry(rig.home, None)
    rig.catch_up()
    assert (reads, rig.problems()) == (["crash.html"], {})


def test_a_hang_times_out(rig, monkeypatch):
    rig.write(GOOD | {"hang.html": "<p>egret</p>"})
    rig.watch(wait=False)
    stuck = reader_at_work(rig)
    with monkeypatch.context() as patch:
        patch.setattr(pool, "SILENT_SECONDS", 0.2)
        until(lambda: is_gone(stuck))
    rig.finds("heron", *GOOD)
    assert rig.problems() == {"hang.html": "timeout"}


def test_time_asleep_does_not_count_towards_the_limit(monkeypatch):
    clock = SimpleNamespace(monotonic=lambda: now)
    now = time.monotonic()
    monkeypatch.setattr(pool, "time", clock)
    workers = pool.WorkerPool(lambda: None)
    workers.start(pool.READER)
    [worker] = workers.workers
    try:
        until(worker.messages)
        worker.started, worker.priority = True, Priority.BULK
        now += 8 * 3600
        for _ in range(int(pool.SILENT_SECONDS) - 2):
            workers.supervise()
            now += 1
        assert worker.exceeded is None
        now += 3600  # nor does sleep reset the time that was spent awake
        for _ in range(5):
            workers.supervise()
            now += 1
        assert worker.exceeded == "timeout"
    finally:
        workers.dismiss(worker)


def test_a_reader_that_eats_memory_is_stopped(rig, monkeypatch):
    monkeypatch.setattr(pool, "MEMORY_BYTES", 200_000_000)
    rig.write(GOOD | {"greedy.html": "<p>egret</p>"})
    rig.catch_up()
    assert (rig.problems(), rig.names("heron")) == ({"greedy.html": "too-large"}, list(GOOD))


def test_a_member_that_crashes_the_reader_spares_its_siblings(rig):
    rig.write({"many.zip": zip_of({f"{n}.txt": "heron" for n in [*"abcdef", "crash", "g"]})})
    rig.catch_up()
    assert rig.names("heron") == [f"many.zip!{name}.txt" for name in "abcdefg"]
    assert [(p.member, p.reason) for p in rig.opened.problems()] == [("crash.txt", "damaged")]


def test_a_failure_in_analysis_costs_one_file_and_is_logged_without_its_text(rig):
    rig.write(GOOD | {"raise.html": "<p>indigestible and confidential</p>"})
    rig.catch_up()
    assert (rig.problems(), rig.names("heron")) == ({"raise.html": "damaged"}, list(GOOD))
    log = (rig.home.log_folder / "indexer.log").read_text()
    assert "ValueError" in log
    assert "raise.html" in log
    assert "confidential" not in log


def test_a_killed_worker_loses_nothing(rig):
    rig.watch()
    rig.write({"wait.html": "<p>heron</p>"})
    reader_at_work(rig).kill()
    reader_at_work(rig)
    (rig.place / "go").touch()
    rig.finds("heron", "wait.html")


def test_a_file_that_changes_while_it_is_read_is_read_again(rig):
    rig.watch()
    rig.write({"wait.html": "<p>heron</p>"})
    reader_at_work(rig)
    rig.write({"wait.html": "<p>egret</p>", "note.txt": "stork"})
    rig.finds("stork", "note.txt")
    (rig.place / "go").touch()
    rig.finds("egret", "wait.html")


def test_saves_pass_a_slow_file_and_idle_workers_end(rig, monkeypatch):
    monkeypatch.setattr(dispatch, "_SLOW_SECONDS", 0.05)
    monkeypatch.setattr(pool, "READER", pool.READER._replace(idle_seconds=0.5))
    rig.watch()
    rig.write({"wait.html": "<p>heron</p>"})
    slow = reader_at_work(rig)
    rig.write({"quick.html": "<p>egret</p>"})
    rig.finds("egret", "quick.html")
    (rig.root / "wait.html").unlink()
    (rig.place / "go").touch()
    until(lambda: is_gone(slow))
    rig.finds("", "quick.html")


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can end a worker that is stuck in C")
def test_a_stuck_worker_ends_with_a_killed_indexer(rig):
    rig.write({"hang.html": "<p>heron</p>"})
    program = (
        "from desktop_search.indexer import service;"
        "from desktop_search.indexer.workers import pool; "
        "pool.READER = pool.READER._replace(module='faulty_worker');"
        "from desktop_search.settings.home import Home; service.watch(Home.locate())"
    )
    indexer = rig.command(before=[sys.executable, "-c", program])
    stuck = reader_at_work(rig)
    indexer.kill()
    assert until(lambda: is_gone(stuck))
