"""Writing settings into a TOML document, changing as little of it as possible."""

from dataclasses import fields, is_dataclass
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array

from desktop_search.common.files import escaped_path
from desktop_search.ranking.parameters import Model, Parameters
from desktop_search.settings.values import EXCLUSION_GROUPS, THEMES, Folder, Settings

_TEMPLATE = """\
# Settings of Desktop Search. A saved change takes effect at once, and your comments are kept.
# Delete a setting to get its default back.

# The format of this file. Leave it as it is.
version = {version}

# The folders to index, each written as "~/Documents" or, with its choices, as
#   {{ path = "~/Scans", read_images = true, hide_offline = true }}
# read_images reads all of its pictures. hide_offline hides its files while it is unplugged.
# Put a Windows path in single quotes: 'C:\\Users\\Ana\\Documents'.
folders = {folders}

# The ranking model: {models}.
model = {model}
# How long further mentions of a word keep adding to a score: 0 or more.
k1 = {k1}
# How much length counts against a document: from 0 (not at all) to 1 (in full).
b = {b}
# The same for tfidf-pivoted: from 0 to 1.
slope = {slope}

# The languages whose word forms match each other. "system" is the language of this computer.
languages = {languages}
# Groups of words that stand for each other, such as ["laptop", "notebook computer"].
synonyms = {synonyms}

# Search by meaning too. Turn it on in the window or with `desktop-search meaning on`, which
# downloads the model. The model is a name on Hugging Face, or the full path of a folder.
meaning = {meaning}
meaning_model = {meaning_model}

# Read the text in scans, screenshots and other pictures; and also in a camera's photos.
ocr = {ocr}
ocr_photos = {ocr_photos}
# For scripts other than Latin, Chinese and Japanese: tesseract's languages, besides `languages`.
ocr_languages = {ocr_languages}
# Stop indexing for now. Searching still works.
paused = {paused}
# Put off OCR, embedding and bulk indexing while on battery.
wait_on_battery = {wait_on_battery}

# The window's colours: {themes}.
theme = {theme}
# Brings up the quick search over any program, such as "Ctrl+Alt+F".
hotkey = {hotkey}
close_to_tray = {close_to_tray}
start_at_login = {start_at_login}
keep_history = {keep_history}
# Each is written as {{ name = "Bills", query = "invoice ext:pdf" }}.
saved_searches = {saved_searches}

# What to leave out, written as in .gitignore, in any letter case. The last rule that fits wins.
#   "*.log"             a name, anywhere          "Old/"        a folder, anywhere
#   "/Tax/2019"         from an indexed folder    "~/Private"   one place on this computer
#   "has:.noindex"      a folder that holds it    "!.notes"     index it after all
exclude = [
{exclude}
]

# How much each extra counts beside a document's content: 0 or more. 0 turns one off.
[weights]
{weights}
"""


def first_text(version: int) -> str:
    """The text of a new settings file: the defaults, with comments."""
    defaults = Settings()
    records = defaults, defaults.ranking
    values = {f.name: _text(getattr(record, f.name)) for record in records for f in fields(record)}
    values["weights"] = "\n".join(_assignments(defaults.ranking.weights))
    values["exclude"] = "\n".join(
        f"    {line}"
        for title, rules in EXCLUSION_GROUPS.items()
        for line in (f"# {title}", *(f"{_text(rule)}," for rule in rules))
    )
    return _TEMPLATE.format(
        version=version, models=", ".join(Model), themes=", ".join(THEMES), **values
    )


def edit(table: Any, old: Any, new: Any) -> None:
    """Update a TOML table that holds the dataclass `old` so that it holds `new`."""
    for each in fields(new):
        before, after = getattr(old, each.name), getattr(new, each.name)
        if before == after:
            continue
        written = table if each.type is Parameters else table.get(each.name)
        if isinstance(written, dict):
            edit(written, before, after)
        elif isinstance(written, list) and len(written) == len(before):
            _edit_list(written, before, after)
        else:
            table[each.name] = tomlkit.value(_text(after))


def _edit_list(written: Any, old: tuple[Any, ...], new: tuple[Any, ...]) -> None:
    if isinstance(written, Array) and "\n" not in written.as_string() and not written:
        written.multiline(True)
    steps = SequenceMatcher(a=_identities(old), b=_identities(new), autojunk=False).get_opcodes()
    for step, start, end, new_start, new_end in reversed(steps):
        if step == "equal":
            for at, after in enumerate(new[new_start:new_end], start):
                if isinstance(written[at], dict):
                    edit(written[at], old[at], after)
                elif old[at] != after:
                    written[at] = tomlkit.value(_text(after))
            continue
        for at in reversed(range(start, end)):
            del written[at]
        for at, after in enumerate(new[new_start:new_end], start):
            _insert(written, at, after)


def _identities(entries: tuple[Any, ...]) -> list[Any]:
    """Keys for comparing lists. A folder's key is its path, so its options are edited in place."""
    return [entry.path if isinstance(entry, Folder) else entry for entry in entries]


def _insert(written: Any, at: int, value: Any) -> None:
    if isinstance(written, AoT):
        table = tomlkit.table()
        for each in fields(value):
            table[each.name] = tomlkit.value(_text(getattr(value, each.name)))
        written.insert(at, table)
    elif at == len(written) and "\n" in written.as_string():
        # Here tomlkit's insert would put the entry inside a comment that ends the list.
        written.add_line(tomlkit.value(_text(value)))
    else:
        written.insert(at, tomlkit.value(_text(value)))


def _assignments(record: Any) -> list[str]:
    return [f"{each.name} = {_text(getattr(record, each.name))}" for each in fields(record)]


def _text(value: Any) -> str:
    """A value as one line of TOML."""
    if isinstance(value, Folder) and value == Folder(value.path):
        return _text(value.path)
    if isinstance(value, Path):
        return _text(escaped_path(str(value)))
    if isinstance(value, tuple):
        return f"[{', '.join(map(_text, value))}]"
    if is_dataclass(value):
        return f"{{ {', '.join(_assignments(value))} }}"
    return str(tomlkit.item(value).as_string())
