"""The files that the user opened, kept beside the index with the recent searches."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from desktop_search.common.documents import Address
from desktop_search.common.files import JsonFile, UserFileError, changing

if TYPE_CHECKING:  # The window imports this, and must paint before NumPy has loaded.
    from desktop_search.store.lookup import Lookup

VERSION, MARKS_VERSION = 2, 1
MAX_OPENINGS = 300


class Choice(NamedTuple):
    """A document that was opened or marked after a search. The fields are the stored keys."""

    query: str
    path: str
    member: str | None
    name: str
    stamp: tuple[int, ...]
    time: float = 0
    grade: int | None = None
    """None if it was opened."""

    def followed(self, lookup: "Lookup") -> "Choice | None":
        """As it is now, after any move or edit. None if it is no longer in the index."""
        from desktop_search.store.records import Stamp

        here = lookup.file(self.path)
        is_moved = len(self.stamp) == len(Stamp._fields) and not (here and here.stamp == self.stamp)
        for file in [*(lookup.files_with(Stamp(*self.stamp)) if is_moved else ()), here]:
            if not file or (document := lookup.document_at(file.path, self.member)) is None:
                continue
            # Another message may have taken its place in a mailbox.
            if not self.member or lookup.placements([document])[document].name == self.name:
                return self._replace(path=file.path, stamp=tuple(file.stamp))
        return None


def history_file(path: Path) -> JsonFile:
    return JsonFile(path, VERSION, {1: lambda data: data.update(opened=[])})


def read_choices(file: JsonFile, key: str) -> list[Choice]:
    """A damaged file must not stop a search. The window and the `marks` command report it."""
    with suppress(UserFileError):
        return _decoded(file.read().get(key))
    return []


def _decoded(entries: Any) -> list[Choice]:
    with suppress(KeyError, TypeError, ValueError, AttributeError, OverflowError):
        return [
            Choice(
                str(each["query"]),
                str(each["path"]),
                each.get("member") and str(each["member"]),
                str(each.get("name", "")),
                tuple(map(int, each.get("stamp") or ())),
                float(each.get("time", 0)),
                None if each.get("grade") is None else int(each["grade"]),
            )
            for each in entries
        ]
    return []


def _update(path: Path, change: Callable[[list[Choice]], Iterable[Choice | None]]) -> None:
    def edit(data: dict[str, Any]) -> dict[str, Any]:
        openings = filter(None, change(_decoded(data.get("opened"))))
        return data | {"opened": [each._asdict() for each in openings][:MAX_OPENINGS]}

    history_file(path).update(edit)


def note_opening(path: Path, lookup: "Lookup", query: str, address: Address, name: str) -> None:
    name = name if address.member else ""  # A file's own name would outlive its renaming.
    opening = Choice(query.strip(), str(address.path), address.member, name, (), time.time())
    if found := opening.followed(lookup):
        _update(path, lambda earlier: [found, *earlier])


def follow_index(path: Path, lookup: "Lookup", keep_history: bool) -> None:
    """Follows the files that have moved, and forgets those that have left the index."""
    with suppress(UserFileError):  # It is tried again at the next change.
        if not keep_history:
            erase(path)
        elif any(c != c.followed(lookup) for c in read_choices(history_file(path), "opened")):
            _update(path, lambda openings: (each.followed(lookup) for each in openings))


def erase(path: Path) -> None:
    if path.exists():
        with changing(path):
            path.unlink(missing_ok=True)
