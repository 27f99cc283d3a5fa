import datetime
import io

import docx
import odfdo
import openpyxl
import pptx
import pytest
from docx.oxml import parse_xml
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from desktop_search.common.documents import Kind, Reason
from tests.extraction.builders import location_of, parts_of, saved, with_linked_part, zip_of

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
MAIN = "word/document.xml"


def word_paragraph(xml):
    word = docx.Document()
    word.element.body.insert(0, parse_xml(f'<w:p {WORD} xmlns:mc="urn:mc">{xml}</w:p>'))
    return word


def run(words):
    return f'<w:r><w:t xml:space="preserve">{words}</w:t></w:r>'


def test_docx_places(document):
    word = docx.Document()
    word.core_properties.title, word.core_properties.author = "Lease", "Ana"
    word.add_comment(word.add_paragraph().add_run("Opening"), "Remark")
    word.add_page_break()
    word.add_table(1, 1).cell(0, 0).text = "Cell"
    word.sections[0].header.paragraphs[0].text = "Top"
    word.sections[0].footer.paragraphs[0].text = "Bottom"
    data = saved(word)
    for role, words in ("footnotes", "Small"), ("endnotes", "Last"), ("diagramData", "Boss"):
        part = f"<w:x {WORD}><w:p>{run(words)}</w:p></w:x>"
        data = with_linked_part(data, MAIN, role, f"word/{role}.xml", part)
    found = document("LEASE.DOCX", data)
    assert (found.kind, found.title, found.author) == (Kind.DOCUMENT, "Lease", "Ana")
    assert {words: location_of(found, words) for words in found.text.split("\n")} == {
        "Opening": "page 1",
        "Cell": "page 2",
        "Top": "header",
        "Bottom": "footer",
        "Small": "footnotes",
        "Last": "endnotes",
        "Remark": "comments",
        "Boss": "drawings",
    }


def test_docx_joins_runs_around_boxes_fields_and_tracked_changes(document):
    box = f"<w:txbxContent><w:p>{run('Boxed')}</w:p></w:txbxContent>"
    word = word_paragraph(
        f"{run('war')}<w:r><w:softHyphen/><w:lastRenderedPageBreak/></w:r>"
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>{run('ranty ')}"
        f"<w:del><w:r><w:delText>void</w:delText></w:r></w:del><w:moveFrom>{run('x')}</w:moveFrom>"
        f"<w:ins>{run('valid ')}</w:ins><w:r><w:instrText>FORMDROPDOWN</w:instrText></w:r>"
        '<w:ddList><w:result w:val="1"/>'
        '<w:listEntry w:val="no"/><w:listEntry w:val="yes"/></w:ddList>'
    )
    assert document("a.docx", word).text == "warranty valid yes\nBoxed"


def test_docx_without_recorded_breaks_claims_no_pages(document):
    assert document("a.docx", word_paragraph(run("long " * 3000))).locations == ()


def test_docx_keeps_its_body_when_another_part_is_damaged(document):
    data = with_linked_part(saved(word_paragraph(run("Body"))), MAIN, "header", "h.xml", "<a><b")
    found = document("a.docx", data)
    assert (found.text, found.reason) == ("Body", None)
    assert "damaged" in found.message


def test_docx_never_loads_an_outside_entity(document, tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("private")
    body = f'<!DOCTYPE a [<!ENTITY e SYSTEM "{outside.as_uri()}">]><p><t>inside &e;</t></p>'
    assert (
        document("a.docx", zip_of(parts_of(saved(docx.Document())) | {MAIN: body})).text == "inside"
    )


def test_an_embedded_document_is_a_member(documents):
    inner = saved(word_paragraph(run("Inner")))
    data = with_linked_part(
        saved(word_paragraph(run("Outer"))), MAIN, "package", "e/in.docx", inner
    )
    assert [(d.member, d.text) for d in documents("a.docx", data)] == [
        (None, "Outer"),
        ("in.docx", "Inner"),
    ]


def test_word_xml_named_doc(document):
    xml = '<?xml version="1.0"?><?mso-application progid="Word.Document"?>'
    xml += f"<w:wordDocument {WORD}><w:p>{run('boi')}{run('ler')}</w:p></w:wordDocument>"
    assert document("a.doc", xml.encode()).text == "boiler"


def test_xlsx_places(document):
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Budget"
    sheet.append(["Rent", 1234.5, datetime.date(2024, 3, 5), True, "=SUM(B1)"])
    sheet["B1"].number_format, sheet["C1"].number_format = "#,##0.00", "d mmm yyyy"
    sheet["A1"].comment = Comment("Remark", "Ana")
    sheet.oddHeader.center.text, sheet.evenFooter.left.text = "Top", "Bottom"
    chart = BarChart()
    chart.title = "Trend"
    chart.add_data(Reference(sheet, 2, 1))
    sheet.add_chart(chart)
    book.create_sheet("Notes")["A1"] = "Later"
    box = "<wsDr><sp><txBody><p><r><t>Boxed</t></r></p></txBody></sp></wsDr>"
    data = with_linked_part(saved(book), "xl/worksheets/sheet2.xml", "drawing", "xl/d.xml", box)
    found = document("a.xlsx", data)
    assert found.text == (
        "Budget\nRent\t1,234.50\t5 Mar 2024\tTRUE\nTop\nBottom\nTrend\nRemark\nNotes\nLater\nBoxed"
    )
    assert [location_of(found, w) for w in ("Remark", "Boxed")] == ["sheet Budget", "sheet Notes"]


def test_a_default_sheet_name_is_not_doubled(document):
    book = openpyxl.Workbook()
    book.active.title = "Sheet1"
    assert document("a.xlsx", book).locations == ((0, "Sheet1"),)


def test_pptx_places_in_the_order_shown(document):
    show = pptx.Presentation()
    for title in "Moved", "Opening":
        slide = show.slides.add_slide(show.slide_layouts[1])
        slide.shapes.title.text = title
    order = show.slides._sldIdLst
    order.append(order[0])
    slide.notes_slide.notes_text_frame.text = "Spoken"
    slide.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped"
    slide.shapes.add_table(1, 1, 0, 0, 9, 9).table.cell(0, 0).text = "Cell"
    series = CategoryChartData()
    series.categories = ["Peach"]
    series.add_series("Harvest", [3])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 9, 9, series)
    next(s for s in show.slide_master.placeholders if "Footer" in s.name).text = "Bottom"
    next(s for s in slide.slide_layout.placeholders if "Footer" in s.name).text = "<footer>"
    comment = "<cmLst><cm><text>Remark</text></cm></cmLst>"
    data = with_linked_part(saved(show), "ppt/slides/slide2.xml", "comments", "ppt/c.xml", comment)
    found = document("a.pptx", data)
    assert {words: location_of(found, words) for words in found.text.split("\n")} == {
        **dict.fromkeys(("Opening", "Grouped", "Cell", "Spoken", "Harvest", "Peach"), "slide 1"),
        "Remark": "slide 1",
        "Moved": "slide 2",
        "Bottom": "slide master",
    }


def open_document(kind, *elements):
    writer = odfdo.Document(kind)
    writer.body.clear()
    for element in elements:
        writer.body.append(odfdo.Element.from_tag(element) if isinstance(element, str) else element)
    return writer


def test_odt_places(document):
    writer = open_document(
        "text",
        "<text:tracked-changes><text:changed-region text:id='c'><text:deletion><text:p>void"
        "</text:p></text:deletion></text:changed-region></text:tracked-changes>",
        "<text:p>The war<text:span>ranty</text:span><text:note><text:note-citation>1"
        "</text:note-citation><text:note-body><text:p>Small</text:p></text:note-body></text:note>"
        "<text:s/>ends<text:change-start text:change-id='c'/>void"
        "<text:change-end text:change-id='c'/><office:annotation><dc:creator>Ana</dc:creator>"
        "<dc:date>2024</dc:date><text:p>Remark</text:p></office:annotation></text:p>",
        "<text:p><text:soft-page-break/>Overleaf</text:p>",
    )
    writer.meta.title = "Lease"
    parts = parts_of(saved(writer))
    parts["styles.xml"] = "<s><master-styles><footer><p>Bottom</p></footer></master-styles></s>"
    found = document("a.odt", zip_of(parts))
    assert (found.title, found.text) == (
        "Lease",
        "The warranty ends\nSmall\nRemark\nOverleaf\nBottom",
    )
    assert location_of(found, "Overleaf") == "page 2"


def test_ods_and_odp(document):
    table = odfdo.Table("Budget")
    table.set_values([["Rent", 12]])
    sheet = document("a.ods", open_document("spreadsheet", table))
    assert (sheet.kind, sheet.text) == (Kind.SPREADSHEET, "Budget\nRent\t12")
    assert sheet.locations == ((0, "sheet Budget"),)
    page = "<draw:page><draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box>"
    page += "</draw:frame></draw:page>"
    show = document("a.odp", open_document("presentation", page.format("One"), page.format("Two")))
    assert (show.kind, show.text) == (Kind.PRESENTATION, "One\nTwo")
    assert show.locations == ((0, "slide 1"), (4, "slide 2"))


def test_an_old_odt_whose_manifest_leans_on_a_dtd(document):
    parts = parts_of(saved(open_document("text", "<text:p>Boiler</text:p>")))
    parts["META-INF/manifest.xml"] = '<!DOCTYPE m:manifest SYSTEM "Manifest.dtd"><m:manifest/>'
    del parts["mimetype"]
    found = document("a.odt", zip_of(parts))
    assert (found.kind, found.text, found.message) == (Kind.DOCUMENT, "Boiler", None)


def test_flat_odt(document):
    writer = open_document("text", odfdo.Paragraph("Flat words"))
    writer.meta.title = "Lease"
    stream = io.BytesIO()
    writer.save(stream, packaging="xml")
    found = document("a.fodt", stream.getvalue())
    assert (found.kind, found.title, found.text) == (Kind.DOCUMENT, "Lease", "Flat words")


def test_encrypted_odt(document):
    parts = parts_of(saved(open_document("text")))
    parts["META-INF/manifest.xml"] = (
        "<manifest><file-entry><encryption-data/></file-entry></manifest>"
    )
    assert document("a.odt", zip_of(parts)).reason is Reason.ENCRYPTED


@pytest.fixture
def book():
    return {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<c><rootfile full-path="OPS/book.opf"/></c>',
        "OPS/book.opf": """<package><title>Tides</title><creator>Ana</creator>
            <item id="b" href="b%20b.xhtml" media-type="application/xhtml+xml"/>
            <item id="a" href="a.xhtml" media-type="application/xhtml+xml"/>
            <spine><itemref idref="a"/><itemref idref="b"/></spine></package>""",
        "OPS/a.xhtml": "<html><head><title/></head><body><p>Ebb</p></body></html>",
        "OPS/b b.xhtml": "<html><body><p>Flow</p></body></html>",
    }


def test_epub_in_reading_order(document, book):
    found = document("a.epub", zip_of(book))
    assert (found.title, found.author, found.text) == ("Tides", "Ana", "Ebb\nFlow")
    assert location_of(found, "Flow") == "chapter 2"


@pytest.mark.parametrize(("part", "reason"), [("a.xhtml", Reason.ENCRYPTED), ("font.otf", None)])
def test_epub_is_encrypted_only_if_a_chapter_is(document, book, part, reason):
    book["META-INF/encryption.xml"] = f'<e><CipherReference URI="OPS/{part}"/></e>'
    assert document("a.epub", zip_of(book)).reason is reason
