"""Tells a slip of the hand from another word that is a letter or two away."""

from desktop_search.analysis.stop_words import is_common

MIN_LETTERS = 4
_LONG = 7  # letters; few words this long differ in just one
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (x + y / 3, y) for y, row in enumerate(_KEY_ROWS) for x, key in enumerate(row)}
_VOWELS = "aeiouy"
_SOUND_ALIKE = (_VOWELS, "ckq", "csz", "fvw", "gj", "dt", "mn", "bp")


def is_likely_typo(typed: str, meant: str) -> bool:
    """For folded words that are one or two edits apart.

    People leave letters out, swap them, double them, hit the next key and spell by ear. Any other
    edit mostly leads from one real word to another: bank and band, newest and fewest.
    """
    from rapidfuzz.distance import OSA, Levenshtein, Prefix

    if sorted(typed) == sorted(meant):
        return True
    if is_common(meant) or len(meant) < max(MIN_LETTERS, len(typed) - 1):
        return False
    is_long = len(typed) >= _LONG and OSA.distance(typed, meant) == 1
    if is_long or Prefix.similarity(typed, meant) >= _LONG - 1 or not typed.isascii():
        return True
    edits = Levenshtein.editops(typed, meant).as_list()
    # A swap is two of these edits, so with one more there are three.
    return len(edits) > 2 or all(_is_a_slip(typed, meant, *edit) for edit in edits)


def _is_a_slip(typed: str, meant: str, edit: str, at: int, other: int) -> bool:
    if edit == "insert":
        return True
    letter = typed[at]
    if edit == "replace":
        by_ear = len(typed) > MIN_LETTERS and any(
            {letter, meant[other]} <= {*s} for s in _SOUND_ALIKE
        )
        return by_ear or _are_neighbours(letter, meant[other])
    beside = typed[at - 1 : at] + typed[at + 1 : at + 2]
    return letter in _VOWELS + "hs" or any(_are_neighbours(letter, each) for each in beside)


def _are_neighbours(first: str, second: str) -> bool:
    """On a QWERTY keyboard. A key is its own neighbour."""
    if first not in _KEYS or second not in _KEYS:
        return False
    return all(abs(a - b) < 1.1 for a, b in zip(_KEYS[first], _KEYS[second], strict=True))
