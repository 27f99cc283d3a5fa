"""Restores ligatures, such as fi, for which a PDF's font gives no letters or the wrong one.

PDFium does not tell a glyph's name. Its size shows whether it is a ligature and of how many
letters, and English spelling decides which.
"""

import re
from ctypes import c_double
from typing import Any

import pypdfium2.raw as raw

FF, FI, FL, FFI, FFL, TI, TT = "ﬀﬁﬂﬃﬄƟƩ"

_SUSPECTS = "\x00\x01\x03-\x08\x0b\x0c\x0e-\x1f↵\ue000-\uf01f\uf100-\uf8ff\ufffd\ufffe"
_SUSPECT = re.compile(f"[{_SUSPECTS}](?:(?<=[A-Za-z].)|(?=[a-z]))")
# The codes in TeX's two encodings, Adobe's private ones, and what macOS writes for ff.
_KNOWN = dict(zip("\x0b\x0c\x0e\x0f\x1b\x1c\x1d\x1e\x1f\uf001\uf002↵", "ﬀﬁﬃﬄﬀﬁﬂﬃﬄﬁﬂﬀ", strict=True))
# The first pattern that fits the word decides. In it, _ stands for the glyph.
_TWO_LETTERS = (
    (TI, r"\w_(?:on|ous|ves?\b|vel|vit|ng|al|ty|tie|tud|tut)|(?:\b|some|life)_me"),
    (TT, r"(?:\b(?:le|be|ma|la|bi|bu)|newsle)_er|\b(?:a|wri)_en|\ba_ach|\b(?:li|bo|se|ba)_le"),
    (FI, r"_(?:eld|erc|anc[eé]e?\b)|(?:[cdlnrtp]i|satis|\bde)_(?:e[ds]\b|ers?\b|abl)(?<!\bdi_er)"),
    (FL, r"(?:\b|re|de|in|con|ver|der|ork|rie|hie|ash|air|lea|\bri)_[aeiouy]"),
    (FF, r"\w_(?:[aeiouy]|s?\b|line|load|s[ehp]|ness)|\bo_"),
    (FI, "_"),
)
_THREE_LETTERS = ((FFL, r"_(?:es?\b|e[dr]\b|in[eg]|ict|ue|oad)"), (FFI, "_"))
_WIDTHS = 0.45, 0.72, 1.0
"""In em: the least for two letters, and the least and the most for three."""
_HEIGHTS = 0.55, 0.9
"""In em above the baseline."""


def with_ligatures(layer: Any, text: str) -> str:
    """Each ligature stays one character, so that offsets still hold."""
    return _SUSPECT.sub(lambda suspect: _ligature(layer, suspect) or suspect[0], text)


def _ligature(layer: Any, suspect: re.Match[str]) -> str | None:
    text, at = suspect.string, suspect.start()
    index = raw.FPDFText_GetCharIndexFromTextIndex(layer, at)
    if index < 0 or raw.FPDFText_IsHyphen(layer, index) == 1 or not (em := font_size(layer, index)):
        return None
    left, _, right, _ = layer.get_charbox(index, loose=True)
    across, baseline = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(layer, index, across, baseline)
    height = (layer.get_charbox(index)[3] - baseline.value) / em
    width = (right - left) / em
    if not _HEIGHTS[0] < height < _HEIGHTS[1] or not _WIDTHS[0] < width < _WIDTHS[2]:
        return None
    before = re.split("[^A-Za-z]", text[max(0, at - 20) : at])[-1].lower()
    word = f"{before}_{re.split('[^a-zé]', text[at + 1 : at + 20])[0]}"
    if width > _WIDTHS[1] and not before:
        return None  # No word starts with ffi, so this is an icon.
    rules = _THREE_LETTERS if width > _WIDTHS[1] else _TWO_LETTERS
    return _KNOWN.get(suspect[0]) or next(each for each, fits in rules if re.search(fits, word))


def font_size(layer: Any, index: int) -> float:
    """The size at which a character is drawn, in points. It is 0 if the character is turned."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer, index, matrix)
    is_level = abs(matrix.b) < 0.1 * abs(matrix.a)
    return abs(raw.FPDFText_GetFontSize(layer, index) * matrix.d) if is_level else 0
