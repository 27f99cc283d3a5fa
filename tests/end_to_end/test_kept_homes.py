"""What a user stored with any released format opens whole. `tests/kept/make.py` made these."""

import math
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from desktop_search.indexer import control
from desktop_search.indexer.service import catch_up
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.index import Index
from desktop_search.search.request import Page, Query
from desktop_search.settings.file import load
from desktop_search.settings.home import Home
from desktop_search.settings.values import SavedSearch
from desktop_search.store import schema
from desktop_search.store.errors import StoreError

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


def test_searches_that_start_together_all_open_it_and_answer_as_after_indexing(kept):
    home = Home.at(kept.home)

    def answers(_=None):
        with Index(home.index_file) as index:
            results = index.search(Query("boiler OR roses"), Page(Parameters()), load(home)).results
            return [(r.document.address, r.score, r.snippet) for r in results], index.problems()

    with ThreadPoolExecutor(4) as threads:
        before = list(threads.map(answers, range(4)))
    assert (len(before[0][0]), len(before[0][1])) == (4, 1)
    catch_up(home)
    assert before == [answers()] * 4


def test_a_search_does_not_migrate_it_under_a_running_earlier_indexer(kept, monkeypatch):
    with closing(sqlite3.connect(kept.home / "index.sqlite")) as db:
        if db.execute("PRAGMA user_version").fetchone() == (schema.VERSION,):
            pytest.skip("It needs no migration.")
    monkeypatch.setattr(schema, "_INDEXER_SECONDS", 0)
    home = Home.at(kept.home)
    stored, lock = home.index_file.read_bytes(), control.take_lock(home, 1)
    with Index(home.index_file) as index:
        with pytest.raises(StoreError, match="an earlier version, quit it"):
            index.problems()
        assert home.index_file.read_bytes() == stored
        lock.release()
        assert len(index.problems()) == 1


def test_the_migrations_give_the_tables_of_a_new_index(kept):
    query = "SELECT name, iif(type = 'index', trim(sql, x'0a'), 0) FROM sqlite_schema"
    migrated = schema.open_for_writing(Home.at(kept.home).index_file)
    with closing(migrated), closing(schema.open_empty()) as new:
        assert set(migrated.execute(query)) == set(new.execute(query))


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
