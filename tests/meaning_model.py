"""The real default model, downloaded once into the user's cache folder."""

from functools import cache

from filelock import FileLock
from platformdirs import user_cache_path

from desktop_search.embedding import model, setup
from desktop_search.settings.values import DEFAULT_MEANING_MODEL


@cache
def model_folder():
    """Only read it: tests share it."""
    cached = user_cache_path("desktop-search-tests", appauthor=False, ensure_exists=True)
    folder = model.locate(DEFAULT_MEANING_MODEL, cached)
    with FileLock(cached / "download.lock"):
        if not folder.exists():
            setup.install(
                setup.needed_download(DEFAULT_MEANING_MODEL, cached), cached, lambda *_: None
            )
    return folder
