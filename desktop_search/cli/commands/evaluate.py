"""`evaluate`: nDCG@10 and MRR on the user's marks."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager

from desktop_search.cli import terminal
from desktop_search.cli.commands.marks import HOW_TO_MARK
from desktop_search.cli.ranking_flags import add_ranking_flags, flags_from
from desktop_search.common.wording import searches
from desktop_search.evaluation.judgments import JudgmentStore
from desktop_search.evaluation.metrics import (
    COLUMNS,
    Evaluation,
    JudgedQueries,
    evaluate,
    judgments,
)
from desktop_search.explain.breakdown import aligned, parameters_text
from desktop_search.ranking.parameters import Parameters
from desktop_search.search.searcher import Searcher
from desktop_search.service import Service, parameters_for, query_for
from desktop_search.settings.home import Home

add_arguments = add_ranking_flags
NO_MARKS = f"No search has a good file marked. {HOW_TO_MARK}"


@contextmanager
def judging(
    arguments: Namespace, home: Home
) -> Iterator[tuple[Searcher, JudgedQueries, Parameters]]:
    """Opens the index, and gives the marked searches and the ranking to measure on them."""
    flags = flags_from(arguments)
    with Service(home) as service, service.searching() as (searcher, settings):
        parameters, marks = parameters_for(flags, settings), JudgmentStore(home).locate(searcher)
        yield searcher, judgments(searcher, marks, query_for(flags, "")), parameters


def run(arguments: Namespace, home: Home) -> None:
    with judging(arguments, home) as (searcher, judged, parameters):
        evaluation = evaluate(searcher, judged, parameters)
    if arguments.json:
        terminal.say_json(_json(evaluation))
        return
    terminal.note(*evaluation.notes)
    if not evaluation.searches:
        terminal.say(NO_MARKS)
        return
    terminal.say(*aligned([COLUMNS, *(each.cells for each in evaluation.searches)], left=1))
    terminal.say(
        "",
        f"nDCG@10 {evaluation.ndcg:.3f} and MRR {evaluation.mrr:.3f},"
        f" on {searches(len(evaluation.searches))}"
        f" under {parameters_text(parameters)}. 1 is perfect.",
    )


def _json(evaluation: Evaluation) -> dict[str, object]:
    parameters = evaluation.parameters
    return {
        "model": parameters.model,
        "k1": parameters.k1,
        "b": parameters.b,
        "slope": parameters.slope,
        "queries": len(evaluation.searches),
        "ndcg_at_10": evaluation.ndcg,
        "mrr": evaluation.mrr,
        "notes": evaluation.notes,
        "results": [
            {
                "query": each.query,
                "good": each.good,
                "bad": each.bad,
                "ndcg_at_10": each.ndcg,
                "reciprocal_rank": each.reciprocal_rank,
            }
            for each in evaluation.searches
        ],
    }
