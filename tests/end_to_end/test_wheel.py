"""The wheel holds the whole program, and works away from the checkout."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PLACES = {"desktop_search": "desktop_search", "resources": "desktop_search/resources"}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built in a copy, so that no earlier build can hide a missing file."""
    copy = tmp_path_factory.mktemp("source")
    for folder in PLACES:
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, copy)
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation"]
    built = subprocess.run(command, cwd=copy, capture_output=True, text=True)
    assert built.returncode == 0, built.stdout + built.stderr
    (path,) = (copy / "dist").glob("*.whl")
    with zipfile.ZipFile(path) as archive:
        yield archive


def test_it_holds_every_module_and_resource_and_nothing_else(wheel):
    expected = {
        f"{place}/{path.relative_to(ROOT / folder).as_posix()}"
        for folder, place in PLACES.items()
        for path in (ROOT / folder).rglob("*")
        if path.is_file() and "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected


def test_the_unpacked_wheel_finds_its_icons_and_sample(wheel, tmp_path):
    wheel.extractall(tmp_path)
    code = "from importlib.resources import files; print(files('desktop_search.resources'))"
    # -S leaves out site-packages, where the checkout itself is installed.
    found = subprocess.check_output([sys.executable, "-S", "-c", code], cwd=tmp_path, text=True)
    resources = Path(found.strip())
    assert resources.is_relative_to(tmp_path)
    for ending in ("svg", "png"):
        assert (resources / f"icons/desktop-search.{ending}").stat().st_size > 0
    assert len(list((resources / "sample").glob("*/*"))) >= 36
