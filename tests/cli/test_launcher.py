import configparser
import plistlib
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image

from desktop_search.settings import launcher
from desktop_search.settings.file import load, update
from desktop_search.settings.home import Home

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="These entries are for Unix")


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(user := tmp_path / "user"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setattr(launcher, "SYSTEM", "linux")
    return user


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_the_entry_starts_this_installation_on_this_home(cli, tmp_path):
    home = Home.at(tmp_path / "Zoë's 100% home")
    entry, icon = map(Path, cli(home, "launcher", "--json").json["written"])
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(entry, encoding="utf-8")
    assert parser["Desktop Entry"]["Icon"] == icon.stem and b"<svg" in icon.read_bytes()
    command = shlex.split(parser["Desktop Entry"]["Exec"].replace("\\\\", "\\").replace("%%", "%"))
    subprocess.run([*command, "add", tmp_path], env={}, check=True, capture_output=True)
    assert [folder.path for folder in load(home).folders] == [tmp_path.resolve()]


def test_the_mac_bundle_names_its_script_and_a_readable_icon(cli, home, monkeypatch):
    monkeypatch.setattr(launcher, "SYSTEM", "darwin")
    info, icon, script = map(Path, cli(home, "launcher", "--json").json["written"])
    assert plistlib.loads(info.read_bytes())["CFBundleExecutable"] == script.name
    assert subprocess.check_output([script, "--version"]).startswith(b"desktop-search ")
    with Image.open(icon) as picture:
        assert picture.size == (256, 256)


@pytest.mark.parametrize("system", ["linux", "darwin"])
def test_remove_takes_the_start_at_login_with_it(cli, home, user, monkeypatch, system):
    monkeypatch.setattr(launcher, "SYSTEM", system)
    cli(home, "launcher")
    update(home, lambda settings: replace(settings, start_at_login=True))
    launcher.set_start_at_login(True)
    assert sum(b"--background" in file.read_bytes() for file in files_in(user)) == 1
    assert cli(home, "launcher", "--remove").status == 0
    assert not files_in(user) and not load(home).start_at_login
    assert cli(home, "launcher", "--remove").out == "There was no launcher entry.\n"


def test_a_place_that_cannot_be_written_gets_one_line(cli, home, user):
    user.write_text("a file where the folder should be")
    assert "could not be installed" in cli(home, "launcher").refusal(1)
