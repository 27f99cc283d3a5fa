"""The folders that match the search, in the heading of the list."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from desktop_search.search.results import Highlight, Result
from desktop_search.ui.engine.session import MAX_FOLDERS
from desktop_search.ui.look.formatting import place_marked
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import draw_marked, text_width
from desktop_search.ui.look.style import icon
from desktop_search.ui.look.theme import colours, em, scaled
from desktop_search.ui.widgets.controls import is_enter, pack, row, tooltip

NAME_SHARE = 1 / 3


def matches_well(folder: Result) -> bool:
    """Its path has every word of the search, and they make up a good part of its own name."""
    marked = sum(each.end - each.start for each in folder.name_highlights)
    return not folder.missing and marked >= NAME_SHARE * len(folder.document.name)


class FolderButton(QPushButton):
    result: Result

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "quiet")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._highlights: tuple[Highlight, ...] = ()

    def show_result(self, result: Result, roots: Sequence[Path]) -> None:
        self.result, name = result, one_line(result.document.name)
        place, highlights = place_marked(result, roots)
        text = f"{place} › {name}" if result.document.address.path not in roots else name
        shift = len(text) - len(name)
        in_name = (
            Highlight(m.start + shift, m.end + shift, m.term_index) for m in result.name_highlights
        )
        self._highlights = (*(highlights if shift else ()), *in_name)
        self.setAccessibleName(text)
        self.setAccessibleDescription(
            how := "A folder. Click to search in it, or press Enter to open it."
        )
        self.setToolTip(tooltip(f"{result.document.address.path}\n{how}"))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        text, bold = self.accessibleName(), scaled(self.font(), 1, bold=True)
        marked = "".join(text[each.start : each.end] for each in self._highlights)
        width = (
            text_width(self.font(), text)
            + text_width(bold, marked)
            - text_width(self.font(), marked)
        )
        return QSize(round(width * 1.1 + 2.6 * em(self)), round(1.5 * em(self)))

    def minimumSizeHint(self) -> QSize:
        return QSize(5 * em(self), self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        unit, text = em(self), self.accessibleName()
        line = QRectF(self.rect()).adjusted(1.9 * unit, 0, 0, 0)
        with QPainter(self) as painter:
            icon("folder").paint(painter, unit * 2 // 3, (self.height() - unit) // 2, unit, unit)
            draw_marked(painter, line, text, self._highlights, colours().text)


class FolderStrip(QWidget):
    search_wanted = Signal(object)
    """The path of a folder to search in."""
    open_wanted = Signal(object)
    left = Signal(int)
    """The user has pressed Up (-1) or Down (1)."""

    def __init__(self) -> None:
        super().__init__()
        self.buttons = [FolderButton() for _ in range(MAX_FOLDERS)]
        for each in self.buttons:
            each.clicked.connect(
                lambda *_, b=each: self.search_wanted.emit(b.result.document.address.path)
            )
            each.installEventFilter(self)
        pack(row(self), *self.buttons)
        self.hide()

    def show_folders(self, folders: Sequence[Result], roots: Sequence[Path]) -> None:
        for at, each in enumerate(self.buttons):
            if at < len(folders):
                each.show_result(folders[at], roots)
            each.setVisible(at < len(folders))
        self.setVisible(bool(folders))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(watched, FolderButton):
            return False
        if isinstance(event, QContextMenuEvent):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction("Search in this folder", watched.click)
            menu.addAction("Open", partial(self.open_wanted.emit, watched.result.document))
            menu.popup(event.globalPos())
        elif not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        elif is_enter(event):
            self.open_wanted.emit(watched.result.document)
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.left.emit(1 if event.key() == Qt.Key.Key_Down else -1)
        else:
            return False
        return True
