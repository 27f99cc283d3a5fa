"""The line at the foot of the window: the state of the index, and brief messages."""

from PySide6.QtCore import QPointF, QTimer, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QProgressBar, QPushButton

from desktop_search.common.wording import counted
from desktop_search.store.status import Status
from desktop_search.ui.engine.answer import Answer
from desktop_search.ui.look.formatting import DOT
from desktop_search.ui.look.painting import fill_dot
from desktop_search.ui.look.theme import colours, em
from desktop_search.ui.widgets.controls import ElidedLabel, button, pack, row, set_role, tooltip

MESSAGE_MS = 6000
UP_TO_DATE = "Up to date"


def state_text(status: Status | None) -> str:
    if status is None:
        return "Starting…"
    progress = status.index_state.progress
    if progress.paused:
        return progress.paused.rstrip(".")
    if progress.pending:
        return f"Indexing: {progress.done:,} of {counted(progress.done + progress.pending, 'file')}"
    if progress.scanning:
        return "Looking for changes…"
    if progress.pending_ocr:
        return f"Reading pictures and scans: {counted(progress.pending_ocr, 'file')} to go"
    if progress.pending_meaning:
        return f"Reading for meaning: {counted(progress.pending_meaning, 'passage')} to go"
    if status.folders:
        return UP_TO_DATE
    return "Not indexing" if progress.warnings else "No folders yet"  # Settings may be unreadable.


class StatusLine(QFrame):
    problems_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "status")
        self._status: Status | None = None
        self._search = self._message = ""
        self._stopped = False
        self.text = ElidedLabel("muted")
        self.progress = QProgressBar(textVisible=False)
        self.progress.setAccessibleName("Indexing progress")
        self.progress.setFixedWidth(em(self) * 9)
        self.problems = button("", self.problems_wanted.emit, "link")
        self.undo = button("Undo", role="link")
        self.undo.setToolTip("Ctrl+Z")
        self.undo.hide()
        self._row = row(self, 1, 0.3, 0.8)
        self._row.addSpacing(round(em(self) * 1.2))
        pack(self._row, (self.text, 1), self.undo, self.progress, self.problems)
        self.setMinimumHeight(2 * em(self))
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: self.say(""))
        self._refresh()

    def add_link(self, link: QPushButton) -> None:
        self._row.addWidget(link)

    def say(self, message: str, undoable: bool = False) -> None:
        """Show a message for a few seconds, in place of the usual text."""
        if not (message or self._message):
            return
        self._message = message
        self.undo.setVisible(undoable)
        if message:
            self._timer.start(MESSAGE_MS * (3 if undoable else 1))
        self._refresh()

    def show_status(self, status: Status) -> None:
        self._status = status
        self._refresh()

    def show_stopped(self, stopped: bool) -> None:
        self._stopped = stopped
        self._refresh()

    def show_answer(self, answer: Answer | None) -> None:
        self._search = ""
        if answer and answer.context.query.text.strip():
            count = counted(answer.context.response.total, "result")
            self._search = f"{count} in {max(answer.seconds * 1000, 1):,.0f} ms"
        self._refresh()

    def show_waiting(self, for_norms: bool) -> None:
        self._search = "Measuring every file for this model…" if for_norms else "Searching…"
        self._refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        c, status, unit = colours(), self._status, em(self)
        colour = c.good if state_text(status) == UP_TO_DATE else c.accent
        if status and (
            status.index_state.progress.paused or status.index_state.offline or not status.folders
        ):
            colour = c.warning
        centre = QPointF(unit * 1.5, self.height() / 2)
        with QPainter(self) as painter:
            fill_dot(painter, centre, unit / 4.2, c.bad if self._stopped else colour)

    def _refresh(self) -> None:
        status = self._status
        facts = ["Not indexing" if self._stopped else state_text(status)]
        if status and status.folders:
            # Messages, attachments and archive entries are documents too, and the list counts them.
            documents = f"{counted(status.documents, 'document')} in "
            files = counted(status.files, "file")
            facts.append(documents + files if status.documents > status.files else files)
            if offline := len(status.index_state.offline):
                facts.append(f"{offline} offline")
        text = self._message or DOT.join(filter(None, [*facts, self._search]))
        self.text.set_text(text)
        self.text.setToolTip(tooltip(text))
        set_role(self.text, "" if self._message else "muted")
        progress = status.index_state.progress if status else None
        self.progress.setVisible(bool(progress and progress.pending))
        if progress and progress.pending:
            self.progress.setRange(0, progress.done + progress.pending)
            self.progress.setValue(progress.done)
        problems = status.problem_count if status else 0
        self.problems.setText(f"{counted(problems, 'file')} could not be read")
        self.problems.setVisible(problems > 0)
        self.update()
