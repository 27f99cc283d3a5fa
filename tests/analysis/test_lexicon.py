import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from desktop_search.analysis.keys import WORD, Field, suffix
from desktop_search.analysis.lexicon import LexiconBuilder
from desktop_search.analysis.stems import Stems

words = st.text("abя", min_size=1, max_size=5)


@given(st.sets(words, max_size=8).map(sorted), words, st.sampled_from(["", "\n"]))
def test_containing_equals_a_plain_search(spellings, piece, end):
    builder = LexiconBuilder(Stems([]))
    keys = [each + suffix(Field.CONTENT, WORD) for each in spellings]
    builder.add(keys, np.ones(len(keys), np.int64))
    lexicon = builder.finish()
    expected = [each for each in spellings if piece + end in each + "\n"]
    assert lexicon.spellings(lexicon.containing(piece + end)) == expected
