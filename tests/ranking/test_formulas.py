import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from desktop_search.common.validation import InvalidValue
from desktop_search.ranking import bm25
from desktop_search.ranking.parameters import Parameters

counts = st.integers(1, 10**9)
k1s = st.floats(0, 1e300)
ROUNDING = 1 - 1e-12


def score(tf, length, df, k1, b):
    norm = bm25.length_norm(length, 500.0, b)
    return bm25.idf(2 * 10**9, df) * bm25.tf_component(tf, norm, k1)


@given(counts, counts, counts, k1s, st.floats(0, 1), counts)
def test_more_mentions_less_length_and_more_rarity_never_hurt(tf, length, df, k1, b, step):
    own = score(tf, length, df, k1, b)
    assert 0 < own < math.inf
    assert score(tf + step, length, df, k1, b) >= own * ROUNDING
    assert own >= score(tf, length + step, df, k1, b) * ROUNDING
    assert own >= score(tf, length, df + step, k1, b) * ROUNDING


def test_figures_worked_by_hand():
    norm = bm25.length_norm(330.0, 910.0, 0.75)
    assert bm25.idf(18204, 41) == pytest.approx(6.084, abs=5e-4)
    assert norm == pytest.approx(0.522, abs=5e-4)
    assert bm25.tf_component(2.0, norm, 1.5) == pytest.approx(1.797, abs=5e-4)


@pytest.mark.parametrize(
    ("name", "value"),
    [("k1", -1), ("k1", math.inf), ("k1", math.nan), ("b", 1.01), ("b", math.nan), ("slope", -1)],
)
def test_a_value_out_of_range_is_named(name, value):
    with pytest.raises(InvalidValue, match=f"^{name} must be"):
        Parameters(**{name: value})
