"""A flipped bit gives the right answer or an error, and only what it touched is redone."""

import sqlite3
from contextlib import closing

import pytest

from desktop_search.store import health, schema
from desktop_search.store.errors import DamagedIndexError, StoreError


def flip(rig, table, column, where):
    with closing(sqlite3.connect(rig.home.index_file)) as db, db:
        row, value = db.execute(f"SELECT rowid, {column} FROM {table} WHERE {where}").fetchone()
        if isinstance(value, bytes):
            value = value[:-1] + bytes([value[-1] ^ 4])
        else:
            value = value + ("!" if isinstance(value, str) else 4096)
        db.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (value, row))


A = "(SELECT d.id FROM documents d JOIN files f ON f.id = d.file WHERE f.name = x'612e747874')"
TEXT = "(SELECT id FROM segments WHERE family = 'text')"


@pytest.mark.parametrize(
    ("table", "column", "where", "read_again"),
    [
        *(("blocks", c, f"segment = {TEXT}", []) for c in ("first_key", "keys", "postings", "id")),
        ("segments", "lexicon", f"id = {TEXT}", []),
        *(("chunks", c, f"id = {A} << 20", ["a.txt"]) for c in ("text", "landmarks", "line", "id")),
        ("documents", "kind", f"id = {A}", ["a.txt"]),
    ],
)
def test_damage_is_an_error_and_is_repaired_in_place(rig, reads, table, column, where, read_again):
    rig.write({"a.txt": "the grey heron", "b.txt": "the white egret"})
    rig.catch_up()
    reads.clear()
    flip(rig, table, column, where)
    with pytest.raises(DamagedIndexError):
        rig.names("heron")
    rig.catch_up()
    assert [result.snippet.text for result in rig.results("heron")] == ["the grey heron"]
    assert (reads, rig.names("the")) == (read_again, ["a.txt", "b.txt"])


@pytest.mark.parametrize(
    "statement",
    [
        f"INSERT INTO deleted VALUES ({TEXT}, {A})",
        "UPDATE files SET name = CAST('c.txt' AS BLOB)",
        "UPDATE segments SET family = 'texu' WHERE family = 'text'",
    ],
)
def test_damage_to_the_catalogue_is_an_error_and_is_repaired(rig, statement):
    rig.write({"a.txt": "heron"})
    rig.catch_up()
    with closing(sqlite3.connect(rig.home.index_file)) as db, db:
        db.execute(statement)
    with pytest.raises(DamagedIndexError):
        rig.names("heron")
    rig.catch_up()
    assert rig.names("heron") == ["a.txt"]


def spoil_page_of(rig, name, leaf=False):
    """Overwrites the root page of a table or an index, or its last leaf."""
    with closing(sqlite3.connect(rig.home.index_file)) as db:
        (page,) = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", [name]).fetchone()
    data = bytearray(rig.home.index_file.read_bytes())
    if leaf:
        page = int.from_bytes(data[(page - 1) * 4096 + 8 :][:4])  # its rightmost child
    data[(page - 1) * 4096 : page * 4096] = b"\xff" * 4096
    rig.home.index_file.write_bytes(data)


def replace_bytes(rig, good, bad):
    rig.home.index_file.write_bytes(rig.home.index_file.read_bytes().replace(good, bad))


@pytest.mark.parametrize(
    ("spoil", "arguments", "lost"),
    [
        *((spoil_page_of, [name], [0]) for name in ("segments", "state", "documents_by_file")),
        (spoil_page_of, ["documents", True], range(1, 110)),
        (replace_bytes, [b"CREATE TABLE files", b"CREATE TABL\xff files"], [0]),
        (replace_bytes, [b"landmarks BLOB", b"landmurks BLOB"], [0]),
        (replace_bytes, [b"SQLite format 3", b"SQLite formau 3"], [0]),
        (replace_bytes, [b"007.txt", b"00/.txt"], [1]),
    ],
)
def test_an_offline_folder_keeps_all_that_the_damage_did_not_touch(rig, spoil, arguments, lost):
    count = 10 + len(lost)
    rig.write({f"{n:03}.txt": f"heron {n}" for n in range(count)})
    rig.catch_up()
    away = rig.root.rename(rig.place / "away")
    spoil(rig, *arguments)
    rig.catch_up()
    assert rig.home.index_file.with_name("index.sqlite.damaged").exists()
    results = rig.results("herons")
    assert count - len(results) in lost
    assert all(r.snippet.text == f"heron {int(r.document.name[:3])}" for r in results)
    away.rename(rig.root)
    rig.catch_up()
    assert len(rig.names("heron")) == count


def test_recovery_copies_each_document_once_after_deletions(rig):
    rig.write({f"{n}.txt": f"heron {n}" for n in range(9)})
    rig.catch_up()
    for n in range(0, 9, 2):
        (rig.root / f"{n}.txt").unlink()
    rig.catch_up()
    rig.root.rename(rig.place / "away")
    health.set_aside(rig.home.index_file)
    rig.catch_up()
    assert sorted(r.document.name for r in rig.results("heron")) == [f"{n}.txt" for n in "1357"]


def test_an_old_sqlite_is_refused_in_one_line(rig, monkeypatch):
    monkeypatch.setattr(schema.sqlite3, "sqlite_version_info", (3, 34, 1))
    monkeypatch.setattr(schema.sqlite3, "sqlite_version", "3.34.1")
    for use in rig.catch_up, rig.names:
        with pytest.raises(StoreError, match=r"^.* needs SQLite 3\.35 .* has 3\.34\.1\. .*$"):
            use()
    assert not rig.home.index_file.exists()
