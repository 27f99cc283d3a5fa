from desktop_search.ui.widgets.plot import Axis


def test_ticks_are_round():
    assert Axis(0, 2.5).ticks(4) == [0, 1, 2]
    assert Axis(0, 2, whole=True).ticks(8) == [0, 1, 2]
    assert Axis(6, 4000, logarithmic=True).ticks(4) == [10, 100, 1000]
