"""Questions about files and documents, which the writer and the readers both ask."""

import json
import os
import sqlite3
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from desktop_search.common.documents import decoded_name
from desktop_search.store.compression import checksum, verify
from desktop_search.store.errors import decoding
from desktop_search.store.records import DocumentRow, FileRecord, FileState, Placement, Stamp
from desktop_search.store.status import Problem

_FILES = """SELECT files.id, folders.path, files.name, size, mtime_ns, inode, state,
                   resume, ctime_ns, content_crc, revision
            FROM files JOIN folders ON folders.id = files.folder"""
_DOCUMENTS = "documents d JOIN files f ON f.id = d.file JOIN folders ON folders.id = f.folder"
_DOCUMENT_COLUMNS = ", ".join(("id", "file", *DocumentRow._fields, "checksum"))
_FORMAT_2_FIELDS = 14
_DATE, _LABELS, _NUMBERED, _ATTACHED, _BULK = map(
    DocumentRow._fields.index, ("date", "labels", "numbered_lines", "has_attachments", "is_bulk")
)
_UNDER = "folders.path >= ? AND folders.path < ?"
_SEPARATOR = os.fsencode(os.sep)

Outcome = tuple[int, str, str, str | None]
"""A document's revision, name, kind and reason."""


def folder_key(folder: str) -> bytes:
    """A folder is stored with a closing separator, so all that is under it is one range."""
    return os.fsencode(folder).rstrip(_SEPARATOR) + _SEPARATOR


def _under(folder: str) -> tuple[bytes, bytes]:
    key = folder_key(folder)
    return key, key[:-1] + bytes([key[-1] + 1])


def readable(name: bytes) -> str:
    return name.decode(errors="replace")


_WAITS = f"""d.reason = 'needs-ocr'
    AND (SELECT state FROM files WHERE files.id = d.file) = {FileState.NEEDS_OCR:d}"""


def _problem(serious: bool) -> str:
    """Unsupported files never count. Empty files, secrets and waits for OCR are not serious."""
    harmless = f"d.reason IN ('empty', 'secret') OR {_WAITS}"
    return "d.reason != 'unsupported'" + f" AND NOT ({harmless})" * serious


def _file_record(row: tuple[Any, ...]) -> FileRecord:
    file, folder, name, size, modified, inode, state, *rest = row
    stamp = Stamp(size, modified, inode)
    return FileRecord(file, os.fsdecode(folder + name), stamp, FileState(state), *rest)


def insert_documents(
    db: sqlite3.Connection, documents: Iterable[tuple[int, int, DocumentRow]]
) -> None:
    """Takes each one's id, file id and row. It replaces a document with the same id."""
    marks = ", ".join("?" * (len(DocumentRow._fields) + 3))
    db.executemany(
        f"INSERT OR REPLACE INTO documents ({_DOCUMENT_COLUMNS}) VALUES ({marks})",
        (
            (document, file, *(values := _encoded(row)), checksum(document, *_checked(values)))
            for document, file, row in documents
        ),
    )


def _encoded(row: DocumentRow) -> list[object]:
    """The values exactly as SQLite will return them, which the checksum needs."""
    values: list[object] = list(row)
    values[_DATE] = None if row.date is None else row.date + 0.0  # a float, and not -0.0
    values[_LABELS] = json.dumps(row.labels) if row.labels else None
    values[_NUMBERED], values[_ATTACHED] = int(row.numbered_lines), int(row.has_attachments)
    values[_BULK] = 1 if row.is_bulk else None
    return values


def _checked(values: list[object]) -> list[object]:
    """What a row's checksum covers. One from format 2 has NULL in the later columns."""
    later = values[_FORMAT_2_FIELDS:]
    return values if later.count(None) < len(later) else values[:_FORMAT_2_FIELDS]


def _document_row(row: tuple[Any, ...]) -> DocumentRow:
    document, _, *values, stored = row
    verify(stored, document, *_checked(values))
    values[_LABELS] = tuple(json.loads(values[_LABELS])) if values[_LABELS] else ()
    for flag in _ATTACHED, _BULK:
        values[flag] = bool(values[flag])
    return DocumentRow._make(values)


class Lookup:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def _files(self, condition: str, *values: object) -> list[FileRecord]:
        rows = self._db.execute(f"{_FILES} WHERE {condition}", values)
        with decoding("its list of files"):
            return list(map(_file_record, rows))

    def file(self, path: str) -> FileRecord | None:
        folder, name = os.path.split(path)
        condition = "folders.path = ? AND files.name = ?"
        return next(iter(self._files(condition, folder_key(folder), os.fsencode(name))), None)

    def file_numbered(self, file: int) -> FileRecord:
        return self._files("files.id = ?", file)[0]

    def files_in(self, folder: str) -> list[FileRecord]:
        return self._files("folders.path = ?", folder_key(folder))

    def some_files_under(self, folder: str, limit: int) -> list[FileRecord]:
        return self._files(f"{_UNDER} LIMIT ?", *_under(folder), limit)

    def files_with_problems(self) -> list[FileRecord]:
        return self._files("files.id IN (SELECT file FROM documents WHERE reason != 'unsupported')")

    def unread_images_under(self, folder: str) -> list[FileRecord]:
        unread = "SELECT file FROM documents WHERE kind = 'image' AND reason = 'unsupported'"
        return self._files(f"{_UNDER} AND files.id IN ({unread})", *_under(folder))

    def awaiting_ocr(self) -> int:
        query = "SELECT count(*) FROM files WHERE state != 0 AND state = ?"
        return int(self._db.execute(query, (FileState.NEEDS_OCR,)).fetchone()[0])

    def needing_ocr(self) -> dict[int, bool]:
        """The files with text that OCR has not read, and whether each is a picture with a date."""
        query = """SELECT file, min(kind = 'image' AND member IS NULL AND date NOT NULL)
                   FROM documents WHERE reason != 'unsupported' AND reason = 'needs-ocr'
                   GROUP BY +file"""
        return dict(self._db.execute(query))

    def files_with_archives_or_secrets(self) -> list[FileRecord]:
        holders = "SELECT file FROM documents WHERE kind = 'archive' OR reason = 'secret'"
        return self._files(f"files.id IN ({holders})")

    def recognised_members(self, file: int) -> frozenset[str]:
        """The pictures and PDFs inside a file that do not wait for OCR."""
        query = """SELECT member FROM documents WHERE file = ? AND member NOT NULL
                   AND kind IN ('image', 'pdf') AND reason IS NOT 'needs-ocr'"""
        return frozenset(member for (member,) in self._db.execute(query, (file,)))

    def files_with(self, stamp: Stamp) -> list[FileRecord]:
        return self._files("size = ? AND mtime_ns = ? AND inode = ?", *stamp)

    def known_inodes(self, inodes: list[int]) -> set[int]:
        query = "SELECT inode FROM files WHERE inode IN (SELECT value FROM json_each(?))"
        rows = self._db.execute(query, (json.dumps(inodes),)) if inodes else ()
        return {inode for (inode,) in rows}

    def files_with_inode(self, inode: int) -> list[FileRecord]:
        return self._files("inode = ?", inode)

    def files_in_state(self, state: FileState) -> list[FileRecord]:
        return self._files("state != 0 AND state = ?", state)

    def file_of(self, document: int) -> int | None:
        row = self._db.execute("SELECT file FROM documents WHERE id = ?", (document,)).fetchone()
        return int(row[0]) if row else None

    def files_before(self, revision: int, after: int, limit: int) -> dict[int, list[Outcome]]:
        """The files of an earlier revision, by id from `after` on, with their documents."""
        rows = self._db.execute(
            """SELECT f.id, f.revision, coalesce(d.name, f.name), d.kind, d.reason
               FROM (SELECT * FROM files WHERE id > ? AND revision < ? ORDER BY id LIMIT ?) f
               LEFT JOIN documents d ON d.file = f.id""",
            (after, revision, limit),
        )
        files: dict[int, list[Outcome]] = {}
        for file, read_under, name, kind, reason in rows:
            outcomes = files.setdefault(file, [])
            if kind:
                name = readable(name) if isinstance(name, bytes) else name
                outcomes.append((read_under, name, kind, reason))
        return files

    def stamps_in(self, folder: str, revision: int) -> dict[bytes, tuple[int, int, int, int]]:
        """The stamp and ctime of each file directly in a folder.

        One that is unread, or is of an earlier revision, has a size of -1.
        """
        rows = self._db.execute(
            """SELECT name, iif(state IN (?, ?) OR revision < ?, -1, size),
                      mtime_ns, inode, ctime_ns
               FROM files WHERE folder = (SELECT id FROM folders WHERE path = ?)""",
            (FileState.PARTIAL, FileState.OUT_OF_REACH, revision, folder_key(folder)),
        )
        return {row[0]: row[1:] for row in rows}

    def folders(self, under: str | None = None) -> dict[int, str]:
        """The folders that directly hold an indexed file, each with a closing separator."""
        condition, values = (_UNDER, _under(under)) if under else ("1", ())
        rows = self._db.execute(f"SELECT id, path FROM folders WHERE {condition}", values)
        return {folder: os.fsdecode(path) for folder, path in rows}

    def file_count(self) -> int:
        return int(self._db.execute("SELECT count(*) FROM files").fetchone()[0])

    def documents_of(self, file: int) -> list[int]:
        rows = self._db.execute("SELECT id FROM documents WHERE file = ?", (file,))
        return [document for (document,) in rows]

    def documents_with(self, file: int, reasons: Iterable[str]) -> list[int]:
        query = """SELECT id FROM documents
                   WHERE file = ? AND +reason IN (SELECT value FROM json_each(?))"""
        rows = self._db.execute(query, (file, json.dumps(list(reasons))))
        return [document for (document,) in rows]

    def members_of(self, path: str, under: str = "") -> list[tuple[int, str, str | None, str]]:
        """The id, member, name and kind of each member of a file that starts with `under`."""
        if (file := self.file(path)) is None:
            return []
        query = """SELECT id, member, name, kind FROM documents
                   WHERE file = ? AND member >= ? AND member < ? ORDER BY member"""
        return self._db.execute(query, (file.id, under, under + "\U0010ffff")).fetchall()

    def authors(self) -> list[tuple[int, str]]:
        """The id and author of each document that has one."""
        query = "SELECT id, author FROM documents WHERE author != '' AND file > 0"
        return self._db.execute(query).fetchall()

    def documents_stamped_by(self, file: int) -> list[int]:
        """The documents that take their date or their size from the file."""
        query = "SELECT id FROM documents WHERE file = ? AND (date IS NULL OR size IS NULL)"
        return [document for (document,) in self._db.execute(query, (file,))]

    def document_at(self, path: str, member: str | None) -> int | None:
        if (file := self.file(path)) is None:
            return None
        query = "SELECT id FROM documents WHERE file = ? AND member IS ?"
        row = self._db.execute(query, (file.id, member)).fetchone()
        return int(row[0]) if row else None

    def document(self, document: int) -> DocumentRow:
        return self.documents([document])[document]

    def documents(self, documents: list[int]) -> dict[int, DocumentRow]:
        query = f"""SELECT {_DOCUMENT_COLUMNS} FROM documents
                    WHERE id IN (SELECT value FROM json_each(?))"""
        with decoding("a document"):
            rows = {row[0]: row for row in self._db.execute(query, (json.dumps(documents),))}
            return {document: _document_row(rows[document]) for document in documents}

    def placements(self, documents: Iterable[int]) -> dict[int, Placement]:
        rows = self._db.execute(
            f"""SELECT d.id, f.folder, folders.path, f.name, f.checksum, d.member, d.name, d.kind,
                       coalesce(d.date, f.mtime_ns / 1e9), coalesce(d.size, f.size)
                FROM {_DOCUMENTS} WHERE d.id IN (SELECT value FROM json_each(?))""",
            (json.dumps(list(documents)),),
        )
        placements = {}
        for key, folder, path, file, stored, member, name, *rest in rows:
            verify(stored, path, file)
            full_path, name = os.fsdecode(path + file), decoded_name(name or readable(file))
            placements[key] = Placement(key, folder, full_path, member, name, *rest)
        return placements

    def problem_count(self, serious: bool = False) -> int:
        query = f"SELECT count(*) FROM documents d WHERE {_problem(serious)} AND file > 0"
        return int(self._db.execute(query).fetchone()[0])

    def problems(self, limit: int | None = None, serious: bool = False) -> list[Problem]:
        rows = self._db.execute(
            f"""SELECT folders.path, f.name, d.member, d.reason, coalesce(d.message, '')
                FROM {_DOCUMENTS} WHERE {_problem(serious)} ORDER BY {_WAITS}, 1, 2, 3 LIMIT ?""",
            (-1 if limit is None else limit,),
        )
        return [Problem(Path(os.fsdecode(folder + name)), *rest) for folder, name, *rest in rows]
