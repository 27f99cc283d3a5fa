"""Each document is stemmed by its own language, whatever the settings say."""

import pytest

from desktop_search.analysis.languages import STORED_LANGUAGES, language_number
from desktop_search.search.planning import languages

FILES = {
    "flat.txt": "Der Wohnraummietvertrag wird für die Wohnung im zweiten Stock geschlossen.",
    "note.txt": "Den Mietvertrag habe ich gestern unterschrieben und zur Post gebracht.",
    "bills.txt": "Die Rechnungen für beide Häuser sind noch nicht bezahlt worden.",
    "horses.txt": "Les chevaux sont restés dans le pré pendant toute la nuit.",
    "parking.txt": "We had a department meeting about the new parking rules on Monday.",
    "part.txt": "That is the best part of the story, and the men who wrote it knew that.",
    "english.txt": "The word rechnungen and the word chevaux are both in this English sentence.",
}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        (FILES["flat.txt"], "german"),
        (FILES["flat.txt"].upper() * 50, "german"),
        (FILES["horses.txt"], "french"),
        (FILES["part.txt"] + "\udce9\0\n", "english"),
        ("今日は雨が降っています。", "other"),
        ("", "unknown"),
    ],
    ids=["German", "capitals", "French", "stray bytes", "no stemmer", "empty"],
)
def test_the_language_of_a_text_is_detected(text, language):
    assert STORED_LANGUAGES[language_number(text)] == language


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("mietvertrag", ["note.txt", "flat.txt"]),
        ("mietverträge", ["note.txt", "flat.txt"]),
        ("rechnung", ["bills.txt"]),
        ("haus", ["bills.txt"]),
        ("cheval", ["horses.txt"]),
        ("part", ["part.txt"]),
        ('"rechnung"', []),
    ],
)
def test_forms_and_compounds_follow_the_language_of_each_document(make_index, query, expected):
    results = make_index(FILES).search(query).results
    assert [result.document.name for result in results] == expected


def test_a_plain_search_keeps_to_the_languages_of_the_settings(make_index):
    assert not make_index(FILES).search("rechnung", plain=True).results


def test_in_a_large_index_a_rare_language_applies_only_to_long_words(make_index, monkeypatch):
    monkeypatch.setattr(languages, "_LARGE_INDEX", len(FILES))
    monkeypatch.setattr(languages, "_COMMON_LANGUAGE", 0.3)
    index = make_index(FILES)
    assert index.names("cheval", literal=True) == []
    assert index.names("haus", literal=True) == ["bills.txt"]
    monkeypatch.setattr(languages, "_COMMON_LANGUAGE", 0.9)
    assert index.names("mietvertrag") == ["note.txt", "flat.txt"]
