import os
import random
import subprocess
import sys
from types import SimpleNamespace

import docx
import pytest

from desktop_search.common.documents import Kind, Reason, kind_by_name
from desktop_search.extraction import limits, reading
from desktop_search.extraction.reading import read
from tests.extraction.builders import saved, zip_of

NOISE = random.Random(0).randbytes(5000)


@pytest.mark.parametrize(
    ("name", "data", "kind", "reason"),
    [
        ("a.txt", b"", Kind.TEXT, Reason.EMPTY),
        ("a.txt", b" \r\n", Kind.TEXT, Reason.EMPTY),
        ("a.zip", zip_of({}), Kind.ARCHIVE, Reason.EMPTY),
        ("a.mp4", NOISE, Kind.VIDEO, Reason.UNSUPPORTED),
        ("program", b"\x7fELF\2\1\1\0\0\0" + NOISE, Kind.OTHER, Reason.UNSUPPORTED),
        ("film.ts", NOISE, Kind.TEXT, Reason.UNSUPPORTED),
        ("a.jar", zip_of({"a.class": NOISE}), Kind.OTHER, Reason.UNSUPPORTED),
        ("map.tif", b"II*\0" + NOISE, Kind.IMAGE, Reason.UNSUPPORTED),
        ("a.pdf", NOISE, Kind.PDF, Reason.DAMAGED),
        ("a.docx", saved(docx.Document())[:9000], Kind.DOCUMENT, Reason.DAMAGED),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_reasons(document, name, data, kind, reason):
    found = document(name, data)
    assert (found.kind, found.reason, found.text.strip()) == (kind, reason, "")
    assert found.message.endswith(".")


def test_a_file_that_cannot_be_opened(tmp_path):
    (found,) = read(tmp_path / "gone.pdf", resume="stale")
    assert (found.kind, found.reason) == (Kind.PDF, Reason.UNREADABLE)


def test_a_page_past_the_size_limit_is_refused(tmp_path):
    path = tmp_path / "a.html"
    path.write_text("<p>words" * 1000)
    os.truncate(path, limits.MARKUP_BYTES + 1)
    assert [d.reason for d in read(path)] == [Reason.TOO_LARGE]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe.txt")
    assert [d.reason for d in read(tmp_path / "pipe.txt")] == [Reason.UNSUPPORTED]


@pytest.mark.parametrize("mark", [{"st_file_attributes": 0x400000}, {"st_flags": 0x40000000}])
def test_a_cloud_placeholder_is_not_opened(tmp_path, monkeypatch, mark):
    status = SimpleNamespace(st_mode=0o100644, st_size=9, **mark)
    monkeypatch.setattr(reading, "os", SimpleNamespace(stat=lambda _: status))
    assert [d.reason for d in read(tmp_path / "a.docx")] == [Reason.ONLINE_ONLY]


def test_kind_by_name():
    names = "A.PDF", "b.tar.gz", "pdf", "c.Xlsx"
    assert [*map(kind_by_name, names)] == [Kind.PDF, Kind.ARCHIVE, Kind.OTHER, Kind.SPREADSHEET]


def test_no_format_library_is_imported_before_it_is_needed():
    code = "import sys, desktop_search.extraction.reading; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pypdfium2", "selectolax", "olefile", "xlrd", "PIL", "email"} & set(loaded)
    assert not {"pypff", "py7zr", "onenote", "cramjam", "tinytag", "msoffcrypto"} & set(loaded)
