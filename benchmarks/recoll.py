"""Recoll as a peer, with an index of its own."""

import base64
import os
import subprocess
from pathlib import Path

# Recoll's Python module comes with the system's Python, so the queries are timed there.
_TIMER = """
import statistics, sys, time
from recoll import recoll
db, seconds = recoll.connect(confdir=sys.argv[1]), []
for words in sys.argv[2:]:
    began, query = time.perf_counter(), db.query()
    query.execute(" OR ".join(words.split()))
    snippets = [query.makedocabstract(doc) for doc in query.fetchmany(20)]
    seconds.append(time.perf_counter() - began)
print(1000 * statistics.median(seconds[1:]))
"""
_ALL_AS_TEXT = """
textunknownasplain = 1
textfilepagekbs = -1
textfilemaxmbs = -1
skippedNames = .*
noContentSuffixes =
usesystemfilecommand = 0
noaspell = 1
loglevel = 1
"""


class Recoll:
    def __init__(self, folder: Path, place: Path) -> None:
        self._place = place
        place.mkdir(parents=True, exist_ok=True)
        (place / "recoll.conf").write_text(f'topdirs = "{folder}"\n', encoding="utf-8")
        self.indexing = ["recollindex", "-c", place]

    def read_all_as_text(self, files: list[Path]) -> None:
        """By default it skips what it does not know, and starts a helper for some text formats."""
        # It takes the last dot of the whole path for a file that has none in its name.
        endings = {"." + str(path).rpartition(".")[2].lower() for path in files}
        (self._place / "mimemap").write_text("".join(f"{e} = text/plain\n" for e in endings))
        with open(self._place / "recoll.conf", "a", encoding="utf-8") as settings:
            settings.write(_ALL_AS_TEXT)

    def documents(self) -> int:
        return len(self.search("mime:text/*", 10**7))

    def median_ms(self, queries: list[str]) -> float:
        """For the top 20 with snippets."""
        return float(
            subprocess.check_output(["/usr/bin/python3", "-c", _TIMER, self._place, *queries])
        )

    def _run(self, program: str, *arguments: str) -> bytes:
        return subprocess.run(
            [program, "-c", self._place, *arguments],
            env=os.environ | {"LC_ALL": "C.UTF-8"},
            capture_output=True,
            check=True,
        ).stdout

    def index(self) -> None:
        self._run("recollindex")

    def search(self, query: str, limit: int = 20) -> list[Path]:
        """The file of each result, best first."""
        # The query and a count come first, then each result's address in base64.
        lines = self._run("recollq", "-n", str(limit), "-F", "url", query).splitlines()[2:]
        return [Path(os.fsdecode(base64.b64decode(line)).removeprefix("file://")) for line in lines]
