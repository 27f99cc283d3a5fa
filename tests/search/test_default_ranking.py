"""Whatever is edited or deleted, and under any parameters, scores equal the oracle's."""

import random
import time
from contextlib import ExitStack

import pytest

from desktop_search.ranking.parameters import Parameters, Weights
from desktop_search.search.request import Page, Query
from tests.search.oracle import STEM, Oracle

WORDS = ["boiler", "boilers", "warranty", "door", "doors", "plumber", "tax", "rent", "garden"]


def some_file(rng):
    folder = "/".join(rng.sample(WORDS, rng.randint(0, 2)))
    path = f"{folder}/{' '.join(rng.choices(WORDS, k=rng.randint(1, 2)))}.txt".lstrip("/")
    text = " ".join(rng.choices([*WORDS, "pad"], [1] * 9 + [9], k=rng.choice([0, 2, 10, 60])))
    return path, (text, time.time() - rng.choice([0, 40, 2000]) * 86400)


def some_parameters(rng):
    names = "name", "folder", "coverage", "proximity", "recency"
    weights = Weights(**{name: rng.choice([0, 1, rng.uniform(0, 20)]) for name in names})
    model = rng.choice(["bm25", "bm25", "bm25-textbook", "tfidf"])
    k1, b = rng.choice([0, 1.5, rng.uniform(0, 5)]), rng.choice([0, 1, rng.random()])
    return Parameters(model, k1, b, weights=rng.choice([weights, weights, Weights()]))


def check(index, files, words, parameters):
    def search(limit):
        query = Query(" ".join(words), typing=True, literal=True)  # Keeps tables between searches.
        results = index.opened.search(query, Page(parameters, limit=limit), index.settings).results
        return {r.document.address.path.relative_to(index.root).as_posix(): r for r in results}

    first, results = search(3), search(1000)
    scores = {path: result.score for path, result in results.items()}
    assert scores == pytest.approx(Oracle(files, parameters).scores(words))
    assert list(scores) == sorted(scores, key=lambda path: (-scores[path], -files[path][1], path))
    assert list(first) == list(results)[:3]
    for result in results.values():
        assert result.score == pytest.approx(sum(row.score for row in result.rows))
        for row in result.rows:
            assert row.score == pytest.approx(sum(part.score for part in row.parts))
            assert row.score == pytest.approx(row.steps[-1].value)


@pytest.mark.parametrize("seed", range(3))
def test_scores_equal_the_oracle_through_edits_and_deletions(make_index, seed):
    rng = random.Random(seed)
    files = dict(some_file(rng) for _ in range(20))
    index = make_index(files)
    for _ in range(4):
        words = list({STEM(word): word for word in rng.sample(WORDS, 4)}.values())
        for parameters in some_parameters(rng), some_parameters(rng):
            for typed in range(1, len(words) + 1):
                check(index, files, words[:typed], parameters)
        edited = {rng.choice(sorted(files)): some_file(rng)[1]} | dict([some_file(rng)])
        index.add(edited)
        files |= edited
        with ExitStack() as stack:
            updater = index.updater(stack)
            del files[path := rng.choice(sorted(files))]
            updater.writer.remove_file(updater.writer.lookup.file(str(index.root / path)).id)
            updater.commit()
