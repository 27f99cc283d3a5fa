"""Small pictures of text."""

import io
from contextlib import suppress

import pytest
from PIL import ExifTags, Image, ImageDraw, ImageFont
from PIL.TiffImagePlugin import IFDRational

RUSSIAN = "Договор аренды квартиры в городе\nАрендатор обязуется вносить плату"


def drawn(text, size=(480, 120), font=None):
    image = Image.new("L", size, 255)
    ImageDraw.Draw(image).text((20, 20), text, 0, font or ImageFont.load_default(24), spacing=12)
    return image


def saved(image, kind="PNG", **settings):
    stream = io.BytesIO()
    image.save(stream, kind, **settings)
    return stream.getvalue()


def lettered(text):
    """In a font that has Cyrillic and Greek."""
    for name in "DejaVuSans.ttf", "Arial.ttf", "arial.ttf":
        with suppress(OSError):
            return saved(drawn(text, font=ImageFont.truetype(name, 22)))
    pytest.skip("needs DejaVu Sans or Arial")


def camera():
    exif = Image.Exif()
    tags = exif.get_ifd(ExifTags.IFD.Exif)
    tags[ExifTags.Base.ExposureTime] = IFDRational(1, 100)
    tags[ExifTags.Base.DateTimeOriginal] = "2021:06:05 10:00:00"
    return exif
