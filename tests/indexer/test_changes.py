"""The index follows what people do to their files."""

import os
import shutil
import socket
import sys
from contextlib import suppress

import pytest

from benchmarks.contents import differences
from benchmarks.operations import SAVES, Operations
from desktop_search.common.system.current import system
from desktop_search.indexer import service
from desktop_search.settings.folders import add_folders
from desktop_search.settings.home import Home
from desktop_search.settings.values import DEFAULT_EXCLUSIONS, Folder
from tests.indexer.rig import mail, until

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's file names")


def assert_as_fresh(rig, *roots):
    fresh = Home.at(rig.place / "fresh")
    add_folders(fresh, roots or [rig.root])
    service.catch_up(fresh)
    until(lambda: not differences(rig.home.index_file, fresh.index_file))


def test_each_editors_save_is_followed(rig):
    rig.write({"note.txt": "first"})
    rig.watch()
    for save in SAVES:
        word = save.__name__.replace("_", "")
        save(rig.root / "note.txt", word.encode())
        rig.finds(word, "note.txt")
    rig.finds("", "note.txt")


def test_files_and_folders_come_and_go(rig):
    rig.watch()
    rig.write({"a/b/one.txt": "heron", "two.txt": "heron"})
    rig.write({"three.txt": "heron"}, rig.place / "outside")
    (rig.place / "outside").rename(rig.root / "c")
    rig.finds("heron", "a/b/one.txt", "two.txt", "c/three.txt")
    (rig.root / "a").rename(rig.place / "away")
    (rig.root / "two.txt").unlink()
    rig.finds("heron", "c/three.txt")
    shutil.rmtree(rig.root / "c")
    rig.finds("")


def test_an_edit_that_keeps_size_and_time_is_seen(rig):
    rig.write({"a.txt": "heron"})
    rig.watch()
    before = (rig.root / "a.txt").stat()
    rig.write({"a.txt": "egret"})
    os.utime(rig.root / "a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    rig.finds("egret", "a.txt")


def test_changes_made_while_closed_are_found_and_nothing_else_is_read(rig, reads):
    rig.write({"same.txt": "heron", "old.txt": "heron", "gone/x.txt": "heron"})
    rig.catch_up()
    reads.clear()
    rig.write({"old.txt": "egret", "new.txt": "egret"})
    os.utime(rig.root / "old.txt", (1000, 1000))
    shutil.rmtree(rig.root / "gone")
    rig.catch_up()
    assert (rig.names("heron"), rig.names("egret")) == (["same.txt"], ["new.txt", "old.txt"])
    assert sorted(reads) == ["new.txt", "old.txt"]


@pytest.mark.parametrize("live", [True, False])
def test_moving_and_renaming_read_nothing(rig, reads, live):
    rig.write({"a/one.txt": "heron", "a/b/two.txt": "heron", "x.txt": "egret", "y.txt": "stork"})
    rig.watch() if live else rig.catch_up()
    reads.clear()
    for old, new in ("a", "birds"), ("x.txt", "z.txt"), ("y.txt", "x.txt"), ("z.txt", "y.txt"):
        (rig.root / old).rename(rig.root / new)
    if not live:
        rig.catch_up()
    rig.finds("heron", "birds/one.txt", "birds/b/two.txt")
    rig.finds("egret", "y.txt")
    rig.finds("stork", "x.txt")
    assert reads == []
    assert_as_fresh(rig)


def test_a_new_extension_gets_its_own_reader(rig):
    rig.write({"page.txt": "<b>heron</b><script>hidden</script>"})
    rig.watch()
    (rig.root / "page.txt").rename(rig.root / "page.html")
    rig.finds("hidden")
    rig.finds("heron", "page.html")


def test_mail_appended_to_a_mailbox_is_all_that_is_read(rig, reads):
    rig.write({"in.mbox": mail("One", "heron") + mail("Two", "egret")})
    rig.watch()
    reads.clear()
    with (rig.root / "in.mbox").open("a") as file:
        file.write(mail("Three", "stork"))
    until(lambda: rig.names("stork"))
    assert reads == ["in.mbox"]
    assert_as_fresh(rig)


def test_a_log_that_keeps_growing_is_read_at_a_bounded_rate(rig, reads, monkeypatch):
    monkeypatch.setattr("desktop_search.indexer.backlog._BURST_SECONDS", 1.0)
    rig.write({"busy.log": "start\n"})
    rig.watch()
    with (rig.root / "busy.log").open("a", buffering=1) as log:
        for number in range(12):
            print("line", file=log)
            rig.write({f"{number}.txt": f"note{number}"})
            rig.finds(f"note{number}", f"{number}.txt")
        print("last", file=log)
    rig.finds("last", "busy.log")
    assert reads.count("busy.log") < 9


@linux_only
def test_odd_entries_neither_hang_nor_double(rig, monkeypatch):
    names = ["line\nbreak.txt", os.fsdecode(b"caf\xe9.txt"), "a/plain.txt"]
    rig.write(dict.fromkeys(names, "heron"))
    os.utime(rig.root / names[0], ns=(0, 2**63 + 5))
    (rig.root / "a/loop").symlink_to(rig.root)
    (rig.root / "link.txt").symlink_to(rig.root / "a/plain.txt")
    rig.watch()
    os.mkfifo(rig.root / "pipe.txt")
    monkeypatch.chdir(rig.root)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind("socket.txt")
    for _ in range(25):
        os.mkdir("d" * 200)
        os.chdir("d" * 200)
    rig.write({os.fsdecode(b"\xff\xfe/new.txt"): "heron"})
    rig.finds("", *names, os.fsdecode(b"\xff\xfe/new.txt"))
    rig.catch_up()
    assert len(rig.names()) == 4
    assert "could not be listed" in rig.progress.warnings[0]


@linux_only
def test_a_folder_swapped_for_a_link_to_it_is_not_found_twice(rig):
    rig.write({"a/one.txt": "heron"})
    rig.watch()
    (rig.root / "a").rename(rig.root / "b")
    (rig.root / "a").symlink_to("b")
    rig.finds("heron", "b/one.txt")


@pytest.mark.parametrize("live", [True, False])
def test_a_rename_to_another_letter_case_where_case_does_not_count(rig, reads, monkeypatch, live):
    real = os.lstat

    def lstat_in_any_case(path, **options):
        there = {system.native(found).lower(): found for found in rig.root.glob("**/*")}
        return real(there.get(str(path).lower(), path), **options)

    rig.write({"birds/note.txt": "heron", "list.txt": "egret"})
    rig.watch() if live else rig.catch_up()
    monkeypatch.setattr(os, "lstat", lstat_in_any_case)
    for old, new in ("birds", "Birds"), ("list.txt", "List.txt"):
        (rig.root / old).rename(rig.root / new)
        if new not in os.listdir(rig.root):  # Wine 8 ignores a rename that changes only the case.
            (rig.root / old).rename(rig.root / "spare").rename(rig.root / new)
    if not live:
        rig.catch_up()
    rig.finds("", "Birds/note.txt", "List.txt")
    assert sorted(reads) == ["list.txt", "note.txt"]


def test_nested_folders_give_each_file_once(rig):
    rig.write({"top.txt": "heron", "in/one.txt": "heron", ".hidden/two.txt": "heron"})
    roots = [rig.root / "in", rig.root / ".hidden", rig.root]
    rig.configure(folders=tuple(map(Folder, roots[:2])))
    rig.watch()
    rig.configure(folders=tuple(map(Folder, roots)))
    rig.finds("heron", "top.txt", "in/one.txt", ".hidden/two.txt")
    assert_as_fresh(rig, *roots)
    rig.configure(folders=(Folder(rig.root),))
    rig.finds("heron", "top.txt", "in/one.txt")


def test_an_exclusion_takes_effect_both_ways(rig):
    rig.write({"a.txt": "heron", "drafts/b.txt": "heron", "env/c.txt": "heron", "id_rsa": "heron"})
    rig.watch()
    rig.configure(exclude=(*DEFAULT_EXCLUSIONS, "drafts/"))
    rig.finds("heron", "a.txt", "env/c.txt")
    rig.write({"env/pyvenv.cfg": ""})
    rig.finds("heron", "a.txt")
    rig.configure(exclude=DEFAULT_EXCLUSIONS)
    rig.finds("heron", "a.txt", "drafts/b.txt")
    os.listdir(rig.root / "env")  # Wine 8 watches a subfolder only once it has been opened.
    (rig.root / "env/pyvenv.cfg").unlink()
    rig.finds("heron", "a.txt", "drafts/b.txt", "env/c.txt")


def test_its_own_data_is_never_indexed(rig):
    rig.write({"a.txt": "heron"})
    rig.configure(folders=(Folder(rig.place),))
    rig.catch_up()
    assert rig.names() == ["a.txt"]


def retrying(call):
    def succeeds(*paths):
        with suppress(PermissionError):
            call(*paths)
            return True

    return lambda *paths: until(lambda: succeeds(*paths))


@pytest.mark.filterwarnings("ignore:Callback with id")
def test_random_changes_end_as_a_fresh_index(rig, monkeypatch):
    if sys.platform == "win32":
        # Even a look at a file's size blocks a rename for an instant, and links need a privilege.
        for name in "rename", "replace", "rmdir":
            monkeypatch.setattr(os, name, retrying(getattr(os, name)))
        monkeypatch.setattr(Operations, "_link", lambda self: None)
    (rig.place / "outside").mkdir()
    operations = Operations(rig.root, rig.place / "outside", seed=7)
    rig.watch()
    for _ in range(600):
        operations.step()
    assert_as_fresh(rig)
