import random
from dataclasses import replace
from itertools import product

import pytest

from desktop_search.common.documents import Address
from desktop_search.common.errors import UserError
from desktop_search.explain.causes import part_differences
from desktop_search.explain.compare import compare
from desktop_search.explain.compare_models import other_rank, side_by_side
from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.search.request import Page, Query
from desktop_search.search.search import Search


def compared(index, text, first, second, parameters=None, **query):
    with index.opened.searcher(index.settings) as searcher:
        addresses = Address(index.root / first), Address(index.root / second)
        return compare(
            Search(searcher, Query(text, **query)), Page(parameters or Parameters()), *addresses
        )


def first_is_above(index, text, first, second, parameters):
    results = index.opened.search(Query(text), Page(parameters, limit=99), index.settings).results
    names = [result.document.name for result in results]
    return names.index(first) < names.index(second)


def text_of(length, **counts):
    words = [word for word, count in counts.items() for _ in range(count)]
    return " filler ".join(["", *words, ""]) + " filler" * (length - 2 * len(words) - 1)


@pytest.mark.parametrize("model", Model)
def test_the_order_flips_across_each_reported_swap_and_nowhere_else(
    make_index, random_texts, model
):
    files, rng = random_texts(1, 30), random.Random(2)
    words = random_texts.words
    files |= {f"{words[2]}.txt": f"{words[2]} {words[0]}", f"x {words[1]}.txt": words[4]}
    index, swaps = make_index(files), 0
    for _ in range(25):
        text = " ".join(rng.sample(words[:6], rng.randint(1, 3)))
        names = index.names(text, model=model)
        first, second = rng.sample(names[(at := rng.randrange(len(names) - 3)) : at + 4], 2)
        now = Parameters(model, rng.uniform(0.2, 3), rng.random(), rng.random())
        found = compared(index, text, first, second, now)

        gap = found.first.score - found.second.score
        assert sum(a - b for *_, (a, b) in found.differences) == pytest.approx(gap)
        assert sum(part_differences(found.first, found.second).values()) == pytest.approx(gap)
        for row, other in product(found.first.rows, found.second.rows):
            if row.word and row.formula is other.formula:
                causes = row.formula.causes(row, other)
                assert sum(c.points for c in causes) == pytest.approx(row.score - other.score)
        assert [sweep.name for sweep in found.sweeps] == list(model.parameter_names)
        for sweep in found.sweeps:

            def above(value, case=(index, text, first, second), now=now, name=sweep.name):
                return first_is_above(*case, replace(now, **{name: value}))

            if swap := sweep.swap:
                swaps += 1
                assert above(swap.at * (1 - 1e-6)) != above(swap.at * (1 + 1e-6))
                assert above((sweep.current + swap.at) / 2) == above(sweep.current)
                assert above(swap.past) != above(sweep.current)
            else:
                values = (0.01, 0.33, 0.99, *([7, 500] if sweep.name == "k1" else []))
                assert {above(value) for value in values} == {above(sweep.current)}
    assert swaps >= 5 if model.parameter_names else "nothing to adjust" in found.swaps_text


@pytest.fixture
def worked_case(make_index):
    """A has 300 words and the term 4 times, B 5,000 and 40 times, and the mean length is 400."""
    others = {f"other {n}.txt": text_of(300) for n in range(45)}
    return make_index({"A.txt": text_of(300, kiln=4), "B.txt": text_of(5000, kiln=40)} | others)


def test_the_worked_case_swaps_at_nine_fourteenths_and_at_no_k1(worked_case):
    found = compared(worked_case, "kiln", "B.txt", "A.txt")
    assert found.first.parts[0].length_norm == 0.25 + 0.75 * 5000 / 400
    assert found.swap_at("b") == pytest.approx(9 / 14, abs=1e-9)
    assert found.swap_at("k1") is None
    assert found.sweeps[1].swap.past == 0.64
    assert found.headline.startswith("A.txt leads by")
    assert found.sentence == (
        "Because it is shorter: 300 words, against 5,000. "
        "In favour of B.txt, its text has “kiln” more often: 40 times, against 4 times."
    )
    assert found.swaps_text == "They swap when b goes below 0.6429. No value of k1 swaps them."


def test_the_long_file_wins_under_tfidf_and_loses_under_bm25(worked_case):
    with worked_case.opened.searcher(worked_case.settings) as searcher:
        found = side_by_side(
            Search(searcher, Query("kiln")), Page(Parameters()), Parameters(Model.TFIDF)
        )
    places = [
        [(each.document.name, other_rank(each)) for each in side.results]
        for side in (found.left, found.right)
    ]
    assert places == [[("A.txt", 2), ("B.txt", 1)], [("B.txt", 2), ("A.txt", 1)]]
    assert found.sentence.startswith("TF-IDF puts B.txt 1st; BM25 puts it 2nd. It has “kiln” 40")


@pytest.mark.parametrize(
    ("text", "first", "second", "cause"),
    [
        ("kiln", "thrice.txt", "once.txt", "its text has “kiln” more often: 3 times, against once"),
        ("kiln", "short.txt", "once.txt", "it is shorter: 10 words, against 40"),
        ("kiln glaze", "rare.txt", "once.txt", "it has “glaze”, which the other lacks"),
        ("kiln clay", "both.txt", "once.txt", "it has “clay”, which the other lacks"),
        ("kiln", "kiln log.txt", "once.txt", "it has “kiln” in its name"),
        ("kiln log.txt", "kiln log.txt", "thrice.txt", "its name is just what you searched for"),
    ],
)
def test_the_sentence_names_the_deciding_cause(make_index, text, first, second, cause):
    index = make_index(
        {
            "once.txt": text_of(40, kiln=1),
            "thrice.txt": text_of(40, kiln=3),
            "short.txt": text_of(10, kiln=1),
            "rare.txt": text_of(40, glaze=1),
            "both.txt": text_of(20, kiln=1) + text_of(20, clay=1),
            "kiln log.txt": text_of(40, kiln=1),
        }
    )
    for pair in ((first, second), (second, first)):
        found = compared(index, text, *pair)
        assert found.headline.startswith(f"{first} leads")
        assert cause in found.sentence.split(". ")[0]


def test_ties_non_matches_and_namesakes(make_index):
    index = make_index({"a/x.txt": "kiln", "b/x.txt": "kiln", "y.txt": "kiln gas"})
    tie = compared(index, "kiln", "a/x.txt", "b/x.txt")
    assert tie.headline.startswith("They tie")
    assert tie.names == ("a › x.txt", "b › x.txt")
    assert tie.swaps_text == "No value of k1 or b, moved alone, swaps them."
    out = compared(index, "kiln -gas", "a/x.txt", "y.txt")
    assert (out.second.rank, out.sweeps) == (0, ())
    assert (out.headline, "“-gas”" in out.sentence) == ("y.txt is not among the results", True)
    for text, other, why in (("kiln", "y.txt", "same file"), ("ext:txt", "a/x.txt", "no words")):
        with pytest.raises(UserError, match=why):
            compared(index, text, "y.txt", other)


def test_a_file_that_is_named_as_the_query_can_be_compared(make_index):
    files = {"book club.txt": "minutes", "a.txt": "book club news", "z.txt": "a club, a book"}
    with (index := make_index(files)).opened.searching(
        Query("book club.txt"), index.settings
    ) as search:
        pair = Address(index.root / "book club.txt"), Address(index.root / "a.txt")
        comparison = compare(search, Page(Parameters()), *pair)
    assert "its name is just what you searched for" in comparison.sentence
    for sweep in comparison.sweeps:
        assert all(first > second for first, second in sweep.scores)
        now = sweep.scores[sweep.values.index(sweep.current)]
        assert now == pytest.approx((comparison.first.score, comparison.second.score))
