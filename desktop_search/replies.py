"""What the API returns. The commands print these as JSON: each field is a key, in this order.

Field names are public and stable. docs/commands.md describes them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from desktop_search.common.documents import Address
from desktop_search.explain.notes import sentences
from desktop_search.ranking.parts import ScorePart
from desktop_search.search import results
from desktop_search.settings.home import Home
from desktop_search.store import status as stored

if TYPE_CHECKING:
    from desktop_search.explain.why_not_indexed import IndexDiagnosis
    from desktop_search.explain.why_not_ranked import RankDiagnosis


@dataclass(frozen=True)
class Part:
    """One row of a score's breakdown: score = weight * idf * tf_component."""

    kind: str
    term: str
    variant: str | None
    stands_for: str | None
    weight: float
    tf: int
    df: int
    idf: float
    length_norm: float
    tf_component: float
    score: float
    similarity: float | None
    passage: str | None


@dataclass(frozen=True)
class Result:
    """One matching document: a file, or a `member` inside one."""

    rank: int
    path: Path
    member: str | None
    name: str
    title: str | None
    author: str | None
    type: str
    date: float
    size: int
    location: str | None
    offline: bool
    reason: str | None
    length: int
    missing: tuple[str, ...]
    snippet: str
    highlights: tuple[tuple[int, int], ...]
    score: float
    parts: tuple[Part, ...]


@dataclass(frozen=True)
class SearchReply:
    """The first results of a search, and the figures that they were scored with."""

    query: str
    model: str
    k1: float
    b: float
    slope: float
    documents: int
    average_length: float
    total: int
    notes: tuple[str, ...]
    results: tuple[Result, ...]


@dataclass(frozen=True)
class WhyIndexed:
    """The fields that `why` prints when it is given no query."""

    path: Path
    member: str | None
    state: str
    reason: str | None
    rule: str | None
    message: str
    fix: str | None
    other_files: tuple[Path, ...]
    """If part of a name was given: the other files that have it."""


@dataclass(frozen=True)
class Remedy:
    """The one change that would lift a file most, and the query and weights after it."""

    change: str
    rank: int
    query: str
    weights: Mapping[str, float] = field(hash=False)


@dataclass(frozen=True)
class WhyReply(WhyIndexed):
    """Why a file is or is not indexed and, for a query, where and why it ranks."""

    rank: int | None = None
    total: int | None = None
    score: float | None = None
    parts: tuple[Part, ...] = ()
    missing: tuple[str, ...] = ()
    ruled_out: tuple[str, ...] = ()
    near_words: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    remedy: Remedy | None = None


@dataclass(frozen=True)
class Folder:
    path: Path
    offline: bool
    documents: int


@dataclass(frozen=True)
class Problem:
    path: Path
    member: str | None
    reason: str
    message: str


@dataclass(frozen=True)
class IndexReply:
    """What the index holds, and which files could not be read."""

    folders: tuple[Folder, ...]
    files: int
    documents: int
    running: bool
    scanning: bool
    pending: int
    pending_ocr: int
    pending_meaning: int
    paused: str | None
    warnings: tuple[str, ...]
    problems: tuple[Problem, ...]
    settings_file: Path
    index_file: Path
    log_folder: Path


def _text(value: str | None) -> str | None:
    """A plain string, so that no private enum becomes part of the API."""
    return None if value is None else str(value)


def _part_fields(part: ScorePart) -> dict[str, Any]:
    kind, term, variant, stands_for = part.label
    return {
        "kind": str(kind),
        "term": term,
        "variant": variant and str(variant),
        "stands_for": stands_for,
        "weight": part.weight,
        "tf": part.tf,
        "df": part.df,
        "idf": part.idf,
        "length_norm": part.length_norm,
        "tf_component": part.tf_component,
        "score": part.score,
        "similarity": part.similarity,
        "passage": part.passage,
    }


def _part(part: ScorePart) -> Part:
    return Part(**_part_fields(part))


def result_fields(
    result: results.Result, each: Callable[[ScorePart], object] = _part_fields
) -> dict[str, Any]:
    """Of a `Result`. The commands print these as they are, which is quicker than making one."""
    document, snippet = result.document, result.snippet
    return {
        "rank": result.rank,
        "path": document.address.path,
        "member": document.address.member,
        "name": document.name,
        "title": document.title,
        "author": document.author,
        "type": str(document.kind),
        "date": document.date,
        "size": document.size,
        "location": snippet.location,
        "offline": document.offline,
        "reason": _text(document.reason),
        "length": document.length,
        "missing": result.missing,
        "snippet": snippet.text,
        "highlights": tuple([highlight[:2] for highlight in snippet.highlights]),
        "score": result.score,
        "parts": tuple(map(each, result.parts)),
    }


def search_fields(
    query: str, response: results.Response, each: Callable[[results.Result], object] = result_fields
) -> dict[str, Any]:
    """Of a `SearchReply`."""
    parameters = response.parameters
    return {
        "query": query,
        "model": str(parameters.model),
        "k1": parameters.k1,
        "b": parameters.b,
        "slope": parameters.slope,
        "documents": response.documents,
        "average_length": response.average_length,
        "total": response.total,
        "notes": sentences(response),
        "results": tuple(map(each, response.results)),
    }


def search_reply(query: str, response: results.Response) -> SearchReply:
    return SearchReply(
        **search_fields(query, response, lambda r: Result(**result_fields(r, _part)))
    )


def why_reply(
    indexing: "IndexDiagnosis", ranking: "RankDiagnosis | None", others: Sequence[Address]
) -> WhyReply:
    indexed = (
        indexing.address.path,
        (ranking.result.document if ranking else indexing).address.member,
        str(indexing.state),
        _text(indexing.reason),
        indexing.rule,
        indexing.message,
        indexing.fix.text if indexing.fix else None,
        tuple(dict.fromkeys(each.path for each in others)),
    )
    if ranking is None:
        return WhyReply(*indexed)
    result, best = ranking.result, ranking.remedy
    return WhyReply(
        *indexed,
        result.rank or None,
        ranking.response.total,
        result.score if result.rank else None,
        tuple(map(_part, result.parts)) if result.rank else (),
        result.missing,
        tuple(obstacle.message for obstacle in ranking.obstacles),
        ranking.near_words,
        Remedy(best.change, best.rank, best.query.text, asdict(best.parameters.weights))
        if best
        else None,
    )


def index_reply(
    home: Home, status: stored.Status, problems: Sequence[stored.Problem], running: bool
) -> IndexReply:
    progress = status.index_state.progress
    return IndexReply(
        tuple(Folder(each.path, each.offline, each.documents) for each in status.folders),
        status.files,
        status.documents,
        running,
        running and progress.scanning,
        progress.pending + progress.pending_ocr,
        progress.pending_ocr,
        progress.pending_meaning,
        _text(progress.paused) if running else None,
        progress.warnings,
        tuple(Problem(each.path, each.member, str(each.reason), each.message) for each in problems),
        home.settings_file,
        home.index_file,
        home.log_folder,
    )
