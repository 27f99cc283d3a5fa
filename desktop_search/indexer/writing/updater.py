"""Records changes in the index."""

from collections.abc import Sequence
from contextlib import suppress
from operator import attrgetter
from pathlib import Path

from desktop_search.analysis.stems import Stems
from desktop_search.extraction.revisions import REVISION
from desktop_search.indexer.writing.batches import Batch, FileReading
from desktop_search.indexer.writing.maintenance import Maintenance
from desktop_search.indexer.writing.salvage import FAILURES, Salvage, find_salvage, restore_texts
from desktop_search.indexer.writing.segment_builder import build_names
from desktop_search.store.compression import decompress
from desktop_search.store.errors import DamagedIndexError
from desktop_search.store.records import FileRecord, FileState
from desktop_search.store.writer import NewDocument, Writer

_NAMES_AT_ONCE = 20_000
_FIELDS_WITH_WORDS = attrgetter("name", "title", "author", "recipients", "cc", "bcc", "labels")


class IndexUpdater:
    def __init__(self, writer: Writer, roots: Sequence[Path], stems: Stems) -> None:
        self.writer = writer
        self.roots = roots
        self.stems = stems
        self.maintain = Maintenance(writer, stems, self.commit).step

    def add(self, batch: Batch) -> None:
        """A file's old documents stay until its last part arrives: earlier parts are staged."""
        writer = self.writer
        if batch.files[0].state is FileState.PARTIAL and self._stage(batch):
            return
        by_file: list[list[NewDocument]] = [[] for _ in batch.files]
        for document in batch.documents:
            by_file[document[0]].append(document)
        salvages = list(map(self._salvage, batch.files, by_file))
        ids = [writer.put_file(_record(file)) for file in batch.files]
        for file_id, reading, new, salvage in zip(ids, batch.files, by_file, salvages, strict=True):
            self._make_way(file_id, reading, new, salvage.unreached)
        if documents := [(ids[file], row, chunks) for file, row, chunks in batch.documents]:
            writer.add_documents(documents, batch.segment)
        for file_id, salvage in zip(ids, salvages, strict=True):
            restore_texts(writer, file_id, salvage, self.stems)

    def _stage(self, batch: Batch) -> bool:
        """False if the part can be shown at once. The file keeps the stamp of its old documents."""
        writer, part = self.writer, batch.files[0]
        if (old := writer.lookup.file(part.path)) is None:
            return False
        if not part.appends:
            writer.discard_staged(old.id)
        if not (writer.has_staged(old.id) if part.appends else writer.lookup.documents_of(old.id)):
            return False
        writer.mark_unread(old.id)
        documents = [(old.id, row, chunks) for _, row, chunks in batch.documents]
        writer.stage_documents(documents, batch.segment)
        return True

    def _salvage(self, file: FileReading, new: list[NewDocument]) -> Salvage:
        writer, rows = self.writer, [row for _, row, _ in new]
        may_have_failed = file.appends or any(row.reason in FAILURES for row in rows)
        if not may_have_failed or (old := writer.lookup.file(file.path)) is None:
            return Salvage()
        if not file.appends:
            writer.discard_staged(old.id)
        elif not writer.has_staged(old.id):  # nothing is replaced
            return Salvage()
        salvage = find_salvage(writer, old.id, rows, unchanged := _is_unchanged(old, file))
        salvage.after_ocr = unchanged and file.state is FileState.DONE and old.revision >= REVISION
        return salvage

    def _make_way(
        self, file_id: int, file: FileReading, new: list[NewDocument], spared: set[int]
    ) -> None:
        """Removes the documents that this read replaces."""
        writer = self.writer
        if writer.has_staged(file_id) and (file.keeps_text or not file.appends):
            writer.discard_staged(file_id)
        staged = writer.has_staged(file_id)
        if file.keeps_text:
            return
        if staged or not file.appends:
            old = [each for each in writer.lookup.documents_of(file_id) if each not in spared]
            only_grew = len(old) == len(new) == 1 and self._extends(new[0], old[0])
            writer.remove(old, erase=not only_grew)
        elif file.state is not FileState.PARTIAL:
            writer.rename_documents(writer.lookup.documents_stamped_by(file_id))
        if staged:
            writer.publish_staged(file_id)

    def _extends(self, new: NewDocument, old: int) -> bool:
        """Whether the new document has all the old one's words, as when a log has grown."""
        _, row, chunks = new
        with suppress(DamagedIndexError):
            if _FIELDS_WITH_WORDS(self.writer.lookup.document(old)) == _FIELDS_WITH_WORDS(row):
                text = b"".join(decompress(chunk[-1]) for chunk in chunks)
                return text.startswith(self.writer.text_of(old).encode())
        return False

    def move(self, moves: Sequence[tuple[FileRecord, str]]) -> None:
        """Applies the moves together, so that two files can swap names."""
        writer, targets = self.writer, {path for _, path in moves}
        for file, _ in moves:
            if file.path in targets:
                writer.move_file(file.id, f"{file.path}\0")
        for file, path in moves:
            if replaced := writer.lookup.file(path):
                writer.remove_file(replaced.id)
            writer.move_file(file.id, path)

    def commit(self) -> None:
        while documents := self.writer.take_unnamed(_NAMES_AT_ONCE):
            self.writer.segments.add(build_names(documents, self.roots, self.stems))
        self.writer.commit()


def _is_unchanged(old: FileRecord, new: FileReading) -> bool:
    """An unfinished first read has no ctime. Nor has a file that format 1 stored."""
    no_ctime_kept = not old.ctime_ns and old.state is not FileState.PARTIAL
    return old.stamp == new.stamp and (no_ctime_kept or 0 != old.ctime_ns == new.ctime_ns)


def _record(file: FileReading) -> FileRecord:
    proof = file.ctime_ns, file.content_crc
    return FileRecord(0, file.path, file.stamp, file.state, file.resume, *proof, REVISION)
