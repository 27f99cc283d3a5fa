"""The title on a PDF's first page, where its type makes that plain."""

import re
from contextlib import closing
from statistics import median
from typing import Any

import pypdfium2.raw as raw

from desktop_search.extraction.pdf_layout import page_text, with_surrogates
from desktop_search.extraction.pdf_ligatures import font_size, with_ligatures
from desktop_search.extraction.pdf_unmapped import legible_part
from desktop_search.extraction.typesetting import whole_words

_LINE = re.compile(r"\w[^\r\n]*\w")
_TITLE = re.compile(r"(?=.*[^\W\d]{3}).{4,200}")
_MAX_LINES = 200
_LEAST_RATIO = 1.3  # to the size of the page's usual type
_LOWEST = 0.4  # as a share of the page's height


def title_on(page: Any) -> str | None:
    """The lines in the largest type, if they stand together, high up, and well above the rest."""
    with closing(page.get_textpage()) as layer:
        if legible_part(layer) is not None:
            return None
        text = with_ligatures(layer, with_surrogates(layer.get_text_range()))
        lines = list(_LINE.finditer(text))[:_MAX_LINES]
        # A line's first letter may be a drop capital, so its last one is measured.
        ends = [raw.FPDFText_GetCharIndexFromTextIndex(layer, line.end() - 1) for line in lines]
        sizes = [font_size(layer, index) if index >= 0 else 0 for index in ends]
        least = 0.95 * max(sizes, default=0)
        large = [number for number, size in enumerate(sizes) if size >= least]
        others = [size for size in sizes if 0 < size < least]
        if not others or max(sizes) < _LEAST_RATIO * median(others):
            return None
        is_high = layer.get_charbox(ends[large[0]])[1] > _LOWEST * page.get_height()
        if not is_high or large[-1] - large[0] >= len(large):
            return None
        title = whole_words(text[lines[large[0]].start() : lines[large[-1]].end() + 1])
        title = " ".join(title.split())
        if re.search(r"\b\w \w \w\b", title):  # Letter spacing, which the page's text has closed.
            whole = page_text(layer, page.get_width())
            spaced = re.search(r"\s*".join(map(re.escape, title[:200].split())), whole)
            title = " ".join(spaced[0].split()) if spaced else ""
    return title if _TITLE.fullmatch(title) else None
