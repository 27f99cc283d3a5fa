"""Paints a result: as three lines in the list, or as cells in the table."""

from collections.abc import Callable
from datetime import date

from cachetools import LRUCache
from PySide6.QtCore import QPointF, QRect, QRectF, QSize
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QPainter, QTransform
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_search.common.documents import Address, Kind
from desktop_search.common.wording import counted
from desktop_search.search.results import DocumentInfo, Highlight, Result
from desktop_search.ui.engine.answer import Stage
from desktop_search.ui.look.file_types import KINDS, badge, badge_text
from desktop_search.ui.look.formatting import (
    DOT,
    date_text,
    leading_title,
    person_text,
    place_marked,
    size_text,
)
from desktop_search.ui.look.painting import (
    LEFT,
    NO_PEN,
    RIGHT,
    SMOOTH,
    ModelIndex,
    draw_text,
    fill_rounded,
    laid_out,
    text_width,
)
from desktop_search.ui.look.style import icon
from desktop_search.ui.look.theme import colours, em, mix, scaled
from desktop_search.ui.results.columns import NUMERIC, Column
from desktop_search.ui.results.model import ResultModel, fold_text
from desktop_search.ui.results.thumbnails import Thumbnails
from desktop_search.ui.widgets.score_bar import draw_bar

# In lines of text: the height of a row, and the baseline of each of its lines.
LIST_HEIGHT, TABLE_HEIGHT = 4.2, 1.4
NAME_LINE, PLACE_LINE, SNIPPET_LINE = 1.3, 2.4, 3.5
# Widths, in the same unit. NESTED is how far the rows of an open fold are set in.
MARGIN, RANK, BADGE, INDENT, NESTED, MAX_BAR = 0.8, 1.7, 2.1, 4.7, 1.2, 11
SMALL, TAG, LABEL = 0.92, 0.84, 0.78  # font sizes
BAR_SHARE = 0.28  # of the first line
MAX_KEPT = 48  # rows
SHORT_TEXT = 60  # characters
UNCUT = 10_000  # pixels
_MEDIA = (Kind.IMAGE, Kind.AUDIO, Kind.VIDEO)

Stroke = Callable[[QPainter], None]


class _Cursor:
    """Lays out a line of a row from left to right, and collects the strokes that paint it."""

    def __init__(self, strokes: list[Stroke], left: float, right: float, baseline: float) -> None:
        self.strokes, self.left, self.right, self.baseline = strokes, left, right, round(baseline)

    @property
    def room(self) -> float:
        return self.right - self.left

    def write(
        self,
        text: str,
        font: QFont,
        ink: QColor,
        highlights: tuple[Highlight, ...] = (),
        leaving: float = 0,
        keep_end: bool = False,
    ) -> None:
        """As much as fits, `leaving` some room for what follows."""
        width = int(self.room - leaving)
        if len(text) < SHORT_TEXT and text_width(font, text) * (1.2 if highlights else 1) < width:
            width, keep_end = UNCUT, False  # It fits, so rows can share one cached layout.
        line = laid_out(text, highlights, font, width, colours(), keep_end)
        left, baseline = self.left, self.baseline
        self.strokes.append(lambda painter: line.draw(painter, left, baseline, ink))
        self.left += line.width


class _Delegate(QStyledItemDelegate):
    height: float

    def __init__(self, model: ResultModel, thumbnails: Thumbnails, view: QAbstractItemView) -> None:
        super().__init__(view)
        self._model, self._thumbnails, self._view = model, thumbnails, view
        self.measure()

    def measure(self) -> None:
        """The unit is a line of text, with some leading added for a font that has little."""
        self._unit = max(em(self._view), round(self._view.fontInfo().pixelSize() * 1.3))
        font = self._view.font()
        self._plain, self._small, self._tiny = (scaled(font, size) for size in (1, SMALL, TAG))
        self._bold, self._large = scaled(font, 1, True), scaled(font, 1.08, True)

    def row_height(self) -> int:
        return round(self._unit * self.height)

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(1, self.row_height())

    def fold_box(self, row: QRect, result: Result) -> QRectF:
        """The tag that opens or closes a fold. Empty if there is none."""
        return QRectF()

    def _shade(
        self, painter: QPainter, box: QRect, row: int, selected: bool, hovered: bool
    ) -> None:
        c = colours()
        if selected or hovered:
            painter.fillRect(box, c.selected if selected else mix(c.base, c.text, 0.025))
        focused = self._view.hasFocus() and self._view.currentIndex().row() == row
        if (focused or selected) and box.left() == 0:
            width = self._unit // (3 if focused else 5)
            painter.fillRect(0, box.top(), width, box.height(), c.accent)

    def _badge(
        self, painter: QPainter, left: int, top: int, side: int, document: DocumentInfo, text: str
    ) -> None:
        """Paint its thumbnail, or else the colour of its kind."""
        answer = self._model.answer
        load = bool(answer and answer.stage > Stage.FIRST_SCREEN)
        if picture := self._thumbnails.get(document, load):
            box = QRectF(left, top, side, side)
            fill_rounded(painter, box, side / 5, QColor("white"))
            brush, scale = QBrush(picture), side / picture.width()
            brush.setTransform(QTransform(scale, 0, 0, scale, left, top))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setBrush(brush)
            painter.drawRoundedRect(box, side / 5, side / 5)
        else:
            colour = KINDS[Kind.OTHER if document.offline else document.kind].colour
            ratio = self._view.devicePixelRatioF()
            painter.drawPixmap(left, top, badge(text, colour, side, self._bold, ratio, colours()))

    def _name(self, line: _Cursor, result: Result, font: QFont) -> None:
        """The name or the title, a clip if it has attachments, and then the other of the two."""
        c, unit, document = colours(), self._unit, result.document
        first = document.name, result.name_highlights
        second = document.title or "", result.title_highlights
        if leading_title(document):
            first, second = second, first
        line.write(first[0], font, c.text, first[1], leaving=unit * document.has_attachments)
        if document.has_attachments:
            box = QRect(round(line.left + unit * 0.2), line.baseline - unit * 4 // 5, unit, unit)
            line.strokes.append(lambda painter: icon("attachment").paint(painter, box))
            line.left += unit
        line.left += unit * 0.6
        if line.room > unit * 6 and _bare(second[0]) not in _bare(first[0]):
            line.write(second[0], self._small, c.muted, second[1])

    def _place(self, line: _Cursor, result: Result, leaving: float = 0) -> None:
        place, highlights = place_marked(result, self._model.roots)
        line.write(place, self._small, colours().muted, highlights, leaving, keep_end=True)

    def _tag_box(self, right: float, baseline: float, text: str) -> QRectF:
        width = text_width(self._tiny, text) + self._unit
        return QRectF(right - width, baseline - round(self._unit * 0.76), width, self._unit)

    def _tags(self, line: _Cursor, result: Result, missing: str = "") -> None:
        """Lays out the tags from the right end of the line."""
        c, document = colours(), result.document
        mark = self._model.marks.get(document.address)
        for text, ink in (
            (_fold_tag(result), c.accent),
            ("opened" if self._model.was_opened(result) else "", c.muted),
            ("offline" if document.offline else "", c.warning),
            ({True: "good", False: "bad", None: ""}[mark], c.good if mark else c.bad),
            ("by meaning", c.accent) if result.by_meaning else (missing, c.muted),
        ):
            if text:
                box = self._tag_box(line.right, line.baseline, text)
                line.strokes.append(_pill(box, mix(c.base, ink, 0.12)))
                left = box.left() + self._unit / 2
                _Cursor(line.strokes, left, line.right, line.baseline).write(text, self._tiny, ink)
                line.right = box.left() - self._unit * 0.4


class CellDelegate(_Delegate):
    height = TABLE_HEIGHT

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        result, column = self._model.results[index.row()], index.column()
        c, unit, state = colours(), self._unit, QStyle.StateFlag
        box = QRectF(option.rect).adjusted(unit * 0.35, 0, -unit * 0.35, 0)
        metrics = QFontMetricsF(self._small)
        baseline = box.center().y() + (metrics.ascent() - metrics.descent()) / 2
        line = _Cursor([], box.left(), box.right(), baseline)
        painter.save()
        shades = (bool(option.state & s) for s in (state.State_Selected, state.State_MouseOver))
        self._shade(painter, option.rect, index.row(), *shades)
        if column == Column.NAME:
            side = round(unit * 0.8)
            top = round(box.center().y() - side / 2)
            self._badge(painter, round(box.left()), top, side, result.document, "")
            line.left += unit * 1.2
            if line.room > 10 * unit:
                self._tags(line, result)
            self._name(line, result, self._plain)
        elif column == Column.FOLDER:
            self._place(line, result)
        else:
            text, ink = self._model.cell_text(result, column), c.muted
            painter.setFont(self._small)
            align = RIGHT if column in NUMERIC else LEFT
            draw_text(painter, box, text, c.text if column == Column.SCORE else ink, align)
        for stroke in line.strokes:
            stroke(painter)
        painter.restore()


class RowDelegate(_Delegate):
    """The view calls `paint_row` itself, which saves the many calls that Qt makes for a row."""

    height = LIST_HEIGHT

    def measure(self) -> None:
        super().measure()
        self._strokes: LRUCache[Address, tuple[object, list[Stroke]]] = LRUCache(MAX_KEPT)
        self._label = scaled(self._plain, LABEL)
        self._number_width = text_width(self._bold, "000.00") + self._unit / 3

    def fold_box(self, row: QRect, result: Result) -> QRectF:
        right, baseline = row.width() - MARGIN * self._unit, row.top() + PLACE_LINE * self._unit
        return self._tag_box(right, baseline, _fold_tag(result)) if result.fold else QRectF()

    def paint_row(
        self, painter: QPainter, row: int, width: int, selected: bool, hovered: bool
    ) -> None:
        """The row's top left corner is the painter's origin."""
        model, c, unit, height = self._model, colours(), self._unit, self.row_height()
        result, baseline = model.results[row], round(NAME_LINE * unit)
        self._shade(painter, QRect(0, 0, width, height), row, selected, hovered)
        painter.fillRect(0, height - 1, width, 1, c.line)
        painter.translate(inset := round(NESTED * unit) * result.is_inside, 0)
        if inset:
            painter.fillRect(-unit // 3, 0, 2, height, mix(c.base, c.accent, 0.45))
        left, top, side = round((RANK + 0.3) * unit), round(unit * 0.55), round(BADGE * unit)
        self._badge(painter, left, top, side, result.document, badge_text(result.document))
        for stroke in self._text(result, width - inset):
            stroke(painter)
        self._centred(painter, str(result.rank), baseline, c.muted)
        if result.moved:
            self._movement(painter, result.moved)
        painter.translate(-inset, 0)
        if model.scored:
            right = width - MARGIN * unit
            score = laid_out(model.score_text(result), (), self._bold, width, c)
            score.draw(painter, right - score.width, baseline, c.text)
            left, length = self._bar_span(width)
            painter.setFont(self._label)
            bar = QRectF(left, unit * 0.1, length, unit * 1.2)
            draw_bar(painter, bar, result.rows, model.full_score, named=selected)

    def _bar_span(self, width: int) -> tuple[int, float]:
        unit = self._unit
        length = min((width - INDENT * unit) * BAR_SHARE - unit, MAX_BAR * unit)
        return round(width - MARGIN * unit - self._number_width - length), length

    def _centred(self, painter: QPainter, number: str, baseline: float, ink: QColor) -> None:
        font = self._small if len(number) < 4 else scaled(self._plain, 0.7)
        line = laid_out(number, (), font, 9 * self._unit, colours())
        line.draw(painter, round((RANK + 0.5) * self._unit - line.width) // 2, baseline, ink)

    def _movement(self, painter: QPainter, moved: int) -> None:
        c, unit = colours(), self._unit
        colour, up = (c.good, 0.26) if moved > 0 else (c.bad, -0.26)
        self._centred(painter, str(abs(moved)), round(SNIPPET_LINE * unit), colour)
        centre = QPointF((RANK + 0.5) / 2, PLACE_LINE - 0.2)
        corners = (QPointF(-0.32, up), QPointF(0.32, up), QPointF(0, -up))
        painter.setRenderHint(SMOOTH)
        painter.setPen(NO_PEN)
        painter.setBrush(colour)
        painter.drawPolygon([(centre + corner) * unit for corner in corners])

    def _text(self, result: Result, width: int) -> list[Stroke]:
        """All but the rank and the score. It is cached, since a slider changes only those."""
        model, document, unit = self._model, result.document, self._unit
        key = (
            (document, result.snippet),
            (result.name_highlights, result.title_highlights, result.folder_highlights),
            (result.missing, result.by_meaning, result.fold, model.was_opened(result)),
            (model.marks.get(document.address), model.scored, model.roots),
            (width, colours(), date.today()),
        )
        old_key, strokes = self._strokes.get(document.address) or (None, [])
        if key != old_key:
            strokes, left, right = [], round(INDENT * unit), width - MARGIN * unit
            name_end = self._bar_span(width)[0] - unit * 0.5 if model.scored else right
            self._name(_Cursor(strokes, left, name_end, NAME_LINE * unit), result, self._large)
            self._facts(_Cursor(strokes, left, right, PLACE_LINE * unit), result)
            self._snippet(_Cursor(strokes, left, right, SNIPPET_LINE * unit), result)
            self._strokes[document.address] = key, strokes
        return strokes

    def _facts(self, line: _Cursor, result: Result) -> None:
        document, font, muted = result.document, self._small, colours().muted
        missing = f"missing: {', '.join(result.missing)}" if result.missing else ""
        if missing and text_width(self._tiny, missing) > line.room / 3:
            missing = f"missing {counted(len(result.missing), 'word')}"
        self._tags(line, result, missing)
        facts = [date_text(document.date)]
        has_room = line.room > 18 * self._unit
        if (at := result.snippet.location) and has_room and not result.snippet.is_only_page:
            facts.insert(0, at)
        tail = "".join(DOT + fact for fact in facts if fact)
        tail_width = min(text_width(font, tail) + 2, line.room * 0.6)
        sender = document.author if document.kind is Kind.MAIL or document.parent else None
        attached = f"attached to “{document.parent.name}”" if document.parent else ""
        if lead := DOT.join(filter(None, (person_text(sender), attached))):
            line.write(lead, font, muted, leaving=tail_width)
        if not lead or line.room - tail_width > 6 * self._unit:
            if lead:
                line.write(DOT, font, muted)
            self._place(line, result, tail_width)
        line.write(tail, font, muted)

    def _snippet(self, line: _Cursor, result: Result) -> None:
        snippet, document, c = result.snippet, result.document, colours()
        if not snippet.text:
            text = size_text(document.size) if document.kind in _MEDIA else document.message
            line.write(text or "", self._plain, c.muted)
            return
        text, highlights = snippet.text + "…" * snippet.cut_after, snippet.highlights
        if snippet.cut_before:
            text = f"…{text}"
            highlights = tuple(Highlight(start + 1, end + 1, n) for start, end, n in highlights)
        line.write(text, self._plain, c.text, highlights)


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _fold_tag(result: Result) -> str:
    return f"{fold_text(fold)} {'▴' if fold.is_open else '▾'}" if (fold := result.fold) else ""


def _pill(box: QRectF, colour: QColor) -> Stroke:
    return lambda painter: fill_rounded(painter, box, box.height() / 2, colour)
