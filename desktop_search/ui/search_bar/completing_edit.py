"""A line edit that shows a completion of its last word in grey."""

import re

from PySide6.QtCore import QEvent, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit

from desktop_search.ui.look.offsets import Offsets
from desktop_search.ui.look.painting import draw_text
from desktop_search.ui.look.theme import em

_LAST_WORD = re.compile(r'(?:^|[\s("“+-])([^\s()"“”+*~^:<>-]{2,40})$')
_OPERATORS = ("AND", "OR", "NOT")


class CompletingEdit(QLineEdit):
    """The ending is only painted. It joins the text on Tab or Right, and never otherwise."""

    _offer = ""

    @property
    def cursor_at_end(self) -> bool:
        text = self.text()
        return self.cursorPosition() == Offsets(text).utf16(len(text))

    @property
    def last_word(self) -> str:
        """The word that the cursor is finishing, if there is one."""
        if self.hasSelectedText() or not self.cursor_at_end:
            return ""
        match = _LAST_WORD.search(self.text())
        return match[1] if match and match[1] not in _OPERATORS else ""

    @property
    def ending(self) -> str:
        word = self.last_word
        fits = word and self.hasFocus() and self._offer.startswith(word.lower())
        return self._offer[len(word) :] if fits else ""

    def offer(self, word: str) -> None:
        self._offer = word
        self.update()

    def event(self, event: QEvent) -> bool:
        """Accept the completion here, since Tab never reaches `keyPressEvent`."""
        if (
            event.type() == QEvent.Type.KeyPress
            and isinstance(event, QKeyEvent)
            and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Right)
            and not event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
            and (ending := self.ending)
        ):
            self.insert(ending)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if ending := self.ending:
            box = QRectF(self.cursorRect())
            box.setLeft(box.center().x() + 0.5)
            box.setRight(self.width() - em(self) * (len(self.actions()) + 1))
            with QPainter(self) as painter:
                draw_text(painter, box, ending, self.palette().placeholderText().color())
