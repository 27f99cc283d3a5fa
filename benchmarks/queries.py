"""Runs a file of query cases through the real command.

Each case has `files`, a `query`, and either the whole result set (`only`) or its top (`first`).
It may give `languages`, and for some files the time when they were `modified`.
A binary file is given as {"base64": ...}.
"""

import argparse
import base64
import json
import os
import sys
import tempfile
import unicodedata
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from benchmarks import product
from desktop_search.settings.file import update
from desktop_search.settings.home import Home


def found_in(case: dict[str, Any], place: Path) -> list[str]:
    folder, home = place / "files", place / "home"
    for name, content in case["files"].items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        data = content.encode() if isinstance(content, str) else base64.b64decode(content["base64"])
        (folder / name).write_bytes(data)
    for name, when in case.get("modified", {}).items():
        os.utime(folder / name, (datetime.fromisoformat(when).timestamp(),) * 2)
    settings = Home.at(home)
    settings.create()
    languages = tuple(case.get("languages", ["english"]))
    update(settings, lambda before: replace(before, languages=languages))
    product.run(home, "index", folder)
    results = json.loads(product.run(home, "search", "--json", "--", case["query"]))["results"]
    return [Path(result["path"]).relative_to(folder).as_posix() for result in results]


def composed(names: list[str]) -> list[str]:
    return sorted(unicodedata.normalize("NFC", name) for name in names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="a JSON list of cases")
    parser.add_argument("--only", default="", help="a part of the `kind` of the cases to run")
    arguments = parser.parse_args()
    cases = json.loads(arguments.cases.read_text(encoding="utf-8"))
    cases = [case for case in cases if arguments.only in case["kind"]]
    failed = 0
    for case in cases:
        with tempfile.TemporaryDirectory() as place:
            found = found_in(case, Path(place).resolve())
        wanted = case["only"] if "only" in case else [case["first"]]
        if composed(found if "only" in case else found[:1]) != composed(wanted):
            failed += 1
            print(f"{case['kind']}: {case['query']!r} gave {found}, not {wanted}")
    print(f"{len(cases) - failed} of {len(cases)} cases pass")
    sys.exit(bool(failed))


if __name__ == "__main__":
    main()
