"""What people type for what a file has: other spellings and forms, longer words, tags, patterns."""

import pytest

from desktop_search.explain.notes import sentences
from desktop_search.ranking.parts import Variant

# Each group is one thing as files write it. Any of its texts, typed in quotes, finds them all.
SAME = [
    ("Frau Köhler", "Frau Koehler"),
    ("Søren", "Soeren"),
    ("すいか", "スイカ"),
    ("کتاب\u200cها", "کتاب ها"),
    ("NL02ABNA0123456789", "NL02 ABNA 0123 4567 89"),
    ("01614960321", "0161 496 0321", "01614 960321", "0161-496-0321"),
    ("0612345678", "06 12 34 56 78"),
    ("73915", "0073915"),
    ("PO-88", "PO-00088"),
    ("64.7", "64.70"),
    ("2.480,5", "2.480,50"),
    ("2019-08-23", "23 August 2019", "Aug 23rd, 2019", "23.08.2019", "8/23/2019", "20190823"),
    ("2021-03-04", "4. März 2021", "4th of March 2021", "4 de marzo de 2021"),
]
OTHERS = ["a pot", "Frau Kohler", "64.07", "23 August 2018", "496 of 0161", "3 April 2021"]

# What is typed, a file's text with the highlight in [ ], and what its row in a breakdown says.
EXPANDED = [
    ("Jaeger", "Herr [Jäger] kommt", "jäger", Variant.SPELLING),
    ("grün", "ganz [gruen] hier", "gruen", Variant.SPELLING),
    ("08009991234", "call [0800 999 1234] now", "0800 999 1234", Variant.SPELLING),
    ("0113 555 0199", "call [01135550199] now", "01135550199", Variant.SPELLING),
    ("02890 123456", "on +44 [28 9012 3456] now", "28 9012 3456", Variant.SPELLING),
    ("+4930901820", "unter [030 901820] da", "030 901820", Variant.SPELLING),
    ("fr76 1234 5678 90", "to [FR761234567890] now", "fr761234567890", Variant.SPELLING),
    ("June 9, 1987", "born [1987-06-09] here", "1987-06-09", Variant.SPELLING),
    ("نمی دانم", "من [نمی\u200cدانم] چرا", "نميدانم", Variant.SPELLING),
    ("woodstove", "a [wood stove] fire", "wood stove", Variant.SPELLING),
    ("nell'acqua", "poca [acqua] qui", "acqua", Variant.FORM),
    ("jusqu’ici", "viens [ici] vite", "ici", Variant.FORM),
    ("회의에서", "오늘 [회의] 시작", "회의", Variant.FORM),
    ("חיפה", "נסענו [לחיפה] היום", "לחיפה", Variant.FORM),
    ("ובמשרד", "יש [משרד] חדש", "משרד", Variant.FORM),
    ("profen", "take [ibuprofen] now", "ibuprofen", Variant.CONTAINS),
]
FILES = {
    **{f"same{n}-{m}.txt": text for n, texts in enumerate(SAME) for m, text in enumerate(texts)},
    **{f"other{n}.txt": text for n, text in enumerate(OTHERS)},
    **{f"x{n}.txt": case[1].replace("[", "").replace("]", "") for n, case in enumerate(EXPANDED)},
}


def marked(snippet):
    text = snippet.text
    for each in reversed(snippet.highlights):
        text = f"{text[: each.start]}[{text[each.start : each.end]}]{text[each.end :]}"
    return text


def test_each_spelling_finds_the_others(make_index):
    index = make_index(FILES)
    for number, texts in enumerate(SAME):
        expected = {f"same{number}-{m}.txt" for m in range(len(texts))}
        for m, text in enumerate(texts):
            names = index.names(f'"{text}"')
            # Accents are optional in a query, so Köhler also finds Kohler.
            assert set(names) - ({"other1.txt"} if "ö" in text else set()) == expected, text
            assert f"same{number}-{m}.txt" in index.names(f'"{text}"', plain=True)
    assert index.names('"poet"') == []
    assert index.names('"Koehler"', plain=True) == ["same0-1.txt"]


def test_an_expansion_is_discounted_and_shown_for_what_it_is(make_index):
    index = make_index(FILES)
    for number, (query, text, label, variant) in enumerate(EXPANDED):
        first = index.search(query, all_words=True).results[0]
        assert (first.document.name, marked(first.snippet)) == (f"x{number}.txt", text)
        (part,) = (p for p in first.parts if p.label.kind == "content" and p.label.term == label)
        assert (part.label.variant, part.label.stands_for) == (
            variant,
            query.lower().replace(",", "").lstrip("+"),
        )
        assert part.weight < len(query.split())
        assert f"x{number}.txt" not in index.names(query, plain=True, all_words=True)


def test_a_number_typed_in_groups_beats_its_groups_apart(make_index):
    index = make_index({"a.txt": "flat 0113, box 555", "b.txt": "ring 01135550199 today"})
    assert index.names("0113 555 0199") == ["b.txt", "a.txt"]


def test_compounds_are_searched_only_in_languages_that_form_them(make_index):
    files = {
        "a.txt": "der Mietvertrag",
        "b.txt": "der Vertrag",
        "c.txt": "die Vertragsstrafe",
        "d.txt": "Arbeit ohne Vertrag",
        "e.txt": "die Berechnung",
        "f.txt": "die Rechnung",
        "g.txt": "die Bankgebühr",
    }
    german = make_index(files, languages=("german",))
    assert german.names("vertrag") == ["b.txt", "d.txt", "a.txt", "c.txt"]
    assert german.names("rechnungen") == ["f.txt"]
    assert german.names("gebuehr") == ["g.txt"]
    assert german.names("arbeitsvertrag") == ["d.txt", "b.txt"]
    english = {"a.txt": "They sent us the Mietvertrag last week", "b.txt": "It is called a Vertrag"}
    assert make_index(english).names("vertrag") == ["b.txt"]


def test_names(make_index):
    names = ["Jahresbericht.txt", "Bericht.txt", "DSC_1907a.jpg", "DSC_19.jpg", "DSC_1907.png"]
    names += ["Offer [v2] SIGNED.txt", "Old offer SIGNED.txt", "Café menu.md"]
    index = make_index(dict.fromkeys(names, "np.zeros and jpg, bericht"))
    assert index.names("name:bericht") == ["Bericht.txt", "Jahresbericht.txt"]
    for query, expected in {
        "name:resber": [0],
        "name:jahres": [0],
        "*.JPG": [2, 3],
        "*.png *.md": [4, 7],
        "dsc_19??*.jpg": [2],
        "DSC_19??": [4],
        "*.jpg -*a.jpg": [3],
        "name:Offer*signed": [5],
        'name:"*[v?] *"': [5],
        "name:offe*": [5, 6],
        "cafe*.*": [7],
        "*.csv": [],
    }.items():
        assert sorted(index.names(query)) == sorted(names[n] for n in expected), query
    as_text = index.search("np.ze*")
    assert as_text.total == len(names)
    assert sentences(as_text) == ("No file's name fits “np.ze*”, so it was searched for as text.",)
    assert index.search("*.jpg", plain=True).results[0].snippet.highlights


def test_a_word_in_a_text_does_not_hide_a_longer_one_in_a_name(make_index):
    response = make_index({"Jahresbericht.txt": "a", "b.txt": "bericht"}).search("name:bericht")
    assert sentences(response) == (
        "Showing results for jahresbericht: no file has the word “bericht” in its name.",
    )


@pytest.fixture
def tagged(make_index):
    return make_index(
        {
            "a.txt": "mend the shed roof before the winter comes #later",
            "b.txt": "see you later, page#later",
            "c.txt": "🌻 seeds sown 👍🏽👍🏽 in 🇳🇴",
            "d.txt": "🌻",
            "e 🌻.txt": "❤️ from 🇴🇲 🇨🇳",
        }
    )


def test_a_hashtag_beats_its_word(tagged):
    assert tagged.names("#later") == ["a.txt", "b.txt"]
    assert tagged.names('"#later"') == ["a.txt"]
    assert tagged.names("later -#later") == ["b.txt"]
    assert tagged.names("#shed") == ["a.txt"]
    assert tagged.names("later") == tagged.names("#later", plain=True) == ["b.txt", "a.txt"]
    assert [part.tf for part in tagged.search("*later", plain=True).results[1].parts] == [1]


def test_emoji(tagged):
    assert sorted(tagged.names("🌻")) == ["c.txt", "e 🌻.txt"]
    assert tagged.names("❤") == tagged.names('name:"🌻"') == ["e 🌻.txt"]
    assert tagged.names("🇳🇴") == ["c.txt"]
    first = tagged.search("sown👍 🌻").results[0]
    assert marked(first.snippet) == "[🌻] seeds [sown] [👍🏽]👍🏽 in 🇳🇴"
    assert first.document.length == 3
    assert tagged.names("🌻", plain=True) == []


def test_labels_and_attachments(make_index):
    head = "From: a@oak.example\nSubject: Hello\nMIME-Version: 1.0\n"
    attached = 'Content-Type: multipart/mixed; boundary="b"\n\n--b\n\nbeehives\n--b\n'
    attached += "Content-Disposition: attachment; filename=sums.txt\n\n12\n--b--\n"
    index = make_index(
        {"a.eml": head + "X-Gmail-Labels: Inbox,Beehives\n\nsee you", "b.eml": head + attached}
    )
    assert index.names("label:beehives") == index.names("type:mail -has:attachment") == ["a.eml"]
    assert sorted(index.names("beehives")) == ["a.eml", "b.eml"]
    assert index.names("has:attachment") == ["b.eml"]
