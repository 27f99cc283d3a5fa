"""The folders that match the search, in the heading of the list."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QKeySequence,
    QPainter,
    QPaintEvent,
    QShortcut,
)
from PySide6.QtWidgets import QPushButton, QWidget

from desktop_search.search.results import Highlight, Result
from desktop_search.ui.engine.session import MAX_FOLDERS
from desktop_search.ui.look.formatting import place_marked
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import draw_marked, text_width
from desktop_search.ui.look.style import icon
from desktop_search.ui.look.theme import colours, em, scaled
from desktop_search.ui.widgets.controls import pack, row, tooltip

NAME_SHARE = 1 / 3
_HINT = "A folder. Click to search in it, or press Enter to open it."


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
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.setAccessibleDescription(_HINT)
        self._highlights: tuple[Highlight, ...] = ()

    def show_result(self, result: Result, roots: Sequence[Path]) -> None:
        self.result, name = result, one_line(result.document.name)
        place, highlights = place_marked(result, roots)
        text = f"{place} › {name}" if result.document.address.path not in roots else name
        shift = len(text) - len(name)
        in_name = (Highlight(a + shift, b + shift, term) for a, b, term in result.name_highlights)
        self._highlights = (*(highlights if shift else ()), *in_name)
        self.setAccessibleName(text)
        self.setToolTip(tooltip(f"{result.document.address.path}\n{_HINT}"))
        self.updateGeometry()
        self.update()

    def sizeHint(self) -> QSize:
        width = text_width(scaled(self.font(), 1, bold=True), self.accessibleName())
        return QSize(round(width + 2.6 * em(self)), round(1.5 * em(self)))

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
    left_upward = Signal()
    left_downward = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.buttons = [FolderButton() for _ in range(MAX_FOLDERS)]
        for each in self.buttons:
            each.clicked.connect(partial(self._search_in, each))
            each.addAction("Search in this folder", each.click)
            opening = each.addAction("Open", partial(self._open, each))
            for key, act in (
                ("Return", opening.trigger),
                ("Enter", opening.trigger),
                ("Up", self.left_upward.emit),
                ("Down", self.left_downward.emit),
            ):
                shortcut = QShortcut(QKeySequence(key), each, act)
                shortcut.setContext(Qt.ShortcutContext.WidgetShortcut)
        pack(row(self), *self.buttons)
        self.hide()

    def show_folders(self, folders: Sequence[Result], roots: Sequence[Path]) -> None:
        for at, each in enumerate(self.buttons):
            if at < len(folders):
                each.show_result(folders[at], roots)
            each.setVisible(at < len(folders))
        self.setVisible(bool(folders))

    def _search_in(self, folder: FolderButton) -> None:
        self.search_wanted.emit(folder.result.document.address.path)

    def _open(self, folder: FolderButton) -> None:
        self.open_wanted.emit(folder.result.document)
