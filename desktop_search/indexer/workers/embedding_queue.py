"""Keeps the vectors current: hands waiting passages to a worker, and stores what it returns.

The queue itself is in the index, so it survives a restart.
"""

import os
from pathlib import Path

from desktop_search.common.process import Every
from desktop_search.embedding import model
from desktop_search.indexer.logs import log
from desktop_search.indexer.workers import pool
from desktop_search.indexer.workers.messages import (
    Embedded,
    EmbeddingJob,
    ModelLoaded,
    ModelRefused,
)
from desktop_search.indexer.workers.pool import Message, WorkerPool, WorkerProcess
from desktop_search.indexer.writing.passages import PASSAGE_VERSION, Passage, cut
from desktop_search.indexer.writing.updater import IndexUpdater

PUBLISH_SECONDS = 10.0
"""While more are coming, readers are shown the new vectors this often."""
CHECK_SECONDS = 2.0
"""How often the model's files are checked for a change, and the waiting passages counted."""
_PASSAGES_PER_THREAD = 8
_MAX_THREADS = 4
_MAX_CRASHES = 3


class EmbeddingQueue:
    def __init__(self, updater: IndexUpdater, workers: WorkerPool) -> None:
        self._roots = updater.roots
        self._writer = updater.writer
        self._store = updater.writer.embeddings
        self._pool = workers
        self._cores = os.cpu_count() or 1
        self._given: list[Passage] = []
        self._folder: Path | None = None
        self._stamp: object = None
        self._verified = False
        """The stored vectors are known to be this model's."""
        self._crashes = 0
        self._unpublished = False
        self._count = 0
        self._check, self._recount = Every(CHECK_SECONDS), Every(CHECK_SECONDS)
        self._publishing = Every(PUBLISH_SECONDS)
        self.error: str | None = None
        """Why the model cannot be used. It is tried again once its files or the setting change."""

    @property
    def has_work(self) -> bool:
        if not self._folder or self.error:
            return False
        return not self._verified or bool(self._store.wanted(1))

    @property
    def pending(self) -> int:
        if not (self._folder and self._store.wanted(1)):
            self._count = 0
        elif self._recount.due() or not self._count:
            self._count = self._store.pending()
        return self._count

    def follow(self, folder: Path | None) -> None:
        """Takes the folder of the model in the settings. With None, it deletes the vectors."""
        if folder is None and self._store.identity:
            self._set_model(None)
        if not self._check.due() and folder == self._folder:
            return
        stamp = folder and model.stamp(folder)
        if (folder, stamp) != (self._folder, self._stamp):
            self.stop()
            self._folder, self._stamp, self._verified = folder, stamp, False
            self.retry()

    def retry(self) -> None:
        self.error, self._crashes = None, 0
        self._check.expire()

    def stop(self) -> None:
        """Ends the worker. The passages that it had stay in the queue."""
        self._pool.dismiss(*self._pool.of(pool.EMBEDDER))

    def collect(self) -> None:
        for worker in self._pool.of(pool.EMBEDDER):
            for message in worker.messages():
                if worker in self._pool.workers:
                    self._handle(worker, message)
        if not self._publishing.seconds_left:
            self._publish()

    def dispatch(self, awaited: bool) -> bool:
        """Gives an idle worker its next job. It uses more cores while a command waits."""
        worker = next(iter(self._pool.of(pool.EMBEDDER)), None)
        if (worker and not worker.free) or not self.has_work:
            return False
        if self._writer.has_unnamed:  # They join the queue at the commit, and may belong first.
            return True
        threads = min(_MAX_THREADS, self._cores if awaited else max(1, self._cores // 8))
        passages = self._next_passages(threads * _PASSAGES_PER_THREAD) if self._verified else None
        if passages == []:
            return True
        if not worker:
            assert self._folder
            self._pool.start(pool.EMBEDDER, self._folder)
        elif passages:
            self._given = passages
            worker.send(EmbeddingJob([passage.text for passage in passages], threads))
        return False

    def _next_passages(self, limit: int) -> list[Passage]:
        """Those that need the model. One whose text has been embedded before is stored at once."""
        passages = []
        for wanted in self._store.wanted(limit):
            passage = cut(self._writer, self._roots, wanted)
            if vector := self._store.known(passage.cut.digest):
                self._save(passage, vector)
            else:
                passages.append(passage)
        return passages

    def _handle(self, worker: WorkerProcess, message: Message) -> None:
        if isinstance(message, ModelLoaded):
            worker.release()
            self._verified = True
            if (identity := f"{message.identity}/{PASSAGE_VERSION}") != self._store.identity:
                self._set_model(identity)
        elif isinstance(message, Embedded):
            worker.release()
            passages, self._given, self._crashes = self._given, [], 0
            for passage, vector in zip(passages, message.vectors, strict=True):
                self._save(passage, vector)
        elif isinstance(message, ModelRefused):
            self._give_up(message.reason)
        else:
            self.stop()
            self._crashes += 1
            if self._folder and self._crashes >= _MAX_CRASHES:
                cause = "it crashes, or needs too much time or memory"
                self._give_up(str(model.unusable(self._folder, cause)))

    def _save(self, passage: Passage, vector: bytes) -> None:
        self._store.store(passage.wanted, passage.cut, vector)
        self._unpublished = True
        if passage.cut.is_last and not self._store.wanted(1):
            self._publish()

    def _publish(self) -> None:
        """A new generation makes an open window search again, so not every commit starts one."""
        if self._unpublished:
            self._writer.begin(changes=True)
            self._unpublished = False
            self._publishing.restart()

    def _set_model(self, identity: str | None) -> None:
        if identity is None:
            self._writer.request_scrub()
        self._store.set_model(identity)
        self._count = 0

    def _give_up(self, reason: str) -> None:
        log.warning("The embedding model cannot be used")
        self.stop()
        self.error = reason
