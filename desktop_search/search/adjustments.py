"""The adjustments of a score. To add one, write a function here and list it in `ADJUSTMENTS`."""

import re
from collections.abc import Callable, Iterator
from functools import partial, reduce

import numpy as np

from desktop_search.analysis.keys import Field
from desktop_search.common.arrays import Floats, Mask
from desktop_search.common.wording import counted
from desktop_search.query.ast import CueKind
from desktop_search.query.cues import Cue
from desktop_search.ranking.adjustments import Adjustment, MarkDown
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.search.matching.matcher import Matcher
from desktop_search.search.searcher import Searcher

RECENT_DAYS, LATEST_DAYS = 365, 60
"""The age at which a file gets half of the gain."""
ONLY_MENTIONED = 0.75
"""The strength for a file that has a time's words, but another date."""
OPENED = 0.5
"""What opening a file is worth, beside marking it as good."""
_NEWER = "it is newer"


def _cues(matcher: Matcher, *kinds: CueKind) -> list[Cue]:
    return [cue for cue in matcher.plan.cues if cue.kind in kinds and not cue.is_off]


def _time(searcher: Searcher, matcher: Matcher) -> Iterator[Adjustment]:
    for cue in _cues(matcher, CueKind.TIME):
        dated = matcher.fitting(cue)
        words = [t for t in matcher.plan.terms if t.cue is cue.kind and t.label in cue.text.lower()]
        strengths = dated.astype(np.float64)
        # "March 2025" means the same in any file, and "last month" does not.
        if any(len(term.label) >= 4 and term.label[:4].isdigit() for term in words):
            mentioned = reduce(np.logical_and, map(matcher.mask, words))
            strengths = np.maximum(strengths, ONLY_MENTIONED * mentioned)

        def reason(doc: int, dated: Mask = dated, text: str = cue.text) -> str:
            return f"its date fits “{text}”" if dated[doc] else f"it has the words of “{text}”"

        rule = f"1 if its date fits, or {ONLY_MENTIONED} if it only has the words"
        title = f"{cue.label}, as you asked"
        yield Adjustment(PartKind.CUE, title, "date", strengths, rule, reason, term=cue.text)


def _type_or_sender(searcher: Searcher, matcher: Matcher) -> Iterator[Adjustment]:
    for cue in _cues(matcher, CueKind.TYPE, CueKind.SENDER):
        what = "type" if cue.kind is CueKind.TYPE else "sender"
        title, clause = f"{cue.label}, as you asked", f"its {what} fits “{cue.text}”"
        rule, fits = f"1, as {clause}", matcher.fitting(cue)
        yield Adjustment(PartKind.CUE, title, what, fits, rule, _always(clause), term=cue.text)


def _always(clause: str) -> Callable[[int], str]:
    return lambda _: clause


def _how_old(why: str, ages: Floats, doc: int) -> str:
    return f"{why} (it is {counted(int(ages[doc]), 'day') if ages[doc] else 'under a day'} old)"


def _latest(searcher: Searcher, matcher: Matcher) -> Iterator[Adjustment]:
    """Age also counts from the newest file with every word, since a series may have ended."""
    for cue in _cues(matcher, CueKind.LATEST):
        ages = searcher.by_age(np.asarray)
        words = (matcher.mask(term) for term in matcher.plan.terms if not term.cue)
        has_all = reduce(np.logical_and, words, ~searcher.snapshot.column("is_bulk"))
        newest = min(ages[matcher.docs[has_all[matcher.docs]]].tolist(), default=0)
        behind = (ages - newest).clip(0)
        strengths = (LATEST_DAYS / (LATEST_DAYS + ages) + LATEST_DAYS / (LATEST_DAYS + behind)) / 2
        rule = (
            f"the mean of 1 / (1 + days / {LATEST_DAYS}) for its age, and for how much older it is"
            " than the newest file with every word"
        )
        title = "newer, as you asked"
        reason = partial(_how_old, f"“{cue.text}” favours newer files", ages)
        yield Adjustment(PartKind.CUE, title, "newer", strengths, rule, reason, _NEWER, cue.text)


def _recent(searcher: Searcher, matcher: Matcher) -> Iterator[Adjustment]:
    """Among near-equals, the newer file wins."""
    yield searcher.by_age(_recency)


def _recency(ages: Floats) -> Adjustment:
    strengths = RECENT_DAYS / (RECENT_DAYS + ages)
    reason = partial(_how_old, "newer files are favoured", ages)
    title, rule = "how recent it is", f"1 / (1 + its age in days / {RECENT_DAYS})"
    return Adjustment(PartKind.RECENCY, title, "recent", strengths, rule, reason, _NEWER)


def _bulk_mail(searcher: Searcher, matcher: Matcher) -> Iterator[Adjustment]:
    """Unless its sender was asked for: by a cue, by from:, or with every word."""
    if not (bulk := searcher.snapshot.column("is_bulk")).any():
        return
    terms = [term for term in matcher.plan.terms if Field.AUTHOR in term.fields]
    sent = {term: matcher.finder.mask(term.patterns, (Field.AUTHOR,)) for term in terms}
    asked = [sent[term] for term in terms if term.fields == (Field.AUTHOR,)]
    asked += map(matcher.fitting, _cues(matcher, CueKind.SENDER))
    if words := [sent[term] for term in terms if not term.cue]:
        asked.append(reduce(np.logical_and, words))
    unasked = reduce(lambda docs, exempt: docs & ~exempt, asked, bulk)
    rule, what = "−1 / (1 + its weight)", "looks like an advert or mail to a list"
    reason, ahead = _always(f"it {what}"), f"the other {what}"
    yield MarkDown(PartKind.BULK, "bulk mail", "bulk", unasked, rule, reason, ahead)


def _chosen_before(searcher: Searcher, matcher: Matcher) -> Iterator[Adjustment]:
    """What was opened for "latest" or "last month" may no longer be what those words mean."""
    if not (matcher.query.history and searcher.choices.all):
        return
    times = _cues(matcher, CueKind.LATEST, CueKind.TIME)
    is_relative = any(not re.search(r"\d{4}", cue.text) for cue in times)
    rows: dict[tuple[str, str], dict[int, tuple[float, str]]] = {}
    for doc, (likeness, choice) in searcher.choices.bearing_on(matcher.query).items():
        if choice.grade is not None:
            short = "good" if choice.grade > 0 else "bad"
            rows.setdefault((f"marked it as {short}", short), {})[doc] = likeness, choice.query
        elif not is_relative:
            rows.setdefault(("opened it", "opened"), {})[doc] = OPENED * likeness, choice.query
    for (act, short), found in sorted(rows.items()):
        strengths = np.zeros(searcher.snapshot.max_doc)
        strengths[[*found]] = [strength for strength, _ in found.values()]
        reasons = {doc: f"you {act} in a search for “{text}”" for doc, (_, text) in found.items()}
        rule = "the share of their words that the two searches have in common"
        row = PartKind.HISTORY, f"you {act}", short, strengths
        if short == "bad":
            rule, ahead = f"−({rule}) / (1 + its weight)", "you marked the other as bad"
            yield MarkDown(*row, rule, reasons.__getitem__, ahead)
        else:
            yield Adjustment(*row, f"{OPENED} × " * (short == "opened") + rule, reasons.__getitem__)


ADJUSTMENTS = (
    (PartKind.CUE, _time),
    (PartKind.CUE, _type_or_sender),
    (PartKind.CUE, _latest),
    (PartKind.RECENCY, _recent),
    (PartKind.BULK, _bulk_mail),
    (PartKind.HISTORY, _chosen_before),
)
"""In the order of a breakdown, each with the kind whose weight turns it on."""
