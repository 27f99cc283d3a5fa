"""A part's formula, with one file's numbers in it."""

from dataclasses import dataclass

from desktop_search.common.wording import counted, figure
from desktop_search.ranking.parameters import Model
from desktop_search.ranking.part_kinds import PartKind
from desktop_search.ranking.parts import ScorePart, Variant
from desktop_search.search.results import Response


@dataclass(frozen=True, slots=True)
class Step:
    name: str
    expression: str
    value: float


def formula_steps(part: ScorePart, response: Response) -> list[Step]:
    """The values are the part's own. The last step multiplies the others into its score."""
    if part.label.kind is PartKind.RECENCY:
        from desktop_search.ranking.scoring import RECENCY_HALF_LIFE_DAYS

        decay = Step(
            "freshness", f"0.5 ^ ({part.tf} / {RECENCY_HALF_LIFE_DAYS})", part.tf_component
        )
        return [decay, _product(part, part.tf_component)]
    if part.label.variant is Variant.WHOLE_NAME:
        lead = Step("lead", "1 + the most that any file gets from each other part", part.idf)
        return [lead, _product(part, part.idf)]
    if part.label.variant is Variant.PASSAGE:
        from desktop_search.ranking.scoring import PASSAGE_POWER

        share = f"({part.tf} of the {part.length} words in one passage) ^ {PASSAGE_POWER}"
        steps = [_query_rarity(part, response), Step("prominence", share, part.tf_component)]
        return [*steps, _product(part, part.idf, part.tf_component)]
    if part.similarity is not None:
        from desktop_search.ranking.scoring import CHANCE_SIMILARITY, PASSAGE_COST

        chance = f"{CHANCE_SIMILARITY} − {PASSAGE_COST} × ln({counted(part.length, 'passage')})"
        return [
            _query_rarity(part, response),
            Step("similarity", "the cosine of the search and the closest passage", part.similarity),
            Step("prominence", f"{figure(part.similarity)} − {chance}", part.tf_component),
            _product(part, part.idf, part.tf_component),
        ]
    steps = [_rarity(part, response), *_frequency(part, response)]
    if response.parameters.model.uses_norms:
        steps.append(Step("weight", "the term's share of the query's vector", part.weight))
    return [*steps, _product(part, part.idf, part.tf_component)]


def _product(part: ScorePart, *factors: float) -> Step:
    factors = factors if part.weight == 1 else (*factors, part.weight)
    return Step("points", " × ".join(map(figure, factors)), part.score)


def _query_rarity(part: ScorePart, response: Response) -> Step:
    is_cosine = response.parameters.model.uses_norms
    return Step(
        "rarity", "1, as for a cosine" if is_cosine else "the words' rarities, summed", part.idf
    )


def _rarity(part: ScorePart, response: Response) -> Step:
    documents, df = max(response.documents, part.df), part.df
    model = response.parameters.model
    if df == 0:
        expression = "0, as no file has it in its text"
    elif model is Model.BM25:
        expression = f"ln(({documents} − {df} + 0.5) / ({df} + 0.5) + 1)"
    else:
        expression = f"{'ln' if model is Model.TFIDF else 'log10'}({documents} / {df})"
    return Step("rarity", expression, part.idf)


def _frequency(part: ScorePart, response: Response) -> list[Step]:
    parameters, tf, norm = response.parameters, part.tf, figure(part.length_norm)
    k1, b = f"{parameters.k1:g}", f"{parameters.b:g}"
    if parameters.model is Model.TFIDF:
        return [Step("prominence", str(tf), part.tf_component)]
    if parameters.model.uses_norms:
        length = _vector_length(part, response)
        frequency = f"log10({tf} + 1) / {norm}" if part.length_norm else "0, as the length is 0"
    else:
        length = f"1 − {b} + {b} × {part.length} / {round(part.average_length, 2):.10g}"
        if part.label.kind is PartKind.PROXIMITY:
            length = f"min(1, {length})"
        elif part.label.variant is Variant.EVERY_WORD:
            length = f"max(1, {length})"
        if parameters.model is Model.BM25:
            frequency = f"{tf} × ({k1} + 1) / ({tf} + {k1} × {norm})"
        else:
            frequency = f"{tf} / ({k1} × {norm} + {tf})"
    return [
        Step("length", length, part.length_norm),
        Step("prominence", frequency, part.tf_component),
    ]


def _vector_length(part: ScorePart, response: Response) -> str:
    if part.label.kind not in (PartKind.CONTENT, PartKind.PROXIMITY):
        length = 1 if part.label.variant is Variant.EVERY_WORD else part.length
        return f"√({length}) × log10(2) × {figure(part.idf)}"
    if response.parameters.model is Model.TFIDF_COSINE:
        return "√(the sum of each of the file's word weights, squared)"
    slope, mean = response.parameters.slope, response.mean_norm
    pivot = f"(1 − {slope:g}) × {figure(mean)}"
    if slope == 0:
        return pivot
    return f"{pivot} + {slope:g} × {figure((part.length_norm - (1 - slope) * mean) / slope)}"
