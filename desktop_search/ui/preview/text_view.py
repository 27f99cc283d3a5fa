"""A document's text, with its matches in colour. It holds only the part that is being read."""

import re
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QFont,
    QKeyEvent,
    QKeySequence,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
)
from PySide6.QtWidgets import QFrame, QTextEdit

from desktop_search.common.documents import Kind, Role, extension_of
from desktop_search.search.results import DocumentInfo
from desktop_search.ui.look.offsets import displayable
from desktop_search.ui.look.theme import colours, em, fixed_font, scaled
from desktop_search.ui.preview.passages import Match, Passage

_LINE_BREAK = re.compile("\r\n?|[\v\f]")
_LAST_BREAK = re.compile("\r\n\\Z|[\r\n\v\f]\\Z")
_LINE_HEIGHT, _HEADING_SIZE = 115, 1.25
_DIMMED = {Role.QUOTE, Role.SIGNATURE, Role.LINK}
_WRITTEN_IN_PARAGRAPHS = (Kind.DOCUMENT, Kind.PRESENTATION, Kind.WEB)
_PROSE_EXTENSIONS = ("txt", "text", "md", "markdown")


class TextView(QTextEdit):
    earlier_wanted = Signal()
    later_wanted = Signal()
    edge_wanted = Signal(bool)
    """The document's end if true, and else its start."""

    def __init__(self) -> None:
        super().__init__(readOnly=True, undoRedoEnabled=False, tabChangesFocus=True)
        self.setAccessibleName("Text of the document")
        self.setTextInteractionFlags(
            self.textInteractionFlags() | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setStyleSheet("QTextEdit { border: none; border-radius: 0; padding: 0; }")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.document().setDocumentMargin(em(self))
        self._places: dict[int, tuple[int, int, int]] = {}
        """For each match that is loaded, its start and end as Qt counts them, and its term."""
        self._filling = False
        self._has_end = True
        self._paragraph_gap = 0.0
        self.start = self.end = 0
        bar = self.verticalScrollBar()
        bar.valueChanged.connect(self.ask_for_more)
        bar.rangeChanged.connect(self.ask_for_more)
        bar.sliderReleased.connect(self.ask_for_more)
        bar.rangeChanged.connect(lambda _, most: bar.setEnabled(most > 0))
        bar.setEnabled(False)

    def suit(self, document: DocumentInfo) -> None:
        """Choose the font and spacing: fixed width for code, and no wrapping for a sheet."""
        kind, font, wrap = document.kind, self.font(), QTextEdit.LineWrapMode
        is_code = kind is Kind.TEXT and extension_of(document.name) not in _PROSE_EXTENSIONS
        self._filling = True
        self.clear()
        self.document().setDefaultFont(fixed_font(font) if is_code else font)
        self.setLineWrapMode(wrap.NoWrap if kind is Kind.SPREADSHEET else wrap.WidgetWidth)
        self.setTabStopDistance((1.7 if is_code else 6) * em(self))
        self._paragraph_gap = em(self) / 3 if kind in _WRITTEN_IN_PARAGRAPHS else 0
        self._filling = False

    def show_passage(self, passage: Passage, at_end: bool = False) -> None:
        self._filling = True
        self.setExtraSelections([])
        self.clear()
        self._places = self._write(QTextCursor(self.document()), passage)
        self.start, self.end, self._has_end = passage.start, passage.end, passage.is_last
        self.document().size()  # Finishes the layout, so that the scroll bar has its full range.
        self.moveCursor(
            QTextCursor.MoveOperation.End if at_end else QTextCursor.MoveOperation.Start
        )
        self.verticalScrollBar().setValue(self.verticalScrollBar().maximum() if at_end else 0)
        self._filling = False
        self.ask_for_more()

    def extend(self, passage: Passage) -> None:
        """Add the passage that comes just before or after, leaving what is in sight in place."""
        cursor = QTextCursor(self.document())
        self._filling = True
        if passage.start == self.end:
            cursor.movePosition(QTextCursor.MoveOperation.End)
            cursor.insertBlock()
            self._places = self._write(cursor, passage) | self._places
            self.end, self._has_end = passage.end, passage.is_last
        elif passage.end == self.start:
            anchor = QTextCursor(self.document())
            top = self.cursorRect(anchor).top()
            cursor.insertBlock()
            cursor.setPosition(0)
            earlier = self._write(cursor, passage)
            shift = anchor.position()
            self._places = {
                number: (start + shift, end + shift, term)
                for number, (start, end, term) in self._places.items()
            } | earlier
            self.start = passage.start
            self._scroll(anchor, top)
        self._filling = False
        self.ask_for_more()

    def go_to(self, match: int) -> bool:
        """Mark a match and bring it into sight, if it is loaded."""
        if match not in self._places:
            return False
        start, end, term = self._places[match]
        cursor = QTextCursor(self.document())
        cursor.setPosition(start)
        height = self.viewport().height()
        if not height // 10 < self.cursorRect(cursor).top() < height * 4 // 5:
            self._scroll(cursor, height // 3)
        across, width = self.horizontalScrollBar(), self.viewport().width()
        if not 0 < (left := self.cursorRect(cursor).left()) < width * 4 // 5:
            across.setValue(across.value() + left - width // 2)
        self.setTextCursor(cursor)  # A selection by keyboard starts at the match.
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        style = QTextCharFormat()
        style.setBackground(colours().term(term).fill)
        style.setForeground(colours().term(term).on_fill)
        selection = QTextEdit.ExtraSelection()
        selection.cursor, selection.format = cursor, style
        self.setExtraSelections([selection])
        return True

    def ask_for_more(self) -> None:
        bar = self.verticalScrollBar()
        if self._filling or not self.isVisible() or bar.isSliderDown():
            return
        if not self._has_end and bar.maximum() - bar.value() < bar.pageStep():
            self.later_wanted.emit()
        elif self.start > 0 and bar.value() < bar.pageStep():
            self.earlier_wanted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = QKeySequence.StandardKey
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            super().keyPressEvent(event)
        elif event.key() == Qt.Key.Key_End or event.matches(keys.MoveToEndOfDocument):
            self.edge_wanted.emit(True)
        elif event.key() == Qt.Key.Key_Home or event.matches(keys.MoveToStartOfDocument):
            self.edge_wanted.emit(False)
        else:
            super().keyPressEvent(event)

    def _scroll(self, cursor: QTextCursor, top: int) -> None:
        self.document().size()
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + self.cursorRect(cursor).top() - top)

    def _write(self, cursor: QTextCursor, passage: Passage) -> dict[int, tuple[int, int, int]]:
        """The cursor counts UTF-16 units itself, so no offset needs converting."""
        body = QTextBlockFormat()
        body.setLineHeight(_LINE_HEIGHT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        body.setBottomMargin(self._paragraph_gap)
        places = {}
        at = passage.start
        cursor.beginEditBlock()
        cursor.setBlockFormat(body)
        starts: list[tuple[int, str | Match]] = [*passage.locations]
        starts += ((match.start, match) for match in passage.matches)
        for start, what in sorted(starts, key=lambda each: each[0]):
            if isinstance(what, str):
                self._insert(cursor, passage, at, at + len(passage.between(at, start).rstrip()))
                self._write_location(cursor, what)
                cursor.insertBlock(body, QTextCharFormat())
                at = max(at, start)
                continue
            self._insert(cursor, passage, at, start)
            position = cursor.position()
            self._insert(cursor, passage, max(at, start), what.end, what.term_index)
            places[what.number] = (position, cursor.position(), what.term_index)
            at = max(at, what.end)
        ending = _LAST_BREAK.search(passage.text[-2:])
        self._insert(cursor, passage, at, passage.end - (len(ending[0]) if ending else 0))
        cursor.endEditBlock()
        return places

    def _insert(
        self, cursor: QTextCursor, passage: Passage, start: int, end: int, term: int | None = None
    ) -> None:
        """Write a part of the passage, with headings large and quotes dim, and a term's colour."""
        within = [each for each in passage.stretches if each.start < end and each.end > start]
        edges = {edge for each in within for edge in each[:2] if start < edge < end}
        for first, stop in pairwise([start, *sorted(edges), end]):
            roles, style = {s.role for s in within if s.start <= first < s.end}, QTextCharFormat()
            if Role.HEADING in roles:
                style.setFont(scaled(self.document().defaultFont(), _HEADING_SIZE, bold=True))
            if Role.STRONG in roles:
                style.setFontWeight(QFont.Weight.DemiBold)
            if Role.EMPHASIS in roles:
                style.setFontItalic(True)
            if term is not None:
                style.setBackground(colours().term(term).wash)
            elif roles & _DIMMED:
                style.setForeground(colours().muted)
            cursor.insertText(_printable(passage.between(first, stop)), style)

    def _write_location(self, cursor: QTextCursor, label: str) -> None:
        gap = em(self)
        band = QTextBlockFormat()
        band.setBackground(colours().panel)
        band.setTopMargin(gap)
        band.setBottomMargin(gap / 2)
        band.setTextIndent(gap / 3)
        style = QTextCharFormat()
        style.setForeground(colours().muted)
        style.setFontWeight(QFont.Weight.DemiBold)
        if not cursor.atBlockStart():
            cursor.insertBlock()
        cursor.setBlockFormat(band)
        cursor.insertText(_printable(label[:1].upper() + label[1:]), style)


def _printable(text: str) -> str:
    return displayable(_LINE_BREAK.sub("\n", text))
