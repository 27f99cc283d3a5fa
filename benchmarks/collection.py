"""A judged collection in BEIR layout, and the same as a folder of files."""

import csv
import json
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Collection:
    name: str
    documents: dict[str, tuple[str, str]]
    """By id: the title and the text."""
    queries: dict[str, str]
    judgments: dict[str, dict[str, int]]

    @classmethod
    def load(cls, folder: Path) -> "Collection":
        qrels = folder / "qrels.tsv"
        with (qrels if qrels.exists() else folder / "qrels" / "test.tsv").open() as file:
            rows = list(csv.reader(file, delimiter="\t"))[1:]
        judgments: dict[str, dict[str, int]] = {}
        for query, document, grade in rows:
            judgments.setdefault(query, {})[document] = int(grade)
        corpus, queries = _lines(folder / "corpus.jsonl"), _lines(folder / "queries.jsonl")
        return cls(
            folder.name,
            {each["_id"]: (each.get("title", ""), each["text"]) for each in corpus},
            {each["_id"]: as_prose(each["text"]) for each in queries if each["_id"] in judgments},
            judgments,
        )

    def write_files(self, folder: Path) -> dict[Path, str]:
        """One Markdown file for each document, with a name that holds no word of any query."""
        folder.mkdir(parents=True, exist_ok=True)
        ids = {}
        for number, (document, (title, text)) in enumerate(self.documents.items()):
            path = folder.resolve() / f"zq{_letters(number)}.md"
            path.write_text(f"# {title}\n\n{text}\n" if title else text, encoding="utf-8")
            ids[path] = document
        return ids


def as_prose(query: str) -> str:
    """These queries are sentences: their quotes, brackets and dashes are not operators."""
    query = re.sub(r'["“”()*^~]|(?<!\w)[-+]|:', " ", query)
    return " ".join(
        word.lower() if word in ("AND", "OR", "NOT") else word for word in query.split()
    )


def _lines(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]


def _letters(number: int) -> str:
    return str(number).translate(str.maketrans("0123456789", "bcdfghjkmn"))
