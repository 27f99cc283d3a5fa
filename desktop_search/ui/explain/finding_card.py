"""One finding about a file: whether all is well, why, and what can be done."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPlainTextEdit, QWidget

from desktop_search.search.results import Result
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import fill_dot
from desktop_search.ui.look.theme import colours, em, fixed_font
from desktop_search.ui.widgets.chips import Chip, Chips
from desktop_search.ui.widgets.controls import button, column, label, pack
from desktop_search.ui.widgets.score_bar import ScoreBar


class FindingCard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "page")
        self.fine: bool | None = None
        self.caption = label(role="small", wrap=True)
        self.headline = label(role="title", wrap=True)
        self.headline.setIndent(round(em(self) * 1.2))
        self.text = label(wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.offers = Chips(longest=60)
        self._score, self._bar = QWidget(), ScoreBar()
        self.more = button("Exact numbers", role="link")
        self.more.setCheckable(True)
        self.more.setAutoDefault(False)
        self.numbers = QPlainTextEdit(readOnly=True)
        self.numbers.setAccessibleName("The breakdown")
        self.numbers.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.numbers.setFont(fixed_font(self.font()))
        self.numbers.setFixedHeight(em(self) * 13)
        self.numbers.hide()
        self.more.toggled.connect(self.numbers.setVisible)
        line = pack(QHBoxLayout(), (self._bar, 1), self.more)
        pack(column(self._score, gap=0.45), line, self.numbers)
        layout = column(self, 1, 0.8, 0.45)
        pack(layout, self.caption, self.headline, self.text, self.offers, self._score)

    def tell(
        self,
        caption: str,
        fine: bool | None,
        headline: str,
        sentences: Sequence[str],
        offers: Sequence[Chip],
        score: tuple[Result, str] | None = None,
    ) -> None:
        """`fine` is None for neither good nor bad. `score` is a result, and its breakdown."""
        self.fine = fine
        self.caption.setText(one_line(caption))
        self.headline.setText(one_line(headline))
        self.text.setText("\n".join(map(one_line, sentences)))
        self.text.setVisible(bool(sentences))
        self.offers.offer(offers)
        self.offers.setVisible(bool(offers))
        self._score.setVisible(bool(score))
        if score:
            result, numbers = score
            self._bar.show_score(result.rows, result.score)
            if numbers != self.numbers.toPlainText():  # Setting it scrolls back to the top.
                self.numbers.setPlainText(numbers)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        c, unit, box = colours(), em(self), self.headline.geometry()
        centre = QPointF(box.left() + unit * 0.4, box.top() + em(self.headline) / 2 + 1)
        colour = {True: c.good, False: c.bad, None: c.warning}[self.fine]
        with QPainter(self) as painter:
            fill_dot(painter, centre, unit * 0.36, colour)
