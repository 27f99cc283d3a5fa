"""The periods that the date filter offers, and the dialog for choosing dates."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from PySide6.QtCore import QDate, Qt
from PySide6.QtWidgets import QDateEdit, QFormLayout, QWidget

from desktop_search.ui.look.formatting import day_text
from desktop_search.ui.widgets.controls import button
from desktop_search.ui.widgets.dialog import Dialog


@dataclass(frozen=True, slots=True)
class Period:
    """From the start of the first day to the end of the last, in local time."""

    name: str
    first: date | None = None
    last: date | None = None

    @property
    def since(self) -> float | None:
        return _start_of(self.first) if self.first else None

    @property
    def until(self) -> float | None:
        return _start_of(self.last + timedelta(1)) if self.last else None


ANY_TIME = Period("Any time")


def _start_of(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


def usual_periods(today: date) -> list[Period]:
    years = (today.year - back for back in range(3))
    return [
        ANY_TIME,
        Period("Today", today),
        Period("Past week", today - timedelta(7)),
        Period("Past month", today - timedelta(31)),
        Period("Past year", today - timedelta(365)),
        *(Period(str(year), date(year, 1, 1), date(year, 12, 31)) for year in years),
    ]


class PeriodDialog(Dialog):
    def __init__(self, parent: QWidget, now: Period, choose: Callable[[Period], None]) -> None:
        super().__init__(parent, "Choose dates", 16, 8)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        today = date.today()
        self.first = _date_edit(now.first or today - timedelta(31))
        self.last = _date_edit(now.last or today)
        form = QFormLayout()
        form.addRow("&From", self.first)
        form.addRow("&To", self.last)
        self.body.addLayout(form)
        apply = button("Apply", self.accept, "primary")
        self.add_buttons([], [button("Cancel", self.reject), apply])
        apply.setDefault(True)
        self.accepted.connect(lambda: choose(self._period()))

    def _period(self) -> Period:
        days = (edit.date() for edit in (self.first, self.last))
        first, last = sorted(date(day.year(), day.month(), day.day()) for day in days)
        return Period(" – ".join(dict.fromkeys(map(day_text, (first, last)))), first, last)


def _date_edit(day: date) -> QDateEdit:
    edit = QDateEdit(QDate(day.year, day.month, day.day))
    edit.setDisplayFormat("yyyy-MM-dd")
    # Windows has no local time for a day before 1970 or after 3000.
    edit.setDateRange(QDate(1970, 1, 3), QDate(2999, 12, 31))
    edit.setCalendarPopup(True)
    return edit
