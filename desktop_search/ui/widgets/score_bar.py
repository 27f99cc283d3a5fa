"""The stacked bar: a score as its parts, each term in its colour."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from desktop_search.ranking.part_kinds import EXTRAS, PartKind
from desktop_search.ranking.parts import ScorePart
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import draw_text, fill_rounded, text_width
from desktop_search.ui.look.theme import colours


@dataclass(frozen=True, slots=True)
class BarSection:
    name: str
    term_index: int | None
    """None for an extra."""
    score: float


def bar_sections(parts: Sequence[ScorePart]) -> list[BarSection]:
    """One for each term in the content, with its expansions, then one for each kind of extra."""
    terms: dict[int | None, list[ScorePart]] = {}
    extras: dict[PartKind, float] = {}
    for part in parts:
        if part.label.kind is PartKind.CONTENT:
            terms.setdefault(part.label.term_index, []).append(part)
        else:
            extras[part.label.kind] = extras.get(part.label.kind, 0) + part.score
    sections = [
        BarSection(max(group, key=lambda p: p.score).label.term, index, sum(p.score for p in group))
        for index, group in sorted(terms.items(), key=lambda item: item[0] or 0)
    ]
    sections += [BarSection(EXTRAS[kind].short, None, score) for kind, score in extras.items()]
    return [section for section in sections if section.score > 0]


def draw_bar(
    painter: QPainter, box: QRectF, parts: Sequence[ScorePart], full_score: float
) -> float:
    """Draw in the painter's font, with `full_score` as wide as the box. Returns the width used."""
    font, palette = painter.font(), colours()
    left, inset = box.left(), box.height() / 3
    for section in bar_sections(parts):
        width = box.width() * section.score / full_score
        shade = palette.term(section.term_index)
        piece = QRectF(
            round(left), box.top(), max(round(left + width) - round(left) - 2, 1), box.height()
        )
        fill_rounded(painter, piece, box.height() / 5, shade.fill)
        room, name = piece.adjusted(inset, 0, -inset / 2, 0), one_line(section.name)
        number = f"{section.score:.{1 if full_score >= 3 else 2}f}"
        # A name cut short still tells terms apart for someone who cannot tell their colours.
        for text, needed in ((f"{name} {number}",) * 2, (name, name), (name, f"{name[:3]}…")):
            if text_width(font, needed) <= room.width():
                draw_text(painter, room, text, shade.on_fill)
                break
        left += width
    return left - box.left()
