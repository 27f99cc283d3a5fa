"""A row of small buttons that wraps onto more lines."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPushButton, QWidget

from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import button, menu_text, tooltip

Chip = tuple[str, str, Callable[[], object]]
"""Its text, its tooltip, and what it does."""


class Chips(QWidget):
    def __init__(self, longest: int = 32) -> None:
        super().__init__()
        self._longest = longest
        self.buttons: list[QPushButton] = []
        self._chips: Sequence[Chip] = ()

    def offer(self, chips: Sequence[Chip]) -> None:
        before, self._chips = self._chips, chips
        if [chip[:2] for chip in chips] == [chip[:2] for chip in before]:
            return
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self.buttons = []
        for at, (text, tip, _) in enumerate(chips):
            self.buttons.append(
                chip := button(menu_text(text, self._longest), partial(self._act, at), "chip")
            )
            chip.setToolTip(tooltip(tip))
            chip.setAutoDefault(False)
            chip.setParent(self)
            chip.show()
        self._arrange()

    def _act(self, at: int) -> None:
        self._chips[at][2]()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        gap, at, bottom = round(em(self) * 0.4), QPoint(), 0
        for chip in self.buttons:
            size = chip.sizeHint()
            if at.x() and at.x() + size.width() > self.width():
                at = QPoint(0, bottom + gap)
            chip.setGeometry(QRect(at, size))
            at, bottom = at + QPoint(size.width() + gap, 0), at.y() + size.height()
        self.setFixedHeight(bottom + self.contentsMargins().bottom())
