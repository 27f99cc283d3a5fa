"""Opens each dialog, or raises it if it is open already. Their code is loaded on first use."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, TypeVar, cast

from PySide6.QtWidgets import QWidget

from desktop_search.indexer import control
from desktop_search.ui.desktop.opening import Opener
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.widgets.confirm import ask

if TYPE_CHECKING:
    from desktop_search.ui.widgets.dialog import Dialog

D = TypeVar("D", bound="Dialog")


class Dialogs:
    def __init__(
        self, holder: SettingsHolder, runner: Runner, opener: Opener, window: QWidget
    ) -> None:
        self._holder = holder
        self._runner = runner
        self._opener = opener
        self._window = window
        self.open: dict[str, Dialog] = {}
        self.is_multilingual = False
        """Much of the indexed text is not in English."""

    def show_folders(self) -> None:
        from desktop_search.ui.dialogs.folders import FoldersDialog

        parts = (self._holder, self._runner, self._window, self.show_exclusions)
        self.show("folders", lambda: FoldersDialog(*parts))

    def show_exclusions(self) -> None:
        from desktop_search.ui.dialogs.form import FormDialog
        from desktop_search.ui.dialogs.settings_pages import exclusions_page

        form = partial(FormDialog, self._holder, self._window, "Exclusions")
        self.show("exclusions", lambda: form({"Exclusions": exclusions_page()}))

    def show_settings(self) -> None:
        from desktop_search.ui.dialogs.form import FormDialog
        from desktop_search.ui.dialogs.settings_pages import settings_pages

        form = partial(FormDialog, self._holder, self._window, "Settings")
        self.show(
            "settings",
            lambda: form(settings_pages(self.show_folders, self.show_meaning, self._rebuild)),
        )

    def show_meaning(self, model: str | None = None) -> None:
        """With a model, it starts at once to get that one."""
        from desktop_search.ui.dialogs.meaning import MeaningDialog

        make = partial(MeaningDialog, self._holder, self._window, self.is_multilingual)
        dialog = self.show("meaning", make)
        if model:
            dialog.use(model)

    def show_problems(self) -> None:
        from desktop_search.ui.dialogs.problems import ProblemsDialog

        parts = (self._holder, self._runner, self._opener, self._window)
        self.show("problems", lambda: ProblemsDialog(*parts))

    def show_about(self) -> None:
        from desktop_search.ui.dialogs.about import AboutDialog

        self.show("about", lambda: AboutDialog(self._holder, self._window))

    def show(self, name: str, make: Callable[[], D]) -> D:
        if name not in self.open:
            self.open[name] = make()
            self.open[name].finished.connect(lambda _: self._forget(name))
        dialog = self.open[name]
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return cast(D, dialog)

    def _forget(self, name: str) -> None:
        """Delete the dialog only after any queued saves, whose callbacks still use it."""
        if dialog := self.open.pop(name, None):
            self._holder.perform(lambda _: None, dialog.deleteLater)

    def _rebuild(self) -> None:
        dialog = self.open["settings"]
        begun = partial(dialog.say, "The index is being rebuilt.")
        start = partial(self._holder.perform, control.request_rebuild, begun, dialog.complain)
        ask(
            dialog,
            "Rebuild the index?",
            "Every file is read again, which can take a while. Searching works meanwhile,"
            " and an offline folder keeps its text.",
            {"&Rebuild": start},
        )
