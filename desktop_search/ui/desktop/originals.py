"""Loading a PDF or a picture from the disk. All of it runs off the GUI thread."""

import os
import stat
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import QBuffer, QCoreApplication, QFile, QIODevice, QSize, Qt
from PySide6.QtGui import QImage, QImageReader

from desktop_search.common.documents import Kind, Reason
from desktop_search.common.errors import UserError
from desktop_search.common.files import read_bytes
from desktop_search.common.system.current import system
from desktop_search.search.results import DocumentInfo

if TYPE_CHECKING:
    from PySide6.QtPdf import QPdfDocument

COPY_BYTES = 32 * 1024 * 1024
"""A smaller file is copied to memory: held open, it would keep its drive from being ejected."""
MEMBER_BYTES = 256 * 1024 * 1024
PICTURE_PIXELS = 2400
"""The longest side that is kept."""


@dataclass(frozen=True, slots=True)
class Pdf:
    document: "QPdfDocument"
    sizes: tuple[tuple[float, float], ...]
    """The width and height of each page, in points."""


def has_original(info: DocumentInfo) -> bool:
    """A PDF that hung or crashed a reader is never opened in the window's own process."""
    if info.offline or info.reason == Reason.ONLINE_ONLY:
        return False
    if info.kind is Kind.PDF:
        return info.reason in (None, Reason.NEEDS_OCR, Reason.EMPTY)
    return info.kind is Kind.IMAGE


def load_original(info: DocumentInfo) -> Pdf | QImage:
    return _load_pdf(info) if info.kind is Kind.PDF else load_picture(info)


def _load_pdf(info: DocumentInfo) -> Pdf:
    from PySide6.QtPdf import QPdfDocument

    device = _open(info)
    document = QPdfDocument()
    device.setParent(document)
    document.load(device)
    if document.status() != QPdfDocument.Status.Ready or not document.pageCount():
        raise UserError("Its pages cannot be shown.")
    # Asking for the sizes here makes them quick for the view, which asks on the GUI thread.
    # A generator lets that thread take the GIL between pages, which `map` would not.
    pages = (document.pagePointSize(page) for page in range(document.pageCount()))
    sizes = tuple((size.width(), size.height()) for size in pages)
    if application := QCoreApplication.instance():
        document.moveToThread(application.thread())
    return Pdf(document, sizes)


def load_picture(info: DocumentInfo, pixels: int = PICTURE_PIXELS) -> QImage:
    device = _open(info)
    reader = QImageReader(device)
    reader.setAutoTransform(True)
    size, limit = reader.size(), QSize(pixels, pixels)
    if size.boundedTo(limit) != size:
        fitted = size.scaled(limit, Qt.AspectRatioMode.KeepAspectRatio)
        reader.setScaledSize(fitted.expandedTo(QSize(1, 1)))
    picture = reader.read()
    del reader  # The reader must be destroyed before its device.
    if picture.isNull():
        raise UserError("This picture cannot be shown here.")
    return picture


def _open(info: DocumentInfo) -> QIODevice:
    """Python opens the file, since Qt cannot name one whose path is not UTF-8."""
    from desktop_search.extraction.reading import member_bytes

    path, member = info.address.path, info.address.member
    try:
        status = os.stat(system.native(path))
        if not stat.S_ISREG(status.st_mode) or system.is_online_only(status):
            raise UserError("The file is not stored on this computer.")
        if member is not None:
            if info.size > MEMBER_BYTES:
                raise UserError("It is too large to unpack for a preview.")
            return _buffer(member_bytes(path, member)[1])
        if status.st_size <= (MEMBER_BYTES if system.locks_open_files else COPY_BYTES):
            return _buffer(read_bytes(path))
        if system.locks_open_files:  # Held open, it could not be saved.
            raise UserError("It is too large for a preview.")
        file = QFile()
        descriptor = os.open(path, os.O_RDONLY)
        file.open(descriptor, QFile.OpenModeFlag.ReadOnly, QFile.FileHandleFlag.AutoCloseHandle)
    except OSError as cause:
        raise UserError(f"The file cannot be read: {cause.strerror}.") from cause
    return file


def _buffer(data: bytes) -> QBuffer:
    buffer = QBuffer()
    buffer.setData(data)
    buffer.open(QIODevice.OpenModeFlag.ReadOnly)
    return buffer
