"""What the preview says about a document, and its links to related mail."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from desktop_search.common.wording import counted
from desktop_search.search.results import DocumentInfo
from desktop_search.ui.look.formatting import DOT, address_text, date_text, person_text, size_text
from desktop_search.ui.widgets.chips import Chip, Chips
from desktop_search.ui.widgets.controls import ElidedLabel, column, menu_text, pack, tooltip

MAX_LINKS = 4
"""Further attachments go into a menu."""


class About(QWidget):
    visited = Signal(object)
    """The user has followed a link to this document."""

    def __init__(self) -> None:
        super().__init__()
        self.details = ElidedLabel("muted")
        self.recipients = ElidedLabel("muted", Qt.TextElideMode.ElideRight)
        self.links = Chips()
        self.facts = QWidget()
        pack(column(self.facts, gap=0.25), self.details, self.recipients)
        pack(column(self, gap=0.25), self.facts, self.links)

    def show_document(
        self, document: DocumentInfo, attachments: tuple[DocumentInfo, ...], pages: int
    ) -> None:
        address = document.address
        facts = (
            person_text(document.author),  # First, since a narrow pane cuts the middle.
            document.name if document.title not in (None, document.name) else None,
            f"in {address.path.name}" if address.member else None,
            date_text(document.date),
            size_text(document.size),
            counted(pages, "page") if pages else None,
        )
        self.details.set_text(DOT.join(filter(None, facts)))
        self.details.setToolTip(
            tooltip(f"{address_text(address)}\n{document.author or ''}".strip())
        )
        self.recipients.set_text(f"To: {document.recipients}")
        self.recipients.setToolTip(tooltip(document.recipients or ""))
        self.recipients.setVisible(bool(document.recipients))

        links: list[Chip] = []
        if parent := document.parent:
            links.append(
                (f"‹ {parent.name}", "Go to its message", partial(self.visited.emit, parent))
            )
        for each in attachments[:MAX_LINKS]:
            links.append(
                (each.name, f"Show the attachment {each.name}", partial(self.visited.emit, each))
            )
        if rest := attachments[MAX_LINKS:]:
            links.append((f"{len(rest):,} more…", "", partial(self._list, rest)))
        self.links.offer(links)
        self.links.setVisible(bool(links))

    def _list(self, attachments: tuple[DocumentInfo, ...]) -> None:
        menu, chip = QMenu(self), self.links.buttons[-1]
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for each in attachments:
            menu.addAction(menu_text(each.name), partial(self.visited.emit, each))
        menu.popup(chip.mapToGlobal(chip.rect().bottomLeft()))
