"""Operators, fields and filters."""

import time
from datetime import datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from desktop_search.explain.notes import sentences
from desktop_search.query.ast import QueryError

MAIL = (
    "From: Rowan Pike <rowan@oak.example>\nTo: Sam Hale <sam@elm.example>\n"
    "Subject: Roof quote\nDate: Tue, 7 Feb 2023 12:00:00 +0000\n\nslates and gutters\n"
)


def on(day):
    return datetime.fromisoformat(day).timestamp()


@pytest.fixture
def index(make_index):
    return make_index(
        {
            "a.txt": ("green gate with a brass latch", on("2022-06-30T23:59")),
            "b.md": ("# Fence plan\n\nthe gate is green", on("2022-07-01")),
            "Bills 2021/c.TXT": ("brass tap " + "pad " * 3000, on("2021-12-31")),
            "Bills 2021/Água/d.csv": ("tap,meter\n1,2\n", time.time()),
            "e.eml": (MAIL, on("2024-01-01")),
        }
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("gate tap", "abcd"),
        ("GATE and TAP", "abcd"),
        ('"green gate"', "a"),
        ("„green gate“", "a"),
        ('"green gates"', ""),
        ('"green gate" tap', "a"),
        ('"gate green"~1', "a"),
        ('"gate green"~2', "ab"),
        ('"green latch"~5', "a"),
        ('"green latch"~4', ""),
        ('"the gate is"', "b"),
        ("the", "b"),
        ("+brass gate", "ac"),
        ("+brass +gate", "a"),
        ("gate -brass", "b"),
        ("gate NOT brass", "b"),
        ('gate -"green gate"', "b"),
        ("gate - brass", "abc"),
        ("gate AND brass", "a"),
        ("meter OR gate AND brass", "ad"),
        ("(meter OR gate) AND brass", "a"),
        ("(gate OR tap) -(latch OR meter)", "bc"),
        ("-gate", "cde"),
        ("lat*", "a"),
        ("*utters", "e"),
        ("g*e", "ab"),
        ("bruss~", "ac"),
        ("name:b", "b"),
        ("FILENAME:gate", ""),
        ("title:fence", "b"),
        ("title:gate", ""),
        ('title:"roof quote"', "e"),
        ("title:(fence OR roof)", "be"),
        ("from:rowan", "e"),
        ("author:sam", ""),
        ("to:sam@elm.example", "e"),
        ("bills", "cd"),
        ("ext:txt", "ac"),
        ("EXT:.Md,csv", "bd"),
        ("ext:*.md ext:csv", "bd"),
        ("gate -ext:md", "a"),
        ("tap type:Spreadsheet", "d"),
        ("type:mail", "e"),
        ('dir:"bills 2021"', "cd"),
        ("in:agua", "d"),
        ("tap -folder:ÁGUA", "c"),
        ('dir:"Bills 2021/Água"', "d"),
        ("date:2022-06", "a"),
        ("date:2022/07/01", "b"),
        ("date:30.06.2022", "a"),
        ("date:2021..2022-06", "ac"),
        ("date:2021/2022-06", "ac"),
        ("date:2023", "e"),
        ('date:"June 2022"', "a"),
        ("date:july 2022", "b"),
        ("date:dez-2021..jun/2022", "ac"),
        ('date:"30 June 2022"', "a"),
        ("after:feb-2023", "de"),
        ("date:today", "d"),
        ("before:2022-07", "ac"),
        ("after:2022-07-01", "bde"),
        ("size>10k", "c"),
        ("tap size:<2KB", "d"),
        ("size:1k..1M", "c"),
        ("size>10 kB", "c"),
        ("tap size < 2 KB", "d"),
        ("tap -size: > 2000 bytes", "d"),
        ("size:1 k..1 MB", "c"),
        ("date < 2022", "c"),
        ("date:this year", "d"),
        ('"gate size > 1"', ""),
        # Half typed
        ('"green ga', "a"),
        ("(gate OR", "ab"),
        ("gate AND", "ab"),
        ("gate -", "ab"),
        ("gate ext:", "ab"),
        ("gate^", "ab"),
        ("gate)", "ab"),
        ("topic:latch", "a"),
        ("\ufeff  latch\u00a0\r", "a"),
        ("latch?", "a"),
        ("?!", ""),
    ],
)
def test_matches(index, query, expected):
    assert "".join(sorted(r.document.name[0] for r in index.search(query).results)) == expected


def test_a_folder_may_be_given_by_its_full_path(index):
    assert index.names(f'dir:"{index.root / "Bills 2021" / "Água"}"') == ["Bills 2021/Água/d.csv"]


def test_all_words(index):
    assert index.names("the brass gate", all_words=True) == ["a.txt"]
    assert index.search("brass gate").counts.every_word == 1


@pytest.mark.parametrize(
    ("query", "sort", "order"),
    [("", "best", "debac"), ("-zzz", "name", "abcde"), ("gate tap", "newest", "dbac")],
)
def test_orders(index, query, sort, order):
    assert "".join(r.document.name[0] for r in index.search(query, sort=sort).results) == order


def test_largest_first(index):
    sizes = [result.document.size for result in index.search("gate tap", sort="size").results]
    assert sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize(("query", "weight"), [("meter^2.5", 2.5), ("meter meters", 2)])
def test_boosts_and_repeats_are_the_weight(index, query, weight):
    parts = index.search(query).results[0].parts
    assert [part.weight for part in parts if part.label.kind == "content"] == [weight]


def test_too_many_words_are_refused(index):
    with pytest.raises(QueryError, match="500 different"):
        index.search(" ".join(f"w{n}" for n in range(501)))


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("+gate +zzzz", "No file has the word “zzzz”."),
        ("gate ext:pdf", "2 files match without “ext:pdf”."),
        ("title:latch", "No file has the word “latch” in its title."),
        ('"green latch"~2', "No file has the words of “green latch” that close together."),
        ("name:zz*", "No file has a word that fits “zz*” in its name."),
        ("brasss ext:pdf", "Searched for brass: no file has the word “brasss”."),
        ("?!", "Signs and punctuation alone"),
    ],
)
def test_no_results_names_the_cause(index, query, cause):
    response = index.search(query)
    assert response.total == 0
    assert cause in " ".join(sentences(response))


PIECES = [
    *"\"“”()+-*~^:.,/' <>=#_0",
    *["AND", "OR", "NOT", " AND ", " OR ", "gate", "green", "the", "ta", "2022", "9" * 30, "猫"],
    *["name:", "title:", "ext:", "type:", "dir:", "date:", "after:", "size", "\u0301", "\0"],
    *[
        "\udcff",
        "ǂ",
        "™",
        "🎂",
        "?",
        ".txt",
        "may",
        "label:",
        "has:",
        "ü",
        "ב",
        "می",
        "½",
        "\u200d",
    ],
]


@settings(max_examples=700, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=10), st.booleans())
def test_any_input_is_answered_or_refused(index, pieces, typing):
    try:
        response = index.search("".join(pieces), typing=typing)
    except QueryError as error:
        assert str(error).endswith(".")
    else:
        assert len(response.results) == response.total
        assert response.total or sentences(response)
