"""Impossible values from a reader, very long texts, and time spent suspended."""

import math
import os
import subprocess
import sys
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_search.analysis.keys import PART, Field, split_key
from desktop_search.analysis.stems import Stems
from desktop_search.analysis.subwords import may_have_subwords, subwords
from desktop_search.analysis.tokens import tokenize
from desktop_search.common import process
from desktop_search.common.documents import Document, Kind
from desktop_search.indexer.workers.validation import validated
from desktop_search.indexer.writing import segment_builder
from desktop_search.indexer.writing.batches import FileReading, build_batch
from desktop_search.store.records import Stamp


@pytest.mark.parametrize(
    ("field", "value", "kept"),
    [
        *(("date", date, None) for date in (math.inf, -math.inf, math.nan, 1e18, 10**400)),
        *(("size", size, None) for size in (2**63, -1, math.nan)),
        ("date", -86_400, -86_400.0),
        ("size", 0, 0),
        ("title", "caf\udce9", "caf?"),
        ("labels", ("\ud800",), ("?",)),
        ("locations", ((0, "a"), (99, "b"), (3, "c"), (2, "d")), ((0, "a"), (3, "c"))),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_a_readers_values_are_checked(field, value, kept):
    assert getattr(validated(Document(Kind.TEXT, "heron", **{field: value})), field) == kept


def test_inverting_in_runs_gives_the_same_segment(monkeypatch, random_texts):
    texts = [*random_texts(1, 12).values(), "", "a,b 1,234 x-ray fetchAll,C++|né\t" * 400]
    documents = [Document(Kind.TEXT, text, title=text[:9]) for text in texts]

    def built():
        batch = build_batch([(FileReading("a", Stamp(0, 0, 0)), documents)], Stems(("english",)))
        segment = batch.segment
        return batch.documents, segment.blocks, segment.lexicon, segment.columns.tolist()

    whole = built()
    monkeypatch.setattr(segment_builder, "_MAX_AT_ONCE", 0)
    monkeypatch.setattr(segment_builder, "_RUN", 700)
    assert built() == whole


def test_a_jump_of_the_clock_does_not_use_up_a_programs_time(monkeypatch):
    jumps = iter([0, 0])
    monkeypatch.setattr(subprocess, "_time", lambda: time.monotonic() + next(jumps, 3600))
    echo = [sys.executable, "-S", "-c", "print(len(open(0).read()))"]
    assert int(process.run_for(60, echo, b"x" * 1_000_000, dict(os.environ))) == 1_000_000


def test_a_program_that_takes_too_long_is_stopped():
    with pytest.raises(subprocess.TimeoutExpired):
        process.run_for(0.1, [sys.executable, "-S", "-c", "while 1: pass"], b"", dict(os.environ))


@given(st.lists(st.text("ab019xAé", min_size=1, max_size=14), max_size=8))
def test_subwords_found_in_bulk_are_those_found_one_by_one(words):
    tokens = tokenize([" ".join(words)], Field.CONTENT)[0]
    keys = (split_key(tokens.keys[number]) for number in tokens.key_numbers)
    pairs = zip(tokens.positions.tolist(), keys, strict=True)
    indexed = [(position, spelling) for position, (spelling, _, span) in pairs if span == PART]
    expected = [(n, subword) for n in may_have_subwords(words) for subword in subwords(words[n])]
    assert sorted(indexed) == sorted(expected)
