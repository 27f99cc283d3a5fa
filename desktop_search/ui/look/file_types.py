"""How each kind of document is named and coloured."""

import os
from typing import NamedTuple

from desktop_search.common.documents import Kind
from desktop_search.search.results import DocumentInfo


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
    return (
        extension
        if named and document.kind not in (Kind.MAIL, Kind.FOLDER)
        else KINDS[document.kind].badge
    )
