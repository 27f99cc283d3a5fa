"""The folder of made-up documents that ships with the program."""

from desktop_search.settings.home import real_path
from desktop_search.ui.style import RESOURCES

SAMPLE_FOLDER = real_path(RESOURCES / "sample")


def sample_queries() -> list[str]:
    """Searches of the sample whose order k1 and b visibly change."""
    return (RESOURCES / "sample_queries.txt").read_text(encoding="utf-8").splitlines()
