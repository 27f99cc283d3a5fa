"""Paints a result: as three lines in the list, or as cells in the table."""

from datetime import date
from math import ceil

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QImage, QPainter, QPixmap, QTransform
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_search.common.documents import Address, Kind
from desktop_search.common.wording import counted
from desktop_search.search.results import DocumentInfo, Highlight, Result
from desktop_search.ui.engine.session import Stage
from desktop_search.ui.look.file_types import KINDS, badge_text
from desktop_search.ui.look.formatting import DOT, date_text, person_text, place_marked, size_text
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import (
    CENTRE,
    LEFT,
    RIGHT,
    ModelIndex,
    draw_marked,
    draw_text,
    fill_rounded,
    text_width,
)
from desktop_search.ui.look.style import icon
from desktop_search.ui.look.theme import colours, em, mix, scaled
from desktop_search.ui.results.columns import NUMERIC, Column
from desktop_search.ui.results.model import ResultModel
from desktop_search.ui.results.thumbnails import Thumbnails
from desktop_search.ui.widgets.score_bar import draw_bar

# In lines of text: the height of a row, and the middle of each of its lines.
LIST_HEIGHT, TABLE_HEIGHT = 4.2, 1.4
NAME_LINE, PLACE_LINE, SNIPPET_LINE = 0.98, 2.1, 3.2
MARGIN, RANK, BADGE, INDENT = 0.8, 1.9, 2.3, 5.2
SMALL, TAG = 0.92, 0.84
BAR_SHARE = 0.4
"""Of the first line."""
MAX_KEPT = 24
State = QStyle.StateFlag
_SHADED = State.State_Selected | State.State_MouseOver


def _copies_text(result: Result) -> str:
    return f"+{counted(result.copy_count, 'copy', 'copies')}" if result.copy_count else ""


class _Delegate(QStyledItemDelegate):
    height: float

    def __init__(self, model: ResultModel, thumbnails: Thumbnails, view: QAbstractItemView) -> None:
        super().__init__(view)
        self._model, self._thumbnails, self._view = model, thumbnails, view
        self._painted: dict[Address, tuple[object, QPixmap]] = {}
        self.measure()

    def measure(self) -> None:
        """The unit is a line of text, with some leading added for a font that has little."""
        self._unit = max(em(self._view), round(self._view.fontInfo().pixelSize() * 1.3))
        self._painted.clear()

    def row_height(self) -> int:
        return round(self._unit * self.height)

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(1, self.row_height())

    def copies_box(self, row: QRect, result: Result) -> QRectF:
        """The tag that lists a result's copies when it is clicked. Empty if there is none."""
        return QRectF()

    def _font(self, painter: QPainter, size: float, bold: bool = False) -> QFont:
        painter.setFont(font := scaled(self._view.font(), size, bold))
        return font

    def _is_focused(self, index: ModelIndex) -> bool:
        return self._view.hasFocus() and self._view.currentIndex().row() == index.row()

    def _thumbnail(self, document: DocumentInfo) -> QImage | None:
        answer = self._model.answer
        return self._thumbnails.get(
            document, load=not (answer and answer.stage is Stage.FIRST_SCREEN)
        )

    def _background(self, painter: QPainter, box: QRect, state: State, index: ModelIndex) -> None:
        c, selected = colours(), state & State.State_Selected
        hovered = mix(c.base, c.text, 0.025) if state & State.State_MouseOver else c.base
        painter.fillRect(box, c.selected if selected else hovered)
        focused = self._is_focused(index)
        if (focused or selected) and box.left() == 0:
            width = self._unit // (3 if focused else 5)
            painter.fillRect(0, box.top(), width, box.height(), c.accent)

    def _badge(self, painter: QPainter, box: QRectF, document: DocumentInfo) -> bool:
        """Paint its thumbnail, or else the colour of its kind. Returns whether it has a picture."""
        radius = box.width() / 5
        if picture := self._thumbnail(document):
            fill_rounded(painter, box, radius, QColor("white"))
            brush, scale = QBrush(picture), box.width() / picture.width()
            brush.setTransform(QTransform(scale, 0, 0, scale, box.left(), box.top()))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setBrush(brush)
            painter.drawRoundedRect(box, radius, radius)
        else:
            kind = Kind.OTHER if document.offline else document.kind
            fill_rounded(painter, box, radius, QColor(KINDS[kind].colour))
        return picture is not None

    def _name(self, painter: QPainter, line: QRectF, result: Result) -> None:
        """Paint the name, and a clip if it has attachments. `line` is left with the spare room."""
        unit, document = self._unit, result.document
        room = line.adjusted(0, 0, -unit * document.has_attachments, 0)
        width = draw_marked(
            painter, room, document.name, result.name_highlights, colours().text, seek=True
        )
        line.setLeft(line.left() + width + unit * 0.2)
        if document.has_attachments:
            icon("attachment").paint(
                painter, round(line.left()), round(line.center().y() - unit / 2), unit, unit
            )
            line.setLeft(line.left() + unit)

    def _place(self, painter: QPainter, line: QRectF, result: Result) -> float:
        place, highlights = place_marked(result, self._model.roots)
        if highlights:
            return draw_marked(painter, line, place, highlights, colours().muted, seek=True)
        return draw_text(painter, line, place, colours().muted, elide=Qt.TextElideMode.ElideLeft)

    def _tag_box(self, line: QRectF, text: str) -> QRectF:
        unit = self._unit
        width = text_width(scaled(self._view.font(), TAG), text) + unit
        return QRectF(line.right() - width, line.center().y() - unit / 2, width, unit)

    def _tags(self, painter: QPainter, line: QRectF, result: Result, missing: str = "") -> None:
        """Paint from the right. `line` is left with the spare room."""
        c, document = colours(), result.document
        mark = self._model.marks.get(document.address)
        for text, colour in (
            (_copies_text(result), c.accent),
            ("offline" if document.offline else "", c.warning),
            ({True: "good", False: "bad", None: ""}[mark], c.good if mark else c.bad),
            ("by meaning", c.accent) if result.by_meaning else (missing, c.muted),
        ):
            if text:
                box = self._tag_box(line, text)
                fill_rounded(painter, box, box.height() / 2, mix(c.base, colour, 0.12))
                self._font(painter, TAG)
                draw_text(painter, box, text, colour, CENTRE)
                line.setRight(box.left() - self._unit * 0.4)


class CellDelegate(_Delegate):
    height = TABLE_HEIGHT

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        result, column, c, unit = (
            self._model.results[index.row()],
            index.column(),
            colours(),
            self._unit,
        )
        line = QRectF(option.rect).adjusted(unit * 0.35, 0, -unit * 0.35, 0)
        painter.save()
        self._background(painter, option.rect, option.state, index)
        self._font(painter, SMALL)
        if column == Column.NAME:
            self._badge(
                painter,
                QRectF(line.left(), line.center().y() - unit * 0.4, unit * 0.8, unit * 0.8),
                result.document,
            )
            line.setLeft(line.left() + unit * 1.2)
            if line.width() > 10 * unit:
                self._tags(painter, line, result)
            self._font(painter, 1)
            self._name(painter, line, result)
        elif column == Column.FOLDER:
            self._place(painter, line, result)
        else:
            ink = c.text if column == Column.SCORE else c.muted
            draw_text(
                painter,
                line,
                self._model.cell_text(result, column),
                ink,
                RIGHT if column in NUMERIC else LEFT,
            )
        painter.restore()


class RowDelegate(_Delegate):
    height = LIST_HEIGHT

    def copies_box(self, row: QRect, result: Result) -> QRectF:
        text = _copies_text(result)
        return self._tag_box(self._line(row, PLACE_LINE), text) if text else QRectF()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        result, row = self._model.results[index.row()], option.rect
        painter.save()
        painter.drawPixmap(row.topLeft(), self._backdrop(option, index))
        self._rank(painter, row, result)
        if self._model.scored:
            line = self._line(row, NAME_LINE)
            self._font(painter, 1, bold=True)
            draw_text(painter, line, self._model.score_text(result), colours().text, RIGHT)
            self._font(painter, TAG, bold=True)
            draw_bar(painter, self._bar_box(line), result.parts, self._model.best_score)
        painter.restore()

    def _backdrop(self, option: QStyleOptionViewItem, index: ModelIndex) -> QPixmap:
        """All of a row but its rank and score. It is kept, since a slider changes only those."""
        model, size, ratio = self._model, option.rect.size(), self._view.devicePixelRatioF()
        result, c = model.results[index.row()], colours()
        document = result.document
        key = (
            (document, result.snippet, result.name_highlights, result.folder_highlights),
            (result.missing, result.by_meaning, result.copy_count),
            (model.marks.get(document.address), self._thumbnail(document) is None),
            (option.state & _SHADED, self._is_focused(index)),
            (size, ratio, c, model.scored, model.roots, date.today()),
        )
        old_key, pixmap = self._painted.pop(document.address, (None, None))
        if pixmap is None or key != old_key:
            pixmap = QPixmap(ceil(size.width() * ratio), ceil(size.height() * ratio))
            pixmap.fill(c.base)
            pixmap.setDevicePixelRatio(ratio)
            with QPainter(pixmap) as painter:
                row = QRect(QPoint(), size)
                self._background(painter, row, option.state, index)
                painter.fillRect(row.left(), row.bottom(), row.width(), 1, c.line)
                self._first_line(painter, self._line(row, NAME_LINE), result)
                self._facts(painter, self._line(row, PLACE_LINE), result)
                self._snippet(painter, self._line(row, SNIPPET_LINE), result)
        self._painted[document.address] = key, pixmap
        if len(self._painted) > MAX_KEPT:
            del self._painted[next(iter(self._painted))]
        return pixmap

    def _line(self, row: QRect, middle: float) -> QRectF:
        unit = self._unit
        left, top = row.left() + round(INDENT * unit), row.top() + round((middle - 0.5) * unit)
        return QRectF(left, top, row.right() - left - MARGIN * unit, unit)

    def _bar_box(self, line: QRectF) -> QRectF:
        unit = self._unit
        number = text_width(scaled(self._view.font(), 1, True), "000.00") + unit * 0.2
        width = max(min(line.width() * BAR_SHARE, line.width() - number - 11 * unit), 3 * unit)
        return QRectF(line.right() - number - width, line.top(), width, line.height())

    def _rank(self, painter: QPainter, row: QRect, result: Result) -> None:
        """The rank, and how far it has moved."""
        c, unit = colours(), self._unit
        line = QRectF(unit * 0.3, self._line(row, NAME_LINE).top(), RANK * unit, unit)
        self._fitted(painter, line, str(result.rank), SMALL, c.muted, bold=False)
        if result.moved:
            colour, up = (c.good, 0.26) if result.moved > 0 else (c.bad, -0.26)
            self._fitted(painter, line.translated(0, 2 * unit), str(abs(result.moved)), TAG, colour)
            centre = line.center() + QPointF(0, unit * 1.2)
            corners = (QPointF(-0.32, up), QPointF(0.32, up), QPointF(0, -up))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(colour)
            painter.drawPolygon([centre + corner * unit for corner in corners])

    def _fitted(
        self, painter: QPainter, box: QRectF, text: str, size: float, ink: QColor, bold: bool = True
    ) -> None:
        """Centred text, made smaller if it would not fit."""
        width = text_width(scaled(self._view.font(), size, bold), text)
        self._font(
            painter, size * min(max(round(box.width() / (width or 1) - 0.06, 1), 0.3), 1), bold
        )
        draw_text(painter, box, text, ink, CENTRE)

    def _first_line(self, painter: QPainter, line: QRectF, result: Result) -> None:
        c, unit, document = colours(), self._unit, result.document
        side = round(BADGE * unit)
        box = QRectF(round((RANK + 0.4) * unit), line.top() + 1, side, side)
        if not self._badge(painter, box, document):
            inner = box.adjusted(side * 0.12, 0, -side * 0.12, 0)
            self._fitted(painter, inner, badge_text(document), TAG, QColor("white"))
        if self._model.scored:
            line.setRight(self._bar_box(line).left() - unit * 0.4)
        self._font(painter, 1.08, bold=True)
        self._name(painter, line, result)
        title = document.title
        if title and title.casefold() not in document.name.casefold() and line.width() > unit * 6:
            self._font(painter, SMALL)
            draw_marked(painter, line.adjusted(unit * 0.4, 1, 0, 1), title, (), c.muted)

    def _facts(self, painter: QPainter, line: QRectF, result: Result) -> None:
        document, muted = result.document, colours().muted
        missing = one_line(f"missing: {', '.join(result.missing)}") if result.missing else ""
        if missing and text_width(scaled(self._view.font(), TAG), missing) > line.width() / 3:
            missing = f"missing {counted(len(result.missing), 'word')}"
        self._tags(painter, line, result, missing)
        font = self._font(painter, SMALL)
        sender = (
            person_text(document.author) if document.kind is Kind.MAIL or document.parent else ""
        )
        attached = f"attached to “{document.parent.name}”" if document.parent else ""
        lead = DOT.join(filter(None, (sender, attached)))
        tail = one_line(
            "".join(
                DOT + fact for fact in (result.snippet.location, date_text(document.date)) if fact
            )
        )
        room = line.adjusted(0, 0, -min(text_width(font, tail) + 2, line.width() * 0.6), 0)
        if lead:
            room.setLeft(room.left() + draw_text(painter, room, one_line(lead), muted))
        if not lead or room.width() > 6 * self._unit:
            if lead:
                room.setLeft(room.left() + draw_text(painter, room, DOT, muted))
            room.setLeft(room.left() + self._place(painter, room, result))
        line.setLeft(room.left())
        draw_text(painter, line, tail, muted)

    def _snippet(self, painter: QPainter, line: QRectF, result: Result) -> None:
        snippet, document, c = result.snippet, result.document, colours()
        self._font(painter, 1)
        if not snippet.text:
            is_media = document.kind in (Kind.IMAGE, Kind.AUDIO, Kind.VIDEO)
            text = size_text(document.size) if is_media else document.message or ""
            draw_text(painter, line, one_line(text), c.muted)
            return
        shift = int(snippet.cut_before)
        text = "…" * shift + snippet.text + "…" * snippet.cut_after
        marks = (
            Highlight(m.start + shift, m.end + shift, m.term_index) for m in snippet.highlights
        )
        draw_marked(painter, line, text, tuple(marks), c.text, seek=True)
