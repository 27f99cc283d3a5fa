"""Web pages: what a reader sees, without the site's navigation."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from desktop_search.common.documents import Document, Kind
from desktop_search.extraction import limits
from desktop_search.extraction.charsets import decode
from desktop_search.extraction.source import Item, Source
from desktop_search.extraction.text import TextBuilder

_NOT_TEXT = "script, style, template, iframe, noembed, noframes, rp, rt, annotation, del"
_NAVIGATION = """nav, [role=navigation], [role=menubar], [role=menu], [role=search],
    a[href^="#"][class*=skip i]"""
# Navigation only if it is nearly all links: a "menu" can be a restaurant's.
_PERHAPS_NAVIGATION = ", ".join(
    ["header", "footer", "aside", "[role=banner]", "[role=contentinfo]"]
    + [":is(header, footer, [role=banner], [role=contentinfo]) :is(ul, ol)"]
    + [
        f":is(div, ul, ol, table, td, p)[{attribute}*={word} i]"
        for attribute in ("id", "class")
        for word in ("nav", "menu", "breadcrumb", "sidebar", "footer")
    ]
)
_BLOCKS = """address, article, aside, blockquote, br, button, caption, center, dd, details, div, dl,
    dt, fieldset, figcaption, figure, footer, form, h1, h2, h3, h4, h5, h6, header, hr, legend, li,
    main, nav, noscript, ol, option, p, pre, section, summary, table, text, textarea, title, tr,
    ul"""
_TYPED_INPUTS = frozenset({"text", "email", "tel", "url", "number", "date", "search"})
_BREAK = "\u2029"
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)


def read(source: Source) -> Iterator[Item]:
    page = parse(decode(source.data(limits.MARKUP_BYTES)))
    with TextBuilder() as text:
        text.add(page.text)
    yield text.document(Kind.WEB, page.title, page.author)


def parse(markup: str) -> Document:
    """A page's text, title and author, not yet cleaned."""
    # XHTML may close these in one tag, and an HTML parser would take the rest as their content.
    tree = LexborHTMLParser(_SELF_CLOSED.sub("", markup))
    title = tree.css_first("title:not(svg title)")
    author = tree.css_first("meta[name=author i]")
    return Document(
        Kind.WEB,
        title=title.text() if title else None,
        author=author.attributes.get("content") if author else None,
        text=_visible_text(tree.body) if tree.body else "",
    )


def _visible_text(body: LexborNode) -> str:
    # Remove inner nodes first, because a node is invalid once its ancestor is removed.
    for node in reversed(body.css(f"{_NOT_TEXT}, {_NAVIGATION}")):
        if node.tag != "body" and not node.css_first("main, article"):
            node.decompose(recursive=False)
    for node in reversed(body.css(_PERHAPS_NAVIGATION)):
        if _is_mostly_links(node):
            node.decompose(recursive=False)
    asides = [node.attributes.get("alt") or "" for node in body.css("img[alt]")]
    for node in body.css("input[value]"):
        if (node.attributes.get("type") or "text").lower() in _TYPED_INPUTS:
            node.insert_after(f" {node.attributes['value'] or ''} ")
    for node in reversed(body.css("pre")):
        for child in list(node.traverse(include_text=True)):
            if "\n" in (child.text_content or ""):
                child.replace_with((child.text_content or "").replace("\n", _BREAK))
    for selector, separator in (_BLOCKS, _BREAK), ("td, th, img, label, select, a + a", " "):
        for node in body.css(selector):
            node.insert_before(separator)
            if node.tag != "a":
                node.insert_after(separator)
    lines = (" ".join(line.split()) for line in [*body.text().split(_BREAK), *asides])
    return "\n".join(filter(None, lines))


def _is_mostly_links(node: LexborNode) -> bool:
    links = node.css("a[href]")
    if len(links) < 2 or node.css_first("main, article, h1"):
        return False
    linked = sum(len(link.text(strip=True)) for link in links)
    return linked > 0.7 * len(node.text(strip=True))
