"""The tesseract program, which reads the scripts that the built-in models lack."""

import io
import os
import shutil
import subprocess
from collections.abc import Iterable
from itertools import groupby
from statistics import fmean
from typing import TYPE_CHECKING

from desktop_search.common.documents import Reason
from desktop_search.common.process import run_for
from desktop_search.common.system.current import system
from desktop_search.extraction import limits
from desktop_search.extraction.ocr.page_text import PageText, word_box
from desktop_search.extraction.source import RefusedError

if TYPE_CHECKING:
    from PIL.Image import Image

# The code of any other language in the `languages` setting is its first three letters.
_CODES = {
    "armenian": "hye", "basque": "eus", "czech": "ces", "dutch": "nld", "esperanto": "epo",
    "french": "fra", "german": "deu", "greek": "ell", "irish": "gle", "persian": "fas",
    "romanian": "ron", "serbian": "srp",
}  # fmt: skip
_LISTING_SECONDS = 5
_MAX_SIDE = 32_767
_LEGIBLE = 65  # of 100


def codes(languages: Iterable[str]) -> tuple[str, ...]:
    return tuple(_CODES.get(name, name[:3]) for name in languages)


def _program() -> str | None:
    program = shutil.which("tesseract") or shutil.which("tesseract", path=system.tesseract_folders)
    # Windows looks in the current folder first, where anything may have been downloaded.
    return program if program and os.path.isabs(program) else None


def is_installed() -> bool:
    return _program() is not None


def installed_languages() -> list[str]:
    """Empty if tesseract is not installed, or does not work."""
    try:
        return _run(["--list-langs"], _LISTING_SECONDS).splitlines()[1:]
    except RefusedError:
        return []


def _run(arguments: list[str], seconds: int, image: bytes = b"") -> str:
    failure = RefusedError(Reason.DAMAGED, "Tesseract could not read a scanned page.")
    if (program := _program()) is None:
        raise failure
    try:
        environment = os.environ | {"OMP_THREAD_LIMIT": "1"}
        output = run_for(seconds, [program, *arguments], image, environment)
    except subprocess.TimeoutExpired:
        raise RefusedError(
            Reason.TIMEOUT, f"Recognising a page took over {seconds} seconds."
        ) from None
    except (subprocess.CalledProcessError, OSError):
        raise failure from None
    return output.decode(errors="replace")


def read_page(picture: "Image", languages: Iterable[str]) -> PageText:
    """Doubtful lines are left out: tesseract reads any script as the one that it is given."""
    picture, png = picture.convert("L"), io.BytesIO()
    picture.thumbnail((_MAX_SIDE, _MAX_SIDE))
    picture.save(png, "PNG", compress_level=1)
    options = ["--psm", "1", "-l", "+".join(languages), "-c", "tessedit_create_tsv=1"]
    output = _run(["-", "-", *options], limits.OCR_PAGE_SECONDS, png.getvalue())
    # The columns: level, page, block, paragraph, line, word, x, y, width, height, confidence, text.
    table = [row.split("\t") for row in output.splitlines()[1:]]
    found = [row for row in table if len(row) == 12 and row[11].strip()]
    lines = [list(line) for _, line in groupby(found, key=lambda row: row[:5])]
    kept = [line for line in lines if fmean(float(row[10]) for row in line) >= _LEGIBLE]
    words = []
    for row in (row for line in kept for row in line):
        x, y, width, height = map(int, row[6:10])
        corners = complex(x, y), complex(x + width, y + height)
        words.append(word_box(row[11], corners, picture.size))
    if 2 * len(words) < len(found):
        return PageText(has_unread=True)
    return PageText("\n".join(" ".join(row[11] for row in line) for line in kept), words)
