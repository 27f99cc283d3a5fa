"""The settings that the index was last kept under, for when their file is lost."""

from contextlib import closing
from pathlib import Path
from typing import Any

from desktop_search.store import schema
from desktop_search.store.errors import DamagedIndexError, store_errors


def remembered_settings(index_file: Path) -> dict[str, Any]:
    """In the form that the settings file has. Empty if the index is damaged."""
    try:
        with (
            store_errors(),
            closing(schema.open_for_reading(index_file) or schema.open_empty()) as db,
        ):
            roots, rules = schema.get_state(db, "roots", {}), schema.get_state(db, "rules")
            before_0_2 = {"folders": list(roots)} | ({} if rules is None else {"exclude": rules})
            return dict(schema.get_state(db, "settings", before_0_2))
    except DamagedIndexError:
        return {}
