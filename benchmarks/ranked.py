"""The files that the product ranks first for each query: by words, with meaning, or by it alone."""

from pathlib import Path

import numpy as np

from benchmarks import product
from desktop_search.search.index import Index
from desktop_search.settings.file import load
from desktop_search.settings.home import Home

Run = list[list[Path]]
"""For each query, the files of its results."""


def by_command(home: Path, queries: list[str], depth: int, *flags: str) -> Run:
    with product.searching(home, "--limit", str(depth), *flags) as ask:
        return [[Path(each["path"]) for each in ask(query)["results"]] for query in queries]


def by_model_alone(home: Home, queries: list[str], depth: int) -> Run:
    """By the cosine of the closest passage. No command gives this order."""
    with Index(home.index_file) as index, index.searcher(load(home)) as searcher:
        similarities = (searcher.meaning.closeness(query).similarity for query in queries)
        closest = (np.argsort(-each, kind="stable")[:depth] for each in similarities)
        return [[address.path for address in searcher.addresses(docs)] for docs in closest]


def runs(home: Path, queries: list[str], depth: int, meaning: bool) -> dict[str, Run]:
    """By the name of each row. With `meaning`, it downloads the model and embeds the index."""
    by_name = {"Desktop Search": by_command(home, queries, depth, "--no-meaning")}
    if meaning:
        product.run(home, "meaning", "on")
        product.run(home, "index")
        by_name["With meaning"] = by_command(home, queries, depth)
        by_name["The model alone"] = by_model_alone(Home.at(home), queries, depth)
    return by_name
