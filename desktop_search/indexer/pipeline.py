"""The work under one set of settings: scans feed the backlog, and the backlog feeds the workers."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING

import psutil

from desktop_search.analysis.stems import Stems
from desktop_search.common.process import Every
from desktop_search.embedding.model import locate
from desktop_search.indexer.activity import Activity, IdleLane, Phase
from desktop_search.indexer.backlog import Backlog, Priority
from desktop_search.indexer.control import RequestKind
from desktop_search.indexer.crawl import roots
from desktop_search.indexer.crawl.adapting import adapt
from desktop_search.indexer.crawl.scans import Scans, ScanStage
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

if TYPE_CHECKING:
    from desktop_search.indexer.crawl.watcher import Watcher

BATTERY_FILES = 1000
"""On battery, only this many files of a bulk job are read, the most recent first."""
BATTERY_CHECK_SECONDS = 5.0
_SHOWN_SCANS = (ScanStage.ADAPTING, ScanStage.SCANNING)


def fixed_settings(settings: Settings) -> object:
    """The settings whose change needs a new pipeline."""
    names = "folders", "exclude", "languages", "ocr", "ocr_languages", "ocr_photos"
    return attrgetter(*names)(settings)


class Pipeline:
    def __init__(
        self,
        home: Home,
        settings: Settings,
        writer: Writer,
        watcher: "Watcher | None",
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
        self._scans = Scans(self.updater, self._backlog, exclusions, self.roots, watcher, adapting)
        self._dispatcher = Dispatcher(
            self.updater, self._backlog, self._pool, settings, exclusions, self._scans.recheck
        )
        recall_ocr = partial(self._dispatcher.recall, [Priority.OCR])
        self._ocr = OcrQueue(writer, self._backlog, settings, recall_ocr)
        self._embedding = EmbeddingQueue(self.updater, self._pool)
        self._lanes: tuple[IdleLane, ...] = self._ocr, self._embedding
        self._home = home
        self._pause_reason: PauseReason | None = None
        self._on_battery = False
        self._battery_check = Every(BATTERY_CHECK_SECONDS)
        self.phase = Phase.BULK

    def close(self) -> None:
        self._pool.dismiss(*self._pool.workers)

    def progress(self) -> Progress:
        pending = len(self._backlog) - self._ocr.in_backlog
        return Progress(
            self._scans.stage in _SHOWN_SCANS and self.phase is not Phase.PAUSED,
            pending,
            self._dispatcher.done if pending else 0,
            len(self._ocr),
            self._pause_reason,
            (*self._scans.warnings(), *filter(None, [self._embedding.error])),
            self._embedding.pending,
        )

    def is_outdated(self) -> bool:
        """Whether it must be replaced, because the mounts below its folders have changed."""
        return self._scans.volumes_changed()

    def tick(self) -> None:
        """What needs doing a few times a second."""
        self._scans.check_roots()
        self._pool.supervise()
        self._dispatcher.drop_stale_ocr()
        self._backlog.release_throttled()

    def advance(self, request: RequestKind | None) -> Activity:
        """Works for one short turn. A request overrides Pause and the battery."""
        paused = request is RequestKind.FORGET if request else self.settings.paused
        dispatcher, saves = self._dispatcher, self._dispatcher.saves
        dispatcher.collect()
        name = self.settings.meaning_model
        self._embedding.follow(
            locate(name, self._home.data_folder) if self.settings.meaning else None
        )
        self._embedding.collect()
        has_more = self._scans.advance(paused)
        caught_up = self._scans.stage is ScanStage.IDLE and not self._backlog.required_count
        if paused or not self._is_bulk():
            self._ocr.refill(at_once=caught_up and request is RequestKind.CATCH_UP)
        if self.phase in (Phase.BACKGROUND, Phase.AT_REST) and not self._ocr.has_work:
            dispatcher.done = 0
        held = list(Priority) if paused else [] if request else self._held_by_battery()
        reason = PauseReason.USER if paused else PauseReason.ON_BATTERY
        self._pause_reason = reason if held and not request else None
        has_more |= self._dispatch(held, awaited=bool(request))
        was_bulk = self.phase is Phase.BULK
        self.phase = Phase.PAUSED if paused else Phase.ON_BATTERY if held else self._free_phase()
        has_more |= was_bulk and self.phase is not Phase.BULK  # The lanes start after its commit.
        if request is RequestKind.CATCH_UP:
            met = caught_up and self.phase is not Phase.BULK and self._has_caught_up()
        else:
            met = bool(request) and self._scans.stage is not ScanStage.ADAPTING
        return Activity(self.phase, has_more, dispatcher.saves > saves, met)

    def catch_up(self) -> None:
        self._scans.want_everything()
        self._embedding.retry()

    def retry(self, paths: list[str] | None) -> None:
        writer = self.updater.writer
        lookup = writer.lookup
        asked = lookup.files_with_problems() if paths is None else map(lookup.file, paths)
        files = [file for file in asked if file and file.path not in self._backlog.reading]
        for file in files:
            writer.mark_unread(file.id)
        self._ocr.forget_tries()
        self._scans.want(file.path for file in files)

    def _dispatch(self, held: list[Priority], awaited: bool) -> bool:
        """The idle lanes wait whenever OCR is held. They run side by side, so neither starves."""
        has_more, done = False, self._dispatcher.done
        self._dispatcher.recall(held)
        for lane in self._lanes:
            if Priority.OCR in held:
                lane.stop()
            elif self.phase is not Phase.BULK and not self._is_bulk():
                has_more |= lane.dispatch(awaited)
        self._dispatcher.dispatch([priority for priority in Priority if priority not in held])
        has_saves = Priority.SAVED not in held and self._backlog.has(Priority.SAVED)
        return has_more or has_saves or self._dispatcher.done != done

    def _is_bulk(self) -> bool:
        reading = self._backlog.has(Priority.BULK) or self._pool.busy_in(Priority.BULK)
        return bool(reading) or self._scans.stage in _SHOWN_SCANS

    def _has_caught_up(self) -> bool:
        """A file that is saved during a catch-up is not waited for."""
        return self._scans.stage is ScanStage.IDLE and not any(
            lane.has_work for lane in self._lanes
        )

    def _free_phase(self) -> Phase:
        """The phase while nothing is held back. A rate-limited file does not count as work."""
        if self._is_bulk():
            return Phase.BULK
        reading = self._backlog.reading or any(map(self._backlog.has, Priority))
        return Phase.AT_REST if not reading and self._has_caught_up() else Phase.BACKGROUND

    def _held_by_battery(self) -> list[Priority]:
        held = [Priority.OCR] if any(lane.has_work for lane in self._lanes) else []
        if self._dispatcher.done >= BATTERY_FILES and self._backlog.has(Priority.BULK):
            held.append(Priority.BULK)
        if not held or not self.settings.wait_on_battery:
            return []
        if self._battery_check.due():
            battery = psutil.sensors_battery()
            self._on_battery = battery is not None and battery.power_plugged is False
        return held if self._on_battery else []
