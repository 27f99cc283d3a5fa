import pytest

from desktop_search.ranking.parameters import Parameters
from desktop_search.search.request import Page, Query, Sort
from desktop_search.ui.desktop.opening import Opener
from desktop_search.ui.engine.answer import Context
from desktop_search.ui.engine.background import IndexOpener, Runner
from desktop_search.ui.preview.pane import PreviewPane


class Previewing:
    """A preview of a real index, without the rest of the window."""

    def __init__(self, qtbot, index):
        self.qtbot, self.index = qtbot, index
        self.runner = Runner(IndexOpener(index.home.index_file))
        self.opener = Opener(index.home, None)
        self.pane = PreviewPane(self.runner, self.opener)
        self.viewer = self.pane.viewer
        self.pane.resize(600, 700)
        with qtbot.waitExposed(self.pane):
            self.pane.show()

    def tell(self, text, rank=1):
        query, settings = Query(text), self.index.settings
        response = self.index.opened.search(query, Page(Parameters()), settings)
        chosen = response.results[rank - 1 : rank]
        self.pane.show_context(Context(query, settings, Sort.BEST, response, chosen))

    def show(self, text, rank=1):
        self.tell(text, rank)
        self.settle()

    def settle(self):
        def settled():
            self.pane.repaint()  # Pages ask for their highlights as they are painted.
            return self.runner.idle and self.viewer.idle

        self.qtbot.waitUntil(settled)

    def click(self, button):
        assert button.isVisible()
        button.click()
        self.settle()

    @property
    def count(self):
        return " ".join(self.pane.count.accessibleName().split())

    def close(self):
        self.pane.hide()
        self.pane.show_context(None)
        self.settle()
        self.runner.close()
        self.opener.close()
        self.pane.deleteLater()


@pytest.fixture
def preview(qtbot, look, make_index):
    made = []

    def preview(files, query):
        made.append(Previewing(qtbot, make_index(files)))
        made[-1].show(query)
        return made[-1]

    yield preview
    for each in made:
        each.close()
