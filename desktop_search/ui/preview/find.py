"""Find in the preview: the text to find, and the box that it is typed in."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from desktop_search.analysis.folding import fold_with_offsets
from desktop_search.search.results import Highlight, Piece
from desktop_search.ui.widgets.controls import is_enter

MAX_FOUND = 10_000
_APOSTROPHES = "'’‘"


def _pattern(wanted: str) -> str:
    """As in a search, `checkin` and `check in` find "check-in", and `dont` finds "don’t"."""
    folded, pattern = " ".join(fold_with_offsets(wanted, separators=True)[0].split()), ""
    for character, following in zip(folded, f"{folded[1:]} ", strict=False):
        if character in " -":
            pattern += r"[\s\-‐‑]+" if pattern else "-"
        else:
            pattern += f"[{_APOSTROPHES}]" if character in _APOSTROPHES else re.escape(character)
        if character.isalpha() and following.isalpha():
            pattern += rf"[\-‐‑{_APOSTROPHES}]?"
    return pattern or "(?!)"


def with_text_found(pieces: Sequence[Piece], wanted: str) -> list[Piece]:
    """The pieces of a whole document, highlighting each occurrence of `wanted`."""
    text, origins = fold_with_offsets("".join(piece.text for piece in pieces), separators=True)
    offsets = [piece.offset for piece in pieces]
    highlights: list[list[Highlight]] = [[] for _ in pieces]
    for match in islice(re.finditer(_pattern(wanted), text), MAX_FOUND):
        start, end = origins[match.start()], origins[match.end() - 1] + 1
        at = bisect_right(offsets, start) - 1
        found, here = Highlight(start - offsets[at], end - offsets[at], 0), highlights[at]
        if not here or here[-1].end <= found.start:  # `s` would find ß twice.
            here.append(found)
    return [
        replace(piece, highlights=tuple(each))
        for piece, each in zip(pieces, highlights, strict=True)
    ]


class FindBox(QLineEdit):
    stepped = Signal(int)
    closed = Signal()

    def __init__(self) -> None:
        super().__init__(placeholderText="Find in this document")
        self.setAccessibleName("Find in this document")

    def event(self, event: QEvent) -> bool:
        """Esc closes the box. The window's own shortcut would take it first."""
        is_override = event.type() == QEvent.Type.ShortcutOverride
        if is_override and isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape:
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        elif is_enter(event):
            self.stepped.emit(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        else:
            super().keyPressEvent(event)
