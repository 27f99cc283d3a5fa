"""What the disk says about a path: its stamp, and whether a scan would reach it."""

import errno
import os
import stat
import zlib
from functools import cache

from desktop_search.common.system.current import system
from desktop_search.store.records import Stamp

_READ_BYTES = 1 << 20
_MASK = 2**63 - 1  # SQLite's integers are signed
_NOT_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.ELOOP)


def stamp_from(status: os.stat_result, inode: int = 0) -> Stamp:
    modified = max(-_MASK, min(status.st_mtime_ns, _MASK))
    return Stamp(status.st_size, modified, (status.st_ino or inode) & _MASK)


def status_of(path: str) -> os.stat_result | None:
    """None if nothing is there. Raises OSError if that cannot be told."""
    try:
        return os.lstat(system.native(path))
    except OSError as error:
        if error.errno in _NOT_THERE:
            return None
        raise


def file_status(path: str) -> os.stat_result | None:
    """None unless an ordinary file can be seen there."""
    try:
        status = os.lstat(system.native(path))
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None


def stamp_of(path: str) -> Stamp | None:
    status = file_status(path)
    return status and stamp_from(status)


def content_crc(path: str, stamp: Stamp, ctime_ns: int, crc: int | None = None) -> int | None:
    """The CRC-32 of the file's bytes. None if it no longer has this stamp and ctime (unless 0).

    With the `crc` of a read since that stamp, the file is not read again.
    """
    if crc is None:
        crc = 0
        try:
            with system.open_for_reading(path) as file:
                for start in range(0, stamp.size, _READ_BYTES):
                    crc = zlib.crc32(file.read(min(_READ_BYTES, stamp.size - start)) or b"", crc)
        except OSError:
            return None
    status = file_status(path)
    unchanged = status and stamp_from(status) == stamp and ctime_ns in (0, status.st_ctime_ns)
    return crc if unchanged else None


def is_readable(path: str) -> bool:
    """Also false for a file that is stored online, which opening would download."""
    status = file_status(path)
    return bool(
        status and os.access(system.native(path), os.R_OK) and not system.is_online_only(status)
    )


class PathChecker:
    """Caches folder listings, so use it only briefly."""

    def __init__(self) -> None:
        self._listing = cache(_listing)
        self._folders: dict[str, bool] = {}

    def is_canonical(self, path: str, root: str) -> bool:
        """Whether the path has no symlink below the root, and the letter case that is on disk."""
        unknown = []
        folder = os.path.dirname(path)
        while len(folder) > len(root) and folder not in self._folders:
            unknown.append(folder)
            folder = os.path.dirname(folder)
        canonical = self._folders.get(folder, True)
        for folder in reversed(unknown):
            canonical = (
                canonical
                and not os.path.islink(system.native(folder))
                and self._has_exact_case(folder)
            )
            self._folders[folder] = canonical
        return canonical and self._has_exact_case(path)

    def _has_exact_case(self, path: str) -> bool:
        """On a case-insensitive disk, a renamed file can still be opened by its old name."""
        folder, name = os.path.split(path)
        other_case = system.native(os.path.join(folder, name.swapcase()))
        if not os.path.lexists(other_case) or name == name.swapcase():
            return True
        names = self._listing(folder)
        return names is None or name in names


def _listing(folder: str) -> frozenset[str] | None:
    try:
        return frozenset(os.listdir(system.native(folder)))
    except OSError:
        return None
