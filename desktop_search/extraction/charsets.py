"""Bytes to characters."""

import codecs
import re

_OTHER_SCRIPTS = frozenset(
    """cp1251 cp1253 cp1255 cp1256 cp874 cp866 koi8-r koi8-u gb18030 big5hkscs cp932 cp949
    euc_jis_2004 iso2022_jp_2""".split()  # noqa: SIM905
)
# Left to choose from every encoding it knows, chardet takes short Western text for rare ones.
_COMMON = _OTHER_SCRIPTS.union(
    """utf-8 ascii utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be cp1250 cp1252
    cp1254 cp1257 cp1258 iso8859-2 iso8859-15 mac-roman""".split()  # noqa: SIM905
)
# Programs declare these character sets, but write their supersets.
_SUPERSETS = {"iso8859-1": "cp1252", "shift_jis_2004": "cp932", "euc_kr": "cp949"}
_ALWAYS = frozenset({"utf-8", "ascii"})
_DECLARES_UTF8 = re.compile(
    rb"""\xef\xbb\xbf|(?:\s*+<\?xml[^>]*encoding|\s*+<.*?\bmeta\s[^<>]*charset)\s*=["' ]*utf-?8""",
    re.IGNORECASE | re.DOTALL,
)


def _as_western(error: UnicodeError) -> tuple[str, int]:
    """A byte that is not UTF-8 was most often pasted in from Windows 1252."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("stray-bytes", _as_western)


def codec_for(label: str) -> str | None:
    """The codec that a character set's label means in practice."""
    from chardet.registry import lookup_encoding  # A catch-up that reads nothing does not load it.

    codec = lookup_encoding(label)
    return _SUPERSETS.get(codec, codec) if codec else None


def encoding_of(data: bytes, *named: str) -> str:
    """UTF-8, or one of the `named` encodings. If none is named, any common one.

    Text that says it is UTF-8 is believed, unless chardet is confident of another script.
    """
    from chardet import MINIMUM_THRESHOLD, EncodingEra
    from chardet.pipeline.orchestrator import _run_pipeline_core

    known = [codec for codec in map(codec_for, named) if codec and codec not in _ALWAYS]
    default = known[0] if known else "utf-8"
    # This is `chardet.detect` without its guess at the language, which is nine tenths of its
    # time on a typical file. The function is not public, so chardet's version is pinned.
    best, *_ = _run_pipeline_core(
        data,
        EncodingEra.ALL,
        len(data),
        include_encodings=_ALWAYS.union(known) if known else _COMMON,
        no_match_encoding=default,
    )
    says_utf8 = {*map(codec_for, named)} == {"utf-8"} or _DECLARES_UTF8.match(data, 0, 4096)
    is_other_script = best.encoding in _OTHER_SCRIPTS and best.confidence > MINIMUM_THRESHOLD
    return "utf-8-sig" if says_utf8 and not is_other_script else best.encoding or default


def decode(data: bytes, *named: str) -> str:
    # A crash leaves runs of NUL in a log, which would pass for UTF-16.
    encoding = encoding_of(data.replace(bytes(8), b""), *named)
    return data.decode(encoding, "stray-bytes" if encoding.startswith("utf-8") else "replace")


_CODE_PAGES = {
    1200: "utf-16-le",
    10000: "mac-roman",
    10006: "mac-greek",
    10007: "mac-cyrillic",
    10029: "mac-latin2",
    10081: "mac-turkish",
    20866: "koi8-r",
    21866: "koi8-u",
    **{28590 + part: f"iso8859-{part}" for part in (2, 5, 7, 15)},
    28599: "cp1254",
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
