import json
import math
import os
import re
import sys
from pathlib import Path

import pytest

from desktop_search.ranking.parameters import Parameters
from tests.extraction.builders import zip_of

FILES = {
    "long.txt": ("boiler " * 6 + "warranty " + "filler " * 93, 3000),
    "short.txt": ("first line\n😀 the gas boiler", 1000),
    "other.txt": ("warranty for the hot tap", 2000),
}
only_linux = pytest.mark.skipif(sys.platform != "linux", reason="Other systems refuse such names")


@pytest.fixture
def index(make_index):
    return make_index(FILES)


def names(ran):
    return [Path(result["path"]).name for result in ran.json["results"]]


def test_json_has_the_promised_keys_and_the_exact_figures(cli, index):
    answer = cli(index.home, "search", "boiler warranty", "--json", "--plain", "--b", "0.5").json
    result = next(each for each in answer["results"] if each["path"].endswith("short.txt"))
    average = (100 + result["length"] + 5) / 3
    assert answer.items() >= {
        "query": "boiler warranty", "model": "bm25", "k1": 1.5, "b": 0.5, "documents": 3,
        "average_length": average, "total": 3, "notes": [],
    }.items()  # fmt: skip
    assert result.items() >= {
        "path": str(index.root / "short.txt"), "member": None, "title": None,
        "location": "line 2", "offline": False, "missing": ["warranty"],
    }.items()  # fmt: skip
    assert [result["snippet"][start:end] for start, end in result["highlights"]] == ["boiler"]
    idf, norm = math.log(1.5 / 2.5 + 1), 0.5 + 0.5 * result["length"] / average
    (part,) = result["parts"]
    figures = {
        "kind": "content", "term": "boiler", "weight": 1, "tf": 1, "df": 2, "idf": idf,
        "length_norm": norm, "tf_component": 2.5 / (1 + 1.5 * norm), "score": result["score"],
    }  # fmt: skip
    assert {key: part[key] for key in figures} == pytest.approx(figures)
    assert result["score"] == pytest.approx(idf * 2.5 / (1 + 1.5 * norm))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["boiler", "--b", "0"], ["long.txt", "short.txt"]),
        (["boiler", "--b=1"], ["short.txt", "long.txt"]),
        (["boiler", "--b", "0,99"], ["short.txt", "long.txt"]),
        (["boiler", "--b", "1", "--model", "TFIDF"], ["long.txt", "short.txt"]),
        (["boiler", "--b", "0", "--limit", "1"], ["long.txt"]),
        (["boiler", "--limit", "0"], []),
        (["boiler", "--all-words", "warranty"], ["long.txt"]),
        (["ext:txt", "--sort", "name"], ["long.txt", "other.txt", "short.txt"]),
        (["boiler warranty", "--sort", "newest"], ["long.txt", "other.txt", "short.txt"]),
        (["boiler warranty", "--sort", "size"], ["long.txt", "short.txt", "other.txt"]),
        (["boiler", "-gas"], ["long.txt"]),
        (["-gas", "boiler"], ["long.txt"]),
        (["-gas boiler"], ["long.txt"]),
        (["-hot", "warranty"], ["long.txt"]),
        (["--", "-gas", "boiler"], ["long.txt"]),
        (["--", "--limit"], []),
        (["zebra"], []),
    ],
)
def test_flags_and_words_in_any_order(cli, index, words, expected):
    assert names(cli(index.home, "search", "--json", *words)) == expected


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["a", "--k1", "-1"], "k1 must be a finite number, 0 or more, not -1"),
        (["a", "--k1", "nan"], "k1 must be a finite number"),
        (["a", "--k1", "-inf"], "k1 must be a finite number"),
        (["-", "--b", "1.5"], "b must be between 0 and 1, not 1.5"),
        (["a", "--b", "much"], '--b: must be a number, not "much"'),
        (["a", "--limit", "-3"], "--limit: must be a whole number"),
        (["a", "--model", "bm26"], "bm25-textbook"),
        (["a", "--jsno"], "--jsno"),
        (["a", "--paths", "--json"], "--paths"),
        (["date:03/04/2024"], "2024-"),
        ([], "QUERY"),
    ],
)
def test_wrong_usage_gets_one_line_and_changes_nothing(cli, index, words, cause):
    before = index.home.settings_file.read_bytes()
    assert cause in cli(index.home, "search", *words).refusal(2)
    assert index.home.settings_file.read_bytes() == before


def test_the_saved_parameters_are_the_defaults(cli, make_index):
    index = make_index(FILES, ranking=Parameters(k1=0.4, b=0.2))
    answer = cli(index.home, "search", "boiler", "--json", "--k1", "0").json
    assert (answer["k1"], answer["b"]) == (0, 0.2)


def test_people_get_results_on_stdout_and_remarks_on_stderr(cli, index):
    ran = cli(index.home, "search", "gas warrenty", "--limit", "1")
    head, snippet, lacks = ran.out.splitlines()
    assert re.fullmatch(r"  1\. .*short\.txt  \(\d\.\d\d points, line 2\)", head)
    assert snippet.endswith("the gas boiler") and lacks.startswith("     Lacks: warr")
    correction, tally = ran.err.splitlines()
    assert "warranty" in correction and tally.startswith("The first 1 of 3 results.")


def test_explain_shows_the_figures(cli, index):
    score = cli(index.home, "search", "gas", "--json").json["results"][0]["score"]
    out = cli(index.home, "search", "gas", "--explain").out
    assert re.search(rf"Total +{score:.2f}\n", out) and "ln(" in out


def test_a_line_is_answered_for_each_line_whatever_it_holds(cli, index):
    lines = b"\xef\xbb\xbfgas\r\ndate:03/04/2024\n\n\xff\x00\ntap"
    ran = cli(index.home, "search", "-", "--json", stdin=lines)
    first, bad, empty, junk, last = map(json.loads, ran.out.splitlines())
    assert (ran.status, first["query"], first["total"], last["total"]) == (0, "gas", 1, 1)
    assert (list(bad), empty["total"], junk["total"]) == (["error"], 3, 0)


@pytest.mark.parametrize(("flag", "end"), [("--paths", "\n"), ("--null", "\0")])
def test_paths_are_all_given_in_order_unless_limited(cli, make_index, flag, end):
    index = make_index({f"{n}.txt": "boiler " * n + "and more" for n in range(1, 31)})
    results = cli(index.home, "search", "boiler", "--json", "--limit", 99).json["results"]
    paths = [result["path"] + end for result in results]
    assert (len(paths), cli(index.home, "search", "boiler", flag).out) == (30, "".join(paths))
    assert cli(index.home, "search", "boiler", flag, "--limit", 3).out == "".join(paths[:3])


def test_paths_names_each_file_once(cli, make_index):
    index = make_index({"box.zip": zip_of({"a.txt": "boiler", "b.txt": "a boiler"})})
    assert cli(index.home, "search", "boiler", "--paths").out == f"{index.root / 'box.zip'}\n"


@only_linux
@pytest.mark.parametrize("flags", [[], ["--explain"], ["--paths"], ["--json"]])
def test_no_control_character_reaches_the_terminal(cli, make_index, flags):
    controls = "\x1b[2J\x1b]0;x\x07\x9b1m\r\u202e"
    page = f"<title>{controls} title</title><p>boiler {controls} text"
    index = make_index({f"a{controls}\n.html": page, "b.txt": f"boiler{controls}"})
    ran = cli(index.home, "search", f"boiler {controls}", *flags)
    assert ran.status == 0 and ".html" in ran.out and "b.txt" in ran.out
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", ran.out + ran.err)


@only_linux
def test_a_name_that_is_not_utf8_can_be_read_and_used(cli, make_index):
    index = make_index({os.fsdecode(b"caf\xe9.txt"): "boiler", "two\nlines.txt": "tap"})
    assert r"caf\xe9.txt" in cli(index.home, "search", "boiler").out
    path = cli(index.home, "search", "boiler", "--json").json["results"][0]["path"]
    assert Path(path).read_text() == "boiler"
    assert cli(index.home, "search", "boiler", "--paths").out == f"{path}\n"
    assert cli(index.home, "search", "tap", "--null").out == f"{index.root}/two\nlines.txt\0"
    assert cli(index.home, "search", os.fsdecode(b"caf\xe9 boiler"), "--json").json["total"] == 1


def test_before_any_folder_is_added_it_says_what_to_do(cli, home):
    ran = cli(home, "search", "boiler")
    assert (ran.status, ran.out) == (0, "")
    assert "desktop-search index FOLDER" in ran.err
    assert cli(home, "search", "boiler", "--json").json["results"] == []


def test_a_query_typed_in_a_locale_without_its_letters(cli, make_index):
    index = make_index({"trip.txt": "to Łódź", "other.txt": "d"})
    typed = "Łódź".encode().decode("ascii", "surrogateescape")
    assert names(cli(index.home, "search", typed, "--json")) == ["trip.txt"]
    cli(index.home, "marks", "good", typed, index.root / "trip.txt")
    assert cli(index.home, "marks", "--json").json["marks"][0]["query"] == "łódź"
