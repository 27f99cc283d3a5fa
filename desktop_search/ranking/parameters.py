"""The choice of formula, and the values that a person can move."""

import math
from dataclasses import dataclass
from enum import StrEnum

from desktop_search.common.errors import UsageError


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


class ParameterError(UsageError):
    """A value is outside its range."""


@dataclass(frozen=True, slots=True)
class Parameters:
    model: Model = Model.BM25
    k1: float = 1.5
    b: float = 0.75
    slope: float = 0.75

    def __post_init__(self) -> None:
        if not (math.isfinite(self.k1) and self.k1 >= 0):
            raise ParameterError(f"k1 must be a finite number, 0 or more, not {self.k1:g}.")
        for name, value in (("b", self.b), ("slope", self.slope)):
            if not 0 <= value <= 1:
                raise ParameterError(f"{name} must be between 0 and 1, not {value:g}.")
