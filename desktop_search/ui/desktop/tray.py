"""The icon in the system tray."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMenu, QSystemTrayIcon

from desktop_search.settings.launcher import NAME
from desktop_search.ui.widgets.controls import menu_text


class Tray(QSystemTrayIcon):
    toggled = Signal()
    """A click on the icon: show the window, or put it away."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.menu = QMenu()
        self.menu.setAccessibleName(NAME)
        self.status = self.menu.addAction("Starting…")
        self.status.setEnabled(False)
        self.menu.addSeparator()
        self.search = self.menu.addAction("&Search…")
        self.pause = self.menu.addAction("&Pause indexing")
        self.pause.setCheckable(True)
        self.menu.addSeparator()
        self.quit = self.menu.addAction("&Quit")
        self.setContextMenu(self.menu)
        self.setToolTip(NAME)
        self.activated.connect(self._clicked)

    def set_status(self, text: str) -> None:
        self.status.setText(menu_text(text))
        # Some trays read a tooltip as markup and others do not, so it can hold no tags.
        self.setToolTip(f"{NAME}\n{text.replace('<', '‹')}")

    def set_paused(self, paused: bool) -> None:
        self.pause.setChecked(paused)
        icon = QApplication.windowIcon()
        self.setIcon(QIcon(icon.pixmap(64, QIcon.Mode.Disabled)) if paused else icon)

    def _clicked(self, reason: QSystemTrayIcon.ActivationReason) -> None:
        if reason == QSystemTrayIcon.ActivationReason.Trigger:
            self.toggled.emit()
