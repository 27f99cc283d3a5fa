"""What cannot be seen for a while is not taken for deleted."""

import os
import shutil
import subprocess

import pytest

from desktop_search.indexer import control
from desktop_search.settings.folders import add_folders, remove_folders
from desktop_search.settings.values import Folder
from tests.indexer.rig import until


def is_offline(rig):
    return rig.root in rig.opened.index_state().offline


@pytest.mark.parametrize("leaves_empty_folder", [False, True])
def test_a_folder_that_goes_away_is_offline_and_resumes(rig, reads, leaves_empty_folder):
    rig.write({"a/one.txt": "heron"})
    rig.watch()
    rig.root.rename(rig.place / "away")
    if leaves_empty_folder:
        rig.root.mkdir()
    until(lambda: is_offline(rig))
    rig.write({"two.txt": "egret"}, rig.place / "away")
    rig.catch_up()
    (result,) = rig.results("heron")
    assert result.document.offline
    assert result.snippet.text == "heron"
    if leaves_empty_folder:
        rig.root.rmdir()
    (rig.place / "away").rename(rig.root)
    rig.finds("egret", "two.txt")
    rig.write({"a/three.txt": "stork"})
    rig.finds("stork", "a/three.txt")
    assert not is_offline(rig)
    assert reads.count("one.txt") == 1


def test_a_real_unmount(rig, enclosure):
    def shell(script):
        subprocess.run([*enclosure, "sh", "-ec", script, "sh", rig.root], check=True)

    rig.write({"stray.txt": "left in the mount point"})
    drive = '"$1/../drive"'
    shell(f"mkdir {drive}; mount -t tmpfs none {drive}; echo heron > {drive}/a.txt")
    shell(f'mount --bind {drive} "$1"')
    rig.command("watch", before=enclosure)
    rig.finds("heron", "a.txt")
    shell('umount -l "$1"')
    until(lambda: is_offline(rig))
    assert rig.names() == ["a.txt"]
    shell(f'mount --bind {drive} "$1"; echo egret > "$1/b.txt"')
    rig.finds("", "a.txt", "b.txt")
    assert not is_offline(rig)


def test_a_locked_vault_hides_its_files(rig):
    rig.write({"a.txt": "heron"})
    rig.configure(folders=(Folder(rig.root, hide_offline=True),))
    rig.watch()
    rig.root.rename(rig.place / "locked")
    rig.finds("heron")
    (rig.place / "locked").rename(rig.root)
    rig.finds("heron", "a.txt")


def test_a_folder_that_is_deleted_and_made_again_is_watched_again(rig):
    rig.write({"a.txt": "heron"})
    rig.watch()
    shutil.rmtree(rig.root)
    rig.write({"b.txt": "egret"})
    rig.finds("", "b.txt")
    rig.write({"c.txt": "stork"})
    rig.finds("stork", "c.txt")


@pytest.mark.skipif(os.name != "posix", reason="needs permission bits")
def test_what_permissions_hide_is_kept_or_read_later(rig, request):
    before = []
    if os.geteuid() == 0:  # in a namespace without a user, root has to obey permissions
        request.getfixturevalue("enclosure")
        before = ["unshare", "-U"]
    rig.write({"shut/a.txt": "heron"})
    rig.catch_up()
    rig.write({"private.txt": "egret"})
    for name in "shut", "private.txt":
        (rig.root / name).chmod(0)
    assert rig.command("index", before=before).wait() == 0
    assert rig.names() == ["private.txt", "shut/a.txt"]
    assert rig.problems() == {"private.txt": "unreadable"}
    assert "shut could not be listed" in rig.progress.warnings[0]
    for name in "shut", "private.txt":
        (rig.root / name).chmod(0o700)
    rig.catch_up()
    assert rig.names("egret") == ["private.txt"]
    assert not rig.progress.warnings


@pytest.mark.parametrize("left", [None, b"", b"# half a file\n", b"version = 2\nk1 = 1.0\n"])
def test_settings_without_their_folders_discard_nothing(rig, left):
    other, file = rig.place / "Other", rig.home.settings_file
    other.mkdir()
    rig.write({"a.txt": "heron", ".notes": "heron", "private.diary": "heron"})
    rig.configure(exclude=(".*", "!.notes", "*.diary"))
    rig.catch_up()
    away = rig.root.rename(rig.place / "away")
    file.unlink() if left is None else file.write_bytes(left)
    rig.catch_up()
    assert rig.names("heron") == [".notes", "a.txt"]
    assert add_folders(rig.home, [other]).folders == (Folder(rig.root), Folder(other))
    away.rename(rig.root)
    rig.catch_up()
    assert rig.names("heron") == [".notes", "a.txt"]


def test_a_folder_can_be_removed_from_settings_that_have_lost_it(rig):
    rig.write({"a.txt": "heron"})
    rig.catch_up()
    rig.home.settings_file.write_text("k1 = 1.0\n[weights]\n")
    remove_folders(rig.home, [rig.root])
    rig.catch_up()
    assert rig.names("heron") == []


def test_a_rebuild_keeps_an_offline_folder_and_reads_it_when_it_is_back(rig, reads):
    rig.write({"a.txt": "heron"})
    rig.catch_up()
    away = rig.root.rename(rig.place / "away")
    control.request_rebuild(rig.home)
    rig.catch_up()
    rig.catch_up()
    assert (reads, rig.names("heron")) == (["a.txt"], ["a.txt"])
    away.rename(rig.root)
    rig.catch_up()
    assert (reads, rig.names("heron")) == (["a.txt"] * 2, ["a.txt"])
