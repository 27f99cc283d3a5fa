"""The exclusion rules, written as in .gitignore but case-insensitive."""

import fnmatch
import glob
import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from desktop_search.common.files import real_path
from desktop_search.common.system.current import system

HOLDS = "has:"
"""Starts a rule for any folder that holds an entry of the name that follows."""


@dataclass(frozen=True, slots=True)
class Rule:
    text: str
    includes: bool
    """It starts with !, and includes what earlier rules excluded."""
    folders_only: bool
    marker: str
    """The name after `has:`. Such a rule has no patterns."""
    patterns: tuple[str, ...]
    """A lower-case glob for each level of the path."""
    anchored: bool
    """The patterns match a path relative to an added folder, not just a name."""
    absolute: bool
    """The patterns may also match an absolute path."""

    @classmethod
    def parse(cls, text: str) -> "Rule | None":
        """None for a blank rule or a comment."""
        body = text.strip()
        includes = body.startswith("!")
        body = body.removeprefix("!")
        if body.startswith(HOLDS):
            marker = body.removeprefix(HOLDS).strip().replace("\0", "")
            return cls(text, includes, True, marker, (), False, False) if marker else None
        if os.sep == "\\":
            body = re.sub(r"\\(?![#!])", "/", body)
        if not body.strip("/") or text.startswith("#"):
            return None
        if body.startswith("~/"):
            body = glob.escape(real_path("~").as_posix()) + body[1:]
        body = re.sub(r"\\(.)", lambda escape: glob.escape(escape[1]), body.replace("[^", "[!"))
        levels = [level for level in body.lower().split("/") if level not in ("", ".")]
        if not levels:
            return None
        if levels[-1] == "**":
            levels.append("*")
        anchored = "/" in body.rstrip("/")
        absolute = bool(Path(body).anchor) and "*" not in levels[0]
        return cls(text, includes, body.endswith("/"), "", tuple(levels), anchored, absolute)

    @property
    def clues(self) -> list[tuple[str, str]]:
        """Literal texts that every path it matches has, each with its place. The best is first."""
        if self.marker:
            return []
        *folders, name = self.patterns
        start, *rest = re.split(r"\[.*\]|[*?]", name)
        end, inside = rest[-1] if rest else "", max(rest[:-1], key=len, default="")
        clues = [("start" if rest else "name", start), ("end", end)]
        clues += [("folder", each) for each in reversed(folders) if not glob.has_magic(each)]
        return [clue for clue in (*clues, ("inside", inside)) if clue[1]]

    def matches(self, root: str, path: str, name: str, is_dir: bool) -> bool:
        """Whether it matches the entry itself, ignoring its parents. `name` is in lower case."""
        if self.folders_only and not is_dir:
            return False
        if self.marker:
            return os.access(system.native(path + os.sep + self.marker), os.F_OK)
        if not fnmatch.fnmatchcase(name, self.patterns[-1]):
            return False
        return (
            not self.anchored
            or _matches_path(self.patterns, path[len(root) :])
            or (self.absolute and _matches_path(self.patterns, path))
        )

    def reaches(self, root: str, path: str) -> bool:
        """Whether it may match the entry, or one below it."""
        if not self.anchored or "**" in self.patterns:
            return True
        forms = (form.lower().strip(os.sep).split(os.sep) for form in (path[len(root) :], path))
        return any(all(map(fnmatch.fnmatchcase, names, self.patterns)) for names in forms)


class RuleSet:
    """Files each rule under its rarest clue, so that an entry is tried against only a few."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.rules = [rule for text in texts if (rule := Rule.parse(text))]
        counts = Counter(clue for rule in self.rules for clue in rule.clues)
        self._filed: dict[str, dict[str, tuple[int, ...]]] = defaultdict(dict)
        self._unfiled: dict[bool, tuple[int, ...]] = {False: (), True: ()}
        for number, rule in enumerate(self.rules):
            if clues := rule.clues:
                place, text = min(clues, key=counts.__getitem__)
                self._filed[place][text] = (*self._filed[place].get(text, ()), number)
            else:
                for is_dir in {True, rule.folders_only}:
                    self._unfiled[is_dir] += (number,)
        self._start_lengths = _lengths_by_letter(self._filed["start"], 0)
        self._end_lengths = _lengths_by_letter(self._filed["end"], -1)
        self._inside_lengths = set(map(len, self._filed["inside"]))
        self._last_folder: tuple[str, tuple[int, ...]] = "", ()

    def matching(self, root: str, path: str, name: str, is_dir: bool) -> Sequence[Rule]:
        """The rules that match an entry, the deciding one first. `name` is the end of `path`."""
        folder, name = path[: -len(name)], name.lower()
        filed, (last, numbers) = self._filed, self._last_folder
        if folder != last:
            levels = folder.lower().split(os.sep)
            numbers = tuple(number for level in levels for number in filed["folder"].get(level, ()))
            self._last_folder = folder, numbers
        numbers += self._unfiled[is_dir] + filed["name"].get(name, ())
        for length in self._start_lengths.get(name[:1], ()):
            numbers += filed["start"].get(name[:length], ())
        for length in self._end_lengths.get(name[-1:], ()):
            numbers += filed["end"].get(name[-length:], ())
        for length in self._inside_lengths:
            for at in range(len(name) - length + 1):
                numbers += filed["inside"].get(name[at : at + length], ())
        if not numbers:
            return ()
        rules = (self.rules[number] for number in sorted(numbers, reverse=True))
        return [rule for rule in rules if rule.matches(root, path, name, is_dir)]


def _lengths_by_letter(texts: Iterable[str], at: int) -> dict[str, set[int]]:
    lengths: dict[str, set[int]] = {}
    for text in texts:
        lengths.setdefault(text[at], set()).add(len(text))
    return lengths


def rule_for_path(path: Path) -> str:
    """The rule that excludes just this file or folder. With ! before it, it includes it."""
    return glob.escape(path.as_posix()).replace("\\", "\\\\")


def _matches_path(patterns: Sequence[str], path: str) -> bool:
    names = path.lower().strip(os.sep).split(os.sep)
    depths = {0}  # The numbers of leading names that the patterns so far can match.
    for pattern in patterns:
        if pattern == "**":
            depths = set(range(min(depths), len(names)))
        else:
            depths = {
                depth + 1
                for depth in depths
                if depth < len(names) and fnmatch.fnmatchcase(names[depth], pattern)
            }
        if not depths:
            return False
    return len(names) in depths
