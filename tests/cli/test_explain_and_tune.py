import math

import pytest

from desktop_search.settings.file import load

FILES = {
    "long.txt": "kiln " * 6 + "glaze " + "filler " * 200,
    "short.txt": "kiln glaze",
    "in.mbox": "From a@b.example Mon Jan  5 10:00:00 2026\nSubject: Roses\n\nroses and filler\n\n",
    "empty.txt": "",
}


@pytest.fixture
def index(make_index, monkeypatch):
    index = make_index(FILES)
    monkeypatch.chdir(index.root)
    return index


@pytest.fixture
def run(cli, index):
    return lambda *words: cli(index.home, *words)


def test_why(run, index):
    found = run("why", "long.txt", "kiln", "glaze", "--b", "0", "--json").json
    (wanted, *_) = run("search", "kiln glaze", "--b", "0", "--json").json["results"]
    assert (found["state"], found["reason"]) == ("indexed", None)
    assert all(found[key] == wanted[key] for key in ("path", "rank", "score", "parts"))
    out = run("why", "long.txt", "kiln", "-glaze", "--json").json
    assert (out["rank"], out["parts"], len(out["ruled_out"])) == (None, [], 1)
    empty = run("why", "empty.txt", "--json").json
    assert (empty["state"], empty["reason"], "rank" in empty) == ("name-only", "empty", False)
    gone = run("why", "gone.txt", "kiln", "--json").json
    assert (gone["state"], gone["rank"], gone.keys()) == ("missing", None, found.keys())
    assert "It is 2nd of 2" in run("why", "long.txt", "kiln").out


def test_why_fixes_only_when_asked(run, index):
    (index.root / "a.tmp").write_text("kiln")
    assert "With --fix: Include it." in run("why", "a.tmp").out
    assert run("why", "a.tmp", "--fix", "--json").json["rule"] == "*.tmp"
    assert run("why", "a.tmp", "--json").json["state"] == "pending"


def test_compare(run):
    found = run("compare", "kiln", "long.txt", "short.txt", "--json").json
    results = run("search", "kiln", "--json").json["results"]
    assert [found["second"], found["first"]] == results
    difference, coverage, recency = found["differences"]
    assert (coverage["kind"], coverage["difference"]) == ("coverage", 0)
    assert (difference["kind"], difference["term"]) == ("content", "kiln")
    gap = results[1]["score"] - results[0]["score"]
    assert difference["difference"] + recency["difference"] == pytest.approx(gap)
    assert found["swap_at_k1"] is found["swap_at_slope"] is None
    below = run("compare", "kiln", "long.txt", "short.txt", "--b", found["swap_at_b"] - 1e-6)
    assert "long.txt leads" in below.out
    assert "They swap when b goes above" in below.out
    assert "same file" in run("compare", "kiln", "long.txt", "./long.txt").refusal(1)
    assert "no such file" in run("compare", "kiln", "long.txt", "gone.txt").refusal(1)
    run("compare", "kiln", "long.txt").refusal(2)


def test_models(run):
    found = run("models", "kiln", "--json").json
    assert (found["left"]["model"], found["right"]["model"]) == ("bm25", "tfidf")
    assert [(r["name"], r["other_rank"]) for r in found["right"]["results"]] == [
        ("long.txt", 2),
        ("short.txt", 1),
    ]
    assert "Cosine TF-IDF" in run("models", "kiln", "--against", "tfidf-cosine").out
    assert run("models", "zzzzzz").out == "No file matches.\n"
    assert run("models", "kiln", "--limit", "0").out == "2 results, and none is shown.\n"


def test_similar_and_related(run, index):
    (nearest,) = run("similar", "short.txt", "--limit", "1", "--json").json["results"]
    assert (nearest["path"], nearest["member"]) == (str(index.root / "long.txt"), None)
    assert (nearest["shared_terms"], 0 < nearest["score"] < 1) == (["kiln", "glaze"], True)
    assert "Both have: kiln, glaze" in run("similar", "short.txt").out
    assert run("similar", "empty.txt", "--json").json["results"] == []
    member = run("search", "roses", "--json").json["results"][0]["member"]
    for name in (f"in.mbox!/{member}", f"in.mbox › {member}"):
        assert run("similar", name, "--json").json["results"][0]["shared_terms"] == ["filler"]

    weights = math.log10(7), math.log10(2)
    cosine = sum(weights) / math.hypot(*weights) / math.sqrt(2)
    _, second = run("related", "kilns", "--json").json["results"]
    assert second == {"term": "glaze", "score": pytest.approx(cosine)}
    assert "No related words" in run("related", "absent").err


def test_marks_evaluate_and_tune(run, index, tmp_path):
    assert run("evaluate", "--json").json["ndcg_at_10"] is None
    assert run("tune", "--json", "--apply").json["verdict"] == "too-few"
    assert run("marks", "good", "kiln", "long.txt", "--json").json["marks"] == 1
    assert "as bad" in run("marks", "bad", "kiln", "short.txt").out
    listed = run("marks", "--json").json["marks"]
    assert [(m["query"], m["grade"], m["indexed"]) for m in listed] == [
        ("kiln", 1, True),
        ("kiln", 0, True),
    ]

    found = run("evaluate", "--json").json
    assert (found["queries"], found["mrr"]) == (1, 0.5)
    assert (
        found["ndcg_at_10"] == found["results"][0]["ndcg_at_10"] == pytest.approx(1 / math.log2(3))
    )
    assert "nDCG@10 1.000 and MRR 1.000" in run("evaluate", "--b", "0").out
    assert "Mark a good file for 9 more searches" in run("tune").out
    assert load(index.home).ranking.b == 0.75
    tuned = run("tune", "--apply", "--json").json
    assert (tuned["left_out_gain"], tuned["best"]["ndcg_at_10"]) == (None, 1)
    assert load(index.home).ranking.b == tuned["best"]["b"] < 0.75

    assert run("marks", "export", tmp_path / "beir", "--json").json["marks"] == 2
    assert run("marks", "clear", "kiln", "short.txt", "--json").json["marks"] == 1
    assert run("marks", "clear", "KILN", "--json").json["marks"] == 1
    assert run("marks", "import", tmp_path / "beir", "--json").json["unknown"] == []
    assert run("marks", "list", "kiln", "--json").json["marks"] == listed
    assert "must hold queries.jsonl" in run("marks", "import", tmp_path).refusal(1)
    assert "QUERY PATH" in run("marks", "good", "kiln").refusal(2)
