"""A picture, shrunk to fit, with the matches painted over it."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from desktop_search.ui.look.theme import em
from desktop_search.ui.preview.pdf_highlights import PdfHighlight


class PictureView(QWidget):
    def __init__(self, picture: QImage) -> None:
        super().__init__()
        self.setAccessibleName("Picture")
        self.picture = picture
        self.highlights: tuple[PdfHighlight, ...] = ()
        self._current: int | None = None
        self._fitted = QImage()

    def mark(self, highlights: tuple[PdfHighlight, ...], current: int) -> None:
        self.highlights, self._current = highlights, current
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        gap = em(self)
        room = self.rect().adjusted(gap, gap, -gap, -gap)
        size = self.picture.size()
        size.scale(room.size().boundedTo(size), Qt.AspectRatioMode.KeepAspectRatio)
        if size.isEmpty():
            return
        pixels = size * self.devicePixelRatioF()
        if self._fitted.size() != pixels:
            self._fitted = self.picture.scaled(
                pixels, mode=Qt.TransformationMode.SmoothTransformation
            )
        place = QRect(room.topLeft(), size)
        place.moveCenter(room.center())
        with QPainter(self) as painter:
            painter.fillRect(place, Qt.GlobalColor.white)  # Transparent pictures assume white.
            painter.drawImage(place, self._fitted)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            to_view = QTransform(place.width(), 0, 0, place.height(), place.left(), place.top())
            for highlight in self.highlights:
                highlight.paint(painter, map(to_view.mapRect, highlight.boxes), self._current)
