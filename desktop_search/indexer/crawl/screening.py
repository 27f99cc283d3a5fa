"""Applies the rules and the test for secrets to stored documents. It opens no file."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import chain, filterfalse

from desktop_search.common.documents import Document, Kind, Reason
from desktop_search.common.process import Steps
from desktop_search.extraction import secrets
from desktop_search.extraction.revisions import OUTDATED
from desktop_search.indexer.writing.batches import analyse
from desktop_search.indexer.writing.updater import IndexUpdater
from desktop_search.settings.exclusions import Exclusions
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store.errors import DamagedIndexError
from desktop_search.store.records import DocumentRow, FileRecord
from desktop_search.store.texts import decode_locations

_STATE = "screened"


def screen(updater: IndexUpdater, settings: Settings, home: Home) -> Steps:
    """Brings the index in line with new rules, or with a release that knows more secrets."""
    writer, rules = updater.writer, list(settings.exclude)
    version, earlier = writer.state(_STATE, (0, rules))
    if (version, earlier) == (secrets.VERSION, rules):
        return
    steps = SequenceMatcher(a=earlier, b=rules, autojunk=False).get_opcodes()
    removed = [rule for step, a, b, *_ in steps if step != "equal" for rule in earlier[a:b]]
    added = [rule for step, *_, a, b in steps if step != "equal" for rule in rules[a:b]]
    # A file that these rules reach may now have more to index, so it is read again.
    looser = (*filter(_includes, added), *filterfalse(_includes, removed))
    check_texts = version != secrets.VERSION or any(map(_includes, removed))
    exclusions = Exclusions(settings, home)
    loosened = Exclusions(replace(settings, exclude=looser), home)
    files: Iterable[FileRecord] = writer.lookup.files_with_archives_or_secrets()
    writer.update_files(
        [file.id for file in files if loosened.reaches(file.path)], revision=OUTDATED
    )
    if check_texts:
        files = chain.from_iterable(map(writer.lookup.files_in, writer.lookup.folders().values()))
    for file in files:
        _screen_file(updater, file, exclusions, check_texts)
        yield True
    writer.set_state(_STATE, [secrets.VERSION, rules])


def _includes(rule: str) -> bool:
    return rule.strip().startswith("!")


def _screen_file(
    updater: IndexUpdater, file: FileRecord, exclusions: Exclusions, check_texts: bool
) -> None:
    """Erases the entries of archives that are excluded and, with `check_texts`, the secrets."""
    writer = updater.writer
    rows = {each: writer.lookup.document(each) for each in writer.lookup.documents_of(file.id)}
    archives = tuple(
        f"{r.member}/" if r.member else "" for r in rows.values() if r.kind == Kind.ARCHIVE
    )
    kept = {
        document: row
        for document, row in rows.items()
        if not (row.member and row.member.startswith(archives))
        or not exclusions.rule_in_archive(file.path, row.member)
    }
    safe = dict(_without_secrets(updater, file, kept, exclusions)) if check_texts else {}
    if safe or len(kept) < len(rows):
        writer.remove([each for each in rows if each in safe or each not in kept])
        writer.request_scrub()
    if safe:
        writer.add_documents(*analyse(list(safe.values()), updater.stems))


def _without_secrets(
    updater: IndexUpdater, file: FileRecord, rows: dict[int, DocumentRow], exclusions: Exclusions
) -> Iterator[tuple[int, tuple[int, DocumentRow, str]]]:
    for document, row in rows.items():
        with suppress(DamagedIndexError):  # Its repair has the file read again.
            text = updater.writer.text_of(document)
            reason = Reason(row.reason) if row.reason else None
            stored = Document(
                Kind(row.kind),
                text,
                title=row.title,
                locations=decode_locations(row.locations),
                reason=reason,
                message=row.message,
            )
            safe = secrets.screened(stored, row.name or os.path.basename(file.path))
            if safe is not stored and not exclusions.lets_in(file.path, row.member):
                why = safe.reason and safe.reason.value
                row = row._replace(title=safe.title, reason=why, message=safe.message, boxes=None)
                if not safe.text:
                    row = row._replace(locations=None, stretches=None)
                yield document, (file.id, row, safe.text)
