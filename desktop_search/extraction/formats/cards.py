"""Calendars and contacts: the values without the format's keywords, keeping line numbers."""

import quopri
import re
from collections.abc import Iterator

from desktop_search.extraction.charsets import decode
from desktop_search.extraction.formats.plain import read_lines, without_base64
from desktop_search.extraction.source import Item, Source

# A long line is folded, even inside a word. Quoted-printable folds it with a closing "=".
_FOLDED_LINE = re.compile(
    r"^(?:(?=[^:\n]*QUOTED-PRINTABLE)(?:.*= *\n)*+)?.*+(?:\n[ \t].*+)*+",
    re.MULTILINE | re.IGNORECASE,
)
_FOLD = re.compile(r"\n[ \t]")
_PROPERTY = re.compile(r'(?:[\w-]+\.)?([A-Za-z][\w-]*)((?:;(?:"[^"]*"|[^":])*+)?):(.*)', re.DOTALL)
_TECHNICAL = re.compile(
    r"""BEGIN|END|VERSION|PRODID|CALSCALE|METHOD|UID|DTSTAMP|CREATED|LAST-MODIFIED|REV|SEQUENCE
    |STATUS|CLASS|TRANSP|PRIORITY|PERCENT-COMPLETE|DURATION|[RE]X?RULE|RDATE|EXDATE|RECURRENCE-ID
    |RELATED-TO|ACTION|TRIGGER|REPEAT|ACKNOWLEDGED|TZ\w*|GEO|KIND|GENDER|PROFILE|MAILER
    |X-(?:MICROSOFT|MS|MOZ|APPLE|LIC|EVOLUTION|RADICALE)-.*
    |X-(?:ALT-DESC|ABUID|ABADR|ABSHOWAS|WR-TIMEZONE|WR-RELCALID|WR-ALARMUID|PUBLISHED-TTL)""",
    re.IGNORECASE | re.VERBOSE,
)
_TECHNICAL_BLOCK = re.compile(
    r"^BEGIN:(VTIMEZONE|VALARM)\b(?:(?!^BEGIN:V).)*?^END:\1", re.M | re.S | re.I
)
_BINARY = re.compile(r"[;=](?:B|BASE64)(?:;|$)", re.IGNORECASE)
_PARAMETER = re.compile(r';(CN|LABEL|CHARSET)=(?:"([^"]*)"|([^;]*))', re.IGNORECASE)
_DATE = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)\d\d(Z)?)?")
_ESCAPE = re.compile(r"\\([\\;,:nN])|;|^mailto:|^tel:|_\$!<|>!\$_", re.IGNORECASE)


def read(source: Source) -> Iterator[Item]:
    yield read_lines(source, values)


def values(text: str) -> str:
    text = _TECHNICAL_BLOCK.sub(lambda block: "\n" * block[0].count("\n"), text)
    return _FOLDED_LINE.sub(lambda line: _value(line[0]) + "\n" * line[0].count("\n"), text)


def _value(line: str) -> str:
    if not (parts := _PROPERTY.fullmatch(_FOLD.sub("", line))):
        return " ".join(line.split())
    name, parameters, value = parts.groups()
    if _TECHNICAL.fullmatch(name) or _BINARY.search(parameters):
        return ""
    named = {key.upper(): quoted or bare for key, quoted, bare in _PARAMETER.findall(parameters)}
    if "QUOTED-PRINTABLE" in parameters.upper():
        # Not unfolded: after a closing "=", a leading space belongs to the text.
        encoded = _FOLD.sub("", re.sub("= *\n", "", line)).partition(":")[2]
        value = decode(quopri.decodestring(encoded.encode()), named.get("CHARSET", ""))
    if name.upper().startswith(("DT", "DUE", "BDAY", "ANNIV")) and (date := _DATE.fullmatch(value)):
        time = f" {date[4]}:{date[5]}{' UTC' if date[6] else ''}" if date[4] else ""
        return f"{date[1]}-{date[2]}-{date[3]}{time}"
    pieces = named.get("CN", ""), named.get("LABEL", ""), without_base64(value)
    return " ".join(" ".join(_ESCAPE.sub(_unescaped, piece) for piece in pieces).split())


def _unescaped(escape: re.Match[str]) -> str:
    return escape[1] if escape[1] and escape[1] not in "nN" else " "
