"""Lays out the search box, results, tabs and sliders. `wiring` adds the other views."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSize, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from desktop_search.store.status import Status
from desktop_search.ui.commands import Commands
from desktop_search.ui.desktop.opening import Opener
from desktop_search.ui.dialogs.manager import Dialogs
from desktop_search.ui.engine.answer import Stage
from desktop_search.ui.engine.background import IndexOpener, Runner
from desktop_search.ui.engine.index_watch import IndexWatch
from desktop_search.ui.engine.session import Session
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.look.theme import em
from desktop_search.ui.results.actions import ResultActions
from desktop_search.ui.results.list_view import ResultView
from desktop_search.ui.results.pane import ResultsPane
from desktop_search.ui.search_bar.filter_bar import FilterBar
from desktop_search.ui.search_bar.search_box import SearchBox
from desktop_search.ui.side_tabs import PREVIEW, WHY, SideTabs, Tab
from desktop_search.ui.status_line import StatusLine, state_text
from desktop_search.ui.tuning.tuning_bar import TuningBar
from desktop_search.ui.warning_bar import WarningBar
from desktop_search.ui.widgets.controls import button, column, frame, is_enter, is_typing, pack

if TYPE_CHECKING:
    from desktop_search.ui.welcome import Welcome

LIST_WIDTH, SIDE_BY_SIDE_WIDTH = 32, 58
"""In lines of text: the narrowest list, and the narrowest window with tabs beside the list."""
SHARES = (5800, 4200)
"""Of the list and the tabs. The splitter scales them to its room."""
TAB_DELAY_MS = 50
"""The tab updates this long after the list, which also limits redraws during a slider drag."""


class MainWindow(QWidget):
    state_changed = Signal(str)
    """The state of the index, in a few words."""
    quit_wanted = Signal()
    warmed = Signal(object)
    """The engine and all that it imports have been loaded."""

    def __init__(self, holder: SettingsHolder) -> None:
        super().__init__()
        self.setWindowTitle("Desktop Search")
        self.holder = holder
        index = IndexOpener(holder.home.index_file)
        self.search_runner = Runner(index, self)
        """For searches, completion and the preview."""
        self.side_runner = Runner(index, self)
        """For the status, the tabs and the dialogs."""
        self.slow_runner = Runner(index, self)
        """For jobs that may take seconds."""
        self.meaning_runner = Runner(index, self)
        """For searches that use the language model, so that words never wait for it."""
        view = ResultView()
        self.session = Session(
            self.search_runner, self.slow_runner, self.meaning_runner, holder, view, self
        )
        self.watch = IndexWatch(self.side_runner, holder, self)
        self.opener = Opener(holder.home, self)
        self.dialogs = Dialogs(holder, self.side_runner, self.opener, self)

        self.commands = Commands(self)
        self.box = SearchBox(self.session, self.search_runner, holder)
        self.filters = FilterBar(self.session)
        self.warning_bar = WarningBar()
        self.results = ResultsPane(
            self.session,
            view,
            self.side_runner,
            self.dialogs.show_folders,
            self.commands.show_syntax,
        )
        self.result_actions = ResultActions(view, self.session, self.opener, self.slow_runner)
        self.tabs = SideTabs("About the chosen result")
        self._tabs_due = QTimer(self, singleShot=True, interval=TAB_DELAY_MS)
        self.tuning = TuningBar(self.session)
        self.status_line = StatusLine()
        self.welcome: Welcome | None = None
        self.tabs.add(PREVIEW, self._make_preview)
        self._arrange()
        self._connect()
        self._choose_page()

    def _make_preview(self) -> Tab:
        from desktop_search.ui.preview.pane import PreviewPane

        # This runner has just run the search, so its postings and vocabulary are cached.
        pane = PreviewPane(self.search_runner, self.opener)
        self.session.asked.connect(pane.stop_loading)
        return pane

    def start(self, query: str | None = None) -> None:
        """Load the engine on the next turn of the event loop, so that the window shows first."""
        self.box.setText(query or "")
        QTimer.singleShot(0, self, self._load_engine)

    def stop(self) -> None:
        self._tabs_due.stop()
        self.watch.stop()
        self.session.close()
        self.box.history.close()
        self.opener.close()
        self.results.view.thumbnails.close()
        for runner in self._runners:
            runner.close()

    def look_for(self, query: str | None) -> None:
        if query is not None:
            self.session.clear_filters()
            self.session.set_text(query)
        self.box.take_focus()

    def choices(self) -> dict[str, Any]:
        """What is remembered for the next launch."""
        table, folded = self.results.table.isChecked(), self.tuning.isHidden()
        return {"table": table, "tab": self.tabs.chosen, "folded": folded}

    def restore_choices(self, state: dict[str, Any]) -> None:
        self.results.table.setChecked(state.get("table") is True)
        self.tuning.set_folded(state.get("folded") is True)
        for at in range(self.tabs.count()):
            if self.tabs.tabText(at) == state.get("tab"):
                self.tabs.setCurrentIndex(at)

    def show_indexer_trouble(self, trouble: str | None) -> None:
        self.warning_bar.report("indexer", trouble)
        self.status_line.show_stopped(trouble is not None)

    def sizeHint(self) -> QSize:
        return QSize(85 * em(self), 54 * em(self))

    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= SIDE_BY_SIDE_WIDTH * em(self)
        way = Qt.Orientation.Horizontal if is_wide else Qt.Orientation.Vertical
        if way != self.splitter.orientation():
            self.splitter.setOrientation(way)
            self.splitter.setSizes(SHARES)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Handle keys that the focused control ignored: typing goes to the search box."""
        focused = self.focusWidget()
        if is_enter(event) and isinstance(focused, QPushButton):
            focused.click()
        elif is_typing(event) and self.box.isVisible():
            self.box.take_key(event)
        else:
            super().keyPressEvent(event)

    @property
    def settled(self) -> bool:
        """Whether all background work is done and shown."""
        idle = all(runner.idle for runner in self._runners)
        idle = idle and self.holder.idle and self.opener.idle and self.session.idle
        return idle and self.watch.status is not None and not self._tabs_due.isActive()

    @property
    def _runners(self) -> tuple[Runner, ...]:
        return self.search_runner, self.side_runner, self.slow_runner, self.meaning_runner

    def _arrange(self) -> None:
        unit = em(self)
        top, line = frame("top"), QHBoxLayout()
        line.addWidget(self.box, 1)
        for each in (button("Folders…", self.dialogs.show_folders), self.commands.button):
            each.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Minimum)
            line.addWidget(each)
        pack(column(top, 1.2, 0.75, 0.65), line, self.filters)
        self.splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        self.results.setMinimumSize(LIST_WIDTH * unit, 10 * unit)
        self.tabs.setMinimumSize(23 * unit, 12 * unit)
        self.splitter.addWidget(self.results)
        self.splitter.addWidget(self.tabs)
        self.splitter.setMinimumWidth(LIST_WIDTH * unit)
        self.splitter.setSizes(SHARES)
        self.results.heading.setMinimumHeight(self.tabs.tabBar().sizeHint().height())
        self.status_line.add_link(self.tuning.unfold)
        self._search_page = QWidget()
        pack(column(self._search_page), top, (self.splitter, 1), self.tuning, self.status_line)
        self._pages = QStackedWidget()
        self._pages.addWidget(self._search_page)
        pack(column(self), self.warning_bar, (self._pages, 1))
        self.resize(self.sizeHint().boundedTo(self.screen().availableSize() * 0.92))

    def _connect(self) -> None:
        session, view, line = self.session, self.results.view, self.status_line
        self.box.entered.connect(self.result_actions.opening.trigger)
        self.box.stepped.connect(lambda: session.when_answered(lambda: view.step(1)))
        session.said.connect(line.say)
        self.results.left_upward.connect(self.box.setFocus)
        self.results.folders.open_wanted.connect(self.opener.open)
        view.said.connect(line.say)
        view.opened.connect(self.box.remember)
        view.clicked.connect(self.box.remember)
        view.picked.connect(self._tell_tabs)
        self._tabs_due.timeout.connect(self._tell_tabs_unless_stale)
        for reply in (session.completed, session.refused):
            reply.connect(self._follow_reply)
        session.waiting.connect(lambda: line.show_waiting(session.parameters.model.uses_norms))
        session.asked.connect(lambda: line.say(""))
        line.problems_wanted.connect(self.dialogs.show_problems)
        for said in (self.box.said, self.opener.said, self.result_actions.said, self.holder.failed):
            said.connect(line.say)
        for runner in self._runners:
            runner.failed.connect(line.say)
        self.watch.changed.connect(session.refresh)
        self.result_actions.noted.connect(session.refresh)
        self.watch.reported.connect(self._show_status)
        self.watch.failed.connect(lambda message: self.warning_bar.report("index", message))
        self.holder.changed.connect(self._choose_page)
        self.holder.mistaken.connect(self._choose_page)

    def _load_engine(self) -> None:
        self.session.set_text(self.box.text(), self.session.query.typing)
        self.session.refresh()
        self.watch.poll()
        self._tabs_due.timeout.connect(self._warm_up, Qt.ConnectionType.SingleShotConnection)

    def _warm_up(self) -> None:
        """After the first results, preload what the first keystroke would otherwise wait for."""
        QTimer.singleShot(TAB_DELAY_MS, self, lambda: self.tabs.tab(self.tabs.chosen))
        self.search_runner.run("warm", lambda s: s.warm_up(), self.warmed.emit, lambda _: None)

    def _follow_reply(self) -> None:
        self.status_line.show_answer(self.session.answer)
        if not self._tabs_due.isActive():
            self._tabs_due.start()

    def _tell_tabs_unless_stale(self) -> None:
        answer = self.session.answer
        if answer is None or (self.session.is_answered and answer.stage > Stage.FIRST_SCREEN):
            self._tell_tabs()

    def _tell_tabs(self) -> None:
        self._tabs_due.stop()
        self.tabs.show_context(self.result_actions.context)

    def _show_status(self, status: Status) -> None:
        self.status_line.show_status(status)
        self.results.show_status(status)
        self.warning_bar.report("warnings", "\n".join(status.index_state.progress.warnings) or None)
        self.state_changed.emit(state_text(status))

    def _choose_page(self) -> None:
        """Show the first-run page if there are no folders, unless the settings are unreadable."""
        holder = self.holder
        unsaved = "Changes to the settings are not saved until that file is put right."
        self.warning_bar.report("settings", holder.mistake and f"{holder.mistake}\n{unsaved}")
        first_run = not (holder.settings.folders or holder.mistake)
        if first_run and self.welcome is None:
            from desktop_search.ui.welcome import Welcome

            self.welcome = Welcome(holder)
            self.welcome.suggested.connect(self.look_for)
            self.welcome.suggested.connect(lambda: self.tabs.bring_up(WHY))
            self.welcome.model_wanted.connect(self.dialogs.show_meaning)
            self._pages.addWidget(self.welcome)
        page = self.welcome if first_run and self.welcome else self._search_page
        if page is not self._pages.currentWidget() or not self.isVisible():
            self._pages.setCurrentWidget(page)
            (page if first_run else self.box).setFocus()
