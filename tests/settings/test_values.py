import math
from pathlib import Path

import pytest

from desktop_search.common.validation import InvalidValue
from desktop_search.ranking.parameters import Parameters, Weights
from desktop_search.settings.values import Folder, Settings


@pytest.mark.parametrize(
    ("kind", "name", "value", "message"),
    [
        (Parameters, "k1", -0.1, "k1 must be a finite number, 0 or more, not -0.1"),
        (Parameters, "k1", math.inf, "k1 must be a finite number"),
        (Parameters, "k1", math.nan, "k1 must be a finite number"),
        (Parameters, "k1", 10**400, "k1 must be a finite number"),
        (Parameters, "k1", True, "k1 must be a number, not True"),
        (Parameters, "b", 1.01, "b must be between 0 and 1, not 1.01"),
        (Parameters, "slope", math.nan, "slope must be between 0 and 1"),
        (Parameters, "model", "bm26\n", "model must be one of bm25, bm25-textbook, tfidf,"),
        (Settings, "theme", "blue", "theme must be one of system, light, dark, not 'blue'"),
        (Settings, "languages", ("elvish",), "each entry of languages must be one of system,"),
        (Settings, "languages", "english", "languages must be a list"),
        (Settings, "synonyms", (("car", 1),), "each entry of synonyms must be text, not 1"),
        (Settings, "exclude", ("caf\udce9",), "each entry of exclude must be valid Unicode"),
        (Settings, "paused", "yes", "paused must be true or false"),
        (Settings, "ocr_languages", (), "ocr_languages must be at least one language"),
        (Settings, "ocr_languages", ("eng deu",), "each entry of ocr_languages must be a code"),
        (Weights, "title", -1, "title must be a finite number, 0 or more"),
        (Folder, "path", Path("Documents"), "path must be the full path of a folder"),
    ],
)
def test_a_wrong_value_is_refused_in_one_line(kind, name, value, message):
    with pytest.raises(InvalidValue) as caught:
        kind(**{name: value})
    assert str(caught.value).startswith(message)
    assert "\n" not in str(caught.value)


def test_the_ends_of_each_range_are_allowed():
    settings = Settings(
        ranking=Parameters(k1=0, b=1, slope=0.0, weights=Weights(name=0)), languages=()
    )
    assert (settings.ranking.k1, settings.ranking.b, settings.ranking.slope) == (0, 1, 0)
