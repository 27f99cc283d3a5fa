"""Snowball stems. A word is stemmed by each chosen language that uses its script."""

import locale
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, count
from operator import and_, not_

import Stemmer

LANGUAGE_CODES = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german",
    "el": "greek", "en": "english", "eo": "esperanto", "es": "spanish", "et": "estonian",
    "eu": "basque", "fa": "persian", "fi": "finnish", "fr": "french", "ga": "irish",
    "hi": "hindi", "hu": "hungarian", "hy": "armenian", "id": "indonesian", "it": "italian",
    "lt": "lithuanian", "nb": "norwegian", "ne": "nepali", "nl": "dutch", "nn": "norwegian",
    "no": "norwegian", "pl": "polish", "pt": "portuguese", "ro": "romanian", "ru": "russian",
    "sr": "serbian", "sv": "swedish", "ta": "tamil", "tr": "turkish", "yi": "yiddish",
}  # fmt: skip
"""The index stores a language by its order here, so new ones go at the end."""
# The script decides the language, unless another of its languages is chosen.
_SCRIPT_DEFAULTS = {
    "ARABIC": "arabic",
    "ARMENIAN": "armenian",
    "CYRILLIC": "russian",
    "DEVANAGARI": "hindi",
    "GREEK": "greek",
    "TAMIL": "tamil",
}
_SCRIPTS = {language: (script,) for script, language in _SCRIPT_DEFAULTS.items()} | {
    "nepali": ("DEVANAGARI",),
    "persian": ("ARABIC",),
    "serbian": ("CYRILLIC", "LATIN"),
    "yiddish": ("HEBREW",),
}
COMPOUNDING = frozenset(
    ("danish", "dutch", "estonian", "finnish", "german", "hungarian", "norwegian", "swedish")
)
"""The languages that freely write several words as one."""
# These stemmers recognize endings by their accents, which folding removes. They are put back.
_ENDINGS = {
    "french": {"ees": "ées", "ee": "ée", "erent": "èrent"},
    "portuguese": {"acoes": "ações", "acao": "ação"},
    "spanish": {"acion": "ación", "ucion": "ución", "ia": "ía", "ias": "ías", "io": "ió"},
}


def system_language() -> str | None:
    name = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), None)
    name = (name or locale.getlocale()[0] or "").lower().split("_")[0]  # Windows: German_Austria
    language = LANGUAGE_CODES.get(name, name)
    return language if language in Stemmer.algorithms() else None


def resolve_languages(chosen: Iterable[str]) -> tuple[str, ...]:
    named = (system_language() if language == "system" else language for language in chosen)
    return tuple(dict.fromkeys(filter(None, named)))


@lru_cache(maxsize=4096)
def _script(character: str) -> str:
    return unicodedata.name(character, "").partition(" ")[0]


def group_name(stems: Iterable[tuple[str, str]]) -> str:
    """Names the spellings that have any of these stems, each in its language."""
    return " ".join(map(":".join, stems))


class Stems:
    """Not for sharing between threads. With no languages, nothing is stemmed."""

    def __init__(self, languages: Iterable[str]) -> None:
        self.languages = resolve_languages(languages)
        by_script: defaultdict[str, list[str]] = defaultdict(list)
        for language in self.languages:
            for script in _SCRIPTS.get(language, ("LATIN",)):
                by_script[script].append(language)
        defaults = {script: [language] for script, language in _SCRIPT_DEFAULTS.items()}
        self._by_script = defaults | by_script if self.languages else {}
        self._stemmers: dict[str, Stemmer.Stemmer] = {}
        self.of = lru_cache(128)(self._of)

    def _of(self, word: str) -> tuple[tuple[str, str], ...]:
        """Each language that applies to a folded word, with the stem that it gives."""
        script = ("LATIN" if word.isalpha() else "") if word.isascii() else _script(word[-1])
        return tuple((each, self.stem(each, [word])[0]) for each in self._by_script.get(script, ()))

    def of_all(self, words: Sequence[str]) -> Iterator[tuple[str, list[int], list[str]]]:
        """For each language: the indices of the words that it applies to, and their stems."""
        is_ascii = list(map(str.isascii, words))
        by_script = {"LATIN": list(compress(count(), map(and_, is_ascii, map(str.isalpha, words))))}
        for index in compress(count(), map(not_, is_ascii)):
            by_script.setdefault(_script(words[index][-1]), []).append(index)
        for script, indices in by_script.items():
            for language in self._by_script.get(script, ()) if indices else ():
                yield language, indices, self.stem(language, [words[i] for i in indices])

    def stem(self, language: str, words: list[str]) -> list[str]:
        if language not in self._stemmers:
            self._stemmers[language] = Stemmer.Stemmer(language, 0)
        for plain, accented in _ENDINGS.get(language, {}).items():
            words = [w[: -len(plain)] + accented if w.endswith(plain) else w for w in words]
        stems: list[str] = self._stemmers[language].stemWords(words)
        return stems
