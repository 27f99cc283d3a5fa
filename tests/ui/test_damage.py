"""The window leaves a damaged index to the indexer's repair."""

import sqlite3
from contextlib import closing

from desktop_search.indexer.service import catch_up
from desktop_search.settings.folders import add_folders


def test_damage_met_in_the_window_loses_no_text_of_an_offline_folder(
    qtbot, drive, home, indexed, tmp_path
):
    stick = tmp_path.resolve() / "Stick"
    stick.mkdir()
    (stick / "away.txt").write_text("the white heron")
    add_folders(home, [stick])
    indexed({"here.txt": "the grey heron"})
    stick.rename(tmp_path / "unplugged")
    here = "SELECT d.id FROM documents d JOIN files f ON f.id = d.file WHERE f.name = ?"
    with closing(sqlite3.connect(home.index_file)) as db, db:
        db.execute(f"UPDATE chunks SET line = 3 WHERE id = ({here}) << 20", (b"here.txt",))
    app = drive(home)
    app.search("heron")
    assert app.names == []
    catch_up(home)
    qtbot.waitUntil(lambda: sorted(app.names) == ["away.txt", "here.txt"])
