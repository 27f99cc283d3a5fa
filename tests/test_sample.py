from desktop_search.common.resources import SAMPLE_FOLDER, sample_queries


def test_both_sliders_reorder_the_first_screen_of_each_suggested_search(make_index):
    paths = (path for path in SAMPLE_FOLDER.rglob("*") if path.is_file())
    index = make_index({path.relative_to(SAMPLE_FOLDER): path.read_bytes() for path in paths})
    assert sample_queries()
    for text in sample_queries():

        def top(text=text, **options):
            return index.names(text, limit=5, **options)

        assert top(k1=0) != top(k1=3), text
        assert len({top(b=b)[0] for b in (0, 0.75, 1)}) == 3, text
        assert top(model="tfidf")[0] != top()[0], text
