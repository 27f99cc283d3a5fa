"""Keeps passwords, recovery codes and keys out of the index, which is not encrypted.

A file that is a secret is found by its name only. In any other text, just the secret is blanked.
It needs only a name and the extracted text, so it also works on what an index already holds.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from desktop_search.common.documents import Document, Kind, Reason, extension_of, kind_by_name

VERSION = 1
"""Raise it when more is recognised. The indexer then screens the stored text again."""

_PASSWORDS, _CODES = "a list of passwords", "a set of recovery codes"
_PRIVATE_KEY, _ACCESS_KEY, _ENV = "a private key", "an access key", "a file of secret settings"
_HEAD = 4000  # characters
_JSON_HEAD = 200_000
_FEW_WORDS = {_PRIVATE_KEY: 10, _ACCESS_KEY: 10, _PASSWORDS: 10, _CODES: 100}
"""With fewer words around it, the secret is the whole file. Recovery codes come with advice."""

_NAMES = {
    _ENV: r".*\.env(\.(local|prod\w*|dev\w*|staging|test|bak|backup|old))*",
    _PASSWORDS: r"(.*[\W_])?passwords([\W_\d]|export)*\.csv"
    r"|(1password|bitwarden|dashlane|enpass|keepass|keeper|lastpass|nordpass|proton.?pass|roboform)"
    r".*export.*\.(csv|json|xml)|([\d_-]+)?keeper\.csv",
    _ACCESS_KEY: r"(.*_accesskeys|rootkey)[ (\d)]*\.csv|client_secret_.*\.json",
}
_BY_NAME = {what: re.compile(pattern) for what, pattern in _NAMES.items()}

_PASSWORD_COLUMN = re.compile(
    r"(login.?)?password|pwd|passwort|kennwort|mot de passe|contraseña|senha|wachtwoord|пароль"
    r"|secret access key"
)
_PASSWORD_CELL = re.compile(rf'[\t\n,;"](?i:{_PASSWORD_COLUMN.pattern})[\t\n,;"]')
_ACCOUNT_COLUMN = re.compile(
    r"(login.?)?(user.?(name|id)|ur[il]|name)|login|user|account|e-?mail|(web.?)?site|title"
    r"|benutzer(name)?|identifiant|usu[aá]rio|gebruikersnaam|логин|access key id"
)
_LISTED_LOGIN = re.compile(r"^Website URL: .*\n(Login.*\n)+Password: ", re.MULTILINE)
"""Kaspersky's export is text, with a block for each login."""
_JSON_PASSWORD = re.compile(r'"(password"\s*:\s*"[^"]|(type|designation)"\s*:\s*"password")')
_JSON_EXPORT = re.compile(
    r'"(uris|vaults|AUTHENTIFIANT|login_url|httpRealm|sensitive)"\s*:|"encrypted"\s*:\s*false'
    r'|\A\s*\[\s*\{(?=[^{}]*"url")(?=[^{}]*"username")'
)
_JSON_KEY = re.compile(
    r'"type"\s*:\s*"service_account"|"auths"\s*:[^\]]*"auth"\s*:\s*"[^"]|"kty"\s*:[^{}]*"d"\s*:'
    r'|"(secret_?access_?key|client_?secret|refresh_token)"\s*:\s*"[^\s"<$]{10,}"',
    re.IGNORECASE,
)
_SETTINGS_EXTENSIONS = ("txt", "ini", "cfg", "conf", "toml", "sh")
_NO_SETTING = re.compile(r"^(?![ \t]*+([#;]|\[.*\] *$|(export +)?[\w.-]+ *=|$))", re.MULTILINE)
_SECRET_SETTING = re.compile(
    r"^ *(export +)?(\w*(PASSWORD|_PASS|SECRET|_TOKEN|API_?KEY|ACCESS_KEY|SECRET_KEY)"
    r"|\w*secret_(access_)?key|AWSSecretKey|PrivateKey) *= *[\"']?[^\s\"'$<]{6}",
    re.MULTILINE,
)

_ARMOURED = re.compile(r"-{4,5} ?BEGIN ([A-Z0-9 ]+)-{4,5}((?:[^-]|-(?!---))*+)(----|\Z)")
_ARMOUR_HEADER = re.compile(r"^[\w-]+: .*", re.MULTILINE)
_BASE64_LINES = re.compile(r"(\s*\n[> \t]*[A-Za-z0-9+/=]+)++\s*-?")
_LONG_BASE64 = re.compile(r"[A-Za-z0-9+/]{60}")
_AWS_SECRET = r"(?<![\w/+])([A-Za-z0-9/+]{40})(?![\w/+])"
_TOKENS = (
    ("AKIA", _ACCESS_KEY, rf"AKIA[A-Z0-9]{{16}}(?s:.{{1,120}}?){_AWS_SECRET}"),
    ("secret_access_key", _ACCESS_KEY, rf"secret_access_key\W{{1,8}}{_AWS_SECRET}"),
    ("SECRET_ACCESS_KEY", _ACCESS_KEY, rf"SECRET_ACCESS_KEY\W{{1,8}}{_AWS_SECRET}"),
    ("AccountKey=", _ACCESS_KEY, r"AccountKey=([A-Za-z0-9/+]{40,})"),
    ("client-key-data: ", _PRIVATE_KEY, r"client-key-data: ([A-Za-z0-9/+]{40,})"),
    ("AGE-SECRET-KEY-1", _PRIVATE_KEY, r"AGE-SECRET-KEY-1([A-Z0-9]{50,})"),
    ("ghp_", _ACCESS_KEY, r"ghp_(\w{36,})"),
    ("github_pat_", _ACCESS_KEY, r"github_pat_(\w{36,})"),
    ("glpat-", _ACCESS_KEY, r"glpat-([\w-]{20,})"),
    ("xox", _ACCESS_KEY, r"xox[abp]-(\d[\w-]{30,})"),  # Slack
    ("sk-", _ACCESS_KEY, r"sk-(?:proj|ant)-([\w-]{40,})"),  # OpenAI and Anthropic
    ("k_live_", _ACCESS_KEY, r"k_live_(?<=[sr]k_live_)(\w{24,})"),  # Stripe
    ("AIza", _ACCESS_KEY, r"AIza(?<!\wAIza)([\w-]{35})\b"),  # Google
    ("secret", _ACCESS_KEY, r'secret(?:=|": ?")([A-Z2-7]{16,})\b'),  # It generates one-time codes.
    ("://", _ACCESS_KEY, r"://[\w.%+-]*:(?=[^\s/@]*\d)([^\s/@$<{]{8,100})@"),  # ann:password@host
)
"""A string that is quick to find, the kind of secret, and a pattern whose group is the secret."""

_CODES_MENTIONED = re.compile(
    r"(recovery|back.?up|emergency|scratch|2fa|two.factor)( verification)?[-_ ]?(code|key|kit)"
    r"|wiederherstellungs|codes? de (secours|récupération)|códigos? de (recuperación|respaldo)"
)
_EVERYDAY_PHRASE = re.compile(r"(back.?up|emergency)[-_ ]?(key|kit)", re.IGNORECASE)
"""It may announce one long code, but a list below it is more often of things or phone numbers."""
_NOTE_EXTENSIONS = ("txt", "text", "md", "markdown", "org")
_LINE_OR_ITEM = re.compile(r"\S.*?(?=[,:] |$)", re.MULTILINE)
_LIST_MARK = re.compile(r"(?<!\S)(\d{1,2}[.):]|[^\w\s]+)(?!\S)")
_LONG_CODE = re.compile(r"\b[A-Z0-9]{4,6}(-[A-Z0-9]{4,6}){4,}\b")
_BARE_CODES = re.compile(r"\s*(?=[\d\s-]*[a-f])([0-9a-f]{5}-[0-9a-f]{5}\s*){8,}")

_Span = tuple[str, int, int]


def screened(document: Document, name: str) -> Document:
    """The document without its secrets. It is the same object if it has none."""
    if not (text := document.text):
        return document
    is_file_name = document.kind in (Kind.TEXT, Kind.SPREADSHEET)  # and not a message's subject
    what = (is_file_name and _kind_of_secret_named(name)) or _kind_of_secret_in(name, text)
    if not what:
        found = *_keys(text), *_recovery_codes(name, document), *_password_sheets(document)
        if not (spans := sorted(found, key=lambda span: span[1])):
            return document
        what, text = spans[0][0], _blanked(text, spans)
        if len(_ARMOURED.sub("", text).split(maxsplit=_FEW_WORDS[what])) > _FEW_WORDS[what]:
            note = f"What looks like {what} is left out of its text. {document.message or ''}"
            reason = document.reason or Reason.SECRET
            # The word boxes of a picture spell out its text too, and a title may repeat a line.
            title = None if any(_keys(document.title or "")) else document.title
            return replace(
                document, text=text, title=title, boxes=None, reason=reason, message=note.strip()
            )
    return replace(
        document,
        text="",
        title=document.title if document.kind is Kind.MAIL else None,
        locations=(),
        stretches=(),
        boxes=None,
        reason=Reason.SECRET,
        message=f"It looks like {what}, so its text is kept out of the index.",
    )


def is_telling(name: str) -> bool:
    """Whether the name plays a part in recognising a secret."""
    return bool(_kind_of_secret_named(name) or _mentions_codes(name))


def _kind_of_secret_named(name: str) -> str | None:
    name = name.lower()
    return next((what for what, pattern in _BY_NAME.items() if pattern.fullmatch(name)), None)


def _kind_of_secret_in(name: str, text: str) -> str | None:
    """What the text is, if all of it is an export or a file of keys."""
    head = text[:_HEAD].lstrip()
    if head.startswith("PuTTY-User-Key-File-"):
        return _PRIVATE_KEY
    if head.startswith(("{", "[")):
        start = text[:_JSON_HEAD]
        if _JSON_PASSWORD.search(start) and _JSON_EXPORT.search(start):
            return _PASSWORDS
        if len(text) < 2 * _HEAD and _JSON_KEY.search(text):
            return _ACCESS_KEY
    if head.startswith("KeePass") and extension_of(name) == "xml" and "UserName" in text:
        return _PASSWORDS
    if head.startswith("Websites") and _LISTED_LOGIN.search(head):
        return _PASSWORDS
    if _BARE_CODES.fullmatch(head):
        return _CODES
    return _kind_of_table(head) or (_ENV if _is_secret_settings(name, text) else None)


def _kind_of_table(head: str) -> str | None:
    """Browsers and password managers export a table whose first row names its columns."""
    header, _, rows = head.partition("\n")
    if not _PASSWORD_COLUMN.search(header := header[:500].lower()):
        return None
    separator = max(",;\t", key=header.count)
    columns = [column.strip("\"' ") for column in header.split(separator)]
    wanted = _PASSWORD_COLUMN, _ACCOUNT_COLUMN
    if separator in rows and all(any(map(each.fullmatch, columns)) for each in wanted):
        return _ACCESS_KEY if "secret access key" in columns else _PASSWORDS
    return None


def _is_secret_settings(name: str, text: str) -> bool:
    """Nothing but settings, of which one is a secret. Source code does not count."""
    return (
        len(text) < 10 * _HEAD
        and not _NO_SETTING.search(text)
        and (kind_by_name(name) is Kind.OTHER or extension_of(name) in _SETTINGS_EXTENSIONS)
        and bool(_SECRET_SETTING.search(text))
    )


def _keys(text: str) -> Iterator[_Span]:
    for block in _ARMOURED.finditer(text) if "PRIVATE KEY" in text else ():
        # A program or a manual that names the first and the last line has no key between them.
        body = _ARMOUR_HEADER.sub("", block[2])
        is_key = _BASE64_LINES.fullmatch(body) or (block[3] and _LONG_BASE64.search(body))
        if is_key and "PRIVATE KEY" in block[1]:
            yield _PRIVATE_KEY, *block.span(2)
    for sign, what, pattern in _TOKENS:
        if sign in text:
            found = re.finditer(pattern, text)
            yield from ((what, *each.span(1)) for each in found if "EXAMPLE" not in each[1])


def _password_sheets(document: Document) -> Iterator[_Span]:
    """In a spreadsheet, from any row that names such columns to the end of its sheet."""
    text, end = document.text, 0
    for cell in _PASSWORD_CELL.finditer(text) if document.kind is Kind.SPREADSHEET else ():
        start = text.rfind("\n", 0, cell.start() + 1) + 1
        if start >= end and (what := _kind_of_table(text[start : start + _HEAD])):
            end = next((at for at, _ in document.locations if at > start), len(text))
            yield what, start, end


def _recovery_codes(name: str, document: Document) -> Iterator[_Span]:
    """Codes of one shape, near the start of a text whose name, title or words announce them."""
    if kind_by_name(name) is Kind.TEXT and extension_of(name) not in _NOTE_EXTENSIONS:
        return
    head = document.text[:_HEAD]
    opening = f"{name}\n{document.title or ''}\n{head[: _HEAD // 2]}"
    if not _mentions_codes(opening):
        return
    yield from ((_CODES, *code.span()) for code in _LONG_CODE.finditer(head))
    if not _mentions_codes(_EVERYDAY_PHRASE.sub("", opening)):
        return
    lines = {line.span(): _code_groups(line[0]) for line in _LINE_OR_ITEM.finditer(head)}
    lengths = Counter(len(groups[0]) for groups in lines.values() if groups)
    for length, count in lengths.most_common(1):
        if count >= 3 or (_mentions_codes(name) and 2 * count >= len(lines)):
            spans = (span for span, groups in lines.items() if groups and len(groups[0]) == length)
            yield from ((_CODES, *span) for span in spans)


def _mentions_codes(text: str) -> bool:
    """The pattern is slow, so it is tried only if the text has one of its nouns."""
    text = text.lower()
    has_noun = any(map(text.__contains__, ("code", "key", "kit", "wiederher", "código")))
    return has_noun and bool(_CODES_MENTIONED.search(text))


def _code_groups(line: str) -> list[str]:
    """The parts of a line such as "1. 1234 5678" or "* k3j4-9xq2". Any other line has none."""
    groups = _LIST_MARK.sub("", line).replace("-", " ").split()
    joined = "".join(groups)
    is_even = len(set(map(len, groups))) == 1 and len(groups[0]) >= 3 and len(joined) >= 6
    is_words = joined.isalpha() and (line.istitle() or len(joined) < 10 or " " in line.strip("*- "))
    return groups if is_even and joined.isascii() and joined.isalnum() and not is_words else []


def _blanked(text: str, spans: list[_Span]) -> str:
    """Every line and offset stays in its place."""
    pieces: list[str] = []
    at = 0
    for _, start, end in spans:
        start = max(at, start)
        pieces += text[at:start], re.sub(r"\S", " ", text[start:end])
        at = max(at, end)
    return "".join([*pieces, text[at:]])
