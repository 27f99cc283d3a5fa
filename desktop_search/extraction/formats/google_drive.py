"""The small files with which Google Drive stands in for its online documents."""

from collections.abc import Iterator

from desktop_search.common.documents import Reason
from desktop_search.extraction.source import Item, RefusedError, Source


def read(source: Source) -> Iterator[Item]:
    raise RefusedError(
        Reason.UNSUPPORTED, "Its text is kept in Google Drive, so it is found by its name only."
    )
