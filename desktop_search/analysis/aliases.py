"""Extra keys for what folding drops: the sign of a hashtag, emoji, and the dots of an umlaut.

An alias shares a word's position, so it adds no length. Its spelling starts with a character that
no folded word has, and lexicons leave it out, so only a search that asks for an alias finds it.
"""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis.folding import MAX_WORD, fold
from desktop_search.analysis.keys import ALIAS
from desktop_search.analysis.subwords import subword_spans, subwords

Numbers = NDArray[np.int32]
Batch = tuple[list[str], NDArray[np.integer], NDArray[np.integer], int]
"""Spellings, each occurrence's spelling number and position, and the span of their keys."""

HASHTAG = re.compile(r"#(?<![\w&#/]#)(?=[^\W_])")
UMLAUT_MARK = "¨"
_DIGRAPHS = {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"}

# Unicode's blocks of pictures, without the letters and digits among them.
_PICTURE = (
    "[\u231a-\u23ff\u25aa-\u266e\u2670-\u2775\u2794-\u27bf\u2b00-\u2b5f"
    "\U0001f000-\U0001f0ff\U0001f1e6-\U0001f1ff\U0001f300-\U0001faff]"
)
_STYLE = "[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]"  # presentation and skin tone
_FLAG_HALF = "[\U0001f1e6-\U0001f1ff]"
EMOJI = re.compile(f"{_PICTURE}(?:(?<={_FLAG_HALF}){_FLAG_HALF})?(?:{_STYLE}|\u200d{_PICTURE})*")

_UMLAUT = re.compile("[äöüøåÄÖÜØÅ\u0308\u030a]")
_TO_DIGRAPHS = str.maketrans(_DIGRAPHS)


def emoji_alias(emoji: str) -> str:
    return emoji[0] + re.sub(_STYLE, "", emoji[1:MAX_WORD])


def with_digraphs(word: str) -> str:
    """Folded, but with mueller for Müller."""
    return fold(unicodedata.normalize("NFC", word).lower().translate(_TO_DIGRAPHS))


def umlaut_aliases(word: str) -> list[str]:
    """For the word, and for each of its subwords."""
    if not _UMLAUT.search(word):
        return []
    word = word[:MAX_WORD]
    pieces = [word, *(word[a:b] for a, b in subword_spans(word))] if subwords(word) else [word]
    spellings = (with_digraphs(each) for each in pieces if with_digraphs(each) != fold(each))
    return [UMLAUT_MARK + spelling for spelling in dict.fromkeys(spellings)]


def find_emoji(text: str, offset: int) -> list[tuple[int, str]]:
    """Each emoji, after its offset plus `offset`."""
    # Most text has none, which its UTF-8 shows many times as fast as the pattern does.
    data = b"" if text.isascii() else text.encode(errors="replace")
    if b"\xf0" not in data and not re.search(rb"\xe2[\x8c-\xad]", data):
        return []
    return [(offset + match.start(), match[0]) for match in EMOJI.finditer(text)]


def emoji_aliases(
    emoji: list[tuple[int, str]], offsets: Numbers, text_offsets: Numbers, bounds: Numbers
) -> Batch:
    """One batch. An emoji takes the position of the word before it, or else of its text's first.

    The emoji are from joined texts, which start at `text_offsets` and at the positions in `bounds`.
    """
    starts = np.array([start for start, _ in emoji], np.int32)
    texts = text_offsets.searchsorted(starts, "right") - 1
    positions = np.maximum(offsets.searchsorted(starts) - 1, bounds[texts])
    stops = bounds[texts + 1]
    placed = {
        (emoji_alias(picture), position): None
        for (_, picture), position, stop in zip(emoji, positions.tolist(), stops, strict=True)
        if position < stop
    }
    positions = np.array([position for _, position in placed], np.int32)
    return [alias for alias, _ in placed], np.arange(len(placed), dtype=np.int32), positions, ALIAS
