import os

os.environ["QT_QPA_PLATFORM"] = "offscreen"

import pytest

from desktop_search.settings.folders import add_folders
from desktop_search.settings.home import Home
from desktop_search.ui.background import Runner
from desktop_search.ui.settings_holder import SettingsHolder
from desktop_search.ui.style import Look


@pytest.fixture
def home(tmp_path):
    home = Home.at(tmp_path / "home")
    home.create()
    return home


@pytest.fixture
def holder(qapp, home):
    holder = SettingsHolder(home)
    yield holder
    holder.close()


@pytest.fixture
def runner(qapp, home):
    runner = Runner(home.index_file)
    yield runner
    runner.close()


@pytest.fixture(scope="session")
def _look(qapp):
    return Look(qapp)


@pytest.fixture
def look(_look):
    _look.apply("light")
    return _look


@pytest.fixture
def indexed(home, tmp_path):
    """Writes files into a folder, and has the real indexer bring the index up to date."""
    from desktop_search.indexer.service import catch_up

    folder = (tmp_path / "Documents").resolve()

    def index(files):
        folder.mkdir(exist_ok=True)
        for name, content in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        add_folders(home, [folder])
        catch_up(home, lambda progress: None)
        return folder

    return index
