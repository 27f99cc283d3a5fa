"""The real worker, with a reader that fails in the worst ways, as a file's name says."""

import faulthandler
import os
import re
import time
from pathlib import Path

from desktop_search.extraction import members
from desktop_search.indexer.workers import jobs, main
from desktop_search.indexer.writing import batches

real_items = members.items_of
signals = Path(os.environ["FAULTY_SIGNALS"])
hoard = []


def items_of(source):
    name = source.name
    if name.startswith("crash") and not (signals / "mended").exists():
        faulthandler._sigsegv()
    if name.startswith("greedy"):
        hoard.append(b"x" * 300_000_000)
        time.sleep(600)
    if name.startswith(("hang", "wait")):
        (signals / "pid").write_text(str(os.getpid()))
        os.replace(signals / "pid", signals / "reading")
    if name.startswith("hang"):
        re.match("(a+)+b", "a" * 80)  # in C code, and holding the interpreter's lock
    while name.startswith("wait") and not (signals / "go").exists():
        time.sleep(0.01)
    return real_items(source)


def build_batch(readings, *others):
    for text in (document.text for _, documents in readings for document in documents):
        if "indigestible" in text:
            raise ValueError(text)
    return batches.build_batch(readings, *others)


members.items_of, jobs.build_batch, jobs.BATCH_DOCUMENTS = items_of, build_batch, 5
main.main()
