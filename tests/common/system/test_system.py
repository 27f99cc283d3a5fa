"""What each system promises through the one interface."""

import errno
import io
import os
import subprocess
import sys
import threading
import venv
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from desktop_search.common.files import read_bytes, real_path, write_atomically
from desktop_search.common.system.current import system
from desktop_search.common.system.reopened_file import ReopenedFile

ROOT = Path(__file__).parents[3]
only_windows = pytest.mark.skipif(sys.platform != "win32", reason="Only Windows has this")


@pytest.fixture
def report(tmp_path):
    (path := tmp_path / "Zoë’s 報告.bin").write_bytes(bytes(range(256)) * 2000)
    return path


def replace(path):
    path.with_name("new").write_bytes(b"new")
    path.with_name("new").replace(path)


CHANGES = [replace, Path.unlink, lambda path: path.rename(path.with_name("other"))]


@pytest.mark.parametrize("change", [*CHANGES, lambda path: path.write_bytes(b"new")])
def test_a_file_can_be_saved_while_it_is_being_read(report, change):
    with system.open_for_reading(report) as file:
        assert file.read(3) == b"\0\1\2"
        change(report)
    assert not report.exists() or report.read_bytes() == b"new"


def test_a_reopened_file_reads_as_an_open_one_does(report):
    with io.BufferedReader(ReopenedFile(str(report), os.open)) as ours, report.open("rb") as usual:
        for offset, whence, size in (5, 0, 9), (70_000, 1, 200_000), (-7, 2, 99), (300, 0, -1):
            assert ours.seek(offset, whence) == usual.seek(offset, whence)
            assert (ours.read(size), ours.tell()) == (usual.read(size), usual.tell())


@pytest.mark.parametrize("change", CHANGES)
def test_a_reopened_file_never_mixes_two_files(report, change):
    with ReopenedFile(str(report), os.open) as file:
        file.read(3)
        change(report)
        with pytest.raises(OSError):
            file.read(3)


def test_a_missing_file_gives_the_usual_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        read_bytes(tmp_path / "none/a.txt")


def test_a_stored_file_is_saved_once_another_program_has_closed_it(report):
    with report.open("rb") as held:
        (closing := threading.Timer(0.1, held.close)).start()
        write_atomically(report, b"new")
        closing.join()
    assert report.read_bytes() == b"new"


def test_a_folder_is_named_as_the_disk_spells_it(tmp_path):
    (folder := tmp_path.resolve() / "Café").mkdir()
    for typed in ("Café", "CAFÉ", "cafe\u0301"):
        if (tmp_path / typed).exists():
            assert str(real_path(tmp_path / typed / "New")) == str(folder / "New")


def test_the_child_that_is_limited_is_the_one_that_runs_in_a_venv(tmp_path):
    venv.create(tmp_path, symlinks=sys.platform != "win32")
    code = f"""
import os, subprocess, sys
sys.path += {[str(ROOT), *sys.path]!a}
from desktop_search.common.system.current import system
report = "import os, sys; print(os.getpid(), sys.prefix != sys.base_prefix)"
child = system.start_python(["-c", report], subprocess.PIPE, os.environ)
assert child.communicate()[0].split() == [b"%d" % child.pid, b"True"]
"""
    python = tmp_path / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    subprocess.run([python, "-c", code], check=True)


def test_a_child_gets_a_low_priority_and_can_be_killed():
    with system.start_python(["-c", "input()"], subprocess.DEVNULL, os.environ) as child:
        system.lower_priority(child.pid, 19)
        priority = psutil.Process(child.pid).nice()
        system.kill_tree(child.pid)
        assert child.wait(15)
    assert priority == getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 19)


@only_windows
@pytest.mark.parametrize(
    ("path", "native"),
    [
        ("C:/a/notes etc.", r"\\?\C:\a\notes etc."),
        (r"\\nas\home\a", r"\\?\UNC\nas\home\a"),
        (r"\\?\C:\a", r"\\?\C:\a"),
        (r"C:\a\..\b", r"C:\a\..\b"),
        ("a", "a"),
    ],
)
def test_the_native_spelling_of_a_windows_path(path, native):
    assert system.native(path) == native


@only_windows
def test_the_system_drive_and_shares_are_watched():
    assert not any(map(system.watch_blocks_ejecting, [os.environ["WINDIR"], r"\\nas\home"]))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot load the macOS module")
def test_only_a_denial_by_macos_privacy_settings_names_them():
    from desktop_search.common.system.macos import MacOS

    assert "Privacy & Security" in MacOS().explain_denial(PermissionError(errno.EPERM, ""))
    assert "Privacy" not in MacOS().explain_denial(PermissionError(errno.EACCES, ""))


@pytest.mark.parametrize(("attribute", "online"), [(0x400000, True), (0x40000, False)])
def test_a_windows_file_with_extended_attributes_is_no_cloud_placeholder(attribute, online):
    assert system.is_online_only(SimpleNamespace(st_file_attributes=attribute | 0x20)) is online
