"""The page of the first run: choose folders, or try the sample."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QVBoxLayout,
    QWidget,
)

from desktop_search.common.resources import SAMPLE_FOLDER, sample_queries
from desktop_search.extraction.mail_profiles import MailProfile, mail_profiles
from desktop_search.settings.file import update
from desktop_search.settings.folders import add_folders
from desktop_search.settings.home import Home
from desktop_search.settings.values import DEFAULT_MEANING_MODEL, MODEL_MEGABYTES, SUGGESTED_HOTKEY
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.look.offsets import displayable
from desktop_search.ui.look.painting import CENTRE, RIGHT
from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import (
    ElidedLabel,
    button,
    column,
    frame,
    label,
    menu_text,
    pack,
    restyle,
    row,
    scrolling,
    set_role,
)
from desktop_search.ui.widgets.drops import FileDrop
from desktop_search.ui.widgets.pickers import pick_folder

Standard = QStandardPaths.StandardLocation


def usual_folders() -> list[Path]:
    """Those that exist. For one that does not, some systems answer with the home folder."""
    places = (
        Standard.DocumentsLocation,
        Standard.DesktopLocation,
        Standard.DownloadLocation,
        Standard.PicturesLocation,
    )
    paths = dict.fromkeys(Path(QStandardPaths.writableLocation(place)) for place in places)
    return [path for path in paths if path.is_absolute() and path != Path.home() and path.is_dir()]


class Welcome(QFrame):
    suggested = Signal(str)
    """A search to begin with."""
    model_wanted = Signal(str)

    def __init__(self, holder: SettingsHolder) -> None:
        super().__init__()
        self._holder = holder
        self.setProperty("role", "page")
        self.offers: dict[Path, QCheckBox] = {}
        self._offers = QVBoxLayout()
        self.start = button("Start searching", lambda: self._add(self._ticked()), "primary")
        self.choose = button("Choose a folder…", self._pick, "primary")
        self.sample = button("Try it on a sample folder", self._add_sample, "link")
        key = QKeySequence(holder.settings.hotkey or SUGGESTED_HOTKEY)
        name = key.toString(QKeySequence.SequenceFormat.NativeText)
        self.hotkey = QCheckBox(f"Search from any program with {name}")
        self.hotkey.setChecked(True)
        self.hotkey.setToolTip("Desktop Search then keeps running when you close its window.")
        self.at_login = QCheckBox("Start in the background when I log in")
        self.at_login.setChecked(holder.settings.start_at_login)
        size = MODEL_MEGABYTES[DEFAULT_MEANING_MODEL]
        self.meaning = QCheckBox(f"Also find files by meaning (downloads {size} MB once)")
        self.meaning.setToolTip("Finds “bereavement leave” for “time off when a relative dies”.")
        self.error = label(role="error", wrap=True)
        self._zone = frame("drop")
        FileDrop(self, self._take).hovering.connect(partial(restyle, self._zone, "chosen"))
        self._arrange()
        self.setFocusProxy(self.choose)
        for path in usual_folders():
            self._offer(path.name, path)
        holder.look_up(mail_profiles, self._offer_mail)

    def _offer(self, name: str, path: Path) -> None:
        if path not in self.offers:
            offer = self.offers[path] = QCheckBox(menu_text(name, 40))
            offer.toggled.connect(lambda: self.start.setEnabled(bool(self._ticked())))
            place = ElidedLabel("muted", Qt.TextElideMode.ElideLeft)
            place.setAlignment(RIGHT)
            place.set_text(str(path))
            self._offers.addLayout(pack(QHBoxLayout(), offer, (place, 1)))
            self.setTabOrder([self.sample, *self.offers.values()][-2], offer)
        self.offers[path].setChecked(True)
        self.start.show()
        set_role(self.choose, "")
        self.setFocusProxy(self.start)

    def _offer_mail(self, profiles: Sequence[MailProfile]) -> None:
        for name, path in profiles:
            self._offer(name, path)

    def _arrange(self) -> None:
        unit = em(self)
        zone = column(self._zone, 2, 1.3, 0.8)
        zone.addWidget(label("Which folders should be searched?", "title"), 0, CENTRE)
        zone.addLayout(self._offers)
        self._offers.setSpacing(unit // 2)
        buttons = QWidget()
        pack(row(buttons, 0, 0.3, 0.6), self.start, self.choose)
        self.start.hide()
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
        pack(column(choices := QWidget(), 0, 0.4, 0.5), self.hotkey, self.at_login, self.meaning)
        layout.addWidget(choices, 0, CENTRE)
        self.error.setAlignment(CENTRE)
        layout.addWidget(self.error)
        layout.addStretch(3)
        privacy = "Your files are only read, and nothing leaves this computer."
        layout.addWidget(label(privacy, "small"), 0, CENTRE)
        row(page := frame("page"), 1, 1).addWidget(middle, 0, Qt.AlignmentFlag.AlignHCenter)
        row(self).addWidget(scrolling(page))

    def _ticked(self) -> list[Path]:
        return [path for path, offer in self.offers.items() if offer.isChecked()]

    def _pick(self) -> None:
        pick_folder(self, "Choose a folder", Path.home(), lambda path: self._take([path]))

    def _take(self, paths: Sequence[Path]) -> None:
        """Chosen folders join the ticked ones. If none is ticked, the search starts at once."""
        if not self._ticked():
            self._add(paths)
            return
        for path in paths:
            self._offer(path.name or str(path), path)
        self.start.setFocus()

    def _add_sample(self) -> None:
        self._add([SAMPLE_FOLDER], partial(self.suggested.emit, sample_queries()[0]))

    def _add(self, paths: Sequence[Path], done: Callable[[], None] | None = None) -> None:
        self.error.clear()
        hotkey = (
            (self._holder.settings.hotkey or SUGGESTED_HOTKEY) if self.hotkey.isChecked() else ""
        )
        at_login = self.at_login.isChecked()

        def job(home: Home) -> None:
            add_folders(home, paths)
            update(home, lambda settings: replace(settings, hotkey=hotkey, start_at_login=at_login))

        def added() -> None:
            if done:
                done()
            if self.meaning.isChecked():
                self.model_wanted.emit(self._holder.settings.meaning_model)

        self._holder.perform(job, added, lambda why: self.error.setText(displayable(why)))
