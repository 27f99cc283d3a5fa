"""Optical character recognition, through the tesseract program."""

import io
import os
import shutil
import subprocess
from dataclasses import replace
from typing import TYPE_CHECKING

from desktop_search.common.documents import Document, Reason
from desktop_search.common.process import run_for
from desktop_search.common.system.current import system
from desktop_search.extraction import limits
from desktop_search.extraction.source import Options, RefusedError

if TYPE_CHECKING:
    from PIL.Image import Image

_SCAN = "It is a scan"
_PNG_MODES = ("1", "L", "LA", "I;16", "P", "RGB", "RGBA")


def _program() -> str | None:
    program = shutil.which("tesseract") or shutil.which("tesseract", path=system.tesseract_folders)
    # Windows looks in the current folder first, where anything may have been downloaded.
    return program if program and os.path.isabs(program) else None


def available() -> bool:
    """Whether tesseract is installed at this moment."""
    return _program() is not None


def _waiting_message(cause: str = _SCAN) -> str:
    if available():
        return f"{cause}, and its text has not been recognised yet."
    return f"{cause}. Install tesseract ({system.tesseract_installation}) and it will be read."


def _run(arguments: list[str], image: bytes = b"") -> str:
    program = _program()
    if program is None:
        raise RefusedError(Reason.NEEDS_OCR, _waiting_message())
    try:
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        output = run_for(limits.OCR_PAGE_SECONDS, [program, *arguments], image, environment)
    except subprocess.TimeoutExpired:
        raise RefusedError(
            Reason.TIMEOUT, f"Recognising a page took over {limits.OCR_PAGE_SECONDS} seconds."
        ) from None
    except subprocess.CalledProcessError:
        raise RefusedError(Reason.DAMAGED, "Tesseract could not read a scanned page.") from None
    return output.decode(errors="replace")


class Recogniser:
    """Reads the scanned pages of one document, and records why any was not read."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._languages: list[str] | None = None
        self._problem: RefusedError | None = None
        self._message: str | None = None

    def ready(self, cause: str = _SCAN) -> bool:
        """Call this for a scanned page. It says whether OCR can run now, and records why not."""
        if self._languages is None:
            self._languages = []
            try:
                self._languages = self._usable_languages(cause)
            except RefusedError as problem:
                self._problem = problem
        return bool(self._languages)

    def _usable_languages(self, cause: str) -> list[str]:
        if not self._options.ocr or not available():
            raise RefusedError(Reason.NEEDS_OCR, _waiting_message(cause))
        installed = _run(["--list-langs"]).splitlines()
        wanted = self._options.ocr_languages or ("eng",)
        if missing := [language for language in wanted if language not in installed]:
            self._message = f"Install tesseract's language data for {', '.join(missing)}."
            if len(missing) == len(wanted):
                raise RefusedError(Reason.NEEDS_OCR, self._message)
        return [language for language in wanted if language in installed]

    def text(self, image: "Image") -> str:
        """The words in an image."""
        png = io.BytesIO()
        image = image if image.mode in _PNG_MODES else image.convert("RGB")
        image.save(png, "PNG", compress_level=1, dpi=image.info.get("dpi"))
        languages = "+".join(self._languages or ())
        try:
            return _run(["stdin", "stdout", "--psm", "1", "-l", languages], png.getvalue())
        except RefusedError as problem:
            self._problem = problem
            return ""
        finally:
            if self._options.on_progress:
                self._options.on_progress()

    def report(self, document: Document) -> Document:
        """The document, with a reason or message if a scanned page was not read."""
        if self._problem is None:
            return replace(document, message=document.message or self._message)
        reason = self._problem.reason
        keep = reason is Reason.NEEDS_OCR or not document.text
        return replace(document, reason=reason if keep else None, message=str(self._problem))
