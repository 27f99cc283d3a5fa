"""The kinds of score part. A weight, a setting, a slider and labels follow from each entry.

A kind with `fields` needs nothing more. Another needs a method in `search/features.py` that
gathers its feature.
"""

from dataclasses import dataclass
from enum import StrEnum


class PartKind(StrEnum):
    CONTENT = "content"
    NAME = "name"
    TITLE = "title"
    FOLDER = "folder"
    PEOPLE = "people"
    LABEL = "label"
    COVERAGE = "coverage"
    PROXIMITY = "proximity"
    RECENCY = "recency"
    MEANING = "meaning"


@dataclass(frozen=True, slots=True)
class KindInfo:
    default_weight: float
    title: str
    """Names its slider and its setting."""
    hint: str
    short: str
    """Labels its section of the score bar."""
    place: str = ""
    """Where a word stands, to follow "in the" or "in its"."""
    fields: tuple[str, ...] = ()
    """The members of `analysis.keys.Field` that a query's words are looked up in."""
    length_column: str = ""
    """The index's column that gives its length. Without one, a word counts once."""


EXTRAS = {
    PartKind.NAME: KindInfo(
        3.0, "Name", "The word is in its own name.", "name", "name", ("NAME",), "name_length"
    ),
    PartKind.TITLE: KindInfo(
        1.0, "Title", "The word is in the title or the subject.", "title",
        "title", ("TITLE",), "title_length",
    ),
    PartKind.FOLDER: KindInfo(
        2.5, "Folder name", "The word is in a folder above it.", "folder",
        "folder name", ("FOLDER",),
    ),
    PartKind.PEOPLE: KindInfo(
        3.0, "People", "The word is in the author or a recipient.", "people",
        "author or recipients", ("AUTHOR", "RECIPIENTS"),
    ),
    PartKind.LABEL: KindInfo(
        2.0, "Mail label", "The word is in one of a message's labels.", "label",
        "mail label", ("LABEL",),
    ),
    PartKind.COVERAGE: KindInfo(
        0.5, "Words found", "Each word that it has anywhere counts, as does having them all.",
        "found",
    ),
    PartKind.PROXIMITY: KindInfo(
        2.0, "Words together", "The words stand close together.", "close", length_column="length"
    ),
    PartKind.RECENCY: KindInfo(
        0.0, "Recent files", "The file is new, or was changed lately.", "recent"
    ),
    PartKind.MEANING: KindInfo(
        4.0, "Meaning", "A passage is close in meaning to the search.", "meaning"
    ),
}  # fmt: skip
PART_KINDS = {PartKind.CONTENT: KindInfo(1.0, "", "", "", "text", ("CONTENT",), "length")} | EXTRAS
