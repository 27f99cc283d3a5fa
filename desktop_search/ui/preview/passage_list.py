"""The list of a document's matching passages, best first, each with its page or line."""

from PySide6.QtCore import QRectF, QSignalBlocker, QSize, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QFrame, QListWidget, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import ModelIndex, draw_marked, draw_text, text_width
from desktop_search.ui.look.theme import colours, em
from desktop_search.ui.preview.content import Entry

ROW_HEIGHT, MAX_ROWS = 1.6, 6


class PassageList(QListWidget):
    chosen = Signal(int)
    """The number of a passage's first match."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Entry] = []
        self.label_width = 0.0
        self.setAccessibleName("Matching passages")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_Delegate(self))
        self.currentRowChanged.connect(lambda row: self.chosen.emit(self.entries[row].match))

    def show_entries(self, entries: list[Entry]) -> None:
        with QSignalBlocker(self):
            self.clear()
            self.entries = entries
            self.addItems(
                [one_line(": ".join(filter(None, (e.location, e.text)))) for e in entries]
            )
        widths = (
            text_width(self.font(), each.location) + em(self) for each in entries if each.location
        )
        self.label_width = min(max(widths, default=0), 8 * em(self))

    def fit(self, room: int) -> None:
        """Be as tall as a whole number of rows."""
        height = round(ROW_HEIGHT * em(self))
        self.setFixedHeight(min(self.count(), MAX_ROWS, max(room // height, 1)) * height)

    def follow(self, match: int) -> None:
        rows = (row for row, entry in enumerate(self.entries) if match in entry.matches)
        with QSignalBlocker(self):
            self.setCurrentRow(next(rows, -1))


class _Delegate(QStyledItemDelegate):
    def __init__(self, view: PassageList) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        return QSize(1, round(ROW_HEIGHT * em(self._view)))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        view, c = self._view, colours()
        entry, line = view.entries[index.row()], QRectF(option.rect).adjusted(em(view), 0, -4, 0)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(option.rect, c.selected)
        if option.state & QStyle.StateFlag.State_HasFocus:
            painter.fillRect(0, option.rect.top(), em(view) // 4, option.rect.height(), c.accent)
        label = QRectF(line.left(), line.top(), view.label_width, line.height())
        draw_text(painter, label, one_line(entry.location or ""), c.muted)
        line.setLeft(label.right())
        draw_marked(painter, line, entry.text, entry.highlights, c.text)
