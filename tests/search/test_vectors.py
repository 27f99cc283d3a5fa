"""Passages and their vectors, from the writer to a reader's memory, against plain loops."""

import random
from contextlib import ExitStack, closing

import numpy as np
import pytest

from desktop_search.analysis.words import words_of
from desktop_search.indexer.writing.passages import cut, is_prose, spread
from desktop_search.search.meaning import vector_table
from desktop_search.search.meaning.closeness import MeaningCache, MeaningIndex
from desktop_search.store import embeddings
from desktop_search.store.embeddings import quantise
from desktop_search.store.reader import Reader


def vector_of(text):
    """A random direction for each text. No model is needed to check the arithmetic."""
    vector = np.random.default_rng(list(text.encode())).normal(size=384).astype(np.float32)
    return vector / np.linalg.norm(vector)


def embed_all(indexed, identity="random/1", vector_of=vector_of):
    """Gives the texts that were embedded, in order."""
    texts = []
    with ExitStack() as stack:
        updater = indexed.updater(stack)
        store = updater.writer.embeddings
        if store.identity != identity:
            store.set_model(identity)
        while batch := store.wanted(1):
            for passage in (cut(updater.writer, updater.roots, wanted) for wanted in batch):
                vector = quantise(vector_of(passage.text))
                store.store(passage.wanted, passage.cut, vector)
                texts.append(passage.text)
        assert store.pending() == 0
        updater.writer.begin(changes=True)
        updater.commit()
    return texts


OTHERS = np.array([vector_of(str(number)) for number in range(200)])


def passages_of(name, text):
    words = text.split()
    texts = [" ".join(words[span.start : span.stop]) for span in spread(len(words))]
    return [(f"{name[:-4]}\n{each}" if at == 0 else each, each) for at, each in enumerate(texts)]


def assert_exact(snapshot, cache, files, root):
    meaning, query = MeaningIndex(snapshot, cache, root), vector_of("query")
    closeness = meaning.closeness_to(query, OTHERS)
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
def test_passages_cover_the_text_and_any_first_few_are_spread_over_it(length):
    passages = spread(length)
    assert passages[0].start == 0
    uncovered = set(range(length)) - {word for span in passages for word in span}
    assert len(uncovered) <= 16
    if len(passages) > 8:
        starts = sorted(span.start for span in passages[:8])
        assert max(np.diff([*starts, length])) < length / 3


@pytest.mark.parametrize("length", [4096, 4097, 4200, 8192])
def test_a_passage_is_cut_whole_across_chunks(make_index, length):
    indexed = make_index({"a.txt": "# " + ", ".join(f"é{n}" for n in range(length)) + ".\n"})
    embed_all(indexed)
    with indexed.opened.searcher(indexed.settings) as searcher:
        meaning = MeaningIndex(searcher.snapshot, MeaningCache(), indexed.root)
        stored = meaning.vectors.read(np.arange(meaning.vectors.passages[0])).places
        places = [embeddings.PassageSpan(*each) for each in stored.tolist()]
        for place, span in zip(places, spread(length), strict=True):
            assert place[:2] == (span.start, 128)
            assert words_of(meaning.text(0, place)) == [f"é{n}" for n in span]


def test_readers_that_share_the_vectors_each_see_their_own_snapshot(make_index, random_texts):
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
        store.store(passage.wanted, passage.cut, bytes(384))
        assert (store.last_id(), store.pending()) == (0, 1)


PROSE = "She walked to the station, and waited there for the last train home. " * 100
CODE = "if (count > 0) { total_size += items[i]->size; } else { return -1; } " * 150


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PROSE, True),
        ("Die Wohnung wird „besenrein“ übergeben; die Miete beträgt 650 Euro.", True),
        ("今日は雨が降っています。明日は晴れるでしょう。", True),
        ("मैं कल बाज़ार जाऊँगा और फल खरीदूँगा।", True),
        (CODE, False),
        ("2024-03-01,Groceries,42.17\n2024-03-02,Fuel,60.00", False),
    ],
    ids=["English", "German", "Japanese", "Hindi", "code", "figures"],
)
def test_prose_is_told_from_code_and_figures(text, expected):
    assert is_prose(text) is expected


def test_every_opening_comes_first_then_prose_then_the_rest(make_index):
    texts = embed_all(make_index({"story.txt": PROSE, "main.c": CODE}))
    kinds = "".join("p" if "station" in text else "c" for text in texts)
    assert sorted(kinds[:2]) == ["c", "p"] and kinds[2:] == "p" * 10 + "c" * 12


def test_past_the_budget_a_new_file_gets_its_first_passages_and_more_once_there_is_room(
    make_index, monkeypatch
):
    monkeypatch.setattr(embeddings, "BUDGET", 9)
    indexed = make_index({"a.txt": PROSE})
    assert len(embed_all(indexed)) == 9
    indexed.add({"b.txt": PROSE})
    assert len(embed_all(indexed)) == 4
    indexed.add({"a.txt": "short"})
    assert len(embed_all(indexed)) == 5


def test_vectors_serve_until_the_same_model_has_read_the_new_passages(make_index):
    indexed = make_index({"a.txt": "old words"})
    embed_all(indexed)
    for identity, passages in (("random/2", 1), ("other/2", 0)):
        with ExitStack() as stack:
            updater = indexed.updater(stack)
            updater.writer.embeddings.set_model(identity)
            assert updater.writer.embeddings.pending() == 1
            updater.commit()
        with indexed.opened.searcher(indexed.settings) as searcher:
            assert MeaningCache().vectors(searcher.snapshot).passages.sum() == passages


def closeness_of(indexed, names, query):
    with indexed.opened.searcher(indexed.settings) as searcher:
        meaning = MeaningIndex(searcher.snapshot, MeaningCache(), indexed.root)
        closeness = meaning.closeness_to(query, OTHERS)
        docs = [searcher.snapshot.doc_at(str(indexed.root / name), None) for name in names]
    return closeness.similarity[docs], closeness.strength[docs]


def mixed(*shares_and_texts):
    vector = sum(share * vector_of(text) for share, text in shares_and_texts)
    return (vector / np.linalg.norm(vector)).astype(np.float32)


@pytest.mark.parametrize("shared", [0, 2], ids=["spread out", "all alike"])
def test_the_shortlist_holds_the_close_passages_though_a_book_has_closer_ones(
    make_index, monkeypatch, shared
):
    def vector(text):
        closeness = 0.6 if "book" in text else 0.35 if "wanted" in text else 0
        return mixed((shared, "any text"), (closeness, "query"), (1, text))

    monkeypatch.setattr(vector_table, "SHORTLIST", 80)
    monkeypatch.setattr(vector_table, "_STEP_ROWS", 64)
    wanted = {f"wanted{n}.txt": f"note {n}" for n in range(5)}
    files = {f"{n}.txt": f"note {n}" for n in range(300)}
    indexed = make_index(files | wanted | {"a.txt": " ".join(f"book{n}" for n in range(12_800))})
    embed_all(indexed, vector_of=vector)
    query = vector_of("query")
    similarity, _ = closeness_of(indexed, wanted, query)
    exact = [query @ vector(f"{name[:-4]}\n{text}") for name, text in wanted.items()]
    assert similarity == pytest.approx(exact, abs=0.002)


def test_strength_follows_the_formula_and_is_equal_for_near_identical_files(make_index):
    def vector(text):
        return mixed((0.5, "query"), (1, text.split()[-1]), (0.2, text))

    files = {"may.txt": "May payslip", "june.txt": "June payslip", "tax.txt": "tax letter"}
    indexed = make_index(files)
    embed_all(indexed, vector_of=vector)
    query = vector_of("query")
    similarity, strength = closeness_of(indexed, files, query)
    expected = (similarity - (OTHERS @ query).mean()) / (OTHERS @ query).std() - 2
    assert expected[0] != expected[1]
    assert strength == pytest.approx([max(expected[:2])] * 2 + [expected[2]], abs=1e-4)


def test_a_message_is_read_with_its_sender_and_without_what_it_quotes(make_index):
    message = "From: Ann Lee <ann@example.org>\nSubject: Fence\n\nI agree.\n\n> It leans badly.\n"
    assert embed_all(make_index({"a.eml": message})) == ["a / Fence / from Ann Lee\nI agree."]
