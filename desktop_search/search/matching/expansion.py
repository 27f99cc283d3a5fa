"""Query expansion: completions, corrections, longer words, pieces and synonyms."""

import math
import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from desktop_search.analysis.folding import fold
from desktop_search.analysis.keys import Field
from desktop_search.analysis.stems import Stems
from desktop_search.analysis.words import words_of
from desktop_search.query.lexer import MAX_DISTANCE
from desktop_search.ranking.parts import Variant
from desktop_search.search.matching import patterns
from desktop_search.search.matching.finder import NAME_FIELDS, Finder
from desktop_search.search.matching.patterns import BestOf, Forms, FormsOf, Pattern, word_pattern
from desktop_search.search.matching.vocabulary import Vocabulary

T = TypeVar("T")

RESPELLED = 0.9
"""The discount of another spelling of the same thing."""
IN_PLACE = 0.7
"""The discount of an expansion of a word that no document has, and of every synonym."""
BESIDE = 0.4
"""The discount when the word is found too. At k1 = 1.5, no tf lifts this above a real match."""

MAX_COMPLETIONS = 40
MAX_POSTINGS = (40_000, 40_000, 100_000, math.inf)
"""Of the completions of 1, 2, 3 or more letters. A short prefix begins the commonest words."""
_COMMON_FOLLOWERS = (4, 12)
_SAMPLE = 48
MAX_CONTAINING = 100
MAX_COMPOUNDS = 100
MAX_CORRECTIONS = 3
MAX_NEAR_SPELLINGS = 12
_CANDIDATES = 400  # spellings checked for one that a live document has
_MIN_LETTERS_CORRECTED = 3
_MIN_LETTERS_FOR_TWO_EDITS = 7
_MIN_PIECE = 4  # letters; a shorter word lies inside too many others by chance
_MIN_PIECE_OF_NAME = 3
_COMPOUNDING = frozenset(
    ("danish", "dutch", "estonian", "finnish", "german", "hungarian", "norwegian", "swedish")
)


@dataclass(frozen=True, slots=True)
class Expansion:
    label: str
    variant: Variant
    pattern: Pattern
    discount: float
    examples: tuple[str, ...] = ()
    """The words that a label such as kett… stands for, the commonest first."""


class Expander:
    def __init__(
        self, vocabulary: Vocabulary, finder: Finder, fields: Sequence[Field], typing: bool
    ) -> None:
        """While `typing`, a large index gets fewer completions, since the next key is near."""
        self._typing = typing
        self._vocabulary = vocabulary
        self._finder = finder
        self._fields = fields
        self._in_names = NAME_FIELDS.issuperset(fields)
        self._compounds = not _COMPOUNDING.isdisjoint(vocabulary.stems.languages)

    def completions(self, text: str, forms_of: FormsOf, discount: float) -> list[Expansion]:
        """One expansion that holds all completions of the last word, or none."""
        *earlier, last = words_of(text)
        if earlier:
            pattern = self._joined_completions(text, earlier, last, forms_of)
            if not self._finder.exists(pattern, self._fields):
                return []
            return [Expansion(f"{text.lower()}…", Variant.COMPLETION, pattern, discount)]
        words = self._endings(fold(last), forms_of)
        pattern = BestOf(frozenset(words))
        if not words:
            return []
        if self._vocabulary.forms(words[0]).issuperset(words):
            return [Expansion(words[0], Variant.COMPLETION, Forms(frozenset(words)), discount)]
        written = tuple(w for w in words if self._finder.has(w, self._fields, written=True))
        label = f"{text.lower()}…"
        return [Expansion(label, Variant.COMPLETION, pattern, discount, written or tuple(words))]

    def _joined_completions(
        self, text: str, earlier: list[str], last: str, forms_of: FormsOf
    ) -> Pattern:
        whole = fold(text)
        beginning = frozenset(self._vocabulary.prefix(whole, MAX_COMPLETIONS))
        closed = BestOf(beginning - forms_of(whole))
        # After spin_lock_, one letter would need the positions of a tenth of all words.
        if re.fullmatch(r"\S+[-_.][a-zA-Z]", text) and self._finder.exists(closed, self._fields):
            return closed
        links = [word_pattern(word, forms_of) for word in earlier]
        endings = self._followers(links, fold(last), forms_of(fold(last)))
        return patterns.any_of([patterns.phrase_of([*links, BestOf(endings)]), closed])

    def _followers(
        self, links: list[Pattern], prefix: str, known: frozenset[str]
    ) -> frozenset[str]:
        """The spellings with this prefix, other than the `known`, that may follow the links.

        The text after each occurrence of a rare head is read. For a common one, a sample of them
        is, and the commonest words with the prefix are added.
        """
        head = patterns.phrase_of(links)
        heads = {field: self._finder.find(head, field) for field in self._fields}
        heads = {field: each for field, each in heads.items() if len(each.docs)}
        if not heads:
            return frozenset()
        commonest = self._vocabulary.prefix(prefix, _CANDIDATES, self._in_names)
        candidates, in_content = frozenset(commonest) - known, heads.pop(Field.CONTENT, None)
        if in_content is None:
            return candidates
        is_rare = in_content.tf.sum() <= _CANDIDATES
        is_few = len(commonest) <= min(in_content.tf.sum(), MAX_COMPLETIONS)
        if is_few or not (is_rare or self._typing):
            return candidates
        words = self._finder.spellings_after(head, _CANDIDATES if is_rare else _SAMPLE)
        followers = frozenset(word for word in words if word.startswith(prefix)) - known
        if is_rare:
            return followers | candidates if heads else followers
        followers |= frozenset(commonest[: _by_length(_COMMON_FOLLOWERS, prefix)]) - known
        phrases = (patterns.phrase_of([*links, last]) for last in (BestOf(followers), Forms(known)))
        is_enough = any(self._finder.exists(phrase, self._fields) for phrase in phrases)
        return followers if is_enough else followers | candidates

    def _endings(self, prefix: str, forms_of: FormsOf) -> list[str]:
        known, words, postings = forms_of(prefix), [], 0
        for word in self._vocabulary.prefix(prefix, _CANDIDATES, self._in_names):
            if word not in known and self._is_live(word):
                words.append(word)
                if self._typing:
                    postings += self._finder.postings_in(word, self._fields)
                if len(words) == MAX_COMPLETIONS or postings > _by_length(MAX_POSTINGS, prefix):
                    break
        return words

    def containing(self, text: str, discount: float, is_last_resort: bool) -> list[Expansion]:
        """One expansion that holds the longer words with this one inside, or none.

        Finding them scans a lexicon, and most are unrelated. So unless nothing else was found,
        only names, and the compounds of languages that form them freely, are searched.
        """
        word = fold(text)
        shortest = _MIN_PIECE_OF_NAME if self._in_names else _MIN_PIECE
        if len(word) < shortest or len(words_of(text)) > 1:
            return []
        anywhere = is_last_resort or self._in_names
        if not anywhere and not (self._compounds and word.isalpha()):
            return []
        known = self._vocabulary.forms(word)
        piece = self._without_ending(word)
        candidates = self._vocabulary.containing(piece, _CANDIDATES, self._in_names)
        # In a compound, the other words have three letters or more.
        compound = re.compile(rf".{{3,}}{re.escape(piece)}.*|{re.escape(word)}.{{3,}}")
        longer = (
            each
            for each in candidates
            if each not in known and ((anywhere and word in each) or compound.fullmatch(each))
        )
        # Each one checked costs a look-up in the index, at every key.
        checked = islice(longer, _CANDIDATES if anywhere else MAX_COMPOUNDS)
        if not (words := [w for w in checked if self._finder.has(w, self._fields, written=True)]):
            umlauts = re.sub(r"(?<=[aou])e(?=..)", "", word) if self._compounds else word
            return [] if umlauts == word else self.containing(umlauts, discount, False)
        label = words[0] if len(words) == 1 else f"…{word}…"
        pattern = BestOf(frozenset(words))
        return [Expansion(label, Variant.CONTAINS, pattern, discount, tuple(words))]

    def _without_ending(self, word: str) -> str:
        """Versicherung for Versicherungen, since a compound may have another form of the word."""
        base, stems = re.sub(r"(?<=.{5})(?:e[nr]?|[ns])$", "", word), self._vocabulary.stems
        return base if self._compounds and set(stems.of(base)) & set(stems.of(word)) else word

    def pieces(self, text: str) -> list[Expansion]:
        """For a compound that no document has: its two words together, and then each alone."""
        word, forms = fold(text), self._vocabulary.forms
        if not (self._compounds and text.isalpha()):
            return []
        for cut in range(_MIN_PIECE, len(word) - _MIN_PIECE + 1):
            first, last = word[:cut], word[cut:]
            if self._finder.exists(head := Forms(forms(last)), self._fields):
                # An s often joins the words, as in Arbeitsvertrag.
                modifier = Forms(forms(first) | forms(first.removesuffix("s")))
                both = patterns.Near((head, modifier), MAX_DISTANCE)
                choices = (
                    (f"{first} + {last}", both, IN_PLACE),
                    (last, head, BESIDE),
                    (first, modifier, BESIDE),
                )
                return [
                    Expansion(label, Variant.PIECE, pattern, discount)
                    for label, pattern, discount in choices
                    if self._finder.exists(pattern, self._fields)
                ]
        return []

    def corrections(self, text: str) -> list[Expansion]:
        """The nearest spellings of a word that is in no document. Codes are left alone."""
        words = words_of(text)
        if len(words) == 1:
            return [self._correction(each, IN_PLACE) for each in self._corrected(fold(text))]
        forms = self._vocabulary.forms
        for word in words:
            if not self._finder.exists(word_pattern(word, forms), self._fields):
                text = text.replace(word, next(iter(self._corrected(fold(word))), word), 1)
        pattern = patterns.joined_pattern(text, forms)
        exists = self._finder.exists(pattern, self._fields)
        return [Expansion(text.lower(), Variant.CORRECTION, pattern, IN_PLACE)] if exists else []

    def near_spellings(self, text: str, edits: int, discount: float) -> list[Expansion]:
        """For word~."""
        word = fold(text)
        near = [each for each, _ in self._vocabulary.fuzzy(word, min(edits, len(word) // 3))]
        chosen = self._distinct(word, near, MAX_NEAR_SPELLINGS)
        return [self._correction(each, discount) for each in chosen]

    def _corrected(self, word: str) -> list[str]:
        if len(word) < _MIN_LETTERS_CORRECTED or any(map(str.isdigit, word)):
            return []
        edits = 2 if len(word) >= _MIN_LETTERS_FOR_TWO_EDITS else 1
        near = self._vocabulary.fuzzy(word, edits)
        one_edit = [each for each, apart in near if apart == 1]
        two_edits = [each for each, apart in near if apart == 2]
        # Two edits reach many unrelated words, and the first letter is seldom the mistyped one.
        same_start = [each for each in two_edits if each[0] == word[0]]
        for candidates in (one_edit, same_start, two_edits):
            if chosen := self._distinct(word, candidates, MAX_CORRECTIONS):
                return chosen
        return []

    def _distinct(self, word: str, candidates: list[str], limit: int) -> list[str]:
        """The first that are live and are not forms of the word, or of one another."""
        chosen: list[str] = []
        seen = set(self._vocabulary.forms(word))
        for each in candidates[:_CANDIDATES]:
            if len(chosen) < limit and each not in seen and self._is_live(each):
                chosen.append(each)
                seen |= self._vocabulary.forms(each)
        return chosen

    def _correction(self, word: str, discount: float) -> Expansion:
        return Expansion(word, Variant.CORRECTION, Forms(self._vocabulary.forms(word)), discount)

    def _is_live(self, spelling: str) -> bool:
        return self._finder.has(spelling, self._fields)


def _by_length(limits: Sequence[T], prefix: str) -> T:
    return limits[min(len(prefix), len(limits)) - 1]


Roots = tuple[Hashable, ...]


def roots_of(text: str, stems: Stems) -> Roots:
    """Equal for texts that differ only in the forms of their words."""
    return tuple(stems.of(word)[:1] or word for word in map(fold, words_of(text)))


class Synonyms:
    def __init__(self, groups: Sequence[Sequence[str]], stems: Stems) -> None:
        self._others: dict[Roots, dict[Roots, str]] = {}
        for group in groups:
            entries = {roots: text for text in group if (roots := roots_of(text, stems))}
            for entry in entries:
                # A phrase that contains the entry is found by the entry already.
                others = {key: text for key, text in entries.items() if set(entry) - set(key)}
                self._others.setdefault(entry, {}).update(others)
        self._longest = max(map(len, self._others), default=0)

    def of(self, texts: Sequence[Roots]) -> Iterator[tuple[slice, str]]:
        """Each synonym, with the slice of `texts` that it is a synonym of."""
        for first in range(len(texts)):
            roots: Roots = ()
            for count, text_roots in enumerate(texts[first : first + self._longest], 1):
                roots += text_roots
                for text in self._others.get(roots, {}).values():
                    yield slice(first, first + count), text
