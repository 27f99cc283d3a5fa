"""The Preview tab: a document, its matches, and the ways to open it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeySequence, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QPushButton, QWidget

from desktop_search.common.documents import Kind, Reason
from desktop_search.search.results import DocumentInfo
from desktop_search.ui.desktop.opening import Opener
from desktop_search.ui.engine.answer import Context
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.look.formatting import DOT
from desktop_search.ui.look.offsets import displayable
from desktop_search.ui.look.style import icon
from desktop_search.ui.look.theme import em
from desktop_search.ui.preview.about import About
from desktop_search.ui.preview.content import MAX_LISTED, Content, Entry, Request
from desktop_search.ui.preview.find import MAX_FOUND, FindBox
from desktop_search.ui.preview.passage_list import PassageList
from desktop_search.ui.preview.viewer import MAX_ZOOM, OUTLINE, Viewer
from desktop_search.ui.widgets.controls import (
    ElidedLabel,
    button,
    column,
    label,
    pack,
    row,
    rule,
)

ROOMY_LINES = 17
"""In lines of text. A shorter pane hides its heading and buttons, which the list also has."""
OFFLINE = "Its folder is offline, so this is the copy in the index."
UNMARKED = "This match cannot be marked on the page: “{}”"
PART_OF_SHEET = "This sheet is large, so the grid has only a part of it. Text has it all."
NO_TEXT = "It has no text of its own."
_ORIGINALS = {Kind.PDF: "Pages", Kind.SPREADSHEET: "Grid"}


class PreviewPane(QWidget):
    def __init__(self, runner: Runner, opener: Opener, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName("Preview")
        self._runner, self._opener = runner, opener
        self._context: Context | None = None
        self._visited: DocumentInfo | None = None
        """A message or attachment that is shown in place of the chosen result."""
        self._listed: Content | None = None
        self._request: Request | None = None
        self._loaded: object = None
        self._has_terms = False

        self.heading = ElidedLabel("heading")
        self.about = About()
        self.about.visited.connect(self.visit)
        self.find_box = FindBox()
        self.finding = _tool("Find in this document", "Ctrl+F", self._toggle_find, "Find")
        self.listing = _tool("List the matching passages", "Ctrl+P", self._describe, "Passages")
        self.passages = PassageList()
        self.notice = label(role="muted", wrap=True)
        self.count = ElidedLabel("muted", Qt.TextElideMode.ElideRight)
        self.viewer = Viewer(runner)
        self.previous = _tool("Previous match", "Shift+F3", partial(self.viewer.step, -1))
        self.next = _tool("Next match", "F3", partial(self.viewer.step, 1))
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
        self.show_in_folder = button(
            "Show in folder", lambda: opener.show_in_folder(self._document.address)
        )
        self.copy_path = button("Copy path", lambda: opener.copy_path(self._document.address))
        self.save = button("Save as…", lambda: opener.save([self._document]))

        views = QButtonGroup(self)
        for choice in (self.as_original, self.as_text):
            choice.setToolTip("Ctrl+Shift+P")
            choice.setCheckable(True)
            views.addButton(choice)
        self.as_original.setChecked(True)
        self.as_text.toggled.connect(self.viewer.prefer_text)
        for switch in (self.finding, self.listing):
            switch.setCheckable(True)
        self.find_box.hide()
        self.find_box.textChanged.connect(self._load)
        self.find_box.stepped.connect(self.viewer.step)
        self.find_box.closed.connect(self.finding.click)
        self.passages.chosen.connect(self.viewer.go_to)
        self.viewer.changed.connect(self._describe)
        self._arrange()
        self._describe()

    def show_context(self, context: Context | None) -> None:
        before, self._context = self._context, context
        if _subject(before) != _subject(context):
            self._visited = None
        if before and context and before.query.text != context.query.text:
            self.finding.setChecked(False)
            self._toggle_find()
        self._load()

    def stop_loading(self) -> None:
        """For when the search has changed. The next context is then loaded, even if it is alike."""
        self._runner.cancel(OUTLINE)
        self._loaded = object()

    def visit(self, document: DocumentInfo) -> None:
        self._visited = document
        self._load()

    def start_find(self) -> None:
        self.finding.setChecked(True)
        self._toggle_find()

    def toggle_passages(self) -> None:
        self.listing.click()
        if self.listing.isChecked():
            self.passages.setFocus()

    def take_focus(self) -> None:
        if view := self.viewer.currentWidget():
            view.setFocus()

    def switch_view(self) -> None:
        (self.as_original if self.as_text.isChecked() else self.as_text).click()

    def _toggle_find(self) -> None:
        if self.finding.isChecked():
            self.find_box.show()
            self.find_box.setFocus()
            self.find_box.selectAll()
        else:
            if self.find_box.hasFocus():
                self.take_focus()
            self.find_box.hide()
            self.find_box.clear()

    def _load(self) -> None:
        context, request, find = self._context, None, self.find_box.text().strip()
        if context and (result := context.current):
            document = self._visited or result.document
            passage = None if self._visited else result.snippet.passage
            query = replace(context.query, meaning=False)  # Keys must not wait for the model.
            generation = context.response.generation
            request = Request(document, query, context.settings, generation, find, passage)
        self._request = request
        self._has_terms = bool(find or (context and context.response.terms))
        wanted = request and (request.subject, request.document, request.generation)
        if wanted != self._loaded:
            self._loaded = wanted
            if request:
                self.viewer.load(request)
            else:
                self.viewer.clear()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._describe()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.layout():
            self.viewer.recolour()

    def _arrange(self) -> None:
        gap = em(self)
        self._top, self._tools, self._bottom = QWidget(), QWidget(), QWidget()
        self._title = QWidget()
        matches = row(self._tools, gap=0.25)
        views = (self.smaller, self.larger, self.as_original, self.as_text)
        pack(matches, self.previous, self.next, (self.count, 1), *views)
        top = column(self._top, gap=0.25)
        top.setContentsMargins(gap, gap * 3 // 4, gap, gap // 2)
        pack(row(self._title, gap=0.25), (self.heading, 1), self.finding, self.listing)
        pack(top, self._title, self.about, self.find_box)
        pack(top, self._tools, self.notice)
        pack(
            row(self._bottom, 1, 0.5, 0.35),
            self.open,
            self.show_in_folder,
            self.copy_path,
            self.save,
            None,
        )
        column(self.viewer.blank, 2, 1).addWidget(self.empty)
        self._rules = (rule(), rule(), rule())
        whole = column(self)
        pack(
            whole,
            self._top,
            self._rules[0],
            self.passages,
            self._rules[2],
            (self.viewer, 1),
            self._rules[1],
            self._bottom,
        )

    def _describe(self) -> None:
        viewer, request = self.viewer, self._request
        for part in (self._top, self._rules[0]):
            part.setVisible(request is not None)
        for repeated in (self._title, self.about.facts, self._rules[1], self._bottom):
            repeated.setVisible(request is not None and self.height() >= ROOMY_LINES * em(self))
        self._list_passages()
        if request is None:
            self.empty.setText("Choose a result to see it here.")
            return
        document = self._document
        self.heading.set_text(document.title or document.name)
        attachments = viewer.content.outline.attachments if viewer.content else ()
        self.about.show_document(document, attachments, viewer.page_count)
        self.copy_path.setVisible(not document.address.member)
        self.save.setVisible(bool(document.address.member))
        self.finding.setVisible(viewer.has_text)

        self._show_notes(document)
        self._show_tools(document)

    def _show_notes(self, document: DocumentInfo) -> None:
        viewer = self.viewer
        sheet = viewer.grid.sheet if viewer.currentWidget() is viewer.grid else None
        on_original = viewer.currentWidget() is viewer.original
        is_blank = viewer.currentWidget() is viewer.blank
        place = viewer.place
        message = document.message
        if (
            document.kind is Kind.IMAGE
            and document.reason == Reason.UNSUPPORTED
            and (viewer.loading or not is_blank)
        ):
            message = None  # A photo is not expected to have text.
        elif document.reason and not viewer.has_text:
            message = f"Only its name is searched. {message or ''}".strip()
        notes = [
            message,
            viewer.failure,
            PART_OF_SHEET if sheet and not sheet.is_whole else None,
            f"The list has the first {MAX_LISTED} passages."
            if self._listed and self.passages.count() == MAX_LISTED
            else None,
            OFFLINE if document.offline else None,
            UNMARKED.format(place.excerpt) if place and viewer.unmarked and on_original else None,
        ]
        note = displayable(" ".join(filter(None, notes)))
        self.notice.setText("" if is_blank else note)
        self.notice.setVisible(bool(self.notice.text()))
        self.empty.setText("" if viewer.loading else note or NO_TEXT)

    def _show_tools(self, document: DocumentInfo) -> None:
        viewer = self.viewer
        on_original = viewer.currentWidget() is viewer.original
        matches = viewer.content.matches if viewer.content else 0
        self.listing.setVisible(matches > 1 or self.listing.isChecked())
        self.count.set_text(self._count_text(matches))
        for arrow in (self.previous, self.next):
            arrow.setVisible(viewer.has_text and self._has_terms)
            arrow.setEnabled(matches > 0)
        for tool, end in ((self.smaller, 0), (self.larger, MAX_ZOOM)):
            tool.setVisible(document.kind is Kind.PDF and (on_original or viewer.loading))
            tool.setEnabled(viewer.zoom != end)
        self.as_original.setText(_ORIGINALS.get(document.kind, "Picture"))
        has_choice = viewer.has_grid or viewer.loading or bool(viewer.original)
        for choice in (self.as_original, self.as_text):
            choice.setVisible(viewer.has_text and has_choice)
        self._tools.setVisible(
            not all(t.isHidden() for t in (self.next, self.larger, self.as_text))
        )

    def _count_text(self, matches: int) -> str:
        place = self.viewer.place
        if not (matches and place):
            asked = self.viewer.has_text and self._has_terms
            return "No matches in the text" if asked else ""
        count = f"{place.match + 1:,} of {matches:,}"
        if matches == MAX_FOUND and self.find_box.text():
            count += " or more"
        if (content := self.viewer.content) and place.match == content.closest:
            count = "Closest in meaning"
        is_only_place = content and place.page == 0 and not content.passages.locations
        return f"{count}{DOT}{place.location}" if place.location and not is_only_place else count

    @property
    def _document(self) -> DocumentInfo:
        assert self._request is not None
        content = self.viewer.content
        return content.outline.document if content else self._request.document

    def _list_passages(self) -> None:
        content, place = self.viewer.content, self.viewer.place
        wanted = content if self.listing.isChecked() else None

        def show(entries: list[Entry]) -> None:
            self.passages.show_entries(entries)
            self._describe()

        if wanted is not self._listed:
            self._listed = wanted
            self._runner.cancel("passages")
            self.passages.show_entries([])
            if wanted:
                self._runner.run("passages", lambda _: wanted.entries(), show, lambda _: None)
        for part in (self.passages, self._rules[2]):
            part.setVisible(wanted is not None)
        self.passages.fit(self.height() // 4)
        if place:
            self.passages.follow(place.match)

    def _open(self) -> None:
        document, place = self._document, self.viewer.place
        page = place.page if place and document.kind is Kind.PDF else None
        self._opener.open(document, pages={document.address: (page or 0) + 1})


def _subject(context: Context | None) -> object:
    return context and context.current and (context.current.document.address, context.query.text)


def _tool(name: str, keys: str, act: Callable[[], None], sign: str = "") -> QPushButton:
    tool = button(sign, act, "quiet")
    tool.setAccessibleName(name)
    tool.setToolTip(f"{name} ({keys})")
    return tool
