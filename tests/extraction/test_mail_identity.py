"""Who a message and its attachments are from, and which messages count as deleted."""

import docx
import pytest

from desktop_search.extraction.mail_profiles import mail_profiles
from desktop_search.extraction.reading import read
from tests.extraction.builders import saved, zip_of
from tests.extraction.test_mail import boxed, mail, read_again

ZOE, SENT = "Zoë <zoe@x.example>", 1_700_000_000


def attach(message, name, data):
    message.add_attachment(data, "application", "octet-stream", filename=name)


def test_attachments_inherit_from_the_nearest_message(documents):
    letter = docx.Document()
    letter.add_paragraph("Dear all")
    letter.core_properties.author = "Bo Lind"
    inner = mail("Old")
    inner.replace_header("From", "lee@x.example")
    inner.replace_header("Date", "Sun, 9 Sep 2001 01:46:40 +0000")
    attach(inner, "old.txt", b"old")
    outer = mail("New")
    attach(outer, "all.zip", zip_of({"a.txt": "zipped"}))
    attach(outer, "letter.docx", saved(letter))
    attach(outer, "broken.pdf", b"\0\1\2" * 9)
    outer.add_attachment(inner)
    everything = documents("a.eml", bytes(outer))
    assert {d.member: (d.author, d.date, d.has_attachments) for d in everything} == {
        None: (ZOE, SENT, True),
        "all.zip": (ZOE, SENT, False),
        "all.zip/a.txt": (ZOE, SENT, False),
        "letter.docx": (f"{ZOE}, Bo Lind", SENT, False),
        "broken.pdf": (ZOE, SENT, False),
        "message.eml": ("lee@x.example", 1_000_000_000, True),
        "message.eml/old.txt": ("lee@x.example", 1_000_000_000, False),
    }
    assert {d.recipients for d in everything} == {"kim@x.example, Ana <ana@x.example>"}


def test_a_mailbox_and_a_bare_message_have_no_attachments(documents):
    assert [d.has_attachments for d in documents("Inbox", boxed("one"))] == [False, False]


def test_gmail_labels(documents):
    message = mail("Seeds")
    message["X-Gmail-Labels"] = 'Inbox,Opened,Category Updates,"Home, garden",Bücher/2024'
    attach(message, "a.txt", b"list")
    labels = "Inbox", "Home, garden", "Bücher/2024"
    assert [d.labels for d in documents("a.eml", bytes(message))] == [labels, labels]


@pytest.mark.parametrize(
    ("header", "deleted"),
    [
        ("X-Status: D", True),
        ("X-Status: ADF", True),
        ("X-Status: AF", False),
        ("X-Status: Delivered", False),
        ("X-Mozilla-Status: 001b", True),
        ("X-Mozilla-Status: 0801", False),
        ("X-Mozilla-Status2: 10200000", True),
        ("X-Mozilla-Status2: 10800000", False),
        ("X-Evolution: 0000002a-0012", True),
        ("X-Evolution: 0000002a-0010", False),
        ("X-Other: 1\n\nX-Status: D", False),
    ],
)
def test_deleted_messages_in_a_mailbox(documents, header, deleted):
    after_many = b"Received: by x.example\n" * 200 + header.encode()
    data = boxed("one", "two").replace(b"Subject: two", b"Subject: two\n" + after_many)
    assert [d.name for d in documents("Inbox", data)[1:]] == ["one", "two"][: 2 - deleted]


@pytest.mark.parametrize(
    ("name", "count"),
    [("1700000000.M1.host!2,ST", 0), ("1700000000.M1.Terra!2,S", 1), ("Inbox.msf", 0)],
)
def test_deleted_maildir_files_and_summaries_have_no_document(documents, tmp_path, name, count):
    data = bytes(mail("Plans"))
    assert len(documents(name, data)) == len(list(read(tmp_path / name, resume="old"))) == count
    assert len(documents("a.zip", zip_of({name.replace("!", ":"): data}))) == 1 + count


def test_one_byte_changed_in_a_large_mailbox_is_noticed(tmp_path):
    filler = boxed("filler").replace(b"X", b"x") + (b"word " * 200 + b"\n") * 9000
    marked = boxed("gone").replace(b"Subject", b"X-Mozilla-Status: 0001\nSubject")
    before = filler + marked + filler
    after = before.replace(b"Status: 0001", b"Status: 0009") + boxed("new")
    appended, everything, _ = read_again(tmp_path / "Inbox", before, after)
    assert (appended, [d.name for d in everything[1:]]) == (False, ["filler", "filler", "new"])


def test_mail_profiles(tmp_path):
    home = tmp_path.resolve()
    expected = {
        ".thunderbird/ab1.default/ImapMail": "Thunderbird (default), IMAP mail",
        "elsewhere/work/Mail": "Thunderbird (work), local and POP mail",
        "snap/thunderbird/common/.thunderbird/c.d/Mail": "Thunderbird (d), local and POP mail",
        "AppData/Roaming/Thunderbird/Profiles/e.f/Mail": "Thunderbird (f), local and POP mail",
        "Library/Mail": "Apple Mail",
        ".local/share/evolution/mail": "Evolution, local mail",
        "Maildir": "Maildir",
        "Documents/Outlook Files": "Outlook",
    }
    assert mail_profiles(home) == []
    for folder in expected:
        (home / folder).mkdir(parents=True)
        (home / folder / "mail.pst").touch()
    (home / ".thunderbird/ab1.default/Mail").mkdir()
    (home / "AppData/Local/Microsoft/Outlook/RoamCache").mkdir(parents=True)
    listing = f"[Profile0]\nPath=ab1.default\n[Profile1]\nPath={home / 'elsewhere/work'}\n"
    (home / ".thunderbird/profiles.ini").write_text(listing, encoding="utf-8")
    profiles = [(path.relative_to(home).as_posix(), name) for name, path in mail_profiles(home)]
    assert sorted(profiles) == sorted(expected.items())
