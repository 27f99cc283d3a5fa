"""Bytes to characters."""

import codecs

import chardet

# Left to choose from every encoding it knows, chardet takes short Western text for rare ones.
_COMMON = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258"),
    *("cp874", "cp866", "koi8-r", "iso8859-2", "mac-roman"),
    *("gb18030", "big5", "cp932", "cp949", "euc-jp", "iso-2022-jp"),
)


def decode(data: bytes, candidates: tuple[str, ...] = _COMMON) -> str:
    """Text in an encoding that nothing declares."""
    found = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=candidates,
        no_match_encoding="utf-8",
        compat_names=False,
    )
    return data.decode(found["encoding"] or "utf-8", "replace")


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
