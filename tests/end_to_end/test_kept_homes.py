"""What a user stored with any released format opens whole. `tests/kept/make.py` made these."""

import math
import shutil

import pytest

from desktop_search.indexer.service import catch_up
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.index import Index
from desktop_search.search.request import Page, Query
from desktop_search.settings.file import load
from desktop_search.settings.home import Home
from desktop_search.settings.values import SavedSearch

ROOT = "/media/kept/Documents"


@pytest.fixture
def kept(kept_home, program):
    shutil.copytree(kept_home, program.home)
    return program


def test_the_index_is_kept_although_its_files_cannot_be_read_again(kept):
    status = kept.json("index")
    assert status["folders"] == [{"path": ROOT, "offline": True, "documents": 8}]
    assert [(p["path"], p["reason"]) for p in status["problems"]] == [
        (f"{ROOT}/torn.docx", "damaged")
    ]
    ask = kept.asker()
    assert ask('"boiler warranty"') == ["boiler.txt"]
    assert ask("XR2000") == ask("cafe") == ["café.md"]
    assert ask("laptop") == ["notebook.txt"]
    assert sorted(ask("rose")) == ["late.txt", "page.html"]
    assert ask("torn") == ["torn.docx"]
    [lease] = kept.json("search", "march")["results"]
    assert (lease["member"], lease["snippet"]) == ("2024/lease.txt", "The lease ends in March.")
    assert kept.json("search", "garden")["results"][0]["title"] == "Garden plans"


def test_the_scores_are_the_same(kept):
    def score(tf, length):
        idf = math.log((6 - 2 + 0.5) / (2 + 0.5) + 1)
        return idf * tf * 2.2 / (tf + 1.2 * (0.5 + 0.5 * length / 7))

    results = kept.json("search", "boiler", "--plain")["results"]
    assert [each["score"] for each in results] == pytest.approx([score(2, 9), score(1, 11)])


def test_a_reader_needs_no_upgrade_and_follows_one(kept):
    home = Home.at(kept.home)

    def answers():
        results = index.search(Query("boiler OR roses"), Page(Parameters()), load(home)).results
        return [(r.document.address, r.score, r.snippet) for r in results], index.problems()

    stored = home.index_file.read_bytes()
    with Index(home.index_file) as index:
        before = answers()
        assert (len(before[0]), len(before[1])) == (4, 1)
        assert home.index_file.read_bytes() == stored
        catch_up(home)
        assert answers() == before


def test_the_marks_are_kept(kept):
    marks = kept.json("marks")["marks"]
    assert {(m["query"], m["path"], m["grade"], m["indexed"]) for m in marks} == {
        ("boiler", f"{ROOT}/boiler.txt", 1, True),
        ("boiler", f"{ROOT}/House/café.md", 0, True),
    }


def test_the_settings_are_kept(kept):
    settings = load(Home.at(kept.home))
    assert (settings.ranking.k1, settings.ranking.b, settings.theme) == (1.2, 0.5, "dark")
    assert settings.saved_searches == (SavedSearch("Bills", "invoice ext:pdf"),)
    assert {"*.bak", ".ssh/"} <= set(settings.exclude)
