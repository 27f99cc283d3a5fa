"""The choice of formula, and the values that a person can move."""

from dataclasses import dataclass, field, make_dataclass
from enum import StrEnum

from desktop_search.common.validation import (
    check_choice,
    check_fraction,
    check_not_negative,
    check_types,
)
from desktop_search.ranking.part_kinds import EXTRAS, PartKind


class Model(StrEnum):
    BM25 = "bm25"
    BM25_TEXTBOOK = "bm25-textbook"
    TFIDF = "tfidf"
    TFIDF_COSINE = "tfidf-cosine"
    TFIDF_PIVOTED = "tfidf-pivoted"

    @property
    def saturates(self) -> bool:
        """Whether k1 and b apply."""
        return self in (Model.BM25, Model.BM25_TEXTBOOK)

    @property
    def parameter_names(self) -> tuple[str, ...]:
        """The fields of `Parameters` that change its scores."""
        return ("k1", "b") if self.saturates else ("slope",) if self is Model.TFIDF_PIVOTED else ()

    @property
    def uses_norms(self) -> bool:
        """Whether a score is divided by the length of the document's vector."""
        return self in (Model.TFIDF_COSINE, Model.TFIDF_PIVOTED)


_WEIGHT_FIELDS = [(kind.value, float, info.default_weight) for kind, info in EXTRAS.items()]


@dataclass(frozen=True)
class Weights(make_dataclass("Weights", _WEIGHT_FIELDS, frozen=True)):  # type: ignore[misc]
    """How much each extra counts beside the content, with a field for each. 0 turns one off."""

    def __post_init__(self) -> None:
        check_types(self)
        for kind in EXTRAS:
            check_not_negative(kind.value, self.of(kind))

    def of(self, kind: PartKind) -> float:
        """Capped, so that no score overflows."""
        return min(getattr(self, kind, 1.0), 1e9)


@dataclass(frozen=True, slots=True)
class Parameters:
    model: Model = Model.BM25
    k1: float = 1.5
    b: float = 0.75
    slope: float = 0.75
    weights: Weights = field(default_factory=Weights)

    def __post_init__(self) -> None:
        check_choice(("model",), self.model, list(Model))
        object.__setattr__(self, "model", Model(self.model))  # It may be given by name.
        check_types(self)
        check_not_negative("k1", self.k1)
        check_fraction("b", self.b)
        check_fraction("slope", self.slope)

    @property
    def length_counts(self) -> bool:
        """Whether a longer file earns less for the same mentions."""
        names = self.model.parameter_names
        return self.model is not Model.TFIDF and all(getattr(self, name) for name in names)
