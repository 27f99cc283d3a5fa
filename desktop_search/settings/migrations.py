"""Brings the data of an older settings file up to today's format."""

from collections.abc import MutableMapping
from typing import Any

from desktop_search.common.files import Migrations
from desktop_search.ranking.parameters import Weights
from desktop_search.settings.values import DEFAULT_EXCLUSIONS, SYSTEM_EXCLUSIONS

_WEIGHTS_1 = {
    "name": 0.5, "folder": 0.15, "title": 0.3, "people": 0.3, "proximity": 1.0, "recency": 0.0,
}  # fmt: skip
_WEIGHTS_2 = {
    "name": 3.0, "title": 1.0, "folder": 2.5, "people": 3.0, "label": 2.0, "coverage": 0.5,
    "proximity": 2.0, "recency": 0.0, "meaning": 4.0,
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
            weights[name] = _WEIGHTS_2[name]
        elif not untouched and name not in weights:
            weights[name] = old


def _carry_weights_over(weights: MutableMapping[str, Any]) -> None:
    """Version 3 has another formula. Each weight keeps its proportion to its default."""
    # A file from version 1 with one changed weight still has that version's other defaults.
    from_version_1 = sum(weights.get(name) == old for name, old in _WEIGHTS_1.items() if old) > 1
    for name, old in (_WEIGHTS_2 | (_WEIGHTS_1 if from_version_1 else {})).items():
        value = weights.get(name)
        if isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < 1e300:
            proportion = value / old if old else 1 + value
            weights[name] = float(f"{getattr(Weights(), name) * proportion:.4g}")


def _to_version_3(data: MutableMapping[str, Any]) -> None:
    if isinstance(weights := data.get("weights"), dict):
        _carry_weights_over(weights)


MIGRATIONS: Migrations = {1: _to_version_2, 2: _to_version_3}
