"""Outlook's pst and ost stores, one message at a time. A message's key starts with its folder."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

import pypff

from desktop_search.common.documents import Document, Kind, Reason
from desktop_search.extraction import limits
from desktop_search.extraction.formats.office import mapi
from desktop_search.extraction.source import Item, Member, RefusedError, Source, require_size

_OUTLOOK_DATA = ("IPM.Microsoft.", "IPM.Configuration.", "IPM.ExtendedRule.", "IPC.")
"""Classes of item that hold Outlook's settings."""
_METHOD, _ATTACHED_MESSAGE, _ATTACHMENT_SIZE = 0x3705, 5, 0x0E20
_MAX_FOLDER_DEPTH = 100


def read(source: Source) -> Iterator[Item]:
    store = pypff.file()
    store.open_file_object(source.stream())
    with closing(store):
        root = store.root_folder
        yield Document(Kind.MAIL)
        # The folders at the top, such as "Top of Outlook data file", are not shown in Outlook.
        for index in range(root.number_of_sub_folders):
            yield from _members(root, index, None, source.wanted, 0)


def _members(
    parent: Any, index: int, above: str | None, wanted: str | None, depth: int
) -> Iterator[Member]:
    """The messages in and below one subfolder. A damaged folder costs only itself."""
    path = above or ""
    try:
        folder = parent.get_sub_folder(index)
        if above is not None and folder.name != "IPM_SUBTREE":
            path += f"{(folder.name or 'folder').replace('/', ' ')}/"
        subfolders = folder.number_of_sub_folders if depth < _MAX_FOLDER_DEPTH else 0
        for subfolder in range(subfolders):
            yield from _members(folder, subfolder, path, wanted, depth + 1)
        for number in range(folder.number_of_sub_messages):
            yield from _member(folder, number, path, wanted)
    except OSError as error:
        yield mapi.unreadable_member(f"{path}damaged folder", error)


def _member(folder: Any, index: int, path: str, wanted: str | None) -> Iterator[Member]:
    try:
        item = folder.get_sub_message(index)
        name = f"message {item.identifier}"
        if wanted and name not in wanted:
            return
        people = getattr(item, "recipients", None)  # Items that are not mail lack this.
        recipients = [_properties(each) for each in people.record_sets] if people else []
        properties = _properties(item.get_record_set(0))
    except OSError as error:
        yield mapi.unreadable_member(f"{path}damaged message", error)
        return
    message = mapi.Message(properties, recipients, partial(_attachments, item))
    if not message.string(properties, mapi.CLASS).startswith(_OUTLOOK_DATA):
        yield message.as_member(path + name)


def _attachments(item: Any) -> Iterator[tuple[mapi.Properties, RefusedError | None]]:
    for index in range(getattr(item, "number_of_attachments", 0)):
        attachment = item.get_attachment(index)
        properties, refusal = _properties(attachment.get_record_set(0)), None
        try:
            if properties.get(_METHOD) == _ATTACHED_MESSAGE:
                raise RefusedError(
                    Reason.UNSUPPORTED, "A message attached inside a pst or ost file is not read."
                )
            require_size(mapi.number(properties, _ATTACHMENT_SIZE), limits.WHOLE_FILE_BYTES)
            if attachment.get_record_set(0).get_entry_by_type(mapi.ATTACHED):
                properties[mapi.ATTACHED] = attachment.read_buffer(attachment.size or 0)
        except RefusedError as error:
            refusal = error
        except OSError:
            refusal = RefusedError(Reason.DAMAGED, "It is damaged or incomplete.")
        yield properties, refusal


def _properties(record_set: Any) -> mapi.Properties:
    """All but an attachment's content, which may be large."""
    return {
        entry.entry_type: mapi.property_value(entry.value_type, entry.data or b"")
        for entry in record_set.entries
        if entry.entry_type != mapi.ATTACHED
    }
