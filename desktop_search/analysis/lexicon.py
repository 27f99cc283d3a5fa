"""A segment's list of spellings, for look-ups by stem, prefix, wildcard and edit distance.

The list is one string and a few arrays, since a Python object for each of a million words would
take too long to load.
"""

import struct
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from operator import add, ne

import numpy as np
from numpy.typing import NDArray

from desktop_search.analysis.distinct import Fingerprinter
from desktop_search.analysis.keys import ALIAS, SUFFIX_LENGTH, Field
from desktop_search.analysis.stems import Stems
from desktop_search.common.arrays import Indices, run_lengths

_HEADER = struct.Struct("<III")
_UNLISTED_FIELDS = [ord(Field.WHOLE_NAME), ord(Field.EXTENSION), ord(Field.HAS)]
_IS_LISTED = ~np.isin(np.arange(256), _UNLISTED_FIELDS)
_LETTER, _NOT_A_LETTER, _NOT_ASCII = range(3)
_BYTE_KINDS = bytes(
    _NOT_ASCII
    if byte > 127
    else _LETTER
    if chr(byte).isalpha() or byte == ord("\n")
    else _NOT_A_LETTER
    for byte in range(256)
)
_MAX_SPAN = 2  # longer compounds are mostly identifiers, and outnumber the words
_STEM_BATCH = 50_000
_COMPARED_BYTES = 32


@dataclass(frozen=True)
class Lexicon:
    text: bytes
    """The spellings in order, as UTF-8, with a line end before each and after the last."""
    counts: NDArray[np.uint16]
    """Roughly how many documents have each. Only used to choose between candidates."""
    stems: NDArray[np.uint64]
    """Sorted. crc32(stem) << 32 | index, for each spelling that is not its own stem."""
    languages: tuple[str, ...]

    def to_bytes(self) -> bytes:
        languages = " ".join(self.languages).encode()
        header = _HEADER.pack(len(self.stems), len(self.counts), len(languages))
        planes = self.stems.astype("<u8").view(np.uint8).reshape(-1, 8).T.tobytes()
        return b"".join((header, planes, self.counts.astype("<u2").data, languages, self.text))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Lexicon":
        stems, words, names = _HEADER.unpack_from(data)
        planes = np.frombuffer(data, np.uint8, stems * 8, _HEADER.size).reshape(8, -1)
        at = _HEADER.size + stems * 8
        counts = np.frombuffer(data, "<u2", words, at).copy()
        at += words * 2
        languages = tuple(data[at : at + names].decode().split())
        return cls(data[at + names :], counts, planes.T.copy().view("<u8").ravel(), languages)

    def restemmed(self, stems: Stems) -> "Lexicon":
        size = len(self.counts)
        batches = np.split(np.arange(size), range(_STEM_BATCH, size, _STEM_BATCH))
        entries = [_stem_entries(self.spellings(batch), batch, stems) for batch in batches]
        return replace(self, stems=_sorted(entries), languages=stems.languages)

    def without(self, spellings: Iterable[str]) -> "Lexicon":
        kept = np.ones(len(self.counts), np.bool_)
        for spelling in spellings:
            kept[self.with_prefix(f"{spelling}\n")] = False
        text = np.frombuffer(self.text, np.uint8)[1:][kept.repeat(np.diff(self._line_ends))]
        stems = self.stems[kept[self.stems & 0xFFFFFFFF]]
        stems -= np.cumsum(~kept, dtype=np.uint64)[stems & 0xFFFFFFFF]
        return Lexicon(b"\n" + text.tobytes(), self.counts[kept], stems, self.languages)

    @cached_property
    def _line_ends(self) -> NDArray[np.int32]:
        return np.flatnonzero(np.frombuffer(self.text, np.uint8) == ord("\n")).astype(np.int32)

    def spelling(self, index: int) -> str:
        return self.text[self._line_ends[index] + 1 : self._line_ends[index + 1]].decode()

    def spellings(self, indices: Indices) -> list[str]:
        starts, ends = self._line_ends[indices] + 1, self._line_ends[indices + 1]
        encoded = map(self.text.__getitem__, map(slice, starts.tolist(), ends.tolist()))
        return b"\n".join(encoded).decode().split("\n") if len(indices) else []

    def maybe_from_stem(self, stem: str) -> list[str]:
        """Every other spelling with this stem, plus any whose stem has the same hash."""
        code, entries = zlib.crc32(stem.encode()) << 32, self.stems.data
        found = entries[bisect_left(entries, code) : bisect_right(entries, code | 0xFFFFFFFF)]
        return [self.spelling(entry & 0xFFFFFFFF) for entry in found]

    def stem_pieces(self, count: int, numbers: Iterable[int]) -> Iterator[bytes]:
        """These pieces of the table of stems, for `piece_number` and `maybe_in_piece`."""
        entries = self.stems.astype(np.int64)
        codes, indices = entries >> 32 & 0xFFFFFFFF, entries & 0xFFFFFFFF
        order = np.lexsort((indices, codes % count))
        pieces = np.split(order, (codes % count)[order].searchsorted(range(1, count)))
        for piece in map(pieces.__getitem__, numbers):
            lines = map(
                add, map(_line_start, codes[piece].tolist()), self.spellings(indices[piece])
            )
            yield "".join(lines).encode()

    def with_prefix(self, prefix: str) -> Indices:
        ends, wanted = self._line_ends.data, prefix.encode(errors="surrogatepass")

        def start_of(index: int) -> bytes:
            return self.text[ends[index] + 1 : ends[index + 1] + 1][: len(wanted)]

        indices = range(len(self.counts))
        start = bisect_left(indices, wanted, key=start_of)
        return np.arange(start, bisect_right(indices, wanted, start, key=start_of))

    @staticmethod
    def sought(words: Iterable[str]) -> NDArray[np.bytes_]:
        return np.array([f"{word}\n".encode() for word in words], f"S{_COMPARED_BYTES}")

    def counts_of(self, wanted: NDArray[np.bytes_]) -> NDArray[np.uint16]:
        """The count of each word that `sought` encoded, or 0, by a vectorized binary search."""
        if not len(self.counts):
            return np.zeros(len(wanted), np.uint16)
        text, starts = self.text + bytes(_COMPARED_BYTES), self._line_ends[:-1] + 1
        from_each_byte = np.ndarray(len(self.text), wanted.dtype, text, strides=(1,))
        at, size = np.zeros(len(wanted), np.int64), len(starts)
        while half := size // 2:
            at += half * (from_each_byte[starts[at + half - 1]] < wanted)
            size -= half
        return self.counts[at] * np.strings.startswith(from_each_byte[starts[at]], wanted)

    def containing(self, piece: str) -> Indices:
        """Spellings that hold `piece`, which may end in a line end to mean the end of the word."""
        text, wanted = np.frombuffer(self.text, np.uint8), piece.encode()
        size = max(0, len(text) - len(wanted) + 1)
        fits = text[:size] == wanted[0]
        for step, byte in enumerate(wanted[1:4], 1):  # Few places are left after these.
            fits &= text[step : size + step] == byte
        at = fits.nonzero()[0]
        for step, byte in enumerate(wanted[4:], 4):
            at = at[text[at + step] == byte]
        return run_lengths(self._line_ends.searchsorted(at.astype(np.int32)) - 1)[0]

    def maybe_near(self, word: str, edits: int) -> Indices:
        """Spellings whose length and set of letters allow them to be within `edits` of `word`."""
        data = word.encode()
        slack = edits * max(len(character.encode()) for character in word)
        letters = np.bitwise_or.reduce(_LETTER_BITS[np.frombuffer(data, np.uint8)])
        sizes, sets = self.shapes
        close = np.flatnonzero((sizes >= len(data) - slack) & (sizes <= len(data) + slack))
        sets = sets[close]
        gained, lost = np.bitwise_count(sets & ~letters), np.bitwise_count(~sets & letters)
        indices: Indices = close[(gained <= slack) & (lost <= slack)]
        return indices

    @cached_property
    def shapes(self) -> tuple[NDArray[np.int16], NDArray[np.uint32]]:
        """Each spelling's size in bytes, and the set of its letters as bits."""
        ends, text = self._line_ends, np.frombuffer(self.text, np.uint8)
        batches = (ends[at : at + _STEM_BATCH + 1] for at in range(0, len(ends) - 1, _STEM_BATCH))
        sets = [
            np.bitwise_or.reduceat(_LETTER_BITS[text[batch[0] : batch[-1]]], batch[:-1] - batch[0])
            for batch in batches
        ]
        return (np.diff(ends) - 1).astype(np.int16), np.concatenate([_LETTER_BITS[:0], *sets])


def is_listed(field: str, span: int) -> bool:
    """Whether a key's spelling goes in the lexicon, as `LexiconBuilder.add` decides for many."""
    return ALIAS < span <= _MAX_SPAN and ord(field) not in _UNLISTED_FIELDS


def piece_number(stem: str, count: int) -> int:
    return zlib.crc32(stem.encode()) % count


def maybe_in_piece(piece: bytes, stem: str) -> list[str]:
    """As `Lexicon.maybe_from_stem`."""
    lines = piece.split(_line_start(zlib.crc32(stem.encode())).encode())[1:]
    return [line.partition(b"\n")[0].decode() for line in lines]


def _line_start(code: int) -> str:
    """In a piece, each spelling follows some bits of its stem's hash."""
    return f"\n{code >> 24:02x}"


_LETTER_BITS = (1 << np.arange(256) % 32).astype(np.uint32)
_LETTER_BITS[: ord("a")] = 1  # digits share the bit that no letter has
_LETTER_BITS[ord("\n")] = 0


class LexiconBuilder:
    """Builds a lexicon from a segment's keys, which are added in sorted batches."""

    def __init__(self, stems: Stems) -> None:
        self._stems = stems
        self._texts = [b"\n"]
        self._counts = [np.zeros(0, np.uint16)]
        self._entries: list[NDArray[np.uint64]] = []
        self._size = 0
        self._last = b"\n"  # no spelling

    def add(self, keys: list[str], df: NDArray[np.int64]) -> None:
        """Only the spellings that may have a stem become Python objects."""
        data = "\n".join([*keys, ""]).encode()
        text = np.frombuffer(data, np.uint8)
        line_ends = np.flatnonzero(text == ord("\n"))
        spans = text[line_ends - 1].astype(np.int8) - ord("0")
        is_wanted = (spans > ALIAS) & (spans <= _MAX_SPAN) & _IS_LISTED[text[line_ends - 2]]
        if not len(listed := np.flatnonzero(is_wanted)):
            return
        starts, ends = np.append(0, line_ends + 1)[listed], line_ends[listed] - SUFFIX_LENGTH
        prints = Fingerprinter(data).of(starts, ends)
        is_new = np.append(data[starts[0] : ends[0]] != self._last, prints[1:] != prints[:-1])
        if not len(new := np.flatnonzero(is_new)):
            return
        self._last = data[starts[-1] : ends[-1]]
        counts = np.maximum.reduceat(df[listed], new)
        self._counts.append(counts.clip(max=0xFFFF).astype(np.uint16))
        starts, ends = starts[new], ends[new]
        lines = _lines(text, starts, ends)
        self._texts.append(lines)
        # A word is stemmed if it has only letters, or is not ASCII.
        edges = np.cumsum(ends - starts + 1) - (ends - starts + 1)
        kinds = np.bitwise_or.reduceat(np.frombuffer(lines.translate(_BYTE_KINDS), np.uint8), edges)
        stemmed = np.flatnonzero(kinds != _NOT_A_LETTER)
        words = _lines(text, starts[stemmed], ends[stemmed]).decode().split("\n")[:-1]
        self._entries.append(_stem_entries(words, stemmed + self._size, self._stems))
        self._size += len(new)

    def finish(self) -> Lexicon:
        text = b"".join(self._texts)
        counts = np.concatenate(self._counts)
        return Lexicon(text, counts, _sorted(self._entries), self._stems.languages)


def _lines(text: NDArray[np.uint8], starts: Indices, ends: Indices) -> bytes:
    """The spellings of some keys, each with a line end in place of its separator."""
    edges = np.column_stack([starts, ends + 1]).ravel()
    sizes = np.diff(edges, prepend=0, append=len(text))
    is_kept = np.zeros(len(sizes), np.bool_)
    is_kept[1::2] = True
    lines = text[is_kept.repeat(sizes)]
    lines[np.cumsum(sizes[1::2]) - 1] = ord("\n")
    return lines.tobytes()


def _stem_entries(words: list[str], numbers: Indices, stems: Stems) -> NDArray[np.uint64]:
    """`numbers` are the words' indices in the lexicon."""
    entries = [np.zeros(0, np.uint64)]
    for _, indices, word_stems in stems.of_all(words):
        changed = list(map(ne, word_stems, map(words.__getitem__, indices)))
        codes = np.fromiter(
            map(zlib.crc32, map(str.encode, compress(word_stems, changed))), np.uint64
        )
        owners = numbers[list(compress(indices, changed))]
        entries.append(codes << np.uint64(32) | owners.astype(np.uint64))
    return np.concatenate(entries)


def _sorted(entries: list[NDArray[np.uint64]]) -> NDArray[np.uint64]:
    return np.sort(np.concatenate([np.zeros(0, np.uint64), *entries]))
