"""Jupyter notebooks: each cell's source and its text output."""

import json
from collections.abc import Iterator
from typing import Any

from desktop_search.extraction.decoding import decode
from desktop_search.extraction.document import Kind
from desktop_search.extraction.formats.markdown import first_heading
from desktop_search.extraction.formats.plain import without_base64
from desktop_search.extraction.source import Item, Source
from desktop_search.extraction.text import Text


def read(source: Source) -> Iterator[Item]:
    notebook = json.loads(decode(source.data()))
    # Before version 4, cells were grouped in worksheets.
    cells = [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]
    title = notebook.get("metadata", {}).get("title")
    text = Text()
    with text:
        for number, cell in enumerate(cells, 1):
            text.locate(f"cell {number}")
            typed = _joined(cell.get("source") or cell.get("input"))
            text.add(typed)
            if cell.get("cell_type") == "markdown":
                title = title or first_heading(typed)
            for output in cell.get("outputs", ()):
                shown = output.get("data", {})
                words = shown.get("text/markdown") or shown.get("text/plain")
                text.add(_joined(words or output.get("text") or output.get("evalue")))
    yield text.document(Kind.TEXT, title)


def _joined(lines: Any) -> str:
    return without_base64("".join(lines or ()))
