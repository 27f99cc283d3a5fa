"""Which stored documents today's readers would read differently. It imports no reader.

When a release changes what a reader yields, add a function for it to `_CHANGES`.
"""

import re

from desktop_search.common.documents import (
    GOOGLE_DRIVE_STUBS,
    KINDS,
    Kind,
    Reason,
    extension_of,
    kind_by_name,
)

_NEW_FORMATS = frozenset(
    """pst ost tnef pages numbers key iwa apxl one enex xlsb vsdx vsdm vstx vstm 7z cb7
    jpg jpeg jpe jfif png tif tiff webp heic heif hif avif dng cr2 nef arw pef
    mp3 mp2 aac m4a m4b m4r flac wav ogg oga opus spx wma aif aiff aifc
    mp4 m4v mov 3gp wmv asf mkv mka webm avi ogv""".split()  # noqa: SIM905
)
_IMPROVED_FORMATS = frozenset(
    """rtf md markdown tex ltx bib bbl srt vtt sbv ics ical vcs vcf vcard msf
    xls xlt xlsx xlsm xltx xltm ods ots fods""".split()  # noqa: SIM905
)
_WITH_DEFAULT_PASSWORD = frozenset(
    "xls xlt xlsx xlsm xltx xltm ppt pps pptx pptm ppsx ppsm potx".split()  # noqa: SIM905
)
_ONCE_MISREAD = frozenset("rar xps oxps pub vsd wpd hwp chm mobi azw azw3 djvu djv".split())  # noqa: SIM905
_READ_BY_OCR = ("", *"png jpg jpeg jpe jfif tif tiff gif webp bmp avif".split())  # noqa: SIM905
_UNNAMED_OBJECT = re.compile(r"object|Object \d+|oleObject\d+\.bin")
_KNOWN_NAMES = frozenset({*KINDS, "", "pub"})
_NEW_IN_2 = frozenset(f"webarchive webloc p7m {GOOGLE_DRIVE_STUBS}".split())
_IMPROVED_IN_2 = frozenset(
    """md markdown json jsonl ndjson xml ipynb epub enex one rtf doc dot docx docm dotx dotm xlsx
    xlsm xltx xltm pptx pptm ppsx ppsm potx odt ott fodt ods ots fods odp otp fodp
    odg""".split()  # noqa: SIM905
)


def _changed_in_1(name: str, kind: str, reason: str | None) -> bool:
    extension = extension_of(name)
    if extension in _NEW_FORMATS or name.lower() == "winmail.dat":
        # A .key that was read as text is a private key or a licence, not a Keynote file.
        return not (extension == "key" and kind == Kind.TEXT)
    if extension in _ONCE_MISREAD:
        return reason != Reason.UNSUPPORTED and (extension, kind) != ("pub", Kind.TEXT)
    if kind == Kind.TEXT and kind_by_name(name) in (Kind.AUDIO, Kind.VIDEO):
        return extension != "mts"  # That is TypeScript.
    if kind == Kind.MAIL:
        return reason != Reason.UNSUPPORTED
    if reason == Reason.ENCRYPTED:
        return extension in _WITH_DEFAULT_PASSWORD
    if _UNNAMED_OBJECT.fullmatch(name):
        return True
    if kind == Kind.PDF:
        return reason in (None, Reason.EMPTY, Reason.NEEDS_OCR)
    return extension in _IMPROVED_FORMATS and (reason is None or extension == "msf")


def _changed_in_2(name: str, kind: str, reason: str | None) -> bool:
    extension = extension_of(name)
    if kind == Kind.IMAGE:
        return extension in _READ_BY_OCR and reason != Reason.EMPTY
    if reason == Reason.EMPTY and extension in ("docx", "docm"):
        return True  # It may hold only a pasted scan.
    if kind == Kind.MAIL:
        return reason != Reason.UNSUPPORTED
    if extension in _NEW_IN_2:
        return True
    if reason is None and kind == Kind.TEXT and extension not in _KNOWN_NAMES:
        return True  # It may be JSON.
    return reason is None and (kind in (Kind.PDF, Kind.WEB) or extension in _IMPROVED_IN_2)


_CHANGES = (_changed_in_1, _changed_in_2)
REVISION = len(_CHANGES)
"""Stored with each file that is read. Release 0.1.0 stored none, which counts as 0."""
OUTDATED = -1
"""As a file's revision, it has the file read again. Its text stays until that succeeds."""


def is_outdated(revision: int, name: str, kind: str, reason: str | None) -> bool:
    """Whether a document stored at `revision`, a file or a member, needs its file read again."""
    return revision == OUTDATED or any(
        changed(name, kind, reason) for changed in _CHANGES[revision:]
    )
