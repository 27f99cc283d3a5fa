"""The columns of the table, and the order that each sorts by."""

from dataclasses import dataclass
from enum import IntEnum

from PySide6.QtGui import QFontMetrics

from desktop_search.search.request import Sort


class Column(IntEnum):
    RANK = 0
    NAME = 1
    FOLDER = 2
    SENDER = 3
    DATE = 4
    SIZE = 5
    SCORE = 6


@dataclass(frozen=True, slots=True)
class Order:
    column: Column
    usual: str
    """Names the order in the Sort menu."""
    reversed: str
    descends: bool
    """Whether the usual order has the highest value first."""


ORDERS = {
    Sort.BEST: Order(Column.SCORE, "Best match", "Worst match", True),
    Sort.NEWEST: Order(Column.DATE, "Newest", "Oldest", True),
    Sort.NAME: Order(Column.NAME, "Name", "Name, from Z", False),
    Sort.FOLDER: Order(Column.FOLDER, "Folder", "Folder, from Z", False),
    Sort.SENDER: Order(Column.SENDER, "Sender or author", "Sender or author, from Z", False),
    Sort.SIZE: Order(Column.SIZE, "Largest", "Smallest", True),
}
NUMERIC = (Column.RANK, Column.SIZE, Column.SCORE)
_SAMPLES = {
    Column.RANK: "0,000",
    Column.DATE: "30 May 2000",
    Column.SIZE: "000 bytes",
    Column.SCORE: "Score 00",
}
_SHARES = {Column.NAME: 5.6, Column.FOLDER: 3.5, Column.SENDER: 2.9}
_OPTIONAL = (Column.SIZE, Column.SENDER, Column.SCORE, Column.FOLDER)
"""A narrow table drops these, in this order."""
_MIN_SHARE = 2.1
"""In lines of text, for each unit of share."""


def column_widths(
    room: int, metrics: QFontMetrics, wanted: set[Column], sorted_by: int
) -> dict[Column, int]:
    """Numbers and dates get what they need, and names share the rest."""
    unit = metrics.height()
    widths = {
        c: metrics.horizontalAdvance(text) + unit * 3 // 4
        for c, text in _SAMPLES.items()
        if c in wanted
    }
    shares = {column: share for column, share in _SHARES.items() if column in wanted}
    each = (room - sum(widths.values())) / sum(shares.values())
    optional = [column for column in _OPTIONAL if column in wanted and column != sorted_by]
    if each < _MIN_SHARE * unit and optional:
        return column_widths(room, metrics, wanted - {optional[0]}, sorted_by)
    return widths | {column: int(share * each) for column, share in shares.items()}
