import configparser
import platform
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

if sys.platform != "win32":
    from desktop_search.common.system.linux import Linux
    from desktop_search.common.system.macos import MacOS

only_unix = pytest.mark.skipif(sys.platform == "win32", reason="These entries are for Unix")


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(user := tmp_path / "user"))
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setenv("APPDATA", str(user / "AppData"))
    return user


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


@only_unix
def test_the_entry_starts_this_installation_on_this_home(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(launcher, "system", Linux())
    home = Home.at(tmp_path / "Zoë's 100% home")
    entry, icon, *_ = map(Path, cli(home, "launcher", "--json").json["written"])
    parser = configparser.ConfigParser(interpolation=None)
    parser.read(entry, encoding="utf-8")
    assert parser["Desktop Entry"]["Icon"] == icon.stem and b"<svg" in icon.read_bytes()
    assert parser["Desktop Entry"].getboolean("StartupNotify")
    command = shlex.split(parser["Desktop Entry"]["Exec"].replace("\\\\", "\\").replace("%%", "%"))
    subprocess.run([*command, "add", tmp_path], env={}, check=True, capture_output=True)
    assert [folder.path for folder in load(home).folders] == [tmp_path.resolve()]


@only_unix
def test_the_mac_bundle_names_its_script_and_a_readable_icon(cli, home, monkeypatch):
    monkeypatch.setattr(launcher, "system", MacOS())
    info, icon, script = map(Path, cli(home, "launcher", "--json").json["written"])
    bundle = plistlib.loads(info.read_bytes())
    assert bundle["CFBundleExecutable"] == script.name
    assert bundle["LSArchitecturePriority"] == [platform.machine()]
    assert subprocess.check_output([script, "--version"]).startswith(b"desktop-search ")
    with Image.open(icon) as picture:
        assert picture.size == (256, 256)


@pytest.mark.skipif(sys.platform != "win32", reason="Only Windows reads a shortcut")
def test_the_shortcut_starts_this_installation_on_this_home(cli, tmp_path):
    import pythoncom
    from win32com.shell import shell

    home = Home.at(tmp_path / "Zoë's home")
    entry, icon = cli(home, "launcher", "--json").json["written"]
    link = pythoncom.CoCreateInstance(
        shell.CLSID_ShellLink, None, pythoncom.CLSCTX_INPROC_SERVER, shell.IID_IShellLink
    )
    link.QueryInterface(pythoncom.IID_IPersistFile).Load(entry)
    subprocess.run(f'"{link.GetPath(0)[0]}" {link.GetArguments()} add "{tmp_path}"', check=True)
    assert [folder.path for folder in load(home).folders] == [tmp_path.resolve()]
    with Image.open(icon) as picture:
        assert picture.size == (256, 256) and link.GetIconLocation()[0] == icon


@pytest.mark.parametrize("as_mac", [False, pytest.param(True, marks=only_unix)])
def test_remove_takes_the_start_at_login_with_it(cli, home, user, monkeypatch, as_mac):
    if as_mac:
        monkeypatch.setattr(launcher, "system", MacOS())
    cli(home, "launcher")
    update(home, lambda settings: replace(settings, start_at_login=True))
    launcher.set_start_at_login(True)
    contents = [file.read_bytes().replace(b"\0", b"") for file in files_in(user)]  # UTF-16 too
    assert sum(b"--background" in content for content in contents) == 1
    assert cli(home, "launcher", "--remove").status == 0
    assert not files_in(user) and not load(home).start_at_login
    assert cli(home, "launcher", "--remove").out == "There was no launcher entry.\n"


def test_a_place_that_cannot_be_written_gets_one_line(cli, home, user):
    user.write_text("a file where the folder should be")
    assert "could not be installed" in cli(home, "launcher").refusal(1)
