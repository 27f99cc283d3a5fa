"""The one change that lifts a file, and finding a file by part of its name."""

from dataclasses import replace

import pytest

from desktop_search.common.documents import Address
from desktop_search.explain.find_file import files_meant
from desktop_search.explain.why_not_ranked import diagnose_rank
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.request import Page, Query

FILES = {f"Home/n{n}.txt": f"gutter gutter roof {n}" for n in range(4)} | {
    "Home/wanted.csv": "gutter,of,the,big,old,shed",
    "Barn/w.txt": "gutter of the big old shed",
    "Home/x.txt": "gutter of the big old shed by the quince",
}


def remedy_for(index, text, name):
    with index.opened.searching(Query(text), index.settings) as search:
        doc = search.searcher.doc_at(Address(index.root / name))
        return diagnose_rank(search, Page(index.settings.ranking), [doc]).remedy


@pytest.mark.parametrize(
    ("text", "name", "change"),
    [
        ("gutter", "Home/wanted.csv", "Add the filter type:spreadsheet"),
        ("gutter", "Barn/w.txt", "Add the filter dir:Barn"),
        ("gutter", "Home/x.txt", "Add the word “quince”"),
        ("quince +roof", "Home/x.txt", "Remove “+roof”"),
    ],
)
def test_the_remedy_gives_the_rank_that_it_names(make_index, text, name, change):
    remedy = remedy_for(index := make_index(FILES), text, name)
    assert (remedy.change, remedy.rank) == (change, 1)
    assert index.names(remedy.query.text)[0] == name


def test_a_weight_is_the_remedy_where_no_word_tells_two_files_apart(make_index):
    index = make_index({"1 roof.txt": "roof x x", "2.txt": "roof roof roof", "3.txt": "x"})
    remedy = remedy_for(index, "roof", "2.txt")
    assert remedy.sentence == "Set the weight of “Name” to 0, and it is 1st."
    index.settings = replace(index.settings, ranking=remedy.parameters)
    assert index.names("roof")[0] == "2.txt"
    assert remedy_for(index, "roof", "2.txt") is None
    assert remedy.parameters != Parameters()


def test_nothing_is_said_to_be_ahead_in_a_list_that_starts_with_the_worst(make_index):
    index = make_index({"roof.txt": "roof" + " x" * 30, "b.txt": "roof roof", "c.txt": "x"})
    with index.opened.searching(Query("roof"), index.settings) as search:
        doc = search.searcher.doc_at(Address(index.root / "roof.txt"))
        diagnosis = diagnose_rank(search, Page(Parameters(), reverse=True), [doc])
    assert (diagnosis.result.rank, diagnosis.remarks) == (2, ())


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("LEASE", ["lease.txt", "old lease.bak", "Flat_Lease-2021.txt"]),
        ("flat 21", ["Flat_Lease-2021.txt"]),
        ("lease flat", ["Flat_Lease-2021.txt"]),
        ("lease old", ["old lease.bak"]),
        ("no such", ["no such"]),
        ("gone/lease.txt", ["lease.txt"]),
    ],
)
def test_part_of_a_name_finds_files_in_the_index_and_on_the_disk(make_index, text, names):
    index = make_index({"a/Flat_Lease-2021.txt": "x", "lease.txt": "x"})
    (index.root / "a/Flat_Lease-2021.txt").unlink()
    (index.root / "a/old lease.bak").write_text("not indexed")
    with index.opened.searcher(index.settings) as searcher:
        assert [each.path.name for each in files_meant(searcher, text)] == names
