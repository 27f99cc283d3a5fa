"""A query that is being typed takes over work from the one before it."""

import gc
import random
import weakref
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count, pairwise, repeat

import numpy as np
import pytest

from desktop_search.common.cancel import Cancelled, is_stale
from desktop_search.explain.notes import sentences
from desktop_search.ranking.parameters import Parameters, Weights
from desktop_search.search.index import Index
from desktop_search.search.planning import completion
from desktop_search.search.request import Page, Query

FILES = {
    "boiler care.txt": "bleed the boiler, then check the heat-pump and the boiling water",
    "red door.txt": "the red door of the boiler room; red doors need a warranty",
    "notes.txt": "warranty of the boiler: check_in at the door, warm and red",
}


@pytest.mark.parametrize(
    "text",
    [
        "boiler of the warranty red",
        '"red door" boil* -warm',
        "heat-pump check_in warrenty",
        '"the red door of the boiler"',
        "check_in_at_the_door",
    ],
)
def test_each_key_gives_what_a_fresh_search_would(make_index, text):
    index, page = make_index(FILES), Page(Parameters())
    for end in range(1, len(text) + 1):
        if end == len(text) // 2:
            index.add({"new.txt": "a red boiler warranty for the heat pump"})
        query = Query(text[:end], typing=True)
        with Index(index.home.index_file) as fresh:
            expected = fresh.search(query, page, index.settings)
        assert index.opened.search(query, page, index.settings) == expected


def test_what_an_earlier_query_found_is_let_go(make_index):
    index = make_index(FILES)
    with index.opened.searching(Query("boiler", typing=True), index.settings) as search:
        docs = weakref.ref(search.matcher.mask(search.matcher.plan.terms[0]))
    del search
    for text in ("red", "door"):
        index.search(text, typing=True)
    gc.collect()
    assert docs() is None


def test_a_new_weight_keeps_the_search_and_its_snippets(make_index):
    index, query = make_index(FILES), Query("red door")
    settings = replace(index.settings, ranking=Parameters(weights=Weights(name=9, proximity=0)))
    answers = []
    for each in (index.settings, settings):
        with index.opened.searching(query, each) as search:
            answers.append((search, search.response(Page(each.ranking)).results[1]))
    (first, before), (second, after) = answers
    assert first is second
    assert before.snippet is after.snippet
    kinds = {part.label.kind for part in after.parts}
    assert (
        kinds
        == {part.label.kind for part in before.parts} - {"proximity"}
        == {"content", "coverage", "recency"}
    )


@pytest.mark.parametrize("text", ["check_i", "heat-p", "heat-pu", '"red d', "boiler-r"])
def test_the_last_of_joined_words_is_completed(make_index, text):
    index = make_index(FILES)
    found = index.opened.search(Query(text, typing=True), Page(Parameters()), index.settings)
    expected = {"c": "notes.txt", "h": "boiler care.txt"}.get(text[0], "red door.txt")
    assert [result.document.name for result in found.results] == [expected]


def test_a_compound_that_nobody_wrote_closed_is_not_offered(make_index):
    index = make_index({"kettle.txt": "the kettle-lid and a kettledrum"})
    assert index.opened.complete("kett") == ["kettle", "kettledrum"]
    assert sentences(index.search("kett")) == (
        "Showing results for kettle, kettledrum: no file has the word “kett”.",
    )


def test_a_phrase_is_completed_by_a_rare_word_among_many(make_index):
    common = " ".join(f"o{n:03}x" for n in range(450))
    files = {"a.txt": common, "b.txt": common, "c.txt": "x " * 4095 + "a grey otter and grey"}
    index = make_index(files | {"grey owl.txt": "e-mail", "d.txt": "send e-mail"})
    assert sorted(index.names('"grey ot')) == ["c.txt"]
    assert "c.txt" in index.names('"grey o')
    assert index.names('"grey ow') == ["grey owl.txt"]
    assert index.names('"send em') == ["d.txt"]


@pytest.mark.parametrize("seed", range(3))
def test_a_completed_phrase_counts_each_word_that_follows(make_index, seed):
    words = ["ink", "ink", "jar", "jam", "jay", "pot", *(f"j{n}" for n in range(seed * 200))]
    text = random.Random(seed).choices(words[:6], k=200) + words
    (result,) = make_index({"a.txt": " ".join(text)}).search('"ink j').results
    expected = sum(a == "ink" and b.startswith("j") for a, b in pairwise(text))
    assert [part.tf for part in result.parts if part.label.kind == "content"] == [expected]


def test_two_letters_get_fewer_completions_in_a_large_index(make_index, monkeypatch):
    index = make_index({"a.txt": "gate", "b.txt": "gate", "c.txt": "gator"})
    assert len(index.names("ga")) == 3
    monkeypatch.setattr(completion, "MAX_POSTINGS", (1, 1, 100))
    assert len(index.names("gat", typing=True)) == 3
    assert index.names("ga", typing=True) == ["a.txt", "b.txt"]
    assert len(index.names("ga")) == 3


def test_typing_a_compound_word_gives_what_a_fresh_search_would(make_index):
    files = {"a.txt": "Mietvertrag", "b.txt": "Vertrag", "c.txt": "Autovertretung"}
    index = make_index(files, languages=("german",))
    typed = [len(index.names("vertrag"[:n], typing=True)) for n in range(4, 8)]
    assert typed == [3, 3, 2, 2]


def test_admitted_docs_match_without_a_word(make_index):
    index = make_index({"a.txt": "pear", "b.txt": "plum", "c.md": "plum"})
    with index.opened.searching(Query("the pear ext:txt"), index.settings) as search:
        matcher = search.matcher.admitting(np.flatnonzero(search.matcher.lacking_words()))
        counts = matcher.counts
        assert (len(matcher.docs), counts.any_word, counts.every_word) == (2, 2, 1)
        assert matcher.plan.sentence == "the pear"


def test_a_search_that_is_stopped_at_any_step_leaves_the_next_one_right(make_index):
    index, page, query = make_index(FILES), Page(Parameters()), Query("red door boil", typing=True)
    with Index(index.home.index_file) as fresh:
        expected = fresh.search(query, page, index.settings)
    for steps in count(0, 7):
        index.search(f"other{steps}")
        token = is_stale.set(chain(repeat(False, steps), repeat(True)).__next__)
        with suppress(Cancelled):
            finished = None
            finished = index.opened.search(query, page, index.settings)
        is_stale.reset(token)
        assert index.opened.search(query, page, index.settings) == expected
        if finished:
            break
    assert steps > 14


def test_a_common_phrase_is_completed_from_what_follows_it(make_index):
    files = {f"{n}.txt": "send over " * 30 for n in range(20)} | {"rare.txt": "send oysters"}
    index = make_index(
        files | {"words.txt": " ".join(f"o{a}{b}x " * 2 for a in "abcdefgh" for b in "abcdefgh")}
    )
    assert len(index.names('"send o', typing=True)) >= 20
    assert len(index.names('"send o')) == 21
    assert index.names('"send oy', typing=True) == ["rare.txt"]
