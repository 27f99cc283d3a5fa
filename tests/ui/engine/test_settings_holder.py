import sys

import pytest

from desktop_search.settings.folders import add_folders


@pytest.mark.skipif(sys.platform == "win32", reason="Links need a privilege")
def test_a_folder_that_is_moved_and_linked_to_is_followed(holder, tmp_path, qtbot):
    old, new = tmp_path.resolve() / "old", tmp_path.resolve() / "new"
    old.mkdir()
    with qtbot.waitSignal(holder.changed):
        holder.perform(lambda home: add_folders(home, [old]))
    old.symlink_to(old.rename(new))
    qtbot.waitUntil(lambda: holder.settings.folders[0].path == new)
