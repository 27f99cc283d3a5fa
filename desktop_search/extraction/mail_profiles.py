"""Where mail programs keep the user's mail. Most of these folders are hidden."""

import configparser
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# All are below the home folder. One system's folders do not exist on another.
_THUNDERBIRD = (
    ".thunderbird",
    ".config/thunderbird",
    "snap/thunderbird/common/.thunderbird",
    ".var/app/org.mozilla.Thunderbird/.thunderbird",
    ".var/app/org.mozilla.thunderbird/.thunderbird",
    ".var/app/org.mozilla.thunderbird_esr/.thunderbird",
    "Library/Thunderbird",
    "AppData/Roaming/Thunderbird",
)
_THUNDERBIRD_STORES = {"Mail": "local and POP mail", "ImapMail": "IMAP mail"}
_OTHERS = (  # A name, a folder, and a pattern that shows that the folder holds mail.
    ("Apple Mail", "Library/Mail", ""),  # It cannot be listed without Full Disk Access.
    ("Evolution, local mail", ".local/share/evolution/mail", "*"),
    ("Evolution, IMAP mail", ".cache/evolution/mail", "*"),
    ("Evolution, local mail", ".var/app/org.gnome.Evolution/data/evolution/mail", "*"),
    ("Evolution, IMAP mail", ".var/app/org.gnome.Evolution/cache/evolution/mail", "*"),
    ("KMail", ".local/share/local-mail", "*"),
    ("Maildir", "Maildir", "*"),
    ("Maildir", ".maildir", "*"),
    ("Outlook", "AppData/Local/Microsoft/Outlook", "*.[po]st"),
    ("Outlook", "Documents/Outlook Files", "*.[po]st"),
    ("Outlook", "OneDrive/Documents/Outlook Files", "*.[po]st"),
)


class MailProfile(NamedTuple):
    name: str
    path: Path


def mail_profiles(home: Path | None = None) -> list[MailProfile]:
    """The folders of mail that exist, each once and by its real path."""
    profiles: dict[Path, MailProfile] = {}
    for name, folder, pattern in _candidates(home or Path.home()):
        with suppress(OSError):
            if folder.is_dir() and (not pattern or any(folder.glob(pattern))):
                path = Path(os.path.realpath(folder))
                profiles.setdefault(path, MailProfile(name, path))
    return list(profiles.values())


def _candidates(home: Path) -> Iterator[tuple[str, Path, str]]:
    for root in _THUNDERBIRD:
        for profile in _thunderbird_profiles(home / root):
            # Only the mail: the rest of a profile is caches, settings and saved passwords.
            for store, label in _THUNDERBIRD_STORES.items():
                name = f"Thunderbird ({profile.name.split('.', 1)[-1]}), {label}"
                yield name, profile / store, "*"
    for name, folder, pattern in _OTHERS:
        yield name, home / folder, pattern


def _thunderbird_profiles(root: Path) -> list[Path]:
    """The folders that may be profiles: those in the usual places, and those in profiles.ini."""
    folders: list[Path] = []
    with suppress(OSError, ValueError, configparser.Error):
        folders += sorted([*root.glob("*"), *root.glob("Profiles/*")])
        listing = configparser.ConfigParser(interpolation=None, strict=False)
        listing.read(root / "profiles.ini", encoding="utf-8-sig")
        folders += [root / section["Path"] for section in listing.values() if "Path" in section]
    return folders
