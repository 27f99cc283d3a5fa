"""Runs the comparisons with the disk in short turns: those for events first, then scans."""

import os
import time
from collections import Counter, deque
from collections.abc import Iterable, Mapping

from desktop_search.common.files import shown
from desktop_search.common.process import Steps, run_until
from desktop_search.indexer.backlog import Backlog, Priority, Task
from desktop_search.indexer.build.updater import IndexUpdater
from desktop_search.indexer.crawl.reconcile import Reconciler
from desktop_search.indexer.crawl.roots import Roots
from desktop_search.indexer.crawl.schedule import Schedule
from desktop_search.indexer.crawl.watcher import Watcher
from desktop_search.indexer.crawl.watches import Watches
from desktop_search.indexer.logs import log
from desktop_search.settings.exclusions import Exclusions

ROOT_CHECK_SECONDS = 1.0
_OWED_READINGS = 2
_TURN_SECONDS = 0.03
_MAX_WAITING = 100_000  # files; a scan waits for the readers beyond this


def lone_first(paths: Mapping[str, bool]) -> dict[str, bool]:
    """A save that comes with the events of a big copy must not wait behind them."""
    folders = {path: os.path.dirname(path) for path in paths}
    sizes = Counter(folders.values())
    file_to_read = sorted(paths, key=lambda path: (folders[path] in paths, sizes[folders[path]]))
    return {path: paths[path] for path in file_to_read}


class Scans:
    def __init__(
        self,
        updater: IndexUpdater,
        backlog: Backlog,
        exclusions: Exclusions,
        roots: Roots,
        watcher: Watcher | None,
    ) -> None:
        self._backlog = backlog
        self._exclusions = exclusions
        self._roots = roots
        self._watcher = watcher
        self._watches = watcher and Watches(watcher, roots, exclusions)
        self._schedule = Schedule()
        self._reconciler = Reconciler(updater, backlog, exclusions, roots)
        self._forgetting: Steps | None = self._reconciler.forget_outsiders()
        self._hints: deque[Steps] = deque()
        self._scan: Steps | None = None
        self._wanted: dict[str, bool] = {}
        self._again: dict[int, dict[str, bool]] = {}
        self._when_idle: set[str] = set()
        self._owing = False
        self._scan_seconds = 0.0
        self._checked = -ROOT_CHECK_SECONDS
        self.quiet = False
        """The scan under way is routine, and not worth telling the user of."""

    @property
    def forgetting(self) -> bool:
        return self._forgetting is not None

    @property
    def scanning(self) -> bool:
        return bool(self._scan or self._wanted or self._forgetting)

    @property
    def settled(self) -> bool:
        """Nothing is left that a catch-up waits for."""
        return not self.scanning and not any(self._again) and not self._owing

    def warnings(self) -> list[str]:
        warnings = list(self._watcher.unwatched.values()) if self._watcher else []
        if unlisted := self._reconciler.unlisted:
            others = f" and {len(unlisted) - 1:,} more" if len(unlisted) > 1 else ""
            warnings.append(
                f"The folder {shown(min(unlisted))[:300]}{others} could not be listed, so changes"
                " there are not seen. Check the permissions, or add an exclusion."
            )
        return warnings

    def want(self, paths: Iterable[str], quiet: bool = False) -> None:
        if wanted := dict.fromkeys(paths, False):
            self.quiet = quiet and (self.quiet or not self.scanning)
            self._wanted |= wanted

    def want_everything(self) -> None:
        self.check_roots(now=True)
        self.want(self._roots.online)

    def look_again(self, task: Task) -> None:
        """For a file that changed, or went, while it was read."""
        self._again.setdefault(max(0, task.required_reads - 1), {})[task.path] = task.disturbed

    def check_roots(self, now: bool = False) -> None:
        if not now and time.monotonic() - self._checked < ROOT_CHECK_SECONDS:
            return
        self._checked = time.monotonic()
        arrived = self._roots.check()
        if watches := self._watches:
            unlisted, unwatched = self._reconciler.unlisted, watches.watcher.unwatched
            self.want(watches.start(arrived))
            self.want(watches.renew(unlisted, self._backlog.has(Priority.BULK)), quiet=True)
            if self._schedule.take_full_scan():
                watches.watcher.watch(set(unwatched))
                self.want(self._roots.online, quiet=True)
            elif self._schedule.is_partial_scan_due() and not self.scanning:
                remote = [root for root in self._roots.online if self._roots.drives[root].remote]
                self.want([*remote, *unwatched, *unlisted], quiet=True)
        self.want(arrived)

    def advance(self, paused: bool) -> bool:
        """Works for one short turn. Returns whether there is more to do at once."""
        end = time.monotonic() + _TURN_SECONDS
        if self._forgetting:
            if not run_until(self._forgetting, end):
                self._forgetting = None
            return True
        if paused:
            return False
        self._take_hints()
        # The newest first: it is the likeliest to be a save that someone is waiting for.
        while self._hints and not run_until(self._hints[-1], end):
            self._hints.pop()
        self._owing &= bool(self._hints)
        if len(self._backlog) > _MAX_WAITING:
            return bool(self._hints)
        if self._wanted and not self._scan:
            self._scan = self._reconciler.compare(self._wanted, _OWED_READINGS)
            self._wanted, self._scan_seconds = {}, 0.0
        if self._scan:
            began = time.monotonic()
            if not run_until(self._scan, began + _TURN_SECONDS):
                self._scan = None
            self._scan_seconds += time.monotonic() - began
            self._schedule.note_scan(self._scan_seconds)
        return bool(self._hints) or self.scanning

    def _take_hints(self) -> None:
        while self._again:
            required_reads, paths = self._again.popitem()
            self._owing |= bool(required_reads)
            self._hints.append(self._reconciler.compare(paths, required_reads))
        if not self._watcher:
            return
        if self._watcher.take_loss():
            log.info("Events were lost, so every folder is scanned")
            self.want_everything()
        if paths := self._watcher.take():
            markers = self._exclusions.markers
            marked = {os.path.dirname(p) for p in paths if os.path.basename(p) in markers}
            self._when_idle |= marked  # its files may be among those that wait to be read
            paths = lone_first(paths | dict.fromkeys(marked, False))
            self._hints.append(self._reconciler.compare(paths))
        if self._when_idle and not self._backlog:
            self.want(self._when_idle, quiet=True)
            self._when_idle = set()
