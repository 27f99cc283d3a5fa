"""The text between two points of a PDF, or the word at one. It runs off the GUI thread."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from desktop_search.ui.desktop.originals import Pdf
from desktop_search.ui.look.offsets import displayable
from desktop_search.ui.preview.pdf_highlights import by_line

_WORD = re.compile(r"\w+(?:[-./@'’\ufffe]\w+)*")
"""A reference such as HP-2291/7 is one word, and so is an address."""


class Spot(NamedTuple):
    """A place in a PDF, in points from its page's top left corner. Spots sort in reading order."""

    page: int
    y: float
    x: float


@dataclass(frozen=True, slots=True)
class Selection:
    text: str = ""
    boxes: dict[int, tuple[QRectF, ...]] = field(default_factory=dict)


def selection_between(pdf: Pdf, one: Spot, other: Spot) -> Selection:
    first, last = sorted((one, other))
    texts, boxes = [], {}
    for page in range(first.page, last.page + 1):
        part = pdf.document.getAllText(page)
        lines = by_line(shape.boundingRect() for shape in part.bounds())
        if lines and page in (first.page, last.page):
            start = first if page == first.page else Spot(page, lines[0].center().y(), 0)
            end = (
                last if page == last.page else Spot(page, lines[-1].center().y(), lines[-1].right())
            )
            part = pdf.document.getSelection(page, _on_text(start, lines), _on_text(end, lines))
        texts.append(part.text().replace("\r\n", "\n").replace("\ufffe", ""))
        boxes[page] = by_line(shape.boundingRect() for shape in part.bounds())
    return Selection(displayable("\n".join(texts)), boxes)


def word_at(pdf: Pdf, spot: Spot) -> Selection:
    whole = pdf.document.getAllText(spot.page)
    lines = by_line(shape.boundingRect() for shape in whole.bounds())
    point = QPointF(spot.x, spot.y)
    if not (line := next((x for x in lines if x.adjusted(-2, -2, 2, 2).contains(point)), None)):
        return Selection()
    # Qt tells which characters lie between two points, but not which is at one.
    is_left = spot.x < line.center().x()
    far = QPointF(line.right() if is_left else line.left(), line.center().y())
    between = pdf.document.getSelection(spot.page, _on_text(spot, lines), far)
    at = between.startIndex() if is_left else between.endIndex()
    if not (word := next((w for w in _WORD.finditer(whole.text()) if w.end() >= at), None)):
        return Selection()
    bounds = pdf.document.getSelectionAtIndex(spot.page, word.start(), len(word[0])).bounds()
    boxes = by_line(shape.boundingRect() for shape in bounds)
    return Selection(word[0].replace("\ufffe", ""), {spot.page: boxes})


def _on_text(spot: Spot, lines: tuple[QRectF, ...]) -> QPointF:
    """The nearest point on a line of text, since Qt selects nothing from a margin."""

    def distance(line: QRectF) -> tuple[float, float]:
        down = max(line.top() - spot.y, spot.y - line.bottom(), 0)
        return down, max(line.left() - spot.x, spot.x - line.right(), 0)

    line = min(lines, key=distance)
    above, below = spot.y < line.top() - line.height(), spot.y > line.bottom() + line.height()
    x = line.left() if above else line.right() if below else spot.x
    return QPointF(min(max(x, line.left()), line.right()), line.center().y())
