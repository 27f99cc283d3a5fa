"""What the user opened or marked before, and which of it bears on a search."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from desktop_search.analysis.folding import fold
from desktop_search.analysis.stems import Stems
from desktop_search.analysis.stop_words import is_common
from desktop_search.analysis.words import words_of
from desktop_search.common.files import JsonFile
from desktop_search.query.ast import QueryError, wanted_texts
from desktop_search.query.parser import parse
from desktop_search.search.request import Query
from desktop_search.settings.home import Home
from desktop_search.store.history import MARKS_VERSION, Choice, history_file, read_choices
from desktop_search.store.snapshot import Snapshot

MIN_LIKENESS = 0.5
LATELY_SECONDS, MAX_LATELY = 14 * 86_400, 5
_MIN_PREFIX = 3


class ChoiceFiles:
    """Reads the history and the marks again only when they have changed."""

    def __init__(self, data_folder: Path) -> None:
        home = Home(data_folder, data_folder, data_folder)
        self._files = {
            "opened": history_file(home.history_file),
            "marks": JsonFile(home.marks_file, MARKS_VERSION),
        }
        self._seen: object = None
        self._choices: list[Choice] = []

    def read(self) -> list[Choice]:
        seen = []
        for file in self._files.values():
            with suppress(OSError):
                status = os.stat(file.path)
                seen.append((status.st_ino, status.st_mtime_ns, status.st_size))
        if seen != self._seen:
            self._seen = seen
            self._choices = [
                c for key, file in self._files.items() for c in read_choices(file, key)
            ]
        return self._choices


class Choices:
    def __init__(self, choices: list[Choice], snapshot: Snapshot, stems: Stems) -> None:
        self.all, self._snapshot, self._stems = choices, snapshot, stems
        self._docs: dict[Choice, int | None] = {}

    def _doc_of(self, choice: Choice) -> int | None:
        if choice not in self._docs:
            now = choice.followed(self._snapshot.lookup)
            self._docs[choice] = self._snapshot.doc_at(now.path, now.member) if now else None
        return self._docs[choice]

    def _stems_of(self, text: str) -> dict[str, object]:
        """By word, but for common ones. A filter only narrows a search, so it does not count."""
        with suppress(QueryError):
            text = " ".join(each.text for each in wanted_texts(parse(text)))
        words = [fold(word) for word in words_of(text)]
        telling = [word for word in words if not is_common(word)] or words
        return {word: self._stems.of(word)[:1] or word for word in telling}

    @cached_property
    def _by_query(self) -> list[tuple[dict[str, object], list[Choice]]]:
        by_text: dict[str, list[Choice]] = {}
        for choice in self.all:
            by_text.setdefault(choice.query, []).append(choice)
        return [(self._stems_of(text), choices) for text, choices in by_text.items()]

    def _alike(self, query: Query) -> Iterator[tuple[float, list[Choice]]]:
        """Two searches are alike if one has all of the other's words, and at most as many more."""
        *finished, (last, last_stem) = self._stems_of(query.text).items() or [("", "")]
        known, is_prefix = {stem for _, stem in finished}, query.typing and len(last) >= _MIN_PREFIX
        for stems, choices in self._by_query:
            completed = (s for word, s in stems.items() if is_prefix and word.startswith(last))
            ours = {*known, stems.get(last) or next(completed, last_stem)}
            theirs = {*stems.values()}
            likeness = len(ours & theirs) / len(ours | theirs)
            if likeness >= MIN_LIKENESS and (ours <= theirs or theirs <= ours):
                yield likeness, choices

    def bearing_on(self, query: Query) -> dict[int, tuple[float, Choice]]:
        """By doc: the choice from the search most like this one. A mark outweighs an opening."""
        alike = [(likeness, each) for likeness, some in self._alike(query) for each in some]
        alike = [entry for entry in alike if entry[1].time < query.began]
        alike.sort(key=lambda entry: (entry[1].grade is not None, entry[0], entry[1].time))
        return {doc: entry for entry in alike if (doc := self._doc_of(entry[1])) is not None}

    def opened_lately(self) -> list[int]:
        """The last one first."""
        since = time.time() - LATELY_SECONDS
        docs = dict.fromkeys(self._doc_of(each) for each in self.all if each.time > since)
        return [doc for doc in docs if doc is not None][:MAX_LATELY]
