"""Adapts the index to new settings and new readers. It lists no folder, so it works offline."""

import os
from dataclasses import replace
from itertools import chain, starmap

from desktop_search.common.paths import split_at_root
from desktop_search.common.process import Steps
from desktop_search.extraction.revisions import OUTDATED, REVISION, is_outdated
from desktop_search.indexer.crawl import roots
from desktop_search.indexer.crawl.screening import screen
from desktop_search.indexer.logs import clear_log
from desktop_search.indexer.writing.updater import IndexUpdater
from desktop_search.settings.exclusions import Exclusions
from desktop_search.settings.home import Home
from desktop_search.settings.values import Settings
from desktop_search.store.records import FileRecord
from desktop_search.store.writer import Writer

_IMAGE_ROOTS, _PHOTOS, _RULES = "image_roots", "photos", "rules"
_RULES_WITH_EXCEPTIONS = (".*", "*.key")
"""They spare Maildir folders and Keynote files, which can be told only from the disk."""
_STEP = 500  # files


def adapt(updater: IndexUpdater, settings: Settings, home: Home) -> Steps:
    """Call it before `Roots` stores the new folders. Take its steps before any scan."""
    writer = updater.writer
    old, new = roots.remembered(writer), [str(folder.path) for folder in settings.folders]
    old = [_follow_link(updater, root, new) for root in old]
    if dropped := [root for root in old if root not in new]:
        writer.request_scrub()
        clear_log(home)
    if set(old) != set(new):
        _rename_for_roots(writer, old, new)
    _read_more_pictures(writer, settings)
    return chain(
        _forget(writer, settings, home, dropped),
        screen(updater, settings, home),
        _check_revisions(writer),
    )


def outdate_all(writer: Writer) -> None:
    """Has every file read again when it is next scanned."""
    for folder in writer.lookup.folders().values():
        writer.update_files([file.id for file in writer.lookup.files_in(folder)], revision=OUTDATED)


def _read_more_pictures(writer: Writer, settings: Settings) -> None:
    """Has the pictures without text read again, where the settings now ask for more."""
    with_images = sorted(str(folder.path) for folder in settings.folders if folder.read_images)
    widened = set(with_images) - set(writer.state(_IMAGE_ROOTS, ()))
    if settings.reads_photos and not writer.state(_PHOTOS, True):
        widened = {str(folder.path) for folder in settings.folders}
    for root in widened:
        for file in writer.lookup.unread_images_under(root):
            writer.mark_unread(file.id)
    writer.set_state(_IMAGE_ROOTS, with_images)
    writer.set_state(_PHOTOS, settings.reads_photos)


def _follow_link(updater: IndexUpdater, root: str, new: list[str]) -> str:
    """A root that was moved, with a link left in its place, takes its files to the new path."""
    if root in new or (target := os.path.realpath(root)) not in new:
        return root
    lookup, moves = updater.writer.lookup, []
    for folder in lookup.folders(root).values():
        for file in lookup.files_in(folder):
            moves.append((file, os.path.join(target, os.path.relpath(file.path, root))))
    updater.move(moves)
    return target


def _rename_for_roots(writer: Writer, old: list[str], new: list[str]) -> None:
    """A file's folder words start below the outermost root."""
    for folder in writer.lookup.folders().values():
        was, now = split_at_root(folder, old)[0], split_at_root(folder, new)[0]
        if now and was != now:
            for file in writer.lookup.files_in(folder):
                writer.rename_documents(writer.lookup.documents_of(file.id))


def _forget(writer: Writer, settings: Settings, home: Home, dropped: list[str]) -> Steps:
    """Removes and erases what is outside the roots, or is excluded by a new rule."""
    rules = list(settings.exclude)
    earlier = writer.state(_RULES, _RULES_WITH_EXCEPTIONS)
    certain = tuple(r for r in rules if r not in _RULES_WITH_EXCEPTIONS or r not in earlier)
    exclusions = Exclusions(settings, home)
    by_name = Exclusions(replace(settings, exclude=certain), home)
    prefixes = tuple(os.path.join(folder.path, "") for folder in settings.folders)
    for stored in writer.lookup.folders().values():
        if rules == earlier and not dropped and stored.startswith(prefixes):
            continue
        folder = os.path.dirname(stored)
        root = exclusions.root_of(folder)
        was_root = any(roots.is_under(folder, other) for other in dropped)
        if not root or (was_root and exclusions.rule_for(folder, True)):
            files = writer.lookup.files_in(folder)
        elif rules != earlier:
            files = _excluded(writer.lookup.files_in(folder), by_name, str(root.path), folder)
        else:
            continue
        for file in files:
            writer.request_scrub()
            writer.remove_file(file.id)
        yield True
    writer.set_state(_RULES, rules)


def _excluded(
    files: list[FileRecord], rules: Exclusions, root: str, folder: str
) -> list[FileRecord]:
    if rules.rule_for(folder, True):
        return files
    return [f for f in files if rules.rule_for_entry(root, f.path, os.path.basename(f.path), False)]


def _check_revisions(writer: Writer) -> Steps:
    """Raises the revision of each file that today's readers would read the same.

    The others keep their old one, which makes the next scan read them again.
    """
    last = 0
    while files := writer.lookup.files_before(REVISION, last, _STEP):
        current = [file for file, stored in files.items() if not any(starmap(is_outdated, stored))]
        writer.update_files(current, revision=REVISION)
        last = max(files)
        yield True
