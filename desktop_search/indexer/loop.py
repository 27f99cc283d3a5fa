"""The indexer's main loop, for as long as one connection to the index lasts."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial

from desktop_search.common.process import Steps, run_until
from desktop_search.indexer import control
from desktop_search.indexer.control import Request, RequestKind
from desktop_search.indexer.crawl import roots
from desktop_search.indexer.crawl.watcher import Watcher
from desktop_search.indexer.logs import log
from desktop_search.indexer.pipeline import Pipeline, fixed_settings
from desktop_search.indexer.settings_watch import SettingsFollower
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store import health
from desktop_search.store.checking import Damage
from desktop_search.store.errors import StoreError
from desktop_search.store.status import Progress
from desktop_search.store.writer import Writer

TICK_SECONDS = 0.25
BULK_COMMIT_SECONDS = 0.5
BULK_CHANGES = 50_000
"""Rows written: about as many as 10,000 files take."""
_HOUSEKEEPING_SECONDS = 0.02


class RebuildWanted(Exception):
    """Its arguments are the requests to close once the old index is gone."""


class Loop:
    """Ends once its goal is met. With no goal, it watches the disk until it is stopped."""

    def __init__(
        self,
        home: Home,
        goal: RequestKind | None,
        stop: threading.Event,
        report: Callable[[Progress], None],
        after_bulk: Callable[[], None] | None,
    ) -> None:
        self._after_bulk = after_bulk
        self._home = home
        self._goal = goal
        self._stop = stop
        self._report = report
        self._wake = threading.Event()
        self._follower = SettingsFollower(home)
        self._watcher: Watcher | None = None
        self._pipeline: Pipeline | None = None
        self._requests: list[Request] = []
        self._reported: Progress | None = None
        self._needs_check = home.index_file.exists() and not health.is_as_left(home.index_file)
        self._full = health.has(home.index_file, health.Note.FULL)
        self._checking: Steps | None = None
        self._damage = Damage()
        self._tick_at = self._commit_at = 0.0

    @property
    def verified(self) -> bool:
        return not self._needs_check and not self._checking

    def run(self, writer: Writer) -> None:
        with ExitStack() as stack:
            if not self._goal:
                self._watcher = stack.enter_context(closing(Watcher(self._wake.set)))
            stack.callback(self._close_pipeline)
            while not self._stop.is_set():
                self._wake.clear()
                if time.monotonic() >= self._tick_at:
                    self._tick(writer)
                    self._tick_at = time.monotonic() + TICK_SECONDS
                if not self._pipeline:
                    writer.report(self._with_error(Progress()), writer.state("offline", ()))
                    writer.commit()
                elif self._turn(self._pipeline):
                    continue
                elif self._after_bulk and writer.changes > BULK_CHANGES and self._pipeline.at_rest:
                    self._after_bulk()
                self._sleep()
            if self._pipeline:
                self._commit(self._pipeline)

    def _close_pipeline(self) -> None:
        if self._pipeline:
            self._pipeline.close()

    def _sleep(self) -> None:
        seconds = self._tick_at - time.monotonic()
        paused = self._pipeline is None or self._pipeline.paused
        if self._watcher and not paused and (due := self._watcher.due_in()) is not None:
            seconds = min(seconds, due)
        self._wake.wait(seconds)

    def _tick(self, writer: Writer) -> None:
        # Read requests before settings, so that each is served with the settings saved before it.
        waiting = control.waiting(self._home)
        self._check_index()
        self._follow_settings(writer)
        if self._follower.error and self._goal:
            raise self._follower.error
        if not self._pipeline:
            return
        self._requests = [request for request in self._requests if request in waiting]
        for request in waiting:
            if request.kind is RequestKind.REBUILD:
                raise RebuildWanted(request)
            if request.kind is RequestKind.RETRY:
                self._pipeline.retry(request.paths)
                self._commit(self._pipeline)
                request.close()
            elif request not in self._requests:
                self._requests.append(request)
                if request.kind is RequestKind.CATCH_UP:
                    self._pipeline.scans.want_everything()
                    self._pipeline.embedding.retry()
        self._pipeline.tick()

    def _check_index(self) -> None:
        path = self._home.index_file
        if not self._home.lock_file.exists():
            raise StoreError("The folder that holds the index has been deleted.")
        if not path.exists():
            raise RebuildWanted
        self._needs_check |= health.withdraw(path, health.Note.DOUBTED)
        if self._needs_check:
            health.withdraw(path, health.Note.SOUND)

    def _follow_settings(self, writer: Writer) -> None:
        old = self._pipeline
        indexed = old.roots if old else roots.remembered(writer)
        if (settings := self._follower.poll(indexed)) is None:
            return
        if old and fixed_settings(old.settings) == fixed_settings(settings):
            old.settings = settings
            return
        self._start_pipeline(settings, writer)

    def _start_pipeline(self, settings: Settings, writer: Writer) -> None:
        self._close_pipeline()
        self._pipeline = Pipeline(self._home, settings, writer, self._watcher, self._wake.set)

    def _turn(self, pipeline: Pipeline) -> bool:
        """Returns whether there is more to do at once."""
        kinds = {self._goal, *(request.kind for request in self._requests)}
        # Forgetting goes first, with reading paused. A catch-up ignores Pause and the battery.
        kind = next((k for k in (RequestKind.FORGET, RequestKind.CATCH_UP) if k in kinds), None)
        more = pipeline.advance(kind)
        busy = pipeline.busy
        if pipeline.dispatcher.commit_now or not busy or time.monotonic() >= self._commit_at:
            self._commit(pipeline)
        end = time.monotonic() + _HOUSEKEEPING_SECONDS
        if not self.verified:
            self._check(pipeline, end)
            return True
        met = not busy and not self._follower.settling and pipeline.has_met(kind)
        if met and kind is self._goal:
            pipeline.close()
        maintain = partial(pipeline.updater.maintain, busy, pipeline.waiting, awaited=met)
        if run_until(iter(maintain, False), end):
            return True
        if met:
            self._commit(pipeline)
            for request in [request for request in self._requests if request.kind is kind]:
                self._requests.remove(request)
                request.close()
            if kind is self._goal:
                self._stop.set()
        return more or met

    def _check(self, pipeline: Pipeline, end: float) -> None:
        """Takes some steps of a check of the whole index. After the last, it repairs any damage."""
        writer = pipeline.updater.writer
        if not self._checking:
            self._commit(pipeline)
            self._checking = writer.check(self._damage)
        self._needs_check = False
        if run_until(self._checking, end):
            return
        damage, self._damage, self._checking = self._damage, Damage(), None
        if damage:
            log.error("Damaged: %d texts, %d segments", len(damage.documents), len(damage.segments))
            writer.repair(damage)
            # A new pipeline drops the reads and the merge under way, and scans for unread files.
            self._start_pipeline(pipeline.settings, writer)
            self._tick_at = 0.0

    def _commit(self, pipeline: Pipeline) -> None:
        progress = self._with_error(pipeline.progress())
        pipeline.updater.writer.report(progress, pipeline.roots.offline)
        pipeline.updater.commit()
        if self._full and (progress.done or not (progress.pending or progress.scanning)):
            self._full = not health.withdraw(self._home.index_file, health.Note.FULL)
        pipeline.dispatcher.commit_now = False
        self._commit_at = time.monotonic() + BULK_COMMIT_SECONDS
        if progress != self._reported:
            self._reported = progress
            self._report(progress)

    def _with_error(self, progress: Progress) -> Progress:
        if error := self._follower.error:
            return replace(progress, warnings=(str(error), *progress.warnings))
        return progress
