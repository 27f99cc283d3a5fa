"""Which paths are indexed: those below an added folder that no rule excludes."""

import glob
import os
import re
import stat

from desktop_search.common.system.current import system
from desktop_search.settings.home import Home
from desktop_search.settings.rules import Rule
from desktop_search.settings.values import Folder, Settings

OWN_DATA = "Desktop Search's own data"
"""The name of the built-in rule that excludes the index, the settings and the logs."""

_LARGEST_KEY_BYTES = 32_000


class Exclusions:
    """Takes absolute paths with links resolved. Make a new one when the settings change."""

    def __init__(self, settings: Settings, home: Home) -> None:
        self._roots = {str(folder.path): folder for folder in settings.folders}
        self._data_folders = {str(folder) for folder in home.folders}
        self._rules = [rule for text in reversed(settings.exclude) if (rule := Rule.parse(text))]
        self.markers = frozenset(rule.marker for rule in self._rules if rule.marker)
        """The names in `has:` rules. Creating or deleting one can exclude or include its folder."""

        # Most entries match no rule. To skip them quickly, collect the rules' literal names,
        # prefixes, suffixes and parents. Only rules with none of these are tried on every entry.
        self._names: set[str] = set()
        self._unfiltered: list[Rule] = []
        self._marker_rules = [rule for rule in self._rules if rule.marker and not rule.includes]
        starts, ends, parents = [], [], []
        for rule in self._rules:
            if rule.includes or rule.marker:
                continue
            pieces = re.split(r"[][*?]", rule.patterns[-1])
            if len(pieces) == 1:
                self._names.add(pieces[0])
            elif pieces[0]:
                starts.append(pieces[0])
            elif pieces[-1]:
                ends.append(pieces[-1])
            elif len(rule.patterns) > 1 and not glob.has_magic(rule.patterns[-2]):
                parents.append(f"{os.sep}{rule.patterns[-2]}{os.sep}")
            else:
                self._unfiltered.append(rule)
        self._starts, self._ends, self._parents = tuple(starts), tuple(ends), tuple(parents)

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
        parent, name = path[: -len(name)].lower(), name.lower()
        if is_dir:
            if path in self._data_folders:
                return OWN_DATA
            if path in self._roots:
                return None
            if any(rule.matches(root, path, name, True) for rule in self._marker_rules):
                return self._deciding_rule(root, path, name, True)
        if (
            name in self._names
            or name.startswith(self._starts)
            or name.endswith(self._ends)
            or parent.endswith(self._parents)
        ):
            return self._deciding_rule(root, path, name, is_dir)
        for rule in self._unfiltered:
            if rule.matches(root, path, name, is_dir):
                return self._deciding_rule(root, path, name, is_dir)
        return None

    def _deciding_rule(self, root: str, path: str, name: str, is_dir: bool) -> str | None:
        for rule in self._rules:
            if rule.matches(root, path, name, is_dir) and not _is_spared(rule, path, is_dir):
                return None if rule.includes else rule.text
        return None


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
