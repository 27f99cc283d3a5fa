"""What the Settings dialog holds, page by page."""

from collections.abc import Callable

from PySide6.QtCore import QLocale
from PySide6.QtWidgets import QSystemTrayIcon

from desktop_search.explain.breakdown import MODEL_NAMES
from desktop_search.ranking.part_kinds import EXTRAS
from desktop_search.settings.values import LANGUAGES, THEMES
from desktop_search.ui.dialogs import editors
from desktop_search.ui.dialogs.exclusions import exclusions_editor
from desktop_search.ui.dialogs.form import Action, FormField, Row
from desktop_search.ui.dialogs.hotkey_editor import hotkey_editor
from desktop_search.ui.widgets.controls import button

_RULES_HINT = (
    "Patterns are as in .gitignore: *.log is a name anywhere, Old/ a folder anywhere, and"
    " !.notes indexes something after all. The last rule that fits wins."
)
_TESSERACT_CODES = """afr amh ara asm aze bel ben bod bos bre bul cat ceb ces chi_sim chi_tra chr
    cos cym dan deu div dzo ell eng epo est eus fao fas fil fin fra fry gla gle glg guj hat heb hin
    hrv hun hye iku ind isl ita jav jpn kan kat kaz khm kir kor lao lat lav lit ltz mal mar mkd mlt
    mon mri msa mya nep nld nor oci ori pan pol por pus que ron rus san sin slk slv snd spa sqi srp
    sun swa swe syr tam tat tel tgk tha tir ton tur uig ukr urd uzb vie yid yor"""
_OTHER_NAMES = {
    "chi_sim": "Chinese, simplified",
    "chi_tra": "Chinese, traditional",
    "nor": "Norwegian",
}


def _scan_languages() -> dict[str, str]:
    names = {
        code: _OTHER_NAMES.get(code) or QLocale.languageToString(QLocale.codeToLanguage(code))
        for code in _TESSERACT_CODES.split()
    }
    return dict(sorted(names.items(), key=lambda each: each[1]))


def settings_pages(
    show_folders: Callable[[], None], show_meaning: Callable[[], None], rebuild: Callable[[], None]
) -> dict[str, list[Row]]:
    return {
        "General": _general(),
        "Ranking": _ranking(),
        "Words": _words(show_meaning),
        "Indexing": _indexing(show_folders, rebuild),
        "Exclusions": exclusions_page(),
    }


def exclusions_page() -> list[Row]:
    return [
        FormField("exclude", "Files and folders to leave out", exclusions_editor(), _RULES_HINT)
    ]


def _general() -> list[Row]:
    themes = {theme: theme.capitalize() for theme in THEMES} | {"system": "As the system"}
    no_tray = "This desktop has no tray, so this has no effect."
    return [
        FormField("theme", "Colours", editors.choice(themes)),
        FormField(
            "hotkey",
            "Quick search",
            hotkey_editor(),
            "Press a shortcut, to search from any program. While one is set, closing the window"
            " leaves Desktop Search running.",
        ),
        FormField("start_at_login", "Start in the background when I log in", editors.switch()),
        FormField(
            "close_to_tray",
            "Keep running in the tray when the window is closed",
            editors.switch(),
            "" if QSystemTrayIcon.isSystemTrayAvailable() else no_tray,
        ),
        FormField("keep_history", "Remember what I search for and open", editors.switch()),
        FormField(
            "saved_searches",
            "Saved searches",
            editors.searches(),
            "Double-click a name or a query, or type over it, to change it.",
        ),
    ]


def _ranking() -> list[Row]:
    number, models = editors.number, {model.value: name for model, name in MODEL_NAMES.items()}
    return [
        "The formula",
        FormField("ranking.model", "Model", editors.choice(models)),
        FormField("ranking.k1", "k1", number(step=0.1), "How much repeats count."),
        FormField("ranking.b", "b", number(1), "How much length counts."),
        FormField("ranking.slope", "Slope", number(1), "The same, for the pivoted TF-IDF model."),
        "Weights: how much each of these counts. 0 turns one off.",
        *(
            FormField(f"ranking.weights.{name}", kind.title, number(), kind.hint)
            for name, kind in EXTRAS.items()
        ),
    ]


def _words(show_meaning: Callable[[], None]) -> list[Row]:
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
        Action(button("Search by &meaning…", show_meaning), "Find files that use other words."),
    ]


def _indexing(show_folders: Callable[[], None], rebuild: Callable[[], None]) -> list[Row]:
    return [
        "When to index",
        FormField("paused", "Pause indexing", editors.switch(), "Searching still works."),
        FormField(
            "wait_on_battery",
            "On battery, put off pictures and large batches of files",
            editors.switch(),
        ),
        "Pictures and scans",
        FormField("ocr", "Read the text in scans, screenshots and pictures", editors.switch()),
        FormField(
            "ocr_photos",
            "Also look for text in a camera's photos",
            editors.switch(),
            "This finds photos of receipts and letters. Photos are read last.",
        ),
        FormField(
            "ocr_languages",
            "Scan languages",
            editors.several(_scan_languages()),
            "Latin script, Chinese and Japanese are built in. Others need tesseract and its data.",
        ),
        "The index",
        Action(button("&Folders…", show_folders), "Choose the folders that are searched."),
        Action(
            button("Re&build index…", rebuild),
            "Read every file again. Your settings and marks are kept.",
        ),
    ]
