from datetime import date

import pytest

from desktop_search.query.cues import with_cues
from desktop_search.query.parser import parse


def cues(text, off=()):
    senders = {"ada", "ada berg", "okoro"}
    return with_cues(parse(text), text, date(2025, 6, 11), lambda n: n.lower() in senders, off)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("March 2024", "date:2024-03"),
        ("okt 2023", "date:2023-10"),
        ("marzo de 2022", "date:2022-03"),
        ("2021", "date:2021"),
        ("august", "date:2024-08"),
        ("last june", "date:2024-06"),
        ("february last year", "date:2024-02"),
        ("5th of May", "date:2025-05-05"),
        ("3 jan 2020", "date:2020-01-03"),
        ("gestern", "date:2025-06-10"),
        ("last week", "date:2025-06-02..2025-06-08"),
        ("mois dernier", "date:2025-05"),
        ("letztes Jahr", "date:2024"),
        ("l'année dernière", "date:2024"),
        ("deze maand", "date:2025-06"),
        ("two years ago", "date:2023"),
        ("il y a 3 mois", "date:2025-03"),
        ("last 6 months", "date:2024-12..2025-06-11"),
        ("summer 2023", "date:2023-06..2023-08"),
        ("last summer", "date:2024-06..2024-08"),
        ("last winter", "date:2024-12..2025-02"),
        ("Q3 2024", "date:2024-07..2024-09"),
        ("d'août 2024", "date:2024-08"),
        ("dell'anno scorso", "date:2024"),
        ("march '23", "date:2023-03"),
        ("before 2020", "before:2020"),
        ("seit Mai", "after:2025-05"),
        ("after summer 2023", "date:>2023-08"),
        ("Excel-Datei", "type:spreadsheet"),
        ("d'Ada", "from:Ada"),
        ("Excel file", "type:spreadsheet"),
        ("hoja de cálculo", "type:spreadsheet"),
        ("e-mail", "type:mail"),
        ("fotos", "type:image"),
        ("from Ada Berg", 'from:"Ada Berg"'),
        ("von Frau Okoro", "from:Okoro"),
        ("ada wrote", "from:ada"),
        ("most recent", None),
        ("neueste", None),
    ],
)
def test_a_cue_has_its_place_and_its_filter(words, expected):
    text = f"roof {words} quote"
    tree, (cue,) = cues(text)
    assert (text[slice(*cue.span)], cue.filter) == (words, expected)
    assert [node.text for node in tree.nodes if node.cue] == words.split()


@pytest.mark.parametrize(
    "text",
    [
        "theresa may",
        "spring coil",
        "last will",
        "balance sheet",
        "from paris",
        '"a pdf here"',
        "-pdf roof",
        "name:pdf",
        "current",
    ],
)
def test_other_words_are_no_cues(text):
    assert cues(text)[1] == ()


def test_several_cues_and_one_that_is_off():
    tree, found = cues("Ada's email from last month", off={"email"})
    assert [(cue.label, cue.is_off) for cue in found] == [
        ("From Ada", False),
        ("Mail", True),
        ("Last month", False),
    ]
    assert [node.boost for node in tree.nodes] == [1 / 3, 1, 1, 1 / 3, 1 / 3]


def test_a_cue_removes_nothing(make_index):
    index = make_index({"a.csv": "rent,1", "b.txt": "rent spreadsheet", "c.txt": "rent fewest"})
    assert sorted(index.names("rent spreadsheet")) == ["a.csv", "b.txt", "c.txt"]
    assert sorted(index.names("rent spreadsheet", all_words=True)) == ["a.csv", "b.txt"]
    assert index.names("csv today") == index.names("latest ext:csv") == ["a.csv"]
    assert index.search("newest rent").substitutions == ()


def test_an_ambiguous_month_is_a_time_after_a_preposition():
    assert [cue.filter for cue in cues("bill from may")[1]] == ["date:2025-05"]
    assert [cue.filter for cue in cues("facture de mars 2023")[1]] == ["date:2023-03"]
