"""The kinds of score part. A weight, a setting and a slider follow from each entry of `EXTRAS`."""

from enum import StrEnum
from typing import NamedTuple


class PartKind(StrEnum):
    CONTENT = "content"
    NAME = "name"
    TITLE = "title"
    FOLDER = "folder"
    PEOPLE = "people"
    LABEL = "label"
    QUOTED = "quoted"
    COVERAGE = "coverage"
    PROXIMITY = "proximity"
    RECENCY = "recency"
    MEANING = "meaning"
    CUE = "cue"
    BULK = "bulk"
    HISTORY = "history"


class Extra(NamedTuple):
    default_weight: float
    title: str
    hint: str


_WORTH = "counts as this many mentions in the text."
EXTRAS = {
    PartKind.NAME: Extra(10.0, "Name", f"A word in the file's name {_WORTH}"),
    PartKind.TITLE: Extra(3.0, "Title", f"A word in the title or the subject {_WORTH}"),
    PartKind.FOLDER: Extra(10.0, "Folder name", f"A word in a folder above the file {_WORTH}"),
    PartKind.PEOPLE: Extra(10.0, "People", f"A word in the author's or sender's name {_WORTH}"),
    PartKind.LABEL: Extra(5.0, "Mail label", f"A word in one of a message's labels {_WORTH}"),
    PartKind.QUOTED: Extra(0.1, "Quoted mail", f"A word in a quote or a signature {_WORTH}"),
    PartKind.COVERAGE: Extra(0.5, "Words found", "The least that a word earns, in any file."),
    PartKind.PROXIMITY: Extra(2.0, "Words together", "The words stand close together."),
    PartKind.RECENCY: Extra(0.1, "Recent files", "The share that a new file adds to its points."),
    PartKind.MEANING: Extra(0.6, "Meaning", "A passage is close in meaning to the search."),
    PartKind.CUE: Extra(
        2.0, "Time, type, sender", "The share added for fitting “pdf” or “latest”."
    ),
    PartKind.BULK: Extra(1.0, "Bulk mail", "A newsletter's points are divided by 1 plus this."),
    PartKind.HISTORY: Extra(
        1.0, "Opened or marked", "The share added for a good mark. Opening adds half."
    ),
}
