import io
import random

import py7zr
import pytest

from desktop_search.common.documents import Reason
from desktop_search.extraction import limits
from desktop_search.extraction.reading import member_bytes

NOISE = random.Random(0).randbytes(100_000)


def seven_zip(*blocks, method=py7zr.FILTER_LZMA2, **options):
    stream = io.BytesIO()
    filters = None if options else [{"id": method}]
    for number, entries in enumerate(blocks):
        stream.seek(0)
        with py7zr.SevenZipFile(stream, "a" if number else "w", filters=filters, **options) as file:
            for name, data in entries.items():
                file.writestr(data, name)
    return stream.getvalue()


@pytest.mark.parametrize("method", ["LZMA2", "LZMA", "COPY", "BZIP2", "DEFLATE", "PPMD", "ZSTD"])
def test_entries_of_every_block(documents, tmp_path, method):
    first = {"a/März.txt": "One", "unread.bin": NOISE, "empty.txt": "", "b.txt": "Two " * 30_000}
    data = seven_zip(
        first, {"c.txt": "Three", "d.txt": "Four"}, method=getattr(py7zr, f"FILTER_{method}")
    )
    texts = {d.member: d.text for d in documents("a.7z", data)[1:]}
    assert texts == first | {"unread.bin": "", "c.txt": "Three", "d.txt": "Four"}
    assert member_bytes(tmp_path / "a.7z", "unread.bin") == ("unread.bin", NOISE)
    assert member_bytes(tmp_path / "a.7z", "d.txt") == ("d.txt", b"Four")


@pytest.mark.parametrize(("hide_names", "count"), [(False, 2), (True, 1)])
def test_a_password(documents, hide_names, count):
    data = seven_zip({"a.txt": "One"}, password="chosen", header_encryption=hide_names)
    assert [d.reason for d in documents("a.7z", data)] == [Reason.ENCRYPTED] * count


def test_a_damaged_entry_costs_only_itself(documents):
    data = seven_zip({"a.txt": "First", "b.txt": "Second"}, method=py7zr.FILTER_COPY)
    _, first, second = documents("a.7z", data.replace(b"First", b"Fxrst"))
    assert (first.reason, second.text) == (Reason.DAMAGED, "Second")


def test_the_limit_on_unpacking(documents, monkeypatch):
    monkeypatch.setattr(limits, "EXPANSION_FLOOR", 100_000)
    data = seven_zip({"zeros.bin": b"\0\1" * 500_000, "a.txt": "After"})
    assert documents("a.7z", data)[-1].reason is Reason.TOO_LARGE
