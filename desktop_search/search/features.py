"""Reads from the index what each row of a breakdown needs, and makes its formula."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, TypeVar, cast

import numpy as np

from desktop_search.analysis.folding import fold
from desktop_search.analysis.keys import Field
from desktop_search.analysis.patterns import Forms, Pattern, as_typed
from desktop_search.analysis.words import words_of
from desktop_search.common.arrays import NOTHING, Mask, mask_of
from desktop_search.common.documents import STORED_KINDS, Kind
from desktop_search.ranking.closeness import Closeness
from desktop_search.ranking.parameters import Parameters, Weights
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.ranking.parts import Formula
from desktop_search.ranking.scoring import Scorer
from desktop_search.ranking.tables import look_up
from desktop_search.ranking.weighting import QueryTerm, Weighting
from desktop_search.ranking.whole_name import FullName, WholeName
from desktop_search.ranking.word import Form, Postings, Word, commonest
from desktop_search.search import proximity
from desktop_search.search.adjustments import ADJUSTMENTS
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.matching.terms import Term
from desktop_search.search.meaning.by_meaning import Meaning
from desktop_search.search.searcher import Searcher

Kept = TypeVar("Kept")
_MAIL = STORED_KINDS.index(Kind.MAIL)


class Features:
    """Makes each formula when it is first needed, and keeps it. No parameter changes one."""

    def __init__(
        self,
        searcher: Searcher,
        matcher: Matcher,
        meaning: Meaning | None,
        earlier: "Features | None" = None,
    ) -> None:
        """Words and pairs that the `earlier` search also had are reused, with their tables."""
        self._searcher, self._matcher, self._meaning = searcher, matcher, meaning
        self._terms, self._finder = matcher.plan.terms, matcher.finder
        self._max_doc = searcher.snapshot.max_doc
        self._kept: dict[Hashable, Any] = {}
        self._inherited = earlier._kept if earlier else {}

    def scorer(self, parameters: Parameters) -> Scorer:
        formulas = self._formulas(parameters.weights)
        norms = self._searcher.norms if formulas and parameters.model.uses_norms else None
        terms = [term for term, _ in self._words]
        weighting = Weighting(parameters, self._searcher.snapshot.doc_count, terms, norms)
        return Scorer(formulas, weighting)

    def _formulas(self, weights: Weights) -> list[Formula]:
        """In the order of a breakdown. One whose weight is 0 is not made."""
        formulas: list[Formula] = [word for _, words in self._words for word in words]
        if self._matcher.query.plain or not self._terms:
            return formulas
        makers = [
            (PartKind.PROXIMITY, self._closeness),
            (PartKind.NAME, self._whole_name),
            (PartKind.MEANING, self._meaning.formulas if self._meaning else tuple),
            *((kind, partial(make, self._searcher, self._matcher)) for kind, make in ADJUSTMENTS),
        ]
        for number, (kind, make) in enumerate(makers):
            if weights.of(kind):
                if number not in self._kept:
                    self._kept[number] = list(make())
                formulas += self._kept[number]
        return [*formulas, *self._full_name(formulas)] if weights.of(PartKind.NAME) else formulas

    def _once(self, make: Callable[..., Kept], *arguments: Hashable) -> Kept:
        """What this search or the earlier one made from the same arguments."""
        if (key := (make.__name__, *arguments)) not in self._kept:
            self._kept[key] = self._inherited[key] if key in self._inherited else make(*arguments)
        return cast(Kept, self._kept[key])

    @cached_property
    def _words(self) -> list[tuple[QueryTerm, list[Word]]]:
        return [self._once(self._word, index, term) for index, term in enumerate(self._terms)]

    def _word(self, index: int, term: Term) -> tuple[QueryTerm, list[Word]]:
        """Its row, and for a hyphenated term that a text lacks, a row for each of its words."""
        plain = self._matcher.query.plain
        fields = [field for field in term.fields if field is Field.CONTENT or not plain]
        forms = list(self._form(term.label, term.pattern, fields))
        for each in term.expansions:
            forms += self._form(each.label, each.pattern, fields, each.variant, each.discount)
        in_query = QueryTerm(forms[0].df if forms else 0, term.boost, len(term.boosts))
        words = []
        if forms:
            # Telling a phrase's forms apart would read its positions twice.
            typed = term.typed if term.label.isalpha() and not forms[0].variant else term.pattern
            has_typed = None if plain else self._finder.mask((typed,), term.fields)
            words.append(Word(term.label, index, forms, in_query, self._max_doc, has_typed))
        for each in term.pieces if Field.CONTENT in fields else ():
            whole = mask_of(words[0].docs if forms else NOTHING, self._max_doc)
            piece = self._postings(each.pattern, Field.CONTENT)
            if len((apart := piece.only(~whole[piece.docs])).docs):
                df = commonest([piece])
                form = Form(each.label, [apart], self._max_doc, each.variant, each.discount, df)
                words.append(Word(term.label, index, [form], in_query, self._max_doc))
        return in_query, words

    def _postings(self, pattern: Pattern, field: Field) -> Postings:
        found = self._finder.find(pattern, field)
        return Postings(self._searcher.places[field], found.docs, found.tf)

    def _form(
        self,
        label: str,
        pattern: Pattern,
        fields: Sequence[Field],
        variant: str | None = None,
        discount: float = 1.0,
    ) -> Iterator[Form]:
        postings = {f: found for f in fields if len((found := self._postings(pattern, f)).docs)}
        if not postings:
            return
        df = commonest(postings.values())
        if Field.CONTENT in postings and not self._matcher.query.plain:
            own, quoted = self._once(self._own_and_quoted, pattern)
            postings |= {Field.CONTENT: own, Field.QUOTED: quoted}
        if (title := postings.get(Field.TITLE)) and (name := postings.get(Field.NAME)):
            # A message is named after its subject.
            is_mail = self._searcher.snapshot.column("kind")[title.docs] == _MAIL
            in_name, _ = look_up(name.docs, name.tf, title.docs)
            postings[Field.TITLE] = title.only(~(is_mail & in_name))
        lists = [each for each in postings.values() if len(each.docs)]
        yield Form(label, lists, self._max_doc, variant, discount, df)

    def _own_and_quoted(self, pattern: Pattern) -> tuple[Postings, Postings]:
        """Splits the content's postings into the writer's own words, and quotes and signatures."""
        text, quoted = (self._postings(pattern, f) for f in (Field.CONTENT, Field.QUOTED))
        if not len(quoted.docs):
            return text, quoted
        tf = np.minimum(look_up(quoted.docs, quoted.tf, text.docs)[1], text.tf)
        own = text._replace(tf=text.tf - tf).only(text.tf > tf)
        return own, Postings(quoted.place, text.docs, tf).only(tf > 0)

    def _closeness(self) -> Iterator[Formula]:
        in_text = {
            t: self._once(self._in_text, t) for t in self._terms if Field.CONTENT in t.fields
        }
        text, pairs, neighbours = self._searcher.places[Field.CONTENT], [], []
        for first, second, gap in self._matcher.plan.pairs[: proximity.MAX_PAIRS]:
            words = in_text[first], in_text[second]
            if pair := self._once(proximity.pair, *words, text):
                pairs.append(pair)
                neighbours.append((*words, gap))
        counter = proximity.Counter(list(in_text.values()), neighbours, self._max_doc)
        if len((bound := counter.passage_bound())[0]) or pairs:
            yield Closeness([word.label for word in in_text.values()], pairs, bound, counter.count)

    def _in_text(self, term: Term) -> proximity.TextWord:
        """If no text has the term, its first expansion."""
        label, pattern, discount = term.label, term.pattern, 1.0
        if term.expansions and not self._finder.exists(pattern, (Field.CONTENT,)):
            first = term.expansions[0]
            label, pattern, discount = first.label, first.pattern, first.discount
        spans = self._finder.find(pattern, Field.CONTENT).spans
        own, _ = self._once(self._own_and_quoted, pattern)
        return proximity.TextWord(label, own, spans, discount)

    @cached_property
    def _has_extension(self) -> Mask:
        """For each of the named docs: whether the query ends with its extension."""
        if not len(docs := self._matcher.plan.named_docs):
            return np.zeros(0, np.bool_)
        last = fold("".join(words_of(self._matcher.plan.whole_name)[1:][-1:]))
        with_it = self._finder.find(Forms(as_typed(last)), Field.EXTENSION).docs
        return mask_of(with_it, self._max_doc)[docs]

    def _whole_name(self) -> Iterator[Formula]:
        if len(docs := self._matcher.plan.named_docs[~self._has_extension]):
            yield WholeName(self._matcher.plan.whole_name, docs)

    def _full_name(self, others: Sequence[Formula]) -> Iterator[Formula]:
        if len(docs := self._matcher.plan.named_docs[self._has_extension]):
            key = FullName, *others
            name = self._matcher.plan.whole_name
            yield self._kept.setdefault(key, FullName(name, docs, others, self._max_doc))
