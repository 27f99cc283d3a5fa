"""Keeps a working watch on each online root. A root whose watch was restarted needs a scan."""

import time
from typing import TYPE_CHECKING

from desktop_search.indexer.crawl.roots import Roots
from desktop_search.settings.exclusions import Exclusions

if TYPE_CHECKING:
    from desktop_search.indexer.crawl.watcher import Watcher

_DELAY_PER_SECOND_RENEWING = 30


class Watches:
    def __init__(self, watcher: "Watcher", roots: Roots, exclusions: Exclusions) -> None:
        self.watcher = watcher
        self._roots = roots
        self._exclusions = exclusions
        self._unlisted: set[str] = set()
        self._incomplete: set[str] = set()
        self._renew_at = 0.0

    def watch(self, roots: set[str]) -> set[str]:
        for root in roots:
            if not self._roots.drives[root].unwatchable:
                self.watcher.watch(root)
        return roots

    def start(self, arrived: list[str]) -> set[str]:
        """Watches the roots that came online or whose watch stopped, and returns them."""
        self.watcher.keep_only(self._roots.online)
        self.watcher.note_limits()
        return self.watch({*arrived, *self.watcher.broken()})

    def renew(self, unlisted: set[str], busy: bool) -> set[str]:
        """Watches again, and returns, the roots in which a subfolder may have lost its watch."""
        readable, self._unlisted = self._unlisted - unlisted, set(unlisted)
        moved = self.watcher.take_reshaped(lambda path: not self._exclusions.rule_for(path, True))
        roots = map(self._exclusions.root_of, readable | moved)
        self._incomplete.update(str(root.path) for root in roots if root)
        if not self._incomplete or busy or (began := time.monotonic()) <= self._renew_at:
            return set()
        renewed = self.watch(self._incomplete.intersection(self._roots.online))
        self._incomplete.clear()
        self._renew_at = began + _DELAY_PER_SECOND_RENEWING * (time.monotonic() - began)
        return renewed
