"""A part's formula, with the file's numbers in it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel

from desktop_search.insight.breakdown import Row, part_name
from desktop_search.insight.formula import Step, formula_steps
from desktop_search.insight.phrases import figure
from desktop_search.search.results import Response
from desktop_search.ui.controls import label
from desktop_search.ui.offsets import one_line
from desktop_search.ui.theme import em, fixed_font


class FormulaCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.steps: list[Step] = []
        self._lines: list[tuple[QLabel, QLabel, QLabel]] = []
        unit = em(self)
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(unit, unit * 2 // 3, unit, unit * 2 // 3)
        self._grid.setHorizontalSpacing(unit * 3 // 4)
        self._grid.setVerticalSpacing(unit // 3)
        self._grid.setColumnStretch(1, 1)

    def show_row(self, row: Row, response: Response) -> None:
        if len(row.parts) == 1:
            self.steps = formula_steps(row.parts[0], response)
            self.setAccessibleName(one_line(f"Formula for {part_name(row.parts[0].label)}"))
        else:
            addends = " + ".join(figure(part.score) for part in row.parts)
            self.steps = [Step("points", addends, row.score)]
            self.setAccessibleName(one_line(f"Sum for {row.name}"))
        while len(self._lines) < len(self.steps):
            self._add_line()
        for (name, expression, value), step in zip(self._lines, self.steps, strict=False):
            name.setText(step.name)
            expression.setText(step.expression)
            value.setText(f"= {figure(step.value)}")
        for at, line in enumerate(self._lines):
            for cell in line:
                cell.setVisible(at < len(self.steps))

    def _add_line(self) -> None:
        line = (label(role="muted"), label(wrap=True), label())
        for at, cell in enumerate(line):
            cell.setFont(fixed_font(self.font()))
            cell.setAlignment(Qt.AlignmentFlag.AlignTop)
            cell.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
            self._grid.addWidget(cell, len(self._lines), at)
        self._lines.append(line)
