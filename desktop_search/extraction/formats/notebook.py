"""Jupyter notebooks: each cell's source and its text output."""

import json
from collections.abc import Iterator
from typing import Any

from desktop_search.common.documents import Kind
from desktop_search.extraction.charsets import decode
from desktop_search.extraction.formats import html
from desktop_search.extraction.formats.markdown import first_heading
from desktop_search.extraction.formats.markdown_text import shown_text
from desktop_search.extraction.formats.plain import without_base64
from desktop_search.extraction.source import Item, Source
from desktop_search.extraction.stretches import unmarked
from desktop_search.extraction.text import TextBuilder


def read(source: Source) -> Iterator[Item]:
    notebook = json.loads(decode(source.data()))
    # Before version 4, cells were grouped in worksheets.
    cells = [cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]]
    title = notebook.get("metadata", {}).get("title")
    with TextBuilder() as text:
        for number, cell in enumerate(cells, 1):
            text.locate(f"cell {number}")
            typed = _joined(cell.get("source") or cell.get("input"))
            if cell.get("cell_type") == "markdown":
                typed = shown_text(typed)
                title = title or first_heading(*unmarked(typed))
            text.add(typed)
            for output in cell.get("outputs", ()):
                text.add(_shown(output))
    yield text.document(Kind.TEXT, title)


def _shown(output: Any) -> str:
    forms = output.get("data", {})
    words = forms.get("text/markdown") or forms.get("text/plain")
    words = _joined(words or output.get("text") or output.get("evalue"))
    # In place of a styled table or a figure, the plain form has only "<Some object>".
    if forms and (not words or (words.startswith("<") and words.endswith(">"))):
        return html.parse(_joined(forms.get("text/html"))).text
    return words


def _joined(lines: Any) -> str:
    return without_base64("".join(lines or ()))
