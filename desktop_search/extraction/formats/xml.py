"""XML, keeping line numbers: text, comments and attribute values, without the markup.

It is not parsed, so a malformed file is still read and no entity is ever loaded.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from desktop_search.common.documents import Kind, kind_by_name
from desktop_search.extraction.detection import run_reader
from desktop_search.extraction.formats.plain import read_lines, without_base64
from desktop_search.extraction.source import Item, Source, unsupported
from desktop_search.extraction.text import without_entities

_MARKUP = re.compile(
    r"<!\[CDATA\[(?P<data>.*?)(?:\]\]>|\Z)|<!--(?P<comment>.*?)(?:-->|\Z)"
    r"|<[?!/\w][^<>]*>",
    re.DOTALL,
)
_SVG_CODE = re.compile(r"<(script|style)\b[^<>]*(?<!/)>.*?(?:</\1>|\Z)", re.DOTALL)
_SHEET_NAME = re.compile(r"""(<(?:ss:)?Worksheet\s[^<>]*?\bName=(["'])([^<>]*?)\2[^<>]*>)""")
_VALUE = re.compile(r"""(?<=\s)([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')|\n""")


def read(source: Source) -> Iterator[Item]:
    if b"<office:document " in source.head[:1024]:
        yield from run_reader("office.odf", "read", source)
    elif b'progid="Word.Document"' in source.head[:1024]:
        yield from run_reader("office.docx", "read", source)
    elif b"developer.apple.com/namespaces/sf" in source.head[:1024]:
        yield from run_reader("office.iwork_xml", "read", source)
    elif b"schemas-microsoft-com:office:spreadsheet" in source.head[:1024]:
        yield replace(read_lines(source, _sheet_text), kind=Kind.SPREADSHEET)
    elif kind_by_name(source.name) is Kind.IMAGE:
        drawing = read_lines(source, _drawing_text)
        if drawing.text.isspace():
            raise unsupported()
        yield replace(drawing, kind=Kind.IMAGE)
    else:
        yield read_lines(source, lambda text: _without_markup(text, values=True))


def _sheet_text(text: str) -> str:
    return _without_markup(_SHEET_NAME.sub(r"\1\3 ", text), values=False)


def _drawing_text(text: str) -> str:
    without_code = _SVG_CODE.sub(lambda code: "\n" * code[0].count("\n"), text)
    return _without_markup(without_code, values=False)


def _without_markup(text: str, *, values: bool) -> str:
    def words(markup: re.Match[str]) -> str:
        whole = markup[0]
        if markup["data"] is not None:
            return markup["data"]
        if values and markup["comment"] is not None:
            return f" {markup['comment']} "
        if not values or whole[1] in "?!/" or "=" not in whole:
            return "\n" * whole.count("\n") or " "
        kept = "".join(map(_value, _VALUE.finditer(whole)))
        return f" {kept}"

    return without_base64(without_entities(_MARKUP.sub(words, text)))


def _value(attribute: re.Match[str]) -> str:
    name, value = attribute[1] or "xmlns", attribute[2] or attribute[3] or ""
    value = "" if name.startswith(("xmlns", "xsi:", "xml:")) else f"{value} "
    return value + "\n" * (attribute[0].count("\n") - value.count("\n"))
