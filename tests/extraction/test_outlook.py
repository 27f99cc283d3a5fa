"""pst files and winmail.dat."""

import struct
import sys
from email import message_from_bytes

import compressed_rtf

from desktop_search.common.documents import Kind, Reason
from desktop_search.extraction.reading import member_bytes
from tests.extraction.builders import zip_of
from tests.extraction.pst_builder import pst_of
from tests.extraction.test_mail import mail

QUOTE = (
    {
        0x37: "\x01\x05RE: Quote",
        0x39: (11_644_473_600 + 1_700_000_000) * 10**7,
        0xC1A: "Ana",
        0x5D01: "ana@x.example",
        0x1000: "See the costs",
    },
    [{0x3001: "Kim", 0x39FE: "kim@x.example"}],
    [
        {0x3705: 1, 0x3707: "costs.csv", 0x3701: b"tiles,40"},
        {0x3705: 1, 0x3707: "logo.png", 0x3701: b"x", 0x3714: 4},
        {0x3705: 5, 0x3001: "Earlier quote"},
    ],
)
CONTACT = ({0x1A: "IPM.Contact", 0x37: "Bo Lind", 0x3A1C: "555 0100", 0x3A16: "Tiles Ltd"},)


def test_pst_messages_have_their_folders_people_and_attachments(documents, tmp_path):
    settings = ({0x1A: "IPM.Configuration.Views", 0x37: "Hidden"},)
    store = pst_of({"Inbox": {"Home": [QUOTE]}, "Contacts": [CONTACT, settings]})
    box, message, costs, attached, contact = documents("mail.pst", store)
    assert (box.kind, box.reason, box.has_attachments) == (Kind.MAIL, None, False)
    assert message.member.startswith("Inbox/Home/message ")
    assert (message.name, message.text, message.has_attachments) == (
        "RE: Quote",
        "See the costs",
        True,
    )
    assert (costs.member, costs.text) == (f"{message.member}/costs.csv", "tiles,40")
    for each in message, costs:
        people = each.author, each.recipients, each.date
        assert people == ("Ana <ana@x.example>", "Kim <kim@x.example>", 1_700_000_000)
    assert (attached.name, attached.reason) == ("Earlier quote", Reason.UNSUPPORTED)
    assert (contact.name, contact.text) == ("Bo Lind", "Tiles Ltd\n555 0100")

    assert member_bytes(tmp_path / "mail.pst", costs.member) == ("costs.csv", b"tiles,40")
    name, data = member_bytes(tmp_path / "mail.pst", message.member)
    names = [part.get_filename() for part in message_from_bytes(data).get_payload()]
    assert (name, names) == ("RE_ Quote.eml", [None, "costs.csv"])


def test_a_damaged_message_in_a_pst_costs_only_itself(documents):
    store = bytearray(pst_of({"Inbox": [({0x37: word},) for word in ("one", "two", "six")]}))
    heap = store.rindex(b"\xec\xbc", 0, store.index("two".encode("utf-16-le")))
    store[heap] = 0
    members = documents("mail.pst", bytes(store))[1:]
    assert [d.title or d.reason for d in members] == ["one", Reason.DAMAGED, "six"]
    assert documents("cut.pst", bytes(store[:9000]))[0].reason is Reason.DAMAGED


def test_a_library_that_the_system_lacks_is_named(document, monkeypatch):
    monkeypatch.delitem(sys.modules, "desktop_search.extraction.formats.office.pst", raising=False)
    monkeypatch.setitem(sys.modules, "pypff", None)
    store = document("mail.pst", pst_of({"Inbox": []}))
    assert (store.reason, "pypff" in store.message) == (Reason.UNSUPPORTED, True)


def winmail(*attributes):
    records = (
        struct.pack("<BHHI", *head, 0, len(data)) + data + b"\0\0" for *head, data in attributes
    )
    return b"\x78\x9f\x3e\x22\0\0" + b"".join(records)


def listed(*properties):
    named = struct.pack("<HH16xIII", 3, 0x8001, 0, 7, 9)
    values = (
        struct.pack("<HHII", kind, key, 1, len(data)) + data + bytes(-len(data) % 4)
        for key, kind, data in properties
    )
    return struct.pack("<I", len(properties) + 1) + named + b"".join(values)


def test_winmail_gives_its_body_and_files_the_identity_of_its_message(documents):
    archive = zip_of({"a.txt": "zipped"})  # It ends with zero bytes, which must be kept.
    inner = winmail((1, 0x8004, b"Earlier\0"), (1, 0x800C, b"Inner\0"))
    wrapped = winmail(
        (1, 0x9007, struct.pack("<II", 1251, 0)),
        (1, 0x9003, listed((0x1009, 0x102, compressed_rtf.compress(rb"{\rtf1 Rich body}")))),
        (2, 0x9002, bytes(14)),
        (2, 0x8010, "Счёт.txt\0".encode("cp1251")),
        (2, 0x800F, b"Plain"),
        (2, 0x9002, bytes(14)),
        (
            2,
            0x9005,
            listed((0x3707, 0x1F, "all.zip".encode("utf-16-le")), (0x3701, 0x102, archive)),
        ),
        (2, 0x9002, bytes(14)),
        (2, 0x9005, listed((0x3701, 0x0D, bytes(16) + inner))),
    )
    message = mail("Quote")
    message.add_attachment(wrapped, "application", "ms-tnef", filename="winmail.dat")
    members = documents("a.eml", bytes(message))[1:]
    assert [(d.name, d.text) for d in members] == [
        ("winmail.dat", "Rich body"),
        ("Счёт.txt", "Plain"),
        ("all.zip", ""),
        ("a.txt", "zipped"),
        ("Earlier", "Inner"),
    ]
    assert {d.author for d in members} == {"Zoë <zoe@x.example>"}
    assert "missing" in documents("winmail.dat", wrapped[:-9])[0].message
