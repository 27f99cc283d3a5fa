import pytest

from desktop_search.store.merging import choose_merge
from desktop_search.store.records import Family
from desktop_search.store.segments import SegmentInfo


def grow(count, weight, busy):
    """Adds segments and merges as told. Gives those left, and how often a byte was rewritten."""
    segments, rewritten = [], 0
    for _ in range(count):
        segments.append(SegmentInfo(0, Family.TEXT, weight, (), 1, 0))
        while chosen := choose_merge(segments, busy):
            for each in chosen:
                segments.remove(each)
            segments.append(SegmentInfo(0, Family.TEXT, sum(s.weight for s in chosen), (), 1, 0))
            rewritten += segments[-1].weight
    return segments, rewritten / (count * weight)


@pytest.mark.parametrize(
    ("weight", "busy", "most_segments", "most_rewrites"),
    [(1_500_000, True, 80, 1), (1_500_000, False, 20, 12), (30_000, False, 6, 25)],
)
def test_segments_stay_few_and_are_rewritten_seldom(weight, busy, most_segments, most_rewrites):
    segments, substitutions = grow(1000, weight, busy)
    assert len(segments) <= most_segments
    assert substitutions <= most_rewrites


def test_a_segment_that_is_much_deleted_is_rewritten_at_rest():
    worn = SegmentInfo(1, Family.TEXT, 10**8, (), 100, 30)
    assert (choose_merge([worn], busy=False), choose_merge([worn], busy=True)) == ([worn], [])
