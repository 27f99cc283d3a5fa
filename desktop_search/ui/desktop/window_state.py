"""The window's size, place and dividers, kept from one launch to the next."""

import logging
from collections.abc import Sequence

from PySide6.QtCore import QByteArray
from PySide6.QtWidgets import QSplitter, QWidget

from desktop_search.settings.home import Home
from desktop_search.settings.stored import JsonFile, Migrations, StoredError

VERSION = 1
MIGRATIONS: Migrations = {}

log = logging.getLogger(__name__)


def restore(home: Home, window: QWidget, splitters: Sequence[QSplitter]) -> None:
    """Qt moves a window back into view if its screen has gone."""
    try:
        state = _file(home).read()
    except StoredError as cause:
        log.warning("%s", cause)
        return
    window.restoreGeometry(_bytes(state.get("geometry")))
    if isinstance(saved := state.get("splitters"), list):
        for splitter, sizes in zip(splitters, saved, strict=False):
            splitter.restoreState(_bytes(sizes))


def save(home: Home, window: QWidget, splitters: Sequence[QSplitter]) -> None:
    state = {
        "geometry": _text(window.saveGeometry()),
        "splitters": [_text(splitter.saveState()) for splitter in splitters],
    }
    try:
        _file(home).update(lambda old: old | state)
    except StoredError as cause:
        log.warning("%s", cause)


def _file(home: Home) -> JsonFile:
    return JsonFile(home.window_file, VERSION, MIGRATIONS)


def _text(data: QByteArray) -> str:
    return bytes(data.data()).hex()


def _bytes(text: object) -> QByteArray:
    return QByteArray.fromHex(ascii(text).encode())
