"""Fetches a model from Hugging Face. This is the program's only use of the network."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from desktop_search.common.files import shown
from desktop_search.embedding import model
from desktop_search.embedding.model import MeaningError

_WAIT_SECONDS = 30
_CHUNK_BYTES = 256 * 1024
_NOT_SERVED = (401, 403, 404)
_OTHER_MODEL = "Check the name, or give --model a folder that holds the model."

OnProgress = Callable[[int, int], None]
"""Takes the bytes so far and in all. To cancel, it raises an exception, which is passed on."""


@dataclass(frozen=True, slots=True)
class Download:
    """The files that a model needs, all from one revision."""

    name: str
    host: str
    files: dict[str, tuple[str, int]]
    """By path within the model's folder: the address and the size."""

    @property
    def size(self) -> int:
        return sum(size for _, size in self.files.values())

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
                f"{name} on {host} has no {lacking}. Name a model that has {model.WEIGHTS[2]} "
                f"and {model.TOKENIZER}."
            )
        files = {}
        for file in (*model.CONFIGURATION, model.TOKENIZER, weights, f"{weights}_data"):
            if file in offered:
                url = hub.hf_hub_url(name, file, revision=info.sha)
                metadata = hub.get_hf_file_metadata(url, token=False, timeout=_WAIT_SECONDS)
                files[file] = url, metadata.size or 0
    return Download(name, host, files)


def fetch(download: Download, folder: Path, on_progress: OnProgress) -> None:
    """Replaces `folder` once every file has arrived. Until then, nothing is left behind."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".download-") as temporary:
        arrived, received = Path(temporary, "model"), 0
        on_progress(0, download.size)
        for name, (url, _) in download.files.items():
            (arrived / name).parent.mkdir(parents=True, exist_ok=True)
            with (arrived / name).open("wb") as file:
                for chunk in _chunks(download, url):
                    received += file.write(chunk)
                    on_progress(min(received, download.size), download.size)
        shutil.rmtree(folder, ignore_errors=True)
        arrived.rename(folder)


def _chunks(download: Download, url: str) -> Iterator[bytes]:
    """`hf_hub_download` reports progress, and so can be cancelled, only every 10 MB."""
    hub = model.library("huggingface_hub")
    with (
        _network_errors(download.name, download.host),
        hub.get_session().stream("GET", url, timeout=_WAIT_SECONDS, follow_redirects=True) as reply,
    ):
        reply.raise_for_status()
        yield from reply.iter_bytes(_CHUNK_BYTES)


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
