"""The tuning dialog: the marked searches, a heat map of nDCG over k1 and b, and Apply."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from desktop_search.common.cancel import checkpoint
from desktop_search.common.wording import counted, searches
from desktop_search.evaluation.beir import export_marks, import_marks
from desktop_search.evaluation.judgments import JudgmentStore
from desktop_search.evaluation.metrics import COLUMNS, Evaluation, evaluate, judgments
from desktop_search.evaluation.tuning import (
    MIN_SEARCHES,
    Point,
    Tuning,
    Verdict,
    tune,
    values_text,
)
from desktop_search.search.request import Query
from desktop_search.search.searcher import Searcher
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.session import Session
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.tuning.heat_map import HeatMap
from desktop_search.ui.tuning.marking import BAD_KEYS, GOOD_KEYS, Marking
from desktop_search.ui.widgets.confirm import ask
from desktop_search.ui.widgets.controls import (
    button,
    column,
    label,
    pack,
    set_role,
    style_table,
    tooltip,
)
from desktop_search.ui.widgets.dialog import Dialog
from desktop_search.ui.widgets.notice import Notice
from desktop_search.ui.widgets.pickers import pick_folder

_CHANNEL = "tune"


class TuningDialog(Dialog):
    applied = Signal(str)
    search_wanted = Signal(str)
    _progressed = Signal(str)

    def __init__(self, parent: QWidget, session: Session, runner: Runner, marking: Marking) -> None:
        super().__init__(parent, "Tune from my marks", 58, 35)
        self.setWindowModality(Qt.WindowModality.WindowModal)
        self._session, self._runner, self._marking = session, runner, marking
        self._queries: list[str] = []
        self.notice, self.page = Notice(), QWidget()
        self.headline = label(role="title", wrap=True)
        self.sentence = label(wrap=True)
        self.map, self.table = HeatMap(), QTableWidget(0, len(COLUMNS))
        self.figures = label(role="muted", wrap=True)
        self.forget = button("Forget this search…", self._forget)
        self.apply = button("Apply", self._apply)
        self._arrange()
        self.map.picked.connect(self._offer)
        self.table.activated.connect(lambda index: self._search_for(self._queries[index.row()]))
        self.table.itemSelectionChanged.connect(self._follow_selection)
        marking.changed.connect(self._follow_marks)
        marking.failed.connect(self.complain)
        self._progressed.connect(self._show_progress)
        self.finished.connect(lambda: runner.cancel(_CHANNEL))
        self._start()

    def _arrange(self) -> None:
        style_table(self.table, "The marked searches")
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.setHorizontalHeaderLabels(COLUMNS)
        header = self.table.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        pair = QHBoxLayout()
        pair.setSpacing(self.gap)
        pack(pair, (self.map, 1), (self.table, 1))
        pack(column(self.page, gap=0.6), self.headline, self.sentence, (pair, 1), self.figures)
        pack(self.body, (self.notice, 1), (self.page, 1))
        self.importing = button("Import…", self._import)
        left = [self.importing, button("Export…", self._export), self.forget]
        for each in left[:2]:
            each.setToolTip("A folder in BEIR's layout: queries.jsonl and qrels/test.tsv")
        self.add_buttons(left, [close := button("Close", self.reject), self.apply])
        for each in (*left, close, self.apply):
            each.setAutoDefault(False)
        close.setFocus()

    def _start(self) -> None:
        current = self._session.parameters

        def job(searcher: Searcher, marks: JudgmentStore) -> tuple[Evaluation, Tuning | None]:
            judged = judgments(searcher, marks.locate(searcher), Query("", meaning=True))
            done = count(1)

            def report() -> None:
                checkpoint()
                self._progressed.emit(f"{next(done):,} of {searches(len(judged.searches))}")

            tuning = tune(searcher, judged, current, report)
            parameters = tuning.current.parameters if tuning else current
            return evaluate(searcher, judged, parameters), tuning

        self._show_progress("")
        self._runner.run(_CHANNEL, self._marking.with_marks(job), self._show, self._fail)

    def _tell(self, title: str, text: str) -> None:
        self.notice.tell(title, text)
        self.notice.show()
        for part in (self.page, self.apply, self.forget):
            part.hide()

    def _show_progress(self, text: str) -> None:
        self._tell("Trying other settings…", text)

    def _fail(self, message: str) -> None:
        self._tell("The marks cannot be used", message)

    def _show(self, answer: tuple[Evaluation, Tuning | None]) -> None:
        evaluation, tuning = answer
        if tuning is None:
            self._tell("Mark some results first", "\n\n".join([_how_to_mark(), *evaluation.notes]))
            return
        self.headline.setText(tuning.headline)
        self.sentence.setText(tuning.sentence)
        now = f"Now: nDCG@10 {evaluation.ndcg:.3f}, MRR {evaluation.mrr:.3f}."
        about = "Quality is nDCG@10, and the map shows it at your present weights."
        self.figures.setText(one_line(" ".join([about, now, *evaluation.notes])))
        measured = sorted(evaluation.searches, key=lambda each: (each.ndcg, each.query))
        self._queries = [each.query for each in measured]
        self.table.setRowCount(0)
        self.table.setRowCount(len(measured))
        for row, each in enumerate(measured):
            for at, cell in enumerate(each.cells):
                self.table.setItem(row, at, item := QTableWidgetItem(one_line(cell)))
                item.setToolTip(tooltip(f"{each.query}\nDouble-click to run this search."))
        set_role(self.apply, "primary" if tuning.verdict is Verdict.BETTER else "")
        self.map.show_tuning(tuning)
        self._follow_selection()
        self.notice.hide()
        for part in (self.page, self.apply, self.forget):
            part.show()

    def _offer(self, point: Point) -> None:
        self.apply.setText(f"Apply {self._change(point)}")
        self.apply.setEnabled(point.parameters != self._session.parameters)

    def _change(self, point: Point) -> str:
        weights = point.parameters.weights != self._session.parameters.weights
        return values_text(point.parameters) + ", with the new weights" * weights

    def _apply(self) -> None:
        self._session.set_parameters(self.map.chosen.parameters)
        self.applied.emit(f"Now ranking with {self._change(self.map.chosen)}.")
        self.accept()

    def _search_for(self, query: str) -> None:
        self.reject()
        self.search_wanted.emit(query)

    def _follow_selection(self) -> None:
        self.forget.setEnabled(bool(self.table.selectedItems()))

    def _follow_marks(self, sentence: str) -> None:
        if self.isVisible():
            self.say(sentence)
            self._start()

    def _forget(self) -> None:
        query = self._queries[self.table.currentRow()]

        def job(searcher: Searcher, marks: JudgmentStore) -> str:
            return f"Forgot {counted(marks.clear(searcher, query), 'mark')}."

        text = f"Its marks are lost. The search is “{one_line(query)}”."
        ask(self, "Forget this search?", text, {"&Forget": lambda: self._marking.change(job)})

    def _import(self) -> None:
        def job(folder: Path, searcher: Searcher, marks: JudgmentStore) -> str:
            return import_marks(searcher, marks, folder).message

        self._in_folder("Import the marks in a folder", job)

    def _export(self) -> None:
        def job(folder: Path, searcher: Searcher, marks: JudgmentStore) -> str:
            return export_marks([each for each, _ in marks.locate(searcher)], folder)

        self._in_folder("Export the marks to a folder", job)

    def _in_folder(self, title: str, job: Callable[[Path, Searcher, JudgmentStore], str]) -> None:
        pick_folder(self, title, Path.home(), lambda path: self._marking.change(partial(job, path)))


def _how_to_mark() -> str:
    native = QKeySequence.SequenceFormat.NativeText
    good, bad = (QKeySequence(keys).toString(native) for keys in (GOOD_KEYS, BAD_KEYS))
    return (
        f"Search for something, choose the file that you wanted, and press {good} to mark it as"
        f" good. {bad} marks one as bad; both are in the right-click menu too.\n\n"
        f"After about {MIN_SEARCHES} searches, this finds the k1, b and weights that put your"
        " good files first."
    )
