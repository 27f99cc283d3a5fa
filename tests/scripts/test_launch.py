"""scripts/run in a copy of the checkout, with stand-ins for pip and the installed program."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")

SCRIPTS = Path(__file__).parents[2] / "scripts"


def write_program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


@pytest.fixture
def checkout(tmp_path):
    root = tmp_path / "my checkout"
    shutil.copytree(SCRIPTS, root / "scripts")
    with (root / "scripts/system_packages.py").open("a") as module:
        module.write("\nmissing_for_window = dict\n")  # A test must not install system packages.
    (root / "pyproject.toml").touch()
    (root / "constraints.txt").touch()
    pip = 'case "$*" in *" install "*) echo "pip ran"; cat; exit "${PIP_STATUS:-0}";; esac'
    write_program(root / ".venv/bin/python", pip)
    write_program(root / ".venv/bin/desktop-search", 'printf "%s\\n" "$PWD" "$@"; cat; exit 7')
    return root


def run(checkout, *arguments, **variables):
    return subprocess.run(
        [checkout / "scripts/run", *arguments],
        cwd=checkout.parent,
        env={**os.environ, "PYTHON": sys.executable, **variables},
        input="typed",
        capture_output=True,
        text=True,
    )


def test_the_set_up_leaves_arguments_streams_and_status_to_the_program(checkout):
    result = run(checkout, "search", "two words", "*")
    assert "pip ran" in result.stderr
    assert result.stdout.splitlines() == [str(checkout.parent), "search", "two words", "*", "typed"]
    assert result.returncode == 7


@pytest.mark.parametrize("changed", ["pyproject.toml", "constraints.txt"])
def test_the_set_up_runs_again_only_after_a_change(checkout, changed):
    run(checkout)
    assert run(checkout).stderr == ""
    (checkout / changed).write_text("# changed")
    assert "pip ran" in run(checkout).stderr


def test_a_failed_set_up_starts_nothing_and_is_tried_again(checkout):
    failed = run(checkout, PIP_STATUS="1")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert "Could not install the libraries" in failed.stderr
    assert "pip ran" in run(checkout).stderr
