"""Tells which pages of a PDF need OCR, and renders them for it."""

import math
from contextlib import closing
from typing import Any

import pypdfium2.raw as raw

from desktop_search.extraction import limits
from desktop_search.extraction.ocr.recogniser import Recogniser

_DPI = 250
_OUTLINED_TEXT_SHAPES = 200
_PICTURED_SHARE = 0.1
"""Of a page with typed lines. Pictures that cover less are logos and ornaments."""
_STAMP_CHARACTERS = 1000
"""More typed text than this on a page-sized picture makes it a background, or a scan with OCR."""


def with_recognised_text(
    page: Any, index: int, typed: str, recogniser: Recogniser, *, unmapped: bool
) -> str:
    """The typed text and what OCR reads beside it. `unmapped` glyphs are read as pictures."""
    if unmapped:
        cause = "A font in it does not say which letters it draws"
    elif _has_pictured_text(page, len(typed.strip())):
        cause = "It holds a picture" if typed.strip() else "It is a scan"
    else:
        return typed
    if not recogniser.ready(cause):
        return typed
    if not unmapped:
        for item in page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
            raw.FPDFTextObj_SetTextRenderMode(item, raw.FPDF_TEXTRENDERMODE_INVISIBLE)
    scale = min(_DPI / 72, math.sqrt(limits.OCR_PAGE_PIXELS / math.prod(page.get_size())))
    with closing(page.render(scale=scale, grayscale=True, draw_annots=False)) as bitmap:
        picture = bitmap.to_pil()
        if typed.strip() and not unmapped and not recogniser.sees_text(picture):
            return typed
        seen = recogniser.text(picture, index)
    first, second = (seen, typed) if unmapped else (typed, seen)
    flat = " ".join(first.split())
    added = [line for line in second.splitlines() if " ".join(line.split()) not in flat]
    return "\n".join([first, *added])


def _has_pictured_text(page: Any, typed: int) -> bool:
    """Whether the page's pictures may hold text. `typed` counts its typed characters."""
    kinds = [raw.FPDF_PAGEOBJ_IMAGE] if typed else [raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_PATH]
    items = list(page.get_objects(kinds))
    pictures = [item for item in items if item.type == raw.FPDF_PAGEOBJ_IMAGE]
    if not typed:
        return bool(pictures) or len(items) > _OUTLINED_TEXT_SHAPES
    share = sum(map(_area, pictures)) / math.prod(page.get_size())
    if share < _PICTURED_SHARE or (share > 0.9 and typed > _STAMP_CHARACTERS):
        return False
    # Invisible text is what an earlier OCR leaves.
    return all(
        raw.FPDFTextObj_GetTextRenderMode(item) != raw.FPDF_TEXTRENDERMODE_INVISIBLE
        for item in page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
    )


def _area(item: Any) -> float:
    """On the page. Inside a form, an object's bounds are in that form's units."""
    left, bottom, right, top = item.get_bounds()
    area = (right - left) * (top - bottom)
    while item := item.container:
        matrix = item.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
    return float(area)
