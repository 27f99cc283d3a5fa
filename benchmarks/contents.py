"""All that an index holds, in a form that does not depend on how it came to hold it."""

from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

from desktop_search.store import schema
from desktop_search.store.merging import LAST_KEY, read_range
from desktop_search.store.reader import Reader
from desktop_search.store.segments import read_deleted

Place = tuple[str, str | None]


def contents(index_file: Path) -> dict[Place, dict[str, Any]]:
    """For each document: its row, its text, and each of its keys with count and positions."""
    with (
        closing(Reader(index_file)) as reader,
        reader.snapshot() as (snapshot, _),
        closing(schema.open_for_reading(index_file)) as db,
    ):
        keys = defaultdict(dict)
        for segment in (segment for own in snapshot.segments.values() for segment in own):
            ids, deleted = segment.columns["id"].tolist(), set(read_deleted(db, segment.id))
            if (postings := read_range(db, segment.id, "", LAST_KEY)) is None:
                continue
            entries = zip(postings.slots.tolist(), postings.tf.tolist(), strict=True)
            gaps = iter(postings.gaps.tolist())
            for key, df in zip(postings.keys, postings.df.tolist(), strict=True):
                for slot, tf in (next(entries) for _ in range(df)):
                    positions = [next(gaps) for _ in range(tf)]
                    if ids[slot] not in deleted:
                        keys[ids[slot]].setdefault(key, []).append(positions)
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
