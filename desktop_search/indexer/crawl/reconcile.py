"""Compares the disk with the index. Events, start-up and periodic scans all come here."""

import os
import stat
import sys
from collections.abc import Generator, Iterator, Mapping, Sequence
from functools import cache

from desktop_search.common.documents import Document, Reason, kind_by_name
from desktop_search.common.process import Steps
from desktop_search.common.system.current import system
from desktop_search.extraction.revisions import REVISION
from desktop_search.indexer.backlog import Backlog
from desktop_search.indexer.crawl.changes import ChangeClassifier, ChangedFile
from desktop_search.indexer.crawl.roots import Roots, is_under, parents
from desktop_search.indexer.disk import PathChecker, file_status, stamp_from, status_of
from desktop_search.indexer.writing.batches import FileReading, build_batch
from desktop_search.indexer.writing.updater import IndexUpdater
from desktop_search.settings.exclusions import Exclusions
from desktop_search.store.records import FileState, Stamp

_STEP = 500  # entries between pauses
_NO_STAMP = Stamp(0, 0, 0)
_ENCODING = sys.getfilesystemencoding(), sys.getfilesystemencodeerrors()


def _outermost(folders: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Of folders with their roots, those that the scan of no other one covers."""
    for folder, root in folders.items():
        if not any(parent in folders for parent in parents(folder, root)):
            yield folder, root


class Reconciler:
    def __init__(
        self, updater: IndexUpdater, backlog: Backlog, exclusions: Exclusions, roots: Roots
    ) -> None:
        self._updater = updater
        self._lookup = updater.writer.lookup
        self._backlog = backlog
        self._exclusions = exclusions
        self._roots = roots
        self._classifier = ChangeClassifier(updater, backlog, exclusions)
        self.unlisted: set[str] = set()
        """Folders that could not be listed. What the index has of them is kept."""
        self.advice = ""
        """What to do, if a setting of the system is why the last of those could not be listed."""

    def compare(self, paths: Mapping[str, bool], required_reads: int = 0) -> Steps:
        """Takes files and folders, each with whether it is known to have been written to."""
        inodes: set[int] = set()
        yield from self._compare(paths, required_reads, inodes)
        # A write through one hard link raises no event for the others.
        links = (
            file.path for inode in inodes - {0} for file in self._lookup.files_with_inode(inode)
        )
        if others := {path: False for path in links if path not in paths}:
            yield from self._compare(others, required_reads, set())

    def _compare(self, paths: Mapping[str, bool], required_reads: int, inodes: set[int]) -> Steps:
        """Collects the `inodes` that may have other names.

        Removals come last, because a file that seems gone may turn up under another name.
        """
        checker = PathChecker()
        is_excluded = cache(lambda folder: self._exclusions.rule_for(folder, True))
        changes: list[ChangedFile] = []
        folders: dict[str, str] = {}
        gone: list[str] = []
        for number, (path, written) in enumerate(paths.items(), 1):
            if number % _STEP == 0:
                yield from self._classifier.classify(changes, required_reads)
                changes, checker = [], PathChecker()
                is_excluded.cache_clear()
                yield True
            if (root := self._online_root(path)) is None:
                self.unlisted.discard(path)
                continue
            if written:
                inodes.update(self._inodes_at(path))
            if path != root and is_excluded(os.path.dirname(path)):
                continue  # the event for the excluded folder removed its files
            try:
                status = os.stat(system.native(path)) if path == root else status_of(path)
            except OSError:
                self.unlisted.add(os.path.dirname(path) if path != root else path)
                continue
            mode = status.st_mode if status else 0
            included = path == root or (
                checker.is_canonical(path, root)
                and not self._exclusions.rule_for(path, stat.S_ISDIR(mode))
            )
            if status and included and stat.S_ISREG(mode):
                ctime_ns = status.st_ctime_ns if self._roots.drives[root].keeps_inodes else 0
                changes.append(ChangedFile(path, stamp_from(status), ctime_ns, written))
                if status.st_nlink > 1:
                    inodes.add(changes[-1].stamp.inode)
            else:
                gone.append(path)
            if included and stat.S_ISDIR(mode):
                folders[path] = root
                if not required_reads and path != root:
                    self._classifier.note_arrival(path)
            else:
                self.unlisted.discard(path)
                gone += self._files_below(path, root, set())
        yield from self._classifier.classify(changes, required_reads)
        for folder, root in _outermost(folders):
            yield from self._scan(folder, root, gone, inodes, required_reads)
        yield from self._remove(gone)

    def _inodes_at(self, path: str) -> Iterator[int]:
        """Of a written file, which may be excluded, or gone by now."""
        if file := self._lookup.file(path):
            yield file.stamp.inode
        if (status := file_status(path)) and status.st_nlink > 1:
            yield stamp_from(status).inode

    def _online_root(self, path: str) -> str | None:
        folder = self._exclusions.root_of(path)
        return root if folder and (root := str(folder.path)) in self._roots.online else None

    def _scan(
        self, top: str, root: str, gone: list[str], inodes: set[int], required_reads: int
    ) -> Steps:
        seen: set[str] = set()
        failed, partly_listed, to_visit = [], [], [top]
        while to_visit:
            folder = to_visit.pop()
            try:
                if not (
                    yield from self._list(folder, root, to_visit, gone, inodes, required_reads)
                ):
                    partly_listed.append(folder)
                seen.add(folder)
            except (FileNotFoundError, NotADirectoryError):
                pass
            except OSError as error:
                failed.append(folder)
                self.advice = system.denial_advice(error)
            yield True
        self.unlisted = {f for f in self.unlisted if not is_under(f, top)}.union(
            failed, partly_listed
        )
        gone += self._files_below(top, root, seen, failed)

    def _list(
        self,
        folder: str,
        root: str,
        to_visit: list[str],
        gone: list[str],
        inodes: set[int],
        required_reads: int,
    ) -> Generator[bool, None, bool]:
        """Returns whether every indexed file in the folder could be compared."""
        known = self._lookup.stamps_in(folder, REVISION)
        rule_for = self._exclusions.rule_for_entry
        changes: list[ChangedFile] = []
        keeps_inodes = self._roots.drives[root].keeps_inodes
        unexamined: dict[str, OSError] = {}
        prefix = os.path.join(folder, "")
        with os.scandir(system.native(folder)) as entries:
            for number, entry in enumerate(entries, 1):
                if number % _STEP == 0:
                    yield from self._classifier.classify(changes, required_reads)
                    changes = []
                    yield True
                name = entry.name
                path = prefix + name
                try:
                    if not entry.is_file(follow_symlinks=False):
                        # An added folder has its own scan.
                        inside = system.is_folder(entry) and path not in self._roots
                        if inside and not rule_for(root, path, name, True):
                            to_visit.append(path)
                        continue
                    if rule_for(root, path, name, False):
                        continue
                    status = entry.stat(follow_symlinks=False)
                    old = known.get(key := name.encode(*_ENCODING))
                    inode = status.st_ino if keeps_inodes and status.st_ino else old and old[2]
                    ctime_ns = status.st_ctime_ns if keeps_inodes else 0
                    now = status.st_size, status.st_mtime_ns, inode, ctime_ns or (old and old[3])
                    if old != now:
                        stamp = stamp_from(status, entry.inode())
                        changes.append(ChangedFile(path, stamp, ctime_ns, False, old is None))
                        if status.st_nlink > 1:
                            inodes.add(stamp.inode)
                    known.pop(key, None)
                except OSError as error:
                    unexamined[name] = error
        yield from self._classifier.classify(changes, required_reads)
        complete = self._note_unexamined(folder, root, unexamined, known)
        gone += (prefix + os.fsdecode(name) for name in known)
        return complete

    def _note_unexamined(
        self,
        folder: str,
        root: str,
        unexamined: dict[str, OSError],
        known: dict[bytes, tuple[int, int, int, int]],
    ) -> bool:
        """Takes them out of `known`, so that they stay. Returns whether none was indexed before."""
        complete, prefix = True, os.path.join(folder, "")
        # Most entries that cannot be examined have just been deleted.
        for name in unexamined.keys() & os.listdir(system.native(folder)) if unexamined else ():
            if self._exclusions.rule_for_entry(root, prefix + name, name, False):
                continue
            if (old := known.pop(name.encode(*_ENCODING), None)) is None:
                self._record_problem(prefix + name, unexamined[name])
            elif old[1:3] != _NO_STAMP[1:]:
                complete = False
        return complete

    def _record_problem(self, path: str, error: OSError) -> None:
        """Indexes the name of an entry that cannot be examined. Each scan tries it again."""
        message = f"It could not be examined: {error.strerror}.{system.denial_advice(error)}"
        document = Document(kind_by_name(path), reason=Reason.UNREADABLE, message=message)
        reading = FileReading(path, _NO_STAMP, FileState.OUT_OF_REACH)
        self._updater.add(build_batch([(reading, [document])], self._updater.stems))

    def _files_below(
        self, top: str, root: str, seen: set[str], failed: Sequence[str] = ()
    ) -> Iterator[str]:
        """The indexed files in the folders that a scan did not visit."""
        for stored in self._lookup.folders(top).values():
            folder = os.path.dirname(stored)
            if folder in seen or any(is_under(folder, other) for other in failed):
                continue
            if self._online_root(folder) == root:
                yield from (file.path for file in self._lookup.files_in(folder))

    def _remove(self, paths: list[str]) -> Steps:
        """Checks each path again first: it may be back, or its drive may have been unplugged."""
        for start in range(0, len(paths), _STEP):
            checker = PathChecker()
            removals = []
            for path in paths[start : start + _STEP]:
                root = self._online_root(path)
                if root is None or path in self._backlog.reading:
                    continue
                try:
                    status = status_of(path)
                except OSError:
                    continue
                there = status and stat.S_ISREG(status.st_mode) and checker.is_canonical(path, root)
                if there and not self._exclusions.rule_for(path, False):
                    continue
                self._backlog.drop(path)
                if file := self._lookup.file(path):
                    removals.append((root, file, there))
            online = set(filter(self._roots.is_unchanged, {root for root, _, _ in removals}))
            for root, file, excluded in removals:
                if root in online:
                    self._updater.writer.remove_file(file.id)
                    if excluded:
                        self._updater.writer.request_scrub()
            yield True
