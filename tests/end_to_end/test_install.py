"""Installed from a wheel or a git URL, the program is whole and works away from the checkout."""

import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PLACES = {"desktop_search": "desktop_search", "resources": "desktop_search/resources"}


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A copy, so that no earlier build can hide a missing file."""
    copy = tmp_path_factory.mktemp("source")
    for folder in PLACES:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / file, copy)
    return copy


@pytest.fixture(scope="module")
def wheel(source):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", cwd=source)
    (path,) = (source / "dist").glob("*.whl")
    return path


@pytest.fixture(scope="module")
def git_url(source):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
    for step in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "All"]):
        run("git", *step, cwd=source)
    return f"git+{source.as_uri()}"


def test_the_wheel_holds_every_module_and_resource_and_nothing_else(source, wheel):
    expected = {
        f"{place}/{path.relative_to(source / folder).as_posix()}"
        for folder, place in PLACES.items()
        for path in (source / folder).rglob("*")
        if path.is_file() and not path.name.startswith(".")
    }
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize("origin", ["wheel", "git_url"])
def test_an_installation_runs_with_its_icons_and_sample(origin, request, program, tmp_path):
    """The new environment borrows this one's libraries, so that nothing is downloaded."""
    venv.create(place := tmp_path / "venv", symlinks=sys.platform != "win32")
    paths = sysconfig.get_paths("venv", {"base": place, "platbase": place})
    scripts, site = Path(paths["scripts"]), Path(paths["purelib"])
    borrowed = Path(sysconfig.get_path("purelib"))
    pywin32 = [borrowed / folder for folder in ("win32", "win32/lib")]
    (site / "libraries.pth").write_text("\n".join(map(str, [borrowed, *pywin32])))
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--no-compile")
    pip = (scripts / "python", "-m", "pip", "--disable-pip-version-check")
    run(*pip, "install", "--ignore-installed", *offline, request.getfixturevalue(origin), cwd=place)

    program.command = [scripts / "desktop-search"]
    sample = site / "desktop_search/resources/sample"
    assert program.run("add", sample).returncode == 0
    window, ask = program.start("--query", "boiler"), program.asker()
    program.wait_until(lambda: window.poll() is not None or len(ask("boiler")) > 2)
    assert window.poll() is None, window.stderr.read()
    window.terminate()
    errors = window.communicate(timeout=30)[1]
    assert "desktop-search:" not in errors and "svg" not in errors
    if sys.platform == "linux":
        program.env["XDG_DATA_HOME"] = str(tmp_path / "share")
        entry, icon, *_ = map(Path, program.json("launcher")["written"])
        assert str(scripts) in entry.read_text() and b"<svg" in icon.read_bytes()
