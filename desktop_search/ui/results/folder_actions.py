"""Searching in, and excluding, the folders of the selected results."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from desktop_search.common.documents import Kind
from desktop_search.common.wording import counted
from desktop_search.settings.rules import rule_for_path
from desktop_search.settings.values import Settings
from desktop_search.ui.engine.answer import Context
from desktop_search.ui.engine.session import Session
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.look.offsets import one_line


class FolderActions(QObject):
    said = Signal(str)
    excluded = Signal(str)
    """A sentence about an exclusion that `undo` can take back."""

    def __init__(self, session: Session, holder: SettingsHolder, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._holder = session, holder
        self._undoable: list[list[Path]] = []

    def search_in(self, context: Context) -> None:
        """With several results, this is the innermost folder that holds them all."""
        try:
            self._session.ask(folder=Path(os.path.commonpath(_folders(context))))
        except ValueError:
            self.said.emit("They are on different drives, so no folder holds them all.")

    def exclude(self, context: Context) -> None:
        folders = _folders(context)
        if added := [each.path for each in context.settings.folders if each.path in folders]:
            self.said.emit(
                f"{_named(added[:1])} is one of your added folders. Remove it in Folders."
            )
            return
        rules = tuple(map(rule_for_path, folders))

        def change(settings: Settings) -> Settings:
            return replace(settings, exclude=(*_without(rules, settings).exclude, *rules))

        def done() -> None:
            self._undoable.append(folders)
            self.excluded.emit(f"Excluded {_named(folders)}. The files themselves are not touched.")

        self._holder.change(change, done)

    def undo(self) -> None:
        if self._undoable:
            folders = self._undoable.pop()
            done = partial(self.said.emit, f"{_named(folders)} will be searched again.")
            self._holder.change(partial(_without, tuple(map(rule_for_path, folders))), done)


def _without(rules: tuple[str, ...], settings: Settings) -> Settings:
    return replace(settings, exclude=tuple(each for each in settings.exclude if each not in rules))


def _folders(context: Context) -> list[Path]:
    documents = (result.document for result in context.selected)
    paths = (d.address.path if d.kind is Kind.FOLDER else d.address.path.parent for d in documents)
    return list(dict.fromkeys(paths))


def _named(folders: list[Path]) -> str:
    return (
        one_line(f"“{folders[0].name}”") if len(folders) == 1 else counted(len(folders), "folder")
    )
