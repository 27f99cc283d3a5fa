"""A dialog that edits settings, and saves just those that were changed in it."""

from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QGridLayout,
    QPushButton,
    QSizePolicy,
    QTabWidget,
    QWidget,
)

from desktop_search.common.errors import UserError
from desktop_search.common.validation import InvalidValue
from desktop_search.settings.values import Settings
from desktop_search.ui.dialogs.editors import Editor
from desktop_search.ui.engine.settings_holder import SettingsHolder
from desktop_search.ui.widgets.controls import button, frame, label, scrolling
from desktop_search.ui.widgets.dialog import Dialog


@dataclass(frozen=True, slots=True)
class FormField:
    key: str
    """The setting's name, such as "theme" or "ranking.k1"."""
    name: str
    editor: Editor
    hint: str = ""


@dataclass(frozen=True, slots=True)
class Action:
    button: QPushButton
    hint: str


Row = FormField | Action | str
"""A plain string is a heading."""


class FormDialog(Dialog):
    def __init__(
        self, holder: SettingsHolder, parent: QWidget, title: str, pages: dict[str, list[Row]]
    ) -> None:
        super().__init__(parent, title, 42, 38)
        self._holder = holder
        rows = [row for page in pages.values() for row in page]
        self.fields = {row.key: row for row in rows if isinstance(row, FormField)}
        self._untouched: dict[str, Any] = {}
        self.tabs = QTabWidget(tabBarAutoHide=True)
        self.tabs.setAccessibleName(title)
        self.tabs.tabBar().setAccessibleName("Sections")
        self.body.addWidget(self.tabs)
        for name, page in pages.items():
            self.tabs.addTab(scrolling(self._page(page)), name)
        self.save = button("Save", self._save, "primary")
        self.add_buttons([], [button("Cancel", self.reject), self.save])
        self.save.setDefault(True)
        self._follow(holder.settings)
        holder.changed.connect(self._follow)
        if holder.mistake:
            self.complain(f"Nothing can be saved until this is put right: {holder.mistake}")

    def _page(self, rows: list[Row]) -> QWidget:
        page = frame("page")
        grid = QGridLayout(page)
        grid.setContentsMargins(self.gap, self.gap, self.gap, self.gap)
        grid.setHorizontalSpacing(self.gap * 3 // 4)
        grid.setVerticalSpacing(self.gap // 2)
        grid.setColumnStretch(2, 1)
        stretched = [self._add_row(grid, row) for row in rows]
        grid.setRowStretch(grid.rowCount(), int(not any(stretched)))
        return page

    def _add_row(self, grid: QGridLayout, row: Row) -> bool:
        """Returns whether the row takes up spare height."""
        at = grid.rowCount()
        if isinstance(row, str):
            heading = label(row, "heading")
            heading.setContentsMargins(0, self.gap // 2 if grid.count() else 0, 0, 0)
            heading.setIndent(0)
            grid.addWidget(heading, at, 0, 1, 3)
            return False
        hint = label(row.hint, "small", wrap=True)
        if isinstance(row, Action):
            row.button.setAccessibleDescription(row.hint)
            grid.addWidget(row.button, at, 0)
            grid.addWidget(hint, at, 1, 1, 2)
            return False
        widget = row.editor.widget
        control = widget.focusProxy() or widget
        control.setAccessibleName(row.name)
        control.setAccessibleDescription(row.hint)
        if isinstance(widget, QCheckBox):
            widget.setText(row.name)
            grid.addWidget(widget, at, 0, 1, 3)
            if row.hint:
                hint.setIndent(self.gap * 3 // 2)
                grid.addWidget(hint, at + 1, 0, 1, 3)
            return False
        if widget.sizePolicy().verticalPolicy() == QSizePolicy.Policy.Expanding:
            self._add_row(grid, row.name)
            grid.addWidget(hint, at + 1, 0, 1, 3)
            # It shrinks before the page scrolls.
            control.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
            grid.addWidget(widget, at + 2, 0, 1, 3)
            grid.setRowStretch(at + 2, 1)
            return True
        name = label(row.name)
        name.setBuddy(widget)
        for column, part in enumerate((name, widget, hint)):
            grid.addWidget(part, at, column)
        return False

    def _follow(self, settings: Settings) -> None:
        """A change made elsewhere shows in each field that has not been edited here."""
        for key, field in self.fields.items():
            try:
                edited = key in self._untouched and field.editor.read() != self._untouched[key]
            except UserError:
                edited = True
            value = attrgetter(key)(settings)
            if not edited and (key not in self._untouched or value != self._untouched[key]):
                field.editor.write(value)
                self._untouched[key] = field.editor.read()

    def _save(self) -> None:
        if (typing_in := QApplication.focusWidget()) and self.isAncestorOf(typing_in):
            self.save.setFocus()  # A table's cell keeps what was typed until it loses the focus.
        changes = {}
        for key, field in self.fields.items():
            try:
                if (value := field.editor.read()) != self._untouched[key]:
                    _changed(self._holder.settings, {key: value})  # To validate it.
                    changes[key] = value
            except UserError as mistake:
                self._point_at(field, mistake)
                return
        if changes:
            self._holder.change(lambda old: _changed(old, changes), self.accept, self.complain)
        else:
            self.accept()

    def _point_at(self, field: FormField, mistake: UserError) -> None:
        text = str(mistake)
        if isinstance(mistake, InvalidValue):
            text = f"{field.name} {mistake.problem}."
        self.complain(text)
        for page in range(self.tabs.count()):
            if (area := self.tabs.widget(page)) and area.isAncestorOf(field.editor.widget):
                self.tabs.setCurrentIndex(page)
        field.editor.widget.setFocus()


def _changed(record: Any, changes: dict[str, Any]) -> Any:
    for key, value in changes.items():
        name, _, inner = key.partition(".")
        new = _changed(getattr(record, name), {inner: value}) if inner else value
        record = replace(record, **{name: new})
    return record
