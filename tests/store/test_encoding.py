import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from desktop_search.common.documents import STORED_KINDS
from desktop_search.store.compression import pack, unpack
from desktop_search.store.postings import bounds, running_sums, steps_between
from desktop_search.store.sorting import sort_keys

numbers = st.integers(0, 2**32 - 1)


@given(st.lists(st.lists(numbers), max_size=4))
def test_arrays_come_back_as_they_were(arrays):
    packed = pack(*(np.array(array, np.uint32) for array in arrays))
    assert [array.tolist() for array in unpack(packed)] == arrays


@given(st.lists(st.lists(numbers, min_size=1).map(sorted), min_size=1))
def test_running_sums_undo_steps(runs):
    values, sizes = np.concatenate(runs), np.array(list(map(len, runs)))
    steps = steps_between(values, bounds(sizes)[:-1])
    assert running_sums(steps, sizes).tolist() == values.tolist()


@given(st.lists(st.text("ab\x01é猫", max_size=20), min_size=1))
def test_keys_sort_as_python_sorts_them(keys):
    keys = [f"{start}{key}" for key in keys for start in ("", "a" * 11)] * 250
    distinct, places = sort_keys(keys)
    assert distinct == sorted(set(keys))
    assert [distinct[place] for place in places] == keys


def test_the_stored_numbers_of_kinds_never_change():
    released = "other pdf document spreadsheet presentation mail web text image audio video archive"
    assert list(STORED_KINDS[:12]) == released.split()
