"""Puts a search's notes into words."""

from collections.abc import Iterable

from desktop_search.analysis.keys import Field
from desktop_search.common.wording import counted
from desktop_search.search.notes import Absent, Event, Note, Remark, Source, Substitution
from desktop_search.search.results import Response

_MAX_EXAMPLES = 3
_MAX_SUBJECTS = 5
_PLACES = {
    Field.CONTENT: " in its text",
    Field.NAME: " in its name",
    Field.TITLE: " in its title",
    Field.AUTHOR: " as its author or sender",
    Field.RECIPIENTS: " among its recipients",
    Field.CC: " in Cc",
    Field.BCC: " in Bcc",
    Field.LABEL: " as a label",
}
_SOURCES = {
    Source.WORDS: "the words",
    Source.TYPE_CONTROL: "the type filter",
    Source.DATE_CONTROL: "the date filter",
    Source.FOLDER_CONTROL: "the folder filter",
    Source.OFFLINE: "its offline folder",
}
_REMARKS = {
    Event.IGNORED: "Ignored {listed}: put {them} in quotes to search for {them}.",
    Event.SYNONYM: "Also searched for {0}, your synonym of {1}.",
    Event.SPLIT: "No file has all of {0}: searched for its parts.",
    Event.NO_SUCH_NAME: "No file's name fits {0}, so it was searched for as text.",
    Event.FOLDER_GUESSED: "No folder is named {0}: searched in those with that in their name.",
    Event.CAPPED: "{0} fits more than {count} words, so only the commonest were searched."
    " Type more of the word.",
    Event.PARTLY_COMPLETED: "Only the likeliest endings of {0} were searched.",
    Event.NEAREST_ONLY: "Only the {count} spellings nearest to {0} were searched.",
    Event.NOT_CORRECTED: "Of the words that no file has, only the first {count} were completed or"
    " corrected.",
    Event.FILES_ONLY: "Only files are listed. For folders, give type:folder as the only type.",
    Event.NO_WORD: "The search has no word yet. Signs and punctuation alone are not indexed.",
    Event.MATCHES_WITHOUT: "{files_match} without {0}.",
    Event.NONE_MATCHES: "No file matches {joined}.",
    Event.NONE_MATCHES_ALL: "No file matches {joined} together.",
    Event.NO_FOLDER: "No folder inside those that you added matches.",
    Event.FOLDERS_NOT_SEARCHED: "A plain search does not look at the names of folders.",
    Event.MEANING_FAILED: "{subjects[0]}",
}


def sentences(response: Response, brief: bool = False) -> tuple[str, ...]:
    """With `brief`, a substitution gets to the corrected word sooner, for a narrow window."""
    shown = "Showing" if brief else "Showing results for"
    opening = shown if response.total else "Searched for"
    return tuple(dict.fromkeys(_sentence(note, opening) for note in response.notes))


def is_routine(response: Response) -> bool:
    """Its only notes are those that many keys get while a word is typed."""
    events = (note.event if isinstance(note, Remark) else None for note in response.notes)
    return all(event is Event.PARTLY_COMPLETED for event in events)


def named(subjects: Iterable[str | Source]) -> list[str]:
    return [_SOURCES[each] if isinstance(each, Source) else f"“{each}”" for each in subjects]


def _sentence(note: Note, opening: str) -> str:
    match note:
        case Absent():
            return f"No file has {_absence(note)}."
        case Substitution(examples=examples):
            more = " and other words" if len(examples) > _MAX_EXAMPLES else ""
            searched = ", ".join(examples[:_MAX_EXAMPLES]) + more
            return f"{opening} {searched}: no file has {_absence(note.absent)}."
        case Remark(event, subjects, count):
            names = named(subjects[:_MAX_SUBJECTS])
            more = " and other common words" if len(subjects) > _MAX_SUBJECTS else ""
            return _REMARKS[event].format(
                *names,
                subjects=subjects,
                count=count,
                listed=", ".join(names) + more,
                joined=" and ".join(names),
                them="them" if len(names) > 1 else "it",
                files_match=counted(count, "file matches", "files match"),
            )


def _absence(absent: Absent) -> str:
    what = f"“{absent.label}”"
    if absent.is_near:
        what = f"the words of {what} that close together"
    elif "*" in absent.label:
        what = f"a word that fits {what}"
    elif absent.label.isalpha():
        what = f"the word {what}"
    elif not any(map(str.isalnum, absent.label)):
        what += " among its words"  # An emoji is indexed only in a text that has a word.
    return what + (_PLACES[absent.field] if absent.field else "")
