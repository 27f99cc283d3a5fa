"""Warnings that stay visible until their cause is fixed or the user dismisses them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QWidget

from desktop_search.ui.look.offsets import displayable
from desktop_search.ui.widgets.controls import button, label, pack, row


class WarningBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "caution")
        self._by_source: dict[str, str | None] = {}
        self._dismissed: set[str] = set()
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.dismiss = button("Dismiss", self._dismiss, "link")
        self._remedies: dict[str, QWidget] = {}
        self._line = pack(row(self, 1.2, 0.5, 1), (self.text, 1), self.dismiss)
        self.hide()

    def add_remedy(self, source: str, remedy: QWidget) -> None:
        """Add a button that is shown beside this source's warning."""
        self._remedies[source] = remedy
        self._line.insertWidget(1, remedy)
        self._refresh()

    def report(self, source: str, message: str | None) -> None:
        """Replace this source's warning. None removes it."""
        if (before := self._by_source.get(source)) != message:
            self._dismissed -= {before}
            self._by_source[source] = message
            self._refresh()

    def _active(self) -> list[str]:
        messages = self._by_source.values()
        return [message for message in messages if message and message not in self._dismissed]

    def _dismiss(self) -> None:
        self._dismissed.update(self._active())
        self._refresh()

    def _refresh(self) -> None:
        lines = dict.fromkeys(line for each in self._active() for line in each.split("\n"))
        self.text.setText(displayable("\n".join(lines)))
        for source, remedy in self._remedies.items():
            remedy.setVisible(self._by_source.get(source) in self._active())
        self.setVisible(bool(self.text.text()))
