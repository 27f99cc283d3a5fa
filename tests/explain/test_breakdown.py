"""The sentence that names the cause of a score."""

import pytest

from desktop_search.common.wording import figure, ordinal
from desktop_search.explain.breakdown import sentence

FILES = {
    "a.txt": "boiler boiler warranty word",
    "b.txt": "boiler " + "word " * 80,
    "Kettle/old kettle.txt": "kettle word" + " lid" * 9,
    "toaster.txt": "word",
    **{f"other {n}.txt": "word " * (10 + n) for n in range(6)},
}


@pytest.mark.parametrize(
    ("text", "name", "options", "expected"),
    [
        (
            "boiler",
            "a.txt",
            {},
            "It scores because its text has boiler: a common word (in the text of 2 files), used"
            " twice in a file that is much shorter than average.",
        ),
        ("boiler warranty", "b.txt", {}, "much longer than average. It lacks “warranty”."),
        (
            "boiler warranty",
            "a.txt",
            {},
            "It helps that it has every word and the words stand close together.",
        ),
        ("boiler", "b.txt", {"b": 0}, "used once; the file's length does not count."),
        ("boiler", "b.txt", {"k1": 0}, "with k1 at 0, neither repeats nor length count."),
        ("warrenty", "a.txt", {}, "its text has warranty (in place of “warrenty”): a rare word"),
        (
            "kettle lid",
            "old kettle.txt",
            {"k1": 9},
            "that “kettle” is in the name and the folder name.",
        ),
        ("word", "b.txt", {"model": "tfidf"}, "It matches, but earns no points"),
    ],
)
def test_the_sentence(make_index, text, name, options, expected):
    response = make_index(FILES).search(text, **options)
    result = next(each for each in response.results if each.document.name == name)
    assert expected in "".join(words.text for words in sentence(result, response))


def test_a_file_named_as_the_search_is_not_also_said_to_have_it_in_its_name(make_index):
    response = make_index(FILES).search("toaster")
    (words,) = sentence(response.results[0], response)
    assert words.text == "It scores mostly because its name is just what you searched for."


def test_numbers_in_words():
    assert list(map(ordinal, (1, 12, 23, 1111))) == ["1st", "12th", "23rd", "1,111th"]
    assert list(map(figure, (0, 1234.5678, 0.00123))) == ["0.000", "1,234.568", "0.00123"]
