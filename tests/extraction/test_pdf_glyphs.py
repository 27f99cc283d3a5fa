"""PDF text whose glyphs are not simply its letters."""

import pytest

from desktop_search.common.documents import Reason
from tests.extraction.test_pdf_and_scans import pdf_of

SENTENCE = "The water supply will be shut off on Thursday morning"


@pytest.mark.parametrize("spacing", [2.5, 4, 7])
@pytest.mark.parametrize("heading", ["MENU", "Programme", "ANNUAL REPORT 2024", "FAQ"])
@pytest.mark.parametrize("one_by_one", [False, True])
def test_a_letter_spaced_heading(document, heading, spacing, one_by_one):
    def page(canvas):
        x = 50
        for piece in heading if one_by_one else [heading]:
            canvas.drawString(x, 700, piece.strip(), charSpace=spacing * (not one_by_one))
            x += canvas.stringWidth(piece) + spacing

    assert document("a.pdf", pdf_of(page)).text == heading


@pytest.mark.parametrize(("letters", "step"), [("MTWTFSS", 30), ("ABCDE", 12)])
def test_the_letters_of_a_table_stay_apart(document, letters, step):
    def page(canvas):
        for number, letter in enumerate(letters):
            canvas.drawString(50 + step * number, 700, letter)

    assert document("a.pdf", pdf_of(page)).text == " ".join(letters)


@pytest.mark.parametrize(
    ("before", "accent", "after", "rise", "word"),
    [
        ("tr", "`", "es", 0, "très"),
        ("gar", "¸", "con", 0, "garçon"),
        ("", "´", "Ecole", 3, "École"),
        ("", "`", "A Paris", 3, "À Paris"),
    ],
)
def test_an_accent_drawn_over_its_letter(document, before, accent, after, rise, word):
    def page(canvas):
        x = 50 + canvas.stringWidth(before)
        canvas.drawString(50, 700, before)
        canvas.drawString(x + 1, 700 + rise, accent)
        canvas.drawString(x, 700, after)
        canvas.drawString(50, 650, "run `echo` on x^a")

    assert document("a.pdf", pdf_of(page)).text == f"{word}\nrun `echo` on x^a"


def with_unmapped_font(codes):
    """A page with a title in Helvetica, and `codes` in a bitmap font that names no letters."""
    names = "".join(f"/g{code}x" for code in range(256))
    content = f"BT /A 9 Tf 9 99 Td (Notice) Tj /B 9 Tf 0 -20 Td <{codes.hex()}> Tj ET"
    glyph = "1 0 0 0 1 1 d1 0 0 0.8 0.8 re f"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 200]/Contents 4 0 R/Resources<</Font<<"
        "/A<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>/B 6 0 R>>>>>>",
        *(f"<</Length {len(data)}>>stream\n{data}\nendstream" for data in (content, glyph)),
        "<</Type/Font/Subtype/Type3/FontBBox[0 0 1 1]/FontMatrix[1 0 0 1 0 0]/FirstChar 0"
        f"/LastChar 255/Widths[{'1 ' * 256}]/Encoding<</Differences[0{names}]>>"
        f"/CharProcs<<{names.replace('x', 'x 5 0 R')}>>>>",
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


@pytest.mark.parametrize(
    "code_of",
    [
        lambda letter: SENTENCE.index(letter) + 1,
        lambda letter: SENTENCE.index(letter) + 33,
        lambda letter: ord(letter) - 29,
    ],
    ids=["numbered from 1", "numbered from 33", "glyph numbers"],
)
def test_a_page_of_unmapped_glyphs_is_a_scan(document, code_of):
    page = document("a.pdf", with_unmapped_font(bytes(map(code_of, SENTENCE))))
    assert (page.text, page.reason) == ("Notice", Reason.NEEDS_OCR)
    assert "font" in page.message


def test_unmapped_glyphs_whose_codes_are_their_letters_are_text(document):
    page = document("a.pdf", with_unmapped_font(SENTENCE.encode()))
    assert (page.text, page.reason) == (f"Notice\n{SENTENCE}", None)


def with_unnamed_ligature(word, ligature, mapped_to):
    """A page that starts with an emoji, which takes two of PDFium's offsets."""
    before, after = word.split(ligature, 1)
    content = f"BT /B 9 Tf 9 99 Td (A) Tj /A 9 Tf ( a {before}) Tj /B 9 Tf (!) Tj"
    content += f" /A 9 Tf ({after} b) Tj ET"
    table = f"1 begincodespacerange <00><FF> endcodespacerange 2 beginbfchar <21><{mapped_to}>"
    table += " <41><D83DDE00>"
    font = "<</Type/Font/Subtype/Type1/BaseFont/Times-Roman"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Count 1/Kids[3 0 R]>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 200]/Contents 4 0 R/Resources<</Font<<"
        f"/A{font}>>/B{font}/FirstChar 33/LastChar 33/Widths[{278 * len(ligature)}]"
        "/Encoding<</Differences[33/fi]>>/ToUnicode 5 0 R>>>>>>>>",
        *(f"<</Length {len(d)}>>stream\n{d}\nendstream" for d in (content, f"{table} endbfchar")),
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


@pytest.mark.parametrize("mapped_to", ["0000", "FFFD", "E123"])
@pytest.mark.parametrize(
    ("ligature", "words"),
    [
        ("fi", "final benefit specified field"),
        ("fl", "floor reflect conflict"),
        ("ff", "effect staff differ offset"),
        ("ffi", "office"),
        ("ffl", "shuffle"),
        ("ti", "station meeting"),
        ("tt", "letter"),
    ],
)
def test_a_ligature_that_maps_to_no_letters(document, ligature, words, mapped_to):
    for word in words.split():
        page = document("a.pdf", with_unnamed_ligature(word, ligature, mapped_to))
        assert page.text == f"😀 a {word} b"


@pytest.mark.parametrize(
    ("lines", "title"),
    [
        ([(9, "Draft"), (20, "Care of"), (20, "old boilers"), (10, "Text")], "Care of old boilers"),
        ([(20, "Boilers"), (10, "Text"), (20, "Pumps"), (10, "Text")], None),
        ([(12, "Dear Kim"), (10, "Text")], None),
        ([(20, "2024"), (10, "Text")], None),
    ],
)
def test_a_title_from_the_first_page(document, lines, title):
    def page(canvas):
        for number, (size, words) in enumerate(lines):
            canvas.setFontSize(size)
            canvas.drawString(50, 750 - 30 * number, words)

    assert document("a.pdf", pdf_of(page)).title == title


def test_a_form_whose_text_is_not_on_its_pages_says_so(document):
    form = b"/Type/Catalog/NeedsRendering true/AcroForm<</XFA[]>>"
    pdf = with_unmapped_font(b"").replace(b"/Type/Catalog", form)
    assert "XFA" in document("a.pdf", pdf).message
