"""What is read first, and what waits: OCR, Pause and the battery."""

import io
import os
import shutil
import sys
import threading
from types import SimpleNamespace

import psutil
import pytest
from PIL import Image, ImageDraw, ImageFont

from desktop_search.extraction import ocr
from desktop_search.indexer import loop, pipeline, service
from desktop_search.indexer.crawl import scans
from desktop_search.indexer.workers import jobs, pool
from desktop_search.settings.values import Folder
from desktop_search.store.status import PauseReason
from tests.indexer.rig import is_gone, until

needs_tesseract = pytest.mark.skipif(not ocr.available(), reason="needs tesseract")


def picture(words, kind):
    image, saved = Image.new("L", (700, 200), 255), io.BytesIO()
    ImageDraw.Draw(image).text((40, 60), words, fill=0, font=ImageFont.load_default(48))
    image.save(saved, kind, resolution=150)
    return saved.getvalue()


@pytest.fixture
def battery(monkeypatch):
    state = SimpleNamespace(power_plugged=False)
    monkeypatch.setattr(psutil, "sensors_battery", lambda: state)
    monkeypatch.setattr(pipeline, "BATTERY_CHECK_SECONDS", 0)
    return state


@needs_tesseract
@pytest.mark.skipif(
    bool(shutil.which("tesseract", path=ocr.system.tesseract_folders)),
    reason="in its usual folder, tesseract cannot be hidden from a worker",
)
def test_a_scan_is_read_once_tesseract_appears(rig, monkeypatch):
    rig.write({"scan.pdf": picture("grey heron nests", "PDF")})
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        # A worker keeps the empty PATH for as long as it lives.
        monkeypatch.setattr(pool, "READER", pool.READER._replace(idle_seconds=0.3))
        rig.watch()
        assert rig.problems() == {"scan.pdf": "needs-ocr"}
        assert "Install tesseract" in rig.opened.problems()[0].message
        until(lambda: not psutil.Process().children())
    rig.finds("heron", "scan.pdf")
    assert rig.problems() == {}


def test_a_scan_that_is_replaced_does_not_wait_for_its_ocr(rig, monkeypatch):
    started, slow = rig.place / "started", rig.place / "bin/tesseract"
    code = f"import os, time; open({str(started)!a}, 'w').write(str(os.getpid())); time.sleep(600)"
    if os.name == "nt":
        slow, script = slow.with_suffix(".cmd"), f'@"{sys.executable}" -c "{code}"'
    else:
        script = f'#!/bin/sh\nexec "{sys.executable}" -c "{code}"'
    rig.write({slow.name: script}, slow.parent)
    slow.chmod(0o700)
    monkeypatch.setenv("PATH", str(slow.parent), prepend=os.pathsep)
    rig.write({"scan.pdf": picture("heron", "PDF")})
    rig.watch()
    program = psutil.Process(int(until(lambda: started.exists() and started.read_text())))
    rig.write({"scan.pdf": "{\\rtf1 egret}"})
    rig.finds("egret", "scan.pdf")
    assert until(lambda: is_gone(program))


@needs_tesseract
def test_ocr_comes_last_and_a_missing_language_is_tried_once(rig, reads):
    rig.write({"scan.pdf": picture("heron", "PDF")} | {f"{n}.txt": "egret" for n in range(50)})
    rig.configure(ocr_languages=("absent",))
    rig.catch_up()
    assert (reads[-1], reads.count("scan.pdf")) == ("scan.pdf", 2)
    assert "language data for absent" in rig.opened.problems()[0].message


@needs_tesseract
def test_pictures_are_read_once_their_folder_says_so(rig):
    rig.write({"photo.jpg": picture("grey heron nests", "JPEG")})
    rig.catch_up()
    assert rig.names("heron") == []
    rig.configure(folders=(Folder(rig.root, read_images=True),))
    rig.catch_up()
    assert rig.names("heron") == ["photo.jpg"]


@needs_tesseract
def test_ocr_waits_on_battery(rig, battery):
    rig.write({"scan.pdf": picture("grey heron nests", "PDF")})
    rig.watch()
    until(lambda: rig.progress.paused is PauseReason.ON_BATTERY)
    assert (rig.progress.pending_ocr, rig.names("heron")) == (1, [])
    battery.power_plugged = True
    rig.finds("heron", "scan.pdf")


def test_on_battery_recent_files_and_saves_are_read_and_the_rest_wait(rig, battery, monkeypatch):
    monkeypatch.setattr(pipeline, "BATTERY_FILES", 5)
    monkeypatch.setattr(jobs, "BATCH_DOCUMENTS", 5)
    rig.write({f"{day}.txt": "heron" for day in range(60)})
    for day in range(60):
        os.utime(rig.root / f"{day}.txt", (day * 86400, day * 86400))
    rig.watch(wait=False)
    until(lambda: rig.progress.paused is PauseReason.ON_BATTERY)
    rig.write({"saved.txt": "egret"})
    rig.finds("egret", "saved.txt")
    assert "59.txt" in rig.names("heron")
    assert "30.txt" not in rig.names("heron")
    battery.power_plugged = True
    until(lambda: len(rig.names("heron")) == 60)


def test_pause_holds_changes_until_it_is_lifted_or_a_command_asks(rig):
    rig.watch()
    rig.configure(paused=True)
    until(lambda: rig.progress.paused is PauseReason.USER)
    rig.write({"a.txt": "heron"})
    rig.catch_up()
    assert rig.names() == ["a.txt"]
    until(lambda: rig.progress.paused)
    rig.write({"b.txt": "egret"})
    rig.home.settings_file.write_text(rig.home.settings_file.read_text() + "\n= mistake")
    until(lambda: rig.progress.warnings)  # so the indexer has had its chance
    assert rig.names() == ["a.txt"]
    rig.home.settings_file.write_text(rig.home.settings_file.read_text()[: -len("= mistake")])
    rig.configure(paused=False)
    rig.finds("", "a.txt", "b.txt")


def test_at_rest_it_writes_nothing(rig, monkeypatch):
    monkeypatch.setattr("desktop_search.indexer.crawl.schedule.FULL_SCAN_SECONDS", 0)
    turns, tick = [], pipeline.Pipeline.tick
    monkeypatch.setattr(pipeline.Pipeline, "tick", lambda self: turns.append(tick(self)))
    rig.write({"a.txt": "heron"})
    rig.watch()
    rig.catch_up()
    turns.clear()
    log = rig.home.index_file.with_name("index.sqlite-wal")
    before = log.stat()
    until(lambda: len(turns) > 15)
    assert (log.stat().st_size, log.stat().st_mtime_ns) == (before.st_size, before.st_mtime_ns)


def test_a_save_is_looked_at_before_the_copy_that_it_came_with():
    crowd = [os.path.join("photos", f"{n}.jpg") for n in range(600)]
    tree = [os.path.join("copy", "deep"), os.path.join("copy", "deep", "alone.txt")]
    saved = os.path.join("notes", "saved.txt")
    paths = dict.fromkeys([*crowd, "copy", *tree], False) | {saved: True}
    ordered = scans.lone_first(paths)
    assert list(ordered)[:2] == ["copy", saved]
    assert ordered == paths


def test_the_end_of_bulk_work_is_announced_only_when_all_of_it_is_stored(rig, monkeypatch):
    monkeypatch.setattr(loop, "BULK_CHANGES", 100)
    rig.write({f"note {number}.txt": "heron" for number in range(100)})
    stop = threading.Event()
    rig.callback(stop.set)
    options = {"after_bulk": stop.set}
    (
        thread := threading.Thread(target=service.watch, args=[rig.home, stop], kwargs=options)
    ).start()
    until(lambda: not thread.is_alive())
    assert len(rig.names("heron")) == 100
