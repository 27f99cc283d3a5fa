"""The icons, styles and sample folder that ship with the program."""

from importlib.resources import files
from pathlib import Path

from desktop_search.common.files import real_path

RESOURCES = Path(str(files("desktop_search.resources")))
SAMPLE_FOLDER = real_path(RESOURCES / "sample")


def sample_queries() -> list[str]:
    """Searches of the sample whose order k1 and b visibly change."""
    return (RESOURCES / "sample_queries.txt").read_text(encoding="utf-8").splitlines()
