"""Fetches a model from Hugging Face. This is the program's only use of the network."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from urllib.parse import urlsplit

from filelock import FileLock

from desktop_search.common.files import shown
from desktop_search.embedding import model
from desktop_search.embedding.model import MeaningError

_WAIT_SECONDS = 30
_CHUNK_BYTES = 256 * 1024
_SHA256_DIGITS = 64
_NOT_SERVED = (401, 403, 404)
_OTHER_MODEL = "Check the name, or give --model a folder that holds the model."

OnProgress = Callable[[int, int], None]
"""Takes the bytes so far and in all. To cancel, it raises a `MeaningError`, which is passed on."""


class HubFile(NamedTuple):
    size: int
    etag: str
    """For a large file, its SHA-256."""


@dataclass(frozen=True, slots=True)
class Download:
    """The files that a model needs, all from one revision."""

    name: str
    host: str
    revision: str
    files: dict[str, HubFile]
    """By path within the model's folder."""

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files.values())

    def __str__(self) -> str:
        return f"{self.name} ({self.size / 1e6:,.0f} MB) from {self.host}"


def plan(name: str) -> Download:
    """Asks the hub which files the model has, and how large they are."""
    hub = model.library("huggingface_hub")
    api = hub.HfApi(token=False)
    host = urlsplit(api.endpoint).netloc.rpartition("@")[2]
    with _network_errors(name, host):
        info = api.model_info(name, timeout=_WAIT_SECONDS)
        offered = {each.rfilename for each in info.siblings or ()}
        weights = next((file for file in model.WEIGHTS if file in offered), None)
        if weights is None or model.TOKENIZER not in offered:
            lacking = model.TOKENIZER if weights else "weights in ONNX format"
            raise MeaningError(
                f"{name} on {host} has no {lacking}. Name a model that has {model.FULL_WEIGHTS} "
                f"and {model.TOKENIZER}."
            )
        files = {}
        for file in (*model.CONFIGURATION, model.TOKENIZER, weights, f"{weights}_data"):
            if file in offered:
                url = hub.hf_hub_url(name, file, revision=info.sha)
                metadata = hub.get_hf_file_metadata(url, token=False, timeout=_WAIT_SECONDS)
                files[file] = HubFile(metadata.size or 0, metadata.etag or "")
    return Download(name, host, info.sha, files)


def fetch(download: Download, folder: Path, on_progress: OnProgress) -> None:
    """Replaces `folder` once every file has arrived whole."""
    models = folder.parent
    models.mkdir(parents=True, exist_ok=True)
    with FileLock(models.with_suffix(".lock")):
        for left_by_a_kill in models.glob(".download*"):
            shutil.rmtree(left_by_a_kill, ignore_errors=True)
        arriving = models / ".download"
        try:
            _receive(download, arriving, on_progress)
            _record_checksums(download, arriving)
            shutil.rmtree(arriving / ".cache")  # The library's own records.
            shutil.rmtree(folder, ignore_errors=True)
            arriving.rename(folder)
        finally:
            shutil.rmtree(arriving, ignore_errors=True)


def _receive(download: Download, folder: Path, on_progress: OnProgress) -> None:
    hub, received = model.library("huggingface_hub"), 0

    def update(count: int) -> None:
        nonlocal received
        received += count
        on_progress(min(received, download.size), download.size)

    # By default it reports progress, and so can be cancelled, only every 10 MB.
    hub.constants.DOWNLOAD_CHUNK_SIZE = _CHUNK_BYTES
    update(0)
    with _network_errors(download.name, download.host):
        for name in download.files:
            hub.hf_hub_download(
                download.name,
                name,
                revision=download.revision,
                local_dir=folder,
                cache_dir=folder / ".cache",
                token=False,
                tqdm_class=lambda **_: nullcontext(SimpleNamespace(update=update)),
            )


def _record_checksums(download: Download, folder: Path) -> None:
    """So that the encoder notices later damage. The hub's library checks only a file's size."""
    checksums = {name: model.sha256_of(folder / name) for name in download.files}
    for name, file in download.files.items():
        if ".onnx" in name and len(file.etag) == _SHA256_DIGITS and file.etag != checksums[name]:
            raise MeaningError(f"{name} arrived damaged from {download.host}. Try again.")
    (folder / model.CHECKSUMS).write_text(json.dumps(checksums, indent=1), encoding="utf-8")


@contextmanager
def _network_errors(name: str, host: str) -> Iterator[None]:
    try:
        yield
    except MeaningError:
        raise
    except Exception as cause:  # the hub's errors and its HTTP client's share no narrower class
        status = getattr(getattr(cause, "response", None), "status_code", None)
        if status in _NOT_SERVED or type(cause).__name__ == "HFValidationError":
            raise MeaningError(
                f"{host} has no public model {shown(name)}. {_OTHER_MODEL}"
            ) from cause
        raise MeaningError(
            f"{shown(name)} could not be downloaded from {host} ({model.first_line(cause)}). "
            "Check the connection and try again, or give --model a folder that holds the model."
        ) from cause
