"""Positions are read only for the docs that can reach the page, and that changes no result."""

import random
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from desktop_search.ranking.parameters import Model, Parameters, Weights
from desktop_search.search import search as search_module
from desktop_search.search.request import Page, Query


@pytest.mark.parametrize("seed", range(2))
def test_pruned_results_equal_those_of_scoring_everything(
    make_index, random_texts, monkeypatch, seed
):
    rng, words = random.Random(seed), random_texts.words[:12]
    texts = random_texts(seed, 120, words)
    index = make_index({f"{rng.choice(words)}/{name}": text for name, text in texts.items()})
    index.add({f"copy {name}": texts[name] for name in rng.sample(sorted(texts), 15)})
    index.add(
        {path.relative_to(index.root): "gone" for path in sorted(index.root.glob("*/*"))[::9]}
    )

    def parameters():
        weights = Weights(
            **{k: rng.choice([0, 0.5, 2, 9]) for k in ("folder", "coverage", "proximity")}
        )
        return Parameters(
            rng.choice(list(Model)), rng.choice([0, rng.uniform(0, 4)]), rng.random(), 0.5, weights
        )

    monkeypatch.setattr(search_module, "_FIRST_BATCH", 1)

    def score_everything(search, page, *_):
        every_doc = np.arange(search.searcher.snapshot.max_doc)
        return search.scorer(page.parameters).scores_of(every_doc)

    for _ in range(40):
        text = " ".join(
            [*rng.sample(words, rng.randint(2, 5)), rng.choice(["", "size>99", "-balk"])]
        )
        page = Page(parameters(), offset=rng.choice([0, 3]), limit=rng.choice([1, 5]))
        page = replace(page, folds=rng.random() < 0.5, baseline=parameters())
        answers = []
        for prunes in True, False:
            with index.opened.searcher(index.settings) as searcher:
                search = search_module.Search(searcher, Query(text))
                if not prunes:
                    search._scores = partial(score_everything, search)
                search.response(Page(page.baseline))  # its scores are kept, as for a slider
                ranks = [search.rank_of(page, doc) for doc in search.matcher.docs[::40].tolist()]
                answers.append((search.response(page), ranks))
        assert answers[0] == answers[1]
        assert (np.diff([each.score for each in answers[0][0].results]) <= 0).all()
