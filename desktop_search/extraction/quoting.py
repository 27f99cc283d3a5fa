"""Finds the quotes, greetings and signatures in a message, but not in what it forwards."""

import re
from collections.abc import Iterator, Sequence

from desktop_search.common.documents import QUOTED_ROLES, Role, Stretch


def _lines(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"^[ \t]{{0,8}}(?:{pattern})", re.IGNORECASE | re.MULTILINE | re.VERBOSE)


_FORWARD_SUBJECT = re.compile(
    r"(?:\[[^\]]*\]\s*)?\[?(?:fwd?|wg|tr|rv|enc|i|doorst|vb|vl|pd|ilt|пересл|转发|轉寄|転送)\s*[:：]",
    re.IGNORECASE,
)
_FORWARD = _lines(
    r"""(?:-{2,40}\ ?|(?:begin|anfang\ der|début\ du|inicio\ del|início\ da|inizio)\ )
    (?:forwarded\ (?:message|by)|weitergeleitete|message\ (?:transféré|réexpédié)
    |mensaje\ reenviado|messaggio\ inoltrato|mensagem\ (?:re)?encaminhada|doorgestuurd
    |vidarebefordrat|пересылаемое)"""
)
_EARLIER_MESSAGE = _lines(
    r"""-{2,40}\ ?(?:original\ ?(?:message|nachricht)|ursprüngliche\ nachricht|message\ d.origine
    |mensaje\ original|messaggio\ originale|mensagem\ original|oorspronkelijk\ bericht
    |ursprungligt\ meddelande|исходное\ сообщение)\ ?--
    |(?:_{10,100}\s{1,4})?\*?(?:from|von|de|da|van|från|fra|od|от|差出人|发件人)\ ?[:：].*\n\n?
    \*?(?:sent|date|to|gesendet|datum|an|envoyé|à|enviad[oa](?:\ e[lm])?|fecha|para|inviato|data
    |verzonden|aan|skickat|sendt|wysłano|отправлено|送信日時|发送时间)\ ?[:：](?:.*\n){1,12}?
    \*?(?:subject|betreff|objet|asunto|oggetto|assunto|onderwerp|ämne|emne|temat|тема|件名|主题)
    \ ?[:：]"""
)
"""Outlook puts no mark on the lines that it quotes: they run from these headers to the end."""
_WROTE = re.compile(
    r"""(?:\b(?:wrote|writes|schrieb|écrit|escribió|scritto|escreveu|schreef|skrev|napisał|пишет
    |писал)|写道)[^\n]{0,150}?\n?[^\n]{0,100}[:：][ \t]*$""",
    re.MULTILINE | re.VERBOSE,
)
_ATTRIBUTION_START = re.compile(r"(?:On|Am|Le|El|Il|Em|No|Op|Den|W dniu) .*\d")
_DATED_ATTRIBUTION = re.compile(
    rf"^(?={_ATTRIBUTION_START.pattern}).{{0,200}}(?:\d:\d\d|\w@\w).{{0,200}}:[ \t]*$", re.MULTILINE
)
_TIME_OR_ADDRESS = re.compile(r"\d:\d\d|\w@\w")
_MARKED_LINES = re.compile(r"^(?: {0,3}>(?!From ).*\n?)+", re.MULTILINE)
_SIGNATURE = _lines(
    r"""--[ \t]*$ | (?:(?:(?:with\ )?(?:kind|best|warm)(?:est)?\ )?regards|(?:yours\ )?sincerely
    |(?:mit\ )?(?:freundlichen?|besten?|viele)\ grü(?:ß|ss)en?|(?:bien\ )?cordialement|atentamente
    |saludos|cordiali\ saluti|cumprimentos|met\ vriendelijke\ groet(?:en)?)[,.]?[ \t]*$
    |(?:sent\ from\ my|get\ outlook\ for|von\ meinem|envoyé\ de\ mon|enviado\ d\w+\ m\w+|inviato\ da
    |verstuurd\ vanaf\ mijn)\ (?:iphone|ipad|ios|android|phone|samsung|galaxy)\b.{0,40}$"""
)
_POSTSCRIPT = re.compile(r"^P\.? ?S\b", re.MULTILINE | re.IGNORECASE)
_SHORT_CLAUSE = re.compile(
    r"(?:^|[.,!?] )(?:\w+ ){0,2}?((?:[A-Z]\w*\.? ){0,3}(\w\w+))(?=[,.!:;]| ?$| [-–—])", re.MULTILINE
)
"""Group 1 is the capitalised words that end it, as in "Good morning Ms Roy,"; 2 is the last."""
_ADDRESS = re.compile(r"(?<![^\s,])[^\s,@]*@[^\s,]*")
_GREETINGS_WITHIN = 1000  # characters
_LONGEST_SIGNATURE = 1500  # characters, with a firm's legal notice
_LONGEST_ATTRIBUTION = 300


def with_quotes_found(
    text: str, subject: str, to: str, known: Sequence[Stretch]
) -> tuple[Stretch, ...]:
    """`known`, which the message's HTML gave, and the stretches that its lines show."""
    quotes = [*_quotes(text), *(each for each in known if each.role is Role.QUOTE)]
    if not quotes and (line := _DATED_ATTRIBUTION.search(text)) and _WROTE.search(line[0]):
        quotes = [Stretch(line.start(), len(text), Role.QUOTE)]  # Its lines have no marks.
    quotes = _joined(text, quotes)
    end = _start_of_forward(text, subject, quotes)
    quotes = [quote._replace(end=min(quote.end, end)) for quote in quotes if quote.start < end]
    signatures = [each for each in known if each.role is Role.SIGNATURE and each.end <= end]
    starts, ends = [0, *(quote.end for quote in quotes)], [*(quote.start for quote in quotes), end]
    names = {word.title() for word in re.findall(r"\w+", _ADDRESS.sub("", to))}
    for own in zip(starts, ends, strict=True):
        signatures += (*_greetings(text, *own, names), *_signature(text, *own))
    found = _joined(text, quotes + signatures)
    # A message with no words of its own was sent for what it quotes.
    if len(found) == 1 and found[0].end - found[0].start >= len(text):
        found = []
    return tuple(sorted([*found, *(each for each in known if each.role not in QUOTED_ROLES)]))


def _quotes(text: str) -> Iterator[Stretch]:
    for lines in _MARKED_LINES.finditer(text):
        yield Stretch(*lines.span(), Role.QUOTE)
    if earlier := _EARLIER_MESSAGE.search(text):
        yield Stretch(earlier.start(), len(text), Role.QUOTE)


def _attribution(text: str, start: int, end: int) -> int:
    """Where "On Monday, Ana wrote:" begins, if the text from `start` to `end` ends so."""
    tail = text[max(start, end - _LONGEST_ATTRIBUTION) : end]
    *_, above, last = "", *tail.rstrip().split("\n")
    if _ATTRIBUTION_START.match(above) and not _ATTRIBUTION_START.match(last):
        last = f"{above}\n{last}"
    if last.endswith((":", "：")) and (_WROTE.search(last) or _TIME_OR_ADDRESS.search(last)):
        return end - len(tail) + len(tail.rstrip()) - len(last)
    return end


def _start_of_forward(text: str, subject: str, quotes: list[Stretch]) -> int:
    starts = [len(text)]
    if (line := _FORWARD.search(text)) and not any(a < line.start() < b for a, b, _ in quotes):
        starts.append(line.start())
    if quotes and _FORWARD_SUBJECT.match(subject):
        starts.append(quotes[0].start)
    return min(starts)


def is_forward(text: str, subject: str) -> bool:
    return bool(_FORWARD_SUBJECT.match(subject) or _FORWARD.search(text))


def _greetings(text: str, start: int, end: int, names: set[str]) -> Iterator[Stretch]:
    """Where a recipient is called by name. That says nothing of what the message is about."""
    for clause in _SHORT_CLAUSE.finditer(text, start, min(end, _GREETINGS_WITHIN)) if names else ():
        if clause[2].title() in names and not clause[2].islower():
            yield Stretch(*clause.span(1), Role.SIGNATURE)


def _signature(text: str, start: int, end: int) -> Iterator[Stretch]:
    """The signature that ends a stretch of the sender's own words."""
    if line := _SIGNATURE.search(text, max(start, end - _LONGEST_SIGNATURE), end):
        postscript = _POSTSCRIPT.search(text, line.start(), end)
        yield Stretch(line.start(), postscript.start() if postscript else end, Role.SIGNATURE)


def _joined(text: str, stretches: list[Stretch]) -> list[Stretch]:
    """In order and apart. Neighbours of one role become one, and a quote gains its attribution."""
    joined: list[Stretch] = []
    for start, end, role in sorted(stretches):
        done = joined[-1].end if joined else 0
        if end <= done:
            continue
        start = max(done, _attribution(text, done, start) if role is Role.QUOTE else start)
        if joined and joined[-1].role is role and not text[done:start].strip():
            start = joined.pop().start
        joined.append(Stretch(start, end, role))
    return joined
