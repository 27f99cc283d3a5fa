"""Runs `tune` on a judged collection, with its judgments imported as marks.

python -m benchmarks.tuning FOLDER...    (each in BEIR layout)
"""

import argparse
import json
import tempfile
from pathlib import Path

from benchmarks.collection import Collection
from benchmarks.product import run


def prepare(collection: Collection, place: Path) -> Path:
    """Returns a home that has the documents indexed and the judgments marked."""
    home, marks = place / "home", place / "marks"
    paths = {key: path for path, key in collection.write_files(place / "files").items()}
    marks.mkdir()
    queries = (json.dumps({"_id": key, "text": text}) for key, text in collection.queries.items())
    (marks / "queries.jsonl").write_text("\n".join(queries), encoding="utf-8")
    judgments = (
        f"{query}\t{paths[document].name}\t{grade}"
        for query, grades in collection.judgments.items()
        for document, grade in grades.items()
        if document in paths
    )
    (marks / "qrels.tsv").write_text("\n".join(judgments), encoding="utf-8")
    run(home, "index", place / "files")
    run(home, "marks", "import", marks)
    return home


def main() -> None:
    parser = argparse.ArgumentParser(description="Tune k1 and b on judged collections.")
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    folders = parser.parse_args().folders
    print(
        "| Collection | Queries | nDCG@10 | Best k1, b | nDCG@10 there | Left-out gain | Verdict |"
    )
    print("|---" * 7 + "|")
    for collection in map(Collection.load, folders):
        with tempfile.TemporaryDirectory() as place:
            found = json.loads(run(prepare(collection, Path(place)), "tune", "--json"))
        best, gain = found["best"], found["left_out_gain"]
        cells = (
            collection.name,
            str(found["queries"]),
            f"{found['current']['ndcg_at_10']:.4f}",
            f"{best['k1']:g}, {best['b']:g}",
            f"{best['ndcg_at_10']:.4f}",
            "none" if gain is None else f"{gain:+.4f} ± {2 * found['standard_error']:.4f}",
            found["verdict"],
        )
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
