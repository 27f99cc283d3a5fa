"""Copies from a damaged index what cannot be read again: the text of files that are offline."""

import os
from contextlib import closing
from pathlib import Path

from desktop_search.analysis.stems import Stems
from desktop_search.common.system.current import system
from desktop_search.indexer.writing.batches import analyse
from desktop_search.indexer.writing.updater import IndexUpdater
from desktop_search.store.records import DocumentRow, FileState
from desktop_search.store.recovery import Remains
from desktop_search.store.status import Progress
from desktop_search.store.writer import Writer

_BATCH_CHARACTERS = 4_000_000
_BATCH_DOCUMENTS = 2000


def recover(writer: Writer, damaged: Path) -> None:
    """Does nothing once an indexer has run on the new index. A kill undoes it, to start again."""
    if writer.state("roots") is not None or not damaged.exists():
        return
    stems = Stems(())  # maintenance adds the stems
    batch: list[tuple[int, DocumentRow, str]] = []
    size = 0
    with closing(Remains(damaged)) as remains:
        for file, documents in remains.files():
            if os.path.lexists(system.native(file.path)):
                continue
            file_id = writer.put_file(file._replace(state=FileState.PARTIAL, resume=None))
            for row, text in filter(None, map(remains.document, documents)):
                batch.append((file_id, row, text))
                if (size := size + len(text)) > _BATCH_CHARACTERS or len(batch) > _BATCH_DOCUMENTS:
                    writer.add_documents(*analyse(batch, stems))
                    batch, size = [], 0
        # A root's drive tells an empty mount point from an emptied folder.
        stored = remains.state("roots").items()
        roots = {path: drive for path, drive in stored if not drive or len(drive) == 3}
        writer.set_state("vaults", remains.state("vaults"))
    if batch:
        writer.add_documents(*analyse(batch, stems))
    writer.set_state("roots", roots)
    writer.report(Progress(scanning=True), offline=roots)
    IndexUpdater(writer, list(map(Path, roots)), stems).commit()
