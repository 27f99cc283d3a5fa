"""Decides which file, or which member of one, crashed a worker."""

import os

from desktop_search.common.documents import THE_REST, Document, Reason, kind_by_name
from desktop_search.indexer.backlog import Task
from desktop_search.indexer.logs import log
from desktop_search.indexer.workers import pool
from desktop_search.indexer.workers.messages import UNKNOWN
from desktop_search.indexer.workers.pool import WorkerProcess

_GIVE_UP = 4
_MAX_SKIPPED = 5  # each costs another read of the whole file


def files_to_give_up(worker: WorkerProcess) -> list[Task]:
    """Scores the files being read. One exit is not enough: a worker can be killed from outside."""
    file, member = worker.position
    suspects = worker.tasks if worker.position == UNKNOWN else worker.tasks[file : file + 1]
    if worker.exceeded is Reason.TIMEOUT and len(suspects) == 1 and not member:
        weight = _GIVE_UP
    else:
        weight = 1 if worker.was_killed and not worker.exceeded else _GIVE_UP // 2
    for task in suspects:
        task.crash_score += weight
        if task.crash_score >= _GIVE_UP:
            log.warning("Gave up on %r, member %d: %s", task.path, member, _cause(worker)[0])
            skipped = [number for number, *_ in task.skipped_members]
            if member and member not in skipped and len(skipped) < _MAX_SKIPPED:
                task.skipped_members += ((member, *_cause(worker)),)
                task.crash_score = _GIVE_UP // 2
    return [task for task in suspects if task.crash_score >= _GIVE_UP]


def placeholder(worker: WorkerProcess, task: Task) -> Document:
    """The document for a file that was given up, or for the part of it that was not stored."""
    (reason, message), rest = _cause(worker), THE_REST if task.begun else None
    kind = kind_by_name(os.path.basename(task.path))
    return Document(kind, member=rest, name=rest, reason=reason, message=message)


def _cause(worker: WorkerProcess) -> tuple[Reason, str]:
    if worker.exceeded is Reason.TIMEOUT:
        return Reason.TIMEOUT, f"Reading it took over {pool.SILENT_SECONDS:.0f} seconds."
    if worker.exceeded is Reason.TOO_LARGE:
        return Reason.TOO_LARGE, f"Reading it needs over {pool.MEMORY_BYTES >> 20:,} MB of memory."
    return Reason.DAMAGED, "Its reader crashed, so it is probably damaged. Try saving it again."
