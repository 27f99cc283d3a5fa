import sqlite3
from contextlib import closing

import pytest

from desktop_search.settings.file import load

BROKEN = b"PK\x03\x04" + bytes(200)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path.resolve() / "Notes"
    folder.mkdir()
    (folder / "a.txt").write_text("the quixotic boiler")
    return folder


def test_add_takes_a_relative_path_and_says_what_is_new(cli, home, folder, monkeypatch):
    monkeypatch.chdir(folder)
    assert cli(home, "add", ".").out == f"Added {folder}\n"
    assert cli(home, "add", folder).out == f"Already added: {folder}\n"
    assert cli(home, "add", folder, "--json").json == {"added": [], "folders": [str(folder)]}
    assert "desktop-search index" in cli(home, "search", "boiler").err


@pytest.mark.parametrize("command", ["add", "index"])
@pytest.mark.parametrize(("name", "cause"), [("gone", "does not exist"), ("a.txt", "is a file")])
def test_one_bad_folder_changes_nothing(cli, home, folder, command, name, cause):
    assert cause in cli(home, command, folder, folder / name).refusal(1)
    assert load(home).folders == ()


def test_remove_refuses_a_folder_that_was_not_added(cli, home, folder):
    assert "is not one of the added folders" in cli(home, "remove", folder).refusal(1)


def test_index_then_remove_leaves_none_of_the_text(cli, home, folder):
    assert cli(home, "index", folder).out.startswith("Up to date: 1 document in 1 file")
    assert cli(home, "search", "quixotic", "--json").json["total"] == 1
    assert cli(home, "remove", folder, "--json").json == {"removed": [str(folder)], "folders": []}
    assert cli(home, "status", "--json").json["documents"] == 0
    assert not any(b"quixotic" in file.read_bytes() for file in home.data_folder.glob("index.*"))


def test_status_gives_counts_and_problems(cli, make_index):
    index = make_index({"a.txt": "boiler", "bad.docx": BROKEN, "worse.docx": BROKEN})
    status = cli(index.home, "status", "--json").json
    assert status["folders"] == [{"path": str(index.root), "offline": False, "documents": 3}]
    assert (status["pending"], status["running"]) == (0, False)
    problem = min(status["problems"], key=lambda each: each["path"])
    assert problem.pop("message").startswith("It is damaged")
    assert problem == {"path": str(index.root / "bad.docx"), "member": None, "reason": "damaged"}
    out = cli(index.home, "status", "--limit", "1").out
    assert "3 documents in 3 files" in out and "not running" in out
    assert out.count("damaged: It is damaged") == 1 and "and 1 more" in out


def test_retry_takes_problem_files_and_their_folders_only(cli, make_index):
    index = make_index({"a.txt": "boiler", "in/bad.docx": BROKEN, "worse.docx": BROKEN})
    asked = cli(index.home, "status", "--retry", index.root / "in", "--json").json
    assert asked == {"retry": [str(index.root / "in" / "bad.docx")], "running": False}
    assert cli(index.home, "status", "--retry").out.startswith("2 files will be read again")
    refusal = cli(index.home, "status", "--retry", index.root / "a.txt").refusal(1)
    assert "is not a problem file" in refusal


def test_rebuild_mends_a_damaged_index(cli, home, folder):
    cli(home, "add", folder)
    home.index_file.write_bytes(b"not a database" * 500)
    assert cli(home, "status", "--rebuild").out.startswith("The index will be rebuilt")
    assert cli(home, "index", "--json").json["documents"] == 1


def test_nothing_is_promised_or_changed_for_an_index_from_a_newer_version(cli, home, folder):
    cli(home, "index", folder)
    with closing(sqlite3.connect(home.index_file)) as database:
        database.execute("PRAGMA user_version = 99")
    assert "newer version" in cli(home, "status", "--rebuild").refusal(1)
    assert "newer version" in cli(home, "remove", folder).refusal(1)
    assert [each.path for each in load(home).folders] == [folder]


def test_remove_leaves_no_subject_and_the_mark_applies_when_the_folder_is_back(cli, home, folder):
    (folder / "in.mbox").write_text("From a Mon Jan  1 10:00:00 2024\nSubject: Zanzibar\n\nheron\n")
    cli(home, "index", folder)
    [result] = cli(home, "search", "heron", "--json").json["results"]
    cli(home, "marks", "good", "heron", f"{result['path']}!/{result['member']}")
    assert b"Zanzibar" in home.marks_file.read_bytes()
    cli(home, "remove", folder)
    files = [file for file in home.data_folder.rglob("*") if file.is_file()]
    assert [file.name for file in files if b"zanzibar" in file.read_bytes().lower()] == []
    cli(home, "index", folder)
    assert [mark["indexed"] for mark in cli(home, "marks", "--json").json["marks"]] == [True]
