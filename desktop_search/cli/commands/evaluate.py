"""`evaluate`: nDCG@10 and MRR on the user's marks."""

from argparse import Namespace

from desktop_search.cli import terminal
from desktop_search.cli.commands.marks import HOW_TO_MARK
from desktop_search.cli.documents import searching
from desktop_search.cli.ranking_flags import add_ranking_flags, parameters_from, query_from
from desktop_search.common.wording import searches
from desktop_search.evaluation.judgments import JudgmentStore
from desktop_search.evaluation.metrics import COLUMNS, Evaluation, evaluate, judgments
from desktop_search.explain.breakdown import aligned, parameters_text
from desktop_search.settings.home import Home

add_arguments = add_ranking_flags


def run(arguments: Namespace, home: Home) -> None:
    with searching(home) as (searcher, settings):
        parameters = parameters_from(arguments, settings)
        judged = judgments(
            searcher, JudgmentStore(home).locate(searcher), query_from(arguments, "")
        )
        found = evaluate(searcher, judged, parameters)
    if arguments.json:
        terminal.say_json(_json(found))
        return
    for sentence in found.notes:
        terminal.note(sentence)
    if not found.searches:
        terminal.say(f"No search has a good file marked. {HOW_TO_MARK}")
        return
    terminal.say(*aligned([COLUMNS, *(each.cells for each in found.searches)], left=1))
    terminal.say(
        "",
        f"nDCG@10 {found.ndcg:.3f} and MRR {found.mrr:.3f}, on {searches(len(found.searches))}"
        f" under {parameters_text(parameters)}. 1 is perfect.",
    )


def _json(found: Evaluation) -> dict[str, object]:
    parameters = found.parameters
    return {
        "model": parameters.model,
        "k1": parameters.k1,
        "b": parameters.b,
        "slope": parameters.slope,
        "queries": len(found.searches),
        "ndcg_at_10": found.ndcg,
        "mrr": found.mrr,
        "notes": found.notes,
        "results": [
            {
                "query": each.query,
                "good": each.good,
                "bad": each.bad,
                "ndcg_at_10": each.ndcg,
                "reciprocal_rank": each.reciprocal_rank,
            }
            for each in found.searches
        ],
    }
