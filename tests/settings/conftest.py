import pytest

from desktop_search.settings.home import Home


@pytest.fixture
def home(tmp_path):
    return Home.at(tmp_path / "home")


@pytest.fixture
def user_folder(tmp_path, monkeypatch):
    """The folder that ~ stands for."""
    folder = tmp_path / "ana [work]"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("USERPROFILE", str(folder))
    return folder
