"""Desktop Search.

The public interface is the `desktop-search` command and its JSON. No Python name is public.
"""

__all__: list[str] = []
