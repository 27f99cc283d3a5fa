"""What the Settings dialog holds, page by page."""

from collections.abc import Callable

from PySide6.QtWidgets import QSystemTrayIcon

from desktop_search.explain.breakdown import MODEL_NAMES
from desktop_search.ranking.part_kinds import EXTRAS
from desktop_search.settings.values import LANGUAGES, THEMES
from desktop_search.ui.dialogs import editors
from desktop_search.ui.dialogs.form import Action, FormField, Row
from desktop_search.ui.widgets.controls import button

_RULES_HINT = (
    "One rule a line, as in .gitignore, in any letter case. The last rule that fits wins."
    " *.log is a name anywhere, Old/ a folder anywhere, ~/Private one place, has:.noindex a folder"
    " that holds that file, and !.notes indexes something after all."
)


def settings_pages(
    show_folders: Callable[[], None], rebuild: Callable[[], None]
) -> dict[str, list[Row]]:
    return {
        "General": _general(),
        "Ranking": _ranking(),
        "Words": _words(),
        "Indexing": _indexing(show_folders, rebuild),
        "Exclusions": exclusions_page(),
    }


def exclusions_page() -> list[Row]:
    return [FormField("exclude", "Files and folders to leave out", editors.rules(), _RULES_HINT)]


def _general() -> list[Row]:
    themes = {theme: theme.capitalize() for theme in THEMES} | {"system": "As the system"}
    no_tray = "This desktop has no tray, so closing the window quits."
    return [
        FormField("theme", "Colours", editors.choice(themes)),
        FormField("start_at_login", "Start in the background when I log in", editors.switch()),
        FormField(
            "close_to_tray",
            "Keep running in the tray when the window is closed",
            editors.switch(),
            "" if QSystemTrayIcon.isSystemTrayAvailable() else no_tray,
        ),
        FormField("keep_history", "Remember my recent searches", editors.switch()),
        FormField(
            "saved_searches",
            "Saved searches",
            editors.searches(),
            "Double-click a name or a query, or type over it, to change it.",
        ),
    ]


def _ranking() -> list[Row]:
    number = editors.number
    return [
        "The formula",
        FormField(
            "ranking.model", "Model", editors.choice({m.value: n for m, n in MODEL_NAMES.items()})
        ),
        FormField(
            "ranking.k1", "k1", number(step=0.1), "How much repeats count. At 0, once is enough."
        ),
        FormField(
            "ranking.b", "b", number(1), "How much length counts. At 1, short files are favoured."
        ),
        FormField("ranking.slope", "Slope", number(1), "The same, for the pivoted TF-IDF model."),
        "Extras: how much each counts beside the content. 0 turns one off.",
        *(
            FormField(f"ranking.weights.{name}", kind.title, number(), kind.hint)
            for name, kind in EXTRAS.items()
        ),
    ]


def _words() -> list[Row]:
    names = {language: language.replace("_", " ").title() for language in LANGUAGES}
    return [
        FormField(
            "languages",
            "Languages",
            editors.several(names | {"system": "The language of this computer"}),
            "In these languages a word finds its other forms, as “boiler” finds “boilers”.",
        ),
        FormField(
            "synonyms",
            "Synonyms",
            editors.word_groups(),
            "Words that find each other: one group a line, with commas between them.",
        ),
    ]


def _indexing(show_folders: Callable[[], None], rebuild: Callable[[], None]) -> list[Row]:
    return [
        "When to index",
        FormField("paused", "Pause indexing", editors.switch(), "Searching still works."),
        FormField(
            "wait_on_battery", "Put off scans and bulk work while on battery", editors.switch()
        ),
        "Scans",
        FormField(
            "ocr",
            "Read the text in scanned pages",
            editors.switch(),
            "This needs the tesseract program. Images are read only in folders that you choose.",
        ),
        FormField("ocr_languages", "Scan languages", editors.codes(), "Such as eng, deu, chi_sim."),
        "The index",
        Action(button("&Folders…", show_folders), "Choose the folders that are searched."),
        Action(
            button("Re&build index…", rebuild),
            "Read every file again. Your settings and marks are kept.",
        ),
    ]
