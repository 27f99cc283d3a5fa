from contextlib import closing

from desktop_search.analysis.keys import Field, split_key
from desktop_search.store.conversations import conversations_of
from desktop_search.store.reader import Reader


def test_the_index_knows_threads_bulk_mail_copies_and_quoted_words(make_index):
    headers = [
        "Message-ID: <0@x>",
        "Message-ID: <1@x>\nIn-Reply-To: <0@x>",
        "Message-ID: <2@x>\nIn-Reply-To: <1@x>",
        "In-Reply-To: <2@x>\nCc: heron@x",
        "Message-ID: <4@x>\nList-Id: news",
    ]
    body = "heron\n> one heron, two heron"
    files = {f"{n}.eml": f"Subject: A\n{each}\n\n{body}" for n, each in enumerate(headers)}
    indexed = make_index(files | {"5.txt": body})
    with closing(Reader(indexed.home.index_file)) as reader, reader.snapshot() as (snapshot, _):
        columns = map(snapshot.column, ("message_id", "thread"))
        *thread, other, note = conversations_of(*columns, snapshot.live_docs).tolist()
        assert (len(set(thread)), other in (0, *thread), note) == (1, False, 0)
        assert snapshot.column("is_bulk").nonzero()[0].tolist() == [4]
        assert snapshot.column("quoted_length").tolist() == [4] * 5 + [0]
        df = {
            split_key(key)[:2]: count
            for postings in snapshot.all_postings()
            for key, count in zip(postings.keys, postings.df, strict=True)
        }
    fields = Field.CONTENT, Field.QUOTED, Field.RECIPIENTS, Field.CC
    assert [df["heron", field] for field in fields] == [6, 5, 1, 1]
