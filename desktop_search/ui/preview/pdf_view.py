"""A PDF's pages, with the matches painted over them."""

from bisect import bisect_right

from PySide6.QtCore import QMargins, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPalette, QPen, QResizeEvent
from PySide6.QtPdfWidgets import QPdfView
from PySide6.QtWidgets import QApplication, QFrame

from desktop_search.ui.preview.originals import Pdf
from desktop_search.ui.preview.pdf_marks import Mark
from desktop_search.ui.theme import colours

MARGIN = 10


class PagesView(QPdfView):
    """QPdfSearchModel finds one string, so the marks of every word form are painted here.

    A view serves one document: given another, QPdfView may still show a page of the last.
    """

    marks_wanted = Signal(object)
    """These pages have come into sight."""

    def __init__(self, pdf: Pdf) -> None:
        super().__init__()
        self.setAccessibleName("Pages of the document")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setPageMode(QPdfView.PageMode.MultiPage)
        self.setZoomMode(QPdfView.ZoomMode.FitToWidth)
        self.setDocumentMargins(QMargins(MARGIN, MARGIN, MARGIN, MARGIN))
        self.setPageSpacing(MARGIN)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.pdf = pdf
        self.marks: dict[int, tuple[Mark, ...]] = {}
        self._asked: list[int] = []
        self._current: int | None = None
        self._pages: list[QRectF] = []
        pdf.document.setParent(self)
        self.setDocument(pdf.document)
        self._lay_out()
        self.reset()

    def reset(self) -> None:
        """Forget the marks, and take the theme's colours."""
        self.marks, self._asked, self._current = {}, [], None
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.Dark, colours().line)  # The space around the pages.
        self.setPalette(palette)
        self.viewport().update()

    def add_marks(self, marks: dict[int, tuple[Mark, ...]]) -> None:
        self.marks |= marks
        self.viewport().update()

    def go_to(self, page: int, match: int) -> bool:
        """Scroll to a match, or to its page if it has no mark. Returns whether it has one."""
        self._current = match
        self.viewport().update()
        bar, height = self.verticalScrollBar(), self.viewport().height()
        for mark in self.marks.get(page, ()):
            if mark.match.number == match:
                top = self.boxes(page, mark)[0].top()
                if not height / 10 < top < height * 4 / 5:
                    bar.setValue(round(bar.value() + top - height / 3))
                return True
        bar.setValue(round(self._pages[page].top()) - MARGIN)
        return False

    def boxes(self, page: int, mark: Mark) -> list[QRectF]:
        """Where a mark is in the viewport."""
        scale = self._pages[page].width() / self.pdf.sizes[page].width()
        corner = self._pages[page].topLeft() - QPointF(0, self.verticalScrollBar().value())
        return [QRectF(corner + box.topLeft() * scale, box.size() * scale) for box in mark.boxes]

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        top = self.verticalScrollBar().value()
        first, last = (self._page_at(y) for y in (top, top + self.viewport().height()))
        in_sight = range(first, last + 1)
        unmarked = [page for page in in_sight if page not in self.marks]
        if unmarked and unmarked != self._asked:
            self._asked = unmarked
            self.marks_wanted.emit(unmarked)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for page in in_sight:
                for mark in self.marks.get(page, ()):
                    colour = QColor(colours().term(mark.match.term_index).fill)
                    is_current = mark.match.number == self._current
                    painter.setPen(QPen(colour.darker(120), 2) if is_current else Qt.PenStyle.NoPen)
                    colour.setAlphaF(0.3)
                    painter.setBrush(colour)
                    for box in self.boxes(page, mark):
                        painter.drawRoundedRect(box.adjusted(-2, -2.5, 2, 2.5), 3, 3)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Keep the same line in sight, although every page changes its height."""
        bar = self.verticalScrollBar()
        top = bar.value() and bar.value() + event.oldSize().height() / 3
        page = self._page_at(top)
        old = self._pages
        super().resizeEvent(event)
        self._lay_out()
        if top:
            share = (top - old[page].top()) / max(old[page].height(), 1)
            line = self._pages[page].top() + share * self._pages[page].height()
            bar.setValue(round(line - event.size().height() / 3))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar = self.verticalScrollBar()
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            bar.setValue(bar.maximum() if event.key() == Qt.Key.Key_End else 0)
        else:
            super().keyPressEvent(event)

    def _page_at(self, y: float) -> int:
        return max(bisect_right(self._pages, y, key=QRectF.top) - 1, 0)

    def _lay_out(self) -> None:
        """QPdfView does not tell where its pages are, so this rounds exactly as it does."""
        pixels_per_point = QApplication.primaryScreen().logicalDotsPerInch() / 72
        width = self.viewport().width() - 2 * MARGIN
        top = MARGIN
        self._pages = []
        for points in self.pdf.sizes:
            size = (points * pixels_per_point).toSize()
            height = int(size.height() * (width / max(size.width(), 1)) + 0.5)
            self._pages.append(QRectF(MARGIN, top, width, height))
            top += height + MARGIN
