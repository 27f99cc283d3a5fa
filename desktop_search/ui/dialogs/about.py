"""The About box: the version, and the notices of the libraries and models."""

from importlib.metadata import version

from PySide6.QtWidgets import QHBoxLayout, QListWidget, QPlainTextEdit, QWidget

from desktop_search.common.notices import notices
from desktop_search.settings.home import APPLICATION
from desktop_search.settings.launcher import NAME
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.widgets.controls import button, label, pack
from desktop_search.ui.widgets.dialog import Dialog


class AboutDialog(Dialog):
    def __init__(self, holder: SettingsHolder, parent: QWidget) -> None:
        super().__init__(parent, f"About {NAME}", 58, 36)
        self.heading = label(f"{NAME} {version(APPLICATION)}", "title")
        self.titles = QListWidget()
        self.titles.setAccessibleName("Libraries")
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("Licence")
        panes = pack(QHBoxLayout(), (self.titles, 1), (self.text, 3))
        pack(self.body, self.heading, label("Licences and notices", "muted"), (panes, 1))
        self.add_buttons([], [button("Close", self.reject)])
        holder.look_up(lambda: notices(APPLICATION), self._fill)

    def _fill(self, texts: dict[str, str]) -> None:
        self.titles.currentTextChanged.connect(lambda title: self.text.setPlainText(texts[title]))
        self.titles.addItems(list(texts))
        self.titles.setCurrentRow(0)
