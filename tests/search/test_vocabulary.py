from desktop_search.search.index import Index
from desktop_search.search.matching.vocabulary import LexiconCache


def test_searchers_of_one_index_hold_one_copy_of_its_spellings(make_index):
    index = make_index({"notes.txt": "boiler warranty"})
    lexicons = LexiconCache()
    with (
        Index(index.home.index_file, lexicons) as one,
        Index(index.home.index_file, lexicons) as other,
        one.searcher(index.settings) as first,
        other.searcher(index.settings) as second,
    ):
        pairs = list(zip(first.vocabulary.lexicons, second.vocabulary.lexicons, strict=True))
    assert pairs
    assert all(one is two for one, two in pairs)


def test_two_open_indexes_keep_their_own_spellings(make_index):
    one, two = make_index({"notes.txt": "boiler"}), make_index({"notes.txt": "boiled"})
    completions = [index.opened.complete("boil") for index in (one, two, one)]
    assert completions == [["boiler"], ["boiled"], ["boiler"]]
