"""Records the key for quick search, and tries whether it is free."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QKeySequenceEdit

from desktop_search.common.system.current import system
from desktop_search.common.system.hotkey import Hotkey, Listener
from desktop_search.settings.launcher import this_program
from desktop_search.ui.dialogs.editors import Editor
from desktop_search.ui.widgets.controls import is_enter


def hotkey_editor() -> Editor:
    edit = _Recorder(maximumSequenceLength=1, clearButtonEnabled=True)
    saved = QKeySequence()

    def write(text: str) -> None:
        nonlocal saved
        edit.setKeySequence(saved := QKeySequence(str(Hotkey.parse(text) or "")))

    def read() -> str:
        text, display = edit.keySequence().toString(), QGuiApplication.platformName()
        is_new = edit.keySequence() != saved
        if is_new and (hotkey := Hotkey.parse(text)) and not system.asks_about_hotkeys(display):
            unused = Listener(lambda _: None, lambda _: None)
            release = system.grab_hotkey(hotkey, unused, display, this_program())
            release()  # The grab has raised an error if the key is taken.
        return text

    return Editor(edit, read, write)


class _Recorder(QKeySequenceEdit):
    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.grabKeyboard()  # On X11, even a key that is taken then arrives.

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.releaseKeyboard()
        super().focusOutEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter and Esc still work the dialog, and Backspace clears the key."""
        if event.key() in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete):
            self.clear()
        elif is_enter(event) or event.key() == Qt.Key.Key_Escape:
            event.ignore()
        else:
            super().keyPressEvent(event)
