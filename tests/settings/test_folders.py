import os
import sys
from dataclasses import replace

import pytest

from desktop_search.settings.file import SettingsError, load, update
from desktop_search.settings.folders import add_folders, remove_folders
from desktop_search.settings.values import Folder


@pytest.fixture
def papers(user_folder, monkeypatch):
    (user_folder / "Papers").mkdir()
    (user_folder / "note.txt").touch()
    monkeypatch.chdir(user_folder)
    return user_folder / "Papers"


def test_every_spelling_is_one_folder_that_keeps_its_choices(home, papers):
    chosen = (Folder(papers, read_images=True),)
    update(home, lambda settings: replace(settings, folders=chosen))
    assert add_folders(home, ["Papers/", "~/Papers", "./Papers/../Papers"]).folders == chosen


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names of any bytes")
def test_a_link_to_a_name_that_is_not_utf8(home, papers):
    odd = papers / os.fsdecode(b"caf\xe9\n100%")
    odd.mkdir()
    os.symlink(odd, "link")
    add_folders(home, ["link"])
    assert load(home).folders == (Folder(odd),)
    assert remove_folders(home, ["link"]).folders == ()


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("Nowhere", "Nowhere does not exist"),
        ("note.txt", "note.txt is a file, not a folder"),
        ("note.txt/inner", "does not exist"),
        ("two\nlines\x1b", r"two\nlines\x1b"),
        ("", "is not the name of a folder"),
        ("../home", "own data"),
    ],
)
def test_one_bad_folder_adds_none(home, papers, path, message):
    with pytest.raises(SettingsError) as caught:
        add_folders(home, [papers, path])
    assert message in str(caught.value)
    assert not home.settings_file.exists()


def test_an_offline_folder_can_be_removed(home, papers, user_folder):
    add_folders(home, [papers, user_folder])
    papers.rmdir()
    assert remove_folders(home, ["Papers"]).folders == (Folder(user_folder),)


def test_one_folder_that_was_not_added_removes_none(home, papers):
    add_folders(home, [papers])
    with pytest.raises(
        SettingsError, match=r"not one of the added folders; it is part of .*Papers"
    ):
        remove_folders(home, [papers, papers / "Tax"])
    assert load(home).folders == (Folder(papers),)
