"""How much the index holds. It needs none of the search engine, which is slow to import."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from desktop_search.store.snapshot import Snapshot
from desktop_search.store.status import FolderStatus, IndexState, Status


def status_of(
    snapshot: Snapshot, state: IndexState, roots: Iterable[Path], serious: bool = False
) -> Status:
    """With `serious`, empty files, secrets and files that wait for OCR are no problems."""
    lookup, folder_ids = snapshot.lookup, snapshot.column("folder")[snapshot.live_docs]

    def count(root: Path) -> int:
        return int(np.count_nonzero(np.isin(folder_ids, list(lookup.folders(str(root))))))

    folders = tuple(FolderStatus(root, root in state.offline, count(root)) for root in roots)
    return Status(
        state, folders, lookup.file_count(), len(folder_ids), lookup.problem_count(serious)
    )
