"""The small window: a box, and the best rows. It shares the full window's threads and opener."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QCursor, QGuiApplication, QHideEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFrame, QLineEdit, QWidget

from desktop_search.common.wording import counted
from desktop_search.explain.notes import is_routine, sentences
from desktop_search.settings.launcher import NAME
from desktop_search.settings.summons import result_id
from desktop_search.ui.engine.answer import Answer, Held
from desktop_search.ui.engine.session import Session
from desktop_search.ui.look.formatting import is_indexing
from desktop_search.ui.look.style import icon
from desktop_search.ui.look.theme import em
from desktop_search.ui.main_window import MainWindow
from desktop_search.ui.results.actions import ResultActions
from desktop_search.ui.results.list_view import ResultView
from desktop_search.ui.widgets.controls import (
    ElidedLabel,
    column,
    frame,
    is_enter,
    label,
    pack,
    row,
    tooltip,
)

ROWS = 8
WIDTH = 46
"""In lines of text."""
Key = Qt.Key
_STEPS = {Key.Key_Up: -1, Key.Key_Down: 1, Key.Key_PageUp: -ROWS, Key.Key_PageDown: ROWS}


class _BestRows(ResultView):
    def visible_rows(self) -> int:
        return ROWS

    def held(self) -> Held:
        """An open fold adds rows, which the list scrolls to."""
        is_open = self._reveals or any(result.is_inside for result in self.rows.results)
        return super().held() if is_open else Held(ROWS)


class _Session(Session):
    def refresh(self) -> None:
        """While it is put away, a slider of the full window must not search twice."""
        if self.query.text.strip():
            super().refresh()


class QuickWindow(QFrame):
    expanded = Signal(str)
    """The user wants this search in the full window."""

    def __init__(self, full: MainWindow) -> None:
        flags = Qt.WindowType.FramelessWindowHint | Qt.WindowType.WindowStaysOnTopHint
        super().__init__(None, Qt.WindowType.Window | flags)
        self.setWindowTitle(f"Quick search – {NAME}")
        self.setProperty("role", "popup")
        self._full = full
        self._summary: str | None = None
        self.box = QLineEdit(placeholderText="Search your files")
        self.view = _BestRows()
        self.note = ElidedLabel("muted", Qt.TextElideMode.ElideRight)
        runners = full.search_runner, full.slow_runner, full.meaning_runner
        self.session = _Session(*runners, full.holder, self.view, self)
        self.result_actions = ResultActions(self.view, self.session, full.opener, full.slow_runner)
        self._arrange()
        self._connect()
        self._show_rows(None)
        self.grab()  # The first paint loads styles and fonts. The user must not wait for that.

    def present(self, text: str, chosen: str | None = None) -> None:
        """Show it on the screen that has the pointer. `chosen` is a result to open at once."""
        if not self.isVisible():
            screen = QGuiApplication.screenAt(QCursor.pos()) or self.screen()
            room, tallest = screen.availableGeometry(), self._height_for(ROWS)
            self.setFixedWidth(min(WIDTH * em(self), room.width()))
            top = room.top() + max(room.height() - tallest, 0) // 3
            self.move(room.left() + (room.width() - self.width()) // 2, top)
        self.box.setText(text)
        self.show()
        if chosen:
            self.session.when_answered(partial(self._open, chosen))

    def stop(self) -> None:
        self.hide()
        self.session.close()
        self.view.thumbnails.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The box keeps the focus, so its keys also work the list."""
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if is_enter(event):
            self.result_actions.opening.trigger()
        elif rows := _STEPS.get(Key(event.key())):
            self.session.when_answered(partial(self.view.step, rows, focus=False))
        elif event.key() == Key.Key_Right and self._is_at_end(event):
            self.session.when_answered(partial(self.view.set_open, None))
        elif event.key() == Key.Key_Tab:
            self.expanded.emit(self.box.text())
            self.hide()
        elif event.key() == Key.Key_Escape:
            self.hide()
        else:
            return False
        return True

    def _is_at_end(self, event: QKeyEvent) -> bool:
        """Whether Right has nothing to do in the box."""
        is_free = not (self.box.hasSelectedText() or event.isAutoRepeat())
        return is_free and self.box.cursorPosition() >= len(self.box.text())

    def changeEvent(self, event: QEvent) -> None:
        """A click elsewhere dismisses it, but a question of its own does not."""
        is_left = event.type() == QEvent.Type.ActivationChange and not self.isActiveWindow()
        question = QApplication.activeModalWidget()
        if is_left and not (question and question.parentWidget() is self):
            self.hide()
        super().changeEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self.box.setText("")

    def _arrange(self) -> None:
        self.box.setProperty("role", "search")
        self.box.setAccessibleName("Search")
        self.box.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for action in self.view.actions():  # Their keys must work before there is a list.
            if action.shortcutContext() == Qt.ShortcutContext.WindowShortcut:
                self.addAction(action)
        self._top, self._bottom = frame("top"), frame("status")
        row(self._top, 0.6, 0.6).addWidget(self.box)
        keys = {"Enter": "Open", "Ctrl+Enter": "Show in folder", "Tab": "Full window"}
        self._keys = QWidget()
        pack(row(self._bottom, 0.8, 0.35), (self.note, 1), self._keys)
        line = row(self._keys, gap=0.4)
        for key, act in keys.items():
            name = QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)
            pack(line, label(name, "key"), label(f"{act} ", "small"))
        pack(column(self), self._top, (self.view, 1), self._bottom)
        self._bottom.setFixedHeight(self._bottom.sizeHint().height())
        self.box.setFocus()

    def _connect(self) -> None:
        session, full = self.session, self._full
        self.box.installEventFilter(self)
        self.box.textChanged.connect(self._search)
        session.answered.connect(self._show_answer)
        session.refused.connect(self._show_refusal)
        session.meaning_ready.connect(lambda _: session.show_meaning())
        self.view.more_wanted.connect(lambda: session.load_more() if session.unfolded else None)
        self.result_actions.noted.connect(full.session.refresh)
        full.watch.changed.connect(session.refresh)
        for said in (session.said, full.opener.said, self.result_actions.said):
            said.connect(lambda sentence: self._say(sentence) if self.isVisible() else None)
        self.result_actions.acted.connect(lambda: full.box.history.add(self.box.text()))
        full.opener.handed_over.connect(lambda _: self.hide())

    def _search(self, text: str) -> None:
        self._summary = None
        self.session.set_text(text, typing=self.box.cursorPosition() >= len(text))
        if not text.strip():
            self._show_rows(None)
            self._say("")

    def _show_answer(self, answer: Answer) -> None:
        context, response = answer.context, answer.context.response
        if not context.query.text.strip():
            return
        best = (
            response
            if self.session.unfolded
            else replace(response, results=response.results[:ROWS])
        )
        self._show_rows(replace(answer, context=replace(context, response=best)))
        notes = [*sentences(response, brief=True)]
        if not response.results and is_indexing(self._full.watch.status):
            notes.append("Some files have not been read yet.")
        count = counted(response.total, "result") if response.total else "No results"
        if response.total and is_routine(response):
            notes = [" · ".join((count, *notes))]
        # A later stage of the same answer must not replace a message, such as a failure to open.
        if (summary := " ".join(notes) or count) != self._summary:
            self._summary = summary
            self._say(summary)

    def _show_refusal(self, message: str) -> None:
        self._show_rows(None)
        self._say(message)

    def _show_rows(self, answer: Answer | None) -> None:
        self.view.set_answer(answer)
        rows = min(len(self.view.rows.results), ROWS)
        self.view.setVisible(rows > 0)
        self.setFixedHeight(min(self._height_for(rows), self.screen().availableSize().height()))

    def _height_for(self, rows: int) -> int:
        around = self._top.sizeHint().height() + self._bottom.height()
        return around + 2 * self.frameWidth() + rows * self.view.delegate.row_height()

    def _say(self, sentence: str) -> None:
        """The hints give way to a long sentence."""
        room = self.width() - self._keys.sizeHint().width() - 2 * em(self)
        self._keys.setVisible(self.note.fontMetrics().horizontalAdvance(sentence) <= room)
        self.note.set_text(sentence)
        self.note.setToolTip(tooltip(sentence))

    def _open(self, chosen: str) -> None:
        """If it is no longer among the best rows, the user chooses from those."""
        for result in self.view.rows.results:
            if result_id(result.document.address) == chosen:
                self.view.select(result.document.address)
                self.result_actions.opening.trigger()
