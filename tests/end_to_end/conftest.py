import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

PATIENCE_SECONDS = 30


class Program:
    """The real command, in processes of its own, on a home of its own."""

    def __init__(self, home, stack):
        self.command = [sys.executable, "-m", "desktop_search"]
        self.home = home
        self.env = os.environ | {"DESKTOP_SEARCH_HOME": str(home), "QT_QPA_PLATFORM": "offscreen"}
        self.env.pop("PYTHONUNBUFFERED", None)
        self._stack = stack

    def start(self, *words, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command, place = [*self.command, *words], self.home.parent
        process = subprocess.Popen(
            command, cwd=place, env=self.env, encoding="utf-8", **pipes | options
        )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def run(self, *words, **options):
        process = self.start(*words, **options)
        out, err = process.communicate(timeout=PATIENCE_SECONDS)
        return subprocess.CompletedProcess(words, process.returncode, out, err)

    def json(self, *words):
        ran = self.run(*words, "--json")
        assert ran.returncode == 0, ran.stderr
        return json.loads(ran.stdout)

    def asker(self):
        """A function that puts a query to one `search -`, and gives the names that it finds."""
        process = self.start("search", "-", "--json")

        def ask(query):
            print(query, file=process.stdin, flush=True)
            results = json.loads(process.stdout.readline())["results"]
            return [os.path.basename(result["path"]) for result in results]

        return ask

    @staticmethod
    def wait_until(condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)


@pytest.fixture
def program(tmp_path):
    with ExitStack() as stack:
        yield Program(tmp_path / "home", stack)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path.resolve() / "Notes").mkdir()
    (folder / "boiler.txt").write_text("The boiler’s warranty, in the café", encoding="utf-8")
    return folder
