"""Pictures: their tags, and through OCR their text."""

import math
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
from PIL import ExifTags, Image, ImageOps, ImageSequence, UnidentifiedImageError

from desktop_search.common.documents import Document, Kind, Reason, extension_of
from desktop_search.extraction import limits
from desktop_search.extraction.formats.photo_tags import tagged
from desktop_search.extraction.ocr import installation
from desktop_search.extraction.ocr.recogniser import Recogniser
from desktop_search.extraction.source import Item, RefusedError, Source
from desktop_search.extraction.text import TextBuilder
from desktop_search.extraction.typesetting import whole_words

_FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "WEBP", "BMP", "AVIF")
_PHOTO_FORMATS = ("JPEG", "MPO", "WEBP", "AVIF")
"""These get the quick look. Screenshots and scans in the others may have very small print."""
_CAMERA_RAW = frozenset({"raw", "dng", "cr2", "nef", "arw", "pef", "srw", "nrw", "3fr", "erf"})
_LEAST_SIZE = (16, 160)
"""The least short side and long side. A smaller picture is an icon or a dividing line."""
_LOOK_PIXELS = 500_000
_BACKDROP = (200, 200, 200)  # Both black and white letters show on it.
_NO_TEXT = "OCR found no text in it."

# Pillow would refuse even the header of a panorama. `IMAGE_PIXELS` guards what is decoded.
Image.MAX_IMAGE_PIXELS = None


def read(source: Source) -> Iterator[Item]:
    """A picture in which OCR reads nothing is `unsupported`, even if its tags give it some text."""
    tags = tagged(source)
    try:
        # Pillow warns of malformed EXIF data, which is common and harmless.
        with warnings.catch_warnings(action="ignore"):
            scan = _scan(source)
    except RefusedError as refusal:
        message = None if tags.text and refusal.reason is Reason.UNSUPPORTED else str(refusal)
        yield replace(tags, reason=refusal.reason, message=message)
        return
    text = "\n".join(filter(None, (scan.text, tags.text)))
    yield replace(scan, text=text, title=tags.title, author=tags.author, date=tags.date)


def _scan(source: Source) -> Document:
    recogniser, reads_all = Recogniser(source), source.options.read_images
    with _opened(source) as image:
        if not reads_all:
            _refuse_if_left_out(image, source)
        if not recogniser.ready("It is a picture"):
            return recogniser.report(Document(Kind.IMAGE))
        looks_first = image.format in _PHOTO_FORMATS and not reads_all
        if looks_first and not recogniser.sees_text(_pixels(image, _LOOK_PIXELS)):
            raise RefusedError(Reason.UNSUPPORTED, _NO_TEXT)
    with _opened(source) as image:  # again, because the look decodes it at a small size
        document = _recognised(image, recogniser)
    if not document.text and not document.reason:
        raise RefusedError(Reason.UNSUPPORTED, _NO_TEXT)
    return document


def _opened(source: Source) -> Image.Image:
    if extension_of(source.name) not in _CAMERA_RAW:
        # Maps and instruments write valid TIFF files that Pillow cannot open.
        with suppress(UnidentifiedImageError):
            return Image.open(source.stream(), formats=_FORMATS)
    raise RefusedError(Reason.UNSUPPORTED, "Text is not recognised in this type of picture.")


def _refuse_if_left_out(image: Image.Image, source: Source) -> None:
    if min(image.size) < _LEAST_SIZE[0] or max(image.size) < _LEAST_SIZE[1]:
        raise RefusedError(Reason.UNSUPPORTED, "It is too small to be read by OCR.")
    if not source.options.ocr_photos and _is_photo(image):
        raise RefusedError(Reason.UNSUPPORTED, "The settings leave a camera's photos out of OCR.")
    if not installation.has_models() and _is_photo(image):  # Tesseract has no quick look.
        raise RefusedError(Reason.NEEDS_OCR, f"It is a photo. {installation.ADVICE}")


def _is_photo(image: Image.Image) -> bool:
    """Whether a camera took it. Pillow would decode a whole PNG to find its EXIF data."""
    return image.format != "PNG" and (
        ExifTags.Base.ExposureTime in image.getexif().get_ifd(ExifTags.IFD.Exif)
    )


def _recognised(image: Image.Image, recogniser: Recogniser) -> Document:
    # In other formats, further frames are an animation or a preview.
    paged = image.format == "TIFF" and getattr(image, "is_animated", False)
    with TextBuilder() as text, text.part():
        for number, page in enumerate(ImageSequence.Iterator(image) if paged else [image]):
            text.locate(f"page {number + 1}" if paged else None)
            text.add(whole_words(recogniser.text(_pixels(page, limits.OCR_PAGE_PIXELS), number)))
    return recogniser.report(text.document(Kind.IMAGE))


def _pixels(image: Image.Image, wanted: int) -> Image.Image:
    """Upright, in 8-bit grey or RGB, and with under four times `wanted` pixels."""
    if (factor := math.isqrt(math.prod(image.size) // wanted)) > 1:
        image.draft(None, (image.width // factor or 1, image.height // factor or 1))
    if math.prod(image.size) > limits.IMAGE_PIXELS:
        raise RefusedError(Reason.TOO_LARGE, f"It has more than {limits.IMAGE_PIXELS:,} pixels.")
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode[0] in "IF":  # Pillow would clip these deep greys, and so turn the page white.
        levels = np.asarray(image, np.float32)
        image = Image.fromarray((levels * (255 / max(levels.max(), 1))).astype(np.uint8))
    elif image.has_transparency_data:
        front, image = image.convert("RGBA"), Image.new("RGB", image.size, _BACKDROP)
        image.paste(front, mask=front)
    elif image.mode not in ("L", "RGB"):
        image = image.convert("L" if image.mode == "1" else "RGB")
    factor = math.isqrt(math.prod(image.size) // wanted)
    return image.reduce(factor) if factor > 1 else image
