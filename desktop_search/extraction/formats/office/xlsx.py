"""Excel workbooks since 2007, streamed row by row."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from functools import lru_cache, reduce

from desktop_search.common.documents import Kind
from desktop_search.extraction.formats.office import cells
from desktop_search.extraction.formats.office.flow import Attributes, Flow
from desktop_search.extraction.formats.office.ooxml import Office
from desktop_search.extraction.source import Item
from desktop_search.extraction.text import TextBuilder

_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_HEADERS = frozenset(
    page + edge for page in ("odd", "even", "first") for edge in ("Header", "Footer")
)


class _Strings(Flow):
    """The table of strings that cells refer to by number."""

    HOLDS_TEXT = frozenset({"t"})
    SKIPPED = frozenset({"rPh"})

    def __init__(self, text: TextBuilder) -> None:
        super().__init__(text)
        self.strings: list[str] = []

    def closed(self, tag: str) -> None:
        if tag == "si":
            self.strings.append(_unescape(self.take_line()))


class _Sheet(Flow):
    HOLDS_TEXT = frozenset({"v", "t"}) | _HEADERS
    SKIPPED = frozenset({"rPh", "extLst"})

    def __init__(
        self, text: TextBuilder, strings: list[str], styles: dict[str, cells.Show], from_1904: bool
    ) -> None:
        super().__init__(text)
        self._strings = strings
        self._styles = styles
        self._day_zero = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
        self._cell: Attributes = {}
        self._row: list[tuple[int, str]] = []
        self._column = -1

    def opened(self, tag: str, attributes: Attributes) -> None:
        if tag == "c":
            self._cell = attributes
            letters = attributes.get("r", "").rstrip("0123456789")
            self._column = _column_number(letters) if letters else self._column + 1
        elif tag == "dataValidation":
            for name in "promptTitle", "prompt", "errorTitle", "error":
                self.text.add(_unescape(attributes.get(name, "")))

    def closed(self, tag: str) -> None:
        if tag == "c":
            if value := self.take_line():
                self._row.append((self._column, self._shown(value)))
        elif tag == "row":
            self.text.add_row(self._row)
            self._row, self._column = [], -1
        elif tag in _HEADERS:
            self.text.add(cells.header_text(_unescape(self.take_line())))

    def _shown(self, value: str) -> str:
        show = self._styles.get(self._cell.get("s", "0"), cells.general)
        with suppress(ValueError, IndexError):
            match self._cell.get("t", "n"):
                case "s":
                    return self._strings[int(value)]
                case "n":
                    return show(float(value))
                case "b":
                    return "TRUE" if value == "1" else "FALSE"
                case "d":
                    return self._date(value, show)
        return _unescape(value)

    def _date(self, value: str, show: cells.Show) -> str:
        """Strict workbooks store a date as ISO 8601, where others store a count of days."""
        if show is cells.general:
            return value.removesuffix("T00:00:00").replace("T", " ")
        moment = datetime.fromisoformat(value).replace(tzinfo=None)
        return show((moment - self._day_zero) / timedelta(days=1))


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    """0 for A, 26 for AA."""
    return reduce(lambda number, letter: number * 26 + ord(letter) - 64, letters.upper(), 0) - 1


def _unescape(value: str) -> str:
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), value) if "_x" in value else value


def _styles(office: Office, from_1904: bool) -> dict[str, cells.Show]:
    """How each cell style, by its number, shows a number."""
    tree = office.tree(next(iter(office.linked(office.main, "styles")), ""))
    codes = {str(number): code for number, code in cells.BUILT_IN_FORMATS.items()}
    for entry in tree.iterfind("{*}numFmts/{*}numFmt"):
        codes[entry.get("numFmtId", "")] = entry.get("formatCode", "")
    return {
        str(index): cells.formatter(codes.get(style.get("numFmtId", ""), ""), from_1904)
        for index, style in enumerate(tree.iterfind("{*}cellXfs/{*}xf"))
    }


def read_office(office: Office) -> Iterator[Item]:
    workbook = office.package.tree(office.main)
    settings = workbook.find("{*}workbookPr")
    from_1904 = settings is not None and settings.get("date1904") in ("1", "true")
    styles = _styles(office, from_1904)
    with office.text as text:
        table = _Strings(text)
        for part in office.linked(office.main, "sharedStrings"):
            office.add(part, table)
        for sheet, sheet_part in office.listed(workbook, "sheet"):
            text.start_sheet(sheet.get("name", ""))
            office.add(sheet_part, _Sheet(text, table.strings, styles, from_1904))
            office.add_attached(sheet_part)
    yield office.document(Kind.SPREADSHEET)
    yield from office.embedded()
