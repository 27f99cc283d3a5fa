"""`provider`: the D-Bus service that GNOME's overview and KRunner search through."""

import json
import os
import subprocess
import time
from argparse import ArgumentParser, Namespace
from typing import Any

from desktop_search.common.documents import Kind
from desktop_search.common.errors import UserError
from desktop_search.common.files import shown
from desktop_search.common.system.current import system
from desktop_search.common.system.interface import Methods
from desktop_search.search.index import Index
from desktop_search.search.request import Page, Query
from desktop_search.search.results import Result
from desktop_search.settings.file import load
from desktop_search.settings.home import Home
from desktop_search.settings.launcher import this_program
from desktop_search.settings.summons import (
    PATIENCE_SECONDS,
    TOKEN_VARIABLE,
    Summons,
    result_id,
    summon,
)

ROWS = 5
_POSSIBLE_MATCH = 30
_ICONS = {Kind.MAIL: "mail-unread", Kind.IMAGE: "image-x-generic", Kind.FOLDER: "folder"}


def add_arguments(parser: ArgumentParser) -> None:
    return


def run(arguments: Namespace, home: Home) -> None:
    with Index(home.index_file) as index:
        provider = Provider(home, index)
        system.serve_desktop(provider.methods(), provider.is_needed)


class Provider:
    """The quick search opens a chosen result, so that its checks and messages apply."""

    def __init__(self, home: Home, index: Index) -> None:
        self._home, self._index = home, index
        self._found: dict[str, Result] = {}
        self._window: subprocess.Popen[bytes] | None = None

    def methods(self) -> Methods:
        return {
            # org.gnome.Shell.SearchProvider2
            "GetInitialResultSet": ("as", lambda words: self._search(" ".join(words))),
            "GetSubsearchResultSet": ("as", lambda _, words: self._search(" ".join(words))),
            "GetResultMetas": ("aa{sv}", lambda ids: list(map(self._meta, ids))),
            "ActivateResult": ("", lambda chosen, _words, _time: self._open(chosen)),
            "LaunchSearch": ("", lambda words, _time: self._summon(Summons(" ".join(words)))),
            # org.kde.krunner1
            "Match": ("a(sssida{sv})", lambda text: list(map(self._match, self._search(text)))),
            "Actions": ("a(sss)", list),
            "Run": ("", lambda chosen, _action: self._open(chosen)),
            "SetActivationToken": ("", lambda token: os.environ.update({TOKEN_VARIABLE: token})),
            "Teardown": ("", lambda: None),
        }

    def is_needed(self) -> bool:
        """When a service ends, the system may end the programs that it started."""
        return self._window is not None and self._window.poll() is None

    def _search(self, text: str) -> list[str]:
        """Each id holds the query and the result, so it outlasts this process."""
        self._found = {}
        if text.strip():
            settings = load(self._home)
            page = Page(settings.ranking, limit=ROWS, folds=True)
            for result in self._index.search(Query(text, typing=True), page, settings).results:
                self._found[json.dumps([text, result_id(result.document.address)])] = result
        return list(self._found)

    def _texts(self, chosen: str) -> tuple[str, str, str]:
        """The name, description and icon."""
        if chosen not in self._found:  # GNOME has already sent the next search.
            self._search(json.loads(chosen)[0])
        result = self._found[chosen]
        document = result.document
        description = " ".join(result.snippet.text.split()) or str(document.address.path.parent)
        return shown(document.name), shown(description), _ICONS.get(document.kind, "text-x-generic")

    def _meta(self, chosen: str) -> dict[str, Any]:
        values = zip(
            ("id", "name", "description", "gicon"), (chosen, *self._texts(chosen)), strict=True
        )
        return {key: ("s", value) for key, value in values}

    def _match(self, chosen: str) -> tuple[object, ...]:
        name, description, icon = self._texts(chosen)
        relevance = 1 - 0.1 * self._found[chosen].rank
        return chosen, name, icon, _POSSIBLE_MATCH, relevance, {"subtext": ("s", description)}

    def _open(self, chosen: str) -> None:
        text, result = json.loads(chosen)
        self._summon(Summons(text, quick=True, chosen=result))

    def _summon(self, summons: Summons) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not summon(self._home, summons):
            if time.monotonic() > deadline:
                raise UserError("The window did not start.")
            if not self.is_needed():
                command = this_program(*["--quick"] * summons.quick).command
                self._window = subprocess.Popen(command, start_new_session=True)
            time.sleep(0.1)
