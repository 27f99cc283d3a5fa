"""What search by meaning costs: time and memory with 500,000 passages, and the rate of embedding.

The 500,000 vectors are random, because embedding that many takes hours. The time and memory of a
search do not depend on their values. The model and everything else are real.
"""

import argparse
import os
import random
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from benchmarks import product
from desktop_search.embedding import model
from desktop_search.embedding.encoder import Encoder
from desktop_search.explain.notes import sentences
from desktop_search.indexer.service import catch_up
from desktop_search.indexer.writing.passages import PASSAGE_VERSION
from desktop_search.search.index import Index
from desktop_search.search.request import Page, Query
from desktop_search.settings.file import load, update
from desktop_search.settings.home import Home
from desktop_search.store.embeddings import PASSAGE_WORDS, Cut, PassageSpan, Wanted, quantise
from desktop_search.store.writer import Writer

SEARCHES = 30
PASSAGES_EACH = 10
ROOT = Path(__file__).parent.parent
WORDS = [
    word
    for page in sorted(ROOT.glob("docs/*.md"))
    for word in page.read_text("utf-8").split()
    if word.isascii() and word.isalpha() and word.islower()
]


def texts(count: int, words: int) -> list[str]:
    rng = random.Random(words)
    return [" ".join(rng.choices(WORDS, k=words)) for _ in range(count)]


def indexed(place: Path, contents: list[str]) -> Home:
    (files := place / "files").mkdir(parents=True)
    for number, text in enumerate(contents):
        (files / f"{number}.txt").write_text(text)
    product.run(place / "home", "index", files)
    return Home.at(place / "home")


def turn_on(home: Home, folder: Path) -> None:
    update(home, lambda settings: replace(settings, meaning=True, meaning_model=str(folder)))


def add_random_vectors(home: Home, folder: Path, documents: int) -> None:
    encoder, rng = Encoder(folder), np.random.default_rng(0)
    dimensions = len(encoder.query(""))
    with closing(Writer(home.index_file)) as writer:
        store = writer.embeddings
        store.set_model(f"{encoder.identity}/{PASSAGE_VERSION}")
        for first in store.wanted(documents):
            for number in range(PASSAGES_EACH):
                vector = quantise(rng.standard_normal(dimensions, np.float32))
                wanted = Wanted(first.ticket, first.document, number, first.blocks)
                digest, last = int(rng.integers(2**62)), number == PASSAGES_EACH - 1
                store.store(wanted, Cut(PassageSpan(0, 1, 0, 1), digest, True, last), vector)
        writer.commit()


def search_cost(home: Home, meaning: bool) -> tuple[float, ...]:
    """The first search's CPU time, the median wall and CPU time of the others, and the memory."""
    settings, wall, cpu = replace(load(home), meaning=meaning), [], []
    with Index(home.index_file) as index:
        for text in texts(SEARCHES + 1, 4):
            began = time.perf_counter(), time.process_time()
            response = index.search(Query(text, meaning=True), Page(settings.ranking), settings)
            wall.append(time.perf_counter() - began[0])
            cpu.append(time.process_time() - began[1])
            assert not any("meaning" in note for note in sentences(response)), sentences(response)
        return cpu[0], median(wall[1:]), median(cpu[1:]), psutil.Process().memory_info().rss


def searching(place: Path, folder: Path, passages: int) -> None:
    documents = passages // PASSAGES_EACH
    home = indexed(place, texts(documents, 30))
    turn_on(home, folder)
    add_random_vectors(home, folder, documents)
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as fresh:
        off, on = (fresh.submit(search_cost, home, each).result() for each in (False, True))
    first, wall, cpu, memory = np.subtract(on, off)
    print(f"With {passages:,} random vectors, meaning adds:")
    print(f"  {wall * 1000:.0f} ms to a search ({cpu * 1000:.0f} ms of CPU time)")
    print(f"  {first:.1f} s of CPU time to the first, and {memory / 1e6:.0f} MB of memory")


def bare_loop(folder: Path, passages: list[str]) -> None:
    """One passage at a time, with onnxruntime's own choice of threads."""
    runtime, tokenizers = model.library("onnxruntime"), model.library("tokenizers")
    tokenizer = tokenizers.Tokenizer.from_file(folder / model.TOKENIZER)
    tokenizer.padding, tokenizer.truncation = None, tokenizers.Truncation(model.MAX_TOKENS)
    compiled, session = tokenizer.compile(), runtime.InferenceSession(model.weights_of(folder))
    for text in passages:
        ids = np.array([compiled.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        session.run(None, {each.name: inputs[each.name] for each in session.get_inputs()})


def embedding(place: Path, folder: Path, count: int) -> None:
    """Both times include loading the model. Ours also includes a scan, and storing the vectors."""
    passages = texts(count, PASSAGE_WORDS)
    home = indexed(place, passages)
    turn_on(home, folder)
    runs = {"bare loop": lambda: bare_loop(folder, passages), "indexer": lambda: catch_up(home)}
    rates = []
    for name, run in runs.items():
        began = time.perf_counter(), sum(os.times()[:4])
        run()
        rates.append(count / np.subtract((time.perf_counter(), sum(os.times()[:4])), began))
        print(f"{name}: {rates[-1][0]:.1f} passages a second, {rates[-1][1]:.1f} a CPU second")
    print("ratio: {:.2f} by the clock, {:.2f} by CPU time".format(*rates[1] / rates[0]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="as for `meaning on`; by default, it is downloaded")
    parser.add_argument("--passages", type=int, default=500_000, help="to search; 0 skips it")
    parser.add_argument("--embed", type=int, default=1000, help="passages to embed; 0 skips it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        place = Path(temporary).resolve()
        chosen = ["--model", arguments.model] if arguments.model else []
        product.run(place / "model", "meaning", "on", *chosen)
        folder = model.locate(load(Home.at(place / "model")).meaning_model, place / "model")
        if arguments.passages:
            searching(place / "searching", folder, arguments.passages)
        if arguments.embed:
            embedding(place / "embedding", folder, arguments.embed)


if __name__ == "__main__":
    main()
