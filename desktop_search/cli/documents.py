"""Finds the document that a PATH argument names."""

import os

from desktop_search.cli import terminal
from desktop_search.common.documents import Address, address_named
from desktop_search.common.errors import UsageError, UserError
from desktop_search.explain.why_not_indexed import HEADLINES, diagnose_indexing
from desktop_search.search.searcher import Searcher
from desktop_search.service import Service

PATH_HELP = "a file; FILE!/MEMBER names a message, an attachment or an entry inside one"


def address_from(text: str) -> Address:
    if not text:
        raise UsageError("the path is empty")
    return address_named(text)


def indexed_address(service: Service, searcher: Searcher, text: str) -> Address:
    """The address of an indexed document. For any other, raises an error that says why."""
    diagnosis = diagnose_indexing(searcher, service.settings(), service.home, address_from(text))
    if not diagnosis.docs:
        headline = "" if os.path.isdir(text) else f"{HEADLINES[diagnosis.state]}. "
        why = headline + diagnosis.message
        raise UserError(f"{place_of(diagnosis.address)} is not a document in the index. {why}")
    return diagnosis.address


def place_of(address: Address) -> str:
    return terminal.place(address.path, address.member)
