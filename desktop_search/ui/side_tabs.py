"""The tabs beside the list. Each is built when first shown, and updated only while visible."""

from collections.abc import Callable
from itertools import pairwise
from typing import Protocol, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from desktop_search.ui.engine.session import Context
from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.controls import frame, row


class Tab(Protocol):
    """A widget that shows something about the current search."""

    def show_context(self, context: Context | None) -> None: ...


class SideTabs(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.context: Context | None = None
        self._makers: dict[str, Callable[[], Tab]] = {}
        self._built: dict[str, Tab] = {}
        self._need_scores: set[str] = set()
        self._put_aside: str | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.tabBar().setAccessibleName("About the chosen result")
        self.currentChanged.connect(self._chosen)

    @property
    def title(self) -> str:
        return self.tabText(self.currentIndex())

    @property
    def chosen(self) -> str:
        """The tab that the user chose, which a listing may have put aside."""
        return self._put_aside or self.title

    def add(self, title: str, make: Callable[[], Tab], needs_scores: bool = False) -> None:
        """While the list has no scores, the first tab is shown in place of one that needs them."""
        self._makers[title] = make
        if needs_scores:
            self._need_scores.add(title)
        self.addTab(frame("page"), title)
        unit = em(self)
        self.setMinimumSize(max(22 * unit, self.tabBar().sizeHint().width() + unit), 12 * unit)

    def tab(self, title: str) -> Tab:
        if title not in self._built:
            self._built[title] = tab = self._makers[title]()
            page = self.widget(list(self._makers).index(title))
            assert page is not None
            row(page).addWidget(cast(QWidget, tab))
            cast(QWidget, tab).show()
            self._put_in_order(page)
        return self._built[title]

    def bring_up(self, title: str) -> None:
        self.setCurrentIndex(list(self._makers).index(title))

    def show_context(self, context: Context | None) -> None:
        before, self.context = self.context, context
        was_listing = bool(before and not before.response.terms)
        is_listing = bool(context and not context.response.terms)
        if context and not is_listing and self._put_aside:
            self.bring_up(self._put_aside)
        elif is_listing and not was_listing and (title := self.title) in self._need_scores:
            self.setCurrentIndex(0)
            self._put_aside = title
        else:
            self._tell()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._tell()

    def _put_in_order(self, page: QWidget) -> None:
        """Put a page's controls after the tab bar in the focus order. Qt would put them last."""
        stops: list[QWidget] = [self.tabBar()]
        link = page
        while (link := cast(QWidget, link.nextInFocusChain())) is not page:
            takes_tab = link.focusPolicy() & Qt.FocusPolicy.TabFocus and not link.focusProxy()
            if takes_tab and page.isAncestorOf(link):
                stops.append(link)
        for first, second in pairwise(stops):
            self.setTabOrder(first, second)

    def _chosen(self) -> None:
        self._put_aside = None
        self._tell()

    def _tell(self) -> None:
        if self.isVisible() and (self.context or self.title in self._built):
            self.tab(self.title).show_context(self.context)
