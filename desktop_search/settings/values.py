"""Every setting, with its default and the values that it may take."""

import re
import sys
from collections.abc import Collection
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, get_args, get_origin

import Stemmer

from desktop_search.common.errors import UserError

MODELS = ("bm25", "bm25-textbook", "tfidf", "tfidf-cosine", "tfidf-pivoted")
THEMES = ("system", "light", "dark")
LANGUAGES: tuple[str, ...] = ("system", *Stemmer.algorithms())

EXCLUSION_GROUPS = {
    "Hidden files and folders, except the folders of a Maildir": ".*",
    "Version control": ".git/ .hg/ .svn/ .bzr/ _darcs/",
    "Installed packages and virtual environments": (
        "node_modules/ bower_components/ site-packages/ venv/ has:pyvenv.cfg has:conda-meta"
    ),
    "Caches and system files": (
        ".cache/ __pycache__/ *.pyc has:CACHEDIR.TAG ~/Library/Caches/ ~/AppData/ __MACOSX/"
        " Thumbs.db desktop.ini"
    ),
    "Trash": ".Trash/ .Trash-*/ .Trashes/ $RECYCLE.BIN/ lost+found/",
    "Temporary files of editors and Office": (
        r"*~ ~$* .~lock.* \#*# *.swp *.swo *.kate-swp *.tmp *___jb_tmp___ *___jb_old___"
    ),
    "Partial downloads": "*.crdownload *.download *.opdownload *.part *.partial",
    "Keys, except Keynote presentations": (
        ".ssh/ .gnupg/ .aws/ .env .netrc id_rsa* id_dsa* id_ecdsa* id_ed25519* *.key *.pem *.ppk"
        " *.p12 *.pfx *.jks *.keystore secring.gpg wallet.dat"
    ),
    "Password stores and their exports": (
        ".password-store/ *.kdbx *.kdb *.psafe3 *.keychain *.keychain-db *.keyring *.kwl *.1pif"
        " *.1pux *.opvault *.agilekeychain logins.json key4.db bitwarden_export_* lastpass_export*"
    ),
}
DEFAULT_EXCLUSIONS: tuple[str, ...] = tuple(" ".join(EXCLUSION_GROUPS.values()).split())

Key = tuple[str | int, ...]
"""The way to a value: names of settings, and positions in lists."""

_KIND_NAMES = {bool: "true or false", float: "a number", str: "text", Path: "a path"}


class InvalidSetting(UserError):
    """A value that a setting may not take. Its text is one line for the user."""

    def __init__(self, key: Key, wanted: str, value: object) -> None:
        name = ".".join(part for part in key if isinstance(part, str))
        subject = f"each entry of {name}" if isinstance(key[-1], int) else name
        super().__init__(f"{subject} must be {wanted}, not {value!r:.80}")
        self.key = key


def _check_type(key: Key, value: object, kind: Any) -> None:
    if get_origin(kind) is tuple:
        if not isinstance(value, tuple):
            raise InvalidSetting(key, "a tuple" if isinstance(value, list) else "a list", value)
        for position, entry in enumerate(value):
            _check_type((*key, position), entry, get_args(kind)[0])
    elif not (isinstance(value, kind) or (kind is float and type(value) is int)):
        raise InvalidSetting(key, _KIND_NAMES.get(kind, "a table"), value)
    elif isinstance(value, str) and re.search("[\ud800-\udfff]", value):
        raise InvalidSetting(key, "valid Unicode text", value)


def _check_types(record: Any) -> None:
    for each in fields(record):
        _check_type((each.name,), getattr(record, each.name), each.type)


def _check_not_negative(name: str, value: float) -> None:
    if not 0 <= value <= sys.float_info.max:
        raise InvalidSetting((name,), "a finite number, 0 or more", value)


def _check_fraction(name: str, value: float) -> None:
    if not 0 <= value <= 1:
        raise InvalidSetting((name,), "between 0 and 1", value)


def _check_choice(key: Key, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise InvalidSetting(key, f"one of {', '.join(choices)}", value)


@dataclass(frozen=True, slots=True)
class Folder:
    """A folder that the user added."""

    path: Path
    hide_offline: bool = False
    """Hide its files while it is offline, as for a locked vault."""
    read_images: bool = False
    """Read the text in its images with OCR."""

    def __post_init__(self) -> None:
        _check_types(self)
        if not self.path.is_absolute() or "\0" in str(self.path):
            raise InvalidSetting(("path",), "the full path of a folder", str(self.path))


@dataclass(frozen=True, slots=True)
class Weights:
    """How much each extra counts beside the content. Zero turns one off."""

    name: float = 0.5
    folder: float = 0.15
    title: float = 0.3
    people: float = 0.3
    proximity: float = 1.0
    recency: float = 0.0

    def __post_init__(self) -> None:
        _check_types(self)
        for each in fields(self):
            _check_not_negative(each.name, getattr(self, each.name))


@dataclass(frozen=True, slots=True)
class SavedSearch:
    name: str
    query: str

    def __post_init__(self) -> None:
        _check_types(self)


@dataclass(frozen=True, slots=True)
class Settings:
    folders: tuple[Folder, ...] = ()
    exclude: tuple[str, ...] = DEFAULT_EXCLUSIONS

    model: str = "bm25"
    k1: float = 1.5
    b: float = 0.75
    slope: float = 0.75
    weights: Weights = field(default_factory=Weights)

    languages: tuple[str, ...] = ("english", "system")
    """Snowball stemmers by name. "system" stands for the language of the user's locale."""
    synonyms: tuple[tuple[str, ...], ...] = ()
    """Groups of words or phrases that stand for each other."""

    ocr: bool = True
    ocr_languages: tuple[str, ...] = ("eng",)
    paused: bool = False
    wait_on_battery: bool = True

    theme: str = "system"
    close_to_tray: bool = False
    start_at_login: bool = False
    keep_history: bool = True
    saved_searches: tuple[SavedSearch, ...] = ()

    def __post_init__(self) -> None:
        _check_types(self)
        _check_choice(("model",), self.model, MODELS)
        _check_not_negative("k1", self.k1)
        _check_fraction("b", self.b)
        _check_fraction("slope", self.slope)
        _check_choice(("theme",), self.theme, THEMES)
        for position, language in enumerate(self.languages):
            _check_choice(("languages", position), language, LANGUAGES)
        if not self.ocr_languages:
            raise InvalidSetting(("ocr_languages",), "at least one language", [])
        for position, code in enumerate(self.ocr_languages):
            if not re.fullmatch(r"\w+(/\w+)?", code):
                raise InvalidSetting(("ocr_languages", position), "a code such as eng", code)
