"""Relevance judgments: which files are good or bad answers to a search. Users see "marks"."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from desktop_search.common.documents import Address
from desktop_search.common.errors import UserError
from desktop_search.common.files import DamagedFile, JsonFile, shown
from desktop_search.evaluation.tracking import DocumentFingerprint, identify, is_current, recognise
from desktop_search.query.ast import wanted_texts
from desktop_search.query.parser import parse
from desktop_search.search.searcher import Searcher
from desktop_search.settings.home import Home
from desktop_search.store.history import MARKS_VERSION
from desktop_search.store.records import Stamp

GOOD, BAD = 1, 0
_OPERATORS = ("AND", "OR", "NOT")


@dataclass(frozen=True, slots=True)
class Judgment:
    query: str
    document: DocumentFingerprint
    grade: int
    """0 is bad, and 1 is good. Imported marks may be higher."""

    @property
    def key(self) -> tuple[str, Address]:
        return self.query, self.document.address


Located = list[tuple[Judgment, int | None]]
"""Marks with their docs: None for one whose file is not in the index."""


def query_key(text: str) -> str:
    """Searches that differ only in spacing or letter case share their marks."""
    return " ".join(word if word in _OPERATORS else word.lower() for word in text.split())


def has_words(query: str) -> bool:
    """Without any, a search lists files by date, and no ranking is being judged."""
    return bool(wanted_texts(parse(query)))


def grade_text(grade: int) -> str:
    return {BAD: "bad", GOOD: "good"}.get(grade, f"good ({grade})")


class JudgmentStore:
    """They are kept beside the index, never in it. Any call may raise `UserFileError`."""

    def __init__(self, home: Home) -> None:
        self._file = JsonFile(home.marks_file, MARKS_VERSION)

    def locate(self, searcher: Searcher, query: str | None = None) -> Located:
        """Every mark, or one search's. Fingerprints of changed files are saved."""
        marks = self._decode(self._file.read())
        marks = [mark for mark in marks if query is None or mark.query == query_key(query)]
        docs = {known: recognise(searcher, known) for known in {mark.document for mark in marks}}
        changed = {
            known: identify(searcher, doc)
            for known, doc in docs.items()
            if doc is not None and not is_current(searcher, known, doc)
        }
        for known, doc in docs.items():  # as after a folder was deleted from the settings file
            if doc is None and (bare := _bare_outside(known, searcher.setup.roots)) != known:
                changed[known] = bare
        if changed:
            self._change(lambda saved: [new for _, new in _followed(saved, changed)])
        return [(new, docs[old.document]) for old, new in _followed(marks, changed)]

    def forget_outside(self, roots: Sequence[Path]) -> None:
        """The marks outside these folders stay, and apply again if their folder is added again."""
        documents = {mark.document for mark in self._decode(self._file.read())}
        bare = {known: _bare_outside(known, roots) for known in documents}
        if documents != set(bare.values()):
            self._change(lambda saved: [new for _, new in _followed(saved, bare)])

    def set(self, searcher: Searcher, query: str, address: Address, grade: int) -> None:
        if not has_words(query):
            raise UserError("A mark needs a search with words to rank by.")
        self.locate(searcher, query)
        self.add([Judgment(query_key(query), identify(searcher, searcher.doc_at(address)), grade)])

    def add(self, marks: Iterable[Judgment]) -> None:
        """A new mark replaces one for the same search and file."""
        self._change(lambda saved: [*saved, *marks])

    def clear(self, searcher: Searcher, query: str, address: Address | None = None) -> int:
        """One mark, or all of a search's. Returns how many there were."""
        marks = [mark for mark, _ in self.locate(searcher, query)]
        unwanted = {mark.key for mark in marks if address in (None, mark.document.address)}
        if unwanted:
            self._change(lambda saved: (mark for mark in saved if mark.key not in unwanted))
        return len(unwanted)

    def _change(self, change: Callable[[list[Judgment]], Iterable[Judgment]]) -> None:
        def edit(data: dict[str, Any]) -> dict[str, Any]:
            distinct = {mark.key: mark for mark in change(self._decode(data))}
            return data | {"marks": list(map(_entry, distinct.values()))}

        self._file.update(edit)

    def _decode(self, data: dict[str, Any]) -> list[Judgment]:
        try:
            return list(map(_mark, data.get("marks", ())))
        except (KeyError, TypeError, ValueError, AttributeError):
            name = shown(self._file.path)
            raise DamagedFile(f"{name} has a damaged mark; repair it or move it away") from None


def _bare_outside(known: DocumentFingerprint, roots: Sequence[Path]) -> DocumentFingerprint:
    """Nothing is kept of the subject or the words of a document in a folder that was removed."""
    inside = any(map(known.address.path.is_relative_to, roots))
    return known if inside else replace(known, name="", sketch=())


def _followed(
    marks: list[Judgment], changed: dict[DocumentFingerprint, DocumentFingerprint]
) -> list[tuple[Judgment, Judgment]]:
    """Each mark with its updated form. If it moves to a file that has a mark, that mark wins."""
    by_key: dict[tuple[str, Address], tuple[Judgment, Judgment]] = {}
    for mark in marks:
        new = replace(mark, document=changed.get(mark.document, mark.document))
        if new.key == mark.key or new.key not in by_key:
            by_key[new.key] = mark, new
    return list(by_key.values())


def _entry(mark: Judgment) -> dict[str, Any]:
    known = mark.document
    return {
        "query": mark.query,
        "grade": mark.grade,
        "path": str(known.address.path),
        "member": known.address.member,
        "name": known.name,
        "stamp": known.stamp,
        "digest": f"{known.digest:016x}",
        "sketch": "".join(f"{each:08x}" for each in known.sketch),
    }


def _mark(entry: dict[str, Any]) -> Judgment:
    sketch, stamp, member = entry.get("sketch", ""), entry.get("stamp"), entry.get("member")
    known = DocumentFingerprint(
        Address(Path(entry["path"]), member and str(member)),
        str(entry.get("name", "")),
        Stamp(*map(int, stamp)) if stamp else None,
        int.from_bytes(bytes.fromhex(entry.get("digest", ""))[:8]),
        tuple(int(sketch[at : at + 8], 16) for at in range(0, len(sketch), 8)),
    )
    return Judgment(query_key(entry["query"]), known, max(int(entry["grade"]), BAD))
