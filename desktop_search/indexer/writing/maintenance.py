"""Background work on the index alone: merging, analysing again, erasing, and listing stems."""

import math
import time
from collections.abc import Callable
from itertools import chain

from desktop_search.analysis.lexicon import Lexicon, LexiconBuilder
from desktop_search.analysis.stems import Stems
from desktop_search.analysis.tokens import ANALYSIS_VERSION
from desktop_search.common.process import Steps
from desktop_search.common.system.current import system
from desktop_search.indexer.writing import erasing
from desktop_search.indexer.writing.batches import analyse
from desktop_search.indexer.writing.stem_lists import piece_rows, stem_list_rows
from desktop_search.store import health
from desktop_search.store.merging import Merge, choose_merge
from desktop_search.store.records import Family
from desktop_search.store.segment_reader import open_segment
from desktop_search.store.segments import DAMAGED, SegmentInfo, read_lexicon
from desktop_search.store.stem_rows import are_complete, directory_row, insert_rows
from desktop_search.store.writer import SCRUB, Scrub, Writer

ERASE_SECONDS = 120.0
"""How long deletions are collected before they are erased together."""
MIN_WEIGHT, MIN_DOCUMENTS = 200_000, 200
"""A segment with fewer bytes of postings, or fewer documents, is quick without stem rows."""
_STEP_WORDS = 150_000
_STEP_DOCUMENTS = 2000


class Maintenance:
    def __init__(self, writer: Writer, stems: Stems, commit: Callable[[], None]) -> None:
        self._writer = writer
        self._segments = writer.segments
        self._stems = stems
        self._commit = commit
        self._rewriting: Steps = iter(())
        self._finished: tuple[int, bool, bool] | None = None
        self._erase_at = math.inf

    def step(self, busy: bool, paused: bool = False, awaited: bool = False) -> bool:
        """Does one short step. False when there is none. Commit afterwards.

        `busy`: more segments are about to arrive. `awaited`: a command waits for the end.
        """
        erase = awaited or time.monotonic() >= self._erase_at
        if self._finished == (self._writer.changes, paused, erase):
            return False
        if next(self._rewriting, False) or self._merge_or_analyse(busy, paused):
            return True
        if busy:
            return False
        if self._restem() or self._scrub(erase) or (not paused and self._list_stems()):
            return True
        self._finished = self._writer.changes, paused, erase
        self._writer.release_memory()
        system.trim_heap()
        return False

    def _merge_or_analyse(self, busy: bool, paused: bool) -> bool:
        segments = list(self._segments.ready.values())
        in_use = (s for s in segments if s.deleted < s.documents)
        outdated = [s for s in in_use if s.analysis < ANALYSIS_VERSION]
        due = [s for s in outdated if s.analysis == DAMAGED or not (busy or paused)]
        if sources := choose_merge((s for s in segments if s not in outdated), busy or bool(due)):
            self._rewriting = self._merge_steps(sources)
            return next(self._rewriting)
        if due:
            self._analyse_again(min(due, key=lambda segment: segment.analysis))
        return bool(due)

    def _analyse_again(self, segment: SegmentInfo) -> None:
        """Moves some documents to a new segment. No file is opened."""
        if segment.family is Family.NAMES:
            self._writer.rename_documents(self._segments.live_ids(segment.id)[:_STEP_DOCUMENTS])
        else:
            stored = self._writer.stored_documents(segment.id, _STEP_WORDS, _STEP_DOCUMENTS)
            documents, new = analyse(list(stored.values()), self._stems)
            self._writer.replace_documents(list(stored), documents, new)
        self._commit()

    def _merge_steps(self, sources: list[SegmentInfo]) -> Steps:
        self._writer.begin()
        merge, lexicon = Merge(self._segments, sources), LexiconBuilder(self._stems)
        for postings in merge.steps():
            lexicon.add(postings.keys, postings.df)
            yield True
            self._writer.begin()
        self._writer.begin(changes=True)
        merge.finish(lexicon.finish().to_bytes(), self._stems.languages)
        yield True

    def _restem(self) -> bool:
        for segment in self._segments.ready.values():
            if segment.languages != self._stems.languages:
                old = Lexicon.from_bytes(read_lexicon(self._segments.db, segment.id))
                lexicon = old.restemmed(self._stems)
                self._writer.begin()
                self._segments.set_lexicon(segment.id, lexicon.to_bytes(), lexicon.languages)
                return True
        return False

    def _list_stems(self) -> bool:
        """Starts on the stem rows of a large segment that lacks them."""
        for segment in self._segments.ready.values():
            is_large = segment.weight >= MIN_WEIGHT and segment.documents >= MIN_DOCUMENTS
            if is_large and not are_complete(self._segments.db, segment.id):
                self._rewriting = self._stem_steps(segment.id)
                return True
        return False

    def _stem_steps(self, segment: int) -> Steps:
        reader = open_segment(self._segments.db, segment)
        lexicon, count = Lexicon.from_bytes(read_lexicon(reader.db, segment)), reader.piece_count
        pieces = piece_rows(lexicon, count, range(count))
        del lexicon  # `pieces` lets go of it before the lists are built
        directory = [directory_row(*reader.directory)]
        for rows in chain(pieces, stem_list_rows(reader, self._stems), [directory]):
            self._writer.begin()
            insert_rows(reader.db, segment, rows)
            yield True

    def _scrub(self, erase: bool) -> bool:
        writer, segments = self._writer, self._segments.ready.values()
        self._commit()
        stage = writer.state(SCRUB)
        if is_put_off := stage == Scrub.ERASE and not erase:
            self._erase_at = min(self._erase_at, time.monotonic() + ERASE_SECONDS)
        if stage is None or is_put_off:
            return writer.shrink()
        if stage == Scrub.CHECKPOINT:
            if not writer.checkpoint():
                return True
            if not writer.wipe():
                writer.vacuum()
                writer.checkpoint()
            writer.set_state(SCRUB, None)
        elif segment := next((s for s in segments if s.deleted > s.erased), None):
            self._rewriting = erasing.erase(writer, segment, self._stems)
        else:
            health.delete_set_aside(writer.path)
            if stage == Scrub.ERASE_AND_VACUUM:
                writer.vacuum()
            writer.set_state(SCRUB, Scrub.CHECKPOINT)
            self._erase_at = math.inf
        return True
