"""Gives the views their places in the window. Each is imported when it is first used."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from desktop_search.ui.background import Runner
from desktop_search.ui.controls import button
from desktop_search.ui.insight.drops import FileDrop
from desktop_search.ui.insight.marking import BAD_KEYS, GOOD_KEYS, Marking
from desktop_search.ui.side_tabs import Tab

if TYPE_CHECKING:
    from desktop_search.ui.main_window import MainWindow

COMPARE, SIMILAR, MODELS = "Compare", "Similar", "Models"
MISSING = "Why is a file missing?"


def add_insight(window: "MainWindow") -> None:
    _add_tabs(window)
    marking, actions = Marking(window), window.result_actions
    for text, good, keys in (("Mark as good", True, GOOD_KEYS), ("Mark as bad", False, BAD_KEYS)):
        actions.add(text, marking.toggler(good), keys, marking.can_mark)
    actions.add("Clear the mark", marking.clear, when=marking.is_marked)

    def show_tuning() -> None:
        from desktop_search.ui.insight.tuning_dialog import TuningDialog

        window.dialogs.show("tuning", lambda: TuningDialog(window, marking))

    def show_missing(path: Path | None = None) -> None:
        from desktop_search.ui.insight.missing_dialog import MissingDialog

        window.dialogs.show("missing", lambda: MissingDialog(window, _scoring_runner(window)))
        if path and isinstance(dialog := window.dialogs.open["missing"], MissingDialog):
            dialog.ask_about(path)

    window.tuning.add_button(tune := button("Tune…", show_tuning))
    tune.setToolTip("Find the k1 and b that suit the results that you marked (Ctrl+T)")
    window.commands.add(MISSING, show_missing, "Ctrl+I")
    window.commands.add("Tune from my marks…", show_tuning, "Ctrl+T")
    window.status_line.add_link(MISSING, show_missing)
    window.results.remedies.append((MISSING, show_missing))
    FileDrop(window, show_missing)


def _scoring_runner(window: "MainWindow") -> Runner:
    """The documents' norms take long to work out, and the list's own runner has them already."""
    return (
        window.search_runner if window.session.parameters.model.uses_norms else window.slow_runner
    )


def _add_tabs(window: "MainWindow") -> None:
    tabs, session, runner = window.tabs, window.session, partial(_scoring_runner, window)

    def compare() -> Tab:
        from desktop_search.ui.insight.compare_pane import ComparePane

        return ComparePane(runner, session)

    def similar() -> Tab:
        from desktop_search.ui.insight.similar_pane import SimilarPane

        return SimilarPane(lambda: window.slow_runner, session.add_word, window.opener)

    def models() -> Tab:
        from desktop_search.ui.insight.models_pane import ModelsPane

        return ModelsPane(runner, session)

    def compare_if_two() -> None:
        if len(window.results.view.selected) == 2 and session.query.text.strip():
            tabs.bring_up(COMPARE)

    tabs.add(COMPARE, compare, needs_scores=True)
    tabs.add(SIMILAR, similar)
    tabs.add(MODELS, models, needs_scores=True)
    window.results.view.clicked.connect(compare_if_two)
    window.result_actions.add("More like this", lambda _: tabs.bring_up(SIMILAR))
    window.tuning.model_commands.append(("Two models side by side", lambda: tabs.bring_up(MODELS)))
