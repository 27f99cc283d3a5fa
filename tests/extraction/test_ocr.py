"""The text in pictures and scans. The pictures are small, because the real models read them."""

import io
import subprocess
import sys
from email.message import EmailMessage

import docx
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps
from PIL.TiffImagePlugin import IFDRational
from reportlab.lib.utils import ImageReader

from desktop_search.common.documents import Document, Kind, Reason, WordBox
from desktop_search.extraction import limits, secrets
from desktop_search.extraction.ocr import installation, models, order, page, tesseract
from tests.extraction.builders import location_of
from tests.extraction.pictures import RUSSIAN, camera, drawn, lettered, saved
from tests.extraction.test_pdf_and_scans import pdf_of

WORDS = "Boiler warranty expires"
SCAN = drawn(WORDS, (320, 70))


@pytest.fixture
def no_tesseract(monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(tesseract.system, "tesseract_folders", "")


@pytest.fixture
def only_tesseract(monkeypatch):
    if sys.platform != "linux" and not tesseract.is_installed():  # There, scripts/test installs it.
        pytest.skip("needs tesseract")
    monkeypatch.setattr(installation, "has_models", lambda: False)


def deep(image):
    return Image.fromarray((np.asarray(image, np.uint16) * 200 + 9000).astype(">u2"))


def white_on_nothing(image):
    return Image.merge("LA", [Image.new("L", image.size, 255), ImageOps.invert(image)])


PICTURES = {
    "crooked": saved(SCAN.rotate(25, Image.Resampling.BICUBIC, expand=True, fillcolor=255)),
    "on its side": saved(SCAN.rotate(90, expand=True)),
    "upside down": saved(SCAN.rotate(180), "GIF"),
    "dark photo": saved(SCAN.point(lambda level: 8 + level // 12), "JPEG", exif=camera()),
    "transparent": saved(white_on_nothing(SCAN)),
    "CMYK": saved(SCAN.convert("CMYK"), "JPEG"),
    "big-endian 16 bits": saved(deep(SCAN), "TIFF"),
    "BigTIFF": saved(SCAN, "TIFF", big_tiff=True),
    "resolution 0/0": saved(SCAN, "TIFF", tiffinfo=dict.fromkeys((282, 283), IFDRational(0, 0))),
}


@pytest.mark.parametrize("case", PICTURES)
def test_a_picture_is_read_with_nothing_else_installed(document, no_tesseract, case):
    assert document("a", PICTURES[case]).reason is Reason.NEEDS_OCR
    found = document("a", PICTURES[case], ocr=True)
    assert (found.kind, found.text, found.reason) == (Kind.IMAGE, WORDS, None)


def test_a_line_across_two_tiles_is_read_once(document):
    wide = Image.new("L", (1700, 70), 255)
    wide.paste(SCAN, (1130, 0))
    assert document("a.png", saved(wide), ocr=True).text == WORDS


def test_boxes_are_on_the_picture_as_it_is_shown(document):
    tags = Image.Exif()
    tags[ExifTags.Base.Orientation] = 6
    data = saved(SCAN.rotate(90, expand=True), "JPEG", exif=tags)
    boiler, _, expires = document("a.jpg", data, ocr=True).boxes[0]
    left, top, right, bottom = ImageOps.invert(SCAN).getbbox()
    assert (boiler.text, expires.text) == ("Boiler", "expires")
    edges = boiler.left * 320, boiler.top * 70, expires.right * 320, expires.bottom * 70
    assert edges == pytest.approx((left, top, right, bottom), abs=9)


def test_prose_is_ordered_by_column_and_a_table_by_row():
    def numbers(words):
        lines = [(0, 100, 0)] + [(x, x + 45, y) for x in (0, 55) for y in (10, 20, 30)]
        placed = [order.Placed(n, *line, 8, words) for n, line in enumerate([*lines, (0, 100, 40)])]
        return [[line.number for line in row] for row in order.rows(placed[::-1])]

    assert numbers(words=6) == [[number] for number in range(8)]
    assert numbers(words=2) == [[0], [1, 4], [2, 5], [3, 6], [7]]


def test_a_photo_without_text_gets_only_the_quick_look(document, monkeypatch):
    monkeypatch.delattr(page, "read_page")
    sky = Image.radial_gradient("L")
    found = document("a.jpg", saved(sky, "JPEG", exif=camera()), ocr=True)
    assert (found.reason, found.message) == (Reason.UNSUPPORTED, "OCR found no text in it.")


def test_icons_are_left_out_and_photos_may_be(document):
    photo, icon = saved(SCAN, "JPEG", exif=camera()), saved(SCAN.resize((64, 64)))
    assert "too small" in document("a.png", icon).message
    assert "settings leave" in document("a.jpg", photo, ocr_photos=False).message
    assert document("b.jpg", saved(SCAN, "JPEG"), ocr_photos=False).reason is Reason.NEEDS_OCR
    assert document("c.jpg", photo, ocr_photos=False, read_images=True).reason is Reason.NEEDS_OCR


@pytest.mark.parametrize("text", [RUSSIAN, "Το συμβόλαιο του διαμερίσματος\nΟ πελάτης πληρώνει"])
def test_another_script_is_not_indexed_as_gibberish(document, no_tesseract, text):
    found = document("a.png", lettered(text), ocr=True)
    assert (found.text, found.reason) == ("", Reason.NEEDS_OCR)
    assert "install tesseract (" in found.message


def test_a_secret_in_a_picture_is_not_kept_in_its_word_boxes():
    codes = [f"k{number}j4-9xq2" for number in range(5)]
    text = "\n".join(["Your recovery codes", *codes, "some words " * 500])
    boxes = {0: [WordBox(codes[0], 0, 0, 1, 1)]}
    safe = secrets.screened(Document(Kind.IMAGE, text, boxes=boxes), "a.png")
    assert "some words" in safe.text and codes[0] not in repr(safe)


def test_a_runtime_that_cannot_load_is_named(document, monkeypatch):
    assert installation.has_models()
    monkeypatch.setattr(models, "_session", models._session.__wrapped__)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    found = document("a.jpg", saved(SCAN, "JPEG"), ocr=True)
    assert (found.reason, "onnxruntime" in found.message) == (Reason.NEEDS_OCR, True)


def test_languages_have_the_codes_that_tesseract_gives_them():
    assert tesseract.codes(["russian", "greek", "persian"]) == ("rus", "ell", "fas")


def test_tesseract_reads_in_place_of_missing_models(document, only_tesseract):
    found = document("a.png", saved(SCAN), ocr=True)
    assert (found.text, [box.text for box in found.boxes[0]]) == (WORDS, WORDS.split())
    assert "pip install" in document("a.jpg", saved(SCAN, "JPEG", exif=camera()), ocr=True).message
    assert "missing: zzz" in document("a", saved(SCAN), ocr=True, ocr_languages=("zzz",)).message


def test_tesseract_has_limits_on_size_and_time(document, only_tesseract, monkeypatch):
    long = Image.new("L", (320, 33_000), 255)
    long.paste(SCAN)
    assert document("a.png", saved(long), ocr=True).text == WORDS
    monkeypatch.setattr(limits, "OCR_PAGE_SECONDS", 0)
    assert document("a.png", saved(SCAN), ocr=True).reason is Reason.TIMEOUT


def test_a_picture_that_is_cut_off_or_vast(document, monkeypatch):
    assert document("a.png", saved(SCAN)[:-500], ocr=True).reason is Reason.DAMAGED
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 1000)
    assert document("a.png", saved(SCAN), ocr=True).reason is Reason.TOO_LARGE


def test_every_page_of_a_tiff_is_read(document):
    data = saved(SCAN, "TIFF", save_all=True, append_images=[drawn("Garden gate", (200, 70))])
    found = document("a.tif", data, ocr=True)
    assert (found.text, list(found.boxes)) == (f"{WORDS}\nGarden gate", [0, 1])
    assert location_of(found, "Garden") == "page 2"


def test_a_scan_on_a_pdf_page_is_read_beside_its_typed_lines(document):
    def scanned(height, typed):
        def draw(canvas):
            canvas.drawImage(ImageReader(SCAN), 10, 5, height * 4.5, height)
            canvas.drawString(10, 60, typed)

        return draw

    small = {"pagesize": (240, 80)}
    data = pdf_of(scanned(50, ""), scanned(50, "Filed on Monday"), **small)
    waiting, found = document("a.pdf", data), document("a.pdf", data, ocr=True)
    assert (waiting.reason, waiting.text) == (Reason.NEEDS_OCR, "Filed on Monday")
    assert (found.reason, found.text) == (None, f"{WORDS}\nFiled on Monday\n{WORDS}")
    assert location_of(found, "Filed") == "page 2"
    assert document("logo.pdf", pdf_of(scanned(10, "Filed on Monday"), **small)).reason is None


def test_a_scan_pasted_into_word_or_attached_to_mail(documents):
    word, mail = docx.Document(), EmailMessage()
    word.add_paragraph("See below")
    for picture in SCAN, Image.radial_gradient("L"):
        word.add_picture(io.BytesIO(saved(picture)))
    mail.set_content("See below")
    mail.add_attachment(saved(SCAN), "image", "png", filename="a.png")
    for name, content in ("a.docx", word), ("a.eml", bytes(mail)):
        assert [each.text for each in documents(name, content, ocr=True)] == ["See below", WORDS]
    attached = documents("a.eml", bytes(mail), ocr=True, recognised=frozenset({"a.png"}))[1]
    assert (attached.text, attached.reason) == ("", Reason.NEEDS_OCR)


def test_only_the_model_files_of_rapidocr_are_loaded_and_only_for_ocr(tmp_path):
    (tmp_path / "a.png").write_bytes(saved(SCAN))
    code = """if True:
        import sys, pathlib
        from desktop_search.extraction.reading import Options, read
        for ocr in False, True:
            list(read(pathlib.Path(sys.argv[1]), Options(ocr)))
            print({"cv2", "rapidocr", "onnxruntime"} & {*sys.modules})"""
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "a.png"], text=True)
    assert output.splitlines() == ["set()", "{'onnxruntime'}"]


def test_a_receipt_pasted_into_a_message_is_read_and_a_logo_or_blank_is_not(documents):
    message = EmailMessage()
    message["Subject"] = "Expenses"
    message.set_content("<p>See below", subtype="html")
    for text, size in ("Acme Ltd", (300, 80)), ("", (480, 320)), ("Taxi receipt", (480, 320)):
        message.add_related(saved(drawn(text, size)), "image", "png", cid=f"<{len(text)}>")
    assert [d.text for d in documents("a.eml", bytes(message), ocr=True)] == [
        "See below",
        "Taxi receipt",
    ]


def test_vietnamese_says_that_letters_are_missing(document, no_tesseract):
    scan = document("a.png", lettered("Người thuê phải trả tiền điện nước"), ocr=True)
    assert scan.reason is Reason.NEEDS_OCR and "Vietnamese" in scan.message and "thuê" in scan.text
