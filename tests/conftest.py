import os
import random
import signal
import sys
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from importlib import resources
from itertools import count
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from desktop_search.analysis.stems import Stems
from desktop_search.extraction.reading import read
from desktop_search.indexer.writing.batches import FileReading, build_batch
from desktop_search.indexer.writing.updater import IndexUpdater
from desktop_search.search.index import Index
from desktop_search.search.request import Page, Query, Sort
from desktop_search.settings.file import update
from desktop_search.settings.home import Home
from desktop_search.settings.values import Folder, Settings
from desktop_search.store.records import Stamp
from desktop_search.store.writer import Writer

STARTED = time.time()
"""New files all get this date, so that those which tie stand in order of their paths."""

hypothesis_settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis_settings.load_profile("seeded")

# A shell starts a background job with Ctrl+C ignored, and the commands under test would inherit it.
signal.signal(signal.SIGINT, signal.default_int_handler)

if sys.platform == "win32":  # There, Qt's offscreen platform finds no fonts by itself.
    os.environ.setdefault("QT_QPA_FONTDIR", str(resources.files("reportlab") / "fonts"))

KEPT = sorted(file.parent for file in Path(__file__).parent.glob("kept/*/settings.toml"))


def pytest_collection_modifyitems(items):
    for item in items:
        if hasattr(item.module, "model_folder"):
            item.add_marker("model")


@dataclass
class Indexed:
    """A folder and its index, written in this process: no watcher and no workers."""

    home: Home
    root: Path
    settings: Settings
    opened: Index

    def updater(self, stack):
        writer = stack.enter_context(closing(Writer(self.home.index_file)))
        return IndexUpdater(writer, [self.root], Stems(self.settings.languages))

    def batch(self, files):
        """Writes the files. A content may be text, bytes, or either with a modification time."""
        readings = []
        for name, content in files.items():
            path = self.root / name
            default = None if path.exists() else STARTED
            content, modified = content if isinstance(content, tuple) else (content, default)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            if modified is not None:
                os.utime(path, (modified, modified))
            status = path.stat()
            stamp = Stamp(status.st_size, status.st_mtime_ns, status.st_ino)
            readings.append((FileReading(str(path), stamp), list(read(path))))
        return build_batch(readings, Stems(self.settings.languages))

    def add(self, files):
        with ExitStack() as stack:
            updater = self.updater(stack)
            if files:
                updater.add(self.batch(files))
            updater.commit()

    def search(self, text, model="bm25", k1=1.5, b=0.75, limit=100, sort="best", **query):
        page = Page(
            replace(self.settings.ranking, model=model, k1=k1, b=b), Sort(sort), limit=limit
        )
        return self.opened.search(Query(text, **query), page, self.settings)

    def names(self, text, **options):
        """The results' paths within the folder, in order."""
        results = self.search(text, **options).results
        return [r.document.address.path.relative_to(self.root).as_posix() for r in results]


@pytest.fixture
def make_index(tmp_path):
    numbers = count()

    def make(files, **changes):
        place = tmp_path.resolve() / f"index{next(numbers)}"
        home, root = Home.at(place / "home"), place / "Documents"
        home.create()
        root.mkdir()
        changes = {"folders": (Folder(root),), "languages": ("english",)} | changes
        settings = update(home, lambda before: replace(before, **changes))
        indexed = Indexed(home, root, settings, stack.enter_context(Index(home.index_file)))
        indexed.add(files)
        return indexed

    with ExitStack() as stack:
        yield make


@pytest.fixture(params=KEPT, ids=lambda folder: folder.name)
def kept_home(request):
    """Each home folder that `tests/kept/make.py` made. Copy it before opening it."""
    if sys.platform == "win32":
        pytest.skip("It holds POSIX paths.")
    return request.param


WORDS = [a + b + "k" for a in ("ba", "do", "fi", "gu", "lo", "mu") for b in "lmnprstvxz"]
"""Made-up words that are their own stems."""


@pytest.fixture
def random_texts():
    """Texts of very different lengths, whose words follow Zipf's law."""

    def make(seed, count, words=WORDS):
        rng = random.Random(seed)
        weights = [1 / rank for rank in range(1, len(words) + 1)]
        sizes = (round(5 * 60 ** rng.random()) for _ in range(count))
        texts = (" ".join(rng.choices(words, weights, k=size)) for size in sizes)
        return {f"{number}.txt": text for number, text in enumerate(texts, 100)}

    make.words = WORDS
    return make
