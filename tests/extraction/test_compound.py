import datetime
import struct

import compressed_rtf
import pytest
import xlwt

from desktop_search.common.documents import Kind, Reason
from desktop_search.extraction.reading import member_bytes
from tests.extraction.builders import compound_file, location_of


def word_97(body, footnote="", flags=0):
    """The least that [MS-DOC] asks for: a header, the text, and a table with one piece."""
    text = body + footnote + "\r" * bool(footnote)
    pieces = b"\2" + struct.pack("<IIIHIH", 16, 0, len(text), 0, 1024, 0)
    header = bytearray(1024)
    struct.pack_into("<HH6xH", header, 0, 0xA5EC, 0xC1, 0x1204 | flags)
    for offset, count in (0x20, 14), (0x3E, 22), (0x98, 93):
        struct.pack_into("<H", header, offset, count)
    struct.pack_into("<II", header, 0x4C, len(body), len(footnote))
    struct.pack_into("<II", header, 0x1A2, 0, len(pieces))
    return {"WordDocument": bytes(header) + text.encode("utf-16-le"), "1Table": pieces}


def test_doc_with_its_footnote_and_properties(document):
    title = "Договор\0".encode("cp1251")
    section = struct.pack("<6IIhxxII", 48, 2, 1, 24, 2, 32, 2, 1251, 30, len(title)) + title
    summary = struct.pack("<H22xI16xI", 0xFFFE, 1, 48) + section
    streams = word_97("The café lease\r", "Small print\r") | {"\x05SummaryInformation": summary}
    found = document("a.DOC", compound_file(streams))
    assert (found.kind, found.title) == (Kind.DOCUMENT, "Договор")
    assert found.text.split() == ["The", "café", "lease", "Small", "print"]


def test_a_file_dropped_into_a_doc_is_a_member(documents):
    wrapped = b"\0\0\0\0\2\0note.txt\0C:\\note.txt\0\0\0\3\0\2\0\0\0t\0\5\0\0\0Inner"
    streams = word_97("Outer\r") | {"ObjectPool": {"_1": {"\x01Ole10Native": wrapped}}}
    found = documents("a.doc", compound_file(streams))
    assert [(d.member, d.text) for d in found] == [(None, "Outer"), ("note.txt", "Inner")]


def test_xls(document):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Büdget")
    sheet.header_str, sheet.footer_str = b"&CTop", b"&LBottom"
    sheet.write(0, 0, "Аренда")
    sheet.write(0, 1, 1234.5, xlwt.easyxf(num_format_str="#,##0.00"))
    sheet.write(0, 2, datetime.date(2024, 3, 5), xlwt.easyxf(num_format_str="D MMM YYYY"))
    records = book.get_biff_data()
    box = struct.pack("<HH10xH6x", 0x1B6, 18, 5) + struct.pack("<HH", 0x3C, 6) + b"\0Boxed"
    first_page = struct.pack("<HH34xH2xH", 0x89C, 48, 7, 7) + b"\0&CCover"
    added = records[:-4] + box + first_page + records[-4:]
    found = document("a.xls", compound_file({"Workbook": added}))
    assert found.text == "Büdget\nАренда\t1,234.50\t5 Mar 2024\nTop\nBottom\nBoxed\nCover"
    assert found.locations == ((0, "sheet Büdget"),)


def record(kind, *body, instance=0, container=False):
    data = b"".join(body)
    return struct.pack("<HHI", instance << 4 | 15 * container, kind, len(data)) + data


def typed(words, kind=4):
    return record(3999, struct.pack("<I", kind)) + record(4000, words.encode("utf-16-le"))


def described(words):
    data = f"{words}\0".encode("utf-16-le")
    return record(0xF00B, struct.pack("<HI", 0xC381, len(data)), data, instance=1)


def powerpoint_97(token=b"\x5f\xc0\x91\xe3"):
    def listed(instance, persist, identity, *outline):
        entry = record(1011, struct.pack("<I8xI4x", persist, identity))
        return record(4080, entry, *outline, instance=instance, container=True)

    comment = record(12000, record(4026, "Remark".encode("utf-16-le"), instance=1), container=True)
    lists = listed(0, 2, 256, typed("Heading", 0)), listed(2, 3, 300), listed(1, 4, 400)
    objects = [
        record(1000, *lists, container=True),
        record(
            1006,
            record(1007, struct.pack("<16xI4x", 300)),
            typed("Boxed"),
            described("A door"),
            described("door.png"),
            record(5003, comment),
            container=True,
        ),
        record(1008, typed("Spoken", 2), container=True),
        record(1016, typed("Click to edit", 0), typed("Bottom"), container=True),
    ]
    data, offsets = record(1006, typed("Superseded"), container=True), []
    for item in objects:
        offsets.append(len(data))
        data += item
    directory = len(data)
    data += record(6002, struct.pack("<5I", 4 << 20 | 1, *offsets))
    user = record(4086, struct.pack("<I4sI", 20, token, len(data)))
    data += record(4085, struct.pack("<8xIII8x", 0, directory, 1))
    return {"PowerPoint Document": data, "Current User": user}


def test_ppt_reads_the_current_version_of_every_place(document):
    found = document("a.ppt", compound_file(powerpoint_97()))
    assert found.text == "Heading\nBoxed\nA door\nRemark\nSpoken\nBottom"
    assert [location_of(found, w) for w in ("Spoken", "Bottom")] == ["slide 1", "slide master"]


@pytest.mark.parametrize(
    ("name", "streams"),
    [
        ("a.docx", {"EncryptionInfo": b"x", "EncryptedPackage": b"x"}),
        ("a.doc", word_97("x\r", flags=0x100)),
        ("a.xls", {"Workbook": struct.pack("<HH16xHH6x", 0x809, 16, 0x2F, 6)}),
        ("a.ppt", powerpoint_97(token=b"\xdf\xc4\xd1\xf3")),
    ],
)
def test_encrypted_office(document, name, streams):
    assert document(name, compound_file(streams)).reason is Reason.ENCRYPTED


def outlook(strings, numbers=(), header=32):
    table = bytes(header) + b"".join(struct.pack("<I4xQ", *pair) for pair in numbers)
    return {"__properties_version1.0": table} | {
        f"__substg1.0_{tag}": value.encode("utf-16-le") if isinstance(value, str) else value
        for tag, value in strings.items()
    }


def test_msg_with_a_file_and_a_message_attached(documents, tmp_path):
    inner = outlook({"0037001F": "Früher", "1000001F": "Inner", "0C1A001F": "Zoë"}, header=24)
    message = outlook(
        {"0037001F": "Quote", "1000001F": "Outer", "0C1A001F": "Ana", "5D01001F": "a@x.example"},
        [(0x00390040, (11_644_473_600 + 1_700_000_000) * 10**7)],
    ) | {
        "__recip_version1.0_#00000000": outlook({"3001001F": "Kim"}, header=8),
        "__attach_version1.0_#00000000": outlook(
            {"3707001F": "a.txt", "37010102": b"File"}, header=8
        ),
        "__attach_version1.0_#00000001": {"__substg1.0_3701000D": inner},
    }
    own, file, attached = documents("a.msg", compound_file(message))
    assert (own.title, own.author, own.recipients) == ("Quote", "Ana <a@x.example>", "Kim")
    assert (own.text, file.text, file.date) == ("Outer", "File", 1_700_000_000)
    assert (attached.name, attached.author, attached.text) == ("Früher", "Zoë", "Inner")
    assert member_bytes(tmp_path / "a.msg", attached.member)[0] == "Früher.eml"


@pytest.mark.parametrize(
    ("strings", "numbers"),
    [
        ({"1000001E": "Счёт".encode("cp1251")}, [(0x3FFD0003, 1251)]),
        ({"1000001E": "Счёт".encode("cp1251")}, [(0x3FF10003, 1049)]),
        ({"10130102": "<p>Счёт".encode("koi8-r")}, [(0x3FDE0003, 20866)]),
        ({"10090102": compressed_rtf.compress(rb"{\rtf1\ansicpg1251 \'d1\'f7\'b8\'f2}")}, []),
    ],
)
def test_msg_bodies(document, strings, numbers):
    assert document("a.msg", compound_file(outlook(strings, numbers))).text == "Счёт"


def test_a_document_embedded_in_rtf_is_a_member(documents):
    digits = (b"\1\5\0\0Word.Document.8\0" + compound_file(word_97("Inner\r"))).hex("\n", 40)
    rtf = r"{\rtf1 Outer{\object{\*\objdata " + digits + r"}}{\object{\*\objdata 0105}}}"
    found = documents("a.rtf", rtf.encode())
    assert [(d.member, d.text) for d in found] == [(None, "Outer"), ("object", "Inner")]
    assert found[1].name == "embedded document"


def test_a_stream_that_runs_past_the_end_is_reported(document):
    data = bytearray(compound_file(outlook({"1000001F": "word " * 1000})))
    assert document("a.msg", bytes(data)).message is None
    # The table of sectors comes last. Send the body's tenth sector to one that is not there.
    struct.pack_into("<I", data, len(data) - 512 + 4 * 9, 120)
    found = document("a.msg", bytes(data))
    assert found.text.startswith("word word")
    assert "missing" in found.message


def test_a_file_cut_off_before_its_list_of_streams_is_damaged(document):
    data = compound_file({"Unknown": b"x"})
    assert document("a.msg", data).reason is Reason.UNSUPPORTED
    runs_past_the_end = data[:-512] + struct.pack("<I", 99) + data[-508:]
    assert document("a.msg", runs_past_the_end).reason is Reason.DAMAGED
