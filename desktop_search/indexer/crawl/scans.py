"""Runs the comparisons with the disk in short turns: those for events first, then scans."""

import os
import time
from collections import Counter, deque
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import TYPE_CHECKING

from desktop_search.common.files import shown
from desktop_search.common.process import Every, Steps, run_until
from desktop_search.indexer.backlog import Backlog, Priority, Task
from desktop_search.indexer.crawl.reconcile import Reconciler
from desktop_search.indexer.crawl.roots import Roots, drive_of
from desktop_search.indexer.crawl.schedule import Schedule
from desktop_search.indexer.crawl.watches import Watches
from desktop_search.indexer.logs import log
from desktop_search.indexer.writing.updater import IndexUpdater
from desktop_search.settings import volumes
from desktop_search.settings.exclusions import Exclusions

if TYPE_CHECKING:
    from desktop_search.indexer.crawl.watcher import Watcher

ROOT_CHECK_SECONDS = 1.0
_REQUIRED_READS = 2
_TURN_SECONDS = 0.03
_MAX_WAITING = 100_000  # files; above this, scanning waits for the workers


class ScanStage(Enum):
    ADAPTING = auto()
    """The index is being adapted to new settings or readers. No scan starts before that ends."""
    SCANNING = auto()
    ROUTINE = auto()
    """A periodic scan, or a second look at a file. The user is not told of it."""
    IDLE = auto()


def lone_first(paths: Mapping[str, bool]) -> dict[str, bool]:
    """Puts paths from folders with few events first, so a save does not wait behind a copy."""
    folders = {path: os.path.dirname(path) for path in paths}
    sizes = Counter(folders.values())
    ordered = sorted(paths, key=lambda path: (folders[path] in paths, sizes[folders[path]]))
    return {path: paths[path] for path in ordered}


class Scans:
    def __init__(
        self,
        updater: IndexUpdater,
        backlog: Backlog,
        exclusions: Exclusions,
        roots: Roots,
        watcher: "Watcher | None",
        adapting: Steps,
    ) -> None:
        self._backlog = backlog
        self._exclusions = exclusions
        self._roots = roots
        self._watches = watcher and Watches(watcher, roots, exclusions)
        self._schedule = Schedule()
        self._reconciler = Reconciler(updater, backlog, exclusions, roots)
        self._adapting: Steps | None = adapting
        self._hints: deque[Steps] = deque()
        self._scan: Steps | None = None
        self._wanted: dict[str, bool] = {}
        self._rechecks: dict[int, dict[str, bool]] = {}
        self._when_idle: set[str] = set()
        self._required_hints = False
        self._scan_seconds = 0.0
        self._root_check, self._mount_check = Every(ROOT_CHECK_SECONDS), Every(ROOT_CHECK_SECONDS)
        self._routine = False
        self._volumes = self._volumes_below(exclusions.mounts)
        self._remote = [path for path in self._volumes if drive_of(path).remote]

    @property
    def stage(self) -> ScanStage:
        if self._adapting:
            return ScanStage.ADAPTING
        if self._scan or self._wanted:
            return ScanStage.ROUTINE if self._routine else ScanStage.SCANNING
        return ScanStage.ROUTINE if any(self._rechecks) or self._required_hints else ScanStage.IDLE

    def volumes_changed(self) -> bool:
        """Whether one was mounted or unmounted below a root. That raises no event."""
        due = self._mount_check.due() or self.stage is not ScanStage.IDLE
        return due and self._volumes_below(volumes.mounted()) != self._volumes

    def _volumes_below(self, mounts: dict[str, volumes.Volume]) -> dict[str, volumes.Volume]:
        rules = self._exclusions
        return {
            path: volume
            for path, volume in mounts.items()
            if rules.root_of(folder := os.path.dirname(path)) and not rules.rule_for(folder, True)
        }

    def warnings(self) -> list[str]:
        warnings = list(self._watches.watcher.unwatched.values()) if self._watches else []
        for root, advice in self._roots.denied.items():
            warnings.append(f"The system denies access to {shown(root)}.{advice}")
        if unlisted := self._reconciler.unlisted:
            advice = self._reconciler.advice or " Check the permissions, or add an exclusion."
            others = f" and {len(unlisted) - 1:,} more" if len(unlisted) > 1 else ""
            warnings.append(
                f"The folder {shown(min(unlisted))[:300]}{others} could not be listed, so changes"
                f" there are not seen.{advice}"
            )
        return warnings

    def want(self, paths: Iterable[str], routine: bool = False) -> None:
        if wanted := dict.fromkeys(paths, False):
            self._routine = routine and self.stage in (ScanStage.ROUTINE, ScanStage.IDLE)
            self._wanted |= wanted

    def want_everything(self) -> None:
        self.check_roots(now=True)
        self.want(self._roots.online)

    def recheck(self, task: Task) -> None:
        """Compares again a file that changed or vanished while it was read."""
        self._rechecks.setdefault(max(0, task.required_reads - 1), {})[task.path] = task.disturbed

    def check_roots(self, now: bool = False) -> None:
        if not (self._root_check.due() or now):
            return
        arrived = self._roots.check()
        if watches := self._watches:
            unlisted, unwatched = self._reconciler.unlisted, watches.watcher.unwatched
            self.want(watches.start(arrived))
            self.want(watches.renew(unlisted, self._backlog.has(Priority.BULK)), routine=True)
            if self._schedule.take_full_scan():
                watches.watch(set(unwatched))
                self.want(self._roots.online, routine=True)
            elif self._schedule.is_partial_scan_due() and self.stage is ScanStage.IDLE:
                drives = ((root, self._roots.drives[root]) for root in self._roots.online)
                silent = [root for root, drive in drives if drive.remote or drive.unwatchable]
                self.want([*silent, *self._remote, *unwatched, *unlisted], routine=True)
        self.want(arrived)

    def advance(self, paused: bool) -> bool:
        """Works for one short turn. Returns whether there is more to do at once."""
        end = time.monotonic() + _TURN_SECONDS
        if self._adapting:
            if not run_until(self._adapting, end):
                self._adapting = None
            return True
        if paused:
            return False
        self._take_hints()
        # The newest first: it is the likeliest to be a save that someone is waiting for.
        while self._hints and not run_until(self._hints[-1], end):
            self._hints.pop()
        self._required_hints &= bool(self._hints)
        if len(self._backlog) > _MAX_WAITING:
            return bool(self._hints)
        if self._wanted and not self._scan:
            self._scan = self._reconciler.compare(self._wanted, _REQUIRED_READS)
            self._wanted, self._scan_seconds = {}, 0.0
        if self._scan:
            began = time.monotonic()
            if not run_until(self._scan, began + _TURN_SECONDS):
                self._scan = None
            self._scan_seconds += time.monotonic() - began
            self._schedule.note_scan(self._scan_seconds)
        return bool(self._hints or self._scan or self._wanted)

    def _take_hints(self) -> None:
        while self._rechecks:
            required_reads, paths = self._rechecks.popitem()
            self._required_hints |= bool(required_reads)
            self._hints.append(self._reconciler.compare(paths, required_reads))
        if not self._watches:
            return
        if self._watches.watcher.take_loss():
            log.info("Events were lost, so every folder is scanned")
            self.want_everything()
        if paths := self._watches.watcher.take():
            markers = self._exclusions.markers
            marked = {os.path.dirname(p) for p in paths if os.path.basename(p) in markers}
            self._when_idle |= marked  # its files may be among those that wait to be read
            paths = lone_first(paths | dict.fromkeys(marked, False))
            self._hints.append(self._reconciler.compare(paths))
        if self._when_idle and not self._backlog:
            self.want(self._when_idle, routine=True)
            self._when_idle = set()
