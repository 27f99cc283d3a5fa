"""Records changes in the index, and keeps its segments few."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from desktop_search.analysis.lexicon import Lexicon, LexiconBuilder
from desktop_search.analysis.stems import Stems
from desktop_search.common.process import trim_heap
from desktop_search.indexer.build.batches import Batch
from desktop_search.indexer.build.segment_builder import build_names
from desktop_search.store.merging import choose_merge
from desktop_search.store.records import FileRecord, FileState
from desktop_search.store.segments import SegmentInfo
from desktop_search.store.writer import Writer

_NAMES_AT_ONCE = 20_000
_SCRUB = "scrub"


class IndexUpdater:
    def __init__(self, writer: Writer, roots: Sequence[Path], stems: Stems) -> None:
        self.writer = writer
        self.roots = roots
        self.stems = stems
        self._merge: Iterator[bool] = iter(())
        self._tidy_at: int | None = None

    def add(self, batch: Batch) -> None:
        writer, ids = self.writer, []
        for file in batch.files:
            ids.append(writer.put_file(file.path, file.stamp, file.state, file.resume))
            if not file.appends:
                writer.remove_documents(ids[-1])
            elif file.state is not FileState.PARTIAL:
                writer.rename_documents(writer.lookup.documents_stamped_by(ids[-1]))
        if batch.documents:
            documents = [(ids[file], row, chunks) for file, row, chunks in batch.documents]
            writer.add_documents(documents, batch.segment)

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

    def request_scrub(self) -> None:
        """Has `maintain` erase the bytes of removed documents, even after a restart."""
        self.writer.set_state(_SCRUB, "merge")

    def maintain(self, busy: bool) -> bool:
        """Does one short step of housekeeping. False when there is none. Commit afterwards."""
        if self._tidy_at == self.writer.changes:
            return False
        if next(self._merge, False) or self._start_merge(busy) or (not busy and self._tidy()):
            return True
        if not busy:
            self._tidy_at = self.writer.changes
            self.writer.release_memory()
            trim_heap()
        return False

    def _start_merge(self, busy: bool) -> bool:
        segments = self.writer.segments.ready.values()
        sources = choose_merge(segments, busy)
        if not sources and self.writer.state(_SCRUB) == "merge":
            sources = [segment for segment in segments if segment.deleted][:1]
        if sources:
            self._merge = self._merge_steps(sources)
        return bool(sources) and next(self._merge)

    def _merge_steps(self, sources: list[SegmentInfo]) -> Iterator[bool]:
        stems = self.stems
        merge, lexicon = self.writer.start_merge(sources), LexiconBuilder(stems)
        for postings in merge.steps():
            lexicon.add(postings.keys, postings.df)
            yield True
            self.writer.begin()
        self.writer.begin(changes=True)
        merge.finish(lexicon.finish().to_bytes(), stems.languages)
        yield True

    def _tidy(self) -> bool:
        segments = self.writer.segments
        for segment in segments.ready.values():
            if segment.languages != self.stems.languages:
                lexicon = Lexicon.from_bytes(segments.lexicon(segment.id)).restemmed(self.stems)
                self.writer.begin()
                segments.set_lexicon(segment.id, lexicon.to_bytes(), lexicon.languages)
                return True
        self.commit()
        match self.writer.state(_SCRUB):
            case "merge":
                self.writer.scrub()
                self.writer.set_state(_SCRUB, "checkpoint")
            case "checkpoint":
                if self.writer.checkpoint():
                    self.writer.set_state(_SCRUB, None)
            case _:
                return self.writer.shrink()
        return True
