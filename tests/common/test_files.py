import json
import os
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from desktop_search.common import files
from desktop_search.common.files import DamagedFile, JsonFile, NewerFile, UserFileError

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and limits")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "marks.json"


@posix_only
def test_a_write_is_owner_only_and_goes_through_a_link(path, tmp_path):
    path.symlink_to(tmp_path / "kept")
    files.write_atomically(path, b"new")
    assert path.is_symlink()
    assert (tmp_path / "kept").read_bytes() == b"new"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


@posix_only
def test_a_write_that_runs_out_of_room_keeps_the_old_file(path):
    JsonFile(path).update(lambda _: {"kept": 1})
    code = f"""
import pathlib, resource, sys
from desktop_search.common.files import JsonFile, UserFileError
resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
try:
    JsonFile(pathlib.Path({str(path)!r})).update(lambda _: {{"text": "x" * 5000}})
except UserFileError as error:
    print(error)
"""
    said = subprocess.check_output([sys.executable, "-B", "-c", code], text=True)
    assert said == f"{path} could not be saved: File too large\n"
    assert JsonFile(path).read() == {"kept": 1}
    assert not list(path.parent.glob(".*"))


def test_data_comes_back_without_its_version(path):
    file = JsonFile(path, version=3)
    assert file.read() == {}
    file.update(lambda _: {"path": "caf\udce9"})
    assert file.read() == {"path": "caf\udce9"}
    assert json.loads(path.read_text())["version"] == 3


def test_migrations_run_in_order(path):
    path.write_text('{"version": 1, "steps": []}')
    migrations = {old: lambda data, old=old: data["steps"].append(old) for old in (2, 1)}
    assert JsonFile(path, 3, migrations).read() == {"steps": [1, 2]}


@pytest.mark.parametrize(
    ("content", "error"),
    [
        (b'{"version": 2}', NewerFile),
        (b'{"version": 1, "a', DamagedFile),
        (b'{"version": true}', DamagedFile),
        (b"{}", DamagedFile),
        (b"[]", DamagedFile),
        (b"", DamagedFile),
        (b"\xff\x00\xfe", DamagedFile),
    ],
)
def test_a_newer_or_damaged_file_is_refused_untouched(path, content, error):
    path.write_bytes(content)
    with pytest.raises(error, match=r"marks\.json"):
        JsonFile(path).update(lambda _: {})
    assert path.read_bytes() == content


def test_threads_lose_no_change(path):
    file = JsonFile(path)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: file.update(lambda data: {**data, str(n): n}), range(12)))
    assert len(file.read()) == 12


def test_a_lock_that_is_never_released_gives_a_message(path, monkeypatch):
    monkeypatch.setattr(files, "LOCK_TIMEOUT_SECONDS", 0)
    with files.changing(path), pytest.raises(UserFileError, match="another program"):
        JsonFile(path).update(lambda _: {})
