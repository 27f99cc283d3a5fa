"""PDF: pages, annotations, form values, bookmarks, attachments, and OCR for scanned pages."""

import ctypes
import io
import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from desktop_search.common.documents import Kind
from desktop_search.extraction.ocr.recogniser import Recogniser
from desktop_search.extraction.pdf_layout import page_text
from desktop_search.extraction.pdf_scans import with_recognised_text
from desktop_search.extraction.pdf_title import title_on
from desktop_search.extraction.pdf_unmapped import legible_part
from desktop_search.extraction.source import Item, Member, Source, encrypted
from desktop_search.extraction.text import END_MISSING, TextBuilder, real_title
from desktop_search.extraction.typesetting import whole_words


def read(source: Source) -> Iterator[Item]:
    try:
        pdf = pdfium.PdfDocument(source.head if source.whole is None else source.stream())
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise encrypted() from None
        raise
    with closing(pdf):
        text, recogniser = TextBuilder(), Recogniser(source)
        pinned: list[int] = []
        with text:
            _add_pages(pdf, text, recogniser, pinned)
        if not text.message and not _is_complete(source):
            text.message = END_MISSING
        if pdf.get_formtype() == raw.FORMTYPE_XFA_FULL:
            text.message = "It is an XFA form, whose text is not read. Print it to a new PDF."
        title, author = (
            _string(partial(raw.FPDF_GetMetaText, pdf, key)) for key in (b"Title", b"Author")
        )
        title = real_title(title) or _title_on_first_page(pdf) or ""
        yield recogniser.report(text.document(Kind.PDF, title, author))
        yield from _attachments(pdf, pinned)


def _title_on_first_page(pdf: Any) -> str | None:
    with suppress(pdfium.PdfiumError), closing(pdf[0]) as page:
        return title_on(page)
    return None


def _is_complete(source: Source) -> bool:
    start = max(0, source.size() - 4096)
    stream = source.stream()
    stream.seek(start)
    return b"%%EOF" in stream.read()


def _add_pages(pdf: Any, text: TextBuilder, recogniser: Recogniser, pinned: list[int]) -> None:
    """Add every page's text, and list in `pinned` the pages with an attachment annotation."""
    form = None
    if pdf.get_formtype() != raw.FORMTYPE_NONE:
        # Made directly, because the library's own helper logs a warning for XFA forms.
        settings = raw.FPDF_FORMFILLINFO(version=2)
        form = raw.FPDFDOC_InitFormFillEnvironment(pdf, settings)
    bookmarks = _bookmarks(pdf)
    try:
        for index in range(len(pdf)):
            text.locate(f"page {index + 1}")
            try:
                with closing(pdf[index]) as page:
                    words = _page_text(page, index, recogniser)
                    text.add(words)
                    for note in dict.fromkeys(_annotation_texts(page, form)):
                        text.add(note)
                    text.add_links(_link_addresses(pdf, page))
                    if any(kind == raw.FPDF_ANNOT_FILEATTACHMENT for kind, _ in _annotations(page)):
                        pinned.append(index)
            except pdfium.PdfiumError:
                text.message = f"Page {index + 1} is damaged and was left out."
                continue
            if titles := bookmarks.get(index):
                on_page = "".join(words.casefold().split())
                for title in titles:
                    if "".join(title.casefold().split()) not in on_page:
                        text.add(title)
    finally:
        if form:
            raw.FPDFDOC_ExitFormFillEnvironment(form)


def _bookmarks(pdf: Any) -> dict[int, list[str]]:
    by_page: dict[int, list[str]] = {}
    for bookmark in pdf.get_toc():
        target = bookmark.get_dest()
        title = _string(partial(raw.FPDFBookmark_GetTitle, bookmark))
        by_page.setdefault((target and target.get_index()) or 0, []).append(title)
    return by_page


def _page_text(page: Any, index: int, recogniser: Recogniser) -> str:
    with closing(page.get_textpage()) as layer:
        legible = legible_part(layer)
        words = page_text(layer, page.get_width()) if legible is None else legible
    words = with_recognised_text(page, index, words, recogniser, unmapped=legible is not None)
    return whole_words(words)


def _string(call: Callable[[Any, int], int]) -> str:
    """PDFium gives a string's length on a first call, and its UTF-16 on a second."""
    size = call(None, 0)
    if size <= 2:
        return ""
    buffer = (ctypes.c_ushort * (size // 2 + 1))()
    call(buffer, size)
    return bytes(buffer)[: size - 2].decode("utf-16-le", "replace")


def _annotations(page: Any) -> Iterator[tuple[int, Any]]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if annotation := raw.FPDFPage_GetAnnot(page, index):
            try:
                yield raw.FPDFAnnot_GetSubtype(annotation), annotation
            finally:
                raw.FPDFPage_CloseAnnot(annotation)


def _annotation_texts(page: Any, form: Any) -> Iterator[str]:
    buttons = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
    for subtype, annotation in _annotations(page):
        if subtype == raw.FPDF_ANNOT_LINK:
            continue  # Its description repeats the words that it covers.
        if subtype != raw.FPDF_ANNOT_WIDGET:
            yield _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
        elif not form or (kind := raw.FPDFAnnot_GetFormFieldType(form, annotation)) < 0:
            yield _string(partial(raw.FPDFAnnot_GetStringValue, annotation, b"V"))
        elif kind not in buttons:
            yield _string(partial(raw.FPDFAnnot_GetFormFieldValue, form, annotation))
            # A list's value is a code; what the person chose is its label.
            for index in range(raw.FPDFAnnot_GetOptionCount(form, annotation)):
                if raw.FPDFAnnot_IsOptionSelected(form, annotation, index):
                    yield _string(partial(raw.FPDFAnnot_GetOptionLabel, form, annotation, index))


def _link_addresses(pdf: Any, page: Any) -> Iterator[str]:
    for _, annotation in _annotations(page):
        action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(annotation))
        if size := raw.FPDFAction_GetURIPath(pdf, action, None, 0):
            buffer = ctypes.create_string_buffer(size)
            raw.FPDFAction_GetURIPath(pdf, action, buffer, size)
            yield buffer.value.decode(errors="replace")


def _attachments(pdf: Any, pinned: list[int]) -> Iterator[Member]:
    for index in range(pdf.count_attachments()):
        yield _member(pdf.get_attachment(index))
    for index in pinned:
        with closing(pdf[index]) as page:
            for subtype, annotation in _annotations(page):
                if subtype == raw.FPDF_ANNOT_FILEATTACHMENT and (
                    handle := raw.FPDFAnnot_GetFileAttachment(annotation)
                ):
                    yield _member(pdfium.PdfAttachment(handle, pdf))


def _member(attachment: Any) -> Member:
    name = re.split(r"[/\\]", _string(partial(raw.FPDFAttachment_GetName, attachment)))[-1]
    return Member(name, name or "attachment", lambda: io.BytesIO(bytes(attachment.get_data())))
