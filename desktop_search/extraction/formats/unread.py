"""Formats that are known and not read, so that their bytes are never taken for text."""

from collections.abc import Iterator

from desktop_search.extraction.source import Item, unsupported


def read(*_: object) -> Iterator[Item]:
    raise unsupported()


read_compound = read_package = read
