"""A slider with its number box."""

import sys
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QSlider, QWidget

from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import ElidedLabel, label, pack, row

STEPS = 100
"""The slider's positions in each unit."""


@dataclass(frozen=True, slots=True)
class Scale:
    title: str
    ends: tuple[str, str] | None = None
    """What the two ends mean. A slider without them takes a single line."""
    top: float = 1.0
    """Where the slider ends."""
    open_ended: bool = False
    """The box takes values past the slider's end."""


class _Slider(QSlider):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Make a left click on the groove jump there, by passing it on as a middle click."""
        middle = Qt.MouseButton.MiddleButton
        at, held = (event.position(), event.globalPosition()), event.modifiers()
        knob = em(self) * 1.1
        centre = knob / 2 + (self.width() - knob) * self.value() / self.maximum()
        if event.button() == Qt.MouseButton.LeftButton and abs(at[0].x() - centre) > knob / 2:
            event = QMouseEvent(event.type(), *at, middle, middle, held)
        super().mousePressEvent(event)


class _Ends(QWidget):
    """The captions under a slider. They are hidden when they would overlap."""

    def __init__(self, low: str, high: str) -> None:
        super().__init__()
        self._captions = label(low, "small"), label(high, "small")
        pack(row(self), (self._captions[0], 1), self._captions[1])
        self.setMinimumSize(1, em(self))

    def resizeEvent(self, event: QResizeEvent) -> None:
        needed = sum(caption.sizeHint().width() for caption in self._captions) + em(self) // 2
        for caption in self._captions:
            caption.setVisible(needed <= self.width())


class NumberSlider(QWidget):
    moved = Signal(float)
    """The user has changed the value. `set_value` does not emit this."""

    def __init__(self, scale: Scale) -> None:
        super().__init__()
        self.slider = _Slider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, round(scale.top * STEPS))
        self.slider.setSingleStep(STEPS // 20)
        self.slider.setPageStep(STEPS // 4)
        self.box = QDoubleSpinBox(singleStep=0.05)
        self.box.setKeyboardTracking(False)
        self.box.setMaximum(sys.float_info.max if scale.open_ended else scale.top)
        self.box.setProperty("bare", True)
        self.box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.box.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.box.setFixedSize(round(em(self) * 3.4), round(em(self) * 1.65))
        for control in (self.slider, self.box):
            control.setAccessibleName(scale.title)
        self.slider.valueChanged.connect(lambda position: self.moved.emit(position / STEPS))
        self.box.valueChanged.connect(self.moved)
        if scale.ends:
            self._stack(scale.title, *scale.ends)
        else:
            line, title = row(self, gap=0.6), label(scale.title)
            title.setMinimumWidth(round(em(self) * 6.8))
            pack(line, title, (self.slider, 1), self.box)

    def set_value(self, value: float) -> None:
        with QSignalBlocker(self.slider), QSignalBlocker(self.box):
            self.slider.setValue(round(min(value * STEPS, self.slider.maximum())))
            self.box.setValue(value)

    def _stack(self, title: str, low: str, high: str) -> None:
        self.slider.setAccessibleDescription(f"From “{low}” to “{high}”")
        heading = ElidedLabel("heading", Qt.TextElideMode.ElideRight)
        heading.set_text(title)
        ends = _Ends(low, high)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(em(self) * 3 // 4)
        grid.setVerticalSpacing(em(self) // 8)
        grid.addWidget(heading, 0, 0, 1, 2)
        grid.addWidget(self.slider, 1, 0)
        grid.addWidget(self.box, 1, 1)
        grid.addWidget(ends, 2, 0)
        self.setMaximumWidth(em(self) * 25)
