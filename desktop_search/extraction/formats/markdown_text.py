"""The text that Markdown shows, with every line in its place. Code is left as it is."""

import re

from desktop_search.common.documents import Role
from desktop_search.extraction.stretches import marked
from desktop_search.extraction.text import without_entities

_FENCED = re.compile(r"^[ \t]*(```+|~~~+)(?![^\n`]*`).*?(?:^[ \t]*\1|\Z)", re.DOTALL | re.MULTILINE)
_TARGET = re.compile(
    r"`[^`]*`"  # Code, which holds no link.
    r"|!?\[(?P<label>(?:[^\[\]]|\[[^\[\]]*\]){0,500}+)\]"
    r"(?:\((?P<address>(?:[^()]|\([^()]*\)){0,2000}+)\)|\[(?P<reference>[^\[\]]{1,200})\])"
    r"|!?\[\[(?:(?P<note>[^\[\]|]{1,200})\|)?(?P<alias>[^\[\]]{1,200})\]\]"
    r"|\]\((?P<wrapped>[^()\s]{1,2000})\)"  # The end of a link that began on an earlier line.
)
_REFERENCE = re.compile(r"^ {0,3}\[([^\[\]\n]+)\]:", re.MULTILINE)
_NEW_BLOCK = re.compile(r"\s*(?:$|[-*+] |\d+[.)] |[#|]|===|---)")
# Only HTML's own names, since <your name> and List<Item> are text.
_INLINE_TAGS = "a|abbr|b|big|cite|code|del|em|font|i|ins|kbd|mark|s|small|span|strong|sub|sup|tt|u"
_SPACED_TAGS = """audio|blockquote|br|center|d[dlt]|details|div|figcaption|figure|h[1-6r]|iframe|img
    |li|[ou]l|p|picture|pre|section|source|summary|table|tbody|t[dhr]|thead|video"""
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>]+)|\s+(?:open|controls))*+\s*/?"""
# Each alternative starts with a plain character, which lets the search skip the text in between.
_INLINE = re.compile(
    rf"""`(?P<code>(?P<tick>`?)[^`\n][^\n]{{0,500}}?`(?P=tick))
    | \\(?P<escaped>[*_`\#<>\[\]|~$&!+.()-])
    | <(?P<hidden>style|script)\b[^<>]*>[^<]*</(?P=hidden)>
    | </?(?:(?P<inline>{_INLINE_TAGS})|{_SPACED_TAGS})(?P<attributes>{_ATTRIBUTES})>
    | &(?P<entity>\#?\w{{1,32}};)
    | \*\*(?P<strong>[^\s*](?:[^\n]|\n(?=[ \t]*[\w\[(])){{0,500}}?(?<!\s)\*?)\*\*
    | \*(?<![\w*].)(?P<emphasis>(?![\s*./])[^*\n]{{1,500}}|\*\*[^*\n]{{1,500}}\*\*)(?<!\s)\*
    | \*(?P<ending>[^\W\d_]{{1,40}})\*(?![\w*])
    | _(?<![\w/].)(?P<twice>_?)(?P<underlined>[^\s_][^_\n]{{0,500}})(?<!\s)_(?P=twice)(?![\w(]|\.\w)
    | ~~(?P<struck>[^\s~][^\n~]{{0,500}})(?<!\s)~~
    | ==(?<![a-z\d]==)(?P<highlighted>[^\s=][^\n=]{{0,500}})(?<!\s)==""",
    re.VERBOSE | re.IGNORECASE,
)
_SHOWN_ATTRIBUTE = re.compile(r"""\b(alt|href)\s*=\s*["']([^"'\n]*)""", re.IGNORECASE)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(.+)|^(\w.*)\n(?:={2,}|-{3,})[ \t]*$", re.MULTILINE)


def shown_text(markdown: str) -> str:
    """The result has the marks of `stretches` around headings, emphasis and links' addresses."""
    references = (
        {label.lower() for label in _REFERENCE.findall(markdown)} if "]:" in markdown else set()
    )

    def prose(text: str) -> str:
        text = _with_targets_moved(_INLINE.sub(_inline, text), references)
        return _HEADING.sub(_heading, text)

    pieces: list[str] = []
    end = 0
    for code in _FENCED.finditer(markdown) if "```" in markdown or "~~~" in markdown else ():
        pieces += prose(markdown[end : code.start()]), code[0]
        end = code.end()
    return "".join([*pieces, prose(markdown[end:])])


def _heading(heading: re.Match[str]) -> str:
    if heading[2]:
        return marked(Role.HEADING, heading[2]) + "\n"
    words = heading[1].rstrip()
    closing_marks_removed = words.rstrip("#")
    if closing_marks_removed.endswith(" "):
        words = closing_marks_removed.rstrip()
    return marked(Role.HEADING, words)


def _inline(markup: re.Match[str]) -> str:
    if markup["code"] or markup["escaped"]:
        return markup["escaped"] or markup[0]
    if markup["entity"]:
        return without_entities(markup[0])
    if words := markup["strong"] or markup["emphasis"] or markup["ending"] or markup["underlined"]:
        role = Role.STRONG if markup["strong"] or markup["twice"] else Role.EMPHASIS
        return marked(role, _INLINE.sub(_inline, words))
    if words := markup["struck"] or markup["highlighted"]:
        return _INLINE.sub(_inline, words)
    values = dict(_SHOWN_ATTRIBUTE.findall(markup["attributes"] or ""))
    shown = "" if markup["inline"] else " "
    if "alt" in values or "href" in values:  # As a Markdown link, whose target is moved next.
        shown += f"[{values.get('alt', '')}]({values.get('href', '')}){shown}"
    return shown + "\n" * markup[0].count("\n")


def _with_targets_moved(text: str, references: set[str]) -> str:
    """Move each link's target to the first line end that ends a sentence or a block."""
    if "](" not in text and "][" not in text and "[[" not in text:
        return text
    targets: list[str] = []

    def take(link: re.Match[str]) -> str:
        reference = link["reference"]
        if not link.lastgroup or (reference and reference.lower() not in references):
            return link[0]
        label = _TARGET.sub(take, link["label"] or link["alias"] or "")
        if target := link["address"] or link["note"] or link["wrapped"] or reference:
            targets.append(" " + marked(Role.LINK, f"({target})"))
        return "]" if link["wrapped"] else label

    lines = text.split("\n")
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        if "]" in line:
            line = _TARGET.sub(take, line)
        is_closed = line.startswith("#") or line.rstrip().endswith((".", "!", "?"))
        if targets and (is_closed or _NEW_BLOCK.match(following)):
            line += "".join(targets)
            targets.clear()
        lines[number] = line
    return "\n".join(lines)
