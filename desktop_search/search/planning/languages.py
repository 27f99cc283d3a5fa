"""The languages that documents are in, besides those of the settings, and a word's forms there."""

from collections.abc import Iterator

from desktop_search.analysis.folding import fold
from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import Forms, InLanguages
from desktop_search.query.candidates import Candidate
from desktop_search.search.planning.draft import Draft

_SPARE_DOCUMENTS = 10
_LONG_WORD = 9  # letters
_LARGE_INDEX = 10_000  # documents
_COMMON_LANGUAGE = 0.01  # of the documents


def other_languages(draft: Draft) -> tuple[str, ...]:
    """A word is not of a language if far more documents have it than are in that language.

    In a large index a short word lies in many others, so it is tried only in common languages.
    """
    counts = draft.vocabulary.other_languages
    documents = draft.finder.snapshot.doc_count
    if documents >= _LARGE_INDEX and len(draft.node.text) < _LONG_WORD:
        counts = {each: n for each, n in counts.items() if n >= _COMMON_LANGUAGE * documents}
    if not (counts and draft.node.text.isalpha()):
        return ()
    df = len(draft.finder.find(Forms(draft.forms(fold(draft.node.text))), Field.CONTENT).docs)
    return tuple(each for each, count in counts.items() if df <= 2 * count + _SPARE_DOCUMENTS)


def forms(draft: Draft) -> Iterator[Candidate]:
    word = fold(draft.node.text)
    for language in other_languages(draft):
        if others := draft.vocabulary.forms_in(language, word) - draft.forms(word):
            examples = tuple(sorted(others, key=lambda each: (len(each), each)))
            yield Candidate(examples[0], InLanguages(Forms(others), (language,)), examples)
