"""Subtitles and transcripts without their cue numbers and times, keeping line numbers."""

import html
import re
from collections.abc import Iterator

from desktop_search.extraction.formats.plain import read_lines
from desktop_search.extraction.source import Item, Source

_TIME = r"(?:\d+:)?\d+:\d+(?:[.,:]\d+)?"
_NOT_SPOKEN = re.compile(
    # A cue's times, after its number or after a name that follows a blank line.
    rf"(?:^[ \t]*\d+[ \t]*\n|(?<=\n\n).+\n)?^[ \t]*{_TIME}(?:[ \t]*-+>[ \t]*|,){_TIME}.*"
    r"|\A\s*WEBVTT(?:\n(?:Kind|Language|X-TIMESTAMP-MAP)\b.*)*"
    r"|(?<=\n\n)(?:STYLE|REGION)[ \t]*(?:\n(?!.*-->).+)+$",
    re.MULTILINE,
)
_SPEAKER = re.compile(r"<v(?:\.[\w.]+)? ([^<>]*)>")
_STYLE = re.compile(r"</?(?:[biucv]|font|lang|ruby|rt)\b[^<>]*>|<[\d:.]+>|\{\\[^{}]*\}")


def read(source: Source) -> Iterator[Item]:
    yield read_lines(source, lambda text: "\n".join(_spoken_lines(text)))


def _spoken_lines(text: str) -> Iterator[str]:
    last_line = last_speaker = ""
    for line in _NOT_SPOKEN.sub(lambda cue: "\n" * cue[0].count("\n"), text).split("\n"):
        speaker = match[1] if (match := _SPEAKER.search(line)) else last_speaker
        words = " ".join(html.unescape(_STYLE.sub("", line)).split())
        if speaker != last_speaker:
            yield f"{speaker}: {words}"
        else:
            # Automatic captions scroll, so each cue repeats the last line of the one before.
            yield "" if words == last_line else words
        last_line, last_speaker = words or last_line, speaker
