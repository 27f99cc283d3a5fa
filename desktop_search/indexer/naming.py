"""Builds names segments: what changes about a document when its file is moved."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.analysis.names import extensions, whole_names
from desktop_search.analysis.stems import Stems
from desktop_search.analysis.tokens import tokenize, verbatim
from desktop_search.indexer.inversion import build_segment
from desktop_search.store.lookup import readable
from desktop_search.store.records import COLUMNS, KINDS, Family, NewSegment, Placement


def build_names(documents: Sequence[Placement], roots: Iterable[Path], stems: Stems) -> NewSegment:
    prefixes = sorted((os.path.join(root, "") for root in roots), key=len)

    @cache
    def below_root(folder: str) -> str:
        """The root's own name is left out: every file in it would match."""
        folder = os.path.join(folder, "")
        root = next((prefix for prefix in prefixes if folder.startswith(prefix)), folder)
        return readable(os.fsencode(folder[len(root) :])).replace(os.sep, " ")

    names = tokenize([d.name for d in documents], Field.NAME)[0]
    fields = [
        names,
        tokenize([below_root(d.path.rpartition(os.sep)[0]) for d in documents], Field.FOLDER)[0],
        verbatim([whole_names(d.name) for d in documents], Field.WHOLE_NAME),
        verbatim([extensions(_file_name(d)) for d in documents], Field.EXTENSION),
    ]
    columns = np.zeros(len(documents), COLUMNS[Family.NAMES])
    columns["id"] = [d.id for d in documents]
    columns["name_length"] = names.lengths
    columns["kind"] = [KINDS.index(d.kind) for d in documents]
    columns["folder"] = [d.folder for d in documents]
    columns["date"] = [d.date for d in documents]
    columns["size"] = [d.size for d in documents]
    return build_segment(Family.NAMES, columns, fields, stems)


def _file_name(document: Placement) -> str:
    """A message is named by its subject, which has no extension: it takes its mailbox's."""
    if document.member and document.kind == "mail" and not document.member.endswith(document.name):
        return readable(os.fsencode(os.path.basename(document.path)))
    return document.name
