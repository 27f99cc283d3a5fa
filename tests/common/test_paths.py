import os
from pathlib import Path

import pytest

from desktop_search.common.paths import split_at_root


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        ("/a/b/c/d", ("/a/", "b/c/d")),
        ("/a/b/", ("/a/", "b")),
        ("/a", ("/a/", "")),
        ("/ab", ("", "")),
    ],
)
def test_a_folder_is_split_at_its_outermost_root(folder, expected):
    root, rest = split_at_root(folder.replace("/", os.sep), [Path("/a/b"), Path("/a")])
    assert (root.replace(os.sep, "/"), rest.replace(os.sep, "/")) == expected
