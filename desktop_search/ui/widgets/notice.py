"""A centred message, with optional buttons, for a pane that has nothing to show."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QFrame, QPushButton, QSizePolicy, QWidget

from desktop_search.ui.look.offsets import displayable
from desktop_search.ui.look.painting import CENTRE
from desktop_search.ui.widgets.controls import button, column, label, row

Offer = tuple[str, Callable[[], object]]
"""A button's text, and what it does."""


class Notice(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "page")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.title = label(role="title", wrap=True)
        self.text = label(role="muted", wrap=True)
        self.buttons: dict[str, QPushButton] = {}
        holder = QWidget()
        self._row = row(holder, 0, 0.4, 0.6)
        layout = column(self, 2.5, 1, 0.6)
        layout.addStretch(2)
        for line in (self.title, self.text):
            line.setAlignment(CENTRE)
            layout.addWidget(line)
        layout.addWidget(holder, 0, CENTRE)
        layout.addStretch(3)

    def tell(self, title: str, text: str, remedies: Sequence[Offer] = ()) -> None:
        self.title.setText(title)
        self.text.setText(displayable(text))
        if [name for name, _ in remedies] == list(self.buttons):
            return
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self.buttons = {name: button(name, remedy) for name, remedy in remedies}
        for new in self.buttons.values():
            self._row.addWidget(new)
