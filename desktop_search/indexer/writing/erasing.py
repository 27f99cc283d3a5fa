"""Erases deleted documents from a segment: its postings, its lexicon and its stem rows.

Only what held their words is rewritten, so one edit costs little even in a large segment.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from desktop_search.analysis.keys import SUFFIX_LENGTH, key_range, split_key
from desktop_search.analysis.lexicon import Lexicon, is_listed, piece_number
from desktop_search.analysis.stems import Stems
from desktop_search.common.arrays import Mask
from desktop_search.common.process import Steps
from desktop_search.indexer.writing.stem_lists import piece_rows
from desktop_search.store import stem_rows
from desktop_search.store.merging import Erasure
from desktop_search.store.postings import steps_between
from desktop_search.store.segment_reader import SegmentReader
from desktop_search.store.segments import SegmentInfo, read_lexicon
from desktop_search.store.stem_rows import StemList, StemRow, list_row
from desktop_search.store.writer import Writer


def erase(writer: Writer, segment: SegmentInfo, stems: Stems) -> Steps:
    """After a kill it can start again: each step before the last may be repeated."""
    writer.begin()
    erasure = Erasure(writer.segments, segment)
    reader = erasure.reader
    touched, vanished = set[str](), set[str]()
    for keys, vanished_keys in erasure.steps():
        touched.update(key[:-SUFFIX_LENGTH] for key in keys)
        vanished |= vanished_keys
        yield True
        writer.begin()
    lost = set(_no_longer_listed(reader, vanished))
    for rows in stem_rows.rows_of(reader.db, reader.id):
        for name, words, data in rows:
            spellings = words.replace("\1", "").split("\n")
            if not lost.isdisjoint(spellings):  # A search does without the list.
                stem_rows.delete_row(reader.db, reader.id, name)
            elif not touched.isdisjoint(spellings):
                row = _live_part(name, StemList(words, data), erasure.live)
                stem_rows.insert_rows(reader.db, reader.id, [row])
        yield True
        writer.begin()
    writer.begin(changes=True)
    if lost:
        lexicon, count = Lexicon.from_bytes(read_lexicon(reader.db, reader.id)), reader.piece_count
        lexicon = lexicon.without(lost)
        writer.segments.set_lexicon(reader.id, lexicon.to_bytes(), lexicon.languages)
        pieces = {piece_number(stem, count) for word in lost for _, stem in stems.of(word)}
        stored = [number for number in pieces if reader.stem_piece(lexicon.languages, number)]
        for rows in piece_rows(lexicon, count, stored):
            stem_rows.insert_rows(reader.db, reader.id, rows)
    erasure.finish()
    yield True


def _no_longer_listed(reader: SegmentReader, vanished: set[str]) -> Iterator[str]:
    """The spellings of these keys that have no other key to keep them in the lexicon."""
    block_numbered = lru_cache(4)(reader.block)
    for spelling in sorted({key[:-SUFFIX_LENGTH] for key in vanished}):
        low, high = key_range(spelling)
        blocks = map(block_numbered, reader.blocks_between(low, high))
        keys = {block.keys[number] for block in blocks for number in block.find(low, high)}
        if not any(is_listed(*split_key(key)[1:]) for key in keys - vanished):
            yield spelling


def _live_part(name: str, stem_list: StemList, live: Mask) -> StemRow:
    fields = {}
    for field, steps, tf in stem_list.fields():
        slots = np.cumsum(steps, dtype=np.int64)
        if (kept := live[slots]).any():
            fields[field] = steps_between(slots[kept], np.zeros(1, np.int64)), tf[kept]
    return list_row(name, set(stem_list.listed), set(stem_list.unlisted), fields)
