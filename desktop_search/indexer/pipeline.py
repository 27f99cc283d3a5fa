"""The work under one set of settings: scans feed the backlog, and the backlog feeds the workers."""

import time
from collections.abc import Callable
from operator import attrgetter

import psutil

from desktop_search.analysis.stems import Stems
from desktop_search.embedding.model import locate
from desktop_search.indexer.backlog import Backlog, Priority
from desktop_search.indexer.control import RequestKind
from desktop_search.indexer.crawl import roots
from desktop_search.indexer.crawl.adapting import adapt
from desktop_search.indexer.crawl.scans import Scans
from desktop_search.indexer.crawl.watcher import Watcher
from desktop_search.indexer.workers.dispatch import Dispatcher
from desktop_search.indexer.workers.embedding_queue import EmbeddingQueue
from desktop_search.indexer.workers.ocr_queue import OcrQueue
from desktop_search.indexer.workers.pool import WorkerPool
from desktop_search.indexer.writing.updater import IndexUpdater
from desktop_search.settings.exclusions import Exclusions
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store.status import PauseReason, Progress
from desktop_search.store.writer import Writer

BATTERY_FILES = 1000
"""On battery, only this many files of a bulk job are read, the most recent first."""
BATTERY_CHECK_SECONDS = 5.0


def fixed_settings(settings: Settings) -> object:
    """The settings whose change needs a new pipeline."""
    return attrgetter("folders", "exclude", "languages", "ocr", "ocr_languages")(settings)


class Pipeline:
    def __init__(
        self,
        home: Home,
        settings: Settings,
        writer: Writer,
        watcher: Watcher | None,
        wake: Callable[[], None],
    ) -> None:
        self.settings = settings
        paths = [folder.path for folder in settings.folders]
        self.updater = IndexUpdater(writer, paths, Stems(settings.languages))
        writer.drop_unfinished()
        adapting = adapt(self.updater, settings, home)
        exclusions = Exclusions(settings, home)
        self.roots = roots.Roots(writer, map(str, paths))
        self._backlog = Backlog()
        self._pool = WorkerPool(wake)
        self.scans = Scans(self.updater, self._backlog, exclusions, self.roots, watcher, adapting)
        self.dispatcher = Dispatcher(
            self.updater, self._backlog, self._pool, settings, exclusions, self.scans.recheck
        )
        self._ocr = OcrQueue(writer.lookup, self._backlog, settings.ocr)
        self.embedding = EmbeddingQueue(self.updater, wake)
        self._home = home
        self.paused = False
        self._pause_reason: PauseReason | None = None
        self._on_battery = False
        self._battery_check_at = 0.0

    def close(self) -> None:
        self.embedding.stop()
        for worker in list(self._pool.workers):
            self._pool.dismiss(worker)

    @property
    def pending(self) -> int:
        return len(self._backlog) - self._ocr.in_backlog

    @property
    def waiting(self) -> bool:
        """Bulk work is held back, by a pause or by the battery."""
        return self.paused or bool(self._pause_reason)

    @property
    def busy(self) -> bool:
        """More segments are about to arrive."""
        return not self.waiting and (
            self._backlog.has(Priority.BULK)
            or bool(self._pool.busy_in(Priority.BULK))
            or (self.scans.scanning and not self.scans.quiet)
        )

    def has_met(self, kind: RequestKind | None) -> bool:
        if kind is not RequestKind.CATCH_UP:
            return kind is RequestKind.FORGET and not self.scans.adapting
        if self._backlog.required_count or not self.scans.settled:
            return False
        self._ocr.refill(at_once=True)
        return not (len(self._ocr) or self.embedding.has_work)

    def progress(self) -> Progress:
        scanning = self.scans.scanning and not self.scans.quiet and not self.paused
        warnings = (*self.scans.warnings(), *filter(None, [self.embedding.error]))
        done = self.dispatcher.done if self.pending else 0
        return Progress(
            scanning,
            self.pending,
            done,
            len(self._ocr),
            self._pause_reason,
            warnings,
            self.embedding.pending,
        )

    def tick(self) -> None:
        """What needs doing a few times a second."""
        self.scans.check_roots()
        self._pool.supervise()
        self.dispatcher.drop_stale_ocr()
        self._backlog.release_throttled()
        if not self.busy:
            self._ocr.refill()

    def advance(self, kind: RequestKind | None) -> bool:
        """Works for one short turn. Returns whether there is more to do at once."""
        paused = self.paused = kind is RequestKind.FORGET if kind else self.settings.paused
        self.dispatcher.collect()
        name = self.settings.meaning_model
        self.embedding.follow(
            locate(name, self._home.data_folder) if self.settings.meaning else None
        )
        self.embedding.collect()
        more = self.scans.advance(paused)
        if not (self.busy or self._pause_reason or len(self._ocr)):
            self.dispatcher.done = 0
        held = list(Priority) if paused else [] if kind else self._held_by_battery()
        reason = PauseReason.USER if paused else PauseReason.ON_BATTERY
        self._pause_reason = reason if held and not kind else None
        self.dispatcher.recall(held)
        if not self.busy and Priority.OCR not in held:
            self._ocr.offer()
        done = self.dispatcher.done
        self.dispatcher.dispatch([priority for priority in Priority if priority not in held])
        more |= self.dispatcher.done != done
        if Priority.OCR in held:
            self.embedding.stop()
        elif self._is_idle:
            more |= self.embedding.dispatch(awaited=bool(kind))
        return more or (not paused and self._backlog.has(Priority.SAVED))

    @property
    def _is_idle(self) -> bool:
        """No file is being read or waits for it, except one that is rate-limited."""
        reading = self._backlog.reading or any(map(self._backlog.has, Priority))
        return not (self.busy or reading or len(self._ocr))

    @property
    def at_rest(self) -> bool:
        return self._is_idle and self.scans.settled and not self.embedding.has_work

    def retry(self, paths: list[str] | None) -> None:
        writer = self.updater.writer
        lookup = writer.lookup
        asked = lookup.files_with_problems() if paths is None else map(lookup.file, paths)
        files = [file for file in asked if file and file.path not in self._backlog.reading]
        for file in files:
            writer.mark_unread(file.id)
        self._ocr.forget_tries()
        self.scans.want(file.path for file in files)

    def _held_by_battery(self) -> list[Priority]:
        # Embedding waits whenever OCR does.
        held = [Priority.OCR] if len(self._ocr) or self.embedding.has_work else []
        if self.dispatcher.done >= BATTERY_FILES and self._backlog.has(Priority.BULK):
            held.append(Priority.BULK)
        if not held or not self.settings.wait_on_battery:
            return []
        if time.monotonic() > self._battery_check_at:
            self._battery_check_at = time.monotonic() + BATTERY_CHECK_SECONDS
            battery = psutil.sensors_battery()
            self._on_battery = battery is not None and battery.power_plugged is False
        return held if self._on_battery else []
