"""The two PP-OCR models that rapidocr ships: one finds text, and one reads a line of it.

Only the model files are used. rapidocr's own code is never imported: it loads OpenCV, and it can
download other models.
"""

import os
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from desktop_search.common.documents import Reason
from desktop_search.extraction.ocr.installation import DETECTOR, READER, model_file
from desktop_search.extraction.source import RefusedError

LINE_HEIGHT = 48
"""In pixels, of a line as `read_line` takes it."""
SIDE_MULTIPLE = 32
"""Both sides of a picture for `text_map` are multiples of this."""
_TILE, _TILE_MARGIN = 1280, 64
_ONLY_FATAL = 4  # onnxruntime would also print each error that it raises


class Character(NamedTuple):
    text: str
    place: float
    """From 0 at the line's start to 1 at its end."""
    confidence: float


@cache
def _session(name: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read on import.
    try:
        import onnxruntime
    except ImportError as error:  # as on a Windows without the Visual C++ runtime
        message = "OCR cannot run, because onnxruntime cannot be loaded on this system."
        raise RefusedError(Reason.NEEDS_OCR, message) from error

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _ONLY_FATAL
    options.enable_mem_pattern = False  # It would keep a plan for each size of input.
    return onnxruntime.InferenceSession(model_file(name), options, ["CPUExecutionProvider"])


@cache
def _alphabet() -> list[str]:
    """The reader's classes. The first is the blank that stands between characters."""
    listed = _session(READER).get_modelmeta().custom_metadata_map["character"]
    return ["", *listed.removesuffix("\n").split("\n"), " "]


def _run(name: str, picture: Image.Image) -> NDArray[np.float32]:
    """The models take planes of blue, green and red, with values from -1 to 1."""
    planes = np.asarray(picture.convert("RGB"), np.float32).transpose(2, 0, 1)[None, ::-1]
    return np.asarray(_session(name).run(None, {"x": planes / 127.5 - 1})[0][0])


def text_map(picture: Image.Image) -> NDArray[np.float32]:
    """For each pixel, the probability that it lies in the core of a line of text.

    A large picture is taken in overlapping tiles, which bounds the memory.
    """
    width, height = picture.size
    probabilities = np.empty((height, width), np.float32)
    for x, y in product(range(0, width, _TILE), range(0, height, _TILE)):
        left, top = max(x - _TILE_MARGIN, 0), max(y - _TILE_MARGIN, 0)
        right, bottom = min(x + _TILE + _TILE_MARGIN, width), min(y + _TILE + _TILE_MARGIN, height)
        tile = _run(DETECTOR, picture.crop((left, top, right, bottom)))[0]
        probabilities[y:bottom, x:right] = tile[y - top :, x - left :]
    return probabilities


def read_line(strip: Image.Image) -> list[Character]:
    """Greedy CTC decoding: the likeliest class at each step, without repeats and blanks."""
    steps, alphabet = _run(READER, strip), _alphabet()
    best = steps.argmax(axis=1)
    starts = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0)).tolist()
    return [
        Character(alphabet[best[step]], (step + 0.5) / len(best), float(steps[step, best[step]]))
        for step in starts
    ]
