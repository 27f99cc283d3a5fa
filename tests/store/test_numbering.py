import random
from contextlib import closing

import numpy as np

from desktop_search.analysis.stems import Stems
from desktop_search.common.documents import Document, Kind
from desktop_search.indexer.writing.batches import FileReading, analyse, build_batch
from desktop_search.indexer.writing.updater import IndexUpdater
from desktop_search.store.reader import Reader
from desktop_search.store.records import COLUMNS, Family, Stamp
from desktop_search.store.writer import Writer

STEMS = Stems([])
NAMES = sorted({"segment", *(name for dtype in COLUMNS.values() for name in dtype.names)})


def change(updater, chance, paths):
    writer, path = updater.writer, chance.choice(paths)
    file = writer.lookup.file(path)
    action = chance.choice(["write", "write", "remove", "move", "analyse", "merge"])
    if action == "write" or not file:
        readings = [
            (FileReading(each, Stamp(chance.randrange(99), 1, 1)), [Document(Kind.TEXT, text)])
            for each in chance.sample(paths, chance.choice([1, 1, 8]))
            for text in ["heron " * chance.randrange(5)]
        ]
        updater.add(build_batch(readings, STEMS))
    elif action == "remove":
        writer.remove_file(file.id)
    elif action == "move":
        updater.move([(file, chance.choice(paths))])
    elif action == "analyse":
        texts = (s for s in writer.segments.ready.values() if s.family is Family.TEXT)
        segment = chance.choice([s for s in texts if s.deleted < s.documents])
        stored = writer.stored_documents(segment.id, 99, 2)
        writer.replace_documents(list(stored), *analyse(list(stored.values()), STEMS))
    else:
        for _ in range(chance.choice([2, 4])):
            updater.maintain(busy=False)
    updater.commit()


def facts(snapshot, names):
    live = np.flatnonzero(snapshot.live_docs)
    assert snapshot.docs_of(snapshot.ids[live]).tolist() == live.tolist()
    lists = (
        each for f in Family for each in snapshot.posting_lists(snapshot.segments[f], "", "z", {})
    )
    return (
        live.tolist(),
        snapshot.doc_count,
        snapshot.average("length"),
        [snapshot.column(name).tolist() for name in names],
        [(each.key, each.documents[0].tolist()) for each in lists],
    )


def test_a_snapshot_made_from_the_one_before_equals_a_fresh_one(tmp_path):
    chance, index = random.Random(0), tmp_path / "index.sqlite"
    paths = [str(tmp_path / f"note {number}.txt") for number in range(30)]
    with closing(Writer(index)) as writer, closing(Reader(index)) as follower:
        updater = IndexUpdater(writer, [tmp_path], STEMS)
        for _ in range(60):
            for _ in range(chance.choice([1, 1, 2])):
                change(updater, chance, paths)
            names = chance.sample(NAMES, 9)
            with (
                closing(Reader(index)) as newcomer,
                newcomer.snapshot() as (fresh, _),
                follower.snapshot() as (followed, _),
            ):
                assert facts(followed, names) == facts(fresh, names)
