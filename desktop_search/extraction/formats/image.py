"""Images of documents, through OCR. Photos are left alone."""

import re
import struct
from collections.abc import Iterator

from desktop_search.extraction.document import Kind, Reason
from desktop_search.extraction.kinds import extension_of
from desktop_search.extraction.ocr import Recogniser
from desktop_search.extraction.source import Item, RefusedError, Source
from desktop_search.extraction.text import Text
from desktop_search.extraction.typesetting import whole_words

_CAMERA_RAW = frozenset({"raw", "dng", "cr2", "nef", "arw", "pef", "srw", "nrw", "3fr", "erf"})
_SCAN_NAME = re.compile(r"(?<![a-z])(scan(s|ned|ner)?|camscanner|fax|receipt|invoice)(?![a-z])")
_EXPOSURE_TIME_TAG = re.compile(rb"\x82\x9a\x00\x05|\x9a\x82\x05\x00")
_PAPER_SHAPES = (297 / 210, 11 / 8.5, 14 / 8.5, 11.7 / 8.5)  # A4, Letter, Legal, a scanner's glass
_SHAPE_TOLERANCE = 0.012
_NARROWEST_SCAN = 800
_JPEG_FRAMES = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_TIFF = (b"II", b"MM")
_MOST_PAGES = 10_000


def read(source: Source) -> Iterator[Item]:
    wanted = source.options.read_images or looks_scanned(source.name, source.head)
    if not wanted or extension_of(source.name) in _CAMERA_RAW:
        raise RefusedError(
            Reason.UNSUPPORTED,
            "It does not look like a scan. To search the text in pictures, "
            "turn on reading images for their folder.",
        )
    text, recogniser = Text(), Recogniser(source.options)
    if recogniser.ready():
        data = source.data()
        pages = _tiff_pages(data) if data.startswith(_TIFF) else 1
        with text:
            for page in range(pages):
                settings = ("-c", f"tessedit_page_number={page}") if pages > 1 else ()
                if pages > 1:
                    text.locate(f"page {page + 1}")
                text.add(whole_words(recogniser.text(data, *settings)))
    document = recogniser.report(text.document(Kind.IMAGE))
    if not document.text and not document.reason:
        raise RefusedError(Reason.UNSUPPORTED, "No text was recognised in this picture.")
    yield document


def looks_scanned(name: str, head: bytes) -> bool:
    """Whether the name and the header alone say that this is a page rather than a photo."""
    if _SCAN_NAME.search(name.lower()):
        return True
    if _EXPOSURE_TIME_TAG.search(head, 0, 4096) and not head.startswith(b"\x89PNG"):
        return False
    if head.startswith(_TIFF):
        return True
    short, long = sorted(_dimensions(head))
    return short >= _NARROWEST_SCAN and any(
        abs(long / short / shape - 1) < _SHAPE_TOLERANCE for shape in _PAPER_SHAPES
    )


def _dimensions(head: bytes) -> tuple[int, ...]:
    if head.startswith(b"\x89PNG") and len(head) >= 24:
        return struct.unpack_from(">II", head, 16)
    offset = 2
    while head.startswith(b"\xff\xd8") and offset + 9 <= len(head):
        marker, size, height, width = struct.unpack_from(">xBHxHH", head, offset)
        if marker in _JPEG_FRAMES:
            return width, height
        offset += 2 + size
    return 0, 0


def _tiff_pages(data: bytes) -> int:
    order = "<" if data.startswith(b"II") else ">"
    seen: set[int] = set()
    (offset,) = struct.unpack_from(f"{order}I", data, 4)
    while offset and offset not in seen and len(seen) < _MOST_PAGES:
        seen.add(offset)
        (tags,) = struct.unpack_from(f"{order}H", data, offset)
        (offset,) = struct.unpack_from(f"{order}I", data, offset + 2 + 12 * tags)
    return len(seen)
