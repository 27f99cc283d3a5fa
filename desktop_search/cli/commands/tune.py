"""`tune`: the k1, b and weights that suit the user's marks best."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, replace

from tqdm import tqdm

from desktop_search.cli import terminal
from desktop_search.cli.commands.evaluate import NO_MARKS, judging
from desktop_search.cli.ranking_flags import add_ranking_flags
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


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--apply", action="store_true", help="save the best values")
    add_ranking_flags(parser)


def run(arguments: Namespace, home: Home) -> None:
    with (
        judging(arguments, home) as (searcher, judged, current),
        tqdm(total=len(judged.searches), unit=" searches", disable=None, leave=False) as bar,
    ):
        tuning = tune(searcher, judged, current, bar.update)
    applied = bool(arguments.apply and tuning)
    if tuning and applied:
        best = tuning.best.parameters
        update(
            home,
            lambda settings: replace(settings, ranking=replace(best, slope=settings.ranking.slope)),
        )
    if arguments.json:
        terminal.say_json(_json(tuning) | {"applied": applied, "notes": judged.notes})
        return
    terminal.note(*judged.notes)
    if tuning:
        _say(tuning, applied)
    else:
        terminal.say(NO_MARKS)


def _point_json(point: Point) -> dict[str, object]:
    ranking = point.parameters
    values = {"model": ranking.model, "k1": ranking.k1, "b": ranking.b}
    return values | {"ndcg_at_10": point.ndcg, "weights": asdict(ranking.weights)}


def _json(tuning: Tuning | None) -> dict[str, object]:
    return {
        "queries": tuning.searches if tuning else 0,
        "verdict": tuning.verdict if tuning else Verdict.TOO_FEW,
        "message": f"{tuning.headline}. {tuning.sentence}" if tuning else NO_MARKS,
        "current": tuning and _point_json(tuning.current),
        "best": tuning and _point_json(tuning.best),
        "left_out_gain": tuning and tuning.left_out_gain,
        "standard_error": tuning and tuning.standard_error,
        "grid": tuning and {"k1": K1_VALUES, "b": B_VALUES, "ndcg_at_10": tuning.grid},
    }


def _say(tuning: Tuning, applied: bool) -> None:
    best, current = tuning.best.parameters, tuning.current.parameters
    signs = {(best.k1, best.b): "*"}
    rows = [
        (
            f"{b:.1f}",
            *(f"{signs.get((k1, b), ' ')}{q:.3f}" for k1, q in zip(K1_VALUES, row, strict=True)),
        )
        for b, row in zip(B_VALUES, tuning.grid, strict=True)
    ]
    table = [("b \\ k1", *(f"{k1:.2f}" for k1 in K1_VALUES)), *reversed(rows)]
    terminal.say(f"{tuning.headline}.", tuning.sentence, "")
    terminal.say(f"nDCG@10 (* is the best; yours are {values_text(current)})", *aligned(table, 1))
    if applied:
        terminal.say(f"Saved {tuning.change or values_text(best)}.")
    elif tuning.verdict is Verdict.BETTER:
        terminal.note("--apply saves them.")
