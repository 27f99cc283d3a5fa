"""Turns search by meaning on and off. It asks before it downloads a model."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QProgressBar, QWidget

from desktop_search.common.cancel import checkpoint
from desktop_search.embedding import setup
from desktop_search.embedding.download import Download
from desktop_search.settings.values import (
    DEFAULT_MEANING_MODEL,
    MODEL_MEGABYTES,
    MULTILINGUAL_MODEL,
)
from desktop_search.ui.engine.background import JobThread
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.look.formatting import size_text
from desktop_search.ui.widgets.controls import button, column, label, pack
from desktop_search.ui.widgets.dialog import Dialog

_ABOUT = (
    "This also finds files that say the same in other words, such as “bereavement leave” for “time"
    " off when a relative dies”. A small language model reads your files in the background, on this"
    " computer. Nothing of yours is sent anywhere."
)
_FOR_OTHER_LANGUAGES = (
    "The default model knows only English. A multilingual one reads your files several times as"
    " slowly. It was tested on one folder of English and German files: it did better on German"
    " searches, and worse on English ones."
)
_MODEL_HINT = "A name on Hugging Face, or the full path of a folder. The default is for English."


class MeaningDialog(Dialog):
    _progressed = Signal(object, object)

    def __init__(self, holder: SettingsHolder, parent: QWidget, multilingual: bool) -> None:
        """`multilingual`: much of the user's text is not in English."""
        super().__init__(parent, "Search by meaning", 38, 25 if multilingual else 18)
        self._is_agreed = False
        """The user has seen the size of the download, and asked for it."""
        self._holder, self._jobs = holder, JobThread(self)
        self._needed: Download | None = None
        self.model = QLineEdit(holder.settings.meaning_model, placeholderText=DEFAULT_MEANING_MODEL)
        self.model.setAccessibleName("Model")
        self.progress = QProgressBar(textVisible=False, maximum=1000)
        self.progress.setAccessibleName("Download progress")
        self.go = button("", self._go_on, "primary")
        self.off = button("Turn &off", partial(self._save, False))
        self.off.setToolTip("The index forgets what the model has read. The model stays on disk.")
        self.off.setVisible(holder.settings.meaning)
        self.state = label(role="title")
        choice = QWidget()
        line = pack(QHBoxLayout(), label("Model"), (self.model, 1))
        pack(column(choice, gap=0.4), line, label(_MODEL_HINT, "small", wrap=True))
        self.advanced = button("Advanced", role="quiet")
        self.advanced.setCheckable(True)
        self.advanced.setAutoDefault(False)
        self.advanced.toggled.connect(choice.setVisible)
        choice.hide()
        opener = pack(QHBoxLayout(), self.advanced, None)
        size = MODEL_MEGABYTES[MULTILINGUAL_MODEL]
        self.multilingual = button(
            f"Download the &multilingual model ({size} MB)", partial(self.use, MULTILINGUAL_MODEL)
        )
        self.multilingual.setAutoDefault(False)
        offer = QWidget()
        line = pack(QHBoxLayout(), self.multilingual, None)
        pack(column(offer, gap=0.5), label(_FOR_OTHER_LANGUAGES, "muted", wrap=True), line)
        pack(self.body, self.state, label(_ABOUT, wrap=True), offer, opener, choice, None)
        self.body.addWidget(self.progress)
        offer.setVisible(multilingual and holder.settings.meaning_model == DEFAULT_MEANING_MODEL)
        self.add_buttons([self.off], [button("Cancel", self.reject), self.go])
        self.go.setDefault(True)
        self._progressed.connect(self._show_progress)
        self.model.textChanged.connect(lambda: self._start_over(""))
        self.finished.connect(lambda: self._jobs.close(wait=0))
        self._start_over("")

    def use(self, name: str) -> None:
        """Turns it on with this model, which is downloaded without another question."""
        self.model.setText(name)
        self._is_agreed = True
        self._go_on()

    @property
    def _name(self) -> str:
        return self.model.text().strip() or DEFAULT_MEANING_MODEL

    def _start_over(self, complaint: str) -> None:
        settings, self._needed, self._is_agreed = self._holder.settings, None, False
        self._set_busy(False)
        self.complain(complaint)
        self.go.setText("Use this model" if settings.meaning else "Turn on")
        self.go.setEnabled(not settings.meaning or self._name != settings.meaning_model)

    def _set_busy(self, busy: bool) -> None:
        state = "on" if self._holder.settings.meaning else "off"
        self.state.setText(f"Search by meaning is {'being set up' if busy else state}")
        self.progress.hide()
        for control in (self.go, self.off, self.model, self.multilingual):
            control.setEnabled(not busy)

    def _go_on(self) -> None:
        folder = self._holder.home.data_folder
        self._set_busy(True)
        if self._needed:
            job = partial(setup.install, self._needed, folder, self._report)
            self._jobs.run("setup", job, lambda _: self._save(True), self._start_over)
            return
        settings, name = self._holder.settings, self._name

        def check() -> Download | None:
            valid = replace(settings, meaning_model=name)  # It refuses a malformed name.
            return setup.needed_download(valid.meaning_model, folder)

        self.say("Looking for the model…")
        self._jobs.run("setup", check, self._offer, self._start_over)

    def _offer(self, needed: Download | None) -> None:
        self._needed = needed
        if needed is None:
            self._save(True)
            return
        if self._is_agreed:
            self._go_on()
            return
        self._set_busy(False)
        self.say(f"This needs one download: {needed}. After that it works offline.", "")
        self.go.setText("Download")
        self.go.setFocus()

    def _report(self, received: int, total: int) -> None:
        """Runs on the downloading thread. Closing the dialog stops the download here."""
        checkpoint()
        self._progressed.emit(received, total)

    def _show_progress(self, received: int, total: int) -> None:
        self.progress.setValue(1000 * received // max(total, 1))
        self.progress.show()
        self.say(f"Downloading: {size_text(received)} of {size_text(total)}")

    def _save(self, on: bool) -> None:
        name = self._name if on else self._holder.settings.meaning_model
        self._holder.change(
            lambda old: replace(old, meaning=on, meaning_model=name), self.accept, self._start_over
        )
