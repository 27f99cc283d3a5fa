"""A parsed query."""

from collections.abc import Iterator
from dataclasses import dataclass

from desktop_search.analysis.keys import Field
from desktop_search.common.documents import Kind
from desktop_search.common.errors import UsageError


@dataclass(frozen=True, slots=True)
class TextNode:
    """A word, pieces that are joined, or a quoted phrase."""

    text: str
    field: Field | None = None
    quoted: bool = False
    distance: int | None = None
    """For a phrase, how far apart its words may be. For a word, how many letters may differ."""
    boost: float = 1.0
    unfinished: bool = False
    """Nothing follows it, not even a space or a closing quote."""
    literal: bool = False
    """It is neither completed nor corrected."""

    @property
    def wildcard(self) -> bool:
        return not self.quoted and "*" in self.text


@dataclass(frozen=True, slots=True)
class Extensions:
    typed: str
    values: frozenset[str]


@dataclass(frozen=True, slots=True)
class Kinds:
    typed: str
    values: frozenset[Kind]


@dataclass(frozen=True, slots=True)
class InFolder:
    typed: str
    value: str


@dataclass(frozen=True, slots=True)
class Between:
    """A date or a size, from `low` up to but not including `high`."""

    typed: str
    column: str
    low: float
    high: float


@dataclass(frozen=True, slots=True)
class Required:
    node: "Node"


@dataclass(frozen=True, slots=True)
class Not:
    node: "Node"


@dataclass(frozen=True, slots=True)
class And:
    nodes: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Or:
    nodes: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Group:
    """Things that stand side by side, with no operator between them."""

    nodes: tuple["Node", ...]


Filter = Extensions | Kinds | InFolder | Between
Node = TextNode | Filter | Required | Not | And | Or | Group

_PREFIXES = {
    Field.NAME: "name:",
    Field.TITLE: "title:",
    Field.AUTHOR: "from:",
    Field.RECIPIENTS: "to:",
}


def texts(node: Node, wanted: bool = True) -> Iterator[tuple[TextNode, bool]]:
    """Each text in order, and whether it is wanted rather than excluded."""
    match node:
        case TextNode():
            yield node, wanted
        case Required(inner):
            yield from texts(inner, wanted)
        case Not(inner):
            yield from texts(inner, not wanted)
        case And(nodes) | Or(nodes) | Group(nodes):
            for inner in nodes:
                yield from texts(inner, wanted)


def written(node: Node) -> str:
    """As a query would have it."""
    match node:
        case TextNode():
            near = f"~{node.distance}" if node.quoted and node.distance is not None else ""
            body = f'"{node.text}"{near}' if node.quoted else node.text
            return _PREFIXES[node.field] + body if node.field else body
        case Required(inner):
            return "+" + written(inner)
        case Not(inner):
            return "-" + written(inner)
        case And(nodes) | Or(nodes) | Group(nodes):
            joint = {And: " AND ", Or: " OR ", Group: " "}[type(node)]
            return f"({joint.join(map(written, nodes))})"
        case _:
            return node.typed


class QueryError(UsageError):
    """A query that cannot be searched. The message says why, and what to type."""
