"""How each kind of document is named and coloured."""

import os
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPixmap

from desktop_search.common.documents import Kind
from desktop_search.search.results import DocumentInfo
from desktop_search.ui.look.painting import CENTRE, draw_text, fill_rounded, text_width
from desktop_search.ui.look.theme import Colours, mix, scaled


class KindLook(NamedTuple):
    chip: str
    badge: str
    colour: str


KINDS = {
    Kind.PDF: KindLook("PDF", "PDF", "#d92d20"),
    Kind.DOCUMENT: KindLook("Documents", "DOC", "#2563eb"),
    Kind.MAIL: KindLook("Mail", "MAIL", "#7048e8"),
    Kind.SPREADSHEET: KindLook("Sheets", "XLS", "#0b7f4f"),
    Kind.PRESENTATION: KindLook("Slides", "PPT", "#c4460d"),
    Kind.TEXT: KindLook("Text", "TXT", "#566176"),
    Kind.WEB: KindLook("Web", "WEB", "#0e7490"),
    Kind.IMAGE: KindLook("Images", "IMG", "#c11574"),
    Kind.AUDIO: KindLook("Audio", "AUD", "#9333ea"),
    Kind.VIDEO: KindLook("Video", "VID", "#9f1239"),
    Kind.ARCHIVE: KindLook("Archives", "ZIP", "#92600a"),
    Kind.FOLDER: KindLook("Folders", "DIR", "#475467"),
    Kind.OTHER: KindLook("Other", "FILE", "#667085"),
}


def badge_text(document: DocumentInfo) -> str:
    """The extension, where the name has a short one. A message's subject has none."""
    extension = os.path.splitext(document.name)[1][1:].upper()
    named = extension.isalnum() and extension[0].isalpha() and len(extension) <= 4
    has_none = document.kind in (Kind.MAIL, Kind.FOLDER)
    return extension if named and not has_none else KINDS[document.kind].badge


@lru_cache(maxsize=128)
def badge(text: str, colour: str, side: int, font: QFont, ratio: float, c: Colours) -> QPixmap:
    """A square in a kind's colour. One with a text is pale, so that the matches stand out."""
    pixmap, box = QPixmap(round(side * ratio), round(side * ratio)), QRectF(0, 0, side, side)
    pixmap.setDevicePixelRatio(ratio)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        shade = QColor(colour)
        fill = mix(c.base, shade, 0.3 if c.dark else 0.13) if text else shade
        fill_rounded(painter, box, side / 5, fill)
        painter.setFont(scaled(font, min(0.8, 0.78 * side / (text_width(font, text) or 1)), True))
        draw_text(painter, box, text, mix(shade, c.text, 0.6 if c.dark else 0.15), CENTRE)
    return pixmap
