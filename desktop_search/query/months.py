"""The names of the months, and dates that are written with one."""

import re
import unicodedata

from desktop_search.analysis.folding import fold

# In English, Dutch, French, German, Italian, Portuguese and Spanish.
MONTH_NAMES = (
    "january januari janvier januar gennaio janeiro enero jan",
    "february februari février februar febbraio fevereiro febrero feb",
    "march maart mars märz marzo março mar maerz",
    "april avril aprile abril apr",
    "may mei mai maggio maio mayo",
    "june juni juin giugno junho junio jun",
    "july juli juillet luglio julho julio jul",
    "august augustus août agosto aug",
    "september septembre settembre setembro septiembre sep sept",
    "october oktober octobre ottobre outubro octubre oct okt",
    "november novembre novembro noviembre nov",
    "december décembre dezember dicembre dezembro diciembre dec dez",
)
_PIECE = re.compile(r"(\d+)(?:st|nd|rd|th|er)?|([^\W\d_]+)")
# Not with `fold`, which loads a library for any accent, at every start.
FOLDED_MONTHS = [
    unicodedata.normalize("NFD", names).encode("ascii", "ignore").decode().split()
    for names in MONTH_NAMES
]
_MONTHS = {name: number for number, names in enumerate(FOLDED_MONTHS, 1) for name in names}


def named_date(text: str) -> tuple[int | None, int, int | None] | None:
    """The year, month and day of "april", "nov-2021", "5th of March 2024" or "March 5, 2024"."""
    pieces = _PIECE.findall(text.lower())
    names = [fold(name) for _, name in pieces if name not in ("", "of", "de")]
    if len(names) != 1 or names[0] not in _MONTHS:
        return None
    numbers = [number for number, _ in pieces if number]
    years = [int(number) for number in numbers if len(number) == 4]
    days = [int(number) for number in numbers if len(number) <= 2]
    if len(years) > 1 or len(days) > 1 or len(years + days) < len(numbers):
        return None
    return next(iter(years), None), _MONTHS[names[0]], next(iter(days), None)
