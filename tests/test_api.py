import dataclasses
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import desktop_search
from desktop_search import DesktopSearch, DesktopSearchError
from desktop_search.cli.main import main

TEXTS = {"boiler.txt": "the boiler warranty", "gas.txt": "a gas boiler and its long manual"}


@pytest.fixture
def home(make_index, monkeypatch):
    home = make_index(TEXTS).home
    monkeypatch.setenv("DESKTOP_SEARCH_HOME", str(home.data_folder))
    return home


@pytest.fixture
def files(home):
    with DesktopSearch() as files:
        yield files


def test_replies_hold_what_the_commands_print(files, capsys):
    def check(reply, *words):
        assert main([*words, "--json"]) == 0
        assert capsys.readouterr().out == json.dumps(dataclasses.asdict(reply), default=str) + "\n"

    reply = files.search("boiler", limit=1, k1=2, b=0, model="BM25", sort="name", plain=True)
    assert (reply.total, reply.k1, [r.name for r in reply.results]) == (2, 2.0, ["boiler.txt"])
    check(reply, "search", "boiler", "--limit=1", "--k1=2", "--b=0", "--sort=name", "--plain")
    path = reply.results[0].path
    check(files.why(path, "warranty gass"), "why", str(path), "warranty gass")
    assert (files.why(path, "warranty").rank, files.why(path).rank) == (1, None)
    with pytest.raises(dataclasses.FrozenInstanceError):
        reply.results[0].parts[0].score = 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f: f.search(None), "query must be text"),
        (lambda f: f.search("date:03/04/2024"), "03/04/2024"),
        (lambda f: f.search("a", limit=-1), "limit must be 0 or more"),
        (lambda f: f.search("a", limit=True), "limit must be a whole number"),
        (lambda f: f.search("a", sort="oldest"), "sort must be one of"),
        (lambda f: f.search("a", k1="1"), "k1 must be a number"),
        (lambda f: f.search("a", b=float("nan")), "b must be between 0 and 1"),
        (lambda f: f.search("a", model="best"), "model must be one of"),
        (lambda f: f.search("a", plain="no"), "plain must be True or False"),
        (lambda f: f.search("a", k2=1), "not 'k2'"),
        (lambda f: f.why(""), "the path is empty"),
        (lambda f: f.why("a\0"), "path must be a path"),
        (lambda f: f.why("a", 0), "query must be text"),
        (lambda f: f.index(["a"]), "folder must be a path"),
        (lambda f: f.index("no such folder"), "does not exist"),
        (lambda f: DesktopSearch(""), "the home is empty"),
    ],
)
def test_a_wrong_argument_is_named(tmp_path, call, message):
    with DesktopSearch(tmp_path) as files, pytest.raises(DesktopSearchError, match=message):
        call(files)


def test_failures_of_the_disk_and_the_index_raise_the_same_error(tmp_path):
    (file := tmp_path / "index.sqlite").write_bytes(b"not a database" * 500)
    with DesktopSearch(tmp_path) as files, pytest.raises(DesktopSearchError, match="damaged"):
        files.search("a")
    with DesktopSearch(file) as files, pytest.raises(DesktopSearchError, match=r"index\.sqlite"):
        files.index()


def test_nothing_works_after_close(files):
    files.close()
    for call in (files.index, files.search, files.why):
        with pytest.raises(DesktopSearchError, match="closed"):
            call("a")


def test_threads_can_share_it(files):
    with ThreadPoolExecutor(4) as threads:
        replies = threads.map(files.search, ["boiler", "gas"] * 20)
    assert [reply.total for reply in replies] == [2, 1] * 20


def test_the_public_names():
    for name in desktop_search.__all__:
        assert getattr(desktop_search, name).__name__ == name and name in dir(desktop_search)
    assert not hasattr(desktop_search, "Index")


SCRIPT = """
import gc, logging, os, signal, sys, threading, psutil

def process_state():
    handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
    collector = gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()
    logs = logging.root.level, list(logging.root.handlers)
    return handlers, collector, logs, dict(os.environ), psutil.Process().nice()

before = process_state()
from desktop_search import DesktopSearch
assert not {"numpy", "PySide6"} & set(sys.modules)
with DesktopSearch("home") as files:
    assert files.index("one").files == 1
    thread = threading.Thread(target=files.index, args=["two"])
    thread.start()
    thread.join()
    print(files.search("boiler").total, files.why("two/a.txt").state)
assert process_state() == before and "PySide6" not in sys.modules
"""


def test_a_plain_script_indexes_from_any_thread_and_its_process_is_unchanged(tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text(f"boiler {name}")
    (tmp_path / "script.py").write_text(SCRIPT)
    env = {name: value for name, value in os.environ.items() if not name.startswith("NPY_")}
    command = [sys.executable, "script.py"]
    ran = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=60)
    assert (ran.stdout, ran.stderr, ran.returncode) == ("2 indexed\n", "", 0)


def test_no_fix_is_made_for_a_name_that_several_files_have(make_index):
    index = make_index({"a.txt": "a"})
    for name in "draft 1.tmp", "draft 2.tmp":
        (index.root / name).write_text("draft")
    with DesktopSearch(index.home.data_folder) as files:
        with pytest.raises(DesktopSearchError, match="have that in their names"):
            files.why("draft", fix=True)
        assert files.why("draft").state == "excluded"
