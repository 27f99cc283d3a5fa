import bz2
import gzip
import io
import lzma
import random
import tarfile

import pytest
import zstandard

from desktop_search.common.documents import Kind, Reason
from desktop_search.extraction import limits
from desktop_search.extraction.reading import member_bytes
from tests.extraction.builders import zip_of

PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstandard.compress}


def tar_of(entries, **options):
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w", **options) as archive:
        for name, data in entries.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mtime = len(data), 1_700_000_000
            archive.addfile(entry, io.BytesIO(data))
    return stream.getvalue()


@pytest.mark.parametrize("packer", [None, *PACKERS])
def test_tar_with_a_zip_inside(documents, tmp_path, packer):
    long = b"many words " * 20_000
    data = tar_of({"./d/a.txt": long, "d/._a.txt": b"x", "d/in.zip": zip_of({"e/b.txt": "Deep"})})
    own, first, inner, deep = documents("backup", PACKERS[packer](data) if packer else data)
    assert (own.kind, own.reason, inner.reason) == (Kind.ARCHIVE, None, None)
    assert (first.member, first.name, first.text) == ("d/a.txt", "a.txt", long.decode())
    assert (first.size, first.date) == (len(long), 1_700_000_000)
    assert (deep.member, deep.text) == ("d/in.zip/e/b.txt", "Deep")
    assert member_bytes(tmp_path / "backup", deep.member) == ("b.txt", b"Deep")


@pytest.mark.parametrize("packer", PACKERS)
def test_one_compressed_file_is_found_after_a_rename(documents, tmp_path, packer):
    _, inner = documents(f"app.log.{packer}", PACKERS[packer](b"Started"))
    assert (inner.member, inner.text) == ("app.log", "Started")
    moved = (tmp_path / f"app.log.{packer}").rename(tmp_path / f"old.log.{packer}")
    assert member_bytes(moved, inner.member) == ("old.log", b"Started")


def test_one_bad_member_keeps_its_siblings(documents):
    data = bytearray(zip_of({"locked.txt": "x", "bad.pdf": "%PDF-1.4 x", "good.txt": "Fine"}))
    data[data.index(b"PK\1\2") + 8] |= 1
    reasons = [d.reason for d in documents("a.zip", bytes(data))]
    assert reasons == [None, Reason.ENCRYPTED, Reason.DAMAGED, None]


def test_a_truncated_tar_keeps_what_came_first(documents):
    data = gzip.compress(tar_of({"a.txt": b"First", "b.bin": random.Random(1).randbytes(300_000)}))
    found = documents("a.tgz", data[:150_000])
    assert (found[1].text, found[-1].reason) == ("First", Reason.DAMAGED)


@pytest.mark.parametrize("encoding", ["utf-8", "cp866"])
def test_zip_names_in_an_unmarked_encoding(documents, encoding):
    name = "договор аренды.txt".encode(encoding)
    data = zip_of({"x" * len(name): "Words"}).replace(b"x" * len(name), name)
    assert documents("a.zip", data)[1].name == "договор аренды.txt"


def test_members_are_distinct_and_get_safe_names(documents, tmp_path):
    entries = {
        "a.zip": zip_of({"b.txt": "1"}),
        "a.zip/b.txt": "2",
        "../../CON.txt": "3",
        "-r:f": "4",
    }
    found = [d for d in documents("a.zip", zip_of(entries)) if d.text]
    assert [member_bytes(tmp_path / "a.zip", d.member) for d in found] == [
        ("b.txt", b"1"),
        ("b.txt", b"2"),
        ("_CON.txt", b"3"),
        ("r_f.txt", b"4"),
    ]


def test_nesting_is_limited(documents):
    data = b"core"
    for _ in range(limits.NESTING + 3):
        data = zip_of({"in": data})
    found = documents("a.zip", data)
    assert (len(found), found[-1].reason) == (limits.NESTING + 2, Reason.TOO_LARGE)


def test_expansion_is_limited(documents, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 0)
    huge = b"a" * 5_000_000
    _, refused, small = documents("a.zip", zip_of({"huge.txt": huge, "small.txt": "Fine"}))
    assert (refused.reason, small.text) == (Reason.TOO_LARGE, "Fine")
    assert documents("a.txt.gz", gzip.compress(huge))[1].reason is Reason.TOO_LARGE


def test_the_number_of_entries_is_limited(documents, monkeypatch):
    monkeypatch.setattr(limits, "MEMBERS", 2)
    found = documents("a.zip", zip_of(dict.fromkeys("abcd", "Words")))
    assert [d.reason for d in found] == [None, None, None, Reason.TOO_LARGE]


@pytest.mark.parametrize("packer", PACKERS)
def test_every_piece_of_a_file_that_was_compressed_in_pieces(documents, packer):
    data = PACKERS[packer](b"Monday ") + PACKERS[packer](b"Tuesday")
    assert documents(f"app.log.{packer}", data)[1].text == "Monday Tuesday"


def test_the_frame_that_parallel_zstd_begins_with(documents):
    data = b"P*M\x18\4\0\0\0size" + zstandard.compress(b"Words")
    assert documents("a.txt.zst", data)[1].text == "Words"


def test_a_download_that_was_compressed_twice(documents, tmp_path):
    last = documents("a.tar.gz", gzip.compress(gzip.compress(tar_of({"b.txt": b"Words"}))))[-1]
    assert member_bytes(tmp_path / "a.tar.gz", last.member) == ("b.txt", b"Words")


def test_a_download_with_stray_bytes_before_it(documents):
    assert documents("a.zip", b"\xef\xbb\xbf\r\n" + zip_of({"b.txt": "Words"}))[1].text == "Words"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1251"])
def test_tar_names_in_the_encoding_of_their_machine(documents, encoding):
    data = tar_of({"договор аренды.txt": b"Words"}, format=tarfile.GNU_FORMAT, encoding=encoding)
    assert documents("a.tar", data)[1].name == "договор аренды.txt"


def test_a_damaged_tar_header_is_not_taken_for_the_end(documents):
    data = tar_of({"a.txt": b"First", "b.txt": b"Second"}, format=tarfile.GNU_FORMAT)
    for damaged in data[:1100], data.replace(b"b.txt", b"?????"):
        _, first, rest = documents("a.tar", damaged)
        assert (first.text, rest.reason) == ("First", Reason.DAMAGED)
