"""The addresses of links, and headings, in documents."""

import docx
import odfdo
import openpyxl
import pptx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml

from desktop_search.common.documents import Role
from tests.extraction.test_office import WORD, run, word_paragraph
from tests.extraction.test_pdf_and_scans import pdf_of

ADDRESS = "https://boats.example/times"
RELATED = 'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'


def as_docx(words):
    word = docx.Document()
    key = word.part.relate_to(ADDRESS, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
    link = f'<w:p {WORD} {RELATED}><w:hyperlink r:id="{key}">{run(words)}</w:hyperlink></w:p>'
    word.element.body.insert(0, parse_xml(link))
    return word


def as_field(words):
    return word_paragraph(
        f'<w:r><w:instrText>HYPERLINK "{ADDRESS}"</w:instrText></w:r>{run(words)}'
    )


def as_xlsx(words):
    book = openpyxl.Workbook()
    book.active.cell(1, 1, words).hyperlink = ADDRESS
    return book


def as_pptx(words):
    deck = pptx.Presentation()
    text = deck.slides.add_slide(deck.slide_layouts[0]).shapes.title.text_frame
    link = text.paragraphs[0].add_run()
    link.text, link.hyperlink.address = words, ADDRESS
    return deck


def as_odt(words):
    text, paragraph = odfdo.Document("text"), odfdo.Paragraph()
    paragraph.append(odfdo.Link(ADDRESS, text=words))
    text.body.append(paragraph)
    return text


def as_rtf(words):
    return rf'{{\rtf1{{\field{{\*\fldinst HYPERLINK "{ADDRESS}"}}{{\fldrslt {words}}}}}}}'.encode()


def as_pdf(words):
    def page(canvas):
        canvas.drawString(50, 700, words)
        canvas.linkURL(ADDRESS, (50, 700, 90, 710))

    return pdf_of(page)


def shown(found, role):
    return [found.text[start:end] for start, end, its_role in found.stretches if its_role is role]


@pytest.mark.parametrize("make", [as_docx, as_field, as_xlsx, as_pptx, as_odt, as_rtf, as_pdf])
def test_a_links_address_follows_it_unless_it_is_shown(document, make):
    found = document("a", make("Ferry"))
    assert found.text.endswith(f"Ferry\n({ADDRESS})")
    assert shown(found, Role.LINK) == [f"({ADDRESS})"]
    assert document("b", make(ADDRESS)).text.count(ADDRESS) == 1


def test_headings(document):
    word, text = docx.Document(), odfdo.Document("text")
    word.add_heading("Rent")
    word.add_paragraph("Monthly")
    text.body.extend([odfdo.Header(1, "Rent"), odfdo.Paragraph("Monthly")])
    for name, content in ("a.docx", word), ("a.odt", text), ("a.html", b"<h2>Rent</h2>Monthly"):
        assert shown(document(name, content), Role.HEADING) == ["Rent"]
