"""A PDF's pages, with the matches painted over them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import accumulate
from statistics import median

from PySide6.QtCore import QMargins, QPointF, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QShowEvent,
    QWheelEvent,
)
from PySide6.QtPdfWidgets import QPdfView
from PySide6.QtWidgets import QApplication, QFrame, QMenu

from desktop_search.ui.desktop.originals import Pdf
from desktop_search.ui.look.theme import colours
from desktop_search.ui.preview.pdf_highlights import PdfHighlight
from desktop_search.ui.preview.pdf_selection import Selection, Spot, selection_between, word_at

MARGIN = 10
ZOOM_STEP = 1.25
_WHEEL_NOTCH = 120


class PagesView(QPdfView):
    """QPdfSearchModel finds one string, so the matches of every word form are painted here.

    A view serves one document: given another, QPdfView may still show a page of the last.
    """

    highlights_wanted = Signal(object)
    """These pages have come into sight."""
    zoom_wanted = Signal(int)
    selection_wanted = Signal(object)
    """A job that finds what the user has selected."""

    def __init__(self, pdf: Pdf) -> None:
        super().__init__()
        self.setAccessibleName("Pages of the document")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setPageMode(QPdfView.PageMode.MultiPage)
        self.setZoomMode(QPdfView.ZoomMode.FitToWidth)
        self.setDocumentMargins(QMargins(MARGIN, MARGIN, MARGIN, MARGIN))
        self.setPageSpacing(MARGIN)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.pdf = pdf
        self.highlights: dict[int, tuple[PdfHighlight, ...]] = {}
        self._asked: list[int] = []
        self._current: int | None = None
        self._pixels: dict[tuple[float, float], QSize] = {}
        self._tops: list[int] = []
        self._width = 0
        self._steps = 0
        self._turned = 0
        self._anchor: Spot | None = None
        self.selection = Selection()
        self.viewport().setCursor(Qt.CursorShape.IBeamCursor)
        pdf.document.setParent(self)
        self._lay_out()
        self.reset()

    def reset(self) -> None:
        """Forget the highlights, and take the theme's colours."""
        self.highlights, self._asked, self._current = {}, [], None
        palette = self.palette()
        palette.setColor(QPalette.ColorRole.Dark, colours().line)  # The space around the pages.
        self.setPalette(palette)
        self.viewport().update()

    def add_highlights(self, highlights: dict[int, tuple[PdfHighlight, ...]]) -> None:
        self.highlights |= highlights
        self.viewport().update()

    def show_selection(self, selection: Selection) -> None:
        self.selection = selection
        self.viewport().update()

    def copy(self) -> None:
        if self.selection.text:
            QGuiApplication.clipboard().setText(self.selection.text)

    def select_page(self) -> None:
        page = self._spot(QPointF(self.viewport().rect().center())).page
        width, height = self.pdf.sizes[page]
        self._select(Spot(page, 0, 0), Spot(page, height, width))

    def _select(self, one: Spot, other: Spot) -> None:
        self.selection_wanted.emit(partial(selection_between, self.pdf, one, other))

    def set_zoom(self, steps: int) -> None:
        """At 0, each page is as wide as the view."""
        with self._place_kept(self.viewport().size()):
            self._steps = steps
            self._scale()

    def go_to(self, page: int, match: int) -> bool:
        """Scroll to a match, or to its page if it has no highlight. Returns whether it has one."""
        self._current = match
        self.viewport().update()
        down, across = self.verticalScrollBar(), self.horizontalScrollBar()
        width, height = self.viewport().width(), self.viewport().height()
        for highlight in self.highlights.get(page, ()):
            if highlight.match.number == match:
                box = self.boxes(page, highlight)[0]
                if not height / 10 < box.top() < height * 4 / 5:
                    down.setValue(round(down.value() + box.top() - height / 3))
                if box.left() < 0 or box.right() > width:
                    across.setValue(round(across.value() + box.center().x() - width / 2))
                return True
        down.setValue(self._tops[page] - MARGIN)
        return False

    def boxes(self, page: int, highlight: PdfHighlight) -> list[QRectF]:
        """Where a highlight is in the viewport."""
        return self._in_viewport(page, highlight.boxes)

    def _in_viewport(self, page: int, boxes: Iterable[QRectF]) -> list[QRectF]:
        scale = self._page(page).width() / self.pdf.sizes[page][0]
        corner = self._page(page).topLeft() - self._scrolled
        return [QRectF(corner + box.topLeft() * scale, box.size() * scale) for box in boxes]

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        top = self.verticalScrollBar().value()
        first, last = (self._page_at(y) for y in (top, top + self.viewport().height()))
        in_sight = range(first, last + 1)
        unmarked = [page for page in in_sight if page not in self.highlights]
        if unmarked and unmarked != self._asked:
            self._asked = unmarked
            self.highlights_wanted.emit(unmarked)
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            selected = QColor(colours().accent)
            selected.setAlphaF(0.35)
            for page in in_sight:
                for box in self._in_viewport(page, self.selection.boxes.get(page, ())):
                    painter.fillRect(box.adjusted(0, -2, 0, 2), selected)
                for highlight in self.highlights.get(page, ()):
                    highlight.paint(painter, self.boxes(page, highlight), self._current)

    def showEvent(self, event: QShowEvent) -> None:
        """Set the document late: QPdfView lays out all its pages again at every change."""
        self.setDocument(self.pdf.document)

    def resizeEvent(self, event: QResizeEvent) -> None:
        with self._place_kept(event.oldSize()):
            super().resizeEvent(event)
            self._scale()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._anchor = self._spot(event.position())
            self._select(self._anchor, self._anchor)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._anchor = None
            self.selection_wanted.emit(partial(word_at, self.pdf, self._spot(event.position())))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._anchor and event.buttons() & Qt.MouseButton.LeftButton:
            y, bar = round(event.position().y()), self.verticalScrollBar()
            bar.setValue(bar.value() + min(y, 0) + max(y - self.viewport().height(), 0))
            self._select(self._anchor, self._spot(event.position()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy", self.copy).setEnabled(bool(self.selection.text))
        menu.addAction("Select this page", self.select_page)
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        bar = self.verticalScrollBar()
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            bar.setValue(bar.maximum() if event.key() == Qt.Key.Key_End else 0)
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.matches(QKeySequence.StandardKey.SelectAll):
            self.select_page()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._turned += event.angleDelta().y()  # A touchpad sends fractions of a notch.
            if notches := int(self._turned / _WHEEL_NOTCH):
                self._turned = 0
                self.zoom_wanted.emit(notches)
        else:
            super().wheelEvent(event)

    @property
    def _scrolled(self) -> QPointF:
        return QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    @contextmanager
    def _place_kept(self, room: QSize) -> Iterator[None]:
        """Keep the same line in sight, although every page changes its size."""
        scrolled = self._scrolled
        spot = scrolled + QPointF(room.width() / 2, room.height() / 3)
        page = self._page_at(spot.y())
        old = self._page(page)
        yield
        self._lay_out()
        new, room = self._page(page), self.viewport().size()
        spot = new.topLeft() + (spot - old.topLeft()) * (new.width() / max(old.width(), 1))
        self.horizontalScrollBar().setValue(round(spot.x() - room.width() / 2))
        if scrolled.y():
            self.verticalScrollBar().setValue(round(spot.y() - room.height() / 3))

    def _spot(self, position: QPointF) -> Spot:
        page = self._page_at((position := position + self._scrolled).y())
        box = self._page(page)
        point = (position - box.topLeft()) * (self.pdf.sizes[page][0] / box.width())
        return Spot(page, point.y(), point.x())

    def _page_at(self, y: float) -> int:
        return max(bisect_right(self._tops, y) - 1, 0)

    def _scale(self) -> None:
        if self._steps:
            usual = median(width for width, _ in self.pdf.sizes) * _pixels_per_point()
            fitted = max(self.viewport().width() - 2 * MARGIN, 1) / max(usual, 1)
            self.setZoomFactor(fitted * ZOOM_STEP**self._steps)
        self.setZoomMode(QPdfView.ZoomMode.Custom if self._steps else QPdfView.ZoomMode.FitToWidth)

    def _page(self, number: int) -> QRectF:
        size = self._pixels[self.pdf.sizes[number]]
        return QRectF(QPointF((self._width - size.width()) // 2, self._tops[number]), size)

    def _lay_out(self) -> None:
        """QPdfView does not tell where its pages are, so this rounds exactly as it does."""
        room = self.viewport().width()
        for points in set(self.pdf.sizes):
            natural = QSizeF(*points) * _pixels_per_point()
            if self._steps:
                self._pixels[points] = (natural * self.zoomFactor()).toSize()
            else:
                size = natural.toSize()
                self._pixels[points] = size * ((room - 2 * MARGIN) / max(size.width(), 1))
        self._width = max(room, *(size.width() + 2 * MARGIN for size in self._pixels.values()))
        steps = {points: size.height() + MARGIN for points, size in self._pixels.items()}
        self._tops = list(accumulate(map(steps.__getitem__, self.pdf.sizes[:-1]), initial=MARGIN))


def _pixels_per_point() -> float:
    return QApplication.primaryScreen().logicalDotsPerInch() / 72
