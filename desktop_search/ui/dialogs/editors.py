"""An editor for each kind of setting."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QPlainTextEdit,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from desktop_search.common.errors import UserError
from desktop_search.settings.values import SavedSearch
from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import button, column, pack, style_table


@dataclass(frozen=True, slots=True)
class Editor:
    widget: QWidget
    read: Callable[[], Any]
    """Raises UserError, with a sentence, if what was typed makes no sense."""
    write: Callable[[Any], object]


def switch() -> Editor:
    box = QCheckBox()
    return Editor(box, box.isChecked, box.setChecked)


def number(highest: float = 1000, step: float = 0.05) -> Editor:
    box = QDoubleSpinBox(maximum=highest, singleStep=step, decimals=2)

    def write(value: float) -> None:
        box.setMaximum(max(highest, value))
        box.setValue(value)

    return Editor(box, box.value, write)


def choice(names: Mapping[str, str]) -> Editor:
    box = QComboBox()
    for value, name in names.items():
        box.addItem(name, value)
    return Editor(box, box.currentData, lambda value: box.setCurrentIndex(box.findData(value)))


def several(names: Mapping[str, str]) -> Editor:
    """The chosen ones are listed first, in their own order."""
    box = QListWidget()
    box.setMinimumHeight(6 * em(box))
    box.setSpacing(em(box) // 8)

    def write(chosen: tuple[str, ...]) -> None:
        box.clear()
        for value in dict.fromkeys((*chosen, *names)):
            item = QListWidgetItem(names.get(value, value), box)
            item.setData(Qt.ItemDataRole.UserRole, value)
            state = Qt.CheckState.Checked if value in chosen else Qt.CheckState.Unchecked
            item.setCheckState(state)

    def read() -> tuple[str, ...]:
        items = map(box.item, range(box.count()))
        chosen = (item for item in items if item.checkState() == Qt.CheckState.Checked)
        return tuple(item.data(Qt.ItemDataRole.UserRole) for item in chosen)

    return Editor(box, read, write)


def word_groups() -> Editor:
    box = QPlainTextEdit(tabChangesFocus=True, placeholderText="laptop, notebook computer")
    box.setMinimumHeight(4 * em(box))

    def read() -> tuple[tuple[str, ...], ...]:
        lines = (re.split("[,;，、]", line) for line in box.toPlainText().splitlines())
        groups = (tuple(filter(None, map(str.strip, words))) for words in lines)
        return tuple(filter(None, groups))

    return Editor(box, read, lambda groups: box.setPlainText("\n".join(map(", ".join, groups))))


def searches() -> Editor:
    table = QTableWidget(0, 2)
    table.setHorizontalHeaderLabels(["Name", "Query"])
    style_table(table, "Saved searches")
    triggers = QTableWidget.EditTrigger
    table.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed)
    table.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectItems)
    table.setColumnWidth(0, 10 * em(table))
    table.setMinimumHeight(5 * em(table))

    def append(*texts: str) -> None:
        row = table.rowCount()
        table.insertRow(row)
        for at, text in enumerate(texts):
            table.setItem(row, at, QTableWidgetItem(text))

    def add() -> None:
        append("", "")
        table.setCurrentCell(table.rowCount() - 1, 0)
        table.setFocus()
        table.edit(table.currentIndex())

    def remove() -> None:
        for row in sorted({index.row() for index in table.selectedIndexes()}, reverse=True):
            table.removeRow(row)

    def write(saved: tuple[SavedSearch, ...]) -> None:
        table.setRowCount(0)
        for search in saved:
            append(search.name, search.query)

    def read() -> tuple[SavedSearch, ...]:
        saved = []
        for row in range(table.rowCount()):
            name, query = (table.model().index(row, at).data().strip() for at in (0, 1))
            if name and not query:
                raise UserError(f"The saved search “{name}” needs a query.")
            if query:
                saved.append(SavedSearch(name or query, query))
        return tuple(saved)

    removal = button("&Remove", remove)
    removal.setEnabled(False)
    table.itemSelectionChanged.connect(lambda: removal.setEnabled(bool(table.selectedIndexes())))
    return Editor(with_buttons(table, button("&Add", add), removal), read, write)


def with_buttons(editor: QWidget, *buttons: QPushButton) -> QWidget:
    whole = QWidget()
    whole.setFocusProxy(editor)
    whole.setSizePolicy(editor.sizePolicy())
    pack(column(whole, gap=0.35), editor, pack(QHBoxLayout(), *buttons, None))
    return whole
