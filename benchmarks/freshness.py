"""How soon a running indexer makes a saved file searchable."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from benchmarks import product

SAVES = 20


@contextmanager
def watching(home: Path, scratch: Path) -> Iterator[Callable[[], list[float]]]:
    """Runs `watch` on a copy of the home, with one more folder. Gives a timer of saves into it."""
    home = shutil.copytree(home, scratch.with_name(f"{scratch.name} home"))
    os.sync()
    scratch.mkdir()
    product.run(home, "add", scratch)
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with (
        subprocess.Popen(
            [*product.COMMAND, "watch"], env=product.environment(home), **quiet
        ) as own,
        product.searching(home, "--plain") as ask,
    ):

        def save(name: str) -> float:
            word = f"zq{uuid4().int}"
            (scratch / name).write_text(f"A note about {word}.\n")
            began = time.perf_counter()
            while not ask(word)["total"]:
                time.sleep(0.005)
            seconds = time.perf_counter() - began
            time.sleep(0.25)
            return seconds

        try:
            save("first.txt")
            product.run(home, "index")
            yield lambda: [save(f"note {number}.txt") for number in range(SAVES)]
        finally:
            own.terminate()
