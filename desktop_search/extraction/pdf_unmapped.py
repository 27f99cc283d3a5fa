"""Recognises a PDF page whose text is garbage, because a font maps its glyphs to no characters."""

import re
from typing import Any

import pypdfium2.raw as raw

_SAMPLES = 24
_GARBAGE_SHARE = 1 / 3
_MIN_CHARACTERS = 12
"""Fewer unmapped glyphs than this are symbols, such as bullets."""
_NO_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_WORD_OR_NUMBER = re.compile(
    r"""(?<!\S)[(\["'`]*(?:(?=[a-zA-Z]*[aeiouyAI])[A-Za-z][a-z'-]*|\d[\d.,]*)[)\]"'.,;:!?]*(?!\S)"""
)


def legible_part(layer: Any) -> str | None:
    """If much of the page's text is garbage, the rest of it. Else None."""
    count = layer.count_chars()
    sample = range(0, count, max(1, count // _SAMPLES))
    if sum(_is_unmapped(layer, index) for index in sample) <= len(sample) * _GARBAGE_SHARE / 2:
        return None
    mapped, unmapped = [], []
    for index in range(count):
        character = _character(layer, index)
        is_unmapped = _is_unmapped(layer, index)
        mapped.append(" " if is_unmapped else character)
        unmapped.append(character if is_unmapped else " ")
    # PDFium gives an unmapped glyph's code, which in the bitmap fonts of old TeX is its letter.
    codes, rest = "".join(unmapped), "".join(mapped)
    length = len(codes) - codes.count(" ")
    garbage = length >= max(_MIN_CHARACTERS, (length + len("".join(rest.split()))) * _GARBAGE_SHARE)
    if not garbage or len("".join(_WORD_OR_NUMBER.findall(codes))) > length / 3:
        return None
    return re.sub(" +", " ", rest)


def _character(layer: Any, index: int) -> str:
    return chr(min(raw.FPDFText_GetUnicode(layer, index), 0x10FFFF))


def _is_unmapped(layer: Any, index: int) -> bool:
    flagged = raw.FPDFText_HasUnicodeMapError(layer, index) == 1
    return flagged or bool(_NO_CHARACTER.match(_character(layer, index)))
