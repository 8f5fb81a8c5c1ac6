"""Keep secrets out of the addresses and names that facts carry."""

import re

from graphcore.facts.text import Hole, Text, marked, text

MAX_TEXT_LENGTH = 400

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_SECRET_WORD = re.compile(
    r"\w*(password|passwd|secret|token|apikey|accesskey|secretkey|credential)s?|pass|pwd|pw|keys?"
    "|passphrase|creds|salt|pepper|signature|cert|certificate|pin|otp|bearer|authorization"
    "|private|license|seed|jwt|hash|pat|sas|cookie"
)
# After one of these, `key` is a name: a routing key, or the key of a Redis stream.
_NAMED_KEY = re.compile(r"\b(routing|binding|route|topic|queue|stream|channel|list|event) keys?\b")
# `TOKEN_SERVICE_URL` and `PASSWORD_RESET_TOPIC` hold no secret.
_PLAIN_ENDING = re.compile(
    "url|uri|host|hostname|addr|address|endpoint|port|topic|queue|exchange|subject|channel"
    "|stream|event|destination|path|service"
)
_USER_INFO = re.compile(r"(?<=//)[^\s]*@|^[^\s/@:]+:[^\s]*@")
_QUERY = re.compile(r"[?#;].*", re.DOTALL)
_VERSION = re.compile(r"[?&]((?:api[-_]?)?version=[\w.-]{1,20})(?:&|$)", re.IGNORECASE)
# Long runs that mix letters and digits are tokens, such as the end of a webhook's URL.
_RUN = re.compile(r"[A-Za-z0-9]{20,}")


def words_of(name: str) -> list[str]:
    """The lower-case words of `ORDERS_URL`, `ordersUrl` or `orders.base-url`."""
    return [word.lower() for word in _WORD.findall(name)]


def is_secret_name(name: str) -> bool:
    words = words_of(name)
    if not words or _PLAIN_ENDING.fullmatch(words[-1]):
        return False
    return any(map(_SECRET_WORD.fullmatch, _NAMED_KEY.sub("", " ".join(words)).split()))


def without_secrets(value: Text) -> Text:
    """Drop credentials, queries (an API version aside), tokens and the defaults of secrets."""
    string, unmarked = marked(text(*map(_without_secret_default, value)))
    if "@" in string:
        string = _USER_INFO.sub("", string)
    if "/" in string or "=" in string:
        version = _VERSION.search(string)
        string = _QUERY.sub(f"?{version[1]}" if version else "", string)
    string = _RUN.sub(lambda run: "{}" if _is_token(run[0]) else run[0], string)
    return unmarked("".join(filter(_is_storable, string[:MAX_TEXT_LENGTH])))


def _without_secret_default(part: str | Hole) -> str | Hole:
    if isinstance(part, str) or not part.default:
        return part
    default = None if is_secret_name(part.name) else without_secrets(part.default)
    return Hole(part.kind, part.name, default)


def _is_token(run: str) -> bool:
    short_words = sum(len(word) < 3 for word in _WORD.findall(run))
    return sum(map(str.isdigit, run)) > 3 or short_words > 3


def _is_storable(character: str) -> bool:
    return character.isprintable() or "\ue000" <= character <= "\uf8ff"
