"""The whole-value keys of a file's name."""

from desktop_search.analysis.folding import fold_text

_LONGEST_EXTENSION = 12
_LONGEST_NAME = 255


def fold_name(name: str) -> str:
    """Equal for "Garden plan", "garden_plan" and "gardenplan"."""
    return fold_text(name)[:_LONGEST_NAME]


def extensions(name: str) -> list[str]:
    """Of "a.TAR.gz": gz and tar.gz."""
    pieces = name.casefold().split(".")[1:]
    if not pieces or not pieces[-1].isalnum() or len(pieces[-1]) > _LONGEST_EXTENSION:
        return []
    return [pieces[-1], *([f"tar.{pieces[-1]}"] if pieces[-2:-1] == ["tar"] else [])]


def whole_names(name: str) -> list[str]:
    """The name with and without its extension."""
    bare = name.rsplit(".", len(extensions(name)))[0]
    return [folded for folded in dict.fromkeys((fold_name(name), fold_name(bare))) if folded]
