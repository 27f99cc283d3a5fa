"""Pictures: the tags of all, and through OCR the text of those that look like documents."""

import math
import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError

from desktop_search.common.documents import Document, Kind, Reason, extension_of
from desktop_search.extraction import limits
from desktop_search.extraction.formats.photo_tags import tagged
from desktop_search.extraction.ocr import Recogniser
from desktop_search.extraction.source import Item, RefusedError, Source
from desktop_search.extraction.text import TextBuilder
from desktop_search.extraction.typesetting import whole_words

_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "WEBP", "BMP")
_CAMERA_RAW = frozenset({"raw", "dng", "cr2", "nef", "arw", "pef", "srw", "nrw", "3fr", "erf"})
_SCAN_NAME = re.compile(r"(?<![a-z])(scan(s|ned|ner)?|camscanner|fax|receipt|invoice)(?![a-z])")
_PAPER_SHAPES = (297 / 210, 11 / 8.5, 14 / 8.5, 11.7 / 8.5)  # A4, Letter, Legal, a scanner's glass
_SHAPE_TOLERANCE = 0.012
_NARROWEST_SCAN = 800

# Pillow would refuse even the header of a panorama. `IMAGE_PIXELS` guards what is decoded.
Image.MAX_IMAGE_PIXELS = None


def read(source: Source) -> Iterator[Item]:
    """A picture that is not read by OCR is `unsupported`, even if its tags give it some text."""
    tags = tagged(source)
    try:
        scan = _scan(source)
    except RefusedError as refusal:
        message = None if tags.text and refusal.reason is Reason.UNSUPPORTED else str(refusal)
        yield replace(tags, reason=refusal.reason, message=message)
        return
    text = "\n".join(filter(None, (scan.text, tags.text)))
    yield replace(scan, text=text, title=tags.title, author=tags.author, date=tags.date)


def _scan(source: Source) -> Document:
    # Pillow warns of malformed EXIF data, which is common and harmless.
    with warnings.catch_warnings(action="ignore"), _opened(source) as image:
        if not source.options.read_images and not _looks_scanned(source.name, image):
            raise RefusedError(
                Reason.UNSUPPORTED,
                "To search the text in pictures, turn on reading images for their folder.",
            )
        document = _recognised(image, Recogniser(source.options))
    if not document.text and not document.reason:
        raise RefusedError(Reason.UNSUPPORTED, "No text was recognised in this picture.")
    return document


def _opened(source: Source) -> Image.Image:
    if extension_of(source.name) not in _CAMERA_RAW:
        # Maps and instruments write valid TIFF files that Pillow cannot open.
        with suppress(UnidentifiedImageError):
            return Image.open(source.stream(), formats=_FORMATS)
    raise RefusedError(Reason.UNSUPPORTED, "Text is not recognised in this type of picture.")


def _looks_scanned(name: str, image: Image.Image) -> bool:
    """Whether the name and the header alone say that this is a page rather than a photo."""
    if _SCAN_NAME.search(name.lower()):
        return True
    short, long = sorted(image.size)
    like_paper = short >= _NARROWEST_SCAN and any(
        abs(long / short / shape - 1) < _SHAPE_TOLERANCE for shape in _PAPER_SHAPES
    )
    if image.format == "PNG":  # Pillow decodes a whole PNG to find its EXIF data.
        return like_paper
    return (like_paper or image.format == "TIFF") and (
        ExifTags.Base.ExposureTime not in image.getexif().get_ifd(ExifTags.IFD.Exif)
    )


def _recognised(image: Image.Image, recogniser: Recogniser) -> Document:
    text = TextBuilder()
    if recogniser.ready():
        # In other formats, further frames are an animation or a preview.
        paged = image.format == "TIFF" and getattr(image, "is_animated", False)
        with text, text.part():
            for number, page in enumerate(ImageSequence.Iterator(image) if paged else [image], 1):
                if math.prod(page.size) > limits.IMAGE_PIXELS:
                    raise RefusedError(
                        Reason.TOO_LARGE, f"It has more than {limits.IMAGE_PIXELS:,} pixels."
                    )
                ImageOps.exif_transpose(page, in_place=True)
                text.locate(f"page {number}" if paged else None)
                text.add(whole_words(recogniser.text(page)))
    return recogniser.report(text.document(Kind.IMAGE))
