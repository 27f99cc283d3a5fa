"""Tells a slip of the hand from another word that is one letter away."""

from desktop_search.analysis.stop_words import is_common

MIN_LETTERS = 4
_LONG = 7  # letters; few words this long differ only in the first
_NEIGHBOURS = "qwertyuiop asdfghjkl zxcvbnm qaz wsx edc rfv tgb yhn ujm ik ol cks zy fv gj"
"""Keys that lie side by side, and letters that sound alike."""
_VOWELS = set("aeiouy")


def is_likely_typo(typed: str, meant: str) -> bool:
    """For folded words that are one or two edits apart.

    Replacing a letter of a short word, or the first of a longer one, mostly gives another real
    word: bank and band, newest and fewest. So there the two letters must be easy to confuse.
    """
    if sorted(typed) == sorted(meant):
        return True
    if is_common(meant) or len(meant) < MIN_LETTERS:
        return False
    is_first = typed[0] != meant[0] and len(typed) < _LONG
    if (
        len(typed) != len(meant)
        or not typed.isascii()
        or not (is_first or len(typed) == MIN_LETTERS)
    ):
        return True
    a, b = next(pair for pair in zip(typed, meant, strict=True) if pair[0] != pair[1])
    return a + b in _NEIGHBOURS or b + a in _NEIGHBOURS or (is_first and {a, b} <= _VOWELS)
