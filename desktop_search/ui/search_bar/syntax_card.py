"""The card that F1 shows: what can be typed, and the keys."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from desktop_search.ui.look.theme import em, fixed_font
from desktop_search.ui.widgets.controls import frame, label, row, scrolling

Entries = Sequence[tuple[str, str]]

SYNTAX: dict[str, Entries] = {
    "Words": (
        ("boiler warranty", "Any of the words, in any form"),
        ('"red door"', "Just this phrase"),
        ('"red door"~5', "Within five words of each other"),
        ("+boiler -gas", "Must have, must not have"),
        ("(gas OR oil) AND bill", "Also NOT. Capitals only"),
        ("warr* *ranty", "Starts with, ends with"),
        ("warrenty~", "Near spellings"),
        ("boiler^2", "Counts double"),
        ("latest pdf from anna", "A time, a type or a sender lifts what fits"),
    ),
    "Fields": (
        ("name:invoice", "In the file's name"),
        ("title:minutes", "In the title or subject"),
        ("from:kim to:ana", "By this author or sender, to this person"),
    ),
    "Filters": (
        ("ext:pdf,docx", "By extension"),
        ("type:spreadsheet", "By type; also type:folder"),
        ("has:attachment label:work", "Mail with attachments, with a label"),
        ('dir:"Tax 2024"', "In this folder"),
        ("-dir:Downloads", "A minus leaves out what a filter finds"),
        ("date:2024-03", "In that month; also date:today"),
        ("date:2023..2024-06", "From, to"),
        ("after:2024 before:2026", "Later than, earlier than"),
        ("size>10k size:<2MB", "By size"),
    ),
}
_BASIC_KEYS = (
    ("Tab", "Take the grey ending of a word"),
    ("Down", "Go to the next result"),
    ("Enter", "Open the chosen result"),
    ("Right", "Show a row's other files. Left hides them"),
    ("Esc", "Back to the box, then clear it"),
    ("Ctrl+click", "Select another result; Why compares two"),
    ("Ctrl+A", "Select all results"),
    ("Alt+1 to Alt+9", "Filter by type"),
    ("Alt+T, Y, P, N", "Only this time, type, person; newest first"),
    ("…with Shift", "Turn that cue off or on"),
)


class SyntaxCard(QDialog):
    def __init__(self, parent: QWidget, keys: Entries, result_keys: Entries) -> None:
        super().__init__(parent)
        self.setWindowTitle("Search syntax and keys")
        page = frame("page")
        sides = row(page, 1.6, 1, 2.5)
        sides.addLayout(self._grid(SYNTAX | {"For the selected results": result_keys}))
        sides.addLayout(self._grid({"Keys": [*_BASIC_KEYS, *keys]}))
        if page.sizeHint().width() > self.screen().availableSize().width() * 0.9:
            sides.setDirection(sides.Direction.TopToBottom)
        row(self).addWidget(scroller := scrolling(page, self.windowTitle()))
        whole = page.sizeHint() + QSize(scroller.verticalScrollBar().sizeHint().width(), 0)
        self.resize(whole.boundedTo(self.screen().availableSize() * 0.9))
        QShortcut(QKeySequence("F1"), self, self.close)

    def _grid(self, sections: dict[str, Entries]) -> QGridLayout:
        grid = QGridLayout()
        grid.setHorizontalSpacing(em(self))
        grid.setVerticalSpacing(em(self) * 2 // 5)
        for title, entries in sections.items():
            heading = label(title, "title")
            heading.setContentsMargins(0, em(self) // 2, 0, 0)
            grid.addWidget(heading, grid.rowCount(), 0, 1, 2)
            for typed, meaning in entries:
                example, line = label(typed, "code"), grid.rowCount()
                example.setFont(fixed_font(self.font()))
                example.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
                grid.addWidget(example, line, 0, Qt.AlignmentFlag.AlignLeft)
                grid.addWidget(label(meaning), line, 1)
        grid.setRowStretch(grid.rowCount(), 1)
        return grid
