"""What either engine makes of one picture."""

from collections.abc import Sequence
from typing import NamedTuple

from desktop_search.common.documents import WordBox


class PageText(NamedTuple):
    text: str = ""
    words: Sequence[WordBox] = ()
    has_unread: bool = False
    """Some of its lines could not be read, and are left out."""


def word_box(text: str, corners: Sequence[complex], size: tuple[int, int]) -> WordBox:
    """The upright box around points, given as x + yj in the pixels of a picture of this size."""
    xs, ys = [at.real / size[0] for at in corners], [at.imag / size[1] for at in corners]
    return WordBox(text, min(xs), min(ys), max(xs), max(ys))
