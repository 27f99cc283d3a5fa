"""Other ways to write a word that folding and stemming do not join. A search tries each."""

import re
from collections.abc import Callable

from desktop_search.analysis.aliases import UMLAUT_MARK, with_digraphs
from desktop_search.analysis.english import other_spellings
from desktop_search.analysis.folding import fold

_UMLAUTS = {"ae": "ä", "oe": "ö", "ue": "ü", "aa": "å"}
_DIGRAPH = re.compile(r"ae|oe|(?<![aeq])ue|aa")
_KANA_OFFSET = ord("ァ") - ord("ぁ")
_OTHER_KANA = {code: code + _KANA_OFFSET for code in range(ord("ぁ"), ord("ゖ") + 1)}
_OTHER_KANA |= {katakana: hiragana for hiragana, katakana in _OTHER_KANA.items()}
_ARABIC_WORDS = re.compile(r"[\u0620-\u06ff\u200c]+(?: [\u0620-\u06ff\u200c]+)*")

# What is written joined to a word: l'hôtel and dell'arte, בירושלים, 계약을.
_ELIDED = re.compile(
    r"(?:[cdjlmnst]|\w*qu|\w+ll|un|anch|com|dov|nessun|quest|sant|senz|tutt)['’ʼ](\w{2,}.*)", re.I
)
_HEBREW_PREFIXES = [
    a + b + c for a in ("", "ו") for b in ("", "ש", "כש") for c in ("", *"הבכלמ", "מה")
]
_KOREAN_PARTICLE = re.compile(
    "([가-힣]+?)(?:(?:에서|에게|한테|으로|부터|까지|보다|처럼|하고|이랑|[에로와과랑께])[는도의만]?"
    "|[을를은는이가의도만])"
)


def spellings(written: str, text: str, forms_of: Callable[[str], frozenset[str]]) -> list[str]:
    """Folded spellings that mean the same as one word of `text`."""
    word = fold(written)
    others = [word.translate(_OTHER_KANA)] if len(text) > 1 else []
    others += (form for each in other_spellings(word) for form in (each, *sorted(forms_of(each))))
    if word[-1:] in ("ة", "ه"):
        others += (word[:-1] + "ة", word[:-1] + "ه")
    if not written.isascii() and (digraphs := with_digraphs(written)) != word:
        others += [digraphs, *sorted(forms_of(digraphs))]
    elif _DIGRAPH.search(word):
        others += [UMLAUT_MARK + each for each in (word, *sorted(forms_of(word)))]
    return others


def shown(spelling: str) -> str:
    """One of `spellings` as a breakdown shows it."""
    if spelling.startswith(UMLAUT_MARK):
        return _DIGRAPH.sub(lambda match: _UMLAUTS[match[0]], spelling[1:])
    return spelling


def without_digraphs(word: str) -> str:
    """The folded spelling that gebuehr has if it stands for Gebühr."""
    return re.sub(r"(?<=[aou])(?<![aeq]u)e(?=.)", "", word)


def is_in_arabic_script(text: str) -> bool:
    return bool(_ARABIC_WORDS.fullmatch(text))


def without_elision(text: str) -> str | None:
    return match[1] if (match := _ELIDED.fullmatch(text)) else None


def without_particle(word: str) -> str | None:
    return match[1] if (match := _KOREAN_PARTICLE.fullmatch(word)) else None


def with_hebrew_prefixes(word: str) -> list[str]:
    """The word with each other prefix, and without its own."""
    if not re.fullmatch("[א-ת]{2,}", word):
        return []
    bases = [word[len(p) :] for p in _HEBREW_PREFIXES if p and word.startswith(p)]
    bases = [word, *(base for base in bases if len(base) > 2)]
    others = dict.fromkeys(prefix + base for base in bases for prefix in _HEBREW_PREFIXES)
    return [each for each in others if each != word]
