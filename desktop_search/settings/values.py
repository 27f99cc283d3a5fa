"""Every setting, with its default and the values that it may take."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

import Stemmer

from desktop_search.common.system.hotkey import Hotkey
from desktop_search.common.validation import InvalidValue, check_choice, check_types
from desktop_search.ranking.parameters import Parameters

DEFAULT_MEANING_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "ibm-granite/granite-embedding-97m-multilingual-r2"
MODEL_MEGABYTES = {DEFAULT_MEANING_MODEL: 24, MULTILINGUAL_MODEL: 124}
"""For offering a download without asking the network first."""
MODEL_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
SUGGESTED_HOTKEY = "Ctrl+Alt+F"
THEMES = ("system", "light", "dark")
LANGUAGES: tuple[str, ...] = ("system", *Stemmer.algorithms())

SYSTEM_EXCLUSIONS: tuple[str, ...] = (
    "System Volume Information/", "*.app/", "*.photoslibrary/", "~/Library/*",
    "!~/Library/CloudStorage/", "!~/Library/Mobile Documents/",
    "!~/Library/Mail/", "!~/Library/Thunderbird/",
)  # fmt: skip
"""The defaults that are new in version 2 of the settings file."""
_GROUPS = {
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
EXCLUSION_GROUPS = {title: tuple(rules.split()) for title, rules in _GROUPS.items()} | {
    "Programs and system data of Windows and macOS, except cloud drives and mail": SYSTEM_EXCLUSIONS
}
DEFAULT_EXCLUSIONS = tuple(rule for rules in EXCLUSION_GROUPS.values() for rule in rules)


@dataclass(frozen=True, slots=True)
class Folder:
    """A folder that the user added."""

    path: Path
    hide_offline: bool = False
    """Hide its files while it is offline, as for a locked vault."""
    read_images: bool = False
    """Read every picture in it with OCR, photos too, with no quick look for text first."""

    def __post_init__(self) -> None:
        check_types(self)
        if not self.path.is_absolute() or "\0" in str(self.path):
            raise InvalidValue(("path",), "the full path of a folder", str(self.path))


@dataclass(frozen=True, slots=True)
class SavedSearch:
    name: str
    query: str

    def __post_init__(self) -> None:
        check_types(self)


@dataclass(frozen=True, slots=True)
class Settings:
    folders: tuple[Folder, ...] = ()
    exclude: tuple[str, ...] = DEFAULT_EXCLUSIONS

    ranking: Parameters = field(default_factory=Parameters)
    """In the file, its fields stand at the top level."""
    languages: tuple[str, ...] = ("english", "system")
    """Snowball stemmers by name. "system" stands for the language of the user's locale."""
    synonyms: tuple[tuple[str, ...], ...] = ()
    """Groups of words or phrases that stand for each other."""

    meaning: bool = False
    meaning_model: str = DEFAULT_MEANING_MODEL
    """A name on Hugging Face, or the full path of a folder."""

    ocr: bool = True
    ocr_languages: tuple[str, ...] = ("eng",)
    ocr_photos: bool = True
    paused: bool = False
    wait_on_battery: bool = True

    theme: str = "system"
    hotkey: str = ""
    """Brings up the quick search over any program. Empty for none."""
    close_to_tray: bool = False
    start_at_login: bool = False
    keep_history: bool = True
    saved_searches: tuple[SavedSearch, ...] = ()

    @property
    def reads_photos(self) -> bool:
        return self.ocr and self.ocr_photos

    def __post_init__(self) -> None:
        check_types(self)
        check_choice(("theme",), self.theme, THEMES)
        if self.hotkey and not Hotkey.parse(self.hotkey):
            wanted = "a letter, a digit or Space with Ctrl, Alt or Meta, or a function key"
            raise InvalidValue(("hotkey",), f"{wanted}, such as {SUGGESTED_HOTKEY}", self.hotkey)
        for position, language in enumerate(self.languages):
            check_choice(("languages", position), language, LANGUAGES)
        model = self.meaning_model
        if "\0" in model or not (
            MODEL_NAME.fullmatch(model) or os.path.isabs(os.path.expanduser(model))
        ):
            wanted = f"a name such as {DEFAULT_MEANING_MODEL}, or the full path of a folder"
            raise InvalidValue(("meaning_model",), wanted, model)
        if not self.ocr_languages:
            raise InvalidValue(("ocr_languages",), "at least one language", [])
        for position, code in enumerate(self.ocr_languages):
            if not re.fullmatch(r"\w+(/\w+)?", code):
                raise InvalidValue(("ocr_languages", position), "a code such as eng", code)
