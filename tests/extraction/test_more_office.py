"""iWork, xlsb, Visio, OneNote, and Office's default password."""

import gzip
import io
import struct
from types import SimpleNamespace

import cramjam
import openpyxl
import pytest
import xlwt
from msoffcrypto.format.ooxml import OOXMLFile

from desktop_search.common.documents import Kind, Reason
from tests.extraction.builders import compound_file, location_of, saved, zip_of


def varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def protobuf(*fields):
    data = b""
    for key, value in fields:
        value = value.encode() if isinstance(value, str) else value
        is_number = isinstance(value, int)
        data += varint(key * 8 + 2 * (not is_number))
        data += varint(value) if is_number else varint(len(value)) + value
    return data


def iwa(*objects):
    data = b""
    for key, kind, *fields in objects:
        body = protobuf(*fields)
        header = protobuf((1, key), (2, protobuf((1, kind), (3, len(body)))))
        data += varint(len(header)) + header + body
    chunks = (bytes(cramjam.snappy.compress_raw(part)) for part in (data[:9], data[9:]))
    return b"".join(b"\0" + len(chunk).to_bytes(3, "little") + chunk for chunk in chunks)


def reference(key):
    return protobuf((1, key))


PAGES = {"Index/Document.iwa": iwa((1, 10000), (2, 2001, (3, "Dear\ufffc Zoë\x04Next")))}


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("a.pages", PAGES),
        ("Index.zip", PAGES),
        ("a.pages", {"Index.zip": zip_of(PAGES), "Metadata/DocumentIdentifier": ""}),
    ],
    ids=["file", "in a folder", "zipped folder"],
)
def test_pages(document, name, parts):
    letter = document(name, zip_of(parts))
    assert (letter.kind, letter.text) == (Kind.DOCUMENT, "Dear Zoë\nNext")
    assert document(name, zip_of(parts | {".iwpv2": ""})).reason is Reason.ENCRYPTED


def test_keynote_slides_are_in_the_order_of_the_show(document):
    show = (1, 2, (3, protobuf((2, reference(3)), (2, reference(2)))))
    parts = {
        "Index/Document.iwa": iwa(show, (2, 4, (2, reference(20))), (3, 4, (2, reference(30)))),
        "Index/Slide-1.iwa": iwa((20, 5), (21, 2001, (3, "Thanks")), (22, 3056, (1, "Remark"))),
        "Index/Slide-2.iwa": iwa((30, 5), (31, 2001, (3, "Welcome"))),
        "Index/Slide-3.iwa": b"\0\5\0\0broken",
        "Index/TemplateSlide.iwa": iwa((41, 2001, (3, "Title Text"))),
    }
    talk = document("a.key", zip_of(parts))
    assert (talk.kind, talk.text) == (Kind.PRESENTATION, "Welcome\nThanks\nRemark")
    assert (location_of(talk, "Remark"), "damaged" in talk.message) == ("slide 2", True)


def test_numbers_cells(document):
    amount = struct.pack("<BB6xI", 5, 2, 1) + (6174 << 113 | 123450).to_bytes(16, "little")
    day = struct.pack("<BB6xId", 5, 5, 4, 86400 * 31)
    row = protobuf((6, amount + day), (7, struct.pack("<3h", 0, -1, len(amount))))
    parts = {
        "Index/Document.iwa": iwa((1, 1), (2, 2, (1, "Budget"))),
        "Index/Tables/DataList.iwa": iwa((3, 6005, (3, protobuf((1, 1), (3, "Rent"))))),
        "Index/Tables/Tile.iwa": iwa((4, 6002, (5, row))),
    }
    sheet = document("a.numbers", zip_of(parts))
    assert (sheet.kind, sheet.text) == (Kind.SPREADSHEET, "Budget\nRent\n1234.5\t2001-02-01")


@pytest.mark.parametrize("packing", ["zip", "zip of gzip", "folder"])
def test_old_keynote(documents, packing):
    xml = b"""<?xml version="1.0"?><key:presentation xmlns:sf="http://developer.apple.com/namespaces/sf">
    <key:theme-list><sf:p>Sample</sf:p></key:theme-list>
    <key:metadata><key:title><key:string sfa:string="Talk"/></key:title></key:metadata>
    <key:slide><sf:p>Wel<sf:span>come</sf:span><sf:br/></sf:p>
    <sf:datasource><sf:ct sfa:s="Rent"/><sf:n sf:v="40"/></sf:datasource></key:slide>
    </key:presentation>"""
    part = {"index.apxl": xml} if packing == "zip" else {"index.apxl.gz": gzip.compress(xml)}
    file = "a.key", zip_of(part | {"buildVersionHistory.plist": ""})
    talk = documents(*(part.popitem() if packing == "folder" else file))[-1]
    assert (talk.kind, talk.title, talk.text) == (Kind.PRESENTATION, "Talk", "Welcome\nRent\t40")


def links(**targets):
    items = (f'<R Id="{role}" Type="x/{role}" Target="/{to}"/>' for role, to in targets.items())
    return f"<Relationships>{''.join(items)}</Relationships>"


def test_xlsb(document):
    def record(kind, *parts):
        strings = (
            struct.pack("<I", len(p)) + p.encode("utf-16-le") if isinstance(p, str) else p
            for p in parts
        )
        body = b"".join(strings)
        return varint(kind) + varint(len(body)) + body

    cells = [
        record(0),
        record(7, bytes(12)),
        record(2, struct.pack("<IIi", 1, 1, 123450 << 2 | 3)),
        record(5, struct.pack("<IId", 3, 2, 45356)),
        record(0),
        record(8, bytes(8), "Computed"),
        record(146),
        record(479, bytes(2), "&CTop", *[b"\xff" * 4] * 5),
    ]
    styles = [record(47, struct.pack("<2xH", key)) for key in (0, 4, 200)]
    parts = {
        "[Content_Types].xml": "",
        "_rels/.rels": links(officeDocument="xl/book.bin"),
        "xl/book.bin": record(156, bytes(8), "sheet", "Büdget"),
        "xl/_rels/book.bin.rels": links(sheet="xl/1.bin", sharedStrings="xl/s", styles="xl/f"),
        "xl/s": record(19, b"\0", "Rent"),
        "xl/f": record(44, b"\xc8\0", "d mmm yyyy") + styles[1] + record(617) + b"".join(styles),
        "xl/1.bin": b"".join(cells),
        "xl/_rels/1.bin.rels": links(comments="xl/c"),
        "xl/c": record(637, b"\0", "Remark"),
    }
    sheet = document("a.xlsb", zip_of(parts))
    assert sheet.text == "Büdget\nRent\t1,234.50\t\t5 Mar 2024\nComputed\nTop\nRemark"


def test_the_columns_of_a_sheet_line_up(document):
    new, old = openpyxl.Workbook(), xlwt.Workbook()
    sheet = old.add_sheet("Sheet")
    for row, column, value in (0, 1, "two\nlines"), (0, 4, "far"), (1, 0, "near"):
        new.active.cell(row + 1, column + 1, value)
        sheet.write(row, column, value)
    flat = b"""<office:document xmlns:office="o" xmlns:table="t"><body><spreadsheet>
    <table name="Sheet"><table-row><table-cell/><table-cell><p>two</p><p>lines</p></table-cell>
    <covered-table-cell table:number-columns-repeated="2"/><table-cell><p>far</p></table-cell>
    </table-row><table-row><table-cell><p>near</p></table-cell></table-row></table>
    </spreadsheet></body></office:document>"""
    for name, content in ("a.xlsx", new), ("a.xls", old), ("a.fods", flat):
        assert document(name, content).text == "Sheet\n\ttwo lines\t\t\tfar\nnear"


def test_visio(document):
    parts = {
        "[Content_Types].xml": "",
        "visio/document.xml": "<VisioDocument/>",
        "visio/_rels/document.xml.rels": links(pages="visio/pages.xml"),
        "visio/pages.xml": '<Pages><Page Name="Page-1"><Rel id="page"/></Page></Pages>',
        "visio/_rels/pages.xml.rels": links(page="visio/1.xml"),
        "visio/1.xml": """<P><Shape><Cell N="PinX" V="4"/><Text>Main <cp/>switch</Text>
            <Section N="Property"><Cell N="Value" U="STR" V="Rack 2"/></Section></Shape></P>""",
    }
    drawing = document("a.vsdx", zip_of(parts))
    assert (drawing.text, drawing.locations) == ("Main switch\nRack 2", ((0, "page 1"),))


def test_onenote_markdown_becomes_text(document, monkeypatch):
    """Nothing but OneNote writes a section, so here the library's result is given."""
    start = bytes.fromhex("e4525c7b8cd8a74d").ljust(48, b"\0")
    assert document("a.one", start + bytes(2000)).reason is Reason.DAMAGED
    markdown = "# Trip\n![](a.png)Pack the **pass**port, [a map](http://x) and 2\\*3"
    page = SimpleNamespace(title="Trip", authors=["Ana"])
    section = SimpleNamespace(pages=[page], markdown=lambda: markdown)
    monkeypatch.setattr("onenote.read_section", lambda data: section)
    notes = document("a.one", start)
    assert notes.text == "Trip\nPack the passport, a map and 2*3 (http://x)"
    assert (notes.author, notes.locations, notes.message) == ("Ana", ((0, "page “Trip”"),), None)
    downloaded = start + bytes.fromhex("2fe98d63d4a6c14b9a36b3fc2511a5b7")
    assert "may be missing" in document("a.one", downloaded).message


@pytest.mark.parametrize(
    ("password", "text", "reason"),
    [("VelvetSweatshop", "Sheet\nRent", None), ("chosen", "", Reason.ENCRYPTED)],
)
def test_the_default_password(document, password, text, reason):
    book, locked = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Rent"])
    OOXMLFile(io.BytesIO(saved(book))).encrypt(password, locked)
    sheet = document("a.xlsx", locked.getvalue())
    assert (sheet.text, sheet.reason) == (text, reason)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.pub", compound_file({"Contents": b"x", "Quill": {"CONTENTS": b"x"}})),
        ("a.wps", compound_file({"CONTENTS": b"x"})),
        ("a.vsd", compound_file({"VisioDocument": b"x"})),
        ("printed", zip_of({"FixedDocSeq.fdseq": "<a b='junk'/>"})),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_office_formats_that_are_not_read(document, name, data):
    assert document(name, data).reason is Reason.UNSUPPORTED
