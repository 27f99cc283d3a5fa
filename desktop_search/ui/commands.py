"""The window's menu and its keys."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QObject, QPoint
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QMenu, QWidget

from desktop_search.ui.controls import button
from desktop_search.ui.style import icon

if TYPE_CHECKING:
    from desktop_search.ui.main_window import MainWindow
    from desktop_search.ui.preview.pane import PreviewPane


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
        """Under its button, and inside the window."""
        corner = self.button.rect().bottomRight() + QPoint(-self.menu.sizeHint().width(), 3)
        self.menu.popup(self.button.mapToGlobal(corner))

    def add_key(self, text: str, act: Callable[[], object], *keys: str) -> QAction:
        """A command that only its keys run. The F1 card lists those that have a text."""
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
        from desktop_search.ui.asking.syntax_card import SyntaxCard

        if self.card is None:
            keys = [
                (
                    action.shortcut().toString(QKeySequence.SequenceFormat.NativeText),
                    action.iconText(),
                )
                for action in self._window.findChildren(QAction)
                if action.text() and not action.shortcut().isEmpty()
            ]
            self.card = SyntaxCard(self._window, keys)
        self.card.show()
        self.card.activateWindow()


def add_search_commands(window: "MainWindow") -> None:
    commands = window.commands
    commands.add("Recent and saved searches", window.box.show_history, "Ctrl+H")
    commands.add("Save this search", window.box.toggle_saved, "Ctrl+D")
    # Not Ctrl+E, which text fields keep for themselves on X11.
    commands.add("Export results as CSV…", window.result_actions.export, "Ctrl+Shift+S")
    commands.menu.addSeparator()


def add_window_commands(window: "MainWindow") -> None:
    _add_keys(window)
    commands, holder, menu = window.commands, window.holder, window.commands.menu
    menu.addSeparator()
    commands.add("Folders…", window.dialogs.show_folders, "Ctrl+O")
    commands.add("Files that could not be read…", window.dialogs.show_problems)
    pause = commands.add(
        "Pause indexing", lambda: holder.change(lambda s: replace(s, paused=not s.paused))
    )
    pause.setCheckable(True)
    menu.aboutToShow.connect(lambda: pause.setChecked(holder.settings.paused))
    commands.add("Settings…", window.dialogs.show_settings, "Ctrl+,")
    menu.addSeparator()
    commands.add("Search syntax and keys", commands.show_syntax, "F1")
    commands.add("Quit", window.quit_wanted.emit, "Ctrl+Q")


def _add_keys(window: "MainWindow") -> None:
    add, tabs, box = window.commands.add_key, window.tabs, window.box

    def step_match(forward: bool) -> None:
        tabs.setCurrentIndex(0)
        preview = cast("PreviewPane", tabs.tab(tabs.title))
        preview.next_match() if forward else preview.previous_match()

    add("Go to the search box", box.take_focus, "Ctrl+L", "Ctrl+F")
    add("", lambda: box.start_over() if box.hasFocus() else box.take_focus(), "Esc")
    for at in range(tabs.count()):
        add(tabs.tabText(at), partial(tabs.setCurrentIndex, at), f"Ctrl+{at + 1}")
    add("Next match in the preview", partial(step_match, True), "F3")
    add("Previous match", partial(step_match, False), "Shift+F3")
    add("Go to the k1 slider", partial(window.tuning.focus_dial, 0), "Alt+K")
    add("Go to the b slider", partial(window.tuning.focus_dial, 1), "Alt+B")
    add("Reset the ranking", window.tuning.reset_all, "Ctrl+0")
    add("", window.commands.show_menu, "F10")
    add("", window.close, "Ctrl+W")
