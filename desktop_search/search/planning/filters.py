"""Resolves the filters that read names: a pattern such as IMG_20??*.jpg, and dir:."""

import fnmatch
import os
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from desktop_search.analysis.folding import extensions, fold, fold_text, fold_with_offsets
from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import BestOf, Forms, as_typed
from desktop_search.analysis.words import words_of
from desktop_search.common.arrays import mask_of
from desktop_search.common.files import real_path
from desktop_search.search.matching.conditions import in_folders, is_under
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.terms import Selection
from desktop_search.search.matching.vocabulary import Vocabulary
from desktop_search.search.notes import Event, Note, Remark
from desktop_search.store.snapshot import Snapshot

_MAX_SPELLINGS = 200  # past this, a piece of the pattern narrows too little to be worth looking up


def named_like(glob: str, finder: Finder, vocabulary: Vocabulary) -> Selection:
    """Ignores case and accents. A pattern that gives no extension may leave it out."""
    snapshot = finder.snapshot
    candidates = snapshot.live_docs.copy()
    *pieces, last = re.split(r"[*?]", glob)
    if endings := extensions(last):
        docs = finder.find(Forms(as_typed(endings[-1])), Field.EXTENSION).docs
        candidates = mask_of(docs, snapshot.max_doc)
        if glob.casefold() == f"*.{endings[-1]}":
            return Selection(candidates)
    # The index narrows the candidates, so that few names need to be read.
    for word in words_of(" ".join([*pieces, last])):
        spellings = vocabulary.containing(fold(word), _MAX_SPELLINGS, names_only=True)
        if len(spellings) < _MAX_SPELLINGS:
            docs = finder.find(BestOf(frozenset(spellings)), Field.NAME).docs
            candidates &= mask_of(docs, snapshot.max_doc)
    fits = re.compile(fnmatch.translate(_comparable(glob).replace("[", "[[]"))).match
    docs = np.flatnonzero(candidates)
    names = (_comparable(placement.name) for placement in snapshot.placements(docs))
    candidates[docs] = [bool(fits(n) or (not endings and fits(n.rsplit(".", 1)[0]))) for n in names]
    return Selection(candidates)


def _comparable(name: str) -> str:
    return fold_with_offsets(name, separators=True)[0]


def in_folder(
    value: str, wanted: bool, snapshot: Snapshot, roots: Sequence[Path]
) -> tuple[Selection, list[Note]]:
    """A full path means that folder, and anything else consecutive names of folders.

    If no folder has the one name that is `wanted`, a part of a name will do, with a note.
    """
    names = [name for name in re.split(r"[/\\]", value) if name]
    if os.path.isabs(os.path.expanduser(value)) or not names or names[0] in (".", ".."):
        is_below = is_under([real_path(value)])
        return Selection(in_folders(snapshot, is_below), is_below), []
    # One name is looked for from the indexed folder down: all files share the names above.
    tops = sorted((os.path.join(root.parent, "") for root in roots if len(names) == 1), key=len)
    folded = cache(lambda name: fold_text(name) or name)

    def with_part(part: str) -> Selection:
        def has_part(path: str) -> bool:
            below = path.removeprefix(next(filter(path.startswith, tops), ""))
            return part in "/" + "/".join(map(folded, below.split(os.sep)))

        return Selection(in_folders(snapshot, has_part) & snapshot.live_docs, has_part)

    named = with_part(f"/{'/'.join(map(folded, names))}/")
    may_guess = wanted and names == [value] and not named.docs.any()
    if may_guess and (guess := with_part(folded(value))).docs.any():
        return guess, [Remark(Event.FOLDER_GUESSED, (value,))]
    return named, []
