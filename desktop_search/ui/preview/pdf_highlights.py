"""Finding on a PDF's page the matches that the index found in its text."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QRectF

from desktop_search.analysis.folding import fold_with_offsets
from desktop_search.ui.desktop.originals import Pdf
from desktop_search.ui.preview.passages import Match, Passage

MAX_PER_PAGE = 300
"""Qt parses the page again for each one."""


@dataclass(frozen=True, slots=True)
class PdfHighlight:
    match: Match
    boxes: tuple[QRectF, ...]
    """In points from the page's top left corner: one for each line that it is on."""


def highlights_on(pdf: Pdf, page: int, passage: Passage) -> tuple[PdfHighlight, ...]:
    """The third "boilers" in the page's indexed text is the third one on the page.

    The two texts differ in spaces, hyphens and ligatures, so only bare letters are compared.
    A scan has no letters on the page, and so gets no highlights.
    """
    if not passage.matches:
        return ()
    indexed, indexed_at = fold_with_offsets(passage.text)
    printed, printed_at = fold_with_offsets(pdf.document.getAllText(page).text())
    highlights = []
    for match in passage.matches[:MAX_PER_PAGE]:
        low, high = (bisect_left(indexed_at, at - passage.start) for at in (match.start, match.end))
        word = indexed[low:high]
        starts = [each.start() for each in re.finditer(re.escape(word), printed)]
        turn = indexed.count(word, 0, low)
        if word and turn < len(starts):
            first, last = printed_at[starts[turn]], printed_at[starts[turn] + len(word) - 1]
            bounds = pdf.document.getSelectionAtIndex(page, first, last - first + 1).bounds()
            highlights.append(
                PdfHighlight(match, by_line(shape.boundingRect() for shape in bounds))
            )
    return tuple(highlight for highlight in highlights if highlight.boxes)


def by_line(boxes: Iterable[QRectF]) -> tuple[QRectF, ...]:
    """Browsers and Qt place each letter alone, and an outline around each would hide the word."""
    lines: list[QRectF] = []
    for box in boxes:
        if lines and box.top() < lines[-1].bottom() and lines[-1].top() < box.bottom():
            lines[-1] = lines[-1].united(box)
        else:
            lines.append(box)
    return tuple(lines)
