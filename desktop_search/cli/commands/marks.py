"""`marks`: list, set, clear, import and export the marks that `evaluate` and `tune` use."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict

from desktop_search.cli import terminal
from desktop_search.cli.arguments import query_text
from desktop_search.cli.documents import address_from, indexed_address, place_of
from desktop_search.common.documents import Address
from desktop_search.common.errors import UsageError
from desktop_search.common.files import real_path
from desktop_search.common.wording import counted
from desktop_search.evaluation.beir import export_marks, import_marks
from desktop_search.evaluation.judgments import BAD, GOOD, JudgmentStore, grade_text
from desktop_search.service import Service
from desktop_search.settings.home import APPLICATION, Home

HOW_TO_MARK = f"Mark a result in the window, or run: {APPLICATION} marks good QUERY PATH"
_QUOTE_QUERY = "put a query of several words in quotes"

_ACTIONS = {
    "list": ("[QUERY]", 0, 1),
    "good": ("QUERY PATH", 2, 2),
    "bad": ("QUERY PATH", 2, 2),
    "clear": ("QUERY [PATH]", 1, 2),
    "import": ("FOLDER", 1, 1),
    "export": ("FOLDER", 1, 1),
}
"""For each action: its arguments as the help shows them, and their minimum and maximum number."""


def add_arguments(parser: ArgumentParser) -> None:
    usages = (f"%(prog)s {name} {takes}" for name, (takes, _, _) in _ACTIONS.items())
    parser.usage = "\n       ".join(usages)
    add = parser.add_argument
    add("action", nargs="?", default="list", choices=_ACTIONS, metavar="ACTION", help="as above")
    add("values", nargs="*", default=[], metavar="...", help=_QUOTE_QUERY)


def run(arguments: Namespace, home: Home) -> None:
    action, values = arguments.action, arguments.values
    takes, least, most = _ACTIONS[action]
    if not least <= len(values) <= most:
        raise UsageError(f"marks {action} takes {takes}; {_QUOTE_QUERY}")
    if takes.lstrip("[").startswith("QUERY") and values:
        values[0] = query_text(values[:1])
    if action == "list":
        _list(home, values[0] if values else None, arguments.json)
        return
    report = _change(home, action, values)
    if arguments.json:
        terminal.say_json(report)
    else:
        terminal.say(str(report["message"]))


def _change(home: Home, action: str, values: list[str]) -> dict[str, object]:
    marks = JudgmentStore(home)
    with Service(home) as service, service.searching() as (searcher, _):
        match action, values:
            case "import", [folder]:
                imported = import_marks(searcher, marks, real_path(folder))
                return {
                    "marks": imported.marks,
                    "unknown": imported.unknown,
                    "message": imported.message,
                }
            case "export", [folder]:
                judgments = [mark for mark, _ in marks.locate(searcher)]
                message = export_marks(judgments, real_path(folder))
                return {"marks": len(judgments), "message": message}
            case "clear", [query, *paths]:
                typed = address_from(paths[0]) if paths else None
                count = marks.clear(
                    searcher, query, typed and Address(real_path(typed.path), typed.member)
                )
                return {"marks": count, "message": f"Cleared {counted(count, 'mark')}."}
        address = indexed_address(service, searcher, values[1])
        marks.set(searcher, values[0], address, GOOD if action == "good" else BAD)
        return {"marks": 1, "message": f"Marked {place_of(address)} as {action}."}


def _list(home: Home, query: str | None, as_json: bool) -> None:
    with Service(home) as service, service.searching() as (searcher, _):
        located = sorted(
            JudgmentStore(home).locate(searcher, query), key=lambda entry: entry[0].query
        )
    if as_json:
        marks = [
            {"query": mark.query, "grade": mark.grade, "indexed": doc is not None}
            | asdict(mark.document.address)
            for mark, doc in located
        ]
        terminal.say_json({"marks": marks})
        return
    before = None
    for mark, doc in located:
        if before != (before := mark.query):
            terminal.say_styled([(mark.query, terminal.BOLD)])
        lost = "  (not in the index)" if doc is None else ""
        terminal.say(f"  {grade_text(mark.grade):<4}  {place_of(mark.document.address)}{lost}")
    if not located:
        terminal.note(f"No marks yet. {HOW_TO_MARK}")
