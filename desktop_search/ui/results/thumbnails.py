"""Small pictures for the rows of images, decoded off the GUI thread."""

from functools import partial

from cachetools import LRUCache
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage

from desktop_search.common.documents import Kind
from desktop_search.search.results import DocumentInfo
from desktop_search.ui.desktop.originals import COPY_BYTES, has_original, load_picture
from desktop_search.ui.engine.background import JobThread

PIXELS = 128
MAX_KEPT = 300
MAX_WAITING = 40
"""About a screenful. Older requests are for rows that have scrolled away."""


class Thumbnails(QObject):
    loaded = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = JobThread(self)
        self._pictures: LRUCache[DocumentInfo, QImage | None] = LRUCache(MAX_KEPT)
        self._waiting: list[DocumentInfo] = []

    def get(self, document: DocumentInfo, load: bool) -> QImage | None:
        """The square thumbnail if it is there. Otherwise, with `load`, this starts to load it."""
        if document.kind is not Kind.IMAGE or not has_original(document):
            return None
        if load and document not in self._pictures and document not in self._waiting:
            self._waiting.append(document)
            if len(self._waiting) > MAX_WAITING:
                self._jobs.cancel(repr(self._waiting.pop(0)))
            keep = partial(self._keep, document)
            self._jobs.run(repr(document), partial(_load, document), keep, lambda _: keep(None))
        return self._pictures.get(document)

    def close(self) -> None:
        self._jobs.close()

    def _keep(self, document: DocumentInfo, picture: QImage | None) -> None:
        self._waiting.remove(document)
        self._pictures[document] = picture
        self.loaded.emit()


def _load(document: DocumentInfo) -> QImage | None:
    if document.address.member and document.address.path.stat().st_size > COPY_BYTES:
        return None  # Each picture would need another pass over the mailbox or archive.
    picture = load_picture(document, 2 * PIXELS)
    side = min(picture.width(), picture.height())
    square = picture.copy((picture.width() - side) // 2, (picture.height() - side) // 2, side, side)
    return square.scaled(PIXELS, PIXELS, mode=Qt.TransformationMode.SmoothTransformation)
