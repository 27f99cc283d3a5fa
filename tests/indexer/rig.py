"""A folder, a home, and the real indexer: in a thread, so that its waits can be shortened."""

import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress
from dataclasses import replace

import psutil

from desktop_search.indexer import service
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.index import Index
from desktop_search.search.request import Page, Query
from desktop_search.settings.file import update
from desktop_search.settings.home import Home
from desktop_search.settings.values import Folder
from desktop_search.store.errors import StoreError

PATIENCE = 15


def until(condition):
    """Waits for a true value, and returns it."""
    deadline = time.monotonic() + PATIENCE
    while True:
        with suppress(StoreError):
            if value := condition():
                return value
        assert time.monotonic() < deadline, "It did not come about."
        time.sleep(0.01)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def mail(subject, body):
    return f"From a@b.example Mon Jan  1 10:00:00 2024\nSubject: {subject}\n\n{body}\n\n"


class Rig(ExitStack):
    def __init__(self, place):
        super().__init__()
        self.place, self.root, self.home = place, place / "Documents", Home.at(place / "home")
        self.root.mkdir()
        self.configure(folders=(Folder(self.root),), languages=("english",))
        self.opened = self.enter_context(Index(self.home.index_file))

    def configure(self, **changes):
        self.settings = update(self.home, lambda settings: replace(settings, **changes))

    def write(self, files, folder=None):
        for name, content in files.items():
            path = (folder or self.root) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

    def catch_up(self):
        service.catch_up(self.home)

    def watch(self, wait=True):
        """Returns once the first scan is over, so that only an event shows a later change."""
        stop, settled = threading.Event(), threading.Event()

        def report(progress):
            if not progress.scanning and not progress.pending:
                settled.set()

        thread = threading.Thread(target=service.watch, args=[self.home, stop, True, report])
        thread.start()
        self.callback(thread.join)
        self.callback(stop.set)
        assert not wait or settled.wait(PATIENCE)

    def command(self, *arguments, before=(), **options):
        """The real command, in a process of its own."""
        process = subprocess.Popen(
            [*before, sys.executable, "-m", "desktop_search", *arguments],
            env=os.environ | {"DESKTOP_SEARCH_HOME": str(self.home.data_folder)},
            **{"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options,
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def results(self, text):
        page = Page(Parameters(), limit=10_000)
        return self.opened.search(Query(text, literal=True), page, self.settings).results

    def names(self, text=""):
        """Sorted paths within the folder, with a member after a "!"."""
        addresses = [result.document.address for result in self.results(text)]
        return sorted(
            os.path.relpath(a.path, self.root).replace(os.sep, "/")
            + (f"!{a.member}" if a.member else "")
            for a in addresses
        )

    def finds(self, text, *names):
        with suppress(AssertionError):
            until(lambda: self.names(text) == sorted(names))
        assert self.names(text) == sorted(names)

    def problems(self):
        return {problem.path.name: problem.reason for problem in self.opened.problems()}

    @property
    def progress(self):
        return self.opened.index_state().progress

    def stored_bytes(self):
        """Read by another process: closing these files would end this one's locks on them."""
        script = "import sys; [sys.stdout.buffer.write(open(p, 'rb').read()) for p in sys.argv[1:]]"
        paths = self.home.data_folder.glob("index.*")
        return subprocess.check_output([sys.executable, "-S", "-c", script, *paths])
