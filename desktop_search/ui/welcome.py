"""The page of the first run: choose folders, or try the sample."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, Signal
from PySide6.QtWidgets import QApplication, QCheckBox, QFrame, QHBoxLayout, QLabel, QWidget

from desktop_search.common.resources import SAMPLE_FOLDER, sample_queries
from desktop_search.settings.folders import add_folders
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.look.offsets import displayable
from desktop_search.ui.look.painting import CENTRE
from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import (
    button,
    column,
    frame,
    label,
    menu_text,
    pack,
    restyle,
    row,
)
from desktop_search.ui.widgets.drops import FileDrop
from desktop_search.ui.widgets.pickers import pick_folder

Place = QStandardPaths.StandardLocation


def usual_folders() -> list[Path]:
    """Documents and Desktop, where they exist. Some systems answer with the home folder."""
    places = (Place.DocumentsLocation, Place.DesktopLocation)
    paths = dict.fromkeys(Path(QStandardPaths.writableLocation(place)) for place in places)
    return [path for path in paths if path.is_absolute() and path != Path.home() and path.is_dir()]


class Welcome(QFrame):
    suggested = Signal(str)
    """A search to begin with."""

    def __init__(self, holder: SettingsHolder) -> None:
        super().__init__()
        self._holder = holder
        self.setProperty("role", "page")
        self.offers = {path: QCheckBox(menu_text(path.name)) for path in usual_folders()}
        self.start = button("Start searching", lambda: self._add(self._ticked()), "primary")
        self.choose = button("Choose a folder…", self._pick, "" if self.offers else "primary")
        self.sample = button("Try it on a sample folder", self._add_sample, "link")
        self.error = label(role="error", wrap=True)
        self._zone = frame("drop")
        FileDrop(self, self._add).hovering.connect(partial(restyle, self._zone, "chosen"))
        self._arrange()
        self.setFocusProxy(self.start if self.offers else self.choose)

    def _arrange(self) -> None:
        unit = em(self)
        zone = column(self._zone, 2, 1.8, 0.8)
        zone.addWidget(label("Which folders should be searched?", "title"), 0, CENTRE)
        for path, offer in self.offers.items():
            offer.setChecked(True)
            offer.toggled.connect(lambda: self.start.setEnabled(bool(self._ticked())))
            place = label(menu_text(str(path), 44).replace("&&", "&"), "muted")
            zone.addLayout(pack(QHBoxLayout(), (offer, 1), place))
        buttons = QWidget()
        pack(row(buttons, 0, 0.3, 0.6), self.start, self.choose)
        self.start.setVisible(bool(self.offers))
        zone.addWidget(buttons, 0, CENTRE)
        zone.addWidget(label("or drop a folder here", "muted"), 0, CENTRE)

        logo = QLabel()
        logo.setPixmap(QApplication.windowIcon().pixmap(4 * unit))
        middle = QWidget()
        middle.setFixedWidth(34 * unit)
        layout = column(middle, gap=0.8)
        layout.addStretch(2)
        promise = "Results as you type, and the reason for every rank."
        for line_of_text in (logo, label("Search your own files", "hero"), label(promise, "muted")):
            layout.addWidget(line_of_text, 0, CENTRE)
        layout.addSpacing(unit // 2)
        layout.addWidget(self._zone)
        layout.addWidget(self.sample, 0, CENTRE)
        self.error.setAlignment(CENTRE)
        layout.addWidget(self.error)
        layout.addStretch(3)
        privacy = "Your files are only read, and nothing leaves this computer."
        layout.addWidget(label(privacy, "small"), 0, CENTRE)
        row(self, 1, 1).addWidget(middle, 0, Qt.AlignmentFlag.AlignHCenter)

    def _ticked(self) -> list[Path]:
        return [path for path, offer in self.offers.items() if offer.isChecked()]

    def _pick(self) -> None:
        pick_folder(self, "Choose a folder", Path.home(), lambda path: self._add([path]))

    def _add_sample(self) -> None:
        self._add([SAMPLE_FOLDER], partial(self.suggested.emit, sample_queries()[0]))

    def _add(self, paths: Sequence[Path], done: Callable[[], None] | None = None) -> None:
        self.error.clear()
        job = partial(add_folders, paths=paths)
        self._holder.perform(job, done, lambda why: self.error.setText(displayable(why)))
