from dataclasses import replace

import numpy as np
import pytest

from desktop_search.common.documents import Address
from desktop_search.similarity import more_like_this as similar_module
from desktop_search.similarity.more_like_this import similar
from desktop_search.similarity.related_words import related
from desktop_search.similarity.word_vectors import WordSpace


def unit(matrix):
    norms = np.linalg.norm(matrix, axis=1, keepdims=True)
    return matrix / np.where(norms, norms, 1)


def dense(files, words):
    """A row for each word and a column for each file: counts, and weights."""
    tf = np.array([[text.split().count(word) for text in files.values()] for word in words])
    df = np.count_nonzero(tf, axis=1).clip(1)
    return tf, np.log10(tf + 1) * np.log10(len(files) / df)[:, None]


@pytest.fixture
def collection(make_index, random_texts):
    """In two segments, with an edited file, whose earlier self must not count."""
    words = random_texts.words[: similar_module.MAX_WORDS]
    files = random_texts(3, 25, words)
    index = make_index(dict(list(files.items())[:12]) | {"124.txt": " ".join(words)})
    index.add(dict(list(files.items())[12:]))
    return index, files, words


def test_similar_equals_a_dense_calculation(collection):
    index, files, words = collection
    tf, weights = dense(files, words)
    centroids = unit((tf > 0).T @ weights / (tf > 0).sum(axis=0)[:, None])
    with index.opened.searcher(index.settings) as searcher:
        for name, cosines in zip(files, centroids @ centroids.T, strict=True):
            found = similar(searcher, Address(index.root / name), limit=99)
            wanted = {other: c for other, c in zip(files, cosines, strict=True) if other != name}
            assert {each.document.name: each.score for each in found} == pytest.approx(wanted)
            assert [each.score for each in found] == sorted((e.score for e in found), reverse=True)
            for each in found:
                both = set(files[name].split()) & set(files[each.document.name].split())
                assert both >= set(each.shared_terms)
                assert len(each.shared_terms) == min(len(both), similar_module.MAX_SHARED)


def test_related_equals_a_dense_calculation(collection):
    index, files, words = collection
    vectors = unit(dense(files, words)[1])
    with index.opened.searcher(index.settings) as searcher:
        for word, cosines in zip(words, vectors @ vectors.T, strict=True):
            wanted = {w: c for w, c in zip(words, cosines, strict=True) if w != word and c}
            found = related(searcher, word.upper(), limit=99)
            assert {each.term: each.score for each in found} == pytest.approx(wanted)


def test_past_the_caps_a_file_still_finds_its_topic(make_index, random_texts):
    files = random_texts(4, 120)
    for number, name in enumerate(files):
        topic = "abcdefghijklmnopqrstuvwx"[number % 24]
        files[name] += "".join(f" {topic}{word}" * 2 for word in random_texts.words[:50])
    index = make_index(files)
    with index.opened.searcher(index.settings) as searcher:
        found = similar(searcher, Address(index.root / "100.txt"), limit=4)
        assert {each.document.name for each in found} == {f"{n}.txt" for n in (124, 148, 172, 196)}
        assert all(word.startswith("a") for word in found[0].shared_terms)
        assert all(each.term.startswith("a") for each in related(searcher, "abalk"))


def test_forms_count_as_one_word_and_stop_words_are_not_listed(make_index):
    files = {"a.txt": "The boilers leak 42", "b.txt": "the boiler leak leaked", "c.txt": "a garden"}
    index = make_index(files | {"photo.jpg": b"\xff\xd8\xff\xe0 nothing"})
    with index.opened.searcher(index.settings) as searcher:
        (word,) = related(searcher, "Boilers")
        assert (word.term, word.score) == ("leak", pytest.approx(0.9753, abs=1e-4))
        (near,) = similar(searcher, Address(index.root / "a.txt"))
        assert (near.document.name, near.shared_terms) == ("b.txt", ("leak", "boiler"))
        assert similar(searcher, Address(index.root / "photo.jpg")) == []
        assert related(searcher, "absent") == related(searcher, "?!") == []


def test_files_hidden_while_offline_lend_neither_names_nor_words(make_index):
    index = make_index({"a.txt": "kiln", "b.txt": "garden", "vault/c.txt": "kiln secret"})
    with index.opened.searcher(index.settings) as searcher:
        assert [each.term for each in related(searcher, "kiln")] == ["secret"]
        searcher.setup = replace(searcher.setup, hidden=(index.root / "vault",))
        assert related(searcher, "kiln") == similar(searcher, Address(index.root / "a.txt")) == []


def test_rough_counts_come_from_the_lexicons(make_index):
    long = "ü" * 40
    index = make_index({"1.txt": f"aa ab abc zz {long}", "2.txt": f"ab zz {long}", "3.txt": "zz"})
    with index.opened.searcher(index.settings) as searcher:
        lexicon = searcher.vocabulary.lexicons[0]
        words = ["a", "aa", "ab", "abc", "abcd", "zz", "zzz", "u" * 40]
        assert lexicon.counts_of(lexicon.sought(words)).tolist() == [0, 1, 2, 1, 0, 3, 0, 2]
        space = WordSpace(searcher)
        assert space.rough_df(space.stems_of(["zz", "ab"])).tolist() == [3, 2]


def test_the_stop_words_of_a_document_s_own_language_are_not_listed(make_index):
    german = "Die Miete oder die Kaution wird mit der Rechnung {} und auf das Konto bezahlt."
    files = {"a.txt": german.format("geschickt"), "b.txt": german.format("gemeldet"), "c.txt": "x"}
    index = make_index(files)
    with index.opened.searcher(index.settings) as searcher:
        words = {each.term for each in related(searcher, "miete", 20)}
        words.update(similar(searcher, Address(index.root / "a.txt"))[0].shared_terms)
    assert "kaution" in words
    assert words.isdisjoint(["die", "oder", "mit", "der", "wird"])
