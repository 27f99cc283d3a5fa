"""Says whether a path is indexed, why not, and what would change that."""

import os
import stat
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from pathlib import Path

from desktop_search.common.documents import Address, Reason, extension_of
from desktop_search.common.files import real_path, shown
from desktop_search.common.system.current import system
from desktop_search.common.wording import counted
from desktop_search.extraction.detection import is_ignored
from desktop_search.indexer import control
from desktop_search.indexer.disk import stamp_from
from desktop_search.search.matching.conditions import under
from desktop_search.search.searcher import Searcher
from desktop_search.settings.exclusions import OWN_DATA, VAULT, Exclusions
from desktop_search.settings.file import update
from desktop_search.settings.folders import add_folders
from desktop_search.settings.home import Home
from desktop_search.settings.rules import rule_for_path
from desktop_search.settings.values import EXCLUSION_GROUPS, Folder, Settings
from desktop_search.store.records import DocumentRow, FileState

_WORTH_RETRYING = (Reason.TIMEOUT, Reason.UNREADABLE, Reason.ONLINE_ONLY, Reason.NEEDS_OCR)


class State(StrEnum):
    INDEXED = "indexed"
    NAME_ONLY = "name-only"
    PENDING = "pending"
    OFFLINE = "offline"
    EXCLUDED = "excluded"
    OUTSIDE = "outside"
    MISSING = "missing"


HEADLINES = {
    State.INDEXED: "It is indexed",
    State.NAME_ONLY: "It can be found by its name only",
    State.PENDING: "It is waiting to be read",
    State.OFFLINE: "Its folder is offline",
    State.EXCLUDED: "It is excluded",
    State.OUTSIDE: "It is outside your folders",
    State.MISSING: "There is no such file",
}


@dataclass(frozen=True, slots=True)
class Fix:
    text: str
    """As a button would say it."""
    apply: Callable[[Home], object]


@dataclass(frozen=True, slots=True)
class IndexDiagnosis:
    address: Address
    state: State
    message: str
    reason: str | None = None
    """For a name-only file."""
    rule: str | None = None
    """For an excluded one."""
    fix: Fix | None = None
    docs: tuple[int, ...] = ()
    """The documents that the index has for it, its own first."""


def diagnose_indexing(
    searcher: Searcher, settings: Settings, home: Home, address: Address
) -> IndexDiagnosis:
    given, path = Path(os.path.abspath(address.path)), real_path(address.path)
    address, exclusions = Address(path, address.member), Exclusions(settings, home)
    told = partial(IndexDiagnosis, address)
    folder = exclusions.root_of(str(path))
    if folder and (folder.path in searcher.offline or not os.path.isdir(folder.path)):
        return _offline(searcher, address, folder)
    try:
        status = os.stat(system.native(path))
    except PermissionError:
        message = "You do not have permission to look in a folder that holds it."
        state, reason = (State.NAME_ONLY, Reason.UNREADABLE) if folder else (State.OUTSIDE, None)
        return told(state, message, reason)
    except OSError:
        stale = (
            " The index has yet to notice that."
            if searcher.doc_of(Address(path)) is not None
            else ""
        )
        return told(State.MISSING, f"It was moved or deleted, or its name is misspelt.{stale}")
    is_dir = stat.S_ISDIR(status.st_mode)
    if folder is None:
        return _outside(searcher, address, given, is_dir, home)
    if rule := exclusions.rule_for(str(path), is_dir):
        return _excluded(address, rule, exclusions)
    if is_dir:
        count = int((under(searcher.snapshot, [path]) & searcher.snapshot.live_docs).sum())
        return told(State.INDEXED, f"It is a folder, with {counted(count, 'document')} indexed.")
    if not stat.S_ISREG(status.st_mode):
        return told(State.EXCLUDED, "It is a device, a pipe or a socket, not an ordinary file.")
    if is_ignored(path.name):
        message = "It is mail that is marked as deleted, or a mail program's summary file."
        return told(State.EXCLUDED, message)
    if why := _why_unread(searcher, path, status):
        return _pending(searcher, address, settings, home, why)
    return _known(searcher, address, settings, folder, exclusions)


def _outside(
    searcher: Searcher, address: Address, given: Path, is_dir: bool, home: Home
) -> IndexDiagnosis:
    wanted = address.path if is_dir else address.path.parent
    linked = any(map(given.is_relative_to, searcher.setup.roots))
    message = (
        f"A link leads to {shown(address.path)}, and links are not followed. " if linked else ""
    )
    message += f"Only the folders that you added are searched, and {shown(wanted)} is in none."
    fix = None if wanted in home.folders else _adding(wanted)
    return IndexDiagnosis(address, State.OUTSIDE, message, fix=fix)


def _why_unread(searcher: Searcher, path: Path, status: os.stat_result) -> str | None:
    file = searcher.snapshot.lookup.file(str(path))
    if file is None or file.state is FileState.PARTIAL:
        return "It has not been read yet."
    if file.stamp[:2] != stamp_from(status)[:2]:
        return "It has changed since it was last read."
    return None


def _docs(searcher: Searcher, address: Address) -> tuple[int, ...]:
    file_doc, snapshot = searcher.doc_of(address), searcher.snapshot
    if file_doc is None or address.member or not (file := snapshot.lookup.file(str(address.path))):
        return () if file_doc is None else (file_doc,)
    docs = snapshot.docs_of(snapshot.lookup.documents_of(file.id)).tolist()
    return (file_doc, *(doc for doc in docs if doc != file_doc))


def _changing(text: str, change: Callable[[Settings], Settings]) -> Fix:
    return Fix(text, partial(update, change=change))


def _adding(folder: Path) -> Fix:
    return Fix(f"Add the folder “{folder.name or folder}”", partial(add_folders, paths=[folder]))


def _including(text: str, path: Path) -> Fix:
    rule = f"!{rule_for_path(path)}"
    return _changing(
        text, lambda s: replace(s, exclude=(*(r for r in s.exclude if r != rule), rule))
    )


def _with_folder(settings: Settings, changed: Folder) -> Settings:
    folders = (changed if each.path == changed.path else each for each in settings.folders)
    return replace(settings, folders=tuple(folders))


def _offline(searcher: Searcher, address: Address, folder: Folder) -> IndexDiagnosis:
    docs = _docs(searcher, address)
    if folder.path in searcher.setup.hidden and not folder.hide_offline:
        message = (
            f"{shown(folder.path)} is in a locked vault. Its files are hidden until it is open."
        )
        return IndexDiagnosis(address, State.OFFLINE, message)
    if folder.hide_offline:
        effect = "Its files are set to be hidden until it is back."
    else:
        effect = "The file is still found, as it was last read." if docs else "It was never read."
    message = f"{shown(folder.path)} cannot be reached: connect its drive. {effect}"
    return IndexDiagnosis(address, State.OFFLINE, message, docs=() if folder.hide_offline else docs)


def _excluded(address: Address, rule: str, exclusions: Exclusions) -> IndexDiagnosis:
    if rule == OWN_DATA:
        return IndexDiagnosis(address, State.EXCLUDED, f"It is among {OWN_DATA}.", rule=rule)
    path = address.path
    top = next((up for up in reversed(path.parents) if exclusions.rule_for(str(up), True)), path)
    if rule == VAULT:
        message = f"{shown(top)} is {VAULT}, which is searched only if you add it."
        message += " The index is not encrypted."
        return IndexDiagnosis(address, State.EXCLUDED, message, rule=rule, fix=_adding(top))
    return _excluded_by(address, rule, top)


def _excluded_by(address: Address, rule: str, top: Path) -> IndexDiagnosis:
    """`top` is what the rule matches: the file or member, or a folder that holds it."""
    is_itself = top in (address.path, address.path / (address.member or ""))
    group = next((name for name, rules in EXCLUSION_GROUPS.items() if rule in rules), None)
    what = "it" if is_itself else f"the folder “{shown(top.name)}”, which holds it"
    why = f" That rule is for {group[0].lower()}{group[1:].partition(',')[0]}." if group else ""
    fix = _including("Include it" if is_itself else f"Include the folder “{top.name}”", top)
    message = f"The rule “{rule}” excludes {what}.{why}"
    return IndexDiagnosis(address, State.EXCLUDED, message, rule=rule, fix=fix)


def _pending(
    searcher: Searcher, address: Address, settings: Settings, home: Home, why: str
) -> IndexDiagnosis:
    fix = None
    if settings.paused:
        why += " Indexing is paused."
        fix = _changing("Resume indexing", lambda s: replace(s, paused=False))
    elif not control.is_running(home):
        why += " No indexer is running: open the window, or run `desktop-search index`."
    else:
        why += " The indexer will come to it."
    return IndexDiagnosis(address, State.PENDING, why, fix=fix, docs=_docs(searcher, address))


def _known(
    searcher: Searcher, address: Address, settings: Settings, folder: Folder, exclusions: Exclusions
) -> IndexDiagnosis:
    if not (docs := _docs(searcher, address)):
        if not address.member:
            return IndexDiagnosis(address, State.EXCLUDED, "It is mail that is marked as deleted.")
        if found := exclusions.rule_in_archive(str(address.path), address.member):
            return _excluded_by(address, found[0], address.path / found[1])
        return IndexDiagnosis(address, State.MISSING, "The file holds nothing of that name.")
    document = searcher.snapshot.lookup.document(int(searcher.snapshot.ids[docs[0]]))
    words = int(searcher.snapshot.column("length")[list(docs)].sum())
    fix = _reading_fix(document, address, settings, folder)
    if document.reason and not words:
        message = document.message or "Its contents could not be read."
        return IndexDiagnosis(
            address, State.NAME_ONLY, message, document.reason, fix=fix, docs=docs
        )
    inside = f" in {counted(len(docs), 'document')}" if len(docs) > 1 else ""
    message = f"The index has its {counted(words, 'word')}{inside}. {document.message or ''}"
    return IndexDiagnosis(address, State.INDEXED, message.strip(), fix=fix, docs=docs)


def _reading_fix(
    document: DocumentRow, address: Address, settings: Settings, folder: Folder
) -> Fix | None:
    if document.reason == Reason.SECRET:
        return _including(
            "Index all of its text, unencrypted", address.path / (address.member or "")
        )
    if document.reason == Reason.NEEDS_OCR and not settings.ocr:
        return _changing("Turn on reading pictures and scans", lambda s: replace(s, ocr=True))
    is_jpeg = extension_of(address.member or address.path.name) in ("jpg", "jpeg")
    if is_jpeg and document.reason == Reason.UNSUPPORTED:  # left out, or only looked at
        reading = replace(folder, read_images=True)
        fix = _changing(
            f"Read every picture in “{folder.path.name}”",
            lambda s: replace(_with_folder(s, reading), ocr=True),
        )
        return None if folder.read_images else fix
    if document.reason in _WORTH_RETRYING:
        return Fix("Try again", lambda home: control.request_retry(home, [address.path]))
    return None
