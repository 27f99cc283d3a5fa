"""A folder's place below the roots, which are the folders that the user added."""

import os
from collections.abc import Iterable
from pathlib import Path


def split_at_root(folder: str | Path, roots: Iterable[str | Path]) -> tuple[str, str]:
    """The outermost root that holds a folder, with a closing separator, and the path below it.

    Outside every root, both are empty.
    """
    folder = os.path.join(folder, "")
    prefixes = (os.path.join(root, "") for root in roots)
    root = min(filter(folder.startswith, prefixes), key=len, default="")
    return root, folder[len(root) : -1] if root else ""
