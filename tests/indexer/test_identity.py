"""Text passes from one path to another only where the file is proved to be the same."""

import os

import pytest

from desktop_search.settings.values import DEFAULT_EXCLUSIONS
from tests.indexer.rig import mail, until

posix_only = pytest.mark.skipif(
    os.name != "posix", reason="Windows has no change times, and links need a privilege"
)


def write_dated(rig, files):
    rig.write(files)
    for name in files:
        os.utime(rig.root / name, (1_600_000_000, 1_600_000_000))


@posix_only
@pytest.mark.parametrize("names", [("a.txt", "b.txt"), ("a/same.txt", "b/same.txt")])
def test_restored_files_that_got_each_others_inodes_keep_their_words(rig, names):
    first, second = names
    files = {first: "heron", second: "egret"}
    write_dated(rig, files)
    rig.catch_up()
    for old, new in (first, "spare"), (second, first), ("spare", second):
        (rig.root / old).rename(rig.root / new)
    write_dated(rig, files)
    rig.catch_up()
    assert (rig.names("heron"), rig.names("egret")) == ([first], [second])


@posix_only
def test_a_new_ctime_alone_reads_nothing_but_new_bytes_do(rig, reads):
    write_dated(rig, {"a.txt": "heron", "b.txt": "heron"})
    rig.catch_up()
    reads.clear()
    (rig.root / "a.txt").chmod(0o600)
    write_dated(rig, {"b.txt": "egret"})
    rig.catch_up()
    assert (reads, rig.names("egret")) == (["b.txt"], ["b.txt"])


def test_a_moved_folder_is_proved_without_its_bytes(rig, reads):
    rig.write({"a/program.bin": b"\0\1\2" * 50})
    rig.catch_up()
    (rig.root / "a").rename(rig.root / "b")
    rig.catch_up()
    assert (reads, rig.names()) == (["program.bin"], ["b/program.bin"])


@pytest.mark.parametrize("edited", ["a/first.txt", ".hidden/third.txt"])
def test_an_edit_shows_under_every_hard_link(rig, edited):
    rig.write({"a/first.txt": "heron"})
    for name in "b/second.txt", ".hidden/third.txt":
        (rig.root / name).parent.mkdir()
        os.link(rig.root / "a/first.txt", rig.root / name)
    rig.watch()
    rig.write({edited: "egret"})
    rig.finds("egret", "a/first.txt", "b/second.txt")


@posix_only
@pytest.mark.parametrize("live", [True, False])
def test_a_root_that_is_moved_and_linked_to_keeps_its_documents(rig, reads, live):
    rig.write({"a/one.txt": "heron"})
    rig.watch() if live else rig.catch_up()
    link, rig.root = rig.root, rig.root.rename(rig.place / "elsewhere")
    link.symlink_to(rig.root)
    rig.catch_up()
    assert (rig.names("heron"), reads) == (["a/one.txt"], ["one.txt"])


def test_maildir_flags_decide_whether_a_message_is_found(rig):
    name = f"cur/1700000000.M1P1.host{':' if os.name == 'posix' else ';'}2,S"
    rig.write({name: "From: a@b.example\nTo: c@d.example\nSubject: Birds\n\nheron\n"})
    rig.watch()
    (rig.root / name).rename(rig.root / f"{name}T")
    rig.finds("heron")
    (rig.root / f"{name}T").rename(rig.root / name)
    rig.finds("heron", name)


def test_a_mailbox_keeps_its_old_messages_until_all_new_ones_are_stored(rig, faulty):
    """That worker makes batches of five documents, and stops at a member named "wait"."""

    def mailbox(word, pause):
        attached = f'Content-Type: text/plain; name="{pause}.txt"\nContent-Disposition: attachment'
        last = mail(f"Last\n{attached}", "stork")
        return "".join(mail(f"Number {n}", word) for n in range(12)) + last

    rig.write({"in.mbox": mailbox("heron", "go")})
    rig.watch()
    before = rig.opened.index_state().generation
    rig.write({"in.mbox": mailbox("egrets", "wait")})
    until((rig.place / "reading").exists)
    until(lambda: rig.opened.index_state().generation > before)
    assert (len(rig.names("heron")), rig.names("egrets")) == (12, [])
    (rig.place / "go").touch()
    until(lambda: rig.names("egrets"))
    assert (len(rig.names("egrets")), rig.names("heron")) == (12, [])


def test_a_new_rule_applies_to_an_offline_root_and_spares_the_rest(rig):
    files = ["private/diary.txt", "notes.log", "keep.txt", ".Sent/cur/1.txt"]
    rig.write(dict.fromkeys(files, "heron"))
    (rig.root / ".Sent/new").mkdir()
    rig.catch_up()
    rig.root.rename(rig.place / "unplugged")
    rig.configure(exclude=(*DEFAULT_EXCLUSIONS, "private/", "*.log"))
    rig.catch_up()
    assert rig.names("heron") == [".Sent/cur/1.txt", "keep.txt"]
