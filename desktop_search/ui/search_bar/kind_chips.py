"""A chip for each type of file among the results, with its count."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QGuiApplication, QResizeEvent
from PySide6.QtWidgets import QMenu, QPushButton, QSizePolicy, QWidget

from desktop_search.common.documents import Kind
from desktop_search.ui.engine.session import Session
from desktop_search.ui.look.file_types import KINDS
from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import add_choice, button, chooser, restyle

_ADDING = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier


class KindChips(QWidget):
    """Chips that do not fit go into a menu."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._counts: dict[Kind, int] = {}
        self._shows_total = False
        """Not before the first answer, nor for a list with folders, which are not counted."""
        self._overflow: list[Kind] = []
        self._shown: list[QPushButton] = []
        self._chosen = session.query.kinds
        self.all = self._adopt(button("All", lambda: session.ask(kinds=frozenset()), "chip"))
        self.all.setCheckable(True)
        self.all.clicked.connect(self._arrange)
        self.chips: dict[Kind, QPushButton] = {}
        for kind in KINDS:
            chip = self.chips[kind] = self._adopt(button("", partial(self._choose, kind), "chip"))
            chip.setCheckable(True)
        self.more = self._adopt(chooser("More", self._fill, "chip"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        session.asked.connect(self._follow)
        session.completed.connect(self._count)
        session.refused.connect(self._count)

    def press(self, number: int) -> None:
        """Click a chip, counting from 1."""
        for chip in self._shown[number - 1 : number]:
            chip.showMenu() if chip is self.more else chip.click()

    def sizeHint(self) -> QSize:
        return QSize(em(self) * 11, self.all.sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _adopt(self, chip: QPushButton) -> QPushButton:
        chip.setParent(self)
        chip.hide()
        return chip

    def _follow(self) -> None:
        if self._chosen != self._session.query.kinds:
            self._chosen = self._session.query.kinds
            self._arrange()

    def _count(self) -> None:
        answer = self._session.answer
        counts = answer.context.response.counts.by_kind if answer else {}
        shows_total = not (answer and answer.context.has_folders())
        if (counts, shows_total) != (self._counts, self._shows_total):
            self._counts, self._shows_total = counts, shows_total
            self._arrange()

    def _text(self, kind: Kind) -> str:
        return f"{KINDS[kind].chip} {self._counts.get(kind, 0):,}"

    def _arrange(self) -> None:
        chosen, gap = self._session.query.kinds, em(self) // 2
        self.all.setText(f"All {sum(self._counts.values()):,}" if self._shows_total else "All")
        self.all.setChecked(not chosen)
        kinds = [kind for kind in KINDS if self._counts.get(kind) or kind in chosen]
        for kind in kinds:
            self.chips[kind].setText(self._text(kind))
            self.chips[kind].setChecked(kind in chosen)
        self._overflow = []
        shown = [self.all, *(self.chips[kind] for kind in kinds)]
        while kinds and sum(chip.sizeHint().width() + gap for chip in shown) > self.width() + gap:
            last = next((kind for kind in reversed(kinds) if kind not in chosen), kinds[-1])
            kinds.remove(last)
            self._overflow.insert(0, last)
            shown = [self.all, *(self.chips[kind] for kind in kinds), self.more]
        restyle(self.more, "chosen", not chosen.isdisjoint(self._overflow))
        left, self._shown = 0, shown
        for number, chip in enumerate(shown, 1):
            chip.setToolTip(f"Alt+{number}. " * (number < 10) + "Ctrl+click chooses several types.")
            chip.setGeometry(left, 0, chip.sizeHint().width(), self.height())
            left += chip.width() + gap
        for chip in (self.all, *self.chips.values(), self.more):
            chip.setVisible(chip in shown)

    def _fill(self, menu: QMenu) -> None:
        for kind in self._overflow:
            chosen = kind in self._session.query.kinds
            add_choice(menu, self._text(kind), chosen, partial(self._choose, kind))

    def _choose(self, kind: Kind) -> None:
        chosen, one = self._session.query.kinds, frozenset({kind})
        adding = QGuiApplication.keyboardModifiers() & _ADDING
        self._session.ask(kinds=chosen ^ one if adding or chosen == one else one)
