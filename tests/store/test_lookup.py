from tests.extraction.builders import zip_of


def test_empty_files_are_problems_but_not_serious_ones(make_index):
    index = make_index({"empty.txt": "", "torn.docx": "PK\x03\x04 no", "run.bin": b"\0\1\2"})
    with index.opened.searcher() as searcher:
        lookup = searcher.snapshot.lookup
        assert (lookup.problem_count(), lookup.problem_count(serious=True)) == (2, 1)
        assert [problem.path.name for problem in lookup.problems(serious=True)] == ["torn.docx"]


def test_members_are_listed_by_prefix(make_index):
    index = make_index({"a.zip": zip_of({"in/one.txt": "heron", "inner.txt": "egret"})})
    with index.opened.searcher() as searcher:
        members_of, path = searcher.snapshot.lookup.members_of, str(index.root / "a.zip")
        assert [member for _, member, *_ in members_of(path)] == ["in/one.txt", "inner.txt"]
        assert [row[1:3] for row in members_of(path, "in/")] == [("in/one.txt", "one.txt")]
