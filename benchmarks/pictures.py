"""Makes pictures of text as people have them: scans, phone photos and screenshots."""

import io
import random
import textwrap
from importlib import resources
from pydoc_data.topics import topics

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

_PROSE = [word for word in " ".join(topics.values()).split() if word.isascii() and word.isalpha()]
_GOODS = """milk bread coffee apples butter cheddar tomatoes batteries shampoo lentils yoghurt
    candles spinach noodles biscuits oranges mustard""".split()  # noqa: SIM905


def _font(size):
    return ImageFont.truetype(str(resources.files("reportlab") / "fonts" / "Vera.ttf"), size)


def _prose(rng, lines, width):
    start = rng.randrange(len(_PROSE) - 2000)
    return textwrap.wrap(" ".join(_PROSE[start : start + 2000]), width)[:lines]


def _write(picture, lines, x, y, size, colour="black"):
    draw, font = ImageDraw.Draw(picture), _font(size)
    for number, line in enumerate(lines):
        draw.text((x, y + number * size * 1.45), line, colour, font)
    return lines


def _photographed(paper, rng, tilt, light):
    """On a table, tilted, blurred and grainy, with a shadow across it."""
    table = Image.new("RGB", (2448, 3264), (96, 72, 50))
    turned = paper.convert("RGBA").rotate(tilt, Image.Resampling.BICUBIC, expand=True)
    table.paste(turned, ((2448 - turned.width) // 2, (3264 - turned.height) // 2), turned)
    pixels = np.asarray(table.filter(ImageFilter.GaussianBlur(1.3)), np.float32)
    pixels *= np.linspace(0.45 * light, light, 2448)[None, :, None]
    pixels += np.random.default_rng(rng.randrange(1000)).normal(0, 4, (3264, 2448, 1))
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def letter(rng):
    page = Image.new("L", (2480, 3508), "white")
    return page, _write(page, _prose(rng, 32, 80), 280, 400, 44), "JPEG"


def turned_letter(rng):
    page, lines, kind = letter(rng)
    return page.rotate(rng.choice((90, 180, 270)), expand=True), lines, kind


def two_columns(rng):
    page = Image.new("L", (1654, 2339), "white")
    lines = _write(page, _prose(rng, 1, 50), 300, 150, 40)
    for x in (150, 850):
        lines += _write(page, _prose(rng, 30, 44), x, 260, 26)
    return page, lines, "PNG"


def dark_photo(rng):
    page, lines, _ = letter(rng)
    return _photographed(page.resize((2000, 2830)), rng, rng.uniform(-6, 6), 0.25), lines, "JPEG"


def tilted_receipt(rng):
    paper = Image.new("L", (1100, 2200), 240)
    lines = _write(paper, ["CORNER MARKET", f"Till {rng.randrange(10, 99)}"], 300, 100, 60)
    goods = _write(paper, rng.sample(_GOODS, 16), 80, 400, 56)
    prices = _write(paper, [f"{rng.uniform(1, 30):.2f}" for _ in goods], 820, 400, 56)
    lines += [f"{good} {price}" for good, price in zip(goods, prices, strict=True)]
    lines += _write(paper, ["Thank you for shopping with us"], 100, 1900, 56)
    return _photographed(paper, rng, rng.choice((-1, 1)) * rng.uniform(8, 25), 1), lines, "JPEG"


def screenshot(rng):
    back, ink = rng.choice([("#1e1f24", "#d0d3da"), ("white", "#202124")])
    screen = Image.new("RGB", (1920, 1080), back)
    ImageDraw.Draw(screen).rectangle((0, 0, 340, 1080), "#2b4a78")
    lines = _write(screen, _prose(rng, 12, 30), 24, 60, 14, "white")
    return screen, lines + _write(screen, _prose(rng, 20, 100), 400, 60, 15, ink), "PNG"


KINDS = (letter, tilted_receipt, screenshot, turned_letter, two_columns, dark_photo)


def make(kind, seed):
    """A picture's file, and its text in the order of reading."""
    picture, lines, file_format = kind(random.Random(seed))
    saved = io.BytesIO()
    picture.save(saved, file_format)
    return saved.getvalue(), "\n".join(lines)
