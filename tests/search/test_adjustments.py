"""What a file's date, type, sender and kind of mail do to its score."""

import time
from dataclasses import replace
from datetime import datetime

import pytest

from desktop_search.explain.breakdown import sentence
from desktop_search.explain.causes import advantages
from desktop_search.ranking.parameters import Parameters, Weights

DAY = 86_400


def mail(body, sender="Ida Berg", to="Jon Lund", subject="Hello", headers=""):
    people = f"From: {sender} <a@example.org>\nTo: {to} <b@example.org>\n"
    return f"{people}Subject: {subject}\nDate: 5 Mar 2001 12:00 +0000\n{headers}\n{body}\n"


def shares(index, text, kind):
    """By name: the share that one kind of adjustment adds, and its reason."""
    found = {}
    for result in index.search(text).results:
        assert result.score == pytest.approx(sum(part.score for part in result.parts))
        for row in result.rows:
            if row.parts[0].label.kind == kind:
                found[result.document.name] = round(row.score / row.so_far, 6), row.because
    return found


def turned_off(index, kind):
    index.settings = replace(index.settings, ranking=Parameters(weights=Weights(**{kind: 0})))
    return index


def test_a_time_lifts_the_files_that_fit_and_removes_none(make_index):
    march, june = (datetime(2021, month, 9).timestamp() for month in (3, 6))
    files = {"a.txt": ("rent", june), "b.txt": ("rent", march)}
    index = make_index(files | {"c.txt": ("rent for March 2021", june)})
    assert shares(index, "rent march 2021", "cue") == {
        "b.txt": (2, "its date fits “march 2021”"),
        "c.txt": (1.5, "it has the words of “march 2021”"),
    }
    assert index.names("rent march 2021")[-1] == "a.txt"
    assert shares(turned_off(index, "cue"), "rent march 2021", "cue") == {}


def test_a_text_that_says_last_year_is_not_from_last_year(make_index):
    then = datetime(datetime.now().year - 1, 6, 1).timestamp()
    index = make_index({"a.txt": ("rent last year", 1e9), "b.txt": ("rent", then)})
    assert shares(index, "rent last year", "cue").keys() == {"b.txt"}


def test_a_type_and_a_sender_lift_the_files_that_fit(make_index):
    index = make_index({"a.txt": "rent rent ida", "b.csv": "rent,due", "c.eml": mail("rent due")})
    assert shares(index, "rent spreadsheet", "cue") == {"b.csv": (2, "its type fits “spreadsheet”")}
    assert shares(index, "rent from ida", "cue") == {"c.eml": (2, "its sender fits “from ida”")}


def test_latest_outweighs_more_than_a_near_tie_and_the_newer_of_equals_wins(make_index):
    ages = {"a.txt": ("wage wage slip", 90), "b.txt": ("wage slip due", 30)}
    ages |= {"c.txt": ("wage slip due", 60)}
    index = make_index({n: (text, time.time() - age * DAY) for n, (text, age) in ages.items()})
    assert index.names("wage") == ["a.txt", "b.txt", "c.txt"]
    assert index.names("latest wage")[0] == "b.txt"
    _, newer, older = index.search("wage").results
    assert [clause for _, clause in advantages(newer, older)] == ["it is newer"]


def test_latest_finds_the_last_of_a_series_that_ended_long_ago(make_index):
    ages = {"a.txt": ("wage slip", 1030), "b.txt": ("wage slip due", 1000), "c.txt": ("x " * 9, 0)}
    index = make_index({n: (text, time.time() - age * DAY) for n, (text, age) in ages.items()})
    assert (index.names("wage")[0], index.names("latest wage")[0]) == ("a.txt", "b.txt")


def test_a_plain_search_scores_only_the_text(make_index):
    (result,) = make_index({"lease.txt": "rent"}).search("name:lease", plain=True).results
    assert (result.score, result.rows) == (0, ())


def test_ties_stand_newest_first_except_in_a_plain_search(make_index):
    index = turned_off(make_index({"a.txt": ("rent", 1e9), "b.txt": ("rent", 1e9 + 1)}), "recency")
    assert index.names("rent") == ["b.txt", "a.txt"]
    assert index.names("rent", plain=True) == ["a.txt", "b.txt"]


def test_bulk_mail_is_marked_down_unless_its_sender_is_asked_for(make_index):
    index = make_index(
        {
            "a.eml": mail("tent sale", "Tent Shop", headers="List-Id: <x.example.org>\n"),
            "b.eml": mail("tent sale\n\nUnsubscribe here", "Acme"),
            "c.eml": mail("tent sale\n\nUnsubscribe here", subject="Fwd: Hello"),
        }
    )
    marked_down = (-0.5, "it looks like an advert or mail to a list")
    assert shares(index, "tent sale", "bulk") == {"a.eml": marked_down, "b.eml": marked_down}
    for text in "tent shop", "sale from:shop", "sale from shop":
        assert "a.eml" not in shares(index, text, "bulk")
    response = index.search("sale")
    first, advert, _ = response.results
    assert "the other looks like an advert" in advantages(first, advert)[0][1]
    assert "It is marked down because it looks" in "".join(
        w.text for w in sentence(advert, response)
    )
    assert shares(turned_off(index, "bulk"), "sale", "bulk") == {}


def test_a_message_beats_the_reply_that_quotes_it(make_index):
    text = "the roof quote is attached, with the dates and the terms that we spoke of"
    reply = mail(f"Thanks\n\n> {text}\n> roof quote", headers="In-Reply-To: <1@example.org>\n")
    index = make_index({"a.eml": reply, "b.eml": mail(text), "c.txt": "other"})
    own, quoting = index.search("roof quote").results
    assert own.document.name == "b.eml"
    assert [part.label.kind for part in quoting.parts] == ["quoted", "coverage"] * 2 + ["recency"]
    assert quoting.parts[0].tf == 2
    assert index.names("roof quote", plain=True)[0] == "a.eml"


def test_a_sender_counts_more_than_a_recipient(make_index):
    index = make_index({"a.eml": mail("rent", "Jon", "Ida"), "b.eml": mail("rent", "Ida", "Jon")})
    assert (index.names("ida rent")[0], index.names("jon rent")[0]) == ("b.eml", "a.eml")


def test_a_subject_counts_once(make_index):
    message = mail("text", subject="Fence")
    mailbox = f"From a@example.org Tue Mar  5 10:00:00 2024\n{message}"
    index = make_index({"Fence.eml": message, "1.eml": message, "all.mbox": mailbox})
    results = index.search("fence").results
    places = [[part.label.kind for part in result.rows[0].parts[:-1]] for result in results]
    assert places == [["name"], ["name"], ["title"]]
