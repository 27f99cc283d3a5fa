"""A file that is open only for the instant of each read.

Windows refuses to move a new version over an open file, whatever its share modes. Reading a
scanned book takes minutes, and its owner must be able to save it meanwhile.
"""

import errno
import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


class ReopenedFile(io.RawIOBase):
    """Once the file has been moved, deleted or replaced, every later read raises `OSError`."""

    def __init__(self, path: str, opener: Callable[[str, int], int]) -> None:
        self._path, self._opener = path, opener
        self._position = 0
        self._inode: int | None = None
        self._failure: OSError | None = None

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        if whence == io.SEEK_END:
            with self._opened() as file:
                offset += file.seek(0, io.SEEK_END)
        elif whence == io.SEEK_CUR:
            offset += self._position
        if offset < 0:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        self._position = offset
        return offset

    def readinto(self, buffer: "WriteableBuffer") -> int:
        with self._opened() as file:
            count = file.readinto(buffer)
        self._position += count
        return count

    def readall(self) -> bytes:
        with self._opened() as file:
            data = file.readall()
        self._position += len(data)
        return data

    @contextmanager
    def _opened(self) -> Iterator[io.FileIO]:
        if self._failure:
            raise self._failure
        try:
            file = io.FileIO(self._path, opener=self._opener)
        except OSError as error:
            self._failure = error
            raise
        with file:
            inode = os.fstat(file.fileno()).st_ino
            if self._inode not in (None, inode):
                raise OSError(errno.EAGAIN, "It was replaced while it was being read", self._path)
            self._inode = inode
            file.seek(self._position)
            yield file
