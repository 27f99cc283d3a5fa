"""The editor of the exclusion rules: a list, with the default rules folded into their groups."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from desktop_search.settings.rules import rule_for_path
from desktop_search.settings.values import DEFAULT_EXCLUSIONS, EXCLUSION_GROUPS
from desktop_search.ui.dialogs.editors import Editor, with_buttons
from desktop_search.ui.look.offsets import one_line
from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import button
from desktop_search.ui.widgets.pickers import pick_folder

_GROUP_OF = {rule: name for name, rules in EXCLUSION_GROUPS.items() for rule in rules}


class _Rule(QTreeWidgetItem):
    def __init__(self, rule: str) -> None:
        super().__init__([one_line(rule)])
        self._rule = rule
        self.setFlags(self.flags() | Qt.ItemFlag.ItemIsEditable)

    @property
    def rule(self) -> str:
        """Qt cannot hold a path that is not UTF-8, so the original stands until it is edited."""
        return self._rule if self.text(0) == one_line(self._rule) else self.text(0)


class RuleList(QTreeWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setHeaderHidden(True)
        self.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setMinimumHeight(5 * em(self))
        self.setStyleSheet(f"QTreeView::item {{ height: {round(1.6 * em(self))}px; }}")

    def read(self) -> tuple[str, ...]:
        items = self.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
        return tuple(item.rule for item in items if isinstance(item, _Rule) and item.rule.strip())

    def write(self, rules: Sequence[str]) -> None:
        self.clear()
        for group, run in groupby(rules, _GROUP_OF.get):
            parent = QTreeWidgetItem(self, [group]) if group else self.invisibleRootItem()
            parent.addChildren(list(map(_Rule, run)))

    def add(self, rule: str) -> None:
        self.addTopLevelItem(item := _Rule(rule))
        self.setCurrentItem(item)
        self.setFocus()
        if not rule:
            self.editItem(item)

    def add_folder(self) -> None:
        pick_folder(
            self, "Leave out a folder", Path.home(), lambda path: self.add(rule_for_path(path))
        )

    def remove_selected(self) -> None:
        for item in self.selectedItems():
            (item.parent() or self.invisibleRootItem()).removeChild(item)

    def restore_defaults(self) -> None:
        """The user's own rules stay, after the defaults so that they win."""
        self.write([*DEFAULT_EXCLUSIONS, *(rule for rule in self.read() if rule not in _GROUP_OF)])


def exclusions_editor() -> Editor:
    rules = RuleList()
    removal = button("&Remove", rules.remove_selected)
    removal.setEnabled(False)
    rules.itemSelectionChanged.connect(lambda: removal.setEnabled(bool(rules.selectedItems())))
    whole = with_buttons(
        rules,
        button("Add &folder…", rules.add_folder),
        button("Add &pattern", lambda: rules.add("")),
        removal,
        button("Restore &defaults", rules.restore_defaults),
    )
    return Editor(whole, rules.read, rules.write)
