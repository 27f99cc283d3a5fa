"""A writer that starts on an index with deleted documents in its segments."""

import pytest

from desktop_search import DesktopSearch


@pytest.mark.parametrize("order", [1, -1])
def test_each_run_can_erase_a_file_whichever_id_was_deleted_before(tmp_path, order):
    (folder := tmp_path / "files").mkdir()
    paths = [folder / f"{number:02}.txt" for number in range(20)][::order]
    for path in paths:
        path.write_text(f"word {path.name}")
    with DesktopSearch(tmp_path / "home") as files:
        files.index(folder)
        for path in paths[:3]:
            path.unlink()
            files.index()
        assert {each.name for each in files.search("word").results} == {p.name for p in paths[3:]}
