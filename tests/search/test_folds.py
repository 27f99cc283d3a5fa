"""One row for copies, for a conversation, or for a family of near-identical files."""

from desktop_search.ranking.parameters import Parameters
from desktop_search.search.request import Page, Query
from desktop_search.search.results import Fold, Relation
from tests.conftest import STARTED, WORDS

FORM, OTHER = " ".join(WORDS[:30]), " ".join(WORDS[30:])


def rows(index, text, **page):
    return index.opened.search(Query(text), Page(Parameters(), folds=True, **page), index.settings)


def folded(index, text):
    return {r.document.name: r.fold.others if r.fold else 0 for r in rows(index, text).results}


def series(count):
    """The first is the oldest, and the best match for "water"."""
    return {
        f"{2000 + n}/bill {n}.txt": (f"{'water ' * (1 if n else 3)}{n}7.50 {FORM}", STARTED + n)
        for n in range(count)
    }


def test_copies_fold_wherever_they_are_and_are_all_counted(make_index):
    index = make_index({"b/y.txt": "same words", "c.txt": "same thing"})
    index.add({"a/x.txt": "same words"})
    response = rows(index, "same")
    assert (response.total, sum(response.counts.by_kind.values())) == (3, 3)
    assert [r.fold for r in response.results] == [Fold(Relation.COPY, 1, 0, False), None]


def test_a_series_shows_its_best_match_and_opens_newest_first(make_index):
    index = make_index(series(40) | {"note.txt": f"water {OTHER} {OTHER}"})
    response = rows(index, "water", limit=2)
    best, note = response.results
    assert (best.document.name, best.fold) == ("bill 0.txt", Fold(Relation.FAMILY, 39, 39, False))
    assert (note.rank, response.total, response.has_more) == (41, 41, False)

    unfolded = frozenset([best.document.address])
    pages = [rows(index, "water", unfolded=unfolded, offset=at) for at in (0, 20, 40)]
    opened = [result for page in pages for result in page.results]
    assert [page.has_more for page in pages] == [True, True, False]
    assert [r.document.name for r in opened[1:-1]] == [f"bill {n}.txt" for n in range(39, 0, -1)]
    ranks = {r.document.name: r.rank for r in index.search("water").results}
    assert {r.document.name: r.rank for r in opened} == ranks


def test_drafts_fold_but_other_uses_of_a_template_do_not(make_index):
    files = {
        "lease v1.txt": f"rent {FORM}",
        "lease final (2).txt": f"rent due {FORM}",
        "lease 3.txt": f"rent {' '.join(WORDS[:8])} {OTHER}",
        "lease garage.txt": f"rent garage {FORM}",
        "anna/lease.txt": f"rent anna {FORM}",
    }
    index = make_index(files)
    assert sorted(folded(index, "rent").values()) == [0, 0, 0, 1]
    assert not any(folded(index, "rent due").values())  # Only one draft has both words.


def test_short_texts_are_no_family(make_index):
    index = make_index({"note 1.txt": "pin is 1234", "note 2.txt": "pin is 9876"})
    assert folded(index, "pin") == {"note 1.txt": 0, "note 2.txt": 0}


def mail(number, sender, headers, body):
    return f"From: {sender}@example.org\nMessage-ID: <{number}@example.org>\n{headers}\n\n{body}"


def test_a_thread_and_one_senders_adverts_each_take_a_row(make_index):
    advert = "List-Id: <offers>\nSubject: "
    files = {
        "1.eml": mail(1, "ann", "Subject: Trip", "a tent"),
        "2.eml": mail(2, "bob", "Subject: Re: Trip\nIn-Reply-To: <1@example.org>", "my tent"),
        "3.eml": mail(3, "shop", advert + "Sale", f"tent {FORM}"),
        "4.eml": mail(4, "shop", advert + "Sale 2", f"tent {FORM}"),
        "5.eml": mail(5, "rival", advert + "Sale", f"tent {FORM}"),
        "6.eml": mail(6, "shop", advert + "Recall", f"tent {FORM}"),
    }
    folds = [result.fold for result in rows(make_index(files), "tent").results]
    assert len(folds) == 4
    assert [fold[:2] for fold in folds if fold] == [
        (Relation.CONVERSATION, 1),
        (Relation.FAMILY, 1),
    ]
