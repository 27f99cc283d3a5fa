import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
import tomlkit

from desktop_search.settings.file import load, update
from desktop_search.settings.values import DEFAULT_EXCLUSIONS

KEPT = tomllib.loads((Path(__file__).parents[1] / "kept/format-1/settings.toml").read_text("utf-8"))
OLD_DEFAULTS = tuple(KEPT["exclude"][: KEPT["exclude"].index("lastpass_export*") + 1])


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (OLD_DEFAULTS, DEFAULT_EXCLUSIONS),
        (OLD_DEFAULTS[1:], OLD_DEFAULTS[1:]),
        ((*OLD_DEFAULTS, "Old/"), (*OLD_DEFAULTS, "Old/")),
    ],
)
def test_exclusions_that_were_never_changed_follow_the_defaults(home, written, expected):
    home.create()
    home.settings_file.write_text(tomlkit.dumps({"version": 1, "exclude": list(written)}))
    assert load(home).exclude == expected
    update(home, lambda settings: replace(settings, paused=True))
    assert load(home).exclude == expected
