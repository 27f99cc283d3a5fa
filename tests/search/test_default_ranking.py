"""Whatever is edited or deleted, and under any parameters, scores equal the oracle's."""

import math
import random
import time
from contextlib import ExitStack
from dataclasses import fields

import pytest

from desktop_search.ranking.parameters import Parameters, Weights
from desktop_search.search.request import Page, Query
from tests.search.oracle import STEM, File, Oracle

WORDS = ["boiler", "boilers", "warranty", "door", "doors", "plumber", "tax", "rent", "garden"]


def some_path(rng):
    folders, name = rng.sample(WORDS, rng.randint(0, 2)), rng.choices(WORDS, k=rng.randint(1, 2))
    return "/".join([*folders, " ".join(name) + rng.choice([".txt", ".eml"])])


def some_file(rng, path):
    def text(*lengths):
        return " ".join(rng.choices([*WORDS, "pad"], [1] * 9 + [9], k=rng.choice(lengths)))

    date = int(time.time()) - rng.choice([0, 40, 2000]) * 86400
    if path.endswith(".txt"):
        return File(text(0, 2, 10, 60), date)
    return File(text(2, 10), date, text(1, 2), text(1), text(1, 3), text(1, 20), rng.random() < 0.3)


def saved(files):
    return {path: file.saved() for path, file in files.items()}


def some_parameters(rng):
    names = [each.name for each in fields(Weights)]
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
    assert list(scores) == sorted(scores, key=lambda path: (-scores[path], -files[path].date, path))
    assert list(first) == list(results)[:3]
    for result in results.values():
        assert result.score == pytest.approx(sum(row.score for row in result.rows))
        for row in result.rows:
            assert row.score == pytest.approx(sum(part.score for part in row.parts))
            assert row.score == pytest.approx(row.steps[-1].value)


@pytest.mark.parametrize("seed", range(2))
def test_scores_equal_the_oracle_through_edits_and_deletions(make_index, seed):
    rng = random.Random(seed)
    files = {path: some_file(rng, path) for path in (some_path(rng) for _ in range(20))}
    index = make_index(saved(files))
    for _ in range(4):
        words = list({STEM(word): word for word in rng.sample(WORDS, 4)}.values())
        for parameters in some_parameters(rng), some_parameters(rng):
            for typed in range(1, len(words) + 1):
                check(index, files, words[:typed], parameters)
        edited = {p: some_file(rng, p) for p in (rng.choice(sorted(files)), some_path(rng))}
        index.add(saved(edited))
        files |= edited
        with ExitStack() as stack:
            updater = index.updater(stack)
            del files[path := rng.choice(sorted(files))]
            updater.writer.remove_file(updater.writer.lookup.file(str(index.root / path)).id)
            updater.commit()


def test_the_greatest_weights_give_finite_scores(make_index):
    index = make_index({"tax/tax.txt": "tax rent", "b.txt": "tax"})
    weights = Weights(**{each.name: 1e308 for each in fields(Weights)})
    page = Page(Parameters(weights=weights))
    first, second = index.opened.search(Query("tax rent txt"), page, index.settings).results
    assert math.inf > first.score > second.score > 0
