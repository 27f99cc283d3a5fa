"""Turns documents into files: temporary copies of members, and copies that the user keeps."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from desktop_search.common.documents import Address
from desktop_search.common.errors import UserError
from desktop_search.common.system.current import system
from desktop_search.common.wording import counted
from desktop_search.search.results import DocumentInfo


def check_present(path: Path, offline: bool = False) -> None:
    if not os.path.exists(system.native(path)):
        raise UserError(
            "Its folder is offline." if offline else "It was moved or deleted, or is offline."
        )


def file_for(document: DocumentInfo, scratch: Path) -> Path:
    """The file itself, or a copy of a member: read-only, so that an editor asks where to save."""
    path, member = document.address.path, document.address.member
    check_present(path, document.offline)
    if member is None:
        return path
    from desktop_search.extraction.reading import member_bytes

    name, content = member_bytes(path, member)
    scratch.mkdir(mode=0o700, parents=True, exist_ok=True)
    # The tag and the dot each keep the copy out of the index. Backup programs heed the tag too.
    (scratch / "CACHEDIR.TAG").write_text("Signature: 8a477f597d28d172789f06886806bc55\n")
    copy = Path(tempfile.mkdtemp(prefix=".", dir=scratch)) / name
    copy.write_bytes(content)
    system.mark_untrusted(copy)
    with suppress(OSError, OverflowError):  # For an attachment, this is its message's date.
        os.utime(copy, (document.date, document.date))
    copy.chmod(0o400)
    return copy


def remove_scratch(scratch: Path) -> None:
    for copy in scratch.glob("*/*"):  # Windows does not delete a read-only file.
        with suppress(OSError):
            copy.chmod(0o600)
    shutil.rmtree(scratch, ignore_errors=True)


def save_as(source: Path, address: Address, target: Path) -> str:
    """`source` holds the bytes of the document at `address`. Returns a sentence for the user."""
    if target.exists() and target.samefile(system.native(address.path)):
        raise UserError("That would replace the file that it comes from.")
    _copy(source, target)
    return f"Saved {target.name} in {target.parent}."


def save_into(sources: Sequence[Path], folder: Path) -> str:
    """Copy files into a folder. A name that is taken gets a number, so nothing is replaced."""
    renamed = 0
    for done, source in enumerate(sources):
        names = (f"{source.stem} ({n}){source.suffix}" if n > 1 else source.name for n in count(1))
        name = next(name for name in names if not os.path.lexists(folder / name))
        renamed += name != source.name
        try:
            _copy(source, folder / name)
        except OSError as cause:
            raise UserError(
                f"It stopped at {source.name}, after {counted(done, 'file')}: {cause.strerror}."
            ) from cause
    numbered = f" {renamed:,} got a number, since the name was taken." if renamed else ""
    return f"Saved {counted(len(sources), 'file')} in {folder}.{numbered}"


def _copy(source: Path, target: Path) -> None:
    """Keeps the date and the mark of a download. A copy that fails leaves the target as it was."""
    with tempfile.TemporaryDirectory(prefix=".", dir=target.parent) as folder:
        partial, status = Path(folder, "copy"), os.stat(system.native(source))
        with system.open_for_reading(source) as original, partial.open("wb") as copy:
            shutil.copyfileobj(original, copy)
        if system.is_untrusted(source):
            system.mark_untrusted(partial)
        with suppress(OSError):
            os.utime(partial, ns=(status.st_atime_ns, status.st_mtime_ns))
        system.replace(partial, system.native(target))
