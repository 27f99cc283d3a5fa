"""Why a result has its score: a sentence, the rows, a formula and up to three plots."""

import html
from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QHBoxLayout, QLabel

from desktop_search.common.wording import figure
from desktop_search.explain.breakdown import Words, headline, sentence
from desktop_search.ranking.parts import Row, Step
from desktop_search.search.request import Sort
from desktop_search.search.results import Response, Result
from desktop_search.ui.engine.answer import Context
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.explain import plots
from desktop_search.ui.explain.answer_pane import AnswerPane
from desktop_search.ui.explain.parts_table import PartsTable
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.theme import colours, em, fixed_font
from desktop_search.ui.widgets.controls import button, direction, label, pack
from desktop_search.ui.widgets.plot import Histogram
from desktop_search.ui.widgets.plot_view import PlotView

SIDE_BY_SIDE_WIDTH = 50
"""In lines of text: from here on, the length and rarity plots share a row."""


class FormulaCard(QLabel):
    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        self.steps: list[Step] = []
        self.setProperty("role", "card")
        self.setFont(fixed_font(self.font()))
        self.setMargin(em(self) // 2)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def show_row(self, row: Row) -> None:
        self.steps = row.steps
        self.setAccessibleName(one_line(f"Formula for {row.name}"))
        lines = "".join(
            f"<tr><td style='color:{colours().muted.name()}; white-space:pre'>"
            f"{html.escape(one_line(step.name))} </td>"
            f"<td>{html.escape(one_line(step.expression))}</td>"
            f"<td align='right' style='white-space:pre'>= {figure(step.value)}</td></tr>"
            for step in self.steps
        )
        self.setText(f"<table width='100%' cellpadding='{em(self) // 5}'>{lines}</table>")


class WhyPane(AnswerPane):
    def __init__(self, runner: Runner, copy: Callable[[], None]) -> None:
        super().__init__(runner, "Why this rank")
        self._context: Context | None = None
        self._histogram: Histogram | None = None
        self._histogram_generation: int | None = None
        self.headline = label(role="title", wrap=True)
        self.copy = button("Copy", copy, "link")
        self.copy.setAccessibleName("Copy the breakdown")
        self.copy.setToolTip("Copy the whole breakdown as text (Ctrl+B)")
        self.sentence = label(wrap=True)
        self.sentence.setTextFormat(Qt.TextFormat.RichText)
        self.table = PartsTable()
        self.formula = FormulaCard()
        self.collection = label(role="small", wrap=True)
        self.passage = label(role="muted", wrap=True)
        self.passage.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.repeats, self.length, self.rarity = PlotView(), PlotView(), PlotView()

        top = pack(QHBoxLayout(), (self.headline, 1), self.copy)
        pack(self.body, top, self.sentence, self.table, self.formula, self.passage)
        self.body.addSpacing(em(self) // 3)
        self.body.addWidget(self.repeats)
        self.body.addSpacing(em(self) // 2)
        self._pair = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._pair.setSpacing(em(self))
        pack(self._pair, self.length, self.rarity)
        pack(self.body, self._pair, self.collection, None)
        self.table.chosen.connect(self._show_chosen)

    def show_context(self, context: Context | None) -> None:
        before, self._context = self._context, context
        if before and context and before.query.text != context.query.text:
            self.scroller.verticalScrollBar().setValue(0)
        if not (context and context.response.terms and (result := context.current)):
            need = "Choose a result" if context and context.response.terms else "Search for a word"
            self.tell(f"{need}, and this shows where each point comes from.")
            return
        response = context.response
        self.headline.setText(
            headline(result, response, ranked=context.sort is Sort.BEST and not context.reverse)
        )
        self.sentence.setText("".join(map(_marked_up, sentence(result, response))))
        self.table.show_result(result, response)
        self.collection.setText(
            f"Rarity is measured among the {response.documents:,} documents that have text,"
            " including messages, attachments and archive entries."
        )
        self._show_chosen()
        self.setCurrentWidget(self.scroller)
        if self._histogram_generation != response.generation:
            self._histogram_generation = response.generation
            self._runner.run(
                "histogram", lambda s: plots.length_histogram(s.lengths()), self._take_histogram
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._pair.setDirection(direction(self, SIDE_BY_SIDE_WIDTH))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.count():
            self.show_context(self._context)

    def _take_histogram(self, histogram: Histogram) -> None:
        self._histogram = histogram
        self._show_chosen()

    def _show_chosen(self) -> None:
        if not (self._context and (result := self._context.current)):
            return
        response, chosen = self._context.response, self.table.row_chosen
        self.formula.setVisible(chosen is not None)
        if chosen:
            self.formula.show_row(chosen)
        passage = chosen.parts[0].passage if chosen and chosen.parts else None
        self.passage.setText(one_line(f"The closest passage: “{passage}”"))
        self.passage.setVisible(bool(passage))
        self._show_plots(result, response, chosen)

    def _show_plots(self, result: Result, response: Response, chosen: Row | None) -> None:
        """Only those that would not be a flat line or a lone point."""
        parameters = response.parameters
        words = [row for row in result.rows if row.word]
        in_text = [row for row in words if row.word and row.word.in_text]
        every_word = _every_word(result, response)
        repeats_count = not (parameters.model.saturates and parameters.k1 == 0)
        self.repeats.setVisible(bool(words) and repeats_count)
        self.length.setVisible(bool(in_text) and parameters.length_counts)
        self.rarity.setVisible(len(every_word) > 1)
        if not self.repeats.isHidden():
            self.repeats.set_plot(plots.repeats_plot(words))
        if not self.rarity.isHidden():
            self.rarity.set_plot(plots.rarity_plot(every_word))
        if not self.length.isHidden():
            best = max(in_text, key=lambda row: (row is chosen, row.score))
            self.length.set_plot(plots.length_plot(best, result, response, self._histogram))


def _every_word(result: Result, response: Response) -> list[Row]:
    """The file's words, plus a row from another result for each word that it lacks."""
    results = (*reversed(response.results), result) if result.missing else (result,)
    rows = (row for each in results for row in each.rows if row.word)
    return list({row.term_index: row for row in rows}.values())


def _marked_up(words: Words) -> str:
    text = html.escape(one_line(words.text))
    if words.term_index is None:
        return text
    ink = colours().term(words.term_index).ink.name()
    return f"<span style='color:{ink}; font-weight:600'>{text}</span>"
