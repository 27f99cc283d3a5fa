"""A slider with its number box."""

import sys
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QDoubleSpinBox, QSlider, QWidget

from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import label, pack, row

STEPS = 100
"""The slider's positions in each unit."""


@dataclass(frozen=True, slots=True)
class Scale:
    title: str
    hint: str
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
        self.box.setFixedSize(round(em(self) * 3), round(em(self) * 1.5))
        for control in (self.slider, self.box):
            control.setAccessibleName(scale.title)
        self.slider.valueChanged.connect(lambda position: self.moved.emit(position / STEPS))
        self.box.valueChanged.connect(self.moved)
        self.title = label(scale.title)
        self.setToolTip(scale.hint)
        self.slider.setAccessibleDescription(scale.hint)
        self.slider.setMinimumWidth(3 * em(self))
        pack(row(self, gap=0.6), self.title, (self.slider, 1), self.box)

    def set_value(self, value: float) -> None:
        with QSignalBlocker(self.slider), QSignalBlocker(self.box):
            self.slider.setValue(round(min(value * STEPS, self.slider.maximum())))
            self.box.setValue(value)
