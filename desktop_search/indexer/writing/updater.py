"""Records changes in the index."""

from collections.abc import Sequence
from pathlib import Path

from desktop_search.analysis.stems import Stems
from desktop_search.extraction.revisions import REVISION
from desktop_search.indexer.writing import maintenance
from desktop_search.indexer.writing.batches import Batch, FileReading
from desktop_search.indexer.writing.salvage import FAILURES, Salvage, find_salvage, restore_texts
from desktop_search.indexer.writing.segment_builder import build_names
from desktop_search.store.records import DocumentRow, FileRecord, FileState
from desktop_search.store.writer import Writer

_NAMES_AT_ONCE = 20_000


class IndexUpdater:
    def __init__(self, writer: Writer, roots: Sequence[Path], stems: Stems) -> None:
        self.writer = writer
        self.roots = roots
        self.stems = stems
        self._maintenance = maintenance.Maintenance(writer, stems, self.commit)

    def add(self, batch: Batch) -> None:
        """A file's old documents stay until its last part arrives: earlier parts are staged."""
        writer = self.writer
        if batch.files[0].state is FileState.PARTIAL and self._stage(batch):
            return
        rows: list[list[DocumentRow]] = [[] for _ in batch.files]
        for file, row, _ in batch.documents:
            rows[file].append(row)
        salvages = list(map(self._salvage, batch.files, rows))
        ids = [writer.put_file(_record(file)) for file in batch.files]
        for file_id, reading, salvage in zip(ids, batch.files, salvages, strict=True):
            self._make_way(file_id, reading, salvage.unreached)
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

    def _salvage(self, file: FileReading, rows: list[DocumentRow]) -> Salvage:
        writer = self.writer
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

    def _make_way(self, file_id: int, file: FileReading, spared: set[int]) -> None:
        """Removes the documents that this read replaces."""
        writer = self.writer
        if writer.has_staged(file_id) and (file.keeps_text or not file.appends):
            writer.discard_staged(file_id)
        staged = writer.has_staged(file_id)
        if file.keeps_text:
            return
        if staged or not file.appends:
            writer.remove_documents(file_id, spared)
        elif file.state is not FileState.PARTIAL:
            writer.rename_documents(writer.lookup.documents_stamped_by(file_id))
        if staged:
            writer.publish_staged(file_id)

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
        if self.writer.has_deleted:
            maintenance.note_deletion(self.writer)
            self.writer.has_deleted = False
        self.writer.commit()

    def request_scrub(self) -> None:
        """Has `maintain` erase the bytes of removed documents at once, even after a restart."""
        maintenance.request_scrub(self.writer)

    def maintain(self, busy: bool, paused: bool = False, awaited: bool = False) -> bool:
        return self._maintenance.step(busy, paused, awaited)


def _is_unchanged(old: FileRecord, new: FileReading) -> bool:
    """An unfinished first read has no ctime. Nor has a file that format 1 stored."""
    no_ctime_kept = not old.ctime_ns and old.state is not FileState.PARTIAL
    return old.stamp == new.stamp and (no_ctime_kept or 0 != old.ctime_ns == new.ctime_ns)


def _record(file: FileReading) -> FileRecord:
    proof = file.ctime_ns, file.content_crc
    return FileRecord(0, file.path, file.stamp, file.state, file.resume, *proof, REVISION)
