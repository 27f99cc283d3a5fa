"""Finds the file that a person means by part of its name, whether it is indexed or not."""

import os
import re
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from desktop_search.analysis.folding import fold_name
from desktop_search.common.documents import Address, address_named
from desktop_search.search.request import Query
from desktop_search.search.search import Search
from desktop_search.search.searcher import Searcher

MAX_FILES = 10
WALK_SECONDS = 0.5
"""How long the disk is searched for files that the index lacks, the shallowest first."""
_MAX_NAMES = 2000
_MAX_PIECES = 12


def files_meant(searcher: Searcher, text: str) -> list[Address]:
    """A path names one file. Other text names those with its words in their names, shortest first.

    Never empty: with no such file, the text is taken as a path.
    """
    address, pieces = address_named(text), re.findall(r"[^\W_]+", text)[:_MAX_PIECES]
    is_path = os.sep in text or "/" in text or os.path.lexists(os.path.expanduser(address.path))
    if is_path or address.member or not pieces:
        return [address]
    names = dict(_indexed(searcher, pieces))
    folded = list(map(fold_name, pieces))
    for path in _walk(searcher.setup.roots):
        if all(map(fold_name(path.name).__contains__, folded)):
            names.setdefault(Address(Path(path)), path.name)
    closest = sorted(names, key=lambda each: (len(names[each]), each.path, each.member or ""))
    return closest[:MAX_FILES] or [address]


def _indexed(searcher: Searcher, pieces: list[str]) -> Iterator[tuple[Address, str]]:
    pattern = " ".join(f"name:*{piece}*" for piece in pieces)
    docs = Search(searcher, Query(pattern, literal=True)).matcher.docs
    for place in searcher.snapshot.placements(docs[:_MAX_NAMES]):
        yield Address(Path(place.path), place.member), place.name


def _walk(roots: Iterable[Path]) -> Iterator[os.DirEntry[str]]:
    deadline, folders = time.monotonic() + WALK_SECONDS, deque(map(str, roots))
    while folders:
        with suppress(OSError), os.scandir(folders.popleft()) as entries:
            for entry in entries:
                if time.monotonic() > deadline:
                    return
                if entry.is_dir(follow_symlinks=False):
                    folders.append(entry.path)
                else:
                    yield entry
