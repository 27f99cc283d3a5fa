"""What the user opened or marked: how it counts, and how it is followed and forgotten."""

import json
import shutil
from dataclasses import replace

import pytest

from desktop_search.common.documents import Address
from desktop_search.evaluation.judgments import BAD, GOOD, JudgmentStore
from desktop_search.evaluation.metrics import evaluate, judgments
from desktop_search.indexer.service import catch_up, forget_removed
from desktop_search.search.request import Query
from desktop_search.settings.file import update
from desktop_search.store.history import history_file, note_opening
from tests.search.test_adjustments import shares, turned_off

FILES = {"a.txt": "boiler warranty", "b.txt": "boiler warranty card", "c.txt": "boiler oil"}


@pytest.fixture
def index(make_index):
    return make_index(FILES)


def opened(index, query, name):
    with index.opened.searcher(index.settings) as searcher:
        address = Address(index.root / name)
        note_opening(index.home.history_file, searcher.snapshot.lookup, query, address, name)


def mark(index, query, name, grade):
    with index.opened.searcher(index.settings) as searcher:
        JudgmentStore(index.home).set(searcher, query, Address(index.root / name), grade)


def test_an_opened_file_rises_for_a_like_search(index):
    assert index.names("boiler warranty")[0] == "a.txt"
    opened(index, "boiler warranty", "b.txt")
    why = "you opened it in a search for “boiler warranty”"
    assert shares(index, "the Warranty boilers", "history") == {"b.txt": (0.5, why)}
    assert shares(index, "boiler", "history") == {"b.txt": (0.25, why)}
    assert shares(index, "ext:txt boiler -oil", "history") == {"b.txt": (0.25, why)}
    assert index.names("boiler warr", typing=True)[0] == "b.txt"
    assert index.names("warranty boiler", began=0)[0] == "a.txt"
    assert index.names("boiler warranty", plain=True)[0] == "a.txt"
    for other in "boiler card", "latest boiler warranty":
        assert shares(index, other, "history") == {}
    assert shares(turned_off(index, "history"), "boiler", "history") == {}


def test_marks_count_but_not_in_their_own_evaluation(index):
    opened(index, "boiler", "a.txt")
    mark(index, "boiler", "a.txt", BAD)
    mark(index, "boiler", "b.txt", GOOD)
    assert {n: s for n, (s, _) in shares(index, "boiler", "history").items()} == {
        "a.txt": -0.5,
        "b.txt": 1.0,
    }
    assert index.names("boiler") == ["b.txt", "c.txt", "a.txt"]
    with index.opened.searcher(index.settings) as searcher:
        judged = judgments(searcher, JudgmentStore(index.home).locate(searcher), Query(""))
        assert evaluate(searcher, judged, index.settings.ranking).searches[0].first_good == 3
    index.settings = replace(index.settings, keep_history=False)
    assert shares(index, "boiler", "history") == {}


def test_an_empty_search_lists_what_was_opened_first(index):
    opened(index, "oil", "b.txt")
    opened(index, "", "c.txt")
    assert (index.names(""), index.search("").opened) == (["c.txt", "b.txt", "a.txt"], 2)
    assert index.names("", sort="newest") == ["a.txt", "b.txt", "c.txt"]


def test_the_indexer_follows_a_move_and_erases_what_is_gone(index):
    def kept():
        entries = json.loads(index.home.history_file.read_text())["opened"]
        return [each["path"] for each in entries]

    for name in FILES:
        opened(index, "boiler", name)
    (index.root / "a.txt").rename(moved := index.root / "moved.txt")
    (index.root / "b.txt").unlink()
    update(index.home, lambda settings: replace(settings, exclude=("c.txt",)))
    catch_up(index.home)
    assert kept() == [str(moved)]
    assert list(shares(index, "boiler", "history")) == ["moved.txt"]
    update(index.home, lambda settings: replace(settings, folders=()))
    forget_removed(index.home)
    assert kept() == []
    update(index.home, lambda settings: replace(settings, keep_history=False))
    catch_up(index.home)
    assert not index.home.history_file.exists()


@pytest.mark.parametrize("text", ["{", '{"version": 9}', '{"version": 2, "opened": [7]}'])
def test_a_damaged_history_stops_no_search(index, text):
    index.home.history_file.write_text(text)
    assert len(index.names("boiler")) == 3
    assert index.home.history_file.read_text() == text


def test_a_kept_history_gains_openings_and_keeps_its_searches(kept_home, index):
    shutil.copy(kept_home / "history.json", index.home.history_file)
    opened(index, "oil", "c.txt")
    data = history_file(index.home.history_file).read()
    assert (data["searches"], data["opened"][0]["query"]) == (["café", "boiler warranty"], "oil")
