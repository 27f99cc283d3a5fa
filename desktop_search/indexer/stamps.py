"""What the disk says about one path."""

import errno
import os
import stat

from desktop_search.store.records import Stamp

_MASK = 2**63 - 1  # SQLite's integers are signed
_NOT_THERE = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG, errno.ELOOP)


def stamp_from(status: os.stat_result, inode: int = 0) -> Stamp:
    modified = max(-_MASK, min(status.st_mtime_ns, _MASK))
    return Stamp(status.st_size, modified, (status.st_ino or inode) & _MASK)


def status_of(path: str) -> os.stat_result | None:
    """None if nothing is there. Raises OSError if the disk would not say."""
    try:
        return os.lstat(path)
    except OSError as error:
        if error.errno in _NOT_THERE:
            return None
        raise


def stamp_of(path: str) -> Stamp | None:
    """None unless an ordinary file can be seen there."""
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return stamp_from(status) if stat.S_ISREG(status.st_mode) else None
