"""The mounted volumes, and which of them are encrypted vaults."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

# Cryptomator calls itself fuse-nio-adapter, and its older versions fusefs-NUMBER.
_VAULT_PROGRAMS = re.compile(
    r"(^|fuse\.|/dev/mapper/|/\.)(gocryptfs|cryfs|encfs|ecryptfs|securefs|cryptomator"
    r"|fuse-nio-adapter|fusefs-\d|veracrypt|truecrypt|tomb\.)",
    re.IGNORECASE,
)


class Volume(NamedTuple):
    path: str
    """Its mount point."""
    file_system: str
    device: str

    @property
    def is_vault(self) -> bool:
        source = self.device
        if source.startswith("/dev/loop"):  # as VeraCrypt uses without the kernel's ciphers
            with suppress(OSError, ValueError):
                source = Path("/sys/block", Path(source).name, "loop/backing_file").read_text()
        if _VAULT_PROGRAMS.search(self.file_system) or _VAULT_PROGRAMS.search(source):
            return True
        # On macOS, gocryptfs shows only as FUSE, with the encrypted folder as its device.
        return "fuse" in self.file_system and os.path.isfile(os.path.join(source, "gocryptfs.conf"))


def mounted() -> dict[str, Volume]:
    """By mount point. Of several at one place, the last hides the others."""
    import psutil

    mounts = psutil.disk_partitions(all=True)
    return {m.mountpoint: Volume(m.mountpoint, m.fstype.lower(), m.device) for m in mounts}
