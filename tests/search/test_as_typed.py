"""What was typed wins, and an answer is exact or says that it is not."""

import pytest

from desktop_search.explain.notes import sentences
from desktop_search.query.ast import QueryError
from desktop_search.search.planning import completion


def mail(sender, more=""):
    return f"From: {sender}\nTo: me@example.net\nSubject: Hi\n{more}\nhello\n"


LINK = "https://t.example.net/c?u=aB3xVatQ7k-9Lm2Zp0RsW5yTn8Kd"
# What is typed, texts that it finds, and texts that it does not.
MEETINGS = [
    ("hell", ["hell froze"], ["he’ll freeze"]),
    ("wedding", ["they wed"], ["we'd go", "On Wed, Ann wrote"]),
    ("wed", ["they wed", "On Wed, Ann wrote"], []),
    ("I'll", ["I’ll come"], ["taken ill"]),
    ("I'd", ["I'd rather"], ["an ID card"]),
    ('"shed door"', ["the shed door"], ["as if she'd door keys"]),
    ('"we\'ll call"', ["We’ll call"], ["all is well, call me"]),
    ("dont", ["don't"], []),
    ("vat", ["VAT due", f"{LINK} vat", "https://example.net/guides/VatReturnForm2024/x"], [LINK]),
    ("lee@elm.example", ["ask lee@elm.example"], ["jo.lee@elm.example", "JoLee@elm.example"]),
    ("-8.40", ["paid -8.40"], ["paid -9.10"]),
    ("2021-11-03", ["on 3/11/21", "on 03.11.21", "3-Nov-21"], ["at 03:11:21", "no. 031121"]),
    ("14/02/19", ["14 February 2019"], []),
    ('"M4 5JW"', ["to M45JW"], []),
    ("7300", ["7 300,00 €"], []),
    ('"41 200"', ["sum 41200"], []),
    ("neighbors", ["my neighbour"], []),
    ("organisation", ["they organize"], []),
    ("tour", ["a tour"], ["a tor"]),
    ('"salt and pepper"', ["Salt & Pepper"], ["salt, pepper"]),
    ("R&D", ["r and d"], []),
    ("shelves", ["a shelf"], []),
    ("mouse", ["two mice"], []),
    ("غرفه", ["غرفة"], []),
    ("lpa", ["your Lasting Power of Attorney"], ["let people act", "Long. Past Any"]),
    ("dbs", ["The Disclosure & Barring Service"], ["das"]),
    ("ehic", ["European health insurance card"], []),
    ("bank", [], ["band"]),
    ("mutter", [], ["muster"]),
    ("invoicw", ["an invoice"], []),
    ("kuendigun", ["Kündigungsfrist"], []),
    ("+Smyth", [], ["Smith"]),
    ("+smit", [], ["Smith"]),
]


@pytest.fixture
def meetings(make_index):
    texts = {text for _, found, others in MEETINGS for text in found + others}
    names = {text: f"{number}.txt" for number, text in enumerate(sorted(texts), 1000)}
    return make_index({name: text for text, name in names.items()}), names


def test_spellings_meet_and_different_words_stay_apart(meetings):
    index, names = meetings
    for query, found, _ in MEETINGS:
        assert sorted(index.names(query)) == sorted(names[text] for text in found), query


def test_a_plain_search_ignores_how_a_word_is_written(meetings):
    index, names = meetings
    assert names["he’ll freeze"] in index.names("hell", plain=True)
    assert names[LINK] in index.names("vat", plain=True)
    assert index.names("lpa shelves", plain=True) == []


@pytest.mark.parametrize(
    ("query", "exact", "loose"),
    [
        ("rosé", "a glass of rosé with the fish", "a rose, a rose"),
        ("WHO", "the WHO gave advice on this", "who is who"),
        ("480", "it cost 480 in the end, I think", "2,480.00 or 480,000"),
        ("£75", "it cost £75 in the end, I think", "12.75 or 75,000"),
        ("SW1A 2AA", "go to SW1A2AA on the day", "SW1A is near"),
    ],
)
def test_an_exact_match_beats_a_looser_one(make_index, query, exact, loose):
    assert make_index({"a.txt": loose, "b.txt": exact}).names(query) == ["b.txt", "a.txt"]


def test_people_and_file_types(make_index):
    files = {"a.eml": mail('"Roy, Ines" <i@example.net>', "Bcc: Ola <o@example.net>\n")}
    files |= {"b.eml": mail("Ines Park <p@example.net>", "Cc: Ola <o@example.net>\n")}
    index = make_index(files | {"c.csv": "hello,ola"})
    assert index.names('from:"Ines Roy"') == index.names("bcc:ola") == ["a.eml"]
    assert index.names('"Park, Ines"') == index.names("cc:ola") == ["b.eml"]
    assert index.names("filetype:csv") == index.names("filetype:spreadsheet") == ["c.csv"]


def test_a_folder_is_guessed_only_with_a_note(make_index):
    index = make_index({"Rent 2020/a.txt": "form", "Boldon/b.txt": "form"})
    assert index.names(f'form dir:"{index.root / "Rent"}"') == []
    assert len(index.names("form -dir:old")) == 2
    guessed = index.search("form dir:old")
    assert guessed.total == 1
    assert sentences(guessed)[0].startswith("No folder is named “old”")


def test_caps_are_announced_and_never_weaken_an_exclusion(make_index, monkeypatch):
    monkeypatch.setattr(completion, "MAX_WILDCARD_WORDS", 20)
    index = make_index({f"{n}.txt": f"form ref{n:03}" for n in range(45)})
    assert index.names("form -ref0*") == []
    assert "fits more than 20 words" in sentences(index.search("ref0*"))[0]
    assert "fits more than 40 words" in sentences(index.search("ref0"))[-1]
    monkeypatch.setattr(completion, "MAX_CANDIDATES", 30)
    with pytest.raises(QueryError, match="too many words to exclude"):
        index.search("form -ref*")


def test_deleted_words_use_none_of_a_cap(make_index):
    index = make_index({"a.txt": " ".join(f"zo{n}" for n in range(600)), "b.txt": "zooooooooom"})
    index.add({"a.txt": "emptied"})
    for query in ("zo*", "zo"):
        response = index.search(query)
        assert response.total == 1
        assert "commonest" not in " ".join(sentences(response))


def test_a_date_is_read_alike_as_a_word_and_in_a_filter(make_index):
    index = make_index({"a.txt": ("due 6 April 2021", 1617710400), "b.txt": "due 4 June 2021"})
    assert index.names("06.04.2021") == index.names("date:06.04.21") == ["a.txt"]


def test_the_caps_on_guesses_are_announced(make_index):
    words = [f"carto{letter}" for letter in "abcdfghijklmnopqrtuv"]
    index = make_index({"a.txt": " ".join(["cart", *words])})
    assert "Only the 12 spellings nearest to “cartoz”" in sentences(index.search("cartoz~"))[0]
    assert "likeliest endings of “cart”" in sentences(index.search("cart", typing=True))[0]
    absent = " ".join(f"zz{number}q" for number in range(13))
    assert "only the first 12 were completed" in sentences(index.search(f"cart {absent}"))[0]
