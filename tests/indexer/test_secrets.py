"""Secrets, excluded entries of archives and vaults stay out of the index, unless asked for."""

import subprocess

import pytest

from desktop_search.service import Service
from desktop_search.settings.values import DEFAULT_EXCLUSIONS, Folder
from desktop_search.settings.volumes import Volume
from tests.extraction.builders import zip_of
from tests.indexer.test_privacy import SECRET, holds_secret
from tests.indexer.test_upgrades import sql

EXPORT = f"url,username,password\nb.example,kim,{SECRET}\n"


def why(rig, name, fix=False):
    with Service(rig.home) as service:
        return service.why(f"{rig.root}/{name}", "", fix, {})[0]


@pytest.mark.parametrize("name", ["bank.csv", "a.zip!/old/bank.csv"])
def test_a_rule_lets_a_secret_in_and_its_removal_erases_it_even_offline(rig, reads, name):
    rig.write({"bank.csv": EXPORT, "a.zip": zip_of({"old/bank.csv": EXPORT})})
    rig.write({"other.zip": zip_of({"b.txt": "heron"})})
    rig.catch_up()
    assert (rig.names("bank"), holds_secret(rig)) == (["a.zip!old/bank.csv", "bank.csv"], False)
    reads.clear()
    diagnosis = why(rig, name, fix=True)
    assert (diagnosis.state, diagnosis.reason) == ("name-only", "secret")
    rig.catch_up()
    assert (rig.names(SECRET), set(reads)) == ([name.replace("!/", "!")], {name.split("!")[0]})
    rig.root.rename(rig.place / "away")
    rig.configure(exclude=DEFAULT_EXCLUSIONS)
    rig.catch_up()
    assert (len(rig.names("bank")), holds_secret(rig)) == (2, False)


def test_a_file_that_is_renamed_to_a_secret_s_name_is_read_again(rig):
    rig.write({"a.txt": SECRET})
    rig.catch_up()
    (rig.root / "a.txt").rename(rig.root / "recovery-codes.txt")
    rig.catch_up()
    assert rig.names(SECRET) == []


def test_the_rules_apply_inside_archives_in_both_directions(rig):
    kept = ["Mail/.Sent/cur/1", "a.txt", "com.example.app/a.txt"]
    left_out = ["home/.ssh/config", "server.pem", "web/node_modules/a/b.txt"]
    entries = dict.fromkeys(kept + left_out, "heron") | {"in.zip": zip_of({".netrc": "heron"})}
    rig.write({"a.zip": zip_of(entries)})
    rig.catch_up()
    assert rig.names("heron") == [f"a.zip!{name}" for name in kept]
    assert why(rig, "a.zip!/web/node_modules/a/b.txt", fix=True).rule == "node_modules/"
    rig.catch_up()
    assert "a.zip!web/node_modules/a/b.txt" in rig.names("heron")
    rig.root.rename(rig.place / "away")
    rig.configure(exclude=(*DEFAULT_EXCLUSIONS, "a.txt"))
    rig.catch_up()
    assert rig.names("heron") == ["a.zip!Mail/.Sent/cur/1"]


def test_an_upgrade_erases_the_secrets_of_an_offline_folder(rig):
    pasted = f"{'heron ' * 20}\n-----BEGIN PRIVATE KEY-----\n{SECRET}\n-----END PRIVATE KEY-----"
    rig.write({"bank.csv": EXPORT, "note.txt": pasted, "a.zip": zip_of({".aws/config": SECRET})})
    rig.configure(exclude=(*DEFAULT_EXCLUSIONS, "!*"))
    rig.catch_up()
    assert len(rig.names(SECRET)) == 3
    # As an earlier release left it: under the default rules, and never screened.
    rig.configure(exclude=DEFAULT_EXCLUSIONS)
    sql(rig, "DELETE FROM state WHERE key = 'screened'")
    rig.root.rename(rig.place / "away")
    rig.catch_up()
    assert (rig.names("heron bank"), holds_secret(rig)) == (["bank.csv", "note.txt"], False)


@pytest.mark.parametrize(
    ("file_system", "device", "is_vault"),
    [
        ("fuse.gocryptfs", "/home/kim/Cipher", True),
        ("fuse.cryfs", "cryfs@/home/kim/Cipher", True),
        ("macfuse", "encfs@macfuse0", True),
        ("fuse.fuse-nio-adapter", "fuse-nio-adapter", True),
        ("vfat", "/dev/mapper/veracrypt1", True),
        ("ext4", "/dev/mapper/data", False),
        ("nfs", "server:/backups/veracrypt", False),
    ],
)
def test_a_vault_is_told_by_its_mount(file_system, device, is_vault):
    assert Volume("/mnt", file_system, device).is_vault is is_vault


@pytest.fixture
def shell(rig, enclosure):
    return lambda script: subprocess.run(
        [*enclosure, "sh", "-ec", f'cd "$1"; {script}', "sh", rig.root], check=True
    )


def test_a_volume_below_a_folder_is_followed_and_a_vault_is_not_entered(rig, enclosure, shell):
    rig.write({"a.txt": "heron"})
    shell("mkdir Drive Vault")
    rig.command("watch", before=enclosure)
    rig.finds("heron", "a.txt")
    shell(f"mount -t tmpfs cryfs@cipher Vault; echo {SECRET} > Vault/diary.txt")
    shell("mount -t tmpfs none Drive; echo heron > Drive/b.txt")
    rig.finds("heron", "Drive/b.txt", "a.txt")
    shell("echo heron > Drive/c.txt")
    rig.finds("", "Drive/b.txt", "Drive/c.txt", "a.txt")
    assert not holds_secret(rig)
    shell("umount -l Drive")
    rig.finds("", "a.txt")


def test_a_vault_that_was_added_is_hidden_while_locked_with_no_indexer(rig, enclosure, shell):
    def found():
        search = rig.command("search", SECRET, "--paths", before=enclosure, stdout=subprocess.PIPE)
        return bool(search.communicate()[0])

    shell(f"mkdir Vault; mount -t tmpfs cryfs@cipher Vault; echo {SECRET} > Vault/diary.txt")
    rig.configure(folders=(Folder(rig.root), Folder(rig.root / "Vault")))
    assert rig.command("index", before=enclosure).wait() == 0
    assert found()
    shell("umount Vault")
    assert not found()
    rig.catch_up()
    assert (rig.names(), holds_secret(rig)) == ([], True)
    assert "locked vault" in why(rig, "Vault/diary.txt").message
