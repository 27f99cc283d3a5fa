"""Find in the preview: the text to find, and the box that it is typed in."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit

from desktop_search.search.results import Highlight, Piece
from desktop_search.ui.widgets.controls import is_enter

MAX_FOUND = 10_000


class _Folding(dict[int, str]):
    """Drops case and accents, one character for one, so that offsets do not change."""

    def __missing__(self, code: int) -> str:
        base = unicodedata.normalize("NFD", chr(code).casefold())
        accented = all(map(unicodedata.combining, base[1:]))
        self[code] = folded = base[0] if accented else chr(code)
        return folded


_FOLDING = _Folding()


def with_text_found(pieces: Sequence[Piece], wanted: str) -> list[Piece]:
    """The pieces of a whole document, highlighting each occurrence of `wanted`."""
    words = unicodedata.normalize("NFC", wanted).translate(_FOLDING).split()
    accents = "[\u0300-\u036f]*"  # Where the text has them as characters of their own.
    pattern = r"\s+".join("".join(re.escape(letter) + accents for letter in word) for word in words)
    text = "".join(piece.text for piece in pieces).translate(_FOLDING)
    offsets = [piece.offset for piece in pieces]
    highlights: list[list[Highlight]] = [[] for _ in pieces]
    for match in islice(re.finditer(pattern, text), MAX_FOUND):
        at = bisect_right(offsets, match.start()) - 1
        highlights[at].append(Highlight(match.start() - offsets[at], match.end() - offsets[at], 0))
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
