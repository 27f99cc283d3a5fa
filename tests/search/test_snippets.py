import numpy as np
import pytest

from desktop_search.search.highlight.highlighter import Highlighter
from desktop_search.search.highlight.snippets import snippets
from desktop_search.search.request import Query


@pytest.fixture
def opened(make_index):
    lines = [f"w{n} {'otter' if n in (3, 4, 16, 900) else 'reed'} bank" for n in range(1000)]
    index = make_index({"river.txt": "\n".join(lines)})
    with index.opened.searching(Query("otter"), index.settings) as search:
        matcher, snapshot = search.matcher, search.matcher.snapshot
        document = snapshot.lookup.document(int(snapshot.ids[0]))
        yield snapshot, Highlighter(matcher.plan.terms, matcher.finder), document


def test_an_anchor_places_the_snippet(opened):
    snapshot, highlighter, document = opened
    (snippet,) = snippets(snapshot, highlighter, np.array([0]), [document], {0: 1500})
    assert (snippet.text[:9], snippet.location) == ("w500 reed", "line 501")


def test_a_snippet_leaves_out_quote_marks_and_addresses_without_a_match(make_index):
    index = make_index(
        {
            "a.eml": "Subject: A\n\n> > the otter\n> is 2 > 1",
            "b.md": "# A [heron](http://reed.example)\nwades",
        }
    )
    shown = [index.search(word).results[0].snippet.text for word in ("otter", "heron", "reed")]
    assert shown == ["the otter is 2 > 1", "A heron wades", "A heron (http://reed.example) wades"]
