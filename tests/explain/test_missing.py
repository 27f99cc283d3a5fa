import io
import os
import zipfile
from dataclasses import replace

import pytest

from desktop_search.common.documents import Address, Kind
from desktop_search.explain.why_not_indexed import State, diagnose_indexing
from desktop_search.explain.why_not_ranked import diagnose_rank
from desktop_search.indexer.service import catch_up
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.request import Page, Query
from desktop_search.search.search import Search
from desktop_search.settings.file import load, update


def ask(index, path, member=None):
    settings = load(index.home)
    with index.opened.searcher(settings) as searcher:
        return diagnose_indexing(searcher, settings, index.home, Address(index.root / path, member))


def placed(index, path, text, **query):
    rows, page = ask(index, path).docs, Page(Parameters())
    with index.opened.searcher() as searcher:
        return diagnose_rank(Search(searcher, Query(text, **query)), page, rows)


def write(path, text="kiln"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def test_each_state(make_index):
    index = make_index({"a.txt": "two words", "b.txt": "old", "empty.txt": "", "bad.pdf": "%PDF-"})
    write(index.root / "new.txt")
    write(index.root / "b.txt", "longer now")
    states = {
        "a.txt": (State.INDEXED, None, "2 words"),
        "empty.txt": (State.NAME_ONLY, "empty", "empty"),
        "bad.pdf": (State.NAME_ONLY, "damaged", "damaged"),
        "new.txt": (State.PENDING, None, "No indexer is running"),
        "b.txt": (State.PENDING, None, "has changed"),
        "gone.txt": (State.MISSING, None, "moved or deleted"),
        "a.txt/below": (State.MISSING, None, "moved or deleted"),
        ".": (State.INDEXED, None, "folder, with 4 documents"),
    }
    for name, (state, reason, words) in states.items():
        found = ask(index, name)
        assert (found.state, found.reason, words in found.message) == (state, reason, True), name
    index.root.rename(index.root.with_name("unplugged"))
    assert ask(index, "a.txt").state is State.OFFLINE
    assert "still found" in ask(index, "a.txt").message


def test_each_fix_gets_its_file_indexed(make_index, tmp_path):
    index = make_index({})
    cases = {
        write(tmp_path / "elsewhere" / "a.txt"): (State.OUTSIDE, None, "“elsewhere”"),
        write(index.root / "[x]" / "node_modules" / "p" / "b.js"): (
            State.EXCLUDED,
            "node_modules/",
            "“node_modules”",
        ),
        write(index.root / "draft.tmp"): (State.EXCLUDED, "*.tmp", "Include it"),
        write(index.root / "c.txt"): (State.PENDING, None, "Resume"),
    }
    update(index.home, lambda settings: replace(settings, paused=True))
    for path, (state, rule, button) in cases.items():
        found = ask(index, path)
        assert (found.state, found.rule, button in found.fix.text) == (state, rule, True)
        found.fix.apply(index.home)
    catch_up(index.home, lambda progress: None)
    assert {ask(index, path).state for path in cases} == {State.INDEXED}
    assert ask(index, write(index.root / "other.tmp")).state is State.EXCLUDED


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
def test_a_link_is_answered_for_what_it_leads_to(make_index, tmp_path):
    index = make_index({"a.txt": "kiln"})
    (index.root / "in").symlink_to(index.root / "a.txt")
    (index.root / "out").symlink_to(write(tmp_path / "elsewhere" / "b.txt"))
    assert ask(index, "in").state is State.INDEXED
    assert "links are not followed" in ask(index, "out").message


def test_a_rank_far_down_the_list_is_the_lists_own(make_index):
    index = make_index({f"{n}.txt": "kiln " + "filler " * (n // 3) for n in range(300)})
    names = index.names("kiln", limit=300)
    found = placed(index, names[250], "kiln")
    assert found.headline.startswith("It is 251st of 300, with")
    assert (
        placed(index, "4.txt", "kiln")
        .sentences[0]
        .startswith("The first result, 0.txt, is ahead mainly because it is sh")
    )


@pytest.mark.parametrize(
    ("text", "query", "why"),
    [
        ("garden rose", {}, "It does not have “garden” or “rose”."),
        ("boilers +garden", {}, "It does not have “garden”, which the search requires."),
        ("boiler -gas", {}, "It has “gas”, which the search rules out with “-gas”."),
        ('"warranty gas"', {}, "It has each word of “warranty gas”, but not together in that"),
        ('"gas boiler"', {}, "It has “boilers”, but quotes ask for words as typed."),
        ("boiler ext:pdf", {}, "The filter “ext:pdf” rules it out."),
        ("boiler name:garden", {}, "Its name does not have “garden”."),
        ("boiler AND garden", {}, "“(boiler AND garden)”"),
        ("boiler garden", {"all_words": True}, "It does not have “garden”, which the search"),
        ("boiler", {"kinds": frozenset([Kind.PDF])}, "The type filter above the list rules it"),
    ],
)
def test_what_rules_a_file_out(make_index, text, query, why):
    index = make_index({"a.txt": "gas boilers have a warranty", "b.txt": "garden rose boiler"})
    found = placed(index, "a.txt", text, **query)
    (obstacle,) = found.obstacles
    assert (found.result.rank, obstacle.is_control) == (0, "kinds" in query)
    assert why in obstacle.message


def test_the_near_words_that_it_does_have(make_index):
    index = make_index({"a.txt": "the warrenty of the boilerhouse", "b.txt": "boiler warranty"})
    found = placed(index, "a.txt", "boiler warranty")
    assert found.near_words == {"boiler": ("boilerhouse",), "warranty": ("warrenty",)}


def test_an_archive_is_answered_by_its_best_member(make_index):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", "kiln and more words")
        archive.writestr("b.txt", "kiln kiln")
    index = make_index({"all.zip": data.getvalue()})
    assert ask(index, "all.zip").state is ask(index, "all.zip", "a.txt").state is State.INDEXED
    assert ask(index, "all.zip", "c.txt").state is State.MISSING
    result = placed(index, "all.zip", "kiln").result
    assert (result.rank, result.document.address.member) == (1, "b.txt")
