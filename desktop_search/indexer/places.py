"""Whether a path is the one name that a scan would give to a file."""

import os
from functools import cache


class Places:
    """It remembers what it has seen, so it is for a moment's use."""

    def __init__(self) -> None:
        self._listing = cache(_listing)
        self._folders: dict[str, bool] = {}

    def is_own_name(self, path: str, root: str) -> bool:
        """No link leads to it below the root, and it is spelled as on the disk.

        So there are no loops, and no file is found twice.
        """
        unknown = []
        folder = os.path.dirname(path)
        while len(folder) > len(root) and folder not in self._folders:
            unknown.append(folder)
            folder = os.path.dirname(folder)
        sound = self._folders.get(folder, True)
        for folder in reversed(unknown):
            sound = sound and not os.path.islink(folder) and self._is_spelled_so(folder)
            self._folders[folder] = sound
        return sound and self._is_spelled_so(path)

    def _is_spelled_so(self, path: str) -> bool:
        """Where letter case does not count, a renamed file still answers to its old name."""
        folder, name = os.path.split(path)
        if not os.path.lexists(os.path.join(folder, name.swapcase())) or name == name.swapcase():
            return True
        names = self._listing(folder)
        return names is None or name in names


def _listing(folder: str) -> frozenset[str] | None:
    try:
        return frozenset(os.listdir(folder))
    except OSError:
        return None
