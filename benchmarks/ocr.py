"""Word recall and CPU seconds a page, beside tesseract, on pictures that it makes.

Each engine runs on one thread. Ours is one process for all the pictures of a kind, as a worker is;
its times include starting and loading the models. Tesseract starts anew for each page.
"""

import argparse
import io
import os
import sys
import tempfile
import time
from collections import Counter
from itertools import pairwise
from pathlib import Path

from PIL import Image

from benchmarks import pictures
from benchmarks.meter import cost_of
from desktop_search.extraction.reading import Options, read

MIN_RECALL, MAX_TIME_RATIO, MAX_MEMORY, MAX_LOOK_SHARE = 0.97, 2.5, 700 * 2**20, 1 / 8
READ = """import sys, pathlib
from desktop_search.extraction.reading import Options, read
for path in map(pathlib.Path, sys.argv[1:]):
    path.with_suffix(".ours.txt").write_text(next(iter(read(path, Options(True)))).text, "utf-8")"""


def recall(truths: dict[Path, str], suffix: str, units=list) -> float:
    found = total = 0
    for path, truth in truths.items():
        text = path.with_suffix(suffix).read_text("utf-8")
        wanted, seen = (Counter(units(each.lower().split())) for each in (truth, text))
        found, total = found + (wanted & seen).total(), total + wanted.total()
    return found / total


def look_seconds(place: Path) -> float:
    """For a photo of 12 megapixels without text, decoding included."""
    scene = Image.effect_mandelbrot((4000, 3000), (-2, -1.2, 1, 1.2), 30)
    grain = Image.effect_noise(scene.size, 8)
    Image.merge("RGB", [scene, grain, scene]).save(saved := io.BytesIO(), "JPEG", quality=90)
    (path := place / "photo.jpg").write_bytes(saved.getvalue())
    seconds = []
    for _ in range(4):  # The first loads the model.
        began = time.process_time()
        assert not next(iter(read(path, Options(ocr=True)))).text
        seconds.append(time.process_time() - began)
    return sum(seconds[1:]) / 3


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=3, help="of each kind")
    pages = parser.parse_args().pages
    one_thread = os.environ | {"OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"}
    recalls, ours, theirs, memory = [], [], [], 0
    print("| Picture | Words | Pairs | Seconds | Tesseract: words | Pairs | Seconds |")
    with tempfile.TemporaryDirectory() as place:
        for kind in pictures.KINDS:
            truths = {}
            for seed in range(pages):
                path = Path(place, f"{kind.__name__}{seed}")
                data, truths[path] = pictures.make(kind, seed)
                path.write_bytes(data)
            cost = cost_of([sys.executable, "-c", READ, *truths], one_thread)
            peer = [cost_of(["tesseract", p, p, "--psm", "1"], one_thread).cpu for p in truths]
            recalls.append(recall(truths, ".ours.txt"))
            ours.append(cost.cpu / pages)
            theirs.append(sum(peer) / pages)
            memory = max(memory, cost.memory)
            print(
                f"| {kind.__name__.replace('_', ' ')} | {recalls[-1]:.3f}"
                f" | {recall(truths, '.ours.txt', pairwise):.2f} | {ours[-1]:.1f}"
                f" | {recall(truths, '.txt'):.3f} | {recall(truths, '.txt', pairwise):.2f}"
                f" | {theirs[-1]:.1f} |",
                flush=True,
            )
        look = look_seconds(Path(place))
    ratio, share = sum(ours) / sum(theirs), look / ours[0]
    print(f"Time: {ratio:.2f} times tesseract's. Peak memory: {memory >> 20} MB")
    print(f"The quick look: {look:.2f} s, {share:.3f} of reading a letter")
    is_quick = ratio <= MAX_TIME_RATIO and share <= MAX_LOOK_SHARE
    return int(not (min(recalls) >= MIN_RECALL and is_quick and memory <= MAX_MEMORY))


if __name__ == "__main__":
    sys.exit(main())
