"""Which roots (the added folders) are online, and what kind of drive each is on."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from desktop_search.common.system.current import system
from desktop_search.settings import volumes
from desktop_search.store.writer import Writer

_STATE, _VAULTS = "roots", "vaults"
_SAMPLE = 50
_NETWORK = (
    "nfs", "cifs", "smb", "afp", "webdav", "davfs", "9p", "ceph", "vboxsf", "virtiofs", "drvfs",
    "fuse.sshfs", "fuse.rclone", "fuse.gvfs", "fuse.s3fs", "fuse.glusterfs",
)  # fmt: skip
_UNSTABLE_INODES = ("vfat", "msdos", "fat", "exfat", "fuse", "macfuse")


class RootId(NamedTuple):
    device: int
    inode: int
    is_mount: bool


class Drive(NamedTuple):
    remote: bool
    """Changes that other computers make to it raise no events."""
    keeps_inodes: bool
    unwatchable: bool
    """A watch would keep it from being ejected."""
    vault: str | None
    """The mount point, if it is an encrypted vault."""


def is_under(path: str, folder: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def parents(path: str, top: str = "") -> Iterator[str]:
    """The ancestors of a path, from the nearest, as far as `top`."""
    while path != top and path != (path := os.path.dirname(path)):
        yield path


def drive_of(root: str) -> Drive:
    mounts = volumes.mounted()
    mount = next((mounts[each] for each in (root, *parents(root)) if each in mounts), None)
    kind = mount.file_system if mount else ""
    remote = root.startswith("\\\\") or kind.startswith(_NETWORK)
    keeps_inodes = not remote and not kind.startswith(_UNSTABLE_INODES)
    vault = mount.path if mount and mount.is_vault else None
    return Drive(remote, keeps_inodes, system.watch_blocks_ejecting(root), vault)


def remembered(writer: Writer) -> list[str]:
    """The added folders as the index last knew them."""
    return list(writer.state(_STATE, {}))


class Roots:
    """A root is offline if it is missing, or is a mount point with nothing mounted."""

    def __init__(self, writer: Writer, paths: Iterable[str]) -> None:
        self._writer = writer
        stored = writer.state(_STATE, {})
        self._known = {path: stored.get(path) and RootId(*stored[path]) for path in paths}
        self.online: dict[str, RootId] = {}
        self.drives: dict[str, Drive] = {}
        self.denied: dict[str, str] = {}
        """Those that are offline because of a setting of the system, each with advice."""
        self._save()

    def __iter__(self) -> Iterator[str]:
        return iter(self._known)

    @property
    def offline(self) -> list[str]:
        return [path for path in self._known if path not in self.online]

    def check(self) -> list[str]:
        """Looks at each folder. Returns those that have come back, or have been replaced."""
        arrived = []
        for path in self._known:
            if (identity := self._identity(path)) is None:
                self.online.pop(path, None)
            elif identity != self.online.get(path):
                self.online[path] = self._known[path] = identity
                self.drives[path] = drive_of(path)
                arrived.append(path)
        if arrived:
            self._save()
        return arrived

    def is_unchanged(self, path: str) -> bool:
        """Whether the folder is still the one that was online at the last `check`."""
        return path in self.online and self._identity(path) == self.online[path]

    def _identity(self, path: str) -> RootId | None:
        self.denied.pop(path, None)
        try:
            status = os.stat(system.native(path))
            identity = RootId(status.st_dev, status.st_ino, os.path.ismount(path))
            if identity == self.online.get(path):
                return identity
            with os.scandir(system.native(path)) as entries:
                empty = next(entries, None) is None
        except OSError as error:
            if advice := system.denial_advice(error):
                self.denied[path] = advice
            return None
        known = self._known[path]
        if known and identity != known and (empty or (known.is_mount and not identity.is_mount)):
            files = self._writer.lookup.some_files_under(path, _SAMPLE)
            if files and not any(os.path.lexists(system.native(file.path)) for file in files):
                return None
        return identity

    def _save(self) -> None:
        stored = {path: known and list(known) for path, known in self._known.items()}
        self._writer.set_state(_STATE, stored)
        vaults = self._writer.state(_VAULTS, {})
        vaults |= {root: drive.vault for root, drive in self.drives.items()}
        self._writer.set_state(_VAULTS, {root: vaults[root] for root in stored if vaults.get(root)})
