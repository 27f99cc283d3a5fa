"""One exclusion rule, written as in .gitignore but case-insensitive."""

import fnmatch
import glob
import os
import re
from collections.abc import Sequence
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
