"""Text formats whose markup would otherwise split a word or a phrase."""

import base64

import pytest

from desktop_search.common.documents import Reason
from desktop_search.extraction.reading import member_bytes


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        (r"Schr{\"o}dinger Schr\"odinger Schr\"{o}dinger", "Schrödinger " * 2 + "Schrödinger"),
        (r"Fran\c{c}ois Fran\c cois Dvo{\v r}\'ak Erd\H{o}s", "François François Dvořák Erdős"),
        (r"Mart\'{\i}n Mart{\'\i}n na\"\i ve", "Martín Martín naïve"),
        (r"Stra\ss e Gau{\ss} {\L}ukasz S\o{}ren", "Straße Gauß Łukasz Søren"),
        (r"{\'Etude} {B}ayes data\-base", "{Étude} Bayes database"),
        (r"\cite{a} \label{b} \begin{c}x \emph{I}t a\\'b \item", None),
    ],
)
def test_tex_accents(document, typed, printed):
    assert document("a.tex", typed.encode()).text == (printed or typed)


@pytest.mark.parametrize(
    ("typed", "indexed"),
    [
        ("see [the map](http://x/a_(b)) first", "see the map first (http://x/a_(b))"),
        ("a [wrapped\nlink](u) goes\non.\nNext", "a [wrapped\nlink] goes\non. (u)\nNext"),
        ("- [one](a) x\n- [two](b) y", "- one x (a)\n- two y (b)"),
        ("[the map][m] says\n\n[m]: http://x", "the map says (m)\n\n[m]: http://x"),
        ("ask [[People/Ana|Ana]] today", "ask Ana today (People/Ana)"),
        ("`f[0](x)` and a[1][2]\n```\ng[0](y) z\n```", None),
    ],
)
def test_markdown_link_targets_follow_the_sentence(document, typed, indexed):
    assert document("a.md", typed.encode()).text == (indexed or typed)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ('the <span\nstyle="color:red">plum</span>ber<br>came', "the \nplumber came"),
        ('see <a href="http://x">the map</a> now', "see the map now (http://x)"),
        ("[![Badge](a.png)](b) ok", "Badge ok (a.png) (b)"),
        ("oak&nbsp;shelf &amp;&#10;caf&eacute;", "oak\xa0shelf & café"),
        (
            "**non**stop *un*fit re*made* _a b_ __c__ ~~d~~ ***e***",
            "nonstop unfit remade a b c d e",
        ),
        ("==noted== if a==b or c==d", "noted if a==b or c==d"),
        (r"my\_file \*x\*", "my_file *x*"),
        ("## C# ##\nPlan\n====\n#tag", "C#\nPlan\n\n#tag"),
        ("2*3*4 a*b*c * x * snake_case_name __init__.py *.txt or *.md", None),
        ("List<Item> <your name> a <b and c> d `<b>&amp;`\n```\n# **x**\n```", None),
    ],
)
def test_markdown_gives_what_it_shows(document, typed, shown):
    assert document("a.md", typed.encode()).text == (shown or typed)


def test_markdown_keeps_the_places_of_its_formatting(document):
    note = document("a.md", b"---\nx: 1\n---\n# The *shed*\nIs **red**, see [it](u).")
    assert [(note.text[start:end], role) for start, end, role in note.stretches] == [
        ("The shed", "heading"), ("shed", "emphasis"), ("red", "strong"), ("(u)", "link")
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("front_matter", "title"),
    [
        ('---\naliases: [NYC, "Apple, Big"]\n---\n', "NYC, Apple, Big"),
        ("---\ntitle: '[Old] Plan'\naliases:\n  - A b\n  - C\nx: d\n---\n", "[Old] Plan (A b, C)"),
        ("---\nalias: Shed\n---\n# Workshop", "Workshop (Shed)"),
        ("---\ntitle: >-\n  Long\n  title\naliases: []\n---\n", "Long title"),
        ('+++\ntitle = "Post"\naliases = ["/old/post"]\n+++\n', "Post"),
    ],
)  # fmt: skip
def test_front_matter_names_the_note(document, front_matter, title):
    assert document("a.md", front_matter.encode()).title == title


def numbered(text):
    return {number: line for number, line in enumerate(text.split("\n"), 1) if line}


def test_subrip(document):
    cues = (
        "1\n00:00:01,000 --> 00:00:02,000\n<i>count to</i>\n\n2\n0:0:2,1 --> 0:0:3,0\n{\\an8}42\n"
    )
    text = document("a.srt", cues.replace("\n", "\r\n").encode("utf-8-sig")).text
    assert numbered(text) == {3: "count to", 7: "42"}


def test_webvtt(document):
    cues = (
        "WEBVTT\nKind: captions\n\nSTYLE\n::cue { color: red }\n\n"
        "a1-0\n00:01.000 --> 00:02.000 align:start\n<v Ana>salt &amp;</v>\n\n"
        "00:02.000 --> 00:03.000\n<v Ana>salt &amp;\npep<00:02.500><c>per</c>\n"
    )
    assert numbered(document("a.vtt", cues.encode()).text) == {9: "Ana: salt &", 13: "pepper"}


def test_a_calendar_gives_its_values(document):
    lines = [
        "BEGIN:VCALENDAR", "PRODID:-//Maker//EN", "BEGIN:VTIMEZONE", "DTSTART:19700329T020000",
        "END:VTIMEZONE", "BEGIN:VEVENT", "DTSTART;TZID=Europe/Oslo:20240305T093000",
        "summary;LANGUAGE=en:Vet: Rex", 'ATTENDEE;CN="Lind; Bo";RSVP=TRUE:mailto:bo@x.example',
        "STATUS:CONFIRMED", "END:VEVENT",
    ]  # fmt: skip
    assert numbered(document("a.ics", "\r\n".join(lines).encode()).text) == {
        7: "2024-03-05 09:30",
        8: "Vet: Rex",
        9: "Lind Bo bo@x.example",
    }


def test_a_quoted_printable_contact(document):
    card = (
        b"BEGIN:VCARD\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:M=C3= \n=BCller;Zo=C3=AB\n"
        b"NOTE;QUOTED-PRINTABLE;CHARSET=windows-1251:=C4=E0=0D=0Aand=\n more\n"
        b"PHOTO;ENCODING=BASE64;JPEG:/9j/\n 4AAQ\n\nitem1.TEL;CELL:555 0100\nEND:VCARD\n"
    )
    text = document("a.vcf", card).text
    assert numbered(text) == {2: "Müller Zoë", 4: "Да and more", 9: "555 0100"}


@pytest.mark.parametrize(
    ("page", "font", "word", "encoding"),
    [
        (1251, r"\fcharset0", "fenêtre", "cp1252"),
        (932, r"\fcharset0", "größer", "cp1252"),
        (1251, r"\fcharset1", "договор", "cp1251"),
        (1252, r"\fcharset89", "договор", "mac-cyrillic"),
        (1252, r"\cpg1253", "λόγος", "cp1253"),
    ],
)
def test_rtf_is_decoded_by_its_font(document, page, font, word, encoding):
    text = "".join(f"\\'{byte:02x}" for byte in word.encode(encoding))
    rtf = rf"{{\rtf1\ansicpg{page}{{\fonttbl{{\f0 A;}}{{\f3{font} B;}}}}\f3 {text}}}"
    assert document("a.rtf", rtf.encode()).text == word


def test_rtf_double_byte_text_beside_a_latin_font(document):
    rtf = rb"{\rtf1\ansicpg932{\fonttbl{\f0\fcharset0 A;}}\loch\f0\dbch\af1 \'93\'8c\'8b\'9e}"
    assert document("a.rtf", rtf).text == "東京"


def test_evernote_notes_and_their_files(documents, tmp_path):
    export = f"""<?xml version="1.0"?><en-export><note><title>Shed</title>
    <content><![CDATA[<?xml version="1.0"?><en-note><div>paint <b>it</b> red\x08</div>
    <en-crypt>c2VjcmV0</en-crypt></en-note>]]></content>
    <created>20231114T221320Z</created><tag>garden</tag>
    <resource><data>{base64.b64encode(b"two tins").decode()}</data><mime>text/plain</mime>
    <resource-attributes><file-name>list.txt</file-name></resource-attributes></resource></note>
    <note><title>Cut off"""
    _, note, attached, rest = documents("a.enex", export.encode())
    assert (note.name, note.text, note.date) == ("Shed", "paint it red\ngarden", 1_700_000_000)
    assert (attached.member, attached.text) == ("note 1/list.txt", "two tins")
    assert rest.reason is Reason.DAMAGED
    name, page = member_bytes(tmp_path / "a.enex", note.member)
    assert (name, b"paint <b>it</b>" in page) == ("Shed.html", True)
    assert member_bytes(tmp_path / "a.enex", attached.member) == ("list.txt", b"two tins")
