"""The Similar tab: words to add to the search, and the files most like the chosen one."""

from collections.abc import Callable
from functools import partial

from desktop_search.search.search import Search
from desktop_search.similarity.more_like_this import NONE_ALIKE, Neighbour, similar
from desktop_search.similarity.related_words import RelatedWord, related
from desktop_search.ui.desktop.opening import Opener
from desktop_search.ui.engine.answer import Context
from desktop_search.ui.engine.background import Runner
from desktop_search.ui.explain.answer_pane import AnswerPane
from desktop_search.ui.explain.similar_list import NeighbourList
from desktop_search.ui.look.formatting import display_name
from desktop_search.ui.look.theme import em
from desktop_search.ui.widgets.chips import Chips
from desktop_search.ui.widgets.controls import label, pack

MAX_WORDS = 8
MAX_FILES = 10


class SimilarPane(AnswerPane):
    def __init__(self, runner: Runner, add_word: Callable[[str], None], opener: Opener) -> None:
        super().__init__(runner, "Similar")
        self._add_word = add_word
        self._related: tuple[object, list[RelatedWord]] = None, []
        self.words_title = label("Words that go with your search", "heading", wrap=True)
        self.words = Chips()
        self.headline = label(role="title", wrap=True)
        self.about = label(role="muted", wrap=True)
        self.files = NeighbourList(opener)
        pack(self.body, self.words_title, self.words, self.headline, self.about, self.files)
        self.words.setContentsMargins(0, 0, 0, em(self) // 2)
        self.body.addStretch()

    def show_context(self, context: Context | None) -> None:
        if not (context and (result := context.current)):
            self.tell("Choose a result, and this shows the files that are most like it.")
            return
        response, document = context.response, result.document
        searched = " ".join([*response.terms, *(each.searched for each in response.substitutions)])
        asked = (searched, response.generation, context.settings.folders)

        known = self._related[1] if self._related[0] == asked else None

        def job(search: Search) -> tuple[list[RelatedWord], list[Neighbour]]:
            words = related(search.searcher, searched, MAX_WORDS) if known is None else known
            return words, similar(search.searcher, document.address, MAX_FILES)

        self.files.roots = [folder.path for folder in context.settings.folders]
        show = partial(self._show, asked, display_name(document))
        self.ask(context, (searched, document.address, context.settings.folders), job, show)

    def _show(
        self, asked: object, name: str, answer: tuple[list[RelatedWord], list[Neighbour]]
    ) -> None:
        words, files = answer
        self._related = asked, words
        tip = "Add it to the search. Its cosine with your words is {:.3f}."
        self.words.offer(
            [(f"+ {w.term}", tip.format(w.score), partial(self._add_word, w.term)) for w in words]
        )
        for part in (self.words_title, self.words):
            part.setVisible(bool(words))
        self.headline.setText(f"More like {name}")
        by_meaning = files and files[0].by_meaning
        how = "close they are in meaning" if by_meaning else "alike their words are"
        self.about.setText(f"How {how}, from 0 to 1" if files else NONE_ALIKE)
        self.files.show_files(files)
