"""Prints all output, and escapes control characters that come from files and their names."""

import codecs
import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from desktop_search.common.system.current import system

BOLD, FAINT, MATCH = "1", "2", "1;33"

# Control characters, line separators, and bidirectional overrides.
_CONTROLS = "\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_CONTROL = re.compile(f"[{_CONTROLS}]")
_UNSAFE = re.compile(f"[{_CONTROLS}\ud800-\udfff]")
_LOOKALIKES = str.maketrans("−–—×·›→‘’“”", "---x*>>''\"\"") | {ord("…"): "..."}


def prepare() -> None:
    """Opens any closed standard stream, and copes with characters that the encoding lacks."""
    codecs.register_error("lookalike", _lookalike)
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, or there is no console.
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    encoding = None if os.environ.get("PYTHONIOENCODING") else system.pipe_encoding
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="lookalike")


def _lookalike(error: UnicodeError) -> tuple[str, int]:
    """Our own signs become their like in ASCII, and any other character an escape."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_LOOKALIKES)
    return text.encode("ascii", "backslashreplace").decode(), error.end


@contextmanager
def _writing() -> Iterator[None]:
    """Windows reports a pipe whose reader has left as an invalid argument."""
    try:
        yield
    except OSError as error:
        if error.errno == errno.EINVAL:
            raise BrokenPipeError from error
        raise


@_writing()
def flush() -> None:
    sys.stdout.flush()


def safe(text: str) -> str:
    """One line, with control characters and a file name's undecodable bytes written as escapes."""
    return _UNSAFE.sub(_escape, text)


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    return f"\\x{code - 0xDC00:02x}" if 0xDC80 <= code <= 0xDCFF else ascii(match[0])[1:-1]


def place(path: Path, member: str | None = None) -> str:
    """A document's whole path, and the place inside the file."""
    return safe(f"{path} › {member}" if member else str(path))


@_writing()
def say(*lines: str) -> None:
    """Results: each argument is one line on standard output."""
    for line in lines:
        print(safe(line))


@_writing()
def say_styled(spans: Iterable[tuple[str, str | None]]) -> None:
    """One line of texts and their styles. Only a terminal gets the styles."""
    styled = not os.environ.get("NO_COLOR") and sys.stdout.isatty() and system.enable_colour()
    print(
        "".join(
            f"\x1b[{style}m{safe(text)}\x1b[0m" if styled and style else safe(text)
            for text, style in spans
        )
    )


@_writing()
def say_path(path: Path, null: bool = False) -> None:
    """Prints a path's own bytes for a pipe. Control characters are escaped unless `null` is set."""
    if sys.stdout.isatty():
        say(str(path))
    else:
        line = f"{path}\0" if null else f"{_CONTROL.sub(_escape, str(path))}\n"
        sys.stdout.flush()
        sys.stdout.buffer.write(os.fsencode(line))


@_writing()
def say_json(value: object) -> None:
    """Prints one line of ASCII, and flushes it."""
    print(json.dumps(value, default=_json_value, allow_nan=False, check_circular=False), flush=True)


def _json_value(value: object) -> object:
    """A path becomes its text, and a reply an object of its fields."""
    return str(value) if isinstance(value, Path) else vars(value)


def note(*lines: str) -> None:
    """Progress, notes and errors: each argument is one line on standard error."""
    flush()
    for line in lines:
        print(safe(line), file=sys.stderr)
