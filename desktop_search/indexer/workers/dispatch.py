"""Hands waiting files to the workers, and stores their results or their failures."""

import os
import time
from collections.abc import Callable, Collection

import psutil

from desktop_search.common.system.current import system
from desktop_search.extraction import detection
from desktop_search.extraction.revisions import REVISION
from desktop_search.extraction.source import HEAD_BYTES, RefusedError
from desktop_search.indexer.backlog import Backlog, Priority, Task
from desktop_search.indexer.disk import file_status, stamp_from, stamp_of
from desktop_search.indexer.workers import crashes, jobs, pool
from desktop_search.indexer.workers.jobs import FileToRead, Job, run_job
from desktop_search.indexer.workers.messages import Exited, Ready
from desktop_search.indexer.workers.ocr_queue import scan_languages
from desktop_search.indexer.workers.pool import WorkerPool, WorkerProcess
from desktop_search.indexer.writing.batches import Batch, FileReading, build_batch
from desktop_search.indexer.writing.updater import IndexUpdater
from desktop_search.settings.exclusions import Exclusions
from desktop_search.settings.values import Settings
from desktop_search.store.errors import StoreError
from desktop_search.store.records import FileState, Stamp

_MAX_WORKERS = 4
_MIN_SHARE = 200  # files; fewer are not worth a segment of their own
_NOTES_AT_ONCE = 64
_NOTE_BYTES = 256 * 1024
_SLOW_SECONDS = 0.5
_NOTE_FORMATS = ("plain", "markdown")
_FAILED_STARTS = 10


class Dispatcher:
    def __init__(
        self,
        updater: IndexUpdater,
        backlog: Backlog,
        workers: WorkerPool,
        settings: Settings,
        exclusions: Exclusions,
        recheck: Callable[[Task], None],
    ) -> None:
        self._updater = updater
        self._backlog = backlog
        self._pool = workers
        self._settings = settings
        self._exclusions = exclusions
        self._recheck = recheck
        self._any_images = any(folder.read_images for folder in settings.folders)
        cores = psutil.cpu_count(logical=False) or 1
        self._bulk_workers = min(max(cores, 2), _MAX_WORKERS)
        self._allowed: Collection[Priority] = ()
        self._failed_starts = 0
        self.done = 0
        self.saves = 0
        """How many files that the user had just saved have been stored."""

    def dispatch(self, priorities: Collection[Priority]) -> None:
        """Each priority has its own workers, so that a save never waits for a bulk job."""
        self._allowed = [priority for priority in priorities if priority is not Priority.SAVED]
        if Priority.SAVED in priorities:
            self._read_notes()
        self._feed_workers()

    def collect(self) -> None:
        messages = [(w, each) for w in self._pool.of(pool.READER) for each in w.messages()]
        finished = {w: (w.tasks, w.began) for w, message in messages if isinstance(message, Ready)}
        dead = [worker for worker, message in messages if isinstance(message, Exited)]
        for worker in finished.keys() - dead:
            worker.release()
            self._failed_starts = 0
        self._feed_workers()  # first, so that they work while their last batches are stored
        for worker, message in messages:
            if isinstance(message, Batch):
                self._store(message)
                worker.taken.release()
            elif isinstance(message, Ready):
                self._finish_job(*finished[worker])
            else:
                self._handle_exit(worker)

    def drop_stale_ocr(self) -> None:
        """Stops OCR of a file that has changed: it can take an hour, and delays the new text."""
        for worker in self._pool.busy_in(Priority.OCR):
            for task in self._unfinished(worker.tasks):
                stamp = stamp_of(task.path)
                if not stamp or stamp[:2] != (task.size, task.modified):
                    self._pool.dismiss(worker)
                    self._finish(task, None)

    def recall(self, priorities: Collection[Priority]) -> None:
        """Stops the jobs of these priorities, and returns their files to the backlog."""
        for worker in [worker for worker in self._pool.workers if worker.priority in priorities]:
            self._pool.dismiss(worker)
            for task in self._unfinished(worker.tasks):
                self._backlog.put_back(task)

    def _feed_workers(self) -> None:
        backlog, wanted, readers = self._backlog, 0, self._pool.of(pool.READER)
        free = (worker for worker in readers if worker.free)
        for priority in self._allowed:
            vacant = self._vacancies(priority)
            while vacant and backlog.has(priority) and (worker := next(free, None)):
                share = max(_MIN_SHARE, len(backlog.waiting) // self._bulk_workers + 1)
                max_files = min(share, jobs.BATCH_DOCUMENTS) if priority is Priority.BULK else 1
                tasks = backlog.take(priority, max_files, jobs.BATCH_CHARACTERS)
                worker.give(priority, tasks, self._job(tasks))
                vacant -= 1
            if backlog.has(priority):
                wanted += min(vacant, 1 + len(backlog.waiting) // _MIN_SHARE)
        for _ in range(wanted - sum(worker.priority is None for worker in readers)):
            self._pool.start(pool.READER)

    def _vacancies(self, priority: Priority) -> int:
        busy = self._pool.busy_in(priority)
        if priority is Priority.URGENT:  # a slow file must not hold up the next save
            stuck = all(time.monotonic() - worker.began > _SLOW_SECONDS for worker in busy)
            return int(stuck and len(busy) < _MAX_WORKERS)
        return (self._bulk_workers if priority is Priority.BULK else 1) - len(busy)

    def _read_notes(self) -> None:
        """Short plain text is read here: it takes less time than to start a worker."""
        notes = []
        for task in self._backlog.take(Priority.SAVED, _NOTES_AT_ONCE, 2 * _NOTE_BYTES):
            if not task.crash_score and _is_note(task.path):
                notes.append(task)
            else:
                task.priority = Priority.BULK if task.required_reads else Priority.URGENT
                self._backlog.put_back(task)
        if notes:
            began = time.monotonic()
            for batch in run_job(self._job(notes), lambda _: None):
                self._store(batch)
            self._finish_job(notes, began)

    def _job(self, tasks: list[Task]) -> Job:
        ocr, files, settings = tasks[0].priority is Priority.OCR, [], self._settings
        lookup = self._updater.writer.lookup
        for task in tasks:
            file = lookup.file(task.path) if task.known else None
            root = self._exclusions.root_of(task.path) if self._any_images else None
            resume, state = None, FileState.DONE
            if file and file.revision >= REVISION and not (ocr or task.crash_score):
                resume, state = file.resume, file.state
            indexed = file.stamp if file and file.state is not FileState.PARTIAL else None
            images = bool(root and root.read_images)
            to_read = FileToRead(task.path, images, resume, state, task.skipped_members, indexed)
            if ocr and file and file.revision >= REVISION:  # as in a mailbox that has grown
                to_read = to_read._replace(recognised=lookup.recognised_members(file.id))
            files.append(to_read)
        languages = self._updater.stems.languages
        return Job(
            files, self._exclusions, languages, ocr, scan_languages(settings), settings.reads_photos
        )

    def _store(self, batch: Batch) -> None:
        self._updater.add(batch)
        for file in batch.files:
            task = self._backlog.reading[file.path]
            task.begun = True
            if file.state is not FileState.PARTIAL:
                self._finish(task, file.stamp)

    def _finish(self, task: Task, stamp: Stamp | None) -> None:
        self._backlog.finish(task)
        self.done += 1
        self.saves += task.priority in (Priority.SAVED, Priority.URGENT)
        if stamp is None or task.disturbed or stamp != stamp_of(task.path):
            self._recheck(task)

    def _unfinished(self, tasks: list[Task]) -> list[Task]:
        return [task for task in tasks if self._backlog.reading.get(task.path) is task]

    def _finish_job(self, tasks: list[Task], began: float) -> None:
        for task in self._unfinished(tasks):
            self._finish(task, None)
        seconds, size = time.monotonic() - began, sum(task.size for task in tasks) + 1
        for task in tasks:
            if task.known and not task.required_reads and task.priority is not Priority.OCR:
                self._backlog.throttle(task.path, seconds * task.size / size)

    def _handle_exit(self, worker: WorkerProcess) -> None:
        self._pool.dismiss(worker)
        self._failed_starts += not worker.started
        if self._failed_starts >= _FAILED_STARTS:
            raise StoreError("The processes that read files cannot be started.")
        failed = crashes.files_to_give_up(worker)
        for task in self._unfinished(worker.tasks):
            if task not in failed:
                self._backlog.put_back(task)
            elif status := file_status(task.path):
                stamp, ctime_ns = stamp_from(status), status.st_ctime_ns
                reading = FileReading(task.path, stamp, appends=task.begun, ctime_ns=ctime_ns)
                documents = [crashes.placeholder(worker, task)]
                self._store(build_batch([(reading, documents)], self._updater.stems))
            else:
                self._finish(task, None)


def _is_note(path: str) -> bool:
    try:
        status = os.lstat(system.native(path))
        if status.st_size > _NOTE_BYTES or system.is_online_only(status):
            return False
        with system.open_for_reading(path) as file:
            head = file.read(HEAD_BYTES) or b""
        return detection.format_of(os.path.basename(path), head) in _NOTE_FORMATS
    except (OSError, RefusedError):
        return False
