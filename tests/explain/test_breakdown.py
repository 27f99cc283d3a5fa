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
            "It scores mostly because it has “boiler” twice in its text. That is a common word, in"
            " the text of 2 files, and the text is much shorter than average.",
        ),
        ("boiler warranty", "b.txt", {}, "much longer than average. It lacks “warranty”."),
        (
            "boiler warranty",
            "a.txt",
            {},
            "It helps that it has “boiler” twice in its text, and that the words stand close",
        ),
        ("boiler", "b.txt", {"b": 0}, "of 2 files; the file's length does not count."),
        ("boiler", "b.txt", {"k1": 0}, "with k1 at 0, neither repeats nor length count."),
        (
            "warrenty",
            "a.txt",
            {},
            "“warranty” (in place of “warrenty”) once in its text",
        ),
        (
            "kettle lid",
            "old kettle.txt",
            {"k1": 9},
            "“kettle” in its folder name, in its name and once in its text",
        ),
        ("word", "b.txt", {"model": "tfidf"}, "It matches, but earns no points"),
    ],
)
def test_the_sentence(make_index, text, name, options, expected):
    response = make_index(FILES).search(text, **options)
    result = next(each for each in response.results if each.document.name == name)
    assert expected in "".join(words.text for words in sentence(result, response))


def test_a_name_with_its_extension_decides_the_rank(make_index):
    response = make_index(FILES).search("toaster.txt")
    words = sentence(response.results[0], response)[0]
    assert words.text.startswith("It scores mostly because its name is just what you searched for.")


def test_a_word_has_its_colour_in_the_sentence(make_index):
    response = make_index(FILES).search("boiler warranty")
    words = sentence(response.results[0], response)
    assert [each for each in words if each.term_index is not None] == [
        ("warranty", 1),
        ("boiler", 0),
    ]


def test_numbers_in_words():
    assert list(map(ordinal, (1, 12, 23, 1111))) == ["1st", "12th", "23rd", "1,111th"]
    assert list(map(figure, (0, 1234.5678, 0.00123))) == ["0.000", "1,234.568", "0.00123"]
