"""The indexer's main loop, for as long as one connection to the index lasts."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from desktop_search.common.process import Every, Steps, run_until
from desktop_search.indexer import control
from desktop_search.indexer.activity import Activity, Phase
from desktop_search.indexer.control import Request, RequestKind
from desktop_search.indexer.crawl import roots
from desktop_search.indexer.crawl.adapting import outdate_all
from desktop_search.indexer.logs import log
from desktop_search.indexer.pipeline import Pipeline, fixed_settings
from desktop_search.settings.file import remembered_part
from desktop_search.settings.follower import SettingsFollower
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store import health, history
from desktop_search.store.checking import Damage, check
from desktop_search.store.errors import StoreError
from desktop_search.store.status import Progress
from desktop_search.store.writer import Writer

if TYPE_CHECKING:
    from desktop_search.indexer.crawl.watcher import Watcher

TICK_SECONDS = 0.25
BULK_COMMIT_SECONDS = 0.5
BULK_CHANGES = 50_000
"""Rows written: about as many as 10,000 files take."""
SETTLE_SECONDS = 0.4
"""The wait before settings apply that are blank or may discard text: an editor may be writing."""
_HOUSEKEEPING_SECONDS = 0.02


class IndexDeleted(Exception):
    """The index file has gone, so a new one must be made."""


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
        self._ticks, self._bulk_commits = Every(TICK_SECONDS), Every(BULK_COMMIT_SECONDS)
        self._settling = Every(SETTLE_SECONDS)
        self._unapplied: Settings | None = None
        self._followed = -1

    @property
    def verified(self) -> bool:
        return not self._needs_check and not self._checking

    def run(self, writer: Writer) -> None:
        with ExitStack() as stack:
            if not self._goal:  # A catch-up need not import watchdog.
                from desktop_search.indexer.crawl.watcher import Watcher

                self._watcher = stack.enter_context(closing(Watcher(self._wake.set)))
            stack.callback(self._close_pipeline)
            while not self._stop.is_set():
                self._wake.clear()
                if self._ticks.due():
                    self._tick(writer)
                if self._pipeline:
                    activity = self._turn(self._pipeline)
                else:
                    writer.report(self._with_error(Progress()), writer.state("offline", ()))
                    writer.commit()
                    activity = Activity(Phase.PAUSED)
                if activity.has_more:
                    continue
                wrote_much = writer.changes > BULK_CHANGES
                if self._after_bulk and wrote_much and activity.phase is Phase.AT_REST:
                    self._after_bulk()
                self._sleep(activity.phase)
            if self._pipeline:
                self._commit(self._pipeline)

    def _close_pipeline(self) -> None:
        if self._pipeline:
            self._pipeline.close()

    def _sleep(self, phase: Phase) -> None:
        seconds = self._ticks.seconds_left
        due = self._watcher.due_in() if self._watcher and phase is not Phase.PAUSED else None
        self._wake.wait(seconds if due is None else min(seconds, due))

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
            if request not in self._requests:
                self._accept(request, self._pipeline)
        if self._pipeline.is_outdated():
            self._start_pipeline(self._pipeline.settings, writer)
        self._pipeline.tick()

    def _accept(self, request: Request, pipeline: Pipeline) -> None:
        """A retry or a rebuild is closed once it is recorded. Others wait until they are met."""
        writer = pipeline.updater.writer
        if request.kind is RequestKind.RETRY:
            pipeline.retry(request.paths)
        elif request.kind is RequestKind.REBUILD:
            log.info("Rebuilding the index")
            outdate_all(writer)
            writer.request_scrub()
            self._needs_check = True
        else:
            self._requests.append(request)
            if request.kind is RequestKind.CATCH_UP:
                pipeline.catch_up()
            return
        self._commit(pipeline)
        request.close()
        if request.kind is RequestKind.REBUILD:
            self._start_pipeline(pipeline.settings, writer)

    def _check_index(self) -> None:
        path = self._home.index_file
        if not self._home.lock_file.exists():
            raise StoreError("The folder that holds the index has been deleted.")
        if not path.exists():
            raise IndexDeleted
        self._needs_check |= health.withdraw(path, health.Note.DOUBTED)
        if self._needs_check:
            health.withdraw(path, health.Note.SOUND)

    def _follow_settings(self, writer: Writer) -> None:
        old = self._pipeline
        if self._follower.poll():
            self._unapplied = None if self._follower.error else self._follower.settings
            self._settling.restart()
        if (settings := self._unapplied) is None:
            return
        kept = {str(folder.path) for folder in settings.folders}
        doubtful = old and (self._follower.is_blank or old.settings.exclude != settings.exclude)
        drops_a_folder = not kept.issuperset(roots.remembered(writer))
        if (doubtful or drops_a_folder) and self._settling.seconds_left:
            return
        self._unapplied = None
        writer.set_state("settings", remembered_part(settings))
        if old and fixed_settings(old.settings) == fixed_settings(settings):
            old.settings = settings
        else:
            self._start_pipeline(settings, writer)

    def _start_pipeline(self, settings: Settings, writer: Writer) -> None:
        self._close_pipeline()
        self._pipeline = Pipeline(self._home, settings, writer, self._watcher, self._wake.set)
        self._ticks.expire()

    def _turn(self, pipeline: Pipeline) -> Activity:
        kinds = {self._goal, *(request.kind for request in self._requests)}
        # Forgetting goes first, with reading paused. A catch-up ignores Pause and the battery.
        kind = next((k for k in (RequestKind.FORGET, RequestKind.CATCH_UP) if k in kinds), None)
        activity = pipeline.advance(kind)
        bulk = activity.phase is Phase.BULK
        if activity.stored_a_save or not bulk or not self._bulk_commits.seconds_left:
            self._commit(pipeline)
        end = time.monotonic() + _HOUSEKEEPING_SECONDS
        if not self.verified:
            self._check(pipeline, end)
            return replace(activity, has_more=True)
        met = activity.request_met and not self._unapplied
        if met or activity.phase is not Phase.BULK:
            self._follow_history(pipeline, met)
        if met and kind is self._goal:
            pipeline.close()
        held = activity.phase in (Phase.PAUSED, Phase.ON_BATTERY)
        if run_until(iter(partial(pipeline.updater.maintain, bulk, held, met), False), end):
            return replace(activity, has_more=True)
        if met:
            self._commit(pipeline)
            for request in [request for request in self._requests if request.kind is kind]:
                self._requests.remove(request)
                request.close()
            if kind is self._goal:
                self._stop.set()
        return replace(activity, has_more=activity.has_more or met)

    def _follow_history(self, pipeline: Pipeline, met: bool) -> None:
        """Not while files wait to be read: an index that is being rebuilt lacks them."""
        writer, path = pipeline.updater.writer, self._home.history_file
        is_waiting = self._reported and (self._reported.scanning or self._reported.pending)
        if self._followed != writer.changes and (met or not is_waiting):
            self._followed = writer.changes
            history.follow_index(path, writer.lookup, pipeline.settings.keep_history)

    def _check(self, pipeline: Pipeline, end: float) -> None:
        """Takes some steps of a check of the whole index. After the last, it repairs any damage."""
        writer = pipeline.updater.writer
        if not self._checking:
            self._commit(pipeline)
            self._checking = check(writer.segments, self._damage)
        self._needs_check = False
        if run_until(self._checking, end):
            return
        damage, self._damage, self._checking = self._damage, Damage(), None
        if damage:
            log.error("Damaged: %d texts, %d segments", len(damage.documents), len(damage.segments))
            writer.repair(damage)
            # A new pipeline drops the reads and the merge under way, and scans for unread files.
            self._start_pipeline(pipeline.settings, writer)

    def _commit(self, pipeline: Pipeline) -> None:
        progress = self._with_error(pipeline.progress())
        pipeline.updater.writer.report(progress, pipeline.roots.offline)
        pipeline.updater.commit()
        if self._full and (progress.done or not (progress.pending or progress.scanning)):
            self._full = not health.withdraw(self._home.index_file, health.Note.FULL)
        self._bulk_commits.restart()
        if progress != self._reported:
            self._reported = progress
            self._report(progress)

    def _with_error(self, progress: Progress) -> Progress:
        if error := self._follower.error:
            return replace(progress, warnings=(str(error), *progress.warnings))
        return progress
