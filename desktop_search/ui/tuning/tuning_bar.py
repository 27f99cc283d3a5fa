"""The controls of the ranking: the model, its parameters and the weights of the extras."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QMenu, QPushButton, QWidget

from desktop_search.explain.breakdown import MODEL_NAMES
from desktop_search.ranking.parameters import Model, Parameters, Weights
from desktop_search.ranking.part_kinds import EXTRAS, PartKind
from desktop_search.ui.engine.session import Session
from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import (
    add_choice,
    button,
    chooser,
    column,
    direction,
    label,
    pack,
    row,
    rule,
)
from desktop_search.ui.widgets.notice import Remedy
from desktop_search.ui.widgets.slider import NumberSlider, Scale

LEAST_WIDTH, ONE_ROW_WIDTH = 44, 67
"""In lines of text. Below the second, the buttons take two rows."""
PARAMETERS = {
    "k1": Scale(
        "k1  ·  how much repeats count", ("once is enough", "every repeat counts"), 3, True
    ),
    "b": Scale("b  ·  how much length counts", ("ignore length", "favour short files")),
    "slope": Scale("slope  ·  how much length counts", ("ignore length", "as cosine does")),
}
_ABOUT = {
    Model.BM25: "Repeats level off, and long files are held back.",
    Model.BM25_TEXTBOOK: "As BM25, but a word that is in every file earns nothing.",
    Model.TFIDF: "Every repeat counts in full, so long and stuffed files win.",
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
        self.model_commands: list[Remedy] = []
        """Extra items for the model menu."""
        self._about = label(role="muted", wrap=True)
        self.model = chooser("Ranking model", self._fill_models)
        self.extras = button("Extras", self._toggle_extras)
        self.extras.setCheckable(True)
        self.extras.setToolTip("How much names, folders, senders and more count beside the text")
        self.reset = button("Reset", self.reset_all)
        self.reset.setToolTip("Back to BM25 and the usual values (Ctrl+0)")

        first, self._panel = QWidget(), QWidget()
        self._row = row(first, gap=0.6)
        for name, control in self.sliders.items():
            control.moved.connect(partial(self._session.set_parameter, name))
            control.setContentsMargins(0, 0, 2 * self._row.spacing(), 0)
            self._row.addWidget(control, 100)
        self._row.addWidget(self._about, 100)
        self._row.addStretch(1)
        self._buttons, self._small_buttons = QHBoxLayout(), QHBoxLayout()
        self._row.addLayout(self._buttons)
        self._buttons.setSpacing(em(self) * 2 // 5)
        pack(self._buttons, self.model, self._small_buttons)
        pack(self._small_buttons, self.extras, self.reset)
        self.setMinimumWidth(LEAST_WIDTH * em(self))
        layout = column(self, 1.2, 0.7, 0.4)
        # The panel opens upward, so that its button stays under the pointer.
        pack(layout, self._panel, first)
        first.setMinimumHeight(self.sliders["k1"].sizeHint().height())
        self._panel.hide()
        session.tuned.connect(self._follow)
        session.answered.connect(self._follow_meaning)
        self._follow()

    def add_button(self, extra: QPushButton) -> None:
        self._small_buttons.insertWidget(self._small_buttons.indexOf(self.reset), extra)
        self.setTabOrder(self.extras, extra)

    def focus_slider(self, position: int) -> None:
        if names := self._session.parameters.model.parameter_names:
            self.sliders[names[min(position, len(names) - 1)]].slider.setFocus()

    def reset_all(self) -> None:
        """Reset the parameters. The weights are reset only while their panel is open."""
        weights = Weights() if self.extras.isChecked() else self._session.parameters.weights
        self._session.set_parameters(Parameters(weights=weights))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._buttons.setDirection(direction(self, ONE_ROW_WIDTH))

    def _set_weight(self, name: str, value: float) -> None:
        self._session.set_parameter(
            "weights", replace(self._session.parameters.weights, **{name: value})
        )

    def _fill_models(self, menu: QMenu) -> None:
        menu.setToolTipsVisible(True)
        for model, name in MODEL_NAMES.items():
            chosen = model is self._session.parameters.model
            add_choice(menu, name, chosen, partial(self._session.set_parameter, "model", model))
            menu.actions()[-1].setToolTip(_ABOUT[model])
        menu.addSeparator()
        for text, act in self.model_commands:
            menu.addAction(text, act)

    def _toggle_extras(self) -> None:
        if not self.weights:
            unit, grid = em(self), QGridLayout(self._panel)
            grid.setContentsMargins(0, 0, 0, 0)
            grid.setHorizontalSpacing(unit * 3 // 2)
            grid.setVerticalSpacing(unit // 3)
            grid.addWidget(
                label("How much each extra counts beside the text", "heading"), 0, 0, 1, 3
            )
            last = 2 + (len(EXTRAS) - 1) // 3
            grid.addWidget(rule(), last, 0, 1, 3)
            grid.setRowMinimumHeight(last, unit // 2)
            before: QWidget = self.extras
            for at, (name, kind) in enumerate(EXTRAS.items()):
                control = self.weights[name] = NumberSlider(
                    Scale(kind.title, top=2 * max(kind.default_weight, 0.5), open_ended=True)
                )
                control.setToolTip(kind.hint)
                control.moved.connect(partial(self._set_weight, name))
                grid.addWidget(control, 1 + at // 3, at % 3)
                self.setTabOrder(before, control.slider)
                self.setTabOrder(control.slider, before := control.box)
            self._follow()
            self._follow_meaning()
        self._panel.setVisible(self.extras.isChecked())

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
        self._about.setText(
            "" if names else f"{_ABOUT[parameters.model]} It has nothing to adjust."
        )
        self._about.setVisible(not names)
        self.model.setText(f"Model: {MODEL_NAMES[parameters.model]}")
