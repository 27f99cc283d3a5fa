"""Marking on a PDF's page, or on a picture, the matches that the index found in its text."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from desktop_search.analysis.folding import fold_with_offsets
from desktop_search.common.documents import WordBox
from desktop_search.ui.desktop.originals import Pdf
from desktop_search.ui.look.theme import colours
from desktop_search.ui.preview.passages import Match, Passage

MAX_PER_PAGE = 300
"""Qt parses the page again for each one."""


@dataclass(frozen=True, slots=True)
class PdfHighlight:
    match: Match
    boxes: tuple[QRectF, ...]
    """From the top left corner, in points, or in shares of a picture's width and height."""

    def paint(self, painter: QPainter, boxes: Iterable[QRectF], current: int | None) -> None:
        colour = QColor(colours().term(self.match.term_index).fill)
        is_current = self.match.number == current
        painter.setPen(QPen(colour.darker(120), 2) if is_current else Qt.PenStyle.NoPen)
        colour.setAlphaF(0.3)
        painter.setBrush(colour)
        for box in boxes:
            painter.drawRoundedRect(box.adjusted(-1.5, -2, 1.5, 2), 3, 3)


def highlights_on(
    pdf: Pdf | None, page: int, passage: Passage, seen: Sequence[WordBox]
) -> tuple[PdfHighlight, ...]:
    """The third "boilers" in the page's indexed text is the third one on the page.

    The two texts differ in spaces, hyphens and ligatures, so only bare letters are compared.
    The words that OCR has `seen` follow the typed ones, as they do in the indexed text.
    """
    if not passage.matches:
        return ()
    indexed, indexed_at = fold_with_offsets(passage.text)
    printed, printed_at = fold_with_offsets(pdf.document.getAllText(page).text() if pdf else "")
    folded = [fold_with_offsets(word.text)[0] for word in seen]
    seen_at = [word for word, letters in zip(seen, folded, strict=True) for _ in letters]
    typed, printed = len(printed), printed + "".join(folded)
    size = pdf.sizes[page] if pdf else (1, 1)
    highlights = []
    for match in passage.matches[:MAX_PER_PAGE]:
        low, high = (bisect_left(indexed_at, at - passage.start) for at in (match.start, match.end))
        word = indexed[low:high]
        starts = [each.start() for each in re.finditer(re.escape(word), printed)]
        turn = indexed.count(word, 0, low)
        if not word or turn >= len(starts):
            continue
        start, end = starts[turn], starts[turn] + len(word)
        if pdf and end <= typed:
            first, last = printed_at[start], printed_at[end - 1]
            bounds = pdf.document.getSelectionAtIndex(page, first, last - first + 1).bounds()
            boxes = by_line(shape.boundingRect() for shape in bounds)
        else:
            words = dict.fromkeys(seen_at[max(start - typed, 0) : end - typed])
            boxes = by_line(_rectangle(each, *size) for each in words)
        highlights.append(PdfHighlight(match, boxes))
    return tuple(highlight for highlight in highlights if highlight.boxes)


def _rectangle(word: WordBox, width: float, height: float) -> QRectF:
    across, down = word.right - word.left, word.bottom - word.top
    return QRectF(word.left * width, word.top * height, across * width, down * height)


def by_line(boxes: Iterable[QRectF]) -> tuple[QRectF, ...]:
    """Browsers and Qt place each letter alone, and an outline around each would hide the word."""
    lines: list[QRectF] = []
    for box in boxes:
        if lines and box.top() < lines[-1].bottom() and lines[-1].top() < box.bottom():
            lines[-1] = lines[-1].united(box)
        else:
            lines.append(box)
    return tuple(lines)
