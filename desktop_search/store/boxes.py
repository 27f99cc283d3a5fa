"""How the boxes of the words that OCR read are stored: a line for each page."""

import json

from desktop_search.common.documents import WordBox
from desktop_search.store.compression import compress, decompress

_STEPS = 4000  # across a picture


def encode_boxes(pages: dict[int, list[WordBox]] | None) -> bytes | None:
    lines = []
    for page, words in (pages or {}).items():
        rounded = [[text, *(round(edge * _STEPS) for edge in edges)] for text, *edges in words]
        lines.append(f"{page} {json.dumps(rounded)}")
    return compress("\n".join(lines).encode()) if lines else None


def decode_boxes(blob: bytes | None, page: int) -> list[WordBox]:
    """Only this page's line is parsed, since a scanned book has hundreds."""
    for line in decompress(blob).splitlines() if blob else ():
        if line.startswith(b"%d " % page):
            words = json.loads(line.partition(b" ")[2])
            return [WordBox(text, *(edge / _STEPS for edge in edges)) for text, *edges in words]
    return []
