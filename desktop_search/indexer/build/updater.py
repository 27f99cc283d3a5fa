"""Records changes in the index."""

from collections.abc import Sequence
from pathlib import Path

from desktop_search.analysis.stems import Stems
from desktop_search.extraction.revisions import REVISION
from desktop_search.indexer.build import maintenance
from desktop_search.indexer.build.batches import Batch, FileReading
from desktop_search.indexer.build.segment_builder import build_names
from desktop_search.store.records import FileRecord, FileState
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
        writer, first = self.writer, batch.files[0]
        ids = [writer.put_file(_record(file)) for file in batch.files]
        documents = [(ids[file], row, chunks) for file, row, chunks in batch.documents]
        if first.state is FileState.PARTIAL and self._needs_staging(ids[0], first):
            writer.stage_documents(documents, batch.segment)
            return
        for file_id, file in zip(ids, batch.files, strict=True):
            self._make_way(file_id, file)
        if documents:
            writer.add_documents(documents, batch.segment)

    def _needs_staging(self, file_id: int, part: FileReading) -> bool:
        if part.appends:
            return self.writer.has_staged(file_id)
        self.writer.discard_staged(file_id)
        return bool(self.writer.lookup.documents_of(file_id))

    def _make_way(self, file_id: int, file: FileReading) -> None:
        """Removes the documents that this read replaces."""
        writer = self.writer
        if writer.has_staged(file_id) and (file.keeps_text or not file.appends):
            writer.discard_staged(file_id)
        staged = writer.has_staged(file_id)
        if file.keeps_text:
            return
        if staged or not file.appends:
            # Members may be gone, such as an expunged message. That counts as a removal.
            writer.removed += writer.remove_documents(file_id) > 1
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
        if self.writer.removed:
            maintenance.note_removals(self.writer, self.writer.removed)
            self.writer.removed = 0
        self.writer.commit()

    def request_scrub(self) -> None:
        """Has `maintain` erase the bytes of removed documents at once, even after a restart."""
        maintenance.request_scrub(self.writer)

    def maintain(self, busy: bool, paused: bool = False, awaited: bool = False) -> bool:
        return self._maintenance.step(busy, paused, awaited)


def _record(file: FileReading) -> FileRecord:
    proof = file.ctime_ns, file.content_crc
    return FileRecord(0, file.path, file.stamp, file.state, file.resume, *proof, REVISION)
