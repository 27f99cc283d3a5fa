"""Brings the data of an older settings file up to today's format."""

from collections.abc import MutableMapping
from typing import Any

from desktop_search.common.files import Migrations
from desktop_search.ranking.parameters import Weights
from desktop_search.settings.values import DEFAULT_EXCLUSIONS, SYSTEM_EXCLUSIONS

_WEIGHTS_1 = {
    "name": 0.5, "folder": 0.15, "title": 0.3, "people": 0.3, "proximity": 1.0, "recency": 0.0,
}  # fmt: skip


def _to_version_2(data: MutableMapping[str, Any]) -> None:
    """Version 1 wrote its defaults into the file. If they were never changed, today's apply."""
    if data.get("exclude") == [r for r in DEFAULT_EXCLUSIONS if r not in SYSTEM_EXCLUSIONS]:
        for rule in SYSTEM_EXCLUSIONS:
            data["exclude"].append(rule)
    weights = data.get("weights")
    if not isinstance(weights, dict):
        return
    untouched = all(weights.get(name, old) == old for name, old in _WEIGHTS_1.items())
    for name, old in _WEIGHTS_1.items():
        if untouched and name in weights:
            weights[name] = getattr(Weights(), name)
        elif not untouched and name not in weights:
            weights[name] = old


MIGRATIONS: Migrations = {1: _to_version_2}
