"""Chooses the engine for each page of a document, and says why a page was not read."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from desktop_search.common.documents import Document, Reason, WordBox
from desktop_search.common.system.current import system
from desktop_search.extraction.ocr import installation, tesseract
from desktop_search.extraction.ocr.page_text import PageText
from desktop_search.extraction.source import RefusedError, Source

if TYPE_CHECKING:
    from PIL.Image import Image


def engines(languages: Iterable[str]) -> list[str]:
    """What can read now: "models", and those of these languages that tesseract has data for."""
    installed = tesseract.installed_languages()
    return ["models"] * installation.has_models() + [x for x in languages if x in installed]


class Recogniser:
    """Reads the pictures of one document."""

    def __init__(self, source: Source) -> None:
        self._options = source.options
        self._runs = source.options.ocr and source.place[:-1] not in source.options.recognised
        self._problem: RefusedError | None = None
        self._boxes: dict[int, list[WordBox]] = {}

    def ready(self, cause: str) -> bool:
        """Call this for a picture that may hold text. If OCR cannot run now, it records why."""
        if not self._runs:
            message = f"{cause}, and OCR has not read it yet."
            if not (installation.has_models() or tesseract.is_installed()):
                message = f"{cause}. {installation.ADVICE}"
            self._problem = RefusedError(Reason.NEEDS_OCR, message)
        return self._runs

    def sees_text(self, picture: "Image") -> bool:
        """The quick look. It needs the models: without them, any picture may hold text."""
        if not installation.has_models():
            return True
        from desktop_search.extraction.ocr.lines import has_text

        self._options.on_progress()
        with suppress(RefusedError):  # Reading it then reports the cause.
            return has_text(picture)
        return True

    def text(self, picture: "Image", page: int) -> str:
        """The words in an RGB or greyscale picture. Pages count from 0."""
        try:
            read = self._read(picture)
        except RefusedError as problem:
            self._problem = problem
            return ""
        finally:
            self._options.on_progress()
        if read.has_unread:
            self._problem = RefusedError(Reason.NEEDS_OCR, self._advice())
        if read.words:
            self._boxes[page] = list(read.words)
        return read.text

    def report(self, document: Document) -> Document:
        """The document with its word boxes, and with a reason or message if a page was not read."""
        document = replace(document, boxes=self._boxes or None)
        if self._problem is None:
            return document
        reason = self._problem.reason
        keep = reason is Reason.NEEDS_OCR or not document.text
        return replace(document, reason=reason if keep else None, message=str(self._problem))

    def _read(self, picture: "Image") -> PageText:
        """Where the models leave lines unread, tesseract reads too, and the longer text is kept."""
        if not installation.has_models():
            return self._read_with_tesseract(picture)
        from desktop_search.extraction.ocr.page import read_page

        read = read_page(picture, self._options.on_progress)
        if read.has_unread and set(self._languages) - {"eng"}:
            return max(read, self._read_with_tesseract(picture), key=lambda each: len(each.text))
        return read

    def _read_with_tesseract(self, picture: "Image") -> PageText:
        if not self._languages:
            return PageText(has_unread=True)
        return tesseract.read_page(picture, self._languages)

    @cached_property
    def _languages(self) -> list[str]:
        installed = tesseract.installed_languages()
        return [code for code in self._options.ocr_languages if code in installed]

    def _advice(self) -> str:
        missing = [code for code in self._options.ocr_languages if code not in self._languages]
        if not tesseract.is_installed():
            step = (
                f"install tesseract ({system.tesseract_installation}) with its data for that"
                " language, and choose the language in the settings"
            )
        elif missing:
            step = f"install tesseract's data for the language (missing: {', '.join(missing)})"
        else:
            step = "install tesseract's data for that language, and choose it in the settings"
        cause = "If it is in Vietnamese or in another script"
        return f"Some of its text could not be recognised. {cause}, {step}."
