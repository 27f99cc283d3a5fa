import io

import pypdfium2
import pytest
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from desktop_search.common.documents import Kind, Reason
from desktop_search.extraction.reading import member_bytes
from desktop_search.extraction.typesetting import whole_words
from tests.extraction.builders import location_of


def pdf_of(*pages, **settings):
    """Each page is its lines of text, an image, or a function that draws it."""
    canvas = Canvas(io.BytesIO(), **settings)
    for page in pages:
        if isinstance(page, bytes):
            canvas.drawImage(ImageReader(io.BytesIO(page)), 40, 600, 400, 120)
        elif isinstance(page, str):
            for index, line in enumerate(page.split("\n")):
                canvas.drawString(50, 750 - 14 * index, line)
        else:
            page(canvas)
        canvas.showPage()
    return canvas.getpdfdata()


def test_pages_annotations_fields_and_bookmarks(document):
    def form(canvas):
        canvas.setTitle("Lease")
        canvas.textAnnotation("Remark")
        canvas.acroForm.textfield(name="tenant", value="Typed")
        canvas.acroForm.choice(name="pick", value="c1", options=[("Chosen", "c1"), ("Other", "c2")])
        canvas.bookmarkPage("here")
        canvas.addOutlineEntry("Marked", "here")

    found = document("no extension", pdf_of("The boiler war-\nranty", "", form))
    assert (found.kind, found.title, found.author) == (Kind.PDF, "Lease", None)
    assert location_of(found, "The boiler warranty") == "page 1"
    assert {location_of(found, w) for w in ("Remark", "Typed", "Chosen", "Marked")} == {"page 3"}
    assert "Other" not in found.text


@pytest.mark.parametrize(
    ("set_as", "words"),
    [
        ("o\ufb03ce \ufb02oor", "office floor"),
        ("W¨urfel", "Würfel"),
        ("Anglo\ufffeSaxon", "Anglo-Saxon"),
        ("well-known, well-\nknown", "well-known, well-known"),
        ("10-\n12", "10-\n12"),
    ],
)
def test_typesetting_is_undone(set_as, words):
    assert whole_words(set_as) == words


@pytest.mark.parametrize("by_row", [False, True])
def test_two_columns_read_one_after_the_other(document, by_row):
    left = [
        "the plumber came on Monday and",
        "said that the boiler was under war-",
        "ranty until the end of next winter",
    ]
    right = [
        "meanwhile the garden had grown",
        "over the path and nobody was pre-",
        "pared to cut any of it back again",
    ]
    drawn = [
        (x, 750 - 14 * i, s) for x, side in ((50, left), (310, right)) for i, s in enumerate(side)
    ]

    def page(canvas):
        for line in sorted(drawn, key=lambda line: -line[1]) if by_row else drawn:
            canvas.drawString(*line)

    text = document("a.pdf", pdf_of(page)).text
    assert text.split() == " ".join(left + right).replace("- ", "").split()


def test_letter_spaced_words_are_whole(document):
    def page(canvas):
        x = 50
        for letter in "RED DOOR":
            if letter != " ":
                canvas.drawString(x, 700, letter)
            x += canvas.stringWidth(letter) + 3

    assert document("a.pdf", pdf_of(page)).text == "RED DOOR"


def test_attachments_are_members(documents, tmp_path):
    stream = io.BytesIO()
    with pypdfium2.PdfDocument(pdf_of("Cover")) as pdf:
        pdf.new_attachment("note.txt").set_data(b"Inner")
        pdf.save(stream)
    assert [d.text for d in documents("a.pdf", stream.getvalue())] == ["Cover", "Inner"]
    assert member_bytes(tmp_path / "a.pdf", "note.txt") == ("note.txt", b"Inner")


def test_only_a_password_to_open_blocks_reading(document):
    assert document("a.pdf", pdf_of("Words", encrypt="secret")).reason is Reason.ENCRYPTED
    owner_only = StandardEncryption("", ownerPassword="secret", canCopy=0)
    assert document("b.pdf", pdf_of("Words", encrypt=owner_only)).text == "Words"


def test_truncated_and_blank(document):
    assert document("a.pdf", pdf_of("Words")[:300]).reason is Reason.DAMAGED
    assert document("b.pdf", pdf_of("")).reason is Reason.EMPTY


def test_the_arabic_ligature_of_lam_and_alef_keeps_its_order(document):
    """Drawn from the left, with one shape that stands for two letters."""
    shapes = dict(zip("abcde", ["م", "لا", "س", "ل", "ا"], strict=True))
    meanings = "".join(f"<{ord(k):x}><{v.encode('utf-16-be').hex()}>" for k, v in shapes.items())
    streams = ("BT/F 12 Tf 50 700 Td(abcde)Tj ET", f"5 beginbfchar {meanings} endbfchar")
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/Contents 5 0 R/Resources<</Font<</F 4 0 R>>>>>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 6 0 R>>",
        *(f"<</Length {len(stream)}>>stream\n{stream}\nendstream" for stream in streams),
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    data = f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"
    assert document("a.pdf", data.encode()).text == "السلام"
