"""Finds the docs whose whole name fits a pattern such as IMG_20??*.jpg."""

import fnmatch
import re
import unicodedata

import numpy as np

from desktop_search.analysis.folding import extensions, fold, fold_text
from desktop_search.analysis.keys import Field
from desktop_search.analysis.words import words_of
from desktop_search.common.arrays import Mask, mask_of
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.patterns import BestOf, Forms, as_typed
from desktop_search.search.matching.vocabulary import Vocabulary

_MAX_SPELLINGS = 200  # past this, a piece of the pattern narrows too little to be worth looking up


def named_like(glob: str, finder: Finder, vocabulary: Vocabulary) -> Mask:
    """Ignores case and accents. A pattern that gives no extension may leave it out."""
    snapshot = finder.snapshot
    candidates = snapshot.live_docs.copy()
    *pieces, last = re.split(r"[*?]", glob)
    if endings := extensions(last):
        docs = finder.find(Forms(as_typed(endings[-1])), Field.EXTENSION).docs
        candidates = mask_of(docs, snapshot.max_doc)
        if glob.casefold() == f"*.{endings[-1]}":
            return candidates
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
    return candidates


def _comparable(name: str) -> str:
    if name.isascii():
        return name.lower()
    return "".join(fold_text(each) or each for each in unicodedata.normalize("NFC", name))
