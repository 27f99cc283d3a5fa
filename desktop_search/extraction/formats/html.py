"""Web pages: what a reader sees, without the site's navigation."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from desktop_search.common.documents import Document, Kind, Role
from desktop_search.extraction import limits
from desktop_search.extraction.charsets import decode
from desktop_search.extraction.source import Item, Source
from desktop_search.extraction.stretches import marked, marked_link
from desktop_search.extraction.text import TextBuilder

_NOT_TEXT = frozenset("script style template iframe noembed noframes rp rt annotation".split())  # noqa: SIM905
_BLOCKS = frozenset(
    """address article aside blockquote br button caption center dd details div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav noscript ol option
    p pre section summary table text textarea title tr ul""".split()  # noqa: SIM905
)
_SPACED = frozenset({"td", "th", "img", "label", "select", "input", "del"})
_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_TYPED_INPUTS = frozenset({"text", "email", "tel", "url", "number", "date", "search"})
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)
_NESTING_TAG = re.compile(
    r"<(?P<closes>/)?(?:(?P<block>div|[uod]l|blockquote|pre|center|section|article|aside|nav|header"
    r"|footer|details|figure|fieldset)|span|font|[biu]|em|strong|small|label)(?![\w:-])[^<>]*>",
    re.IGNORECASE,
)
_MAX_DEPTH = 512
_BOOKMARKS = re.compile(r"\s*<!DOCTYPE NETSCAPE-Bookmark", re.IGNORECASE)

_NAVIGATION = frozenset({"nav", "navigation", "menubar", "menu", "search"})
_MARGINS = frozenset({"header", "footer", "aside", "banner", "contentinfo"})
_CONTAINERS = frozenset({"div", "ul", "ol", "table", "td", "p"})
_NAVIGATION_NAME = re.compile(
    r"(?<![a-z])(?<!has.)(?<!with.)(?<!no.)(?:top|main|site|side|sub)?"
    r"(?:nav(?:bar|box|igation)?|menu(?:bar)?|breadcrumbs?|sidebar|footer)(?![a-z])"
)
_SIGNATURE_NAME = re.compile(r"(?<![a-z])(?:signature|footer)(?![a-z])")
_INNER_CAPITAL = re.compile("(?<=[a-z])(?=[A-Z])")
_MOST_PROSE_IN_NAVIGATION = 200  # characters outside links; an unclosed <nav> holds the page


def read(source: Source) -> Iterator[Item]:
    markup = decode(source.data(limits.MARKUP_BYTES))
    page = parse(markup, with_addresses=bool(_BOOKMARKS.match(markup)))
    with TextBuilder() as text:
        text.add(page.text)
    yield text.document(Kind.WEB, page.title, page.author)


def parse(markup: str, *, is_mail: bool = False, with_addresses: bool = False) -> Document:
    """A page's title, author and marked text, not yet cleaned. Mail has no navigation."""
    # XHTML may close these in one tag, and an HTML parser would take the rest as their content.
    tree = LexborHTMLParser(_flattened(_SELF_CLOSED.sub("", markup)))
    title = tree.css_first("title:not(svg title)")
    author = tree.css_first("meta[name=author i]")
    return Document(
        Kind.WEB,
        title=title.text() if title else None,
        author=author.attributes.get("content") if author else None,
        text=_Page(is_mail, with_addresses).text(tree.body) if tree.body else "",
    )


def _flattened(markup: str) -> str:
    """Markup nested no deeper than browsers allow. The parser's cost for a tag grows with depth."""
    depth = 0

    def kept(tag: re.Match[str]) -> str:
        nonlocal depth
        is_too_deep = depth + (not tag["closes"]) > _MAX_DEPTH
        depth = max(0, depth - 1) if tag["closes"] else depth + 1
        return tag[0] if not is_too_deep else "<br>" if tag["block"] else ""

    return _NESTING_TAG.sub(kept, markup) if markup.count("<") > 4 * _MAX_DEPTH else markup


class _Element(NamedTuple):
    """An open element, and how far the page had come at its start."""

    node: LexborNode
    tag: str
    role: Role | None
    pieces: int
    characters: int
    linked: int
    links: int
    landmarks: int


class _Page:
    """One walk through a page. Running counts tell what an element held when it closes."""

    def __init__(self, is_mail: bool, with_addresses: bool) -> None:
        self._is_mail, self._with_addresses = is_mail, with_addresses
        self._pieces: list[str | tuple[Role | None]] = []
        """Text, and at the start of each line its role."""
        self._descriptions: list[str] = []
        self._characters = self._linked = self._links = self._landmarks = 0
        self._in_pre = self._in_margin = 0

    def text(self, body: LexborNode) -> str:
        path, node = [self._open(body, "body", None)], body.child
        while path:
            if node is None:
                element = path.pop()
                self._close(element, path[-1].role if path else None)
                node = element.node.next
            elif (tag := node.tag or "") == "-text":
                self._add(node.text_content or "", path[-1].role)
                node = node.next
            elif tag in _NOT_TEXT:
                node = node.next
            else:
                path.append(self._open(node, tag, path[-1].role))
                node = node.child
        return "\n".join(filter(None, [*self._lines(), *self._descriptions]))

    def _lines(self) -> Iterator[str]:
        role: Role | None = None
        line: list[str] = []
        for piece in *self._pieces, (None,):
            if isinstance(piece, str):
                line.append(piece)
            else:
                if line:
                    yield marked(role, " ".join("".join(line).split()))
                (role,), line = piece, []

    def _add(self, text: str, role: Role | None) -> None:
        self._characters += len(text.strip())
        first, *others = text.split("\n") if self._in_pre else (text,)
        self._pieces.append(first)
        for line in others:
            self._pieces += (role,), line

    def _open(self, node: LexborNode, tag: str, role: Role | None) -> _Element:
        if tag in _BLOCKS:
            role = role or self._role(node, tag)
            self._pieces.append((role,))
        elif tag in _SPACED or (tag == "a" and node.prev and node.prev.tag == "a"):
            self._pieces.append(" ")
        counts = self._characters, self._linked, self._links, self._landmarks
        element = _Element(node, tag, role, len(self._pieces), *counts)
        if tag == "img":
            self._descriptions.append(" ".join((node.attributes.get("alt") or "").split()))
        elif tag == "input" and (node.attributes.get("type") or "text").lower() in _TYPED_INPUTS:
            self._add(node.attributes.get("value") or "", role)
        self._landmarks += tag in ("main", "article", "h1")
        self._in_pre += tag == "pre"
        self._in_margin += tag in _MARGINS
        return element

    def _role(self, node: LexborNode, tag: str) -> Role | None:
        if tag in _HEADINGS:
            return Role.HEADING
        if not self._is_mail:
            return None
        if tag == "blockquote":
            return Role.QUOTE
        return Role.SIGNATURE if tag == "footer" or _SIGNATURE_NAME.search(_names(node)) else None

    def _close(self, element: _Element, outer_role: Role | None) -> None:
        tag = element.tag
        self._in_pre -= tag == "pre"
        self._in_margin -= tag in _MARGINS
        if tag == "a":
            self._close_link(element)
        elif not self._is_mail and tag != "body" and self._is_navigation(element):
            del self._pieces[element.pieces :]
            self._characters, self._linked = element.characters, element.linked
            self._links = element.links
        if tag in _BLOCKS:
            self._pieces.append((outer_role,))
        elif tag in _SPACED:
            self._pieces.append(" ")

    def _close_link(self, link: _Element) -> None:
        address = link.node.attributes.get("href")
        if address is None or address.startswith(("tel:", "mailto:")):
            return
        if address.startswith("#") and "skip" in _names(link.node):
            del self._pieces[link.pieces :]
        elif self._with_addresses:
            self._pieces.append(marked_link(address, link.node.text()))
        self._links += 1
        self._linked = link.linked + self._characters - link.characters

    def _is_navigation(self, element: _Element) -> bool:
        if self._landmarks > element.landmarks:
            return False
        tag, role = element.tag, element.node.attributes.get("role")
        characters, linked = self._characters - element.characters, self._linked - element.linked
        if tag == "nav" or role in _NAVIGATION:
            return characters - linked <= _MOST_PROSE_IN_NAVIGATION
        # Anything else must be nearly all links: a "menu" can be a restaurant's.
        if self._links - element.links < 2 or linked <= 0.7 * characters:
            return False
        if tag in _MARGINS or role in _MARGINS or (tag in ("ul", "ol") and self._in_margin):
            return True
        return tag in _CONTAINERS and bool(_NAVIGATION_NAME.search(_names(element.node)))


def _names(node: LexborNode) -> str:
    """An element's id and classes in lower case, with topMenu as two words."""
    attributes = node.attributes
    names = f"{attributes.get('id') or ''} {attributes.get('class') or ''}"
    return _INNER_CAPITAL.sub(" ", names).lower()
