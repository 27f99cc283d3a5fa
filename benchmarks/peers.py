"""SQLite FTS5 and tantivy as peers. Each stems English, and stores text and positions.

`python -m benchmarks.peers NAME FOLDER PLACE` indexes a folder, so that it can be timed by itself.
"""

import os
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path


def visible_files(folder: Path) -> Iterator[Path]:
    """Hidden files and links are left out, as the product leaves them out."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        paths = (Path(parent, name) for name in sorted(files) if not name.startswith("."))
        yield from (path for path in paths if not path.is_symlink())


def texts(folder: Path) -> Iterator[tuple[str, str]]:
    for path in visible_files(folder):
        yield str(path), path.read_bytes().decode(errors="replace")


class Fts5:
    def __init__(self, place: Path) -> None:
        self._db = sqlite3.connect(place / "index.sqlite")

    def index(self, folder: Path) -> None:
        with closing(self._db), self._db:
            self._db.execute(
                "CREATE VIRTUAL TABLE d USING fts5(path UNINDEXED, t, tokenize=porter)"
            )
            self._db.executemany("INSERT INTO d VALUES (?, ?)", texts(folder))

    def documents(self) -> int:
        return self._db.execute("SELECT count(*) FROM d_docsize").fetchone()[0]

    def rank(self, query: str) -> object:
        ranked = "SELECT rowid FROM d WHERE d MATCH ? ORDER BY rank LIMIT 20"
        return self._db.execute(ranked, (" OR ".join(query.split()),)).fetchall()

    def present(self, query: str) -> object:
        shown = "SELECT path, snippet(d, 1, '', '', '', 30) FROM d WHERE d MATCH ?"
        words = " OR ".join(query.split())
        return self._db.execute(f"{shown} ORDER BY rank LIMIT 20", (words,)).fetchall()


class Tantivy:
    def __init__(self, place: Path) -> None:
        import tantivy

        schema = tantivy.SchemaBuilder()
        schema.add_text_field("path", stored=True, tokenizer_name="raw")
        schema.add_text_field("t", stored=True, tokenizer_name="en_stem")
        self._library = tantivy
        self._index = tantivy.Index(schema.build(), str(place))
        self._searcher = self._index.searcher()

    def index(self, folder: Path) -> None:
        writer = self._index.writer()
        for path, text in texts(folder):
            writer.add_document(self._library.Document(path=path, t=text))
        writer.commit()
        writer.wait_merging_threads()

    def documents(self) -> int:
        return self._searcher.num_docs

    def rank(self, query: str) -> object:
        return self._searcher.search(self._index.parse_query(query, ["t"]), 20, count=False).hits

    def present(self, query: str) -> object:
        parsed, searcher = self._index.parse_query(query, ["t"]), self._searcher
        snippets = self._library.SnippetGenerator.create(searcher, parsed, self._index.schema, "t")
        hits = searcher.search(parsed, 20).hits
        return [snippets.snippet_from_doc(searcher.doc(at)).fragment() for _, at in hits]


PEERS = {"FTS5": Fts5, "tantivy": Tantivy}

if __name__ == "__main__":
    PEERS[sys.argv[1]](Path(sys.argv[3])).index(Path(sys.argv[2]))
