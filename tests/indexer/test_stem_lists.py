"""A search gives the same answer from a stem list as from the keys that it adds up."""

import random
import sqlite3
import weakref
from contextlib import closing
from itertools import product

import pytest

from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import Forms
from desktop_search.indexer.writing import maintenance, stem_lists
from desktop_search.search.index import Index
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.vocabulary import LexiconCache, Vocabulary
from desktop_search.store import blocks, merging, stem_rows
from desktop_search.store.errors import DamagedIndexError
from desktop_search.store.segment_reader import SegmentReader
from tests.indexer.rig import until
from tests.indexer.test_privacy import SECRET, holds_secret

WORDS = "check checks checking die dying died baker bakers setup setups haus häuser книга книги"
TRICKY = "check-ing check-s checkS checkChecks baker's set-up set-up-s d-y-ing checks2 die_d"


@pytest.fixture(autouse=True)
def everything_is_listed(monkeypatch):
    monkeypatch.setattr(maintenance, "MIN_WEIGHT", 0)
    monkeypatch.setattr(maintenance, "MIN_DOCUMENTS", 0)
    monkeypatch.setattr(stem_lists, "MIN_POSTINGS", 3)
    monkeypatch.setattr(stem_lists, "_STEP_BLOCKS", 2)
    monkeypatch.setattr(stem_rows, "_PIECE_WEIGHT", 500)
    monkeypatch.setattr(blocks, "_KEY_COST", 8000)
    monkeypatch.setattr(merging, "_TINY", 0)  # so that segments are erased, and not merged


def sql(rig, statement):
    with closing(sqlite3.connect(rig.home.index_file)) as db, db:
        return db.execute(statement).fetchall()


def check_lists(rig):
    def answer(finder, forms, field):
        each = finder.find(Forms(forms), field)
        return each.docs.tolist(), each.tf.tolist(), each.spans(snapshot.live_docs).starts.tolist()

    with Index(rig.home.index_file) as index, index.searcher(rig.settings) as searcher:
        snapshot, in_pieces = searcher.snapshot, searcher.vocabulary
        whole = Vocabulary(snapshot, in_pieces.stems, LexiconCache(), None)
        assert whole.lexicons
        by_lists, by_keys = Finder(snapshot), Finder(snapshot)
        for word, field in product(WORDS.split(), Field):
            assert (forms := in_pieces.forms(word)) == whole.forms(word)
            assert answer(by_lists, forms, field) == answer(by_keys, forms | {word}, field), word


@pytest.mark.parametrize("languages", [("english",), ("english", "german")])
def test_lists_agree_with_the_keys_through_edits_and_a_new_language(rig, languages):
    chance, words = random.Random(len(languages)), f"{WORDS} {TRICKY}".split()

    def some(count):
        return " ".join(chance.choices(words, k=count))

    rig.configure(languages=languages)
    rig.write({f"{some(2)} {n}.md": f"# {some(2)}\n{some(n)}" for n in range(30)})
    rig.catch_up()
    check_lists(rig)
    rig.watch()  # it erases nothing for two minutes, so the lists hold deleted docs
    for path in chance.sample(sorted(rig.root.iterdir()), 5):
        path.write_text(f"edited {some(9)}", encoding="utf-8")
    until(lambda: len(rig.names("edited")) == 5)
    check_lists(rig)
    rig.configure(languages=("french",))
    check_lists(rig)
    rig.catch_up()
    assert sql(rig, "SELECT DISTINCT name LIKE '%english%' FROM stem_rows") == [(0,)]
    check_lists(rig)


def test_an_offline_index_gains_lists_which_need_no_block_and_no_lexicon(rig, monkeypatch):
    rig.write({f"{n}.txt": "checks check-ing" for n in range(5)})
    rig.catch_up()
    sql(rig, "DELETE FROM stem_rows")
    rig.root.rename(rig.place / "away")
    rig.catch_up()
    sql(rig, "UPDATE segments SET lexicon = NULL")
    monkeypatch.setattr(SegmentReader, "read", None)
    with rig.opened.searcher(rig.settings) as searcher:
        pattern = Forms(searcher.vocabulary.forms("checked"))
        assert Finder(searcher.snapshot).find(pattern, Field.CONTENT).tf.tolist() == [2] * 5


def test_a_result_that_is_handed_on_keeps_no_earlier_finder_alive(rig):
    rig.write({f"{n}.txt": "heron" for n in range(3)})
    rig.catch_up()
    with rig.opened.searcher(rig.settings) as searcher:
        pattern, finder = Forms(searcher.vocabulary.forms("heron")), Finder(searcher.snapshot)
        first, occurrences = weakref.ref(finder), finder.find(pattern, Field.CONTENT)
        finder = Finder(searcher.snapshot, finder)
        assert finder.find(pattern, Field.CONTENT) is occurrences
        assert first() is None


def test_lists_are_erased_with_their_documents(rig):
    rig.write({f"{n}.txt": f"heron {SECRET}s" if n < 3 else "heron" for n in range(20)})
    rig.catch_up()
    assert sql(rig, f"SELECT 1 FROM stem_rows WHERE words LIKE '%{SECRET}%'")
    rig.write({f"{n}.txt": "heron" for n in range(3)})
    rig.catch_up()
    assert not holds_secret(rig)


@pytest.mark.parametrize("change", ["words = 'x'", "data = substr(data, 2)", "name = 'english:x'"])
def test_a_damaged_list_is_an_error_and_is_built_again(rig, change):
    rig.write({f"{n}.txt": "heron" for n in range(3)})
    rig.catch_up()
    sql(rig, f"UPDATE stem_rows SET {change} WHERE name = 'english:heron'")
    with pytest.raises(DamagedIndexError):
        rig.names("heron")
    rig.catch_up()
    assert len(rig.names("heron")) == 3


def test_an_edit_is_erased_from_the_lists_without_building_them_again(rig, monkeypatch):
    texts = {f"{n}.txt": f"{WORDS} heron herons" for n in range(20)}
    rig.write(texts | {"5.txt": f"{WORDS} {TRICKY} heron {SECRET}s"})
    rig.catch_up()
    monkeypatch.setattr(maintenance, "stem_list_rows", lambda *_: [])
    rig.write({"5.txt": "other"})
    rig.catch_up()
    assert not holds_secret(rig)
    ((words, data),) = sql(rig, "SELECT words, data FROM stem_rows WHERE name = 'english:heron'")
    assert [len(tf) for _, _, tf in stem_rows.StemList(words, data).fields()] == [19]
    check_lists(rig)


def test_a_file_that_only_grew_is_erased_once_it_loses_words(rig):
    rig.write({f"{n}.txt": "heron" for n in range(20)} | {"log.txt": SECRET})
    rig.catch_up()
    rig.write({"log.txt": f"{SECRET} and more"})
    rig.catch_up()
    assert sql(rig, "SELECT max(erased) FROM segments") == [(0,)]
    rig.write({"log.txt": "and more"})
    rig.catch_up()
    assert not holds_secret(rig)
