"""Expansions that mean the same as what was typed: its other spellings, and its other forms."""

import re
from collections.abc import Iterator, Sequence

from desktop_search.analysis.aliases import UMLAUT_MARK, with_digraphs
from desktop_search.analysis.folding import MAX_WORD, fold, fold_text
from desktop_search.analysis.keys import Field
from desktop_search.analysis.words import words_of
from desktop_search.ranking.parts import Variant
from desktop_search.search.matching import numbers
from desktop_search.search.matching.expansion import IN_PLACE, RESPELLED, Expansion
from desktop_search.search.matching.finder import Finder
from desktop_search.search.matching.numbers import Spelling
from desktop_search.search.matching.patterns import (
    Forms,
    FormsOf,
    Pattern,
    Phrase,
    as_typed,
    joined_pattern,
)

_MAX_GROUPINGS = 12

_UMLAUTS = {"ae": "ä", "oe": "ö", "ue": "ü", "aa": "å"}
_DIGRAPH = re.compile(r"ae|oe|(?<![aeq])ue|aa")
_KANA_OFFSET = ord("ァ") - ord("ぁ")
_OTHER_KANA = {code: code + _KANA_OFFSET for code in range(ord("ぁ"), ord("ゖ") + 1)}
_OTHER_KANA |= {katakana: hiragana for hiragana, katakana in _OTHER_KANA.items()}
_ARABIC_SCRIPT = r"[\u0620-\u06ff\u200c]+"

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

# Several typed words that may be written as one: a number in groups, an IBAN, a Persian word.
_IN_GROUPS = re.compile(
    r"\d[\d.-]*(?: \d[\d.-]*)+|[a-z]{2}\d\d(?: \w{1,4})* \w*\d\w*"
    f"|{_ARABIC_SCRIPT} {_ARABIC_SCRIPT}",
    re.IGNORECASE,
)


def may_be_one_term(words: str) -> bool:
    """Whether several words of a query may together have another spelling."""
    if _IN_GROUPS.fullmatch(words):
        return bool(numbers.codes(words)) or not words.isascii()
    return words.count(" ") > 1 and words[-1].isdigit() and bool(numbers.dates(words))


class Speller:
    def __init__(self, finder: Finder, fields: Sequence[Field]) -> None:
        self._finder = finder
        self._fields = fields

    def spellings(self, text: str, forms_of: FormsOf) -> list[Expansion]:
        """The other spellings that some document has."""
        candidates = numbers.dates(text)
        if not candidates:
            candidates += [*self._respelled(text, forms_of), *numbers.amounts(text)]
            for code in numbers.codes(text):
                candidates += self._groupings(code)
        if re.fullmatch(rf"{_ARABIC_SCRIPT}(?: {_ARABIC_SCRIPT})*", text):
            candidates += self._groupings(fold_text(text))
        return self._expansions(candidates, Variant.SPELLING, RESPELLED)

    def forms(self, text: str, forms_of: FormsOf) -> list[Expansion]:
        """The word with or without the short words that some languages join to it."""
        word, candidates = fold(text), []
        if match := _ELIDED.fullmatch(text):
            candidates = [(match[1].lower(), joined_pattern(match[1], forms_of))]
        elif match := _KOREAN_PARTICLE.fullmatch(word):
            # One syllable is found inside many words, so it is searched only as a last resort.
            if len(match[1]) > 1 or not self._exists(joined_pattern(word, as_typed)):
                candidates = [(match[1], joined_pattern(match[1], as_typed))]
        elif re.fullmatch("[א-ת]{2,}", word):
            bases = [word[len(p) :] for p in _HEBREW_PREFIXES if p and word.startswith(p)]
            bases = [word, *(base for base in bases if len(base) > 2)]
            others = dict.fromkeys(prefix + base for base in bases for prefix in _HEBREW_PREFIXES)
            live = [
                each for each in others if each != word and self._finder.has(each, self._fields)
            ]
            candidates = [(", ".join(live[:3]) + "…" * (len(live) > 3), Forms(frozenset(live)))]
        return self._expansions(candidates, Variant.FORM, IN_PLACE)

    def apart(self, word: str) -> list[Expansion]:
        """The word written as two, such as heat pump for heatpump."""
        closed = fold(word) if word.isalpha() and len(words_of(word)) == 1 else ""
        texts = (f"{closed[:cut]} {closed[cut:]}" for cut in range(3, len(closed) - 2))
        pairs = [(text, Phrase(tuple(Forms(as_typed(w)) for w in text.split()))) for text in texts]
        return self._expansions(pairs, Variant.SPELLING, IN_PLACE)

    def _groupings(self, closed: str) -> list[Spelling]:
        """Each way in which documents write these characters, as one word or as consecutive words.

        Built from the end, so that only a tail that some document has is extended.
        """
        size = len(closed)
        tails: dict[int, list[Spelling]] = {}
        for start in reversed(range(size if size <= MAX_WORD else 0)):
            tails[start] = []
            for stop in range(size, start, -1):
                # Single digits are everywhere, but belong only to a dialling code or a check digit.
                may_be_single = closed[start].isdigit() and (start <= 3 or stop == size)
                head = closed[start:stop]
                if (len(head) > 1 or may_be_single) and (stop == size or tails[stop]):
                    first = Forms(as_typed(head))
                    longer: list[Spelling] = (
                        [(head, first)]
                        if stop == size
                        else [
                            (f"{head} {label}", Phrase((first, tail)))
                            for label, tail in tails[stop]
                        ]
                    )
                    tails[start] += [each for each in longer if self._exists(each[1])]
            del tails[start][_MAX_GROUPINGS:]
        return tails.get(0, [])

    def _respelled(self, text: str, forms_of: FormsOf) -> Iterator[Spelling]:
        """The text with other spellings allowed for each of its words."""
        label, others, end = text, {}, len(text)
        for word in reversed(words_of(text)):
            start = text.rindex(word, 0, end)
            candidates, end = self._of_word(word, text, forms_of), start
            if live := [each for each in candidates if self._finder.has(each, self._fields)]:
                others[fold(word)] = frozenset(live)
                label = label[:start] + _shown(live[0]) + label[start + len(word) :]
        if others:
            pattern = joined_pattern(text, lambda word: forms_of(word) | others.get(word, set()))
            yield label.lower(), pattern

    @staticmethod
    def _of_word(written: str, text: str, forms_of: FormsOf) -> list[str]:
        word = fold(written)
        others = [word.translate(_OTHER_KANA)] if len(text) > 1 else []
        if (digraphs := with_digraphs(written)) != word:
            others += [digraphs, *sorted(forms_of(digraphs))]
        elif _DIGRAPH.search(word):
            others += [UMLAUT_MARK + each for each in (word, *sorted(forms_of(word)))]
        if not re.search(r"\d[.,:]\d", text):  # 1.5 is not 1.05
            others += numbers.zero_padded(word, is_alone=fold(text) == word)
        return [each for each in others if each != word]

    def _expansions(
        self, candidates: Sequence[Spelling], variant: Variant, discount: float
    ) -> list[Expansion]:
        return [
            Expansion(label, variant, pattern, discount)
            for label, pattern in dict(candidates).items()
            if self._exists(pattern)
        ]

    def _exists(self, pattern: Pattern) -> bool:
        return self._finder.exists(pattern, self._fields)


def _shown(spelling: str) -> str:
    if spelling.startswith(UMLAUT_MARK):
        return _DIGRAPH.sub(lambda match: _UMLAUTS[match[0]], spelling[1:])
    return spelling
