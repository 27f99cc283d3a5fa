"""A slider with its number box."""

import sys
from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QHBoxLayout, QSlider, QWidget

from desktop_search.ui.controls import label
from desktop_search.ui.theme import em

STEPS = 100
"""The slider's positions in each unit."""


@dataclass(frozen=True, slots=True)
class Scale:
    title: str
    low_end: str
    high_end: str
    top: float = 1.0
    """Where the slider ends."""
    open_ended: bool = False
    """The box takes values past the slider's end."""


class Dial(QWidget):
    moved = Signal(float)
    """By the user."""

    def __init__(self, scale: Scale) -> None:
        super().__init__()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, round(scale.top * STEPS))
        self.slider.setSingleStep(STEPS // 20)
        self.slider.setPageStep(STEPS // 4)
        self.box = QDoubleSpinBox(singleStep=0.05)
        self.box.setKeyboardTracking(False)
        self.box.setMaximum(sys.float_info.max if scale.open_ended else scale.top)
        self.box.setProperty("bare", True)
        self.box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
        self.box.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.box.setFixedWidth(round(em(self) * 3.7))
        for control in (self.slider, self.box):
            control.setAccessibleName(scale.title)
            control.setAccessibleDescription(f"From “{scale.low_end}” to “{scale.high_end}”")
        self.setFocusProxy(self.slider)
        self.slider.valueChanged.connect(lambda position: self.moved.emit(position / STEPS))
        self.box.valueChanged.connect(self.moved)

        ends = QHBoxLayout()
        ends.addWidget(label(scale.low_end, "small"))
        ends.addStretch()
        ends.addWidget(label(scale.high_end, "small"))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(em(self) * 3 // 4)
        grid.setVerticalSpacing(em(self) // 8)
        grid.addWidget(label(scale.title, "heading"), 0, 0, 1, 2)
        grid.addWidget(self.slider, 1, 0)
        grid.addWidget(self.box, 1, 1)
        grid.addLayout(ends, 2, 0)
        self.setMaximumWidth(em(self) * 25)

    def set_value(self, value: float) -> None:
        with QSignalBlocker(self.slider), QSignalBlocker(self.box):
            self.slider.setValue(round(min(value * STEPS, self.slider.maximum())))
            self.box.setValue(value)
