"""All output goes through here, so that nothing in a file or its name can drive the terminal."""

import io
import json
import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

BOLD, FAINT, MATCH = "1", "2", "1;33"

# Controls, line separators, and the marks that turn the rest of a line around.
_CONTROLS = "\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"
_CONTROL = re.compile(f"[{_CONTROLS}]")
_UNSAFE = re.compile(f"[{_CONTROLS}\ud800-\udfff]")


def prepare() -> None:
    """A character that the terminal's encoding lacks is escaped, and never an error."""
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:  # It was closed, or there is no console.
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def safe(text: str) -> str:
    """One line, with control characters and the stray bytes of a name written as escapes."""
    return _UNSAFE.sub(_escape, text)


def _escape(found: re.Match[str]) -> str:
    code = ord(found[0])
    return f"\\x{code - 0xDC00:02x}" if 0xDC80 <= code <= 0xDCFF else ascii(found[0])[1:-1]


def place(path: Path, member: str | None = None) -> str:
    """A document's whole path, and the place inside the file."""
    return safe(f"{path} › {member}" if member else str(path))


def say(*lines: str) -> None:
    """Results: each argument is one line on standard output."""
    for line in lines:
        print(safe(line))


def say_styled(stretches: Iterable[tuple[str, str | None]]) -> None:
    """One line of texts and their styles. Only a terminal gets the styles."""
    plain = os.environ.get("NO_COLOR") or os.environ.get("TERM", "dumb") == "dumb"
    styled = not plain and sys.stdout.isatty()
    print(
        "".join(
            f"\x1b[{style}m{safe(text)}\x1b[0m" if styled and style else safe(text)
            for text, style in stretches
        )
    )


def say_path(path: Path, null: bool = False) -> None:
    """A path for another program, with its stray bytes. With `null`, its controls too."""
    if sys.stdout.isatty():
        say(str(path))
    else:
        line = f"{path}\0" if null else f"{_CONTROL.sub(_escape, str(path))}\n"
        sys.stdout.flush()
        sys.stdout.buffer.write(os.fsencode(line))


def say_json(value: object) -> None:
    """One line of ASCII, flushed. A `Path` becomes its text."""
    print(json.dumps(value, default=os.fspath, allow_nan=False), flush=True)


def note(line: str) -> None:
    """Progress, notes and errors, on standard error."""
    print(end="", flush=True)
    print(safe(line), file=sys.stderr)
