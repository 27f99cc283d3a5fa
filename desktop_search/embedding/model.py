"""Where a model is kept, and what its own files say about how to run it. Quick to import."""

import hashlib
import importlib
import json
import os
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from types import ModuleType
from typing import Any

from desktop_search.common.errors import UserError
from desktop_search.common.files import shown

MAX_TOKENS = 256
"""The most that go through a model at once. A passage of English prose has about 170."""

FULL_WEIGHTS = "onnx/model.onnx"
_QUANTISED = ("model_quantized", "model_quint8_avx2", "model_int8", "model_qint8_arm64")
WEIGHTS = tuple(
    f"{folder}{name}.onnx" for name in (*_QUANTISED, "model") for folder in ("onnx/", "")
)
"""The first that a model has is used."""
TOKENIZER = "tokenizer.json"
CONFIGURATION = (
    "config.json",
    "tokenizer_config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "modules.json",
    "1_Pooling/config.json",
)
"""A model need not have these."""
CHECKSUMS = "checksums.json"
"""The SHA-256 of each file, as it was downloaded."""

_SWITCHES = {
    "ORT_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_XET": "1",  # That client keeps a cache and logs outside our folders.
    "HF_HUB_VERBOSITY": "error",
}
_POOLING_FLAG = "pooling_mode_"


class MeaningError(UserError):
    """Search by meaning cannot be used. Its text is one line with the cause and the remedy."""


class Pooling(StrEnum):
    """How the vectors of a text's tokens become one. The values are sentence-transformers' own."""

    MEAN = "mean"
    CLS = "cls"
    MAX = "max"
    LAST = "lasttoken"


@dataclass(frozen=True, slots=True)
class Recipe:
    """Everything besides its weights and its tokenizer that decides a model's vectors."""

    pooling: Pooling
    max_tokens: int
    query_prefix: str
    passage_prefix: str
    has_dense_layer: bool


def library(name: str) -> ModuleType:
    """Imports a library of the `meaning` extra. They read their switches on import."""
    os.environ.update(_SWITCHES)
    try:
        return importlib.import_module(name)
    except ImportError as cause:
        raise MeaningError(
            f"Search by meaning needs {name}, which cannot be loaded ({first_line(cause)}). "
            "Install its libraries with: pip install onnxruntime tokenizers huggingface_hub"
        ) from cause


def locate(model: str, data_folder: Path) -> Path:
    """The folder of the `meaning_model` setting, which is a full path or a Hugging Face name."""
    if is_folder(model):
        return Path(os.path.expanduser(model))
    return data_folder / "models" / model.replace("/", "--")


def is_folder(model: str) -> bool:
    return os.path.isabs(os.path.expanduser(model))


def stamp(folder: Path) -> tuple[tuple[str, int, int], ...]:
    """Differs once any of the model's files has changed."""
    stamps = []
    for name in (*WEIGHTS, TOKENIZER, *CONFIGURATION):
        with suppress(OSError, ValueError):
            status = os.stat(folder / name)
            stamps.append((name, status.st_size, status.st_mtime_ns))
    return tuple(stamps)


def weights_of(folder: Path) -> Path:
    if not os.path.isdir(folder):
        raise unusable(folder, "there is no such folder")
    if not (folder / TOKENIZER).is_file():
        raise unusable(folder, f"it has no {TOKENIZER}")
    for name in WEIGHTS:
        if (folder / name).is_file():
            return folder / name
    raise unusable(folder, f"it has no weights in ONNX format, such as {FULL_WEIGHTS}")


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def verified_sha256(folder: Path, path: Path) -> str:
    """Raises ValueError if the file is no longer as it was downloaded."""
    name, checksum = path.relative_to(folder).as_posix(), sha256_of(path)
    if _read_json(folder, CHECKSUMS).get(name, checksum) != checksum:
        raise ValueError(f"its {name} has changed since it was downloaded")
    return checksum


def read_recipe(folder: Path) -> Recipe:
    """Raises ValueError, TypeError or AttributeError for a file that is not as expected."""
    model, tokenizer, sentence, extras, modules, pooling = (
        _read_json(folder, name) for name in CONFIGURATION
    )
    lengths = (
        sentence.get("max_seq_length"),
        tokenizer.get("model_max_length"),
        model.get("max_position_embeddings"),
        MAX_TOKENS,
    )
    prompts = extras.get("prompts") or {}
    return Recipe(
        _pooling(pooling),
        int(min(filter(None, lengths))),
        prompts.get("query") or "",
        prompts.get("document") or prompts.get("passage") or "",
        any(module.get("type", "").endswith("Dense") for module in modules),
    )


def unusable(folder: Path, cause: str) -> MeaningError:
    return MeaningError(
        f"The model in {shown(folder)} cannot be used for search by meaning: {cause}. "
        "Run `desktop-search meaning on` to get it again, or name another with --model."
    )


def first_line(error: BaseException) -> str:
    return shown(str(error).strip().partition("\n")[0].rstrip(".")) or type(error).__name__


def _read_json(folder: Path, name: str) -> Any:
    try:
        return json.loads((folder / name).read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError:
        raise ValueError(f"its {name} is not valid JSON") from None


def _pooling(config: dict[str, Any]) -> Pooling:
    """Older files have a flag for each mode, as pooling_mode_mean_tokens; newer ones a name."""
    flagged = [
        key.removeprefix(_POOLING_FLAG).removesuffix("_tokens").removesuffix("_token")
        for key, chosen in config.items()
        if key.startswith(_POOLING_FLAG) and chosen
    ]
    mode = config.get("pooling_mode") or " and ".join(flagged) or Pooling.MEAN
    if mode not in list(Pooling):
        raise ValueError(f"its pooling, {mode}, is not supported")
    return Pooling(mode)
