"""Which paths are indexed: those below an added folder that no rule excludes."""

import os
import stat
from functools import cached_property

from desktop_search.common.system.current import system
from desktop_search.settings import volumes
from desktop_search.settings.home import Home
from desktop_search.settings.rules import Rule, RuleSet
from desktop_search.settings.values import Folder, Settings

OWN_DATA = "Desktop Search's own data"
"""The name of the built-in rule that excludes the index, the settings and the logs."""
VAULT = "an encrypted vault"
"""The name of the built-in rule that excludes a vault mounted below an added folder."""

_LARGEST_KEY_BYTES = 32_000


class Exclusions:
    """Takes absolute paths with links resolved. It holds for one set of settings and mounts."""

    def __init__(self, settings: Settings, home: Home) -> None:
        self._roots = {str(folder.path): folder for folder in settings.folders}
        self._data_folders = {str(folder) for folder in home.folders}
        self._rules = RuleSet(settings.exclude)
        self.markers = frozenset(rule.marker for rule in self._rules.rules if rule.marker)
        """The names in `has:` rules. Creating or deleting one can exclude or include its folder."""

    @cached_property
    def mounts(self) -> dict[str, volumes.Volume]:
        return volumes.mounted()

    def root_of(self, path: str) -> Folder | None:
        """The innermost added folder that is, or holds, the path."""
        while path not in self._roots:
            path, name = os.path.split(path)
            if not name:
                return None
        return self._roots[path]

    def rule_for(self, path: str, is_dir: bool) -> str | None:
        """The rule that excludes the path, or a parent of it below its added folder.

        A path outside the added folders has no rule: ask `root_of` about that.
        """
        folder = self.root_of(path)
        if folder is None:
            return None
        root = entry = str(folder.path)
        if root in self._data_folders:
            return OWN_DATA
        names = [name for name in path[len(root) :].split(os.sep) if name]
        for depth, name in enumerate(names, 1):
            entry = os.path.join(entry, name)
            if rule := self.rule_for_entry(root, entry, name, is_dir or depth < len(names)):
                return rule
        return None

    def rule_for_entry(self, root: str, path: str, name: str, is_dir: bool) -> str | None:
        """`rule_for`, quickly, for an entry of a folder that is known to be included.

        `root` is that folder's innermost added folder, and `name` the end of `path`.
        """
        if is_dir:
            if path in self._data_folders:
                return OWN_DATA
            if path in self._roots:
                return None
            if path in self.mounts and self.mounts[path].is_vault:
                return VAULT
        for rule in self._rules.matching(root, path, name, is_dir):
            if not _is_spared(rule, path, is_dir):
                return None if rule.includes else rule.text
        return None

    def rule_in_archive(self, path: str, member: str) -> tuple[str, str] | None:
        """The rule that excludes a member of an indexed file, and the part of `member` it fits."""
        root, names = self._root_text(path), member.split("/")
        for depth, name in enumerate(names, 1):
            path, inner = os.path.join(path, name), names[depth:]
            for rule in self._rules.matching(root, path, name, bool(inner)):
                if rule.includes:
                    break
                if not _is_spared_in_archive(rule, name, inner):
                    return rule.text, "/".join(names[:depth])
        return None

    def lets_in(self, path: str, member: str | None = None) -> bool:
        """Whether a ! rule fits this very file or member, and not just a folder that holds it.

        Beside a rule such as * or .*, one such as !*.csv chooses types of file, and not secrets.
        """
        entry = os.path.join(path, *member.split("/")) if member else path
        rules = self._rules.matching(self._root_text(path), entry, os.path.basename(entry), False)
        by_type = any(rule.text.strip() in ("*", ".*") for rule in rules)
        return any(rule.includes and not (by_type and "*" in rule.text) for rule in rules)

    def reaches(self, path: str) -> bool:
        """Whether any rule may match this file, or something inside it."""
        root = self._root_text(path)
        return any(rule.reaches(root, path) for rule in self._rules.rules)

    def _root_text(self, path: str) -> str:
        return str(folder.path) if (folder := self.root_of(path)) else ""


def _is_spared_in_archive(rule: Rule, name: str, inner: list[str]) -> bool:
    """As `_is_spared`, but an entry is known only by its path: `inner` are the names below it."""
    match rule.text:
        case ".*":
            return name == ".." or inner[:1] in (["cur"], ["new"])
        case "*.key":  # A private key is told by its content.
            return True
        case "*.app/":
            return inner[:1] != ["Contents"]
    return False


def _is_spared(rule: Rule, path: str, is_dir: bool) -> bool:
    """The exceptions to default rules, for a name that has another meaning too."""
    match rule.text:
        case ".*":  # a Maildir
            return is_dir and _is_maildir(path)
        case "*.key":
            return is_dir or _is_keynote(path)
        case "*.app/":  # a folder such as com.example.app
            return not (_holds(path, "Contents") or _holds(path, "Info.plist"))
        case "~/Library/*":  # away from macOS, a folder of books
            return not _holds(os.path.dirname(path), "Application Support")
    return False


def _is_maildir(path: str) -> bool:
    return all(os.path.isdir(system.native(os.path.join(path, name))) for name in ("cur", "new"))


def _holds(folder: str, name: str) -> bool:
    return os.path.exists(system.native(os.path.join(folder, name)))


def _is_keynote(path: str) -> bool:
    try:
        status = os.stat(system.native(path))
        # Check the size first: reading an online-only presentation would download it.
        if status.st_size > _LARGEST_KEY_BYTES:
            return True
        if not stat.S_ISREG(status.st_mode) or system.is_online_only(status):
            return False
        with system.open_for_reading(path) as file:
            return file.read(2) == b"PK"
    except OSError:
        return False
