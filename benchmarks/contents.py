"""All that an index holds, in a form that does not depend on how it came to hold it."""

from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from desktop_search.store.merging import scan_postings
from desktop_search.store.reader import Reader
from desktop_search.store.segments import read_deleted

Place = tuple[str, str | None]


def contents(index_file: Path) -> dict[Place, dict[str, Any]]:
    """For each document: its row, its text, and each of its keys with count and positions."""
    with closing(Reader(index_file)) as reader, reader.snapshot() as (snapshot, _):
        keys = defaultdict(dict)
        for segment in (segment for family in snapshot.segments.values() for segment in family):
            ids = segment.columns["id"].astype(np.int64)
            ids[np.isin(ids, read_deleted(segment.db, segment.id))] = -1
            for postings in scan_postings([(segment, ids)], positions=True):
                entries = zip(postings.slots.tolist(), postings.tf.tolist(), strict=True)
                gaps = iter(postings.gaps.tolist())
                for key, df in zip(postings.keys, postings.df.tolist(), strict=True):
                    for document, tf in (next(entries) for _ in range(df)):
                        keys[document].setdefault(key, []).append([next(gaps) for _ in range(tf)])
        rows = snapshot.live_docs.nonzero()[0].tolist()
        found = {}
        for row, place in zip(rows, snapshot.placements(rows), strict=True):
            chunk = snapshot.chunk(row, 0)
            assert (place.path, place.member) not in found, f"{place.path} is there twice"
            found[place.path, place.member] = {
                "row": snapshot.lookup.document(place.id),
                "text": chunk and chunk.text,
                "keys": keys[place.id],
            } | {c: snapshot.column(c)[row].item() for c in ("length", "digest", "date", "size")}
        return found


def differences(first: Path, second: Path) -> list[str]:
    """Neither index may be written to meanwhile."""
    one, other = contents(first), contents(second)
    found = [f"only in the first: {place}" for place in one.keys() - other.keys()]
    found += [f"only in the second: {place}" for place in other.keys() - one.keys()]
    for place in one.keys() & other.keys():
        if unequal := [name for name, value in one[place].items() if value != other[place][name]]:
            found.append(f"{place} differs in {', '.join(unequal)}")
    return sorted(found)
