"""Searching and Similar with the real model."""

import base64
import random
import shutil
import string
from dataclasses import replace

import pytest

from desktop_search import DesktopSearch
from desktop_search.common.documents import Address
from desktop_search.embedding.encoder import Encoder
from desktop_search.evaluation.metrics import Judged, JudgedQueries, evaluate
from desktop_search.evaluation.tuning import tune
from desktop_search.explain.compare import compare
from desktop_search.explain.notes import sentences
from desktop_search.indexer.service import catch_up
from desktop_search.indexer.workers import pool
from desktop_search.search.index import Index
from desktop_search.search.meaning.closeness import LEAST_DEVIATIONS
from desktop_search.search.request import Page, Query
from desktop_search.similarity.more_like_this import similar
from tests.indexer.rig import Rig
from tests.meaning_model import model_folder

QUERY = "time off when relative dies"
LEAVE = "Bereavement leave: staff get five paid days after a death in the family."
FILES = {
    "Handbook.txt": "Park your car behind the depot. " * 40 + "\n" + f"{LEAVE} " * 10,
    "Clock.md": "The clock shows the wrong time.",
    "zkx.txt": "qwf",
    "asdfg.bin": b"\0\1",
    "key.txt": base64.b64encode(bytes(range(90))).decode(),
    **{
        f"{dish}.md": f"Simmer the {dish} with onion and stock, then blend and serve hot."
        for dish in ("lentils", "leeks", "carrots", "peas", "beans", "tomatoes", "squash")
    },
}


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    with (
        Rig(tmp_path_factory.mktemp("meaning").resolve()) as rig,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(pool, "EMBEDDER", pool.EMBEDDER._replace(niceness=0))  # or it starves
        rig.configure(meaning=True, meaning_model=str(model_folder()))
        rig.write(FILES)
        rig.catch_up()
        yield rig


def search(rig, text, settings=None, **options):
    settings = settings or rig.settings
    return rig.opened.search(
        Query(text, **{"meaning": True, **options}), Page(settings.ranking), settings
    )


def names(rig, text, settings=None, **options):
    return {result.document.name for result in search(rig, text, settings, **options).results}


def test_a_file_with_none_of_the_words_is_found_and_shows_its_closest_passage(rig):
    results = {result.document.name: result for result in search(rig, QUERY).results}
    assert results.keys() == {"Handbook.txt", "Clock.md"}
    handbook = results["Handbook.txt"]
    assert handbook.by_meaning and not results["Clock.md"].by_meaning
    part, recency = handbook.parts
    assert handbook.score == pytest.approx(
        part.weight * part.idf * part.tf_component + recency.score
    )
    assert part.score > 0 and LEAVE in part.passage and "Park" not in part.passage
    assert "paid days" in handbook.snippet.text
    start, end = handbook.snippet.passage
    assert FILES["Handbook.txt"][start:end] == part.passage


def test_only_a_few_are_found_by_meaning_alone(rig):
    assert [each.by_meaning for each in search(rig, "vegetable soup recipe").results] == [True] * 5


def test_nonsense_finds_nothing(rig):
    rng = random.Random(0)
    letters = ["".join(rng.choices(string.ascii_lowercase, k=8)) for _ in range(20)]
    for text in ["zkxflje", "asdfgh qwerty", "blorf snargle wibbet", "สวัสดี", *letters]:
        assert not names(rig, text, literal=True), text


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("ext:md", {"Clock.md"}),
        ("ext:txt", {"Handbook.txt"}),
        ("-depot", {"Clock.md"}),
        ("+clock", {"Clock.md"}),
        ('"wrong time"', {"Clock.md"}),
    ],
)
def test_conditions_hold(rig, condition, expected):
    assert names(rig, f"{QUERY} {condition}") == expected


@pytest.mark.parametrize(
    "text", ["bereaved AND relative", "mourning AND NOT leave", "mourning AND ext:md"]
)
def test_conditions_that_are_joined_by_and_hold(rig, text):
    assert "Handbook.txt" not in names(rig, text, literal=True)


def test_it_can_be_left_out(rig):
    ranking = rig.settings.ranking
    unweighted = replace(ranking, weights=replace(ranking.weights, meaning=0.0))
    assert names(rig, QUERY, replace(rig.settings, ranking=unweighted)) == {"Clock.md"}
    for options in ({"plain": True}, {"meaning": False}):
        (result,) = search(rig, QUERY, **options).results
        assert "meaning" not in {part.label.kind for part in result.parts}
    assert names(rig, QUERY, all_words=True) == set()


def test_with_a_weight_of_0_it_adds_no_result_to_evaluate_or_tune(rig):
    ranking = rig.settings.ranking
    without = replace(ranking, weights=replace(ranking.weights, meaning=0.0))
    with rig.opened.searcher(rig.settings) as searcher:
        doc = searcher.doc_at(Address(rig.root / "Handbook.txt"))
        judged = JudgedQueries((Judged(Query(QUERY, meaning=True), {doc: 1}),), ())
        assert evaluate(searcher, judged, ranking).mrr > 0
        assert evaluate(searcher, judged, without).mrr == 0
        tuning = tune(searcher, judged, without)
    assert tuning.current.ndcg == 0 < tuning.best.parameters.weights.meaning


def test_why_and_compare_know_the_row(rig):
    with DesktopSearch(rig.home.data_folder) as files:
        why = files.why(rig.root / "Handbook.txt", QUERY)
        assert files.why(rig.root / "Handbook.txt", QUERY, no_meaning=True).rank is None
    assert why.rank and [part.kind for part in why.parts] == ["meaning", "recency"]
    with rig.opened.searching(Query(QUERY, meaning=True), rig.settings) as found:
        pair = (Address(rig.root / name) for name in ("Handbook.txt", "Clock.md"))
        comparison = compare(found, Page(rig.settings.ranking), *pair)
    gains = {each.name: each.scores[0] - each.scores[1] for each in comparison.differences}
    assert gains["close in meaning"] > 0 > gains[comparison.second.rows[0].name]


def test_a_broken_model_gives_a_note_and_the_results_for_the_words(rig, tmp_path):
    settings = replace(rig.settings, meaning_model=str(tmp_path))
    with Index(rig.home.index_file) as index:
        response = index.search(Query(QUERY, meaning=True), Page(settings.ranking), settings)
    assert [result.document.name for result in response.results] == ["Clock.md"]
    assert sum("it has no tokenizer.json" in note for note in sentences(response)) == 1


def test_a_model_whose_cosines_are_all_high_finds_the_same(tmp_path, rig):
    folder = shutil.copytree(model_folder(), tmp_path / "model")
    rig.write({"1_Pooling/config.json": '{"pooling_mode": "max"}'}, folder)
    encoder = Encoder(folder)
    usual = encoder.background @ (query := encoder.query(QUERY))
    soup, leave = (query @ encoder.passage(text) for text in (FILES["peas.md"], LEAVE))
    assert soup > 0.3
    assert soup < usual.mean() + LEAST_DEVIATIONS * usual.std() < leave


def test_similar_uses_the_vectors(rig):
    with rig.opened.searcher(rig.settings) as searcher:
        neighbours = similar(searcher, Address(rig.root / "peas.md"), 20)
        assert similar(searcher, Address(rig.root / "asdfg.bin")) == []
    assert all(each.by_meaning for each in neighbours)
    soups, rest = neighbours[:6], neighbours[6:]
    assert all("onion" in each.shared_terms and each.score > 0.5 for each in soups)
    assert rest and all(each.score < 0.25 for each in rest)


def test_a_file_that_waits_for_its_vectors_loses_no_rank_and_is_not_blamed(make_index):
    indexed = make_index({"old.txt": LEAVE}, meaning=True, meaning_model=str(model_folder()))
    catch_up(indexed.home)
    indexed.add({"new.txt": LEAVE, "longer.txt": f"{LEAVE} Ask your manager for the form."})
    query, page = Query("bereavement", meaning=True), Page(indexed.settings.ranking)
    with indexed.opened.searching(query, indexed.settings) as found:
        scores = {each.document.name: each.score for each in found.response(page).results}
        pair = (Address(indexed.root / name) for name in ("old.txt", "longer.txt"))
        sentence = compare(found, page, *pair).sentence
    assert scores["new.txt"] == pytest.approx(scores["old.txt"])
    assert "the other still waits to be read for meaning" in sentence
