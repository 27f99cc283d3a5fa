import numpy as np
import pytest

from desktop_search.search.highlight.highlighter import Highlighter
from desktop_search.search.highlight.snippets import passages, snippets
from desktop_search.search.request import Query


@pytest.fixture
def opened(make_index):
    lines = [f"w{n} {'otter' if n in (3, 4, 16, 900) else 'reed'} bank" for n in range(1000)]
    index = make_index({"river.txt": "\n".join(lines)})
    with index.opened.searching(Query("otter"), index.settings) as search:
        matcher, snapshot = search.matcher, search.matcher.snapshot
        document = snapshot.lookup.document(int(snapshot.ids[0]))
        yield snapshot, Highlighter(matcher.terms.wanted, matcher.finder), document


def test_passages_show_each_match_once_and_in_order(opened):
    snapshot, highlighter, document = opened
    listed = passages(snapshot, highlighter, 0, document, 10)
    assert [(hit, each.location) for hit, each in listed] == [(0, "line 4"), (3, "line 901")]
    assert [len(each.highlights) for _, each in listed] == [3, 1]
    assert passages(snapshot, highlighter, 0, document, 1) == listed[:1]


def test_an_anchor_places_the_snippet(opened):
    snapshot, highlighter, document = opened
    (snippet,) = snippets(snapshot, highlighter, np.array([0]), [document], {0: 1500})
    assert (snippet.text[:9], snippet.location) == ("w500 reed", "line 501")
