import json

import chardet
import pytest

from desktop_search.common.documents import Kind, Reason
from desktop_search.extraction import limits
from desktop_search.extraction.charsets import decode
from desktop_search.extraction.text import real_title

GERMAN = "Die Bäckerei Müller öffnet früh.\nGrüße aus Köln"
RUSSIAN = "Договор аренды квартиры подписан вчера вечером.\nОплата каждый месяц"
JAPANESE = "明日の会議は午後三時からです。\n資料を忘れないでください。"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((GERMAN, e) for e in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252")),
        *((RUSSIAN, e) for e in ("cp1251", "cp866", "koi8-r", "utf-16-le")),
        *((JAPANESE, e) for e in ("cp932", "euc-jp", "iso-2022-jp")),
    ],
)
@pytest.mark.parametrize("name", ["note.txt", "note.unheard-of"])
def test_any_common_encoding_under_any_name(document, name, text, encoding):
    found = document(name, text.replace("\n", "\r\n").encode(encoding))
    assert (found.text, found.kind, found.numbered_lines) == (text, Kind.TEXT, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252", "mac-roman"])
def test_the_pinned_inner_call_agrees_with_chardet(encoding):
    data = GERMAN.encode(encoding)
    assert decode(data) == data.decode(chardet.detect(data)["encoding"]) == GERMAN


def test_an_accent_late_in_a_long_file(document):
    text = "plain words\n" * 50_000 + "the café lease"
    assert document("long.log", text.encode("cp1252")).text == text


def test_colour_codes_nuls_and_soft_hyphens_leave_whole_words(document):
    found = document(
        "a.log", ("start of the log\r" * 20 + "\x1b[32mwar\xadranty\x1b[0m\0end").encode()
    )
    assert found.text.split("\n")[20] == "warranty end"


def test_csv_is_a_spreadsheet_even_when_named_xls(document):
    for name in "bank.CSV", "bank.xls":
        found = document(name, b"payee;amount\nBaker;12,50\n")
        assert (found.kind, found.text) == (Kind.SPREADSHEET, "payee;amount\nBaker;12,50\n")


@pytest.mark.parametrize(("name", "data"), [("a.txt", b"word " * 50), ("a.html", b"<p>word " * 50)])
def test_text_that_is_cut_short_says_so(document, monkeypatch, name, data):
    monkeypatch.setattr(limits, "TEXT_CHARACTERS", 100)
    found = document(name, data)
    assert (len(found.text), found.reason) == (100, None)
    assert "first part" in found.message


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ('---\ntitle: "Seed list"\n---\n# Other', "Seed list"),
        ("intro\n\n## The **quince** [tree](http://x.example)\n", "The quince tree"),
        ("Garden\n======\ntext", "Garden"),
        ("```\n# a comment\n```\ntext", None),
    ],
)
def test_markdown_title(document, text, title):
    assert document("a.md", text.encode()).title == title


@pytest.mark.parametrize(
    "junk", ["Microsoft Word - Document1", "Untitled", "PowerPoint Presentation", "tax.docx", " "]
)
def test_junk_titles_are_dropped(junk):
    assert real_title(junk) is None
    assert real_title("Document retention policy") == "Document retention policy"


def test_json_escapes_become_characters_and_base64_goes(document):
    value = {"who": "José 😀\nnext", "bad": "\ud800", "image": "aGVsbG8gV29ybGQ0" * 20}
    lines = document("a.json", json.dumps(value, indent=0).encode()).text.split("\n")
    assert lines[1:4] == ['"who": "José 😀 next",', '"bad": " ",', '"image": ""']


def test_xml_keeps_its_lines_and_loses_its_markup(document):
    xml = (
        '<?xml version="1.0"?>\n<list xmlns="urn:x"\n owner="Ana">\n<a>caf&#233;</a><![CDATA[1<2]]>'
    )
    lines = document("data", xml.encode()).text.split("\n")
    assert [line.split() for line in lines] == [[], [], ["Ana"], ["café", "1<2"]]


def test_xml_never_loads_an_outside_entity(document, tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("private")
    xml = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{outside.as_uri()}">]><a>inside &e;</a>'
    text = document("a.xml", xml.encode()).text
    assert "inside" in text
    assert "private" not in text


def test_svg_gives_its_labels_only(document):
    found = document(
        "a.svg", b'<svg><style>a{}</style><path d="M1 2"/><text x="3">Kitchen</text></svg>'
    )
    assert (found.kind, found.text.split()) == (Kind.IMAGE, ["Kitchen"])


def test_style_and_script_are_ordinary_names_in_other_xml(document):
    found = document("a.xml", b"<play><style>Comic</style><script>Enter Romeo</script></play>")
    assert found.text.split() == ["Comic", "Enter", "Romeo"]


@pytest.mark.parametrize(
    "export",
    [
        b"<style>td{}</style><h2>Budget</h2><table><td>Rent</table>",
        b'<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'
        b'<Worksheet ss:Name="Budget"><Data ss:Type="String">Rent</Data></Worksheet></Workbook>',
    ],
    ids=["html", "xml"],
)
def test_what_sites_export_as_xls(document, export):
    assert document("a.xls", export).text.split() == ["Budget", "Rent"]


def test_a_notebook_output_that_is_only_html(document):
    forms = {"text/html": ["<table><td>Peach</table>"], "text/plain": ["<pandas.Styler at 0x1>"]}
    cells = [{"cell_type": "code", "source": "table", "outputs": [{"data": forms}]}]
    assert document("a.ipynb", json.dumps({"cells": cells}).encode()).text == "table\nPeach"


def test_a_header_keeps_its_heading_and_loses_its_links(document):
    page = b"<header><h1>Blog</h1><ul><li><a href=a>Shop</a><li><a href=b>Jobs</a></ul></header>"
    assert document("a.html", page).text == "Blog"


def test_notebook(document):
    output = {"data": {"text/plain": ["forty-two"], "image/png": "iVBORw0"}}
    cells = [
        {"cell_type": "markdown", "source": ["# Rain", "fall\n"]},
        {"cell_type": "code", "source": "total()", "outputs": [output]},
    ]
    found = document("a.ipynb", json.dumps({"cells": cells}).encode())
    assert (found.title, found.text) == ("Rainfall", "Rainfall\ntotal()\nforty-two")
    assert found.locations == ((0, "cell 1"), (9, "cell 2"))
    assert document("b.ipynb", b'{"cells": [').reason is Reason.DAMAGED


def test_html_is_what_a_reader_sees(document):
    page = """<html><head><meta charset=windows-1251><title>Счёт</title><style>p{}</style>
    <meta name=Author content=Ana><body><nav>Home</nav>
    <div class=top-menu><a href=a>Shop</a> <a href=b>Cart</a></div>
    <div class=menu>Soup of the day</div><script>code()</script><!-- remark -->
    <p>War<b>ran</b>ty
    and boi&shy;ler<p>Договор<table><tr><td>one<td>two</table><pre>a\nb</pre>
    <input value=typed><input type=hidden value=token><img alt="A red door">"""
    found = document("saved.doc", page.encode("cp1251"))
    assert (found.kind, found.title, found.author) == (Kind.WEB, "Счёт", "Ana")
    assert (
        found.text
        == "Soup of the day\nWarranty and boiler\nДоговор\none two\na\nb\ntyped\nA red door"
    )


def test_rtf_places_encodings_and_deletions(document):
    rtf = (
        rb"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset204 Times;}}"
        rb"{\info{\title Lease}{\author Ana}{\company Acme}}{\header Top}"
        rb"caf\'e9 war\-{\b ranty}{\footnote Small print} ends {\deleted gone }"
        rb"{\f1 \'e4\'e0} \u-10179?\u-8704?{\*\unknown code}{\pict\bin2 }}}"
        rb"{\field{\*\fldinst HYPERLINK x}{\fldrslt  link}}{\*\annotation Remark}"
        rb"{\shp{\*\shpinst{\sp{\sn a}{\sv 1}}{\shptxt Boxed}}{\shprslt Boxed}}}"
    )
    found = document("letter.doc", rtf)
    assert (found.title, found.author, found.message) == ("Lease", "Ana", None)
    assert found.text == "café warranty ends да 😀 link\nTop\nSmall print\nRemark\nBoxed"
    assert [label for _, label in found.locations] == [
        "header",
        "footnotes",
        "comments",
        "text boxes",
    ]
    assert "missing" in document("cut.rtf", rtf[:-30]).message


@pytest.mark.parametrize(("words", "label"), [("Sœur, 5 €", "iso-8859-15"), ("Їжак", "koi8-u")])
def test_a_page_in_the_encoding_that_it_declares(document, words, label):
    assert document("a.html", f'<meta charset="{label}"><p>{words}'.encode(label)).text == words


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le"])
def test_a_log_with_the_run_of_nul_that_a_crash_leaves(document, encoding):
    text = "started the pump\n" * 20 + "\0" * 514 + "stopped the pump\n" * 20
    assert document("a.log", text.encode(encoding)).text == text.replace("\0", " ")


@pytest.mark.parametrize("name", ["trip.ics", "people.VCF"])
def test_folded_lines_of_calendars_and_contacts_are_joined(document, name):
    saved = b"BEGIN:X\r\nNOTE:bring the pass\r\n port\\, and\\nsun\r\n\tscreen\r\nEND:X\r\n"
    assert document(name, saved).text == "\nbring the passport, and sunscreen\n\n\n\n"
