"""Take the secrets out of source text: files that are kept or shown, signatures, doc comments."""

import re

from graphcore.facts.secrets import is_secret_name
from graphcore.facts.tokens import without_tokens
from graphcore.identity.urls import without_credentials

HIDDEN = "HIDDEN"

_URL = re.compile(r"://[^\s\"'`<>]+")
_PARAMETER = re.compile(r"(?<=[?&;])([\w.-]++)=[\w%][^&;#]*")
# A long run of letters and digits, such as the end of a webhook's URL.
TOKEN = re.compile(r"(?<![A-Za-z0-9])(?=[A-Za-z]*+\d)[A-Za-z0-9]{20,}")

# Narrower than `is_secret_name`: in code, a `key` or a `hash` is seldom a secret.
_NAME = (
    r"(?i:passw(?:or)?d|pwd|passphrase|secret|token"
    r"|(?:api|secret|access|account|private|signing|encryption)[_.-]?key)"
)
_TYPE = r"(?:\??: ?[\w.&'?|<>\[\] ]{1,40}?| string| \{ get; (?:set; |init; )?\})?"
# Blanks. Read as Latin-1, UTF-8's non-breaking space is two characters.
_GAP = r"(?:[ \t]|\xc2?\xa0){0,40}"
_QUOTED = r"""[bru@]?(?P<quote>["'])(?P<value>(?>(?!(?P=quote))[^\\\s${}]){3,4000}+)(?P=quote)"""
# In each, the group `value` is the secret. None spans lines.
_STATEMENTS = [
    re.compile(pattern)
    for pattern in (
        rf"""{_NAME}["']?\]?{_TYPE}{_GAP}(?:=>|:?=|:|\?\?|\|\|){_GAP}{_QUOTED}""",
        # The default of an environment variable, and of a `${placeholder}`.
        rf"""(?<=[A-Z_"']){_NAME}(?<=[A-Z])["'](?:, ?|\) (?:or|\?\?|\?:) ){_QUOTED}""",
        rf"{_NAME}:-?(?P<value>[^\s${{}}\"'\\]{{1,200}}+)\}}[\"']",
        rf'{_NAME} +string +`[^`\n]{{0,200}}?[dD]efault:"(?P<value>[^"\n]{{1,200}}+)"',
        # Connection strings, and shell commands in a README.
        rf"""(?<=;)\w{{0,20}}{_NAME}=(?P<value>[^\s;"'`${{}}%]{{1,200}}+)[;"']""",
        rf"\bexport \w{{0,60}}{_NAME}=(?P<value>[^\s\"'$<]++)",
    )
]
_UNNAMED = [
    re.compile(r"""["']\w{1,60}:(?P<value>[^\s"'${}%]{1,200}?)@tcp\("""),
    re.compile(rf"""auth=\([^(),\n]{{1,80}}, ?{_QUOTED}"""),
]
_HINT = re.compile("pass|pwd|secret|token|key")


def redacted(text: str) -> str:
    """Every line keeps its number."""
    if "://" in text:
        text = _URL.sub(_redacted_url, text)
    text = without_tokens(text, HIDDEN)
    # No statement is without one of these, and most prose is.
    if ('"' in text or "'" in text or "=" in text) and _HINT.search(lowered := text.lower()):
        lines = zip(text.split("\n"), map(_HINT.search, lowered.split("\n")), strict=True)
        text = "\n".join([_cleared(line, _STATEMENTS) if hint else line for line, hint in lines])
    return _cleared(text, _UNNAMED) if "@tcp(" in text or "auth=(" in text else text


def _cleared(text: str, patterns: list[re.Pattern[str]]) -> str:
    for pattern in patterns:
        text = pattern.sub(_without_value, text)
    return text


def redacted_bytes(content: bytes) -> bytes:
    if content.startswith((b"\xff\xfe", b"\xfe\xff")):
        text = content.decode("utf-16", "replace")
        return content if (cleared := redacted(text)) == text else cleared.encode("utf-16")
    # Latin-1 carries any bytes through unchanged.
    return redacted(content.decode("latin-1")).encode("latin-1")


def _redacted_url(url: re.Match[str]) -> str:
    def parameter(found: re.Match[str]) -> str:
        is_secret = is_secret_name(found[1]) or found[1] == "sig"
        return f"{found[1]}={HIDDEN}" if is_secret else found[0]

    return TOKEN.sub(HIDDEN, _PARAMETER.sub(parameter, without_credentials(url[0])))


def _without_value(found: re.Match[str]) -> str:
    start, end = found.span("value")
    return found.string[found.start() : start] + HIDDEN + found.string[end : found.end()]
