"""The Folders dialog. Each change is saved as it is made."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from desktop_search.common.files import real_path
from desktop_search.evaluation.judgments import JudgmentStore
from desktop_search.extraction.mail_profiles import MailProfile, mail_profiles
from desktop_search.settings.exclusions import Exclusions
from desktop_search.settings.folders import add_folders, remove_folders
from desktop_search.settings.home import Home
from desktop_search.settings.values import Folder, Settings
from desktop_search.store.status import FolderStatus, Status
from desktop_search.ui.dialogs.polling import poll
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.painting import RIGHT
from desktop_search.ui.look.theme import colours
from desktop_search.ui.widgets.chips import Chips
from desktop_search.ui.widgets.confirm import ask
from desktop_search.ui.widgets.controls import button, label, pack, style_table, tooltip
from desktop_search.ui.widgets.dialog import Dialog
from desktop_search.ui.widgets.drops import FileDrop
from desktop_search.ui.widgets.pickers import pick_folder

_ABOUT = "These folders are searched, apart from the exclusions. Drop a folder here to add it."


class FoldersDialog(Dialog):
    def __init__(
        self,
        holder: SettingsHolder,
        runner: Runner,
        parent: QWidget,
        show_exclusions: Callable[[], None],
    ) -> None:
        super().__init__(parent, "Folders", 44, 27)
        FileDrop(self, self.add)
        self._holder = holder
        self._folders: tuple[Folder, ...] = ()
        self._status: dict[Path, FolderStatus] = {}
        self.table = QTableWidget(0, 4)
        self.table.setHorizontalHeaderLabels(["Folder", "In", "Documents", "State"])
        style_table(self.table, "Searched folders")
        self.table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.table.horizontalHeader().setStretchLastSection(False)
        self.table.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.table.model().setHeaderData(
            2, Qt.Orientation.Horizontal, RIGHT, Qt.ItemDataRole.TextAlignmentRole
        )
        for column, width in ((0, 11), (2, 6), (3, 7)):
            self.table.setColumnWidth(column, width * self.gap)
        self.chosen = label(role="heading", wrap=True)
        self.options = {
            "read_images": QCheckBox("Read all of its &images in full, photos too"),
            "hide_offline": QCheckBox("&Hide its files while it is offline, as for a locked vault"),
        }
        self.remove = button("&Remove…", self._confirm_removal)

        self.mail_title = label("Mail on this computer that is not searched yet", "muted")
        self.mail = Chips(longest=60)

        pack(self.body, label(_ABOUT, "muted", wrap=True), self.table)
        pack(self.body, self.mail_title, self.mail, self.chosen)
        for name, box in self.options.items():
            box.clicked.connect(partial(self._set_option, name))
            self.body.addWidget(box)
        done = button("Done", self.accept)
        add = button("&Add folder…", self._pick, "primary")
        self.add_buttons([add, self.remove, button("&Exclusions…", show_exclusions)], [done])
        done.setDefault(True)
        QShortcut(QKeySequence.StandardKey.Delete, self).activated.connect(self.remove.click)

        self._offer_mail([])
        self.table.currentCellChanged.connect(self._describe)
        poll(self, runner, lambda: methodcaller("status", holder.settings), self._show_status)
        holder.changed.connect(self._show_settings)
        self.finished.connect(lambda: holder.changed.disconnect(self._show_settings))
        self._show_settings(holder.settings)
        (self.table if self._folders else add).setFocus()

    def add(self, paths: Sequence[Path]) -> None:
        self.say()
        self._holder.perform(lambda home: add_folders(home, paths), failed=self.complain)

    @property
    def _current(self) -> Folder | None:
        row = self.table.currentRow()
        return self._folders[row] if 0 <= row < len(self._folders) else None

    def _show_settings(self, settings: Settings) -> None:
        before = {folder.path for folder in self._folders}
        self._folders = settings.folders
        new = [row for row, folder in enumerate(self._folders) if folder.path not in before]
        row = new[0] if new else min(self.table.currentRow(), len(self._folders) - 1)
        self._holder.look_up(partial(_mail_left_out, settings, self._holder.home), self._offer_mail)
        self._fill()
        self.table.setCurrentCell(row, 0)
        self._describe()

    def _offer_mail(self, profiles: Sequence[MailProfile]) -> None:
        self.mail.offer(
            [(f"Add {name}", str(path), partial(self.add, [path])) for name, path in profiles]
        )
        for part in (self.mail_title, self.mail):
            part.setVisible(bool(profiles))

    def _show_status(self, status: Status) -> None:
        by_path = {folder.path: folder for folder in status.folders}
        if by_path != self._status:
            self._status = by_path
            self._fill()

    def _fill(self) -> None:
        self.table.setRowCount(len(self._folders))
        for row, folder in enumerate(self._folders):
            path, status = folder.path, self._status.get(folder.path)
            offline = bool(status and status.offline)
            state = "Offline, hidden" if folder.hide_offline else "Offline"
            count = f"{status.documents:,}" if status else ""
            texts = (_name(path), str(path.parent), count, state if offline else "Available")
            items = [QTableWidgetItem(one_line(text)) for text in texts]
            items[1].setForeground(colours().muted)
            items[2].setTextAlignment(RIGHT)
            items[3].setForeground(colours().warning if offline else colours().muted)
            for column, item in enumerate(items):
                item.setToolTip(tooltip(str(path)))
                self.table.setItem(row, column, item)

    def _describe(self) -> None:
        folder = self._current
        self.chosen.setText(_name(folder.path) if folder else "No folder has been added yet")
        self.remove.setEnabled(folder is not None)
        for name, box in self.options.items():
            box.setEnabled(folder is not None)
            box.setChecked(getattr(folder, name, False))

    def _set_option(self, name: str, *_: object) -> None:
        chosen = self._current
        option: dict[str, Any] = {name: self.options[name].isChecked()}

        def change(settings: Settings) -> Settings:
            folders = (
                replace(each, **option) if chosen and each.path == chosen.path else each
                for each in settings.folders
            )
            return replace(settings, folders=tuple(folders))

        def refused(message: str) -> None:
            self.complain(message)
            self._describe()

        self._holder.change(change, self.say, refused)

    def _pick(self) -> None:
        pick_folder(self, "Add a folder", Path.home(), lambda path: self.add([path]))

    def _confirm_removal(self) -> None:
        if folder := self._current:
            job = partial(_remove, path=folder.path)
            ask(
                self,
                f"Stop searching “{_name(folder.path)}”?",
                "Its text is removed from the index. The files themselves are not touched.",
                {"&Remove": lambda: self._holder.perform(job, self.say, self.complain)},
            )


def _remove(home: Home, path: Path) -> None:
    kept = remove_folders(home, [path]).folders
    JudgmentStore(home).forget_outside([folder.path for folder in kept])


def _mail_left_out(settings: Settings, home: Home) -> list[MailProfile]:
    exclusions = Exclusions(settings, home)

    def is_searched(path: str) -> bool:
        return bool(exclusions.root_of(path)) and not exclusions.rule_for(path, True)

    return [each for each in mail_profiles() if not is_searched(str(real_path(each.path)))]


def _name(path: Path) -> str:
    return one_line(path.name or str(path))
