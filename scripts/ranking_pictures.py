"""Draws the pictures of docs/ranking.md: the real window, on the sample folder."""

from PySide6.QtWidgets import QWidget
from screenshot import PICTURE, sample_window, wait_until

from desktop_search.common.documents import Address
from desktop_search.common.resources import SAMPLE_FOLDER
from desktop_search.evaluation.judgments import GOOD, JudgmentStore
from desktop_search.search.index import Index
from desktop_search.ui.main_window import MainWindow
from desktop_search.ui.side_tabs import COMPARE, MODELS, SCORE, SIMILAR, WHY

MANUAL = "House/Hearthwell H30 manual.pdf"
GUARANTEE = "House/Hearthwell guarantee.md"
MISSING = "Notes/To do.md"
# Model-labelled, to have something to draw.
MARKS = {
    "boiler warranty": GUARANTEE,
    "boiler pressure": MANUAL,
    "bleed radiator": MANUAL,
    "rent deposit": "Lease/Unit 4 lease.pdf",
    "rent review": "Lease/Unit 4 lease.pdf",
    "insurance excess": "House/Home insurance 2026.pdf",
    "sourdough starter": "Work/Bakehouse handbook.docx",
    "sourdough loaf": "Recipes/Everyday loaf.md",
    "flour": "Work/Bakehouse handbook.docx",
    "lisbon": "Travel/Holiday diary.docx",
    "lisbon train": "Travel/Portugal itinerary.md",
    "porto tickets": "Mail/Tickets to Porto.eml",
}


def save(window: MainWindow, name: str, widget: QWidget) -> None:
    wait_until(lambda: window.settled)
    wait_until(lambda: window.settled)  # An answer may ask for another.
    if (focused := widget.focusWidget()) is not None:
        focused.clearFocus()
    widget.grab().save(path := str(PICTURE.with_name(f"{name}.png")))
    print(path)


def draw_tab(window: MainWindow, name: str, titles: tuple[str, ...], *files: str) -> None:
    view = window.results.view
    paths = [result.document.address.path for result in view.rows.results]
    model = view.selectionModel()
    model.clearSelection()
    for file in files:
        model.select(
            view.row_index(paths.index(SAMPLE_FOLDER / file)),
            model.SelectionFlag.Select | model.SelectionFlag.Rows,
        )
    window.tabs.bring_up(*titles)
    wait_until(lambda: window.settled)
    save(window, name, window.tabs.tab(*titles).page)


def open_dialog(window: MainWindow, command: str, name: str) -> QWidget:
    next(a for a in window.commands.menu.actions() if a.text().startswith(command)).trigger()
    return window.dialogs.open[name]


def main() -> None:
    with sample_window() as window:
        window.resize(window.width(), 700)
        draw_tab(window, "why", (WHY, SCORE), MANUAL)
        draw_tab(window, "compare", (WHY, COMPARE), GUARANTEE, MANUAL)
        draw_tab(window, "models", (WHY, MODELS), MANUAL)
        draw_tab(window, "similar", (SIMILAR,), GUARANTEE)

        window.look_for('"boiler warranty"')
        dialog = open_dialog(window, "Why is a file missing", "missing")
        dialog.ask_about(SAMPLE_FOLDER / MISSING)
        dialog.path.setText(f"…/sample/{MISSING}")
        dialog.resize(dialog.width(), 305)
        save(window, "missing", dialog)
        dialog.reject()

        home, settings = window.holder.home, window.holder.settings
        with Index(home.index_file) as opened, opened.searcher(settings) as searcher:
            for query, file in MARKS.items():
                JudgmentStore(home).set(searcher, query, Address(SAMPLE_FOLDER / file), GOOD)
        dialog = open_dialog(window, "Tune from my marks", "tuning")
        dialog.resize(940, 560)
        save(window, "tune", dialog)


if __name__ == "__main__":
    main()
