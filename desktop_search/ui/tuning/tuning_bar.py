"""The ranking strip: k1 and b on one line, and the rest of the ranking behind one button."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QMenu, QWidget

from desktop_search.explain.breakdown import MODEL_NAMES, parameters_text
from desktop_search.ranking.parameters import Model, Parameters, Weights
from desktop_search.ranking.part_kinds import EXTRAS, PartKind
from desktop_search.ui.engine.session import Session
from desktop_search.ui.look.style import icon
from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import (
    ElidedLabel,
    add_choice,
    button,
    chooser,
    column,
    frame,
    label,
    pack,
    row,
)
from desktop_search.ui.widgets.notice import Offer
from desktop_search.ui.widgets.slider import NumberSlider, Scale

FOLD_KEYS = "Ctrl+Shift+K"
SLIDER_WIDTH, WEIGHT_WIDTH = 22, 18
"""In lines of text: the most for k1 or b, and the least for a weight."""
PARAMETERS = {
    "k1": Scale("k1 · repeats", "How much repeats count. At 0, once is enough.", 3, True),
    "b": Scale("b · length", "How much length counts. At 1, short files are favoured."),
    "slope": Scale("slope · length", "How much length counts. At 1, it is as with cosine."),
}
_ABOUT = {
    Model.BM25: "Repeats level off, and long files are held back.",
    Model.BM25_TEXTBOOK: "As BM25, but a word that is in every file earns nothing.",
    Model.TFIDF: "Every repeat counts in full, so long and repetitive files win.",
    Model.TFIDF_COSINE: "Scores are divided by the size of the file's vector, so short files win.",
    Model.TFIDF_PIVOTED: "As cosine, with a slope that softens the cost of length.",
}


class TuningBar(QFrame):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setProperty("role", "bottom")
        self.sliders = {name: NumberSlider(scale) for name, scale in PARAMETERS.items()}
        self.weights: dict[str, NumberSlider] = {}
        self.commands: list[Offer] = []
        """Further items for the menu."""
        self._about = ElidedLabel("muted", Qt.TextElideMode.ElideRight)
        self.ranking = chooser("Ranking", self._fill_menu, "quiet")
        self.ranking.setToolTip("The model, the weights, Tune and Reset (Alt+R)")
        self.fold = button("", self.toggle, "quiet")
        self.fold.setIcon(icon("clear"))
        self.fold.setAccessibleName("Fold the ranking away")
        self.fold.setToolTip(f"Fold the ranking away ({FOLD_KEYS})")
        self.unfold = button("", self.toggle, "link")
        """Stands for the strip while that is folded. The window puts it in the status line."""
        self.unfold.setToolTip(f"Show the sliders ({FOLD_KEYS})")
        self.unfold.hide()

        strip, self._panel = QWidget(), frame("weights")
        line = row(strip, gap=0.2)
        for name, control in self.sliders.items():
            control.moved.connect(partial(session.set_parameter, name))
            control.setContentsMargins(0, 0, em(self), 0)
            control.setMaximumWidth(SLIDER_WIDTH * em(self))
            line.addWidget(control, 100)
        pack(line, (self._about, 100))
        line.addStretch(1)
        pack(line, self.ranking, self.fold)
        # The panel opens upward, so that the strip stays under the pointer.
        pack(column(self, 1.2, 0.3, 0.4), self._panel, strip)
        self._panel.hide()
        session.tuned.connect(self._follow)
        session.completed.connect(self._follow_meaning)
        self._follow()

    def toggle(self) -> None:
        self.set_folded(not self.isHidden())

    def set_folded(self, folded: bool) -> None:
        self.setHidden(folded)
        self.unfold.setVisible(folded)

    def focus_slider(self, position: int) -> None:
        self.set_folded(False)
        if names := self._session.parameters.model.parameter_names:
            self.sliders[names[min(position, len(names) - 1)]].slider.setFocus()

    def show_menu(self) -> None:
        self.set_folded(False)
        self.ranking.showMenu()

    def reset_all(self) -> None:
        """Reset the parameters. The weights are reset only while their panel is open."""
        weights = Weights() if self._panel.isVisible() else self._session.parameters.weights
        self._session.set_parameters(Parameters(weights=weights))

    def _set_weight(self, name: str, value: float) -> None:
        weights = replace(self._session.parameters.weights, **{name: value})
        self._session.set_parameter("weights", weights)

    def _fill_menu(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for model, name in MODEL_NAMES.items():
            chosen = model is self._session.parameters.model
            add_choice(menu, name, chosen, partial(self._session.set_parameter, "model", model))
            menu.actions()[-1].setToolTip(_ABOUT[model])
        menu.addSeparator()
        add_choice(menu, "Weights", self._panel.isVisible(), self._toggle_weights)
        for text, act in self.commands:
            menu.addAction(text, act)
        menu.addAction("Reset", self.reset_all)

    def _toggle_weights(self) -> None:
        if not self.weights:
            self._make_weights()
        self._panel.setVisible(self._panel.isHidden())

    def _make_weights(self) -> None:
        unit, grid = em(self), QGridLayout(self._panel)
        across = 3 if self.width() >= 3 * WEIGHT_WIDTH * unit else 2
        grid.setContentsMargins(0, unit // 3, 0, unit // 2)
        grid.setHorizontalSpacing(unit * 3 // 2)
        grid.setVerticalSpacing(unit // 3)
        heading = label("Weights: how much each of these counts. 0 turns one off.", "heading")
        grid.addWidget(heading, 0, 0, 1, across)
        before: QWidget = self.fold
        # Meaning comes last, so that hiding it leaves no gap.
        for at, name in enumerate(sorted(EXTRAS, key=lambda each: each == PartKind.MEANING)):
            kind = EXTRAS[name]
            scale = Scale(kind.title, kind.hint, 2 * max(kind.default_weight, 0.5), True)
            control = self.weights[name] = NumberSlider(scale)
            control.moved.connect(partial(self._set_weight, name))
            grid.addWidget(control, 1 + at // across, at % across)
            self.setTabOrder(before, control.slider)
            self.setTabOrder(control.slider, before := control.box)
        widest = max(control.title.sizeHint().width() for control in self.weights.values())
        for control in self.weights.values():
            control.title.setMinimumWidth(widest)
        self._follow()
        self._follow_meaning()

    def _follow_meaning(self) -> None:
        if control := self.weights.get(PartKind.MEANING):
            control.setVisible(self._session.settings.meaning)

    def _follow(self) -> None:
        parameters = self._session.parameters
        names = parameters.model.parameter_names
        for name, control in self.sliders.items():
            control.set_value(getattr(parameters, name))
            control.setVisible(name in names)
        for name, control in self.weights.items():
            control.set_value(getattr(parameters.weights, name))
        self._about.set_text(f"{MODEL_NAMES[parameters.model]}: {_ABOUT[parameters.model]}")
        self._about.setVisible(not names)
        is_usual = parameters.model is Model.BM25 or not names
        self.ranking.setText("Ranking" if is_usual else MODEL_NAMES[parameters.model])
        self.unfold.setText(parameters_text(parameters))
