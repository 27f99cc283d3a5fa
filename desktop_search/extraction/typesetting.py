"""Restores words that typesetting has split or altered."""

import re
import unicodedata

_LIGATURE = re.compile("[\ufb00-\ufb06]")
# Word and others give these rare letters for Calibri's ligatures, which have no character.
_CALIBRI = {"Ɵ": "ti", "Ʃ": "tt", "Ō": "ft", "ƞ": "tf", "ƫ": "tti"}
_CALIBRI_LIGATURE = re.compile("[ƟƩŌƞƫ](?:(?<=[a-z].)|(?<=[A-Z].)(?=[a-z])|(?<=Ɵ)(?=[a-z]))")
_HYPHEN_MARK = re.compile("[\ufffe\x02](?:\r?\n)?")
_LINE_END_HYPHEN = re.compile(r"[-\u2010\xad](?<=[^\W\d].) ?\r?\n(?=[^\W\d])")
_LAST_WORD = re.compile(r"\w*$")
_FIRST_WORD = re.compile(r"\w*")
ACCENTS = dict(zip("`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304"
                   "\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True))  # fmt: skip
"""Each accent that stands alone, with the combining mark for it."""
_LOOSE_ACCENT = re.compile("¨[aeiouıAOU]|´[aeiouıE]|ˆ[aeiouı]|˜[anoN]|ˇ[cersznCSZ]")


def accented(letter: str, accent: str) -> str:
    """TeX puts an accent over an i that has no dot."""
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + ACCENTS[accent])


def whole_words(text: str) -> str:
    """Undo typesetting: ligatures, accents set as characters, and hyphens at line ends."""
    text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = _CALIBRI_LIGATURE.sub(lambda match: _CALIBRI[match[0]], text)
    text = _LOOSE_ACCENT.sub(lambda match: accented(match[0][1], match[0][0]), text)
    text = _LINE_END_HYPHEN.sub("\ufffe", text)

    def join(mark: re.Match[str]) -> str:
        before = _LAST_WORD.findall(text[max(0, mark.start() - 30) : mark.start()])[0]
        after = _FIRST_WORD.findall(text[mark.end() : mark.end() + 30])[0]
        starts_a_word = after[:1].isdigit() or (after.istitle() and not before.isupper())
        return "-" if starts_a_word or f"{before}-{after}" in text else ""

    return _HYPHEN_MARK.sub(join, text)
