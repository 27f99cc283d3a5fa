"""Keeps a home folder as this version writes it, for later versions to open.

    python -m tests.kept.make NAME

Run it once for each new format version, on Linux. It must be able to write below /media. The
folder that it indexes is deleted again, so the tests find it offline, like an unplugged drive.
"""

import os
import shutil
import sys
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication, QSplitter, QWidget

from benchmarks.product import run
from desktop_search.common.documents import Address
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.index import Index
from desktop_search.settings.file import load, update
from desktop_search.settings.home import Home
from desktop_search.settings.values import SavedSearch
from desktop_search.store.history import note_opening
from desktop_search.ui.desktop import lifecycle
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.search_bar.history import History

DRIVE = Path("/media/kept")
ROOT = DRIVE / "Documents"
FILES = {
    "boiler.txt": "The boiler warranty covers the boiler for five years.",
    "House/café.md": "A café near the house has an XR-2000 espresso boiler.",
    "House/page.html": "<title>Garden plans</title><p>Roses along the red wall.</p>",
    "notebook.txt": "My notebook computer needs a new battery.",
    "torn.docx": "PK\x03\x04 and no more",
    "draft.bak": "An excluded boiler draft.",
}


def write_files():
    DRIVE.mkdir()
    for name, text in FILES.items():
        (ROOT / name).parent.mkdir(exist_ok=True)
        (ROOT / name).write_text(text, encoding="utf-8")
    with zipfile.ZipFile(ROOT / "papers.zip", "w") as archive:
        archive.writestr("2024/lease.txt", "The lease ends in March.")
    for path in ROOT.rglob("*"):
        os.utime(path, (1_700_000_000, 1_700_000_000))


def personal(settings):
    return replace(
        settings,
        ranking=Parameters(k1=1.2, b=0.5),
        theme="dark",
        languages=("english",),
        exclude=(*settings.exclude, "*.bak"),
        synonyms=(("laptop", "notebook computer"),),
        saved_searches=(SavedSearch("Bills", "invoice ext:pdf"),),
    )


def use_window(home):
    holder = SettingsHolder(home)
    history = History(holder)
    for text in ("boiler warranty", "café"):
        history.add(text)
    while len(history.searches) < 2:
        QApplication.processEvents()
    history.close()
    holder.close()
    window = QSplitter()
    for _ in range(2):
        window.addWidget(QWidget())
    window.resize(611, 433)
    window.show()
    window.setSizes([150, 450])
    lifecycle.save(home, window, [window])


def main():
    kept = Path(__file__).parent / sys.argv[1]
    kept.mkdir()
    application = QApplication(["", "-platform", "offscreen"])
    write_files()
    with tempfile.TemporaryDirectory() as place:
        home = Home.at(place)
        update(home, personal)
        run(Path(place), "index", ROOT)
        (ROOT / "late.txt").write_text("A second commit, about roses.", encoding="utf-8")
        run(Path(place), "index")
        run(Path(place), "marks", "good", "boiler", ROOT / "boiler.txt")
        run(Path(place), "marks", "bad", "boiler", ROOT / "House/café.md")
        use_window(home)
        with Index(home.index_file) as index, index.searcher(load(home)) as searcher:
            opened = Address(ROOT / "late.txt")
            note_opening(home.history_file, searcher.snapshot.lookup, "commit", opened, "late.txt")
        for file in (*Path(place).glob("*.json"), home.settings_file, home.index_file):
            shutil.copyfile(file, kept / file.name)
    shutil.rmtree(DRIVE)
    application.quit()


if __name__ == "__main__":
    main()
