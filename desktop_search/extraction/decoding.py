"""Bytes to characters."""

import codecs

from chardet import EncodingEra
from chardet.pipeline.orchestrator import _run_pipeline_core
from chardet.registry import lookup_encoding


def encodings(*names: str) -> frozenset[str]:
    """UTF-8, ASCII, and those of these encodings that chardet knows, under its names for them."""
    return frozenset(filter(None, map(lookup_encoding, ("utf-8", "ascii", *names))))


# Left to choose from every encoding it knows, chardet takes short Western text for rare ones.
_COMMON = encodings(
    *("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258"),
    *("cp874", "cp866", "koi8-r", "iso8859-2", "mac-roman"),
    *("gb18030", "big5", "cp932", "cp949", "euc-jp", "iso-2022-jp"),
)


def encoding_of(data: bytes, candidates: frozenset[str] = _COMMON) -> str:
    # This is `chardet.detect` without its guess at the language, which is nine tenths of its
    # time on a typical file. The function is not public, so chardet's version is pinned.
    best, *_ = _run_pipeline_core(
        data, EncodingEra.ALL, len(data), include_encodings=candidates, no_match_encoding="utf-8"
    )
    return best.encoding or "utf-8"


def decode(data: bytes, candidates: frozenset[str] = _COMMON) -> str:
    return data.decode(encoding_of(data, candidates), "replace")


_CODE_PAGES = {
    1200: "utf-16-le",
    10000: "mac-roman",
    10007: "mac-cyrillic",
    20866: "koi8-r",
    21866: "koi8-u",
    28592: "iso8859-2",
    28595: "iso8859-5",
    28597: "iso8859-7",
    28599: "cp1254",
    28605: "iso8859-15",
    50220: "iso-2022-jp",
    51932: "euc-jp",
    51949: "cp949",
    54936: "gb18030",
}


def code_page(number: int) -> str:
    """The codec for a Windows code page number."""
    try:
        return codecs.lookup(_CODE_PAGES.get(number, f"cp{number}")).name
    except LookupError:
        return "cp1252"
