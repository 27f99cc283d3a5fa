"""Where a pattern occurs in one field, and how occurrences combine into phrases and pairs.

A place is doc << 32 | position, so one sorted array covers all documents.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from desktop_search.common.arrays import NOTHING, Indices, Mask, mask_of, outermost, run_lengths

PairCounts = tuple[tuple[Indices, Indices], tuple[Indices, Indices]]
_TABLE_SIZE = 1 << 20
_DENSE = 12  # docs per listed document, below which counting in a full array beats sorting


@dataclass(frozen=True, slots=True)
class Spans:
    starts: Indices
    """Ascending."""
    widths: Indices | int = 1

    @property
    def ends(self) -> Indices:
        return self.starts + self.widths

    def take(self, chosen: Mask | Indices) -> "Spans":
        widths = self.widths if isinstance(self.widths, int) else self.widths[chosen]
        return Spans(self.starts[chosen], widths)

    def within(self, wanted: Mask) -> "Spans":
        return self.take(wanted[self.starts >> 32])


@dataclass(frozen=True, slots=True)
class Occurrences:
    docs: Indices
    """Ascending."""
    tf: NDArray[np.integer]
    spans: Callable[[Mask], Spans]
    """The occurrences in the wanted docs. Positions are decoded only when this is called."""
    highlights: Callable[[Mask], Spans] | None = None
    """What to highlight, where that is not `spans`."""


NOWHERE = Occurrences(NOTHING, NOTHING, lambda _: Spans(NOTHING))


def occurrences_at(spans: Spans, highlights: Spans | None = None) -> Occurrences:
    docs, tf = run_lengths(spans.starts >> 32)
    return Occurrences(docs, tf, spans.within, highlights.within if highlights else None)


def merged(many: Sequence[Spans], distinct: bool = True) -> Spans:
    """All spans, in order. With `distinct`, a span that lies inside another is dropped."""
    many = [spans for spans in many if len(spans.starts)]
    if not many:
        return Spans(NOTHING)
    starts = np.concatenate([spans.starts for spans in many])
    if all(isinstance(spans.widths, int) and spans.widths == 1 for spans in many):
        starts.sort(kind="stable")
        return Spans(run_lengths(starts)[0] if distinct else starts)
    ends = np.concatenate([spans.ends for spans in many])
    if distinct:
        starts, ends = outermost(starts, ends)
    else:
        starts, ends = starts[order := np.argsort(starts, kind="stable")], ends[order]
    return Spans(starts, ends - starts)


def totals(
    lists: Sequence[tuple[Indices, NDArray[np.integer]]], max_doc: int, how: np.ufunc = np.add
) -> tuple[Indices, Indices]:
    """Joins lists of docs and counts, adding the counts of a doc or taking the greatest."""
    docs = np.concatenate([docs for docs, _ in lists])
    tf = np.concatenate([tf for _, tf in lists], dtype=np.int64)
    if (docs[1:] > docs[:-1]).all():
        return docs, tf
    if len(docs) * _DENSE > max_doc:
        dense = np.zeros(max_doc, np.int64)
        how.at(dense, docs, tf)
        docs = np.flatnonzero(dense > 0)
        return docs, dense[docs]
    order = np.argsort(docs, kind="stable")
    docs, counts = run_lengths(docs[order])
    return docs, how.reduceat(tf[order], np.cumsum(counts) - counts)


def union(choices: Sequence[Occurrences], max_doc: int) -> Occurrences:
    """A place that several choices cover counts once."""
    choices = [choice for choice in choices if len(choice.docs)]
    if len(choices) < 2:
        return next(iter(choices), NOWHERE)

    def spans(wanted: Mask) -> Spans:
        return merged([choice.spans(wanted) for choice in choices])

    docs, tf = totals([(choice.docs, choice.tf) for choice in choices], max_doc)
    shared = np.bincount(np.concatenate([choice.docs for choice in choices]), minlength=max_doc) > 1
    if shared.any():
        shared_docs, counts = run_lengths(spans(shared).starts >> 32)
        tf[docs.searchsorted(shared_docs)] = counts
    return Occurrences(docs, tf, spans)


def in_all(members: Sequence[Occurrences], max_doc: int) -> Mask | None:
    """The docs that have every member. None if there are none."""
    docs = min((member.docs for member in members), key=len)
    for member in members:
        if len(docs) and docs is not member.docs:
            docs = docs[mask_of(member.docs, max_doc)[docs]]
    return mask_of(docs, max_doc) if len(docs) else None


def phrase(links: Sequence[Occurrences], max_doc: int) -> Occurrences:
    if (wanted := in_all(links, max_doc)) is None:
        return NOWHERE
    spans = links[0].spans(wanted)
    for link in links[1:]:
        following = link.spans(wanted)
        if len(following.starts) < len(spans.starts) and isinstance(spans.widths, int):
            second, first = _equal(following.starts, spans.ends)
        else:
            first, second = _equal(spans.ends, following.starts)
        if not len(first):
            return NOWHERE
        spans = spans.take(first)
        spans = Spans(spans.starts, spans.widths + following.take(second).widths)
        wanted = mask_of(spans.starts >> 32, max_doc)
    return occurrences_at(spans)


def restricted(found: Occurrences, allowed: Mask) -> Occurrences:
    kept = allowed[found.docs]
    return Occurrences(found.docs[kept], found.tf[kept], lambda docs: found.spans(docs & allowed))


def without(kept: Occurrences, excluded: Occurrences, max_doc: int) -> Occurrences:
    """Positions are read only in the docs that have both."""
    if (shared := in_all([kept, excluded], max_doc)) is None:
        return kept
    dropped = kept.spans(shared).starts
    dropped = dropped[_equal(dropped, excluded.spans(shared).starts)[0]]
    docs, counts = run_lengths(dropped >> 32)
    tf = kept.tf.astype(np.int64)
    tf[kept.docs.searchsorted(docs)] -= counts

    def spans(wanted: Mask) -> Spans:
        every = kept.spans(wanted)
        return every.take(~np.isin(every.starts, dropped))

    return Occurrences(kept.docs[tf > 0], tf[tf > 0], spans)


def among(starts: Indices, places: Indices) -> Indices:
    """Those of the starts that are among the ascending `places`."""
    # Most starts are not, and a table of the places' hashes rules them out without a search.
    table = np.zeros(_TABLE_SIZE, np.bool_)
    table[_hashed(places)] = True
    starts = starts[table.take(_hashed(starts))]
    return starts[_equal(starts, places)[0]]


def _hashed(places: Indices) -> Indices:
    return (places + (places >> 32) * 4099) & (_TABLE_SIZE - 1)


def _equal(values: Indices, ascending: Indices) -> tuple[Indices, Indices]:
    """The indices, in each array, of the values that both have."""
    at = ascending.searchsorted(values)
    present = np.flatnonzero(ascending.take(at, mode="clip") == values)
    return present, at[present]


def near(members: Sequence[Occurrences], distance: int, max_doc: int) -> Occurrences:
    """Counts the first member's occurrences that lie in a window with all the others."""
    if (wanted := in_all(members, max_doc)) is None:
        return NOWHERE
    needed = Counter(map(id, members))
    spans = {id(member): member.spans(wanted) for member in members}
    windows = merged([Spans(each.starts) for each in spans.values()]).starts
    for member, each in spans.items():
        count = each.starts.searchsorted(windows + distance, "right")
        windows = windows[count - each.starts.searchsorted(windows) >= needed[member]]
    if not len(windows):
        return NOWHERE
    inside = []
    for each in spans.values():
        at = windows.searchsorted(each.starts, "right") - 1
        inside.append(each.take((at >= 0) & (each.starts - windows[at] <= distance)))
    return occurrences_at(inside[0], merged(inside))


def proximity_counts(first: Spans, second: Spans, gap: int, distance: int) -> PairCounts:
    """Docs and counts of two kinds of pair: `second` exactly `gap` words after `first`, and one
    within `distance` of the other, in either order, with neither standing between them.

    The shorter list is looked up in the longer one. Which that is does not change the counts.
    """
    flipped = len(second.starts) < len(first.starts)
    few, many = (second.starts, first.starts) if flipped else (first.starts, second.starts)
    at = many.searchsorted(few)
    before = few - many.take(at - 1, mode="clip")
    at += many.take(at, mode="clip") == few
    after = many.take(at, mode="clip") - few
    reach = np.minimum(np.diff(few, prepend=-distance, append=1 << 62), distance)
    nearby = ((before > 0) & (before <= reach[:-1])).astype(np.int64)
    nearby += (after > 0) & (after <= reach[1:])
    if not gap and isinstance(first.widths, int) and first.widths == 1:
        in_order = few[(before if flipped else after) == 1]
    else:
        in_order = first.starts[_equal(first.ends + gap, second.starts)[0]]
    return run_lengths(in_order >> 32), run_lengths(np.repeat(few >> 32, nearby))
