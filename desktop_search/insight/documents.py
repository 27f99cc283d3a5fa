"""One indexed document: finding it, and reading its words back."""

import os
import re
from collections import Counter
from pathlib import Path

import numpy as np

from desktop_search.analysis.folding import fold_all
from desktop_search.analysis.words import find_words
from desktop_search.search.results import Address
from desktop_search.search.selection import under
from desktop_search.search.view import View
from desktop_search.settings.stored import shown
from desktop_search.store.runs import Mask
from desktop_search.store.texts import CHUNK_WORDS

MEMBER_SEPARATOR = "!/"


class InsightError(ValueError):
    """A question that cannot be answered. The message says why."""


def readings(text: str) -> list[Address]:
    """What a text may name: a member, as in FILE!/MEMBER or as `search` prints it; or a file."""
    cuts = re.finditer(f"{MEMBER_SEPARATOR}| › ", text)
    members = (Address(Path(text[: cut.start()]), text[cut.end() :]) for cut in cuts)
    return [*(each for each in members if not os.path.isdir(each.path)), Address(Path(text))]


def address_named(text: str) -> Address:
    """The first of the `readings` whose file exists."""
    found = readings(text)
    return next((each for each in found if os.path.exists(os.path.expanduser(each.path))), found[0])


def row_at(view: View, address: Address) -> int:
    if (row := view.row_of(address)) is None:
        place = f"“{shown(address.member)}” in " if address.member else ""
        raise InsightError(f"{place}{shown(address.path)} is not in the index.")
    return row


def visible(view: View) -> Mask:
    """The rows that may be shown: not deleted, and not in a folder that hides while offline."""
    return view.snapshot.live & ~under(view.snapshot, view.setup.hidden)


def words_in(view: View, row: int, most_chunks: int) -> Counter[str]:
    """The folded words of the content. Of a longer one, of chunks spread evenly through it."""
    chunks = -(-int(view.snapshot.column("length")[row]) // CHUNK_WORDS)
    numbers = np.linspace(0, chunks, min(chunks, most_chunks), endpoint=False, dtype=int)
    found = (view.snapshot.chunk(row, number) for number in numbers.tolist())
    text = "\n".join(chunk.text for chunk in found if chunk)
    return Counter(filter(None, fold_all(find_words(text).written())))
