"""The search box, with its history and its saved searches."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QMenu

from desktop_search.search.request import Sort
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.session import Session
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.look.style import icon
from desktop_search.ui.search_bar.completing_edit import CompletingEdit
from desktop_search.ui.search_bar.history import History, as_typed, is_saved, toggled
from desktop_search.ui.widgets.controls import add_caption, menu_text

if TYPE_CHECKING:
    from desktop_search.search.index import Index

Position = QLineEdit.ActionPosition


def _completion(word: str, index: "Index") -> str:
    """The likeliest completion, or none if the word is commoner than its completions."""
    with index.searcher() as searcher:
        finished = searcher.vocabulary.prefix(word.lower(), 1) == [word.lower()]
    return "" if finished else "".join(index.complete(word, 1))


class SearchBox(CompletingEdit):
    entered = Signal()
    """The user wants to open the chosen result."""
    stepped = Signal()
    """The user wants to go down into the results."""
    said = Signal(str)

    def __init__(self, session: Session, runner: Runner, holder: SettingsHolder) -> None:
        super().__init__()
        self._session, self._runner, self._holder = session, runner, holder
        self.history = History(holder, self)
        self.setProperty("role", "search")
        self.setAccessibleName("Search")
        self.setPlaceholderText("Search your files")
        self.setAcceptDrops(False)
        self.addAction(icon("search"), Position.LeadingPosition).triggered.connect(self.take_focus)
        self._add_button("history", "Recent and saved searches (Ctrl+R)").triggered.connect(
            self.show_history
        )
        self._star = self._add_button("star", "")
        self._star.triggered.connect(self.toggle_saved)
        self._clear = self._add_button("clear", "Clear (Esc)")
        self._clear.triggered.connect(self.start_over)
        self.menu = QMenu(self)
        self.textEdited.connect(self._edited)
        session.asked.connect(self._follow)
        session.painted.connect(self._complete)
        holder.changed.connect(self._follow)
        self.history.cleared.connect(session.refresh)
        self._follow()

    def take_focus(self) -> None:
        self.setFocus()
        self.selectAll()

    def take_key(self, event: QKeyEvent) -> None:
        """Go on typing where the text ends."""
        self.setFocus()
        self.end(False)
        self.keyPressEvent(event)

    def start_over(self) -> None:
        """Clear the text or, if there is none, the filters and the order."""
        if self.text():
            self.remember()
            self._session.set_text("")
        else:
            self._session.set_sort(Sort.BEST)
            self._session.clear_filters()

    def remember(self) -> None:
        self.history.add(self.text())

    def toggle_saved(self) -> None:
        if text := as_typed(self._session.query):
            was_saved = is_saved(self._holder.settings, text)
            report = "The search is no longer saved." if was_saved else "Saved. Ctrl+R lists it."
            self._holder.change(partial(toggled, text=text), partial(self.said.emit, report))

    def show_history(self) -> None:
        menu = self.menu
        menu.clear()
        if saved := self._holder.settings.saved_searches:
            add_caption(menu, "Saved")
            for each in saved:
                name = menu_text(each.name or each.query)
                menu.addAction(icon("star-full"), name, partial(self._recall, each.query))
            menu.addSeparator()
        add_caption(menu, "Recent" if self.history.searches else "No recent searches")
        for text in self.history.searches:
            menu.addAction(icon("history"), menu_text(text), partial(self._session.set_text, text))
        if self._holder.settings.keep_history:
            menu.addSeparator()
            menu.addAction("Clear recent searches and opened files", self.history.clear)
        menu.setMinimumWidth(self.width() // 2)
        menu.popup(self.mapToGlobal(QPoint(0, self.height() + 2)))
        if choices := [action for action in menu.actions() if not action.icon().isNull()]:
            menu.setActiveAction(choices[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        match event.key():
            case Qt.Key.Key_Return | Qt.Key.Key_Enter:
                self.remember()
                self.entered.emit()
            case Qt.Key.Key_Down:
                self.remember()
                self.stepped.emit()
            case Qt.Key.Key_Up:
                self.show_history()
            case _:
                super().keyPressEvent(event)

    def _add_button(self, picture: str, name: str) -> QAction:
        action = QAction(icon(picture), name, self)
        self.addAction(action, Position.TrailingPosition)
        return action

    def _edited(self, text: str) -> None:
        self._session.set_text(text, typing=self.cursor_at_end)

    def _complete(self) -> None:
        if self._session.query.typing and (word := self.last_word):
            job = partial(_completion, word)
            self._runner.run("complete", job, self.offer, lambda _: self.offer(""))

    def _recall(self, text: str) -> None:
        """A saved search carries its own filters."""
        self._session.clear_filters()
        self._session.set_text(text)

    def _follow(self) -> None:
        query = self._session.query
        if query.text != self.text():
            # Unlike setText, this can be undone.
            self.blockSignals(True)
            self.selectAll()
            self.insert(query.text)
            self.blockSignals(False)
            self.offer("")
        text = as_typed(query)
        saved = is_saved(self._holder.settings, text)
        if (name := f"{'Forget' if saved else 'Save'} this search (Ctrl+D)") != self._star.text():
            self._star.setIcon(icon("star-full" if saved else "star"))
            self._star.setText(name)
        self._star.setVisible(bool(text))
        self._clear.setVisible(bool(query.text))
