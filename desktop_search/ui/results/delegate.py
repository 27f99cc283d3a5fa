"""Paints one result."""

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_search.common.documents import Kind
from desktop_search.common.wording import counted
from desktop_search.search.results import Highlight, Result
from desktop_search.ui.look.file_types import KINDS, badge_text
from desktop_search.ui.look.formatting import DOT, date_text, place_text
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import (
    CENTRE,
    RIGHT,
    ModelIndex,
    draw_marked,
    draw_text,
    fill_rounded,
)
from desktop_search.ui.look.theme import colours, em, mix, scaled
from desktop_search.ui.results.model import ResultModel
from desktop_search.ui.widgets.score_bar import draw_bar

# In lines of text: the height of a row, and the middle of each of its lines.
SCORED_HEIGHT, LISTED_HEIGHT = 6.7, 5.2
NAME_LINE, PLACE_LINE, SNIPPET_LINE, BAR_LINE = 1.35, 2.6, 3.9, 5.45
MARGIN, BADGE, INDENT = 1.2, 2.35, 4.4
SMALL, TAG = 0.92, 0.84


def _copies_text(result: Result) -> str:
    return f"+{counted(result.copy_count, 'copy', 'copies')}"


class ResultDelegate(QStyledItemDelegate):
    def __init__(self, model: ResultModel, view: QListView) -> None:
        super().__init__(view)
        self._model, self._view = model, view

    def row_height(self) -> int:
        return round(em(self._view) * (SCORED_HEIGHT if self._model.scored else LISTED_HEIGHT))

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(1, self.row_height())

    def copies_box(self, row: QRect, result: Result) -> QRectF:
        """The tag that lists a result's copies. Empty if it has none."""
        if not result.copy_count:
            return QRectF()
        return self._tag_box(self._line(row, PLACE_LINE), _copies_text(result))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        result, row = self._model.results[index.row()], option.rect
        painter.save()
        self._background(painter, row, option.state)
        self._badge(painter, row, result)
        self._name(painter, self._line(row, NAME_LINE), result)
        self._snippet(painter, self._line(row, SNIPPET_LINE), result)
        unsaid = self._bar(painter, self._line(row, BAR_LINE), result) if self._model.scored else ""
        self._place(painter, self._line(row, PLACE_LINE), result, unsaid)
        painter.restore()

    def _line(self, row: QRect, middle: float) -> QRectF:
        unit = em(self._view)
        left, top = row.left() + round(INDENT * unit), row.top() + round((middle - 0.55) * unit)
        return QRectF(left, top, row.right() - left - MARGIN * unit, round(1.1 * unit))

    def _font(self, painter: QPainter, size: float, bold: bool = False) -> QFontMetricsF:
        painter.setFont(font := scaled(self._view.font(), size, bold))
        return QFontMetricsF(font)

    def _background(self, painter: QPainter, row: QRect, state: QStyle.StateFlag) -> None:
        c = colours()
        if state & QStyle.StateFlag.State_Selected:
            painter.fillRect(row, c.selected)
        elif state & QStyle.StateFlag.State_MouseOver:
            painter.fillRect(row, mix(c.base, c.text, 0.025))
        painter.fillRect(row.left(), row.bottom(), row.width(), 1, c.line)
        focused = state & QStyle.StateFlag.State_HasFocus
        if focused or state & QStyle.StateFlag.State_Selected:
            width = em(self._view) // (3 if focused else 5)
            painter.fillRect(row.left(), row.top(), width, row.height() - 1, c.accent)

    def _badge(self, painter: QPainter, row: QRect, result: Result) -> None:
        unit, document = em(self._view), result.document
        side = round(BADGE * unit)
        box = QRectF(row.left() + round(MARGIN * unit), row.top() + round(0.85 * unit), side, side)
        fill = QColor(KINDS[Kind.OTHER if document.offline else document.kind].colour)
        fill_rounded(painter, box, unit * 0.45, fill)
        text = badge_text(document)
        width = self._font(painter, TAG, bold=True).horizontalAdvance(text)
        self._font(painter, TAG * min(1, side * 0.76 / width), bold=True)
        draw_text(painter, box, text, QColor("white"), CENTRE)

    def _name(self, painter: QPainter, line: QRectF, result: Result) -> None:
        c, unit, document = colours(), em(self._view), result.document
        if result.moved:
            colour = c.good if result.moved > 0 else c.bad
            self._font(painter, SMALL, bold=True)
            width = draw_text(painter, line, f"{abs(result.moved):,}", colour, RIGHT)
            centre = QPointF(line.right() - width - unit * 0.6, line.center().y())
            across, up = unit * 0.36, unit * (0.3 if result.moved > 0 else -0.3)
            corners = (QPointF(-across, up), QPointF(across, up), QPointF(0, -up))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawPolygon([centre + corner for corner in corners])
            line.setRight(centre.x() - unit)
        self._font(painter, 1.13, bold=True)
        width = draw_marked(painter, line, document.name, result.name_highlights, c.text, seek=True)
        line.setLeft(line.left() + width + unit * 0.6)
        title = document.title
        if title and title.casefold() not in document.name.casefold() and line.width() > unit * 5:
            self._font(painter, 1)
            draw_marked(painter, line.translated(0, 0.5), title, (), c.muted)

    def _tag_box(self, line: QRectF, text: str) -> QRectF:
        metrics = QFontMetricsF(scaled(self._view.font(), TAG))
        width = metrics.horizontalAdvance(text) + line.height()
        return QRectF(line.right() - width, line.top(), width, line.height())

    def _place(self, painter: QPainter, line: QRectF, result: Result, unsaid: str) -> None:
        c, unit, document = colours(), em(self._view), result.document
        mark = self._model.marks.get(document.address)
        tags = (
            (_copies_text(result) if result.copy_count else "", c.accent),
            ("offline" if document.offline else "", c.warning),
            ({True: "good", False: "bad", None: ""}[mark], c.good if mark else c.bad),
            (unsaid, c.muted),
        )
        for text, colour in tags:
            if text:
                box = self._tag_box(line, text)
                fill_rounded(painter, box, box.height() / 2, mix(c.base, colour, 0.12))
                self._font(painter, TAG)
                draw_text(painter, box, text, colour, CENTRE)
                line.setRight(box.left() - unit * 0.4)
        metrics = self._font(painter, SMALL)
        facts = (result.snippet.location, date_text(document.date))
        tail = one_line("".join(DOT + fact for fact in facts if fact))
        room = max(line.width() - metrics.horizontalAdvance(tail) - 1, line.width() * 0.4)
        place = place_text(document.address, self._model.roots)
        place = metrics.elidedText(place, Qt.TextElideMode.ElideLeft, room)
        draw_marked(painter, line.adjusted(0, 0, unit, 0), place + tail, (), c.muted)

    def _snippet(self, painter: QPainter, line: QRectF, result: Result) -> None:
        snippet, c = result.snippet, colours()
        self._font(painter, 1)
        if not snippet.text:
            draw_text(painter, line, one_line(result.document.message or ""), c.muted)
            return
        shift = int(snippet.cut_before)
        text = "…" * shift + snippet.text + "…" * snippet.cut_after
        marks = (
            Highlight(m.start + shift, m.end + shift, m.term_index) for m in snippet.highlights
        )
        draw_marked(painter, line, text, tuple(marks), c.text, seek=True)

    def _bar(self, painter: QPainter, line: QRectF, result: Result) -> str:
        """Paint the score bar. Returns a tag for the missing terms if they did not fit by it."""
        c, unit = colours(), em(self._view)
        metrics = self._font(painter, 1, bold=True)
        width = draw_text(painter, line, self._model.score_text(result), c.text, RIGHT)
        scale = line.adjusted(0, 0, -metrics.horizontalAdvance("000.000") - unit / 2, 0)
        self._font(painter, TAG, bold=True)
        used = draw_bar(painter, scale, result.parts, self._model.best_score)
        if not result.missing:
            return ""
        room = line.adjusted(used + unit / 2 if used else 0, 0, -width - unit / 2, 0)
        text = one_line(f"missing: {', '.join(result.missing)}")
        if min(self._font(painter, TAG).horizontalAdvance(text), unit * 9) <= room.width():
            draw_text(painter, room, text, c.muted)
            return ""
        return text if len(text) <= 24 else f"missing {counted(len(result.missing), 'word')}"
