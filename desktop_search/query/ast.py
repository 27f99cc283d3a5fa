"""A parsed query."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import cached_property

from desktop_search.analysis.aliases import EMOJI, HASHTAG
from desktop_search.analysis.keys import Field
from desktop_search.common.documents import Kind
from desktop_search.common.errors import UsageError

SENTENCE_MARKS = ".'‘’"


class Syntax(Enum):
    """The kinds of text."""

    WORD = auto()
    """Bare, or several that punctuation joins."""
    FUZZY = auto()
    HASHTAG = auto()
    PHRASE = auto()
    OPEN_PHRASE = auto()
    """Its closing quote has not been typed yet."""
    OTHER = auto()
    """A wildcard, an emoji, or words near one another."""


class CueKind(StrEnum):
    TIME = "time"
    TYPE = "type"
    SENDER = "sender"
    LATEST = "latest"


@dataclass(frozen=True)
class TextNode:
    """A word, words joined by punctuation, a quoted phrase, or one emoji."""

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
    cue: CueKind | None = None

    def __hash__(self) -> int:
        return hash(self.text)  # Planning looks nodes up often, and few share a text.

    @cached_property
    def syntax(self) -> Syntax:
        if self.wildcard or self.is_emoji or (self.quoted and self.distance is not None):
            return Syntax.OTHER
        if self.quoted:
            return Syntax.OPEN_PHRASE if self.unfinished else Syntax.PHRASE
        if self.distance is not None:
            return Syntax.FUZZY
        return Syntax.HASHTAG if self.is_hashtag else Syntax.WORD

    @property
    def label(self) -> str:
        label = " ".join(self.text.lower().split())
        return label if label.count(".") > 1 else label.rstrip(SENTENCE_MARKS)

    @property
    def wildcard(self) -> bool:
        return not self.quoted and "*" in self.text

    @property
    def is_hashtag(self) -> bool:
        return bool(HASHTAG.match(self.text)) and not self.wildcard and " " not in self.text

    @property
    def is_emoji(self) -> bool:
        return not self.text.isascii() and bool(EMOJI.fullmatch(self.text))


@dataclass(frozen=True, slots=True)
class Extensions:
    typed: str
    values: frozenset[str]


@dataclass(frozen=True, slots=True)
class Kinds:
    typed: str
    values: frozenset[Kind]


@dataclass(frozen=True, slots=True)
class Has:
    typed: str
    value: str


@dataclass(frozen=True, slots=True)
class NamePattern:
    typed: str
    glob: str
    """For the whole file name. A * stands for any characters, and a ? for one."""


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
    has_sign: bool = True
    """A plus sign was typed."""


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
    """Nodes that follow one another with no operator between them."""

    nodes: tuple["Node", ...]


Filter = Extensions | Kinds | Has | NamePattern | InFolder | Between
Node = TextNode | Filter | Required | Not | And | Or | Group

FIELD_NAMES = {
    Field.NAME: ("name", "filename"),
    Field.TITLE: ("title", "subject"),
    Field.AUTHOR: ("from", "author"),
    Field.RECIPIENTS: ("to",),
    Field.CC: ("cc",),
    Field.BCC: ("bcc",),
    Field.LABEL: ("label",),
}
"""What may be typed before a colon to search one field. Messages show the first name."""


def leaves(node: Node, wanted: bool = True) -> Iterator[tuple[TextNode | Filter, bool]]:
    """Each text and filter in order, and whether it is wanted rather than excluded."""
    match node:
        case Required(inner):
            yield from leaves(inner, wanted)
        case Not(inner):
            yield from leaves(inner, not wanted)
        case And(nodes) | Or(nodes) | Group(nodes):
            for inner in nodes:
                if type(inner) is TextNode:
                    yield inner, wanted
                else:
                    yield from leaves(inner, wanted)
        case _:
            yield node, wanted


def texts(node: Node) -> Iterator[tuple[TextNode, bool]]:
    return ((leaf, wanted) for leaf, wanted in leaves(node) if isinstance(leaf, TextNode))


def wanted_texts(node: Node) -> list[TextNode]:
    return [leaf for leaf, wanted in leaves(node) if wanted and isinstance(leaf, TextNode)]


def required_texts(node: Node) -> set[TextNode]:
    """Those under a plus sign."""
    if isinstance(node, Required) and node.has_sign:
        return set(wanted_texts(node))
    inner = node.nodes if isinstance(node, And | Or | Group) else ()
    return set().union(*(required_texts(each) for each in inner if type(each) is not TextNode))


def name_texts(tree: Group) -> list[TextNode]:
    """The texts that may spell a file's name: those under no operator and in no other field."""
    return [n for n in tree.nodes if isinstance(n, TextNode) and n.field in (None, Field.NAME)]


def asks_for_folders(node: Node | None) -> bool:
    return isinstance(node, Kinds) and node.values == {Kind.FOLDER}


def is_required(node: Node) -> bool:
    """Whether it must hold, even when the bare words beside it are optional."""
    match node:
        case TextNode():
            return node.quoted or node.field is not None
        case And(nodes) | Or(nodes) | Group(nodes):
            return all(map(is_required, nodes))
    return True


def finds_by_words(node: Node) -> bool:
    """Rather than only narrowing the documents that other words find."""
    return any(not text.field for text in wanted_texts(node))


def is_any_of(node: Node | None) -> bool:
    """Whether any one of its words is enough: nothing in it is required, excluded or filtered."""
    if isinstance(node, Or | Group):
        return all(map(is_any_of, node.nodes))
    return isinstance(node, TextNode) and not (node.quoted or node.field)


def written(node: Node) -> str:
    """The node in query syntax."""
    match node:
        case TextNode():
            near = f"~{node.distance}" if node.quoted and node.distance is not None else ""
            body = f'"{node.text}"{near}' if node.quoted else node.text
            return f"{FIELD_NAMES[node.field][0]}:{body}" if node.field else body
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
