"""The list of similar files."""

from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from desktop_search.search.results import DocumentInfo
from desktop_search.similarity.more_like_this import Neighbour
from desktop_search.ui.desktop.opening import Opener
from desktop_search.ui.look.formatting import address_text, display_name, place_text
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import RIGHT, ModelIndex, draw_text, fill_rounded
from desktop_search.ui.look.theme import colours, em, scaled
from desktop_search.ui.widgets.controls import tooltip

_ROW = 3.2


class NeighbourList(QListWidget):
    """As tall as its rows: the page around it scrolls."""

    def __init__(self, opener: Opener) -> None:
        super().__init__()
        self.files: list[Neighbour] = []
        self.roots: list[Path] = []
        self.setAccessibleName("Similar files")
        self.setFrameShape(QListWidget.Shape.NoFrame)
        self.setItemDelegate(_Delegate(self))
        self.setMouseTracking(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.activated.connect(lambda: opener.open(self._current))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, act in (
            ("Open", lambda: opener.open(self._current)),
            ("Show in folder", lambda: opener.show_in_folder(self._current.address)),
            ("Copy path", lambda: opener.copy_path(self._current.address)),
        ):
            self.addAction(text, act)

    @property
    def _current(self) -> DocumentInfo:
        return self.files[self.currentRow()].document

    def show_files(self, files: list[Neighbour]) -> None:
        self.clear()
        self.files = files
        for each in files:
            item = QListWidgetItem(display_name(each.document), self)
            item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, f"{each.score:.2f}")
            facts = f"{address_text(each.document.address)}\n{_shared(each)}"
            item.setToolTip(tooltip(f"{facts}\nDouble-click to open it."))
        self.setCurrentRow(0)
        self.setFixedHeight(round(em(self) * _ROW) * len(files))


def _shared(file: Neighbour) -> str:
    if not file.shared_terms:
        return "They share no distinctive word."
    return f"Both have: {', '.join(file.shared_terms)}"


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: NeighbourList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(1, round(em(self._view) * _ROW))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        view, c, row = self._view, colours(), QRectF(option.rect)
        file, unit, font = view.files[index.row()], em(view), view.font()
        painter.save()
        if option.state & (QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver):
            painter.fillRect(row, c.selected)
        painter.fillRect(QRectF(row.left(), row.top(), row.width(), 1), c.line)
        line = QRectF(unit * 0.2, row.top() + unit * 0.45, row.width() - unit * 0.4, unit * 1.15)
        painter.setFont(scaled(font, 0.92))
        draw_text(painter, line.translated(0, unit * 1.2), one_line(_shared(file)), c.muted)
        painter.setFont(font)
        draw_text(painter, line, f"{file.score:.2f}", c.text, RIGHT)
        gauge = QRectF(line.right() - unit * 5.6, line.center().y() - 2.5, unit * 3.3, 5)
        fill_rounded(painter, gauge, 2.5, c.line)
        line.setRight(gauge.left() - unit * 0.6)
        gauge.setWidth(gauge.width() * file.score)
        fill_rounded(painter, gauge, 2.5, c.accent)
        painter.setFont(scaled(font, 1, bold=True))
        width = draw_text(painter, line, index.data(), c.text)
        line.setLeft(line.left() + width + unit * 0.6)
        if line.width() > unit * 3:
            painter.setFont(scaled(font, 0.92))
            place = place_text(file.document, view.roots)
            draw_text(painter, line, place, c.muted, elide=Qt.TextElideMode.ElideLeft)
        painter.restore()
