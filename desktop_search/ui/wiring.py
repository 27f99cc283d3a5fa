"""Builds the window, with its tabs, dialogs, menus and keys. A view is imported on first use."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from desktop_search.settings.values import DEFAULT_MEANING_MODEL
from desktop_search.store.status import Status
from desktop_search.ui.engine.answer import Context
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.main_window import MainWindow
from desktop_search.ui.results.cue_chips import KEYS as CUE_KEYS
from desktop_search.ui.results.folder_actions import FolderActions
from desktop_search.ui.side_tabs import COMPARE, MODELS, PREVIEW, SCORE, SIMILAR, WHY, Tab, WhyTabs
from desktop_search.ui.tuning.marking import BAD_KEYS, GOOD_KEYS, Marking
from desktop_search.ui.tuning.tuning_bar import FOLD_KEYS
from desktop_search.ui.widgets.controls import button
from desktop_search.ui.widgets.drops import FileDrop

if TYPE_CHECKING:
    from desktop_search.ui.preview.pane import PreviewPane

MISSING = "Why is a file missing?"


def build_window(holder: SettingsHolder) -> MainWindow:
    window = MainWindow(holder)
    _add_search_commands(window)
    _add_places(window)
    _add_tabs(window)
    _add_dialogs(window)
    _offer_multilingual_model(window)
    _add_keys(window)
    _add_window_commands(window)
    return window


def _preview(window: MainWindow) -> "PreviewPane":
    window.tabs.bring_up(PREVIEW)
    return cast("PreviewPane", window.tabs.tab(PREVIEW))


def _add_places(window: MainWindow) -> None:
    """The actions on a result's folder, or on the message that it is attached to."""
    actions, line = window.result_actions, window.status_line
    folders = FolderActions(window.session, window.holder, window)
    folders.said.connect(line.say)
    folders.excluded.connect(lambda sentence: line.say(sentence, undoable=True))
    line.undo.clicked.connect(folders.undo)

    def go_to_message(context: Context) -> None:
        if (parent := context.selected[-1].document.parent) is not None:
            preview = _preview(window)
            if not window.results.view.select(parent.address):
                preview.visit(parent)

    actions.add(
        "Go to its message",
        go_to_message,
        "Ctrl+Shift+M",
        lambda c: bool(c.selected[-1].document.parent),
    )
    actions.add("Search in this folder", folders.search_in, "Ctrl+Shift+F")
    actions.add("Exclude this folder", folders.exclude, "Ctrl+Shift+X")
    window.commands.add_key("Undo excluding a folder", folders.undo, "Ctrl+Z")
    actions.menu.addSeparator()


def _offer_multilingual_model(window: MainWindow) -> None:
    """Only while most of the reading is still to do, since a new model reads everything again."""
    remedy = button("Choose a model…", window.dialogs.show_meaning, "link")
    window.warning_bar.add_remedy("languages", remedy)

    def follow(status: Status) -> None:
        window.dialogs.is_multilingual = status.is_multilingual
        is_reading = status.index_state.progress.pending_meaning > status.documents / 2
        is_english = window.holder.settings.meaning_model == DEFAULT_MEANING_MODEL
        offer = "Many of your files are not in English, and search by meaning knows only English."
        is_due = status.is_multilingual and is_reading and is_english
        window.warning_bar.report("languages", offer if is_due else None)

    window.watch.reported.connect(follow)


def _add_dialogs(window: MainWindow) -> None:
    session, holder, actions = window.session, window.holder, window.result_actions
    runners = window.side_runner, window.slow_runner
    marking = Marking(holder.home, session, window.results.view, window.watch, *runners)
    for signal in (marking.changed, marking.failed):
        signal.connect(window.status_line.say)

    def can_mark(context: Context) -> bool:
        return context.is_scored() and not context.has_folders()

    for text, good, keys in (("Mark as good", True, GOOD_KEYS), ("Mark as bad", False, BAD_KEYS)):
        actions.add(text, partial(marking.toggle, good), keys, can_mark)
    actions.add("Clear the mark", marking.clear, when=marking.is_marked)

    def show_tuning() -> None:
        from desktop_search.ui.tuning.tuning_dialog import TuningDialog

        def make() -> TuningDialog:
            dialog = TuningDialog(window, session, window.slow_runner, marking)
            dialog.applied.connect(window.status_line.say)
            dialog.search_wanted.connect(window.look_for)
            return dialog

        window.dialogs.show("tuning", make)

    def show_missing(path: Path | None = None) -> None:
        from desktop_search.ui.explain.missing_dialog import MissingDialog

        make = partial(MissingDialog, window, session, holder, window.slow_runner)
        dialog = window.dialogs.show("missing", make)
        if path:
            dialog.ask_about(path)

    window.tuning.commands.append(("Tune from my marks…", show_tuning))
    window.commands.add(MISSING, show_missing, "Ctrl+I")
    window.commands.add("Tune from my marks…", show_tuning, "Ctrl+T")
    window.status_line.add_link(button(MISSING, show_missing, "link"))
    window.results.remedies.append((MISSING, show_missing))
    FileDrop(window, lambda paths: show_missing(paths[0]))


def _add_tabs(window: MainWindow) -> None:
    tabs, session, runner = window.tabs, window.session, window.slow_runner

    def why() -> Tab:
        from desktop_search.ui.explain.compare_pane import ComparePane
        from desktop_search.ui.explain.models_pane import ModelsPane
        from desktop_search.ui.explain.why_pane import WhyPane

        inner = WhyTabs()
        inner.add(SCORE, partial(WhyPane, window.side_runner, window.result_actions.copy_breakdown))
        inner.add(COMPARE, partial(ComparePane, runner, session))
        inner.add(MODELS, partial(ModelsPane, runner, session))
        return inner

    def similar() -> Tab:
        from desktop_search.ui.explain.similar_pane import SimilarPane

        return SimilarPane(runner, session.add_word, window.opener)

    tabs.add(WHY, why, needs_scores=True)
    tabs.add(SIMILAR, similar)
    actions = window.result_actions
    actions.add("More like this", lambda _: tabs.bring_up(SIMILAR))
    actions.add("Copy breakdown", lambda _: actions.copy_breakdown(), "Ctrl+B", Context.is_scored)
    window.tuning.commands.append(("Two models side by side", partial(tabs.bring_up, WHY, MODELS)))


def _add_search_commands(window: MainWindow) -> None:
    commands = window.commands
    commands.add("Recent and saved searches", window.box.show_history, "Ctrl+R")
    commands.add("Save this search", window.box.toggle_saved, "Ctrl+D")
    # Not Ctrl+E, which text fields keep for themselves on X11.
    commands.add("Export results as CSV…", window.result_actions.export, "Ctrl+Shift+S")
    commands.menu.addSeparator()


def _add_window_commands(window: MainWindow) -> None:
    commands, holder, menu = window.commands, window.holder, window.commands.menu
    menu.addSeparator()
    commands.add("Folders…", window.dialogs.show_folders, "Ctrl+O")
    commands.add("Files that could not be read…", window.dialogs.show_problems)
    pause = commands.add(
        "Pause indexing", lambda: holder.change(lambda s: replace(s, paused=not s.paused))
    )
    pause.setCheckable(True)
    menu.aboutToShow.connect(lambda: pause.setChecked(holder.settings.paused))
    commands.add("Search by meaning…", window.dialogs.show_meaning)
    commands.add("Settings…", window.dialogs.show_settings, "Ctrl+,")
    menu.addSeparator()
    commands.add("Search syntax and keys", commands.show_syntax, "F1")
    commands.add("About", window.dialogs.show_about)
    commands.add("Quit", window.quit_wanted.emit, "Ctrl+Q")


def _add_keys(window: MainWindow) -> None:
    add, tabs, box, filters = window.commands.add_key, window.tabs, window.box, window.filters

    def find() -> None:
        if window.results.view.selected:
            _preview(window).start_find()
        else:
            box.take_focus()

    add("Go to the search box", box.take_focus, "Ctrl+L")
    add("Go into the preview, to select text", lambda: _preview(window).take_focus(), "F6")
    add("Find in the preview", find, "Ctrl+F")
    add("List the matching passages", lambda: _preview(window).toggle_passages(), "Ctrl+P")
    add("List or table", window.results.table.toggle, "Ctrl+Shift+T")
    add("Sort", window.results.sort.showMenu, "Alt+S")
    for number in range(1, 10):
        add("", partial(filters.kinds.press, number), f"Alt+{number}")
    add("Has every word", filters.every_word.click, "Alt+W")
    add("Filter by date", filters.time.showMenu, "Alt+D")
    add("Filter by folder", filters.folder.showMenu, "Alt+F")
    for kind, key in CUE_KEYS.items():
        for switch, held in enumerate(("Alt", "Alt+Shift")):
            add("", partial(window.results.cues.press, kind, bool(switch)), f"{held}+{key}")
    add("Follow the link above the list", window.results.follow_link, "Alt+A")
    add("Pages or text in the preview", lambda: _preview(window).switch_view(), "Ctrl+Shift+P")
    add("", lambda: box.start_over() if box.hasFocus() else box.take_focus(), "Esc")
    add("Preview", partial(tabs.bring_up, PREVIEW), "Ctrl+1")
    add("Why this rank", partial(tabs.bring_up, WHY, SCORE), "Ctrl+2")
    add("Similar files", partial(tabs.bring_up, SIMILAR), "Ctrl+3")
    add("Compare with another result", partial(tabs.bring_up, WHY, COMPARE), "Ctrl+4")
    add("Compare with another model", partial(tabs.bring_up, WHY, MODELS), "Ctrl+5")
    add("Next match in the preview", lambda: _preview(window).viewer.step(1), "F3")
    add("Previous match", lambda: _preview(window).viewer.step(-1), "Shift+F3")
    add("Go to the k1 slider", partial(window.tuning.focus_slider, 0), "Alt+K")
    add("Go to the b slider", partial(window.tuning.focus_slider, 1), "Alt+B")
    add("Model, weights and Tune", window.tuning.show_menu, "Alt+R")
    add("Fold or show the sliders", window.tuning.toggle, FOLD_KEYS)
    add("Reset the ranking", window.tuning.reset_all, "Ctrl+0")
    add("", window.commands.show_menu, "F10")
    add("", window.close, "Ctrl+W")
