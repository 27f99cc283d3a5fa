"""Gets a model ready for use. Quick to import."""

from pathlib import Path

from desktop_search.embedding import download, model
from desktop_search.embedding.download import Download, OnProgress
from desktop_search.embedding.model import MeaningError


def needed_download(name: str, data_folder: Path) -> Download | None:
    """What `install` must fetch: None if the model is on this computer, and works.

    Only otherwise does it use the network, to learn the size. Raises `MeaningError`.
    """
    model.library("onnxruntime")
    model.library("tokenizers")
    try:
        _try_model(model.locate(name, data_folder))
    except MeaningError:
        if model.is_folder(name):
            raise
        return download.plan(name)
    return None


def install(needed: Download, data_folder: Path, on_progress: OnProgress) -> None:
    """Downloads the model, and checks that it works. Raises `MeaningError` or `OSError`."""
    folder = model.locate(needed.name, data_folder)
    download.fetch(needed, folder, on_progress)
    _try_model(folder)


def _try_model(folder: Path) -> None:
    from desktop_search.embedding.encoder import Encoder

    Encoder(folder)
