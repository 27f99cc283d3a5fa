"""The same search under two models, with lines that join each file's places."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QMenu

from desktop_search.explain.breakdown import MODEL_NAMES
from desktop_search.explain.compare_models import SideBySide, rival_of, side_by_side
from desktop_search.ranking.parameters import Model
from desktop_search.search.request import Page
from desktop_search.ui.engine.answer import Context
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.session import Session
from desktop_search.ui.explain.answer_pane import AnswerPane
from desktop_search.ui.explain.rank_chart import RankChart
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.widgets.controls import add_choice, button, chooser, label, pack

ROWS = 10
_NORMS = "\nA cosine model first measures every file, which takes a while in a large index."


class ModelsPane(AnswerPane):
    def __init__(self, runner: Runner, session: Session) -> None:
        super().__init__(runner, "Two models side by side")
        self._session = session
        self._context: Context | None = None
        self._chosen: Model | None = None
        self.sentence = label(wrap=True)
        self.in_use = label(role="heading", wrap=True)
        self.other = chooser("The model to compare with", self._fill_models)
        self.use = button("Use it", self._use_other, "link")
        self.chart = RankChart()
        heads = pack(QHBoxLayout(), (self.in_use, 1), self.other, self.use)
        self.body.addWidget(label("What would another model do?", "title", wrap=True))
        pack(self.body, self.sentence, heads, self.chart, None)

    def show_context(self, context: Context | None) -> None:
        self._context = context
        if not (context and context.response.terms and context.response.total):
            self.tell("Search for a word, and this shows how another model would rank the files.")
            return
        query, parameters = context.query, context.response.parameters
        page = Page(parameters, limit=ROWS)
        other = replace(parameters, model=self._other_than(parameters.model))
        self.waiting_text = "Working it out…" + _NORMS * other.model.uses_norms
        self.chart.set_picked(context.current.document.address if context.current else None)
        key = (query, page, other, context.settings)
        self.ask(context, key, lambda search: side_by_side(search, page, other), self._show)

    def _other_than(self, model: Model) -> Model:
        return self._chosen if self._chosen and self._chosen is not model else rival_of(model)

    def _show(self, rankings: SideBySide) -> None:
        in_use = MODEL_NAMES[rankings.left.parameters.model]
        other = MODEL_NAMES[rankings.right.parameters.model]
        self.sentence.setText(one_line(rankings.sentence))
        self.in_use.setText(f"{in_use} (in use)")
        self.other.setText(other)
        self.use.setToolTip(f"Rank the list with {other}")
        self.chart.show_sides(rankings)
        self.chart.setVisible(any(result.moved for result in rankings.left.results))

    def _fill_models(self, menu: QMenu) -> None:
        in_use = self._session.parameters.model
        for model, name in MODEL_NAMES.items():
            if model is not in_use:
                is_chosen = model is self._other_than(in_use)
                add_choice(menu, name, is_chosen, partial(self._choose, model))

    def _choose(self, model: Model) -> None:
        self._chosen = model
        self.show_context(self._context)

    def _use_other(self) -> None:
        in_use = self._session.parameters.model
        other, self._chosen = self._other_than(in_use), in_use
        self._session.set_parameter("model", other)
