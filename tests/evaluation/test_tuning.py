import random
from dataclasses import replace

import numpy as np
import pytest

from desktop_search.common.documents import Address
from desktop_search.evaluation.judgments import Judgment, JudgmentStore
from desktop_search.evaluation.metrics import evaluate, judgments
from desktop_search.evaluation.tracking import DocumentFingerprint
from desktop_search.evaluation.tuning import B_VALUES, K1_VALUES, Verdict, choices, tune
from desktop_search.ranking.parameters import Model, Parameters, Weights
from desktop_search.search.request import Query


def judged(index, searcher, qrels):
    marks = JudgmentStore(index.home)
    marks.add(
        Judgment(text, DocumentFingerprint(Address(index.root / name)), grade)
        for text, grades in qrels.items()
        for name, grade in grades.items()
    )
    return judgments(searcher, marks.locate(searcher), Query(""))


@pytest.mark.parametrize("model", Model)
def test_evaluate_agrees_with_ir_measures(make_index, random_texts, model):
    ir_measures = pytest.importorskip("ir_measures", reason="It has no wheel for Linux on ARM")
    files, rng = random_texts(5, 40), random.Random(6)
    index = make_index(files)
    qrels = {
        " ".join(rng.sample(random_texts.words, 2)): {
            name: rng.randint(at == 0, 3)
            for at, name in enumerate(rng.sample(list(files), rng.randint(1, 16)))
        }
        for _ in range(20)
    }
    run = {
        text: {name: -float(at) for at, name in enumerate(index.names(text, model=model))}
        for text in qrels
    }
    with index.opened.searcher(index.settings) as searcher:
        found = evaluate(searcher, judged(index, searcher, qrels), Parameters(model))
    ndcg, rr = ir_measures.nDCG @ 10, ir_measures.RR
    wanted = {
        (m.query_id, m.measure): m.value for m in ir_measures.iter_calc([ndcg, rr], qrels, run)
    }
    for each in found.searches:
        assert each.ndcg == pytest.approx(wanted[each.query, ndcg])
        assert each.reciprocal_rank == pytest.approx(wanted[each.query, rr])
    means = ir_measures.calc_aggregate([ndcg, rr], qrels, run)
    assert (found.ndcg, found.mrr) == pytest.approx((means[ndcg], means[rr]))


def test_marks_that_cannot_count_are_left_out_with_a_note(make_index):
    index = make_index({"a.txt": "kiln wood"})
    qrels = {"kiln": {"a.txt": 1, "gone.txt": 1}, "wood": {"a.txt": 0}, "x size:big": {"a.txt": 1}}
    qrels["ext:txt"] = {"a.txt": 1}
    with index.opened.searcher(index.settings) as searcher:
        found = evaluate(searcher, judged(index, searcher, qrels), Parameters())
    assert (len(found.searches), found.ndcg) == (1, 1)
    assert [note[:20] for note in found.notes] == [
        "Left out 1 mark on f",
        "Left out 1 search wi",
        "Left out “x size:big",
        "Left out “ext:txt”: ",
    ]


def tuned(make_index, words, good, current):
    """For each word, a long file that has it often, and a short one that has it once."""
    files = {f"long {n}.txt": f"{word} " * 4 + "filler " * 200 for n, word in enumerate(words)}
    index = make_index(files | {f"short {n}.txt": f"{word} x" for n, word in enumerate(words)})
    qrels = {word: {f"{good(n)} {n}.txt": 1} for n, word in enumerate(words)}
    with index.opened.searcher(index.settings) as searcher:
        marks = judged(index, searcher, qrels)
        found = tune(searcher, marks, current)
        for row, column in ((0, 0), (9, 4)):
            there = replace(found.current.parameters, k1=K1_VALUES[column], b=B_VALUES[row])
            assert found.grid[row][column] == pytest.approx(evaluate(searcher, marks, there).ndcg)
    return found


def test_marks_on_long_files_lower_b_to_well_within_the_range_that_suits_them(
    make_index, random_texts
):
    found = tuned(make_index, random_texts.words[:10], lambda _: "long", Parameters())
    assert (found.best.parameters.k1, found.best.parameters.b, found.best.ndcg) == (1.5, 0.4, 1)
    assert found.left_out_gain == pytest.approx(1 - 1 / np.log2(3))
    assert found.verdict is Verdict.BETTER


@pytest.mark.parametrize(
    ("count", "good", "verdict"),
    [
        (9, lambda n: "long", Verdict.TOO_FEW),
        (10, lambda n: "short", Verdict.KEEP),
        (11, lambda n: "short" if n % 2 else "long", Verdict.UNCLEAR),
    ],
)
def test_no_gain_is_claimed_without_evidence(make_index, random_texts, count, good, verdict):
    found = tuned(make_index, random_texts.words[:count], good, Parameters(Model.TFIDF))
    assert (found.verdict, found.current.parameters.model) == (verdict, Model.BM25)
    assert (found.left_out_gain is None) == ("1 more search," in found.headline) == (count == 9)


def test_a_value_that_suits_one_search_alone_gains_nothing_when_that_is_left_out():
    quality = np.hstack([np.full((10, 1), 0.5), np.full((10, 10), 0.48) + 0.5 * np.eye(10)])
    assert quality.mean(axis=0).max() > 0.5
    chosen = choices(quality, 1 - np.eye(10), np.eye(11))
    assert np.mean(quality[range(10), chosen] - quality[:, 0]) == pytest.approx(-0.02)


def test_a_weight_is_tuned_where_no_k1_or_b_helps(make_index, random_texts):
    words = random_texts.words[:10]
    files = {f"{word} folder/on x too.txt": "filler" for word in words}
    index = make_index(files | {f"on {word} too.txt": "filler" for word in words})
    qrels = {word: {f"{word} folder/on x too.txt": 1} for word in words}
    with index.opened.searcher(index.settings) as searcher:
        found = tune(searcher, judged(index, searcher, qrels), Parameters(weights=Weights(name=15)))
    assert (found.verdict, found.change, found.best.ndcg) == ("better", "“Name” = 7.5", 1)
    assert found.left_out_gain == pytest.approx(1 - 1 / np.log2(3))
