"""The Preview tab: a document, its matches, and the ways to open it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QPushButton, QWidget

from desktop_search.common.documents import Kind
from desktop_search.common.wording import counted
from desktop_search.search.results import DocumentInfo
from desktop_search.ui.desktop.opening import Opener
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.session import Context
from desktop_search.ui.look.formatting import DOT, address_text, date_text, size_text
from desktop_search.ui.look.offsets import displayable
from desktop_search.ui.look.style import icon
from desktop_search.ui.look.theme import em
from desktop_search.ui.preview.content import Request
from desktop_search.ui.preview.viewer import MAX_ZOOM, Viewer
from desktop_search.ui.widgets.controls import (
    ElidedLabel,
    button,
    column,
    label,
    pack,
    row,
    rule,
    tooltip,
)

ROOMY_LINES = 17
"""In lines of text. A shorter pane hides its heading and buttons, which the list also has."""
OFFLINE = "Its folder is offline, so this is the copy in the index."
UNMARKED = "In a scan or a note, so not marked on the page: “{}”"
NO_TEXT = "It has no text. Each file or message in it is a result of its own."


class PreviewPane(QWidget):
    def __init__(self, runner: Runner, opener: Opener, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName("Preview")
        self._opener = opener
        self._request: Request | None = None
        self._loaded: object = None
        self._has_terms = False

        self.heading = ElidedLabel("heading")
        self.details = ElidedLabel("muted")
        self.notice = label(role="muted", wrap=True)
        self.count = ElidedLabel("muted", Qt.TextElideMode.ElideRight)
        self.viewer = Viewer(runner)
        self.previous = _tool("Previous match", "Shift+F3", self.previous_match)
        self.next = _tool("Next match", "F3", self.next_match)
        for arrow, way in ((self.previous, "up"), (self.next, "down")):
            arrow.setIcon(icon(way))
            arrow.setIconSize(QSize(em(self), em(self)) * 0.8)
        self.smaller = _tool("Zoom out", "Ctrl+-", partial(self.viewer.zoom_by, -1), "−")
        self.larger = _tool("Zoom in", "Ctrl++", partial(self.viewer.zoom_by, 1), "+")
        self.smaller.setShortcut(QKeySequence.StandardKey.ZoomOut)
        self.larger.setShortcut(QKeySequence.StandardKey.ZoomIn)
        self.as_original = button("Pages", role="chip")
        self.as_text = button("Text", role="chip")
        self.empty = label(role="muted", wrap=True)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.open = button("Open", self._open, "primary")
        self.show_in_folder = button("Show in folder", self._show_in_folder)
        self.copy_path = button("Copy path", self._copy_path)

        views = QButtonGroup(self)
        for choice in (self.as_original, self.as_text):
            choice.setCheckable(True)
            views.addButton(choice)
        self.as_original.setChecked(True)
        self.as_text.toggled.connect(self.viewer.prefer_text)
        self.viewer.changed.connect(self._describe)
        self._arrange()
        self._describe()

    def show_context(self, context: Context | None) -> None:
        request = None
        if context and (result := context.current):
            generation = context.response.generation
            request = Request(result.document, context.query, context.settings, generation)
        self._request = request
        self._has_terms = bool(context and context.response.terms)
        wanted = request and (request.subject, request.document, request.generation)
        if wanted != self._loaded:
            self._loaded = wanted
            if request:
                self.viewer.load(request)
            else:
                self.viewer.clear()

    def next_match(self) -> None:
        self.viewer.step(1)

    def previous_match(self) -> None:
        self.viewer.step(-1)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._describe()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self.viewer.recolour()

    def _arrange(self) -> None:
        gap = em(self)
        self._top, self._tools, self._bottom = QWidget(), QWidget(), QWidget()
        matches = row(self._tools, gap=0.25)
        views = (self.smaller, self.larger, self.as_original, self.as_text)
        pack(matches, self.previous, self.next, (self.count, 1), *views)
        top = column(self._top, gap=0.25)
        top.setContentsMargins(gap, gap * 3 // 4, gap, gap // 2)
        pack(top, self.heading, self.details, self._tools, self.notice)
        pack(row(self._bottom, 1, 0.5, 0.35), self.open, self.show_in_folder, self.copy_path, None)
        column(self.viewer.blank, 2, 1).addWidget(self.empty)
        self._rules = (rule(), rule())
        whole = column(self)
        pack(whole, self._top, self._rules[0], (self.viewer, 1), self._rules[1], self._bottom)

    def _describe(self) -> None:
        viewer, request = self.viewer, self._request
        for part in (self._top, self._rules[0]):
            part.setVisible(request is not None)
        for repeated in (self.heading, self.details, self._rules[1], self._bottom):
            repeated.setVisible(request is not None and self.height() >= ROOMY_LINES * em(self))
        if request is None:
            self.empty.setText("Choose a result to see it here.")
            return
        document = viewer.content.outline.document if viewer.content else request.document
        self.heading.set_text(document.title or document.name)
        self.details.set_text(_details(document, viewer.page_count))
        self.details.setToolTip(tooltip(address_text(document.address)))

        on_original = viewer.currentWidget() is viewer.original
        is_blank = viewer.currentWidget() is viewer.blank
        place = viewer.place
        notes = [
            f"Only its name is searched. {document.message or ''}".strip()
            if document.reason and not viewer.has_text
            else document.message,
            viewer.failure,
            OFFLINE if document.offline else None,
            UNMARKED.format(place.excerpt) if place and viewer.unmarked and on_original else None,
        ]
        note = displayable(" ".join(filter(None, notes)))
        self.notice.setText("" if is_blank else note)
        self.notice.setVisible(bool(self.notice.text()))
        self.empty.setText("" if viewer.loading else note or NO_TEXT)

        matches = viewer.content.matches if viewer.content else 0
        self.count.set_text(self._count_text(matches))
        for arrow in (self.previous, self.next):
            arrow.setVisible(viewer.has_text and self._has_terms)
            arrow.setEnabled(matches > 0)
        for tool, end in ((self.smaller, 0), (self.larger, MAX_ZOOM)):
            tool.setVisible(document.kind is Kind.PDF and (on_original or viewer.loading))
            tool.setEnabled(viewer.zoom != end)
        self.as_original.setText("Pages" if document.kind is Kind.PDF else "Picture")
        for choice in (self.as_original, self.as_text):
            choice.setVisible(viewer.has_text and (viewer.loading or bool(viewer.original)))
        self._tools.setVisible(
            not all(t.isHidden() for t in (self.next, self.larger, self.as_text))
        )

    def _count_text(self, matches: int) -> str:
        place = self.viewer.place
        if not (matches and place):
            asked = self.viewer.has_text and self._has_terms
            return "No matches in the text" if asked else ""
        count = f"{place.match + 1:,} of {matches:,}"
        return f"{count}{DOT}{place.location}" if place.location else count

    def _open(self) -> None:
        if self._request:
            self._opener.open(self._request.document)

    def _show_in_folder(self) -> None:
        if self._request:
            self._opener.show_in_folder(self._request.document.address)

    def _copy_path(self) -> None:
        if self._request:
            self._opener.copy_path(self._request.document.address)


def _details(document: DocumentInfo, pages: int) -> str:
    address = document.address
    facts = (
        document.name if document.title not in (None, document.name) else None,
        f"in {address.path.name}" if address.member else None,
        document.author,
        date_text(document.date),
        size_text(document.size),
        counted(pages, "page") if pages else None,
    )
    return DOT.join(filter(None, facts))


def _tool(name: str, keys: str, act: Callable[[], None], sign: str = "") -> QPushButton:
    tool = button(sign, act, "quiet")
    tool.setAccessibleName(name)
    tool.setToolTip(f"{name} ({keys})")
    return tool
