"""A chip for each cue in the search, such as "march 2025": make it a filter, or turn it off."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from desktop_search.search.request import Sort
from desktop_search.ui.engine.session import Session
from desktop_search.ui.look.style import icon
from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import (
    ElidedLabel,
    button,
    pack,
    restyle,
    row,
    set_role,
    tooltip,
)

if TYPE_CHECKING:
    from desktop_search.query.cues import Cue

KEYS = {"time": "T", "type": "Y", "sender": "P", "latest": "N"}
"""By the kind of cue. With Alt it becomes a filter, and with Alt+Shift it is turned off or on."""
MAX_SHOWN = 4


class _Name(ElidedLabel):
    """As wide as its text, while there is room."""

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance(self.accessibleName()) + 2, em(self))

    def minimumSizeHint(self) -> QSize:
        return QSize(em(self), em(self))


class CueChip(QFrame):
    cue: "Cue"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "cue")
        self.name = _Name(cut=Qt.TextElideMode.ElideRight)
        self.name.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.only = button("", self._make_filter, "link")
        self.switch = button("", self._toggle, "link")
        line = row(self, 0.25, 0.1)
        line.addSpacing(em(self) // 2)
        pack(line, self.name, self.only, self.switch)

    def show_cue(self, cue: "Cue") -> None:
        self.cue, key = cue, KEYS[cue.kind]
        self.name.set_text(cue.label)
        self.name.updateGeometry()
        set_role(self.name, "muted" if cue.is_off else "")
        restyle(self, "chosen", not cue.is_off)
        effect = "is searched only as words" if cue.is_off else "lifts the files that fit"
        self.setToolTip(tooltip(f"“{cue.text}” {effect}."))
        self.only.setText("Only" if cue.filter else "Sort")
        self.only.setVisible(not cue.is_off)
        does = f"Show only: {cue.label}" if cue.filter else "Sort by newest"
        self.only.setToolTip(tooltip(f"{does} (Alt+{key})"))
        self.switch.setText("Turn on" if cue.is_off else "")
        self.switch.setIcon(QIcon() if cue.is_off else icon("clear"))
        self.switch.setAccessibleName(does := f"Turn {'on' if cue.is_off else 'off'}: {cue.label}")
        self.switch.setToolTip(tooltip(f"{does} (Alt+Shift+{key})"))

    def _make_filter(self) -> None:
        session, cue = self._session, self.cue
        text, (start, end) = session.query.text, cue.span
        if text[start:end] == cue.text:
            parts = (text[:start].strip(), cue.filter, text[end:].strip())
            session.set_text(" ".join(filter(None, parts)))
            if not cue.filter:
                session.set_sort(Sort.NEWEST)

    def _toggle(self) -> None:
        self._session.ask(cues_off=self._session.query.cues_off ^ {self.cue.text})


class CueChips(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._chips: list[CueChip] = []
        self.shown: list[CueChip] = []
        self._line = row(self, gap=0.3)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def show_cues(self, cues: Sequence["Cue"]) -> None:
        while len(self._chips) < len(cues := cues[:MAX_SHOWN]):
            self._chips.append(CueChip(self._session))
            self._line.addWidget(self._chips[-1])
        self.shown = self._chips[: len(cues)]
        for chip, cue in zip(self.shown, cues, strict=True):
            chip.show_cue(cue)
        for chip in self._chips:
            chip.setVisible(chip in self.shown)
        self.setVisible(bool(cues))

    def press(self, kind: str, switch: bool) -> None:
        """Click a link of the first chip of this kind: its switch, or else its filter."""
        if chip := next((each for each in self.shown if each.cue.kind == kind), None):
            (chip.switch if switch else chip.only).click()
