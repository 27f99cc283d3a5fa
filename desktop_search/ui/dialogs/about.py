"""The About box: the version, and the notices of the libraries and models."""

from importlib.metadata import version

from PySide6.QtWidgets import QHBoxLayout, QListWidget, QPlainTextEdit, QWidget

from desktop_search.common.notices import notices
from desktop_search.settings.home import APPLICATION
from desktop_search.settings.launcher import NAME
from desktop_search.ui.dialogs.base import Dialog
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.widgets.controls import button, label, pack


class AboutDialog(Dialog):
    def __init__(self, holder: SettingsHolder, parent: QWidget) -> None:
        super().__init__(parent, f"About {NAME}", 58, 36)
        self._notices: dict[str, str] = {}
        self.heading = label(NAME, "title")
        self.titles = QListWidget()
        self.titles.setAccessibleName("Libraries")
        self.titles.currentTextChanged.connect(self._show_notice)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("Licence")
        panes = pack(QHBoxLayout(), (self.titles, 1), (self.text, 3))
        pack(self.body, self.heading, label("Licences and notices", "muted"), (panes, 1))
        self.add_buttons([], [button("Close", self.reject)])
        holder.perform(lambda _: self._read(), self._fill, self.complain)

    def _read(self) -> None:
        """It runs in the background."""
        self._version, self._notices = version(APPLICATION), notices(APPLICATION)

    def _fill(self) -> None:
        self.heading.setText(f"{NAME} {self._version}")
        self.titles.addItems(list(self._notices))
        self.titles.setCurrentRow(0)

    def _show_notice(self, title: str) -> None:
        self.text.setPlainText(self._notices.get(title, ""))
