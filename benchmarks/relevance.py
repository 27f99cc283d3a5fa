"""Ranking quality on judged collections: the product with its defaults, beside three peers."""

import argparse
import re
import sqlite3
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing
from pathlib import Path
from statistics import mean

import bm25s
import ir_measures
import Stemmer
import tantivy

from benchmarks import product, ranked
from benchmarks.collection import Collection

DEPTH = 1000
MEASURES = [ir_measures.nDCG @ 10, ir_measures.AP]

Run = dict[str, list[str]]
"""By query: document ids, the best first."""


def ours(collection: Collection, meaning: bool) -> dict[str, Run]:
    """By the name of each row."""
    with tempfile.TemporaryDirectory() as place:
        folder, home = Path(place, "files"), Path(place, "home")
        ids, queries = collection.write_files(folder), collection.queries
        product.run(home, "index", folder)
        texts = list(queries.values())
        runs = ranked.runs(home, texts, DEPTH, meaning)
        runs["With --plain"] = ranked.by_command(home, texts, DEPTH, "--plain")
    return {
        name: {
            query: [ids[path] for path in paths] for query, paths in zip(queries, run, strict=True)
        }
        for name, run in runs.items()
    }


def with_bm25s(collection: Collection) -> Run:
    def tokens(texts: Iterable[str]) -> object:
        stemmer = Stemmer.Stemmer("english")
        return bm25s.tokenize(
            list(texts), stopwords="en_plus", stemmer=stemmer, show_progress=False
        )

    ids, engine = list(collection.documents), bm25s.BM25()
    engine.index(tokens(map(" ".join, collection.documents.values())), show_progress=False)
    found, scores = engine.retrieve(
        tokens(collection.queries.values()), k=min(DEPTH, len(ids)), show_progress=False
    )
    return {
        query: [ids[at] for at in own[own_scores > 0]]
        for query, own, own_scores in zip(collection.queries, found, scores, strict=True)
    }


def with_fts5(collection: Collection) -> Run:
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE VIRTUAL TABLE d USING fts5(id UNINDEXED, text, tokenize=porter)")
        rows = ((key, " ".join(parts)) for key, parts in collection.documents.items())
        db.executemany("INSERT INTO d VALUES (?, ?)", rows)
        ranked = "SELECT id FROM d WHERE d MATCH ? ORDER BY rank LIMIT ?"
        return {
            query: [key for (key,) in db.execute(ranked, (" OR ".join(_words(text)), DEPTH))]
            for query, text in collection.queries.items()
        }


def with_tantivy(collection: Collection) -> Run:
    schema = tantivy.SchemaBuilder()
    schema.add_text_field("id", stored=True, tokenizer_name="raw")
    schema.add_text_field("text", tokenizer_name="en_stem")
    index = tantivy.Index(schema.build())
    writer = index.writer(num_threads=1)
    for key, parts in collection.documents.items():
        writer.add_document(tantivy.Document(id=key, text=" ".join(parts)))
    writer.commit()
    index.reload()
    searcher, run = index.searcher(), {}
    for query, text in collection.queries.items():
        hits = searcher.search(index.parse_query(" ".join(_words(text)), ["text"]), DEPTH).hits
        run[query] = [searcher.doc(address)["id"][0] for _, address in hits]
    return run


def _words(query: str) -> list[str]:
    return re.findall(r"[^\W_]+", query.lower())


def measured(collection: Collection, run: Run) -> list[float]:
    """Ranks stand in for scores, so that each engine's own order of ties is what is judged."""
    scores = {q: {key: -float(rank) for rank, key in enumerate(own)} for q, own in run.items()}
    values = ir_measures.calc_aggregate(MEASURES, collection.judgments, scores)
    return [values[measure] for measure in MEASURES]


PEERS: dict[str, Callable[[Collection], Run]] = {
    "bm25s, stems and stop words": with_bm25s,
    "SQLite FTS5, Porter stems": with_fts5,
    "tantivy, English stems": with_tantivy,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("collections", type=Path, nargs="+", help="folders in BEIR layout")
    parser.add_argument("--meaning", action="store_true", help="also with search by meaning on")
    arguments = parser.parse_args()
    collections, rows = list(map(Collection.load, arguments.collections)), defaultdict(list)
    for each in collections:
        runs = ours(each, arguments.meaning) | {name: peer(each) for name, peer in PEERS.items()}
        for name, run in runs.items():
            rows[name].append(measured(each, run))
    print("| nDCG@10 (MAP) |", " | ".join(each.name for each in collections), "| Mean |")
    print("|---" * (len(collections) + 2) + "|")
    for name, cells in rows.items():
        cells.append([mean(column) for column in zip(*cells, strict=True)])
        print(f"| {name} |", " | ".join(f"{n:.3f} ({m:.3f})" for n, m in cells), "|")


if __name__ == "__main__":
    main()
