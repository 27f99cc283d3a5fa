"""Times `similar` and `related`, and measures what their shortlists miss.

python -m benchmarks.similarity HOME    (a home folder with a large index)
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, median
from unittest.mock import patch

import numpy as np

from benchmarks.product import run
from desktop_search.search.index import Index
from desktop_search.settings.file import load
from desktop_search.settings.home import Home
from desktop_search.similarity import more_like_this, related_words, word_vectors

SAMPLES = 20
WIDER = 10


def seconds(work: Callable[..., object], *arguments: object) -> float:
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def report(
    home: Path, command: str, texts: Sequence[str], ask: Callable[[int], dict[object, float]]
) -> None:
    """A search of the same index stands beside each run, as a measure of the machine."""
    cases = range(len(texts))
    warm = [seconds(ask, at) for at in cases]
    cold = [seconds(run, home, command, text) for text in texts]
    search = median(seconds(run, home, "search", Path(text).stem) for text in texts)
    found = list(map(ask, cases))
    with (
        patch.object(word_vectors, "MAX_BLOCKS", float("inf")),
        patch.object(more_like_this, "SHORTLIST", more_like_this.SHORTLIST * 2),
        patch.object(related_words, "SHORTLIST", related_words.SHORTLIST * WIDER // 2),
        patch.object(related_words, "MAX_DOCUMENTS", related_words.MAX_DOCUMENTS * WIDER),
        patch.object(related_words, "MAX_WORDS_READ", related_words.MAX_WORDS_READ * WIDER),
    ):
        pairs = [(own, wide) for at, own in enumerate(found) if (wide := ask(at))]
    kept = fmean(len(own.keys() & wide.keys()) / len(wide) for own, wide in pairs)
    cosine = fmean(sum(own.values()) / sum(wide.values()) for own, wide in pairs)
    print(
        f"{command}: index open {median(warm):.2f} s (worst {max(warm):.2f}); whole command"
        f" {median(cold):.2f} s (worst {max(cold):.2f}), {median(cold) / search:.1f} × search;"
        f" {kept:.0%} of a much wider shortlist's top ten, at {cosine:.0%} of its cosines",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Time similar and related on an index.")
    parser.add_argument("home", type=Path, metavar="HOME")
    folder = parser.parse_args().home
    home = Home.at(folder)
    with Index(home.index_file) as opened, opened.searcher(load(home)) as searcher:
        docs = np.flatnonzero(
            searcher.snapshot.live_docs & (searcher.snapshot.column("length") > 0)
        )
        rng = np.random.default_rng(1)
        files = searcher.addresses(rng.choice(docs, SAMPLES))
        shared = [
            each.shared_terms
            for file in files
            for each in more_like_this.similar(searcher, file, 1)
        ]
        words = [str(rng.choice(own)) for own in shared if own]

        def nearest_files(at: int) -> dict[object, float]:
            return {
                each.document.address: each.score
                for each in more_like_this.similar(searcher, files[at])
            }

        def nearest_words(at: int) -> dict[object, float]:
            found = related_words.related(searcher, words[at])
            stems = word_vectors.WordSpace(searcher).stems_of([each.term for each in found])
            return {stem: each.score for stem, each in zip(stems, found, strict=True)}

        print(f"{len(docs):,} documents, {SAMPLES} of them at random, and a word from each")
        report(folder, "similar", [str(file.path) for file in files], nearest_files)
        report(folder, "related", words, nearest_words)


if __name__ == "__main__":
    main()
