"""Phrase, near and proximity counts, against plain loops."""

import random
from itertools import pairwise

import pytest

from desktop_search.ranking.part_kinds import PartKind

WORDS = ["boiler", "warranty", "door", "of"]


@pytest.fixture(params=range(3))
def collection(request, make_index):
    """Each seed makes another word the commonest."""
    rng = random.Random(request.param)
    shares = rng.sample([1, 3, 6, 9], 4)
    texts = {f"{n}.txt": rng.choices(WORDS, shares, k=rng.randint(1, 25)) for n in range(40)}
    return texts, make_index({name: " ".join(words) for name, words in texts.items()})


def counts(index, query, kind, variant=None):
    return {
        result.document.name: part.tf
        for result in index.search(query).results
        for part in result.parts
        if (part.label.kind, part.label.variant) == (kind, variant)
    }


def expected(texts, count):
    return {name: tf for name, words in texts.items() if (tf := count(words))}


@pytest.mark.parametrize("phrase", ["boiler warranty", "door door", "door of boiler"])
def test_a_phrase_counts_each_place_where_it_starts(collection, phrase):
    (texts, index), wanted = collection, phrase.split()

    def count(words):
        return sum(words[at : at + len(wanted)] == wanted for at in range(len(words)))

    assert counts(index, f'"{phrase}"', PartKind.CONTENT) == expected(texts, count)


@pytest.mark.parametrize("distance", [1, 3])
def test_near_counts_the_first_word_where_the_other_is_close(collection, distance):
    texts, index = collection

    def count(words):
        places = (at for at, word in enumerate(words) if word == "boiler")
        return sum("door" in words[max(at - distance, 0) : at + distance + 1] for at in places)

    assert counts(index, f'"boiler door"~{distance}', PartKind.CONTENT) == expected(texts, count)


@pytest.mark.parametrize("query", ["boiler warranty", "boiler of warranty", "door of of boiler"])
def test_proximity_counts_pairs_in_order_and_nearby(collection, query):
    (texts, index), (first, *ignored, second) = collection, query.split()

    def in_order(words):
        return list(zip(words, words[len(ignored) + 1 :], strict=False)).count((first, second))

    def nearby(words):
        places = [(at, word) for at, word in enumerate(words) if word in (first, second)]
        return sum(a != b and stop - start <= 7 for (start, a), (stop, b) in pairwise(places))

    assert counts(index, query, PartKind.PROXIMITY, "in-order") == expected(texts, in_order)
    assert counts(index, query, PartKind.PROXIMITY, "nearby") == expected(texts, nearby)


@pytest.mark.parametrize("other", ["boiler", "warranty"])
def test_a_proximity_count_does_not_depend_on_other_documents(make_index, other):
    index = make_index(
        {"a.txt": "boiler boiler warranty", "b.txt": f"warranty boiler {other} " * 9}
    )
    assert counts(index, "boiler of warranty", PartKind.PROXIMITY, "in-order")["a.txt"] == 1
