"""Loads a document in the background, shows it in the fitting view, and moves between matches."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from desktop_search.search.results import DocumentInfo
from desktop_search.ui.desktop.originals import Pdf, has_original, load_original
from desktop_search.ui.engine.background import JobSlot, JobThread, Runner
from desktop_search.ui.preview.content import Content, LocatedMatch, Request, load_content
from desktop_search.ui.preview.grid_view import GridView
from desktop_search.ui.preview.passages import Passage
from desktop_search.ui.preview.pdf_highlights import PdfHighlight
from desktop_search.ui.preview.pdf_selection import Selection
from desktop_search.ui.preview.picture_view import PictureView
from desktop_search.ui.preview.sheets import Sheet, has_columns
from desktop_search.ui.preview.text_view import TextView

if TYPE_CHECKING:
    from desktop_search.search.index import Index
    from desktop_search.ui.preview.pdf_view import PagesView

T = TypeVar("T")

PATIENCE_MS = 250
"""How long a PDF or a picture may take before its text is shown in the meantime."""
MAX_ZOOM = 5
OUTLINE = "preview"
_PARTS = "place", "text", "current", "highlights", "sheet"
"""The runner's channels for the parts of a loaded document."""
PLACE, TEXT, CURRENT, HIGHLIGHTS, SHEET = _PARTS


class Viewer(QStackedWidget):
    changed = Signal()
    """Any of the public attributes has changed."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.content: Content | None = None
        self.place: LocatedMatch | None = None
        self.original: PagesView | PictureView | None = None
        self.failure: str | None = None
        """Why there is no content, or why there are no pages or picture."""
        self.unmarked = False
        """The current match is in the text, but not printed on its page."""
        self.prefers_text = False
        self.zoom = 0
        """Steps by which pages are larger than the width allows."""
        self.text = TextView()
        self.blank = QWidget()
        self.addWidget(self.blank)
        self.addWidget(self.text)
        self.grid = GridView()
        self.addWidget(self.grid)
        self.grid.sheet_wanted.connect(self._turn_to_sheet)
        self._selecting = JobSlot()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._runner = runner
        self._disk = JobThread(self)
        self._original_of: DocumentInfo | None = None
        self._match = 0
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._choose_view)
        self.text.earlier_wanted.connect(self._load_earlier)
        self.text.later_wanted.connect(self._load_later)
        self.text.edge_wanted.connect(self._load_edge)
        self.destroyed.connect(partial(_abandon, runner, self._disk))

    def load(self, request: Request) -> None:
        """Load a document. If its text and matches are unchanged, the scroll position stays."""
        old = self.content
        same = old.outline if old and old.request.subject == request.subject else None
        match = self._match

        def read(index: "Index") -> tuple[Content, LocatedMatch] | None:
            content = load_content(index, request)
            if content.outline == same:
                return None
            first = min(match, content.matches - 1) if same else content.best
            return content, content.place(max(first or 0, 0))

        self._runner.run(OUTLINE, read, self._show_content, self.clear)

    def clear(self, failure: str | None = None) -> None:
        self._runner.cancel(OUTLINE, *_PARTS)
        self._drop_original()
        self.content = self.place = None
        self.failure = failure
        self.text.clear()
        self._choose_view()

    def step(self, by: int) -> None:
        self.go_to(self._match + by)

    def go_to(self, match: int) -> None:
        if (content := self.content) and content.matches:
            self._match = match % content.matches
            self._ask(PLACE, partial(content.place, self._match), self._show_place)

    def prefer_text(self, prefers: bool) -> None:
        self.prefers_text = prefers
        self._choose_view()
        self._reveal()

    def zoom_by(self, steps: int) -> None:
        self.zoom = min(max(self.zoom + steps, 0), MAX_ZOOM)
        if pages := self._pages:
            pages.set_zoom(self.zoom)
        self.changed.emit()

    def recolour(self) -> None:
        if self.place:
            self._restart(self.place)

    def _ask(self, channel: str, job: Callable[[], T], done: Callable[[T], None]) -> None:
        """Failures are ignored: they mean that the document changed, and a reload follows."""
        self._runner.run(channel, lambda _: job(), done, lambda _: None)

    def _show_content(self, loaded: tuple[Content, LocatedMatch] | None) -> None:
        if loaded is None:
            return
        self.content, place = loaded
        document = self.content.outline.document
        if document != self._original_of:
            self._drop_original()
            self._original_of, self.failure = document, None
            if has_original(document):
                self._patience.start()
                self._disk.run(
                    OUTLINE, partial(load_original, document), self._adopt, self._do_without
                )
        self._restart(place)

    def _restart(self, place: LocatedMatch) -> None:
        self._runner.cancel(*_PARTS)
        self.place, self._match, self.unmarked = place, place.match, False
        if pages := self._pages:
            pages.reset()
        self.grid.show_sheet(None)
        self._choose_view()
        if self.content:
            self.text.suit(self.content.outline.document)
        self.text.show_passage(place.passage)
        self._reveal()

    def _drop_original(self) -> None:
        self._disk.cancel(OUTLINE)
        self._selecting.cancel()
        self._patience.stop()
        if self.original:
            self.setCurrentWidget(self.blank)
            self.removeWidget(self.original)
            # A job that is under way may still be reading its pages, so delete it after that.
            gone = self.original
            self._runner.run(f"preview {id(gone)}", lambda _: None, lambda _: gone.deleteLater())
        self.original = self._original_of = None

    def _adopt(self, original: Pdf | QImage) -> None:
        if isinstance(original, QImage):
            self.original = PictureView(original)
        else:
            from desktop_search.ui.preview.pdf_view import PagesView

            self.original = PagesView(original)
            self.original.highlights_wanted.connect(self._load_highlights)
            self.original.zoom_wanted.connect(self.zoom_by)
            self.original.selection_wanted.connect(partial(self._select, self.original))
            if self.zoom:
                self.original.set_zoom(self.zoom)
        self.addWidget(self.original)
        self.setTabOrder(self.text, self.original)
        self._patience.stop()
        self._choose_view()
        self._reveal()

    def _do_without(self, failure: str) -> None:
        self.failure = failure
        self._patience.stop()
        self._choose_view()
        self._reveal()

    @property
    def _pages(self) -> "PagesView | None":
        return None if isinstance(self.original, PictureView) else self.original

    @property
    def page_count(self) -> int:
        return len(pages.pdf.sizes) if (pages := self._pages) else 0

    @property
    def has_text(self) -> bool:
        return bool(self.content and self.content.outline.document.length)

    @property
    def has_grid(self) -> bool:
        is_sheet = self.content is not None and has_columns(self.content.outline)
        return is_sheet and self.has_text and not self.failure

    @property
    def loading(self) -> bool:
        return self._patience.isActive()

    @property
    def idle(self) -> bool:
        return self._disk.idle

    def _choose_view(self) -> None:
        wants_text = self.has_text and self.prefers_text
        if self.original and not wants_text:
            self.setCurrentWidget(self.original)
        elif self.has_grid and not wants_text:
            self.setCurrentWidget(self.grid)
        elif wants_text or (self.has_text and not self.loading):
            self.setCurrentWidget(self.text)
        else:
            self.setCurrentWidget(self.blank)
        self.changed.emit()

    def _show_place(self, place: LocatedMatch) -> None:
        self.place = place
        self._reveal()
        self.changed.emit()

    def _reveal(self) -> None:
        content, place, pages = self.content, self.place, self._pages
        if not (content and place):
            return
        if self.currentWidget() is self.text:
            if content.matches and not self.text.go_to(place.match):
                self.text.show_passage(place.passage)
                self.text.go_to(place.match)
            self.text.ask_for_more()
        elif self.currentWidget() is self.grid:
            if (sheet := self.grid.sheet) and sheet.start <= place.offset < sheet.end:
                self._runner.cancel(SHEET)
                self.grid.go_to(place.match)
            else:
                self._load_sheet(content, place.offset)
        elif isinstance(picture := self.original, PictureView):
            find = partial(content.highlights, None, [0])
            self._ask(CURRENT, find, lambda highlights: picture.mark(highlights[0], place.match))
        elif pages and content.matches and place.page is not None and place.page < self.page_count:
            self._reveal_on_page(content, pages, place.page, place.match)

    def _reveal_on_page(self, content: Content, pages: "PagesView", page: int, match: int) -> None:
        def show(highlights: dict[int, tuple[PdfHighlight, ...]]) -> None:
            pages.add_highlights(highlights)
            self.unmarked = not pages.go_to(page, match)
            self.changed.emit()

        self._ask(CURRENT, partial(content.highlights, pages.pdf, [page]), show)

    def _turn_to_sheet(self, number: int) -> None:
        if content := self.content:
            self._load_sheet(content, content.outline.locations[number][0])

    def _load_sheet(self, content: Content, offset: int) -> None:
        def show(sheet: Sheet) -> None:
            self.grid.show_sheet(sheet, [each.value for _, each in content.outline.locations])
            self.grid.go_to(self._match)
            self.changed.emit()

        self._runner.run(SHEET, lambda _: content.sheet(offset), show, self._do_without)

    def _select(self, pages: "PagesView", job: Callable[[], Selection]) -> None:
        slot = self._selecting
        slot.when_free(
            lambda: slot.run(self._runner, lambda _: job(), pages.show_selection, lambda _: None)
        )

    def _load_highlights(self, wanted: list[int]) -> None:
        if self.content and (pages := self._pages):
            self._ask(
                HIGHLIGHTS,
                partial(self.content.highlights, pages.pdf, wanted),
                pages.add_highlights,
            )

    def _load_earlier(self) -> None:
        if self.content:
            self._ask(
                TEXT, partial(self.content.passages.before, self.text.start), self.text.extend
            )

    def _load_later(self) -> None:
        if self.content:
            self._ask(TEXT, partial(self.content.passages.after, self.text.end), self.text.extend)

    def _load_edge(self, end: bool) -> None:
        def show(passage: Passage) -> None:
            self.text.show_passage(passage, at_end=end)

        if self.content:
            passages = self.content.passages
            self._ask(PLACE, partial(passages.around, passages.length if end else 0), show)


def _abandon(runner: Runner, disk: JobThread, *_: object) -> None:
    runner.cancel(OUTLINE, *_PARTS)
    disk.close()
