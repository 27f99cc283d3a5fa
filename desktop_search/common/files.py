"""Paths, and the files that store the user's data: atomic writes, locks and format versions."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote_to_bytes

from desktop_search.common.errors import UserError
from desktop_search.common.system.current import system

LOCK_TIMEOUT_SECONDS = 20
_BYTES_PREFIX = "file://"

Migrations = Mapping[int, Callable[[MutableMapping[str, Any]], None]]
"""For each old version, a function that edits its data in place into the next version's."""


class UserFileError(UserError):
    """A stored file cannot be used, and was left as it is. Its text is one line for the user."""


class DamagedFile(UserFileError):
    """The file is not in its format."""


class NewerFile(UserFileError):
    """A newer version of the program wrote the file."""


def shown(path: str | os.PathLike[str]) -> str:
    """A path for a one-line message, with control characters and undecodable bytes escaped."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in os.fspath(path))


def escaped_path(path: str) -> str:
    """A path as valid Unicode, for storing. One with undecodable bytes is percent-encoded."""
    try:
        path.encode()
    except UnicodeEncodeError:
        return _BYTES_PREFIX + quote(os.fsencode(path))
    return path


def unescaped_path(text: str) -> str:
    if not text.startswith(_BYTES_PREFIX):
        return text
    return os.fsdecode(unquote_to_bytes(text.removeprefix(_BYTES_PREFIX)))


def read_bytes(path: Path) -> bytes:
    """A file's content, read so that another process can replace or delete it meanwhile."""
    with system.open_for_reading(path) as file:
        return file.read()


def write_atomically(path: Path, content: bytes) -> None:
    """Replace a file, with owner-only permissions. It is never left partly written."""
    import tempfile

    target = Path(os.path.realpath(path))  # Replace a link's target, not the link.
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, temporary = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
    try:
        with open(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(handle)
        system.replace(temporary, target)
    finally:
        Path(temporary).unlink(missing_ok=True)


@contextmanager
def changing(path: Path, error: type[UserFileError] = UserFileError) -> Iterator[None]:
    """Keep other threads and processes from changing a file, and report a failure as `error`."""
    from filelock import FileLock, Timeout

    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(f"{path}.lock", timeout=LOCK_TIMEOUT_SECONDS, mode=0o600):
            yield
    except Timeout:
        raise error(f"{shown(path)} is being changed by another program; try again") from None
    except OSError as cause:
        raise error(f"{shown(path)} could not be saved: {cause.strerror or cause}") from cause


def migrate(data: MutableMapping[str, Any], version: int, migrations: Migrations) -> None:
    """Bring data up to `version`, in place."""
    stored_version = data.get("version")
    if (
        not isinstance(stored_version, int)
        or isinstance(stored_version, bool)
        or stored_version < 1
    ):
        raise DamagedFile("its version must be a whole number, 1 or more")
    if stored_version > version:
        raise NewerFile("it is from a newer version of Desktop Search; upgrade to use it")
    for old in range(stored_version, version):
        migrations[old](data)
        data["version"] = old + 1


@dataclass(frozen=True, slots=True)
class JsonFile:
    """A JSON object on disk, with a "version" key that callers never see."""

    path: Path
    version: int = 1
    migrations: Migrations = field(default_factory=dict)

    def read(self) -> dict[str, Any]:
        """The data in today's format: empty if there is no file."""
        name = shown(self.path)
        try:
            data = json.loads(read_bytes(self.path))
            if not isinstance(data, dict):
                raise DamagedFile("it does not hold a JSON object")
            migrate(data, self.version, self.migrations)
        except FileNotFoundError:
            return {}
        except OSError as cause:
            raise UserFileError(f"{name} could not be read: {cause.strerror}") from cause
        except NewerFile as cause:
            raise NewerFile(f"{name}: {cause}") from None
        except (DamagedFile, ValueError, RecursionError) as cause:
            raise DamagedFile(f"{name} is damaged ({cause}); repair it or move it away") from None
        del data["version"]
        return data

    def update(self, change: Callable[[dict[str, Any]], dict[str, Any]]) -> dict[str, Any]:
        """Save what `change` makes of the newest data. A damaged or newer file is refused."""
        with changing(self.path):
            data = change(self.read())
            text = json.dumps({"version": self.version, **data}, indent=1)
            write_atomically(self.path, f"{text}\n".encode())
        return data


def real_path(path: str | os.PathLike[str]) -> Path:
    """The absolute path, with ~ and links resolved. It need not exist."""
    return Path(system.real_path(os.path.expanduser(path)))
