import os
import stat

import pytest

from desktop_search.settings.home import Home

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")


def test_the_variable_puts_everything_in_one_folder(user_folder, monkeypatch):
    monkeypatch.setenv("DESKTOP_SEARCH_HOME", "~/search")
    home = Home.locate()
    files = {home.settings_file, home.index_file, home.marks_file, home.history_file}
    files |= {home.window_file, home.lock_file, home.log_folder}
    assert len(files) == 7
    assert {file.parent for file in files} == {user_folder / "search"}


def test_without_it_each_folder_is_the_programs_own(monkeypatch):
    monkeypatch.setenv("DESKTOP_SEARCH_HOME", "")
    assert all("desktop-search" in folder.parts for folder in Home.locate().folders)


@posix_only
def test_folders_are_real_paths(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    assert Home.at(tmp_path / "link") == Home.at(tmp_path / "real")


@posix_only
def test_folders_become_owner_only(home):
    home.data_folder.mkdir(mode=0o755)
    home.create()
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in home.folders} == {0o700}


@posix_only
def test_a_folder_that_all_users_share_stays_shared(home):
    home.data_folder.mkdir()
    home.data_folder.chmod(0o1777)
    home.create()
    assert stat.S_IMODE(home.data_folder.stat().st_mode) == 0o1777
