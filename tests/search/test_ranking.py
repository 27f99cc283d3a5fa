"""Extras, stand-ins and what a result tells."""

import time

import pytest

from desktop_search.explain.notes import sentences
from desktop_search.ranking.parameters import Model, Parameters, Weights
from desktop_search.search.request import Page, Query

FILLER = {f"other{n}.txt": f"nothing much here {n}" for n in range(5)}


def kinds(result):
    """Of its parts, except those that every result has."""
    return [
        (part.label.kind, part.label.variant)
        for part in result.parts
        if part.label.kind not in ("coverage", "recency")
    ]


@pytest.mark.parametrize(
    ("query", "searched"),
    [("mortg", "mortgage"), ("morgage", "mortgage"), ("mortagge", "mortgage"), ("lona", "loan")],
)
def test_a_word_in_no_file_is_completed_or_corrected_with_a_note(make_index, query, searched):
    index = make_index({"a.txt": "mortgage loan"} | FILLER)
    response = index.search(query)
    label = response.results[0].parts[0].label
    assert (label.kind, label.term, label.stands_for) == ("content", searched, query)
    assert sentences(response)[0].startswith(f"Showing results for {searched}")
    assert index.names(query, literal=True) == index.names(query, plain=True) == []


@pytest.mark.parametrize(
    ("query", "searched"),
    [("warenty", "warranty"), ("oarents", "parent"), ("noiler", "boiler, nailer")],
)
def test_of_corrections_by_two_letters_those_that_keep_the_first_win(make_index, query, searched):
    files = {"a.txt": "warranty nailer", "b.txt": "parent boiler", "c.txt": "parent boiler"}
    assert make_index(files).search(query).substitutions[0].searched == searched


def test_a_word_that_only_a_deleted_file_had_is_not_offered(make_index):
    index = make_index({"a.txt": "mortgage", "b.txt": "mortar"})
    index.add({"a.txt": "gone"})
    assert index.opened.complete("mort") == ["mortar"]
    assert index.search("mortgagee", literal=False).substitutions == ()


@pytest.mark.parametrize("model", Model)
@pytest.mark.parametrize("query", ["car", "car~", "auto car"])
def test_a_rarer_stand_in_never_outranks_the_word_as_typed(make_index, model, query):
    files = {f"typed{n}.txt": "car sold" for n in range(4)}
    files |= {"a.txt": "carpet sold", "b.txt": "cat sold", "c.txt": "motor sold"}
    index = make_index(files | FILLER, synonyms=(("car", "motor"),))
    names = index.names(query, model=model, typing=True)
    assert len(names) > 4
    assert all(name.startswith("typed") for name in names[:4])


def test_only_the_word_being_typed_is_completed(make_index):
    index = make_index({"a.txt": "car", "b.txt": "carpet"})
    assert index.names("car", typing=True) == ["a.txt", "b.txt"]
    assert index.names("car ", typing=True) == index.names("car") == ["a.txt"]


def test_synonyms_work_both_ways_and_as_phrases(make_index):
    files = {"a.txt": "a cold box", "b.txt": "my fridge", "c.txt": "box of cold cuts"}
    index = make_index(files, synonyms=(("fridge", "cold box"),))
    assert index.names("fridges") == ["b.txt", "a.txt"]
    assert "b.txt" in index.names("cold box", all_words=True)


def test_each_place_has_its_part(make_index):
    files = {"x/lease terms.txt": "words", "lease/terms.txt": "words", "t.md": "# Lease\nwords"}
    results = {r.document.name: r for r in make_index(files | FILLER).search("lease").results}
    assert kinds(results["lease terms.txt"]) == [("name", None)]
    assert kinds(results["terms.txt"]) == [("folder", None)]
    assert kinds(results["t.md"]) == [("content", None), ("title", None)]
    assert results["lease terms.txt"].score > results["t.md"].score


@pytest.mark.parametrize("model", Model)
@pytest.mark.parametrize("query", ["the packing list.txt", "The_Packing-List.txt"])
def test_a_name_typed_with_its_extension_comes_first(make_index, model, query):
    files = {"The packing list.txt": "socks", "packing list 2.txt": "the packing list txt " * 30}
    assert make_index(files | FILLER).names(query, model=model)[0] == "The packing list.txt"


@pytest.mark.parametrize("query", ["the packing list", "thepackinglist"])
def test_a_whole_name_beats_a_longer_one(make_index, query):
    files = {"The packing list.txt": "socks", "packing list 2.txt": "the list of socks"}
    first = make_index(files | FILLER).search(query).results[0]
    assert (first.document.name, kinds(first)[-1]) == (
        "The packing list.txt",
        ("name", "whole-name"),
    )


def test_neighbours_beat_near_words_which_beat_far_ones(make_index):
    pad = "pad " * 9
    files = {"a.txt": f"solar {pad} panel", "b.txt": f"panel solar {pad}"}
    index = make_index(files | {"c.txt": f"solar panel {pad}"})
    assert index.names("solar panel") == ["c.txt", "b.txt", "a.txt"]
    assert kinds(index.search("solar panel").results[0])[2:] == [
        ("proximity", "in-order"),
        ("proximity", "nearby"),
    ]


def test_pieces_of_a_hyphenated_word_rank_but_do_not_find(make_index):
    files = {"a.txt": "cost of a new shed", "b.txt": "panel cost of solar roof"}
    index = make_index(files | {"c.txt": "solar panel cost is low"} | FILLER)
    assert index.names("solar-panel") == ["c.txt"]
    assert index.names("solar-panel cost") == ["c.txt", "b.txt", "a.txt"]


def test_a_weight_of_zero_turns_an_extra_off(make_index):
    files = {"a lease.txt": ("lease", time.time() - 365 * 86400), "b.txt": ("lease", time.time())}
    assert make_index(files).names("lease") == ["a lease.txt", "b.txt"]
    index = make_index(files, ranking=Parameters(weights=Weights(name=0, recency=2)))
    results = index.search("lease").results
    assert [kinds(result) for result in results] == [[("content", None)]] * 2
    assert [r.score / r.rows[0].score for r in results] == pytest.approx([3, 2])


def test_stop_words_are_ignored_with_a_note(make_index):
    index = make_index({"a.txt": "the last will", "b.txt": "the IT desk"})
    response = index.search("the will")
    assert (response.terms, response.total) == (("will",), 1)
    assert "“the”" in sentences(response)[0]
    assert index.search("IT desk").terms == ("it", "desk")
    assert index.search("when will the man mend my desk.").terms == ("man", "mend", "desk")
    assert index.search("the will", plain=True).total == 2


def test_the_snippet_is_the_passage_that_covers_the_query(make_index):
    lines = ["roof roof roof", *["pad pad pad pad"] * 3000, "Then the roof got new slates.", "end"]
    (result,) = make_index({"a.txt": "\n".join(lines)}).search("roof slates gutter").results
    assert result.snippet.text.startswith("Then the roof got new slates.")
    assert (result.snippet.location, result.missing) == ("line 3002", ("gutter",))


def test_a_preview_comes_in_pieces_that_make_up_the_text(make_index):
    text = "  🙂 " + "pad " * 4095 + "red door, " + "pad " * 5000 + "red door."
    index = make_index({"a.txt": text})
    asked = Query('"red door"'), index.settings, index.search("red").results[0].document.address
    assert index.opened.outline(*asked).matches_by_piece == (1, 0, 1)
    pieces = [index.opened.piece(*asked, number) for number in range(3)]
    assert "".join(piece.text for piece in pieces) == text
    (last,) = pieces[2].highlights
    assert pieces[2].text[last.start : last.end] == "red door"


def test_results_say_how_far_they_moved(make_index):
    index = make_index({"long.txt": "roof " * 3 + "pad " * 200, "short.txt": "roof pad"})
    page = Page(Parameters(b=0), baseline=Parameters())
    results = index.opened.search(Query("roof"), page, index.settings).results
    assert [(r.document.name, r.moved) for r in results] == [("long.txt", 1), ("short.txt", -1)]


def test_pages_of_ties_follow_the_paths(make_index):
    index = make_index({f"{n:02}.txt": "roof" for n in range(0, 30, 2)})
    index.add({f"{n:02}.txt": "roof" for n in range(1, 30, 2)})
    page = Page(Parameters(), offset=10, limit=5)
    results = index.opened.search(Query("roof"), page, index.settings).results
    assert [(r.rank, r.document.name) for r in results] == [
        (n + 1, f"{n}.txt") for n in range(10, 15)
    ]
