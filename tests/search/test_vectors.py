"""Passages and their vectors, from the writer to a reader's memory, against plain loops."""

import random
from contextlib import ExitStack, closing

import numpy as np
import pytest

from desktop_search.analysis.words import words_of
from desktop_search.indexer.writing.passages import cut, spread
from desktop_search.search.meaning import vector_table
from desktop_search.search.meaning.closeness import MeaningCache, MeaningIndex
from desktop_search.store.embeddings import MAX_PASSAGES, quantise
from desktop_search.store.reader import Reader


def vector_of(text):
    """A random direction for each text. No model is needed to check the arithmetic."""
    vector = np.random.default_rng(list(text.encode())).normal(size=384).astype(np.float32)
    return vector / np.linalg.norm(vector)


def embed_all(indexed):
    with ExitStack() as stack:
        updater = indexed.updater(stack)
        store = updater.writer.embeddings
        if not store.identity:
            store.set_model("random")
        while batch := store.wanted(5):
            for passage in (cut(updater.writer, updater.roots, wanted) for wanted in batch):
                vector = quantise(vector_of(passage.text))
                store.store(passage.wanted, passage.place, passage.digest, vector, passage.is_last)
        updater.writer.begin(changes=True)
        updater.commit()


def passages_of(name, text):
    words = text.split()
    texts = [" ".join(words[span.start : span.stop]) for span in spread(len(words))]
    return [(f"{name[:-4]}\n{each}" if at == 0 else each, each) for at, each in enumerate(texts)]


def assert_exact(snapshot, cache, files, root):
    meaning, query = MeaningIndex(snapshot, cache, root), vector_of("query")
    closeness = meaning.closeness_to(query)
    assert np.count_nonzero(closeness.passages) == np.count_nonzero(closeness.similarity)
    assert np.count_nonzero(closeness.passages) == len(files)
    for name, text in files.items():
        doc = snapshot.doc_at(str(root / name), None)
        cosines = {shown: query @ vector_of(read) for read, shown in passages_of(name, text)}
        assert closeness.passages[doc] == len(cosines)
        assert closeness.similarity[doc] == pytest.approx(max(cosines.values()), abs=0.002)
        best = meaning.text(doc, closeness.place(doc))
        assert cosines[best] == pytest.approx(max(cosines.values()), abs=0.004)


@pytest.mark.parametrize("length", [0, 1, 128, 144, 145, 513, 4096, 4097, 4200, 100_000])
def test_passages_open_and_end_the_text_and_are_capped(length):
    passages = spread(length)
    assert (passages[0].start, passages[-1].stop) == (0, length)
    assert len(passages) <= MAX_PASSAGES
    if length <= 128 * MAX_PASSAGES:
        assert {word for span in passages for word in span} == set(range(length))


@pytest.mark.parametrize("length", [4096, 4097, 4200, 8192])
def test_a_passage_is_cut_whole_across_chunks(make_index, length):
    indexed = make_index({"a.txt": "# " + ", ".join(f"é{n}" for n in range(length)) + ".\n"})
    embed_all(indexed)
    with indexed.opened.searcher(indexed.settings) as searcher:
        meaning = MeaningIndex(searcher.snapshot, MeaningCache(), indexed.root)
        places = list(map(meaning.vectors.place, range(MAX_PASSAGES)))
        for place, span in zip(places, spread(length), strict=True):
            assert place[:2] == (span.start, 128)
            assert words_of(meaning.text(0, place)) == [f"é{n}" for n in span]


def test_readers_that_share_the_vectors_each_see_their_own_snapshot(
    make_index, random_texts, monkeypatch
):
    monkeypatch.setattr(vector_table, "_BLOCK_ROWS", 8)
    monkeypatch.setattr(vector_table, "_STEP_ROWS", 4)
    files, rng, cache = random_texts(0, 30), random.Random(0), MeaningCache()
    indexed = make_index(files)
    embed_all(indexed)
    path = indexed.home.index_file
    with closing(Reader(path)) as behind, closing(Reader(path)) as ahead:
        for seed in range(1, 7):
            with behind.snapshot() as (old, _):
                assert_exact(old, cache, files, indexed.root)
            changed = dict(rng.sample(sorted(random_texts(seed, 33).items()), 4))
            indexed.add(changed)
            with ahead.snapshot() as (new, _):
                kept = {name: text for name, text in files.items() if name not in changed}
                assert_exact(new, cache, kept, indexed.root)
                embed_all(indexed)
                files |= changed
                with behind.snapshot() as (newer, _):
                    assert_exact(newer, cache, files, indexed.root)
                assert_exact(new, cache, kept, indexed.root)


def test_a_vector_that_arrives_after_its_document_changed_is_dropped(make_index):
    indexed = make_index({"a.txt": "old words"})
    with ExitStack() as stack:
        updater = indexed.updater(stack)
        store = updater.writer.embeddings
        store.set_model("random")
        passage = cut(updater.writer, updater.roots, *store.wanted(1))
        updater.add(indexed.batch({"a.txt": "new words"}))
        updater.commit()
        store.store(passage.wanted, passage.place, passage.digest, bytes(384), True)
        assert (store.last_id(), store.pending()) == (0, 1)
