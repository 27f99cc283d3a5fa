"""Times searches inside the process, as the peers are timed, and prints the medians.

`speed` runs each checkout's own copy of this file. Its arguments are a home and the queries.
"""

import json
import sys
from pathlib import Path

from benchmarks.meter import median_ms
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.index import Index
from desktop_search.search.request import Page, Query
from desktop_search.search.search import Search
from desktop_search.settings.file import load
from desktop_search.settings.home import Home

HOME, QUERIES = Home.at(Path(sys.argv[1])), sys.argv[2:]
PAGE, SETTINGS = Page(Parameters()), load(HOME)


def rank(text: str) -> object:
    with index.searcher(SETTINGS) as searcher:
        return Search(searcher, Query(text, plain=True)).top_docs(PAGE).first(20)


with Index(HOME.index_file) as index:  # the call that the window makes
    presenting = median_ms(lambda text: index.search(Query(text), PAGE, SETTINGS), QUERIES)
with Index(HOME.index_file) as index:
    ranking = median_ms(rank, QUERIES)
print(json.dumps([presenting, ranking]))
