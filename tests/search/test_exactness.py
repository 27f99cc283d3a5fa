"""Whatever was added, edited, moved, deleted and merged, scores equal a naive implementation's."""

import math
import random
from collections import Counter
from contextlib import ExitStack

import pytest
import Stemmer

from desktop_search.ranking.parameters import Model
from desktop_search.store import blocks, merging

STEM = Stemmer.Stemmer("english").stemWord
WORDS = """boiler boilers warranty warranties run runs running die dying dies the of gas oil red
    door doors plumber invoice invoiced garden tax rent""".split()  # noqa: SIM905


def naive_scores(texts, query, model, k1, b, slope=0.75):
    """The formulas of docs/ranking.md, over a dictionary of texts."""
    documents = {name: Counter(map(STEM, text.split())) for name, text in texts.items() if text}
    n, asked = len(documents), Counter(map(STEM, query.split()))
    df = Counter(term for counts in documents.values() for term in counts)

    def w(tf, term):
        return math.log10(tf + 1) * math.log10(n / df[term]) if df[term] else 0.0

    def norm(counts):
        return math.sqrt(sum(w(tf, term) ** 2 for term, tf in counts.items()))

    def part(counts, term):
        tf, times = counts[term], asked[term]
        length_norm = 1 - b + b * counts.total() * n / sum(c.total() for c in documents.values())
        if model == "bm25":
            idf = math.log((n - df[term] + 0.5) / (df[term] + 0.5) + 1)
            return times * idf * tf * (k1 + 1) / (tf + k1 * length_norm)
        if model == "bm25-textbook":
            return times * math.log10(n / df[term]) * tf / (k1 * length_norm + tf)
        if model == "tfidf":
            return times * tf * math.log(n / df[term])
        own = norm(counts)
        if model == "tfidf-pivoted":
            own = (1 - slope) * sum(map(norm, documents.values())) / n + slope * own
        return w(times, term) / norm(asked) * w(tf, term) / own if own and norm(asked) else 0.0

    return {
        name: sum(part(counts, term) for term in asked if counts[term])
        for name, counts in documents.items()
        if counts.keys() & asked.keys()
    }


def has_phrase(text, phrase):
    return f" {phrase} " in f" {text} "


def check(index, texts, rng):
    for model in Model:
        query = " ".join(rng.choices([*WORDS, "absent"], k=rng.randint(1, 4)))
        k1, b = rng.choice([0, 1.5, rng.uniform(0, 5)]), rng.choice([0, 1, rng.random()])
        response = index.search(query, model, k1, b, plain=True, limit=1000)
        names = index.names(query, model=model, k1=k1, b=b, plain=True, limit=1000)
        scores = {name: r.score for name, r in zip(names, response.results, strict=True)}
        assert scores == pytest.approx(naive_scores(texts, query, model, k1, b), abs=1e-9)
        assert names == sorted(names, key=lambda name: (-scores[name], name))
        assert names[:3] == index.names(query, model=model, k1=k1, b=b, plain=True, limit=3)
        assert response.documents == sum(map(bool, texts.values()))
        assert response.total == len(names)

        results = index.search(query, model, k1, b).results
        assert [r.score for r in results] == sorted((r.score for r in results), reverse=True)
        for result in results:
            assert result.score == pytest.approx(sum(part.score for part in result.parts), abs=1e-9)
            for part in result.parts:
                assert part.score == pytest.approx(part.weight * part.idf * part.tf_component)

    phrase = " ".join(rng.choices(WORDS[:6], k=2))
    expected = {name for name, text in texts.items() if has_phrase(text, phrase)}
    assert set(index.names(f'"{phrase}"')) == expected


@pytest.mark.parametrize("seed", range(4))
def test_scores_stay_exact_through_random_changes(make_index, monkeypatch, seed):
    # Small blocks and steps, so that a merge spans many of them, with changes in between.
    monkeypatch.setattr(blocks, "_BLOCK_COST", 400)
    monkeypatch.setattr(merging, "_STEP_BLOCKS", 3)
    rng, index, texts = random.Random(seed), make_index({}), {}

    def some_name():
        return f"{rng.choice(['', 'a/', 'a/b/'])}{rng.randrange(12)}.txt"

    def some_text():
        weights = range(len(WORDS), 0, -1)
        return " ".join(rng.choices(WORDS, weights, k=rng.choice([0, 1, 3, 10, 60])))

    with ExitStack() as stack:
        updater = index.updater(stack)
        for _ in range(120):
            action = rng.choice(["write", "write", "move", "delete", "merge", "merge", "commit"])
            name = rng.choice(sorted(texts)) if texts else None
            file = name and updater.writer.lookup.file(str(index.root / name))
            if action == "write":
                written = {some_name(): some_text() for _ in range(rng.randint(1, 5))}
                updater.add(index.batch(written))
                texts |= written
            elif action == "move" and name and (target := some_name()) != name:
                updater.move([(file, str(index.root / target))])
                texts[target] = texts.pop(name)
            elif action == "delete" and name:
                updater.writer.remove_file(file.id)
                del texts[name]
            elif action == "merge":
                for _ in range(rng.randint(1, 12)):
                    updater.maintain(busy=False)
            elif action == "commit":
                updater.commit()
                check(index, texts, rng)
        updater.commit()
        while updater.maintain(busy=False):
            updater.commit()
        updater.commit()
        assert len(updater.writer.segments.ready) <= 3
    check(index, texts, rng)


@pytest.fixture
def short_and_long(make_index):
    """A has 300 words and the term 4 times, B 5,000 and 40 times. The mean length is 400."""
    files = {"a.txt": "boiler " * 4 + "pad " * 296, "b.txt": "boiler " * 40 + "pad " * 4960}
    return make_index(files | {f"other{n}.txt": "pad " * 100 for n in range(15)})


def test_the_worked_case(short_and_long):
    def order(**options):
        return short_and_long.names("boiler", plain=True, **options)

    long, short = short_and_long.search("boiler", "tfidf", plain=True).results
    assert (long.document.name, long.score / short.score) == ("b.txt", pytest.approx(10))
    assert short_and_long.search("boiler").average_length == 400
    for k1 in (0.01, 1.5, 100):
        assert order(k1=k1) == order(k1=k1, b=9 / 14 + 1e-6) == ["a.txt", "b.txt"]
        assert order(k1=k1, b=9 / 14 - 1e-6) == ["b.txt", "a.txt"]


def test_with_k1_at_zero_only_rarity_counts(short_and_long):
    results = short_and_long.search("boiler", k1=0, plain=True).results
    assert [r.score for r in results] == [pytest.approx(math.log(15.5 / 2.5 + 1))] * 2


@pytest.mark.parametrize(("b", "norms"), [(0, [1, 1]), (1, [0.75, 12.5])])
def test_b_at_its_ends(short_and_long, b, norms):
    results = short_and_long.search("boiler", b=b, plain=True).results
    assert sorted(r.parts[0].length_norm for r in results) == norms


def test_a_term_in_every_document_still_counts(short_and_long):
    part = short_and_long.search("pad").results[0].parts[0]
    assert (part.df, part.idf) == (17, pytest.approx(math.log(0.5 / 17.5 + 1)))


@pytest.mark.parametrize("model", Model)
def test_a_term_in_no_document_adds_nothing(short_and_long, model):
    alone, beside = (short_and_long.search(q, model, plain=True) for q in ("boiler", "boiler zzz"))
    assert [r.score for r in alone.results] == [r.score for r in beside.results]
    assert beside.results[0].missing == ("zzz",)


@pytest.mark.parametrize("model", Model)
@pytest.mark.parametrize("query", ["", "boiler", '"red door"', "warr*", "ext:pdf dir:x date:2024"])
def test_an_empty_index(make_index, model, query):
    response = make_index({}).search(query, model)
    assert (response.total, response.documents, response.average_length) == (0, 0, 0)


def test_a_file_without_words_and_a_filter_leave_the_statistics_alone(make_index):
    index = make_index({"a.txt": "red door", "b.md": "red " * 6, "red.jpg": b"\xff\xd8\xff\0"})
    response = index.search("red ext:txt")
    assert (response.documents, response.average_length) == (2, 4)
    assert response.results[0].parts[0].df == 2
