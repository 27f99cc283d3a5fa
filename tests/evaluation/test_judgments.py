import json
import os
import sys

import pytest

from desktop_search.common.documents import Address
from desktop_search.common.errors import UserError
from desktop_search.common.files import DamagedFile, NewerFile
from desktop_search.evaluation.beir import export_marks, import_marks
from desktop_search.evaluation.judgments import BAD, GOOD, JudgmentStore

TEXT = "the kiln is fired on friday with wood from the yard and cools until monday morning"
OTHER = "a quite different note about paying rent"
PHOTO = b"\xff\xd8\xff\xe0 no text"


def mark(index, name, query="kiln", grade=GOOD, member=None):
    with index.opened.searcher(index.settings) as searcher:
        JudgmentStore(index.home).set(searcher, query, Address(index.root / name, member), grade)


def marked(index):
    """Each mark as (query, file, grade), with None for a file that is not found."""
    with index.opened.searcher(index.settings) as searcher:
        return [
            (each.query, None if row is None else name_of(index, each), each.grade)
            for each, row in JudgmentStore(index.home).locate(searcher)
        ]


def name_of(index, each):
    address = each.document.address
    name = address.path.relative_to(index.root).as_posix()
    return f"{name}: {each.document.name}" if address.member else name


def rebuild(index, unread=()):
    """A new index of what is on the disk now."""
    index.opened.close()
    for file in index.home.data_folder.glob("index.sqlite*"):
        file.unlink()
    files = [p for p in sorted(index.root.rglob("*")) if p.is_file() and p.name not in unread]
    times = {path: path.stat().st_mtime for path in files}
    index.add({p.relative_to(index.root): (p.read_bytes(), times[p]) for p in files})


def save_by_rename(path, text):
    path.with_name("new").write_text(text)
    os.replace(path.with_name("new"), path)


def moved(root):
    (root / "a.txt").rename(root / "sub" / "z.txt")
    return "sub/z.txt"


def rewritten(root):
    save_by_rename(root / "a.txt", "nothing of it is left")
    return "a.txt"


def edited_beside_a_backup(root):
    (root / "a.txt").rename(root / "a.bak")
    (root / "a.txt").write_text(TEXT + " or tuesday")
    return "a.txt"


def renamed_and_edited(root):
    (root / moved(root)).write_text(TEXT + " or tuesday")
    return "sub/z.txt"


def moved_and_saved_anew(root):
    (root / "a.txt").rename(root / "sub" / "a.txt")
    save_by_rename(root / "sub" / "a.txt", TEXT + " or tuesday")
    return "sub/a.txt"


def moved_from_another_disk(root):
    (root / "c.txt").write_text(TEXT)
    (root / "a.txt").unlink()
    return "c.txt"


def moved_and_its_name_reused(root):
    moved(root)
    (root / "a.txt").write_text(OTHER + " again")
    return "sub/z.txt"


def deleted_and_its_inode_reused(root):
    (root / moved(root)).write_text(OTHER + " again")


@pytest.mark.parametrize(
    "change",
    [
        moved,
        rewritten,
        edited_beside_a_backup,
        renamed_and_edited,
        moved_and_saved_anew,
        moved_from_another_disk,
        moved_and_its_name_reused,
        deleted_and_its_inode_reused,
    ],
)
def test_a_mark_follows_its_file_into_a_rebuilt_index(make_index, change):
    index = make_index({"a.txt": TEXT, "sub/b.txt": OTHER})
    mark(index, "a.txt")
    now = change(index.root)
    rebuild(index)
    assert marked(index) == [("kiln", now, GOOD)]


def test_a_mark_follows_a_chain_of_changes_and_a_file_without_text(make_index):
    index = make_index({"a.txt": TEXT, "sub/kiln.jpg": (PHOTO, 1000)})
    mark(index, "a.txt")
    mark(index, "sub/kiln.jpg", grade=BAD)
    rewritten(index.root)
    rebuild(index)
    marked(index)
    moved(index.root)
    (index.root / "sub/kiln.jpg").rename(index.root / "oven.jpg")
    rebuild(index)
    assert marked(index) == [("kiln", "sub/z.txt", GOOD), ("kiln", "oven.jpg", BAD)]


def test_a_mark_waits_for_its_file_rather_than_pass_to_a_copy(make_index):
    index = make_index({"a.txt": TEXT, "copy.txt": TEXT})
    mark(index, "a.txt")
    rebuild(index, unread=["a.txt"])
    assert marked(index) == [("kiln", None, GOOD)]
    rebuild(index)
    assert marked(index) == [("kiln", "a.txt", GOOD)]


def test_a_copy_keeps_its_own_mark_when_the_other_is_deleted(make_index):
    index = make_index({"a.txt": TEXT, "copy.txt": TEXT})
    mark(index, "a.txt")
    mark(index, "copy.txt", grade=BAD)
    (index.root / "copy.txt").unlink()
    rebuild(index)
    assert marked(index) == marked(index) == [("kiln", "a.txt", GOOD)]


def mailbox(*subjects):
    head = "From a@b.example Mon Jan  5 10:00:00 2026\nFrom: a@b.example\n"
    return "".join(f"{head}Subject: {each}\n\n{TEXT} {each}\n\n" for each in subjects)


def test_a_mark_follows_a_message_within_its_mailbox(make_index):
    index = make_index({"in.mbox": mailbox("one", "two", "three")})
    member = index.search("two").results[0].document.address.member
    mark(index, "in.mbox", member=member)
    index.add({"in.mbox": mailbox("two", "three")})
    assert marked(index) == [("kiln", "in.mbox: two", GOOD)]


def test_one_mark_for_a_search_however_it_is_typed(make_index):
    index = make_index({"a.txt": TEXT})
    mark(index, "a.txt", "kiln OR wood")
    mark(index, "a.txt", " Kiln  OR Wood ", BAD)
    assert marked(index) == [("kiln OR wood", "a.txt", BAD)]
    with pytest.raises(UserError, match="words"):
        mark(index, "a.txt", "ext:txt")


@pytest.mark.parametrize(
    ("content", "error"),
    [
        ("{", DamagedFile),
        ('{"version": 1, "marks": [{"query": 5}]}', DamagedFile),
        ('{"version": 2, "marks": []}', NewerFile),
    ],
)
def test_a_file_that_cannot_be_used_is_left_as_it_is(make_index, content, error):
    index = make_index({"a.txt": TEXT})
    index.home.marks_file.write_text(content)
    with pytest.raises(error, match=r"marks\.json"):
        mark(index, "a.txt")
    assert index.home.marks_file.read_text() == content


def imported(index, folder):
    with index.opened.searcher(index.settings) as searcher:
        return import_marks(searcher, JudgmentStore(index.home), folder)


def test_an_export_imports_again(make_index, tmp_path):
    odd = 'é "q"\t;.txt' if os.name == "posix" else "é ;.txt"
    index = make_index({"a.txt": TEXT, odd: OTHER, "in.mbox": mailbox("one", "two")})
    mark(index, "a.txt", '"the kiln" -gás')
    mark(index, odd, grade=BAD)
    mark(index, "in.mbox", member=index.search("two").results[0].document.address.member)
    before, folder = marked(index), tmp_path / "beir"
    with index.opened.searcher(index.settings) as searcher:
        marks = [each for each, _ in JudgmentStore(index.home).locate(searcher)]
    export_marks(marks, folder)
    with pytest.raises(UserError, match="exists already"):
        export_marks(marks, folder)
    assert (folder / "qrels/test.tsv").read_text().startswith("query-id\tcorpus-id\tscore\n")
    index.home.marks_file.unlink()
    assert imported(index, folder).message == "Imported 3 marks for 2 searches."
    assert marked(index) == before


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")
def test_a_name_with_stray_bytes_is_exported_as_utf_8(make_index, tmp_path):
    index = make_index({"caf\udce9.txt": TEXT})
    mark(index, "caf\udce9.txt")
    with index.opened.searcher(index.settings) as searcher:
        export_marks([each for each, _ in JudgmentStore(index.home).locate(searcher)], tmp_path)
    assert "/caf%E9.txt" in (tmp_path / "qrels/test.tsv").read_text("utf-8")
    index.home.marks_file.unlink()
    assert imported(index, tmp_path).message == "Imported 1 mark for 1 search."


def test_an_import_from_another_computer_says_that_its_files_are_not_here(make_index, tmp_path):
    done = imported(make_index({"a.txt": TEXT}), beir(tmp_path, f"1\t{tmp_path / 'a.txt'}\t1"))
    assert done.message.endswith("The index lacks the files of 1 mark.")


def beir(folder, table, encoding="utf-8"):
    (folder / "queries.jsonl").write_text(json.dumps({"_id": 1, "text": "Kiln"}) + "\r\n\r\n")
    (folder / "qrels.tsv").write_bytes(table.encode(encoding))
    return folder


@pytest.mark.parametrize(
    ("table", "encoding"),
    [
        ("query-id\tcorpus-id\tscore\n1\tcafé\t2\n1\tsub/b.txt\t0\n1\tnone\t1\n", "utf-8"),
        ("1\tcafé.txt\t2.0\r\n1\tb\t-1\r\n\r\n1\tnone\t1", "utf-8-sig"),
        ("query-id\tcorpus-id\tscore\r\n1\tcafé\t2\r\n1\tb\t0\r\n1\tnone\t1\r\n", "utf-16"),
        ("query-id;corpus-id;score\r\n1;café;2\r\n1;b;0\r\n1;none;1\r\n;;\r\n", "cp1252"),
        ("score,corpus-id,query-id,note\n2,café,1,5\n0,b,1,\n1,none,1,why\n", "utf-8"),
        ("1 0 café 2\n1 0  b 0\n1 0 none 1\n", "utf-8"),
    ],
)
def test_judgments_as_people_save_them(make_index, tmp_path, table, encoding):
    index = make_index({"café.txt": TEXT, "sub/b.txt": OTHER})
    assert imported(index, beir(tmp_path, table, encoding)).unknown == ("none",)
    assert marked(index) == [("kiln", "café.txt", 2), ("kiln", "sub/b.txt", BAD)]


@pytest.mark.parametrize("line", ["1\ta", "1\ta\tyes", "1\ta\t0.5", "1\ta\tinf", "7\ta\t1"])
def test_a_wrong_line_is_named_and_nothing_is_imported(make_index, tmp_path, line):
    index = make_index({"a.txt": TEXT})
    with pytest.raises(UserError, match=r"qrels\.tsv, line 2"):
        imported(index, beir(tmp_path, f"1\ta\t1\n{line}\n"))
    assert marked(index) == []
