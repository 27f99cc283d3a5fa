"""Finds a marked document again after a move, an edit or a rebuild of the index."""

import os
import zlib
from dataclasses import dataclass
from heapq import nsmallest
from pathlib import Path

import numpy as np

from desktop_search.analysis.folding import fold_name
from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import Forms, as_typed
from desktop_search.common.documents import Address
from desktop_search.search.matching.finder import Finder
from desktop_search.search.searcher import Searcher
from desktop_search.store.records import Stamp

_SKETCH_SIZE = 32
_SKETCH_CHUNKS = 1
_MAX_CANDIDATES = 20
_ALIKE = 0.5
"""The share of words that two versions of a document must have in common."""


@dataclass(frozen=True, slots=True)
class DocumentFingerprint:
    """A document as it was last seen. One that was never seen has only an address."""

    address: Address
    name: str = ""
    stamp: Stamp | None = None
    digest: int = 0
    sketch: tuple[int, ...] = ()
    """A MinHash sketch: the smallest hashes of its words."""


def identify(searcher: Searcher, doc: int) -> DocumentFingerprint:
    (place,) = searcher.snapshot.placements([doc])
    file = searcher.snapshot.lookup.file(place.path)
    return DocumentFingerprint(
        Address(Path(place.path), place.member),
        place.name,
        file.stamp if file else None,
        int(searcher.snapshot.column("digest")[doc]),
        _sketch(searcher, doc),
    )


def is_current(searcher: Searcher, known: DocumentFingerprint, doc: int) -> bool:
    file = searcher.snapshot.lookup.file(str(known.address.path))
    return (
        bool(known.name)
        and doc == searcher.doc_of(known.address)
        and known.digest == int(searcher.snapshot.column("digest")[doc])
        and known.stamp == (file and file.stamp)
    )


def recognise(searcher: Searcher, known: DocumentFingerprint) -> int | None:
    """Its doc today. None if it is gone, or has not been indexed again yet."""
    here = searcher.doc_of(known.address)
    if here is None:
        waits = searcher.snapshot.lookup.file(str(known.address.path)) is None
        if waits and os.path.lexists(known.address.path):
            return None  # Otherwise its mark would pass to a copy while the index is rebuilt.
    elif known.digest == int(searcher.snapshot.column("digest")[here]) or _is_edit(
        known, searcher, here
    ):
        return here
    # Its address is empty or holds another document, as when messages shift in a mailbox.
    for doc in (_identical(searcher, known), here):
        if doc is not None:
            return doc
    return _moved_and_edited(searcher, known)


def _is_edit(known: DocumentFingerprint, searcher: Searcher, doc: int) -> bool:
    return not known.address.member and _likeness(known, searcher, doc) >= _ALIKE


def _identical(searcher: Searcher, known: DocumentFingerprint) -> int | None:
    snapshot, lookup = searcher.snapshot, searcher.snapshot.lookup
    moved = [file.path for file in lookup.files_with(known.stamp)] if known.stamp else []
    if not known.digest:
        docs = (snapshot.doc_at(path, known.address.member) for path in moved)
        return next((doc for doc in docs if doc is not None), None)
    twins = np.flatnonzero(
        snapshot.live_docs & (snapshot.column("digest") == np.uint64(known.digest))
    )
    homes = (str(known.address.path), *moved)
    order = [
        (place.path not in homes, place.name != known.name, place.path_order, doc)
        for doc, place in zip(twins.tolist(), snapshot.placements(twins), strict=True)
    ]
    return min(order)[-1] if order else None


def _moved_and_edited(searcher: Searcher, known: DocumentFingerprint) -> int | None:
    """The same inode or the same name, and mostly the same words. Names and inodes get reused."""
    if not known.sketch or known.stamp is None:
        return None
    snapshot = searcher.snapshot
    files = snapshot.lookup.files_with_inode(known.stamp.inode)[:_MAX_CANDIDATES]
    same_inode = (snapshot.doc_at(file.path, known.address.member) for file in files)
    docs = [doc for doc in same_inode if doc is not None]
    named = Finder(snapshot).find(Forms(as_typed(fold_name(known.name))), Field.WHOLE_NAME).docs
    if len(named) <= _MAX_CANDIDATES:
        docs += named.tolist()
    likeness, doc = max(((_likeness(known, searcher, doc), doc) for doc in docs), default=(0, None))
    return doc if likeness >= _ALIKE else None


def _sketch(searcher: Searcher, doc: int) -> tuple[int, ...]:
    hashes = {zlib.crc32(word.encode()) for word in searcher.words_in(doc, _SKETCH_CHUNKS)}
    return tuple(nsmallest(_SKETCH_SIZE, hashes))


def _likeness(known: DocumentFingerprint, searcher: Searcher, doc: int) -> float:
    before, now = set(known.sketch), set(_sketch(searcher, doc))
    sample = nsmallest(_SKETCH_SIZE, before | now)
    return len((before & now).intersection(sample)) / len(sample) if sample else 0.0
