"""The tabs beside the list. Each is built when first shown, and updated only while visible."""

from collections.abc import Callable
from itertools import pairwise
from typing import Protocol, cast

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from desktop_search.ui.engine.answer import Context
from desktop_search.ui.widgets.controls import frame, row

PREVIEW, WHY, SIMILAR = "Preview", "Why", "Similar"
SCORE, COMPARE, MODELS = "Score", "Compare results", "Compare models"
"""The tabs inside Why."""


class Tab(Protocol):
    """A widget that shows something about the current search."""

    def show_context(self, context: Context | None) -> None: ...


class SideTabs(QTabWidget):
    """It is a `Tab` too, so a tab can have tabs of its own."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.context: Context | None = None
        self._makers: dict[str, Callable[[], Tab]] = {}
        self._built: dict[str, Tab] = {}
        self._need_scores: set[str] = set()
        self._put_aside: str | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.tabBar().setAccessibleName(name)
        self.currentChanged.connect(self._chosen)

    @property
    def title(self) -> str:
        return self.tabText(self.currentIndex())

    @property
    def chosen(self) -> str:
        """The tab that the user chose, even while the first is shown in its place."""
        return self._put_aside or self.title

    def add(self, title: str, make: Callable[[], Tab], needs_scores: bool = False) -> None:
        """While the list has no scores, the first tab is shown in place of one that needs them."""
        self._makers[title] = make
        if needs_scores:
            self._need_scores.add(title)
        self.addTab(frame("page"), title)

    def tab(self, title: str, *inner: str) -> Tab:
        if title not in self._built:
            self._built[title] = tab = self._makers[title]()
            page = self.widget(list(self._makers).index(title))
            assert page is not None
            row(page).addWidget(cast(QWidget, tab))
            cast(QWidget, tab).show()
            self._put_in_order(page)
        return cast(SideTabs, self._built[title]).tab(*inner) if inner else self._built[title]

    def bring_up(self, title: str, *inner: str) -> None:
        if inner:
            cast(SideTabs, self.tab(title)).bring_up(*inner)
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


class WhyTabs(SideTabs):
    """The score of one result, or else its comparison with another result or another model."""

    def __init__(self) -> None:
        super().__init__("What to explain")
        self.setFocusProxy(None)  # type: ignore[arg-type]
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Or Tab would come back to its bar for ever.

    def show_context(self, context: Context | None) -> None:
        """Selecting a second result compares the two, and going back to one ends that."""
        was_two, is_two = (bool(c and len(c.selected) == 2) for c in (self.context, context))
        if was_two != is_two and self.title == (SCORE if is_two else COMPARE):
            self.context = context
            self.bring_up(COMPARE if is_two else SCORE)
        else:
            super().show_context(context)
