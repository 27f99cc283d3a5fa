"""Search your own folders. The names in `__all__` are public; every other name is private."""

from typing import TYPE_CHECKING

__all__ = [
    "DesktopSearch",
    "DesktopSearchError",
    "IndexReply",
    "Part",
    "Result",
    "SearchReply",
    "WhyReply",
]

if TYPE_CHECKING:
    from desktop_search.api import DesktopSearch
    from desktop_search.common.errors import DesktopSearchError
    from desktop_search.replies import IndexReply, Part, Result, SearchReply, WhyReply
else:
    # Import on first use, so that the window and the worker processes never load the API.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from desktop_search import api, replies

        return getattr(api if hasattr(api, name) else replies, name)

    def __dir__():
        return [*globals(), *__all__]
