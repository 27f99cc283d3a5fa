"""The licences and notices of the libraries and models that are installed with the program."""

import re
from collections.abc import Iterator
from importlib.metadata import Distribution, PackageNotFoundError, distribution
from pathlib import Path

from desktop_search.common.resources import RESOURCES

OVERVIEW = "Overview"
_LICENCE_FILE = re.compile(r"(?i).*\.dist-info/licenses/.*|.*(licen[cs]e|copying|notice)[^/]*")
_NOT_TEXT = (".py", ".pyc", ".html")
# An optional requirement counts only if the program asks for it.
_UNUSED_EXTRA = re.compile(r"""extra == ["'](?!(meaning|ocr|socks)["'])""")


def notices(program: str) -> dict[str, str]:
    """Each text by its title, the overview first. An installer adds files for its own Python."""
    texts = {path.stem: _read(path) for path in (RESOURCES / "notices").glob("*.txt")}
    for library in _required_by(distribution(program), {program}):
        texts[f"{library.name} {library.version}"] = _describe(library)
    return dict(sorted(texts.items(), key=lambda item: (item[0] != OVERVIEW, item[0].lower())))


def _required_by(package: Distribution, seen: set[str]) -> Iterator[Distribution]:
    for requirement in package.requires or ():
        name = re.split(r"[^\w.-]", requirement)[0]
        if name in seen or _UNUSED_EXTRA.search(requirement):
            continue
        seen.add(name)
        try:
            library = distribution(name)
        except PackageNotFoundError:  # It is for another system, or optional.
            continue
        yield library
        yield from _required_by(library, seen)


def _describe(library: Distribution) -> str:
    fields = ("License-Expression", "License", "Home-page", "Project-URL")
    facts = [fact for field in fields for fact in library.metadata.get_all(field, [])]
    files = (
        Path(file.locate())
        for file in library.files or ()
        if _LICENCE_FILE.fullmatch(str(file)) and file.suffix not in _NOT_TEXT
    )
    texts = dict.fromkeys(_read(file) for file in files if file.is_file())
    return "\n\n".join(["\n".join(facts), *texts])


def _read(path: Path) -> str:
    return path.read_text("utf-8", "replace")
