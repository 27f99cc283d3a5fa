import pytest

from desktop_search.extraction.revisions import REVISION, is_outdated


@pytest.mark.parametrize(
    ("name", "kind", "reason", "outdated"),
    [
        ("Archive.PST", "mail", "unsupported", True),
        ("winmail.dat", "other", "unsupported", True),
        ("a.jpg", "image", "unsupported", True),
        ("junk.mp3", "text", None, True),
        ("tagged.aac", "audio", "unsupported", True),
        ("plan.vsdx", "archive", None, True),
        ("Re: lunch", "mail", None, True),
        ("Inbox.msf", "text", None, True),
        ("a.pdf", "pdf", None, True),
        ("a.md", "text", None, True),
        ("a.ods", "spreadsheet", None, True),
        ("object", "document", None, True),
        ("a.xlsx", "spreadsheet", "encrypted", True),
        ("a.pdf", "pdf", "encrypted", False),
        ("a.csv", "spreadsheet", None, False),
        ("a.docx", "document", None, True),
        ("a.txt", "text", None, False),
        ("a.md", "text", "empty", False),
        ("server.key", "text", None, False),
        ("id_rsa.pub", "text", None, False),
        ("a.rar", "archive", "unsupported", False),
        ("a.ico", "image", "unsupported", False),
        ("a.exe", "other", "unsupported", False),
    ],
)
def test_what_the_first_release_read_differently(name, kind, reason, outdated):
    assert is_outdated(0, name, kind, reason) is outdated
    assert not is_outdated(REVISION, name, kind, reason)


@pytest.mark.parametrize(
    ("name", "kind", "reason", "outdated"),
    [
        ("Re: lunch", "mail", None, True),
        ("a.webarchive", "other", "unsupported", True),
        ("a.gsheet", "text", None, True),
        ("a.canvas", "text", None, True),
        ("a.html", "web", None, True),
        ("a.docx", "document", "encrypted", False),
        ("a.png", "image", "unsupported", True),
        ("a.heic", "image", "unsupported", False),
        ("a.docx", "document", "empty", True),
        ("Makefile", "text", None, False),
        ("a.c", "text", None, False),
        ("a.mp3", "audio", None, False),
    ],
)
def test_what_the_second_release_read_differently(name, kind, reason, outdated):
    assert is_outdated(1, name, kind, reason) is outdated
