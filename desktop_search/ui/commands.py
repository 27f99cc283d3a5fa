"""The window's menu and its keys."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from desktop_search.ui.look.style import icon
from desktop_search.ui.widgets.controls import button


class Commands(QObject):
    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self.card: QDialog | None = None
        self.menu = QMenu(window)
        self.button = button("", self.show_menu)
        self.button.setIcon(icon("menu"))
        self.button.setProperty("bare", True)
        self.button.setAccessibleName("Menu")
        self.button.setToolTip("Menu (F10)")

    def show_menu(self) -> None:
        """Open the menu under its button, right-aligned so that it stays inside the window."""
        corner = self.button.rect().bottomRight() + QPoint(-self.menu.sizeHint().width(), 3)
        self.menu.popup(self.button.mapToGlobal(corner))

    def add_key(self, text: str, act: Callable[[], object], *keys: str) -> QAction:
        """A shortcut with no menu item. The F1 card lists those that have a text."""
        action = QAction(text, self)
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.triggered.connect(lambda: act())
        self._window.addAction(action)
        return action

    def add(self, text: str, act: Callable[[], object], *keys: str) -> QAction:
        """A command in the menu."""
        self.menu.addAction(action := self.add_key(text, act, *keys))
        return action

    def show_syntax(self) -> None:
        from desktop_search.ui.search_bar.syntax_card import SyntaxCard

        if self.card is None:
            native = QKeySequence.SequenceFormat.NativeText
            keys: list[tuple[str, str]] = []
            result_keys: list[tuple[str, str]] = []
            for action in self._window.findChildren(QAction):
                if action.text() and not action.shortcut().isEmpty():
                    entry = action.shortcut().toString(native), action.iconText()
                    (keys if action.parent() is self else result_keys).append(entry)
            self.card = SyntaxCard(self._window, keys, result_keys)
        self.card.show()
        self.card.activateWindow()
