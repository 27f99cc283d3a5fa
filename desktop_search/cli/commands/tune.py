"""`tune`: the k1 and b that suit the user's marks best."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from tqdm import tqdm

from desktop_search.cli import terminal
from desktop_search.cli.commands.marks import HOW_TO_MARK
from desktop_search.cli.documents import searching
from desktop_search.cli.ranking_flags import add_ranking_flags, parameters_from, query_from
from desktop_search.evaluation.judgments import JudgmentStore
from desktop_search.evaluation.metrics import judgments
from desktop_search.evaluation.tuning import (
    B_VALUES,
    K1_VALUES,
    Point,
    Tuning,
    Verdict,
    tune,
    values_text,
)
from desktop_search.explain.breakdown import aligned
from desktop_search.settings.file import update
from desktop_search.settings.home import Home

_NO_MARKS = f"No search has a good file marked. {HOW_TO_MARK}"


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--apply", action="store_true", help="save the best k1 and b")
    add_ranking_flags(parser)


def run(arguments: Namespace, home: Home) -> None:
    with searching(home) as (searcher, settings):
        current = parameters_from(arguments, settings)
        judged = judgments(
            searcher, JudgmentStore(home).locate(searcher), query_from(arguments, "")
        )
        with tqdm(total=len(judged.searches), unit=" searches", disable=None, leave=False) as bar:
            found = tune(searcher, judged, current, bar.update)
    if applied := bool(arguments.apply and found):
        assert found
        best = found.best.parameters
        update(
            home,
            lambda s: replace(
                s, ranking=replace(s.ranking, model=best.model, k1=best.k1, b=best.b)
            ),
        )
    if arguments.json:
        terminal.say_json(_json(found) | {"applied": applied, "notes": judged.notes})
        return
    for sentence in judged.notes:
        terminal.note(sentence)
    if found:
        _say(found, applied)
    else:
        terminal.say(_NO_MARKS)


def _point_json(point: Point) -> dict[str, object]:
    own = point.parameters
    return {"model": own.model, "k1": own.k1, "b": own.b, "ndcg_at_10": point.ndcg}


def _json(found: Tuning | None) -> dict[str, object]:
    return {
        "queries": found.searches if found else 0,
        "verdict": found.verdict if found else Verdict.TOO_FEW,
        "message": f"{found.headline}. {found.sentence}" if found else _NO_MARKS,
        "current": found and _point_json(found.current),
        "best": found and _point_json(found.best),
        "left_out_gain": found and found.left_out_gain,
        "standard_error": found and found.standard_error,
        "grid": found and {"k1": K1_VALUES, "b": B_VALUES, "ndcg_at_10": found.grid},
    }


def _say(found: Tuning, applied: bool) -> None:
    best, current = found.best.parameters, found.current.parameters
    signs = {(best.k1, best.b): "*"}
    rows = [
        (
            f"{b:.1f}",
            *(f"{signs.get((k1, b), ' ')}{q:.3f}" for k1, q in zip(K1_VALUES, row, strict=True)),
        )
        for b, row in zip(B_VALUES, found.grid, strict=True)
    ]
    table = [("b \\ k1", *(f"{k1:.2f}" for k1 in K1_VALUES)), *reversed(rows)]
    terminal.say(f"nDCG@10 (* is the best; yours are {values_text(current)})", *aligned(table, 1))
    terminal.say("", f"{found.headline}.", found.sentence)
    if applied:
        terminal.say(f"Saved {values_text(best)}.")
    elif found.verdict is Verdict.BETTER:
        terminal.note("--apply saves them.")
