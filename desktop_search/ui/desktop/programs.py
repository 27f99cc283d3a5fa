"""Tells whether opening a file might run it."""

import os
import stat
from pathlib import Path

from desktop_search.common.system.current import system

_EXTENSIONS = (
    # Windows
    "exe com bat cmd scr pif msi msp mst msc msix msixbundle appx appxbundle appinstaller cpl hta"
    " lnk url scf reg inf ps1 psm1 vb vbs vbe js jse ws wsf wsh wsc sct chm gadget application"
    " appref-ms settingcontent-ms library-ms search-ms diagcab xll xbap ahk au3"
    # macOS
    " app command tool terminal workflow action scpt applescript pkg mpkg webloc inetloc fileloc"
    " prefpane saver mobileconfig"
    # Linux, and interpreters anywhere
    " desktop appimage run deb rpm flatpak flatpakref snap sh bash zsh ksh csh fish"
    " jar jnlp py pyw pyz pyzw pyc pl rb tcl"
)
_RUN_BY_NAME = frozenset(_EXTENSIONS.split())
_PROGRAM_STARTS = (
    b"#!",
    b"\x7fELF",
    b"MZ",
    b"\xca\xfe\xba\xbe",
    b"\xce\xfa\xed\xfe",
    b"\xcf\xfa\xed\xfe",
)


def might_run(path: Path) -> bool:
    """Whether it is a program, a script or a launcher, by its name or by its first bytes.

    The permission to run says little alone: every file on a FAT or NTFS drive has it.
    """
    real = Path(os.path.realpath(system.native(path)))
    # Windows drops trailing dots and spaces.
    names = {each.name.rstrip(". ").lower() for each in (path, real)}
    if any("." in name and name.rpartition(".")[2] in _RUN_BY_NAME for name in names):
        return True
    status = real.stat()
    if not stat.S_ISREG(status.st_mode):
        return False
    if status.st_mode & 0o111 and not real.suffix:
        return True
    with system.open_for_reading(real) as file:
        start = file.read(4096)
    return start.startswith(_PROGRAM_STARTS) or b"[Desktop Entry]" in start.splitlines()
