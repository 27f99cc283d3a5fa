"""What is read first, and what waits: OCR, Pause and the battery."""

import io
import os
import sys
import threading
from types import SimpleNamespace

import psutil
import pytest
from PIL import Image, ImageDraw, ImageFont

from desktop_search.extraction.ocr import tesseract
from desktop_search.indexer import loop, pipeline, service
from desktop_search.indexer.crawl import scans
from desktop_search.indexer.workers import jobs
from desktop_search.settings.values import Folder
from desktop_search.store.status import PauseReason
from tests.extraction.pictures import RUSSIAN, camera, lettered
from tests.indexer.rig import is_gone, until


def picture(words, kind, **settings):
    image, saved = Image.new("L", (700, 200), 255), io.BytesIO()
    ImageDraw.Draw(image).text((40, 60), words, fill=0, font=ImageFont.load_default(48))
    image.save(saved, kind, resolution=150, **settings)
    return saved.getvalue()


@pytest.fixture
def battery(monkeypatch):
    state = SimpleNamespace(power_plugged=False)
    monkeypatch.setattr(psutil, "sensors_battery", lambda: state)
    monkeypatch.setattr(pipeline, "BATTERY_CHECK_SECONDS", 0)
    return state


def test_what_was_left_unread_is_tried_again_only_when_an_engine_appears(rig, reads, monkeypatch):
    rig.write({"scan.png": lettered(RUSSIAN)})
    for _ in range(2):
        rig.catch_up()
    assert (rig.problems(), reads.count("scan.png")) == ({"scan.png": "needs-ocr"}, 2)
    assert len(rig.opened.problems(serious=True)) == 1
    monkeypatch.setattr(tesseract, "installed_languages", lambda: ["eng", "rus"])
    rig.configure(languages=("english", "russian"))
    rig.catch_up()
    assert reads.count("scan.png") == 3


def test_a_scan_that_is_replaced_does_not_wait_for_its_ocr(rig, monkeypatch):
    started, slow = rig.place / "started", rig.place / "bin/tesseract"
    code = "import os, sys, time; print(); print('rus'); '--list-langs' in sys.argv and sys.exit()"
    code += f"; open({str(started)!a}, 'w').write(str(os.getpid())); time.sleep(600)"
    if os.name == "nt":
        slow, script = slow.with_suffix(".cmd"), f'@"{sys.executable}" -c "{code}" %*'
    else:
        script = f'#!/bin/sh\nexec "{sys.executable}" -c "{code}" "$@"'
    rig.configure(ocr_languages=("rus",))  # Tesseract reads what the models cannot.
    rig.write({slow.name: script}, slow.parent)
    slow.chmod(0o700)
    monkeypatch.setenv("PATH", str(slow.parent), prepend=os.pathsep)
    rig.write({"scan.png": lettered(RUSSIAN)})
    rig.watch()
    program = psutil.Process(int(until(lambda: started.exists() and started.read_text())))
    rig.write({"scan.png": "{\\rtf1 egret}"})
    rig.finds("egret", "scan.png")
    assert until(lambda: is_gone(program))


def test_ocr_comes_last_and_photos_come_last_in_it(rig, reads):
    files = {"scan.pdf": picture("heron", "PDF"), "shot.png": picture("heron", "PNG")}
    files |= {"sent.jpg": picture("", "JPEG"), "photo.jpg": picture("", "JPEG", exif=camera())}
    rig.write(files | {f"{n}.txt": "egret" for n in range(50)})
    for day, name in enumerate(files):
        os.utime(rig.root / name, (day * 86400, day * 86400))
    rig.catch_up()
    assert reads[-4:] == ["shot.png", "scan.pdf", "sent.jpg", "photo.jpg"]
    assert (sorted(rig.names("heron")), rig.problems()) == (["scan.pdf", "shot.png"], {})


@pytest.mark.parametrize("by_folder", [False, True])
def test_photos_that_were_left_out_are_read_once_the_settings_say_so(rig, by_folder):
    rig.write({"photo.jpg": picture("grey heron nests", "JPEG", exif=camera())})
    rig.configure(ocr_photos=False)
    rig.catch_up()
    assert (rig.names("heron"), rig.problems()) == ([], {})
    rig.configure(folders=(Folder(rig.root, read_images=by_folder),), ocr_photos=not by_folder)
    rig.catch_up()
    assert rig.names("heron") == ["photo.jpg"]


def test_ocr_waits_on_battery(rig, battery):
    rig.write({"scan.pdf": picture("grey heron nests", "PDF")})
    rig.watch()
    until(lambda: rig.progress.paused is PauseReason.ON_BATTERY)
    assert (rig.progress.pending_ocr, rig.names("heron")) == (1, [])
    assert rig.opened.problems(serious=True) == []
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


def test_a_settings_file_caught_halfway_through_a_save_changes_nothing(rig, monkeypatch):
    monkeypatch.setattr(loop, "SETTLE_SECONDS", 60)
    rig.configure(paused=True)
    rig.watch()
    ticks, tick = [], pipeline.Pipeline.tick
    rig.home.settings_file.write_text("")
    monkeypatch.setattr(pipeline.Pipeline, "tick", lambda self: ticks.append(tick(self)))
    until(lambda: len(ticks) > 2)
    assert rig.progress.paused is PauseReason.USER
