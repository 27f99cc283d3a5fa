"""Where the built-in models are. Asking loads no library, so any process may."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

DETECTOR, READER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
ADVICE = "To read its text, install OCR: pip install rapidocr onnxruntime"


def model_file(name: str) -> Path | None:
    package = find_spec("rapidocr")
    file = Path(package.origin).parent / "models" / name if package and package.origin else None
    return file if file and file.exists() else None


@cache
def has_models() -> bool:
    return bool(model_file(DETECTOR) and model_file(READER) and find_spec("onnxruntime"))
