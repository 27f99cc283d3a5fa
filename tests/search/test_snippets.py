import pytest

from desktop_search.search.request import Query

FILLER = " ".join(f"w{n}" for n in range(60)) + ".\n"


def snippet_of(index, text, name):
    (result,) = [each for each in index.search(text).results if each.document.name == name]
    return result.snippet


def test_a_snippet_starts_with_its_sentence_and_names_its_line(make_index):
    lines = [f"w{n} reed bank" for n in range(1000)]
    lines[900] = "w900 otter\x01\t bank"
    snippet = snippet_of(make_index({"river.txt": "\n".join(lines)}), "otter", "river.txt")
    assert (snippet.text[:20], snippet.location) == ("w900 otter bank w901", "line 901")
    assert snippet.highlights == ((5, 10, 0),)


@pytest.mark.parametrize(
    ("name", "shown"), [("Glass Harbour.txt", "a red kite"), ("Novel.txt", "Glass Harbour")]
)
def test_the_best_passage_has_the_words_that_the_name_lacks(make_index, name, shown):
    text = f"Glass Harbour, part one.\n{FILLER}a red kite\n{FILLER}"
    index = make_index({name: text, "a.txt": "red kite", "b.txt": "kite red"})
    assert snippet_of(index, "red kite glass harbour", name).text.startswith(shown)


def test_words_side_by_side_beat_a_rarer_word_near_one_of_them(make_index):
    text = f"Osric wore red.\n{FILLER}a red kite\n{FILLER}"
    index = make_index({"tale.txt": text, "a.txt": "red kite", "b.txt": "kite red"})
    query = Query("red kite osric")
    result = index.search(query.text).results[0]
    assert result.snippet.text.startswith("a red kite")
    outline = index.opened.outline(query, index.settings, result.document.address)
    assert outline.best_first[:2] == (2, 0)


@pytest.mark.parametrize("text", ["otter", "otter heron"])
def test_a_snippet_prefers_a_message_to_what_it_quotes(make_index, text):
    body = f"> an otter, an otter and a heron\n> {FILLER}\nMy otter swims.\n"
    index = make_index({"a.eml": f"Subject: A\n\n{body}"})
    assert index.search(text).results[0].snippet.text == "My otter swims."


def test_a_snippet_leaves_out_quote_marks_and_addresses_without_a_match(make_index):
    index = make_index(
        {
            "a.eml": "Subject: A\n\n> > the otter\n> is 2 > 1",
            "b.md": "# A [heron](http://reed.example)\nwades",
        }
    )
    shown = [index.search(word).results[0].snippet.text for word in ("otter", "heron", "reed")]
    assert shown == ["the otter is 2 > 1", "A heron wades", "A heron (http://reed.example) wades"]
