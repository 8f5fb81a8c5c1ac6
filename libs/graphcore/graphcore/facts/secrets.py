"""Keep secrets out of the addresses and names that facts carry."""

import re

from graphcore.facts.text import MARK, UNKNOWN, Hole, Text, marked, text, with_defaults
from graphcore.facts.tokens import without_known_tokens
from graphcore.identity.deployment import words_of

MAX_TEXT_LENGTH = 400
# No address is this long. To cut it first could cut off the `@` that marks a password.
_MAX_CLEARED_LENGTH = 8000

_SECRET_WORD = re.compile(
    r"\w*(password|passwd|secret|token|apikey|accesskey|secretkey|credential)s?|pass|pwd|pw|keys?"
    "|(db|admin|root|user|smtp|mail)(pass|pwd|pw)|passphrase|creds|salt|pepper|signature|cert"
    "|certificate|pin|otp|bearer|authorization|private|license|seed|jwt|hash|pat|sas|cookie"
)
# After one of these, `key` is a name: a routing key, or the key of a Redis stream.
_NAMED_KEY = re.compile(r"\b(routing|binding|route|topic|queue|stream|channel|list|event) keys?\b")
# `TOKEN_SERVICE_URL` and `PASSWORD_RESET_TOPIC` hold no secret.
_PLAIN_ENDING = re.compile(
    "url|uri|host|hostname|addr|address|endpoint|port|topic|queue|exchange|subject|channel"
    "|stream|event|destination|path|service"
)
# A password may hold any character. After a web host, `/users/@me` and `?to=a@b.test` hold none.
_USER_INFO = re.compile(
    rf"(?<=//)(?!(?:(?<=http://)|(?<=https://))(?:[\w.-]|{MARK})++(?::(?:\d{{2,5}}|{MARK}))?/)\S*@"
    r"|^[^\s/@:]+:(?!//|\d{2,5}/\S*/@)\S*@"
)
_QUERY = re.compile(r"(?:[?;]|[,&# ]\w+=|(?<=\w)=).*", re.DOTALL)
_VERSION = re.compile(r"[?&]((?:api[-_]?)?version=[\w.-]{1,20})(?:&|$)", re.IGNORECASE)
# Long runs that mix letters and digits are tokens, such as the end of a webhook's URL.
_RUN = re.compile(r"[A-Za-z0-9]{20,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
# So are runs with dashes, as base64url has them, if they hold next to no words.
_DASHED_RUN = re.compile(r"[A-Za-z0-9_-]{30,}")
_ADDRESSES = re.compile(
    rf"(?:[a-z][\w+.:-]*:|{MARK}:)//\S*|(?:[\w.-]|{MARK})*:(?:\d{{2,5}}|{MARK})(?:[/,].*)?"
)
_NAME = re.compile(rf"(?:[\w.:/*#>+, {{}}-]|{MARK})*")
# A plain word could be a password, so it is kept only under a name that says what it is.
_CHANNEL_WORD = re.compile(
    "(topic|queue|exchange|subject|channel|stream|event|destination|binding|subscription)s?|routing"
)
_PLACE_WORD = re.compile(
    r"\w*(url|uri|host|addr|address|endpoint|port|server|broker|service|path|name|prefix)(e?s)?"
    "|api|base|domain|scheme|protocol|namespace|db|database|backend|upstream|target|suffix|env"
    "|environment|stage|version|svc|gateway|proxy|root"
)
_PERSON_WORD = re.compile("user|username|login|email|mail|account")
_CONNECTION_FIELD = re.compile(
    r"(?:^|[;\s])(?:(host|server|data source)|database|dbname|initial catalog)"
    r"\s*=\s*(?:tcp:)?([^;, ]+)",
    re.IGNORECASE,
)


def is_secret_name(name: str) -> bool:
    words = words_of(name)
    if not words or _PLAIN_ENDING.fullmatch(words[-1]):
        return False
    return any(map(_SECRET_WORD.fullmatch, _NAMED_KEY.sub("", " ".join(words)).split()))


def without_secrets(value: Text) -> Text:
    """Drop credentials, queries (an API version aside), tokens and the defaults of secrets."""
    value = text(*map(_without_secret_default, value))
    string, unmarked = marked(value)
    if len(string) > _MAX_CLEARED_LENGTH:
        return (UNKNOWN,)
    if "=" in string and "//" not in string and (connection := _as_url(value)):
        return connection
    if "@" in string:
        string = _USER_INFO.sub("", string)
    if "=" in string or "?" in string:
        version = _VERSION.search(string)
        # A JDBC address for SQL Server names its database after a semicolon.
        string = re.sub(r"(?i)(//[^/;]*);(?:.*;)?database(?:name)?=", r"\1/", string)
        string = _QUERY.sub(f"?{version[1]}" if version else "", string)
    string = without_known_tokens(string, "{}")
    string = _DASHED_RUN.sub(lambda run: "{}" if _is_random(run[0]) else run[0], string)
    string = _RUN.sub(lambda run: "{}" if _is_token(run[0]) else run[0], string)
    return unmarked("".join(filter(_is_storable, string[:MAX_TEXT_LENGTH])))


def keepable(name: str, value: Text) -> Text | None:
    """As much of a setting's value as can be an address, a name or a topic."""
    words = words_of(name)
    names_channel = any(map(_CHANNEL_WORD.fullmatch, words))
    usual = marked(with_defaults(value))[0].strip()
    # `AUTH=auth-service` is a host, and `REDIS_AUTH=redis-1234` a password.
    repeats_name = bool({*words_of(usual)} & ({"auth"} if words[-1:] == ["auth"] else {*words}))
    if not words or (
        is_secret_name(name) and not (names_channel and {*words_of(usual)} <= {*words})
    ):
        return None
    cleared = without_secrets(value)
    usual = marked(with_defaults(cleared))[0].strip()
    if _ADDRESSES.fullmatch(usual) and (
        "//" in usual or words[-1] not in ("login", "username", "auth")
    ):
        # The path of a webhook is its secret.
        return _origin(cleared) if re.search("hook|dsn", f"{name}{usual}".lower()) else cleared
    names_place = _PLACE_WORD.fullmatch(words[-1]) and not any(
        map(_PERSON_WORD.fullmatch, words[-2:])
    )
    is_plain = names_channel or names_place or words[-1] in ("host", "url", "port", "service")
    if _NAME.fullmatch(usual) and (is_plain or repeats_name or re.fullmatch(f"{MARK}+", usual)):
        # `topic.mail=MAIL` tells no more than its name does, and `QUEUE_USER=ann` names a person.
        is_its_name = names_channel and {*words_of(usual)} <= {*words} and bool(usual)
        return None if _PERSON_WORD.fullmatch(words[-1]) and not is_its_name else cleared
    return None


def _as_url(value: Text) -> Text | None:
    """The host and database of a connection string such as `Host=db;Database=shop;Password=x`."""
    string, unmarked = marked(value)
    fields = {bool(is_host): found for is_host, found in _CONNECTION_FIELD.findall(string)}
    return unmarked(f"db://{fields[True]}/{fields.get(False, '')}") if True in fields else None


def _origin(value: Text) -> Text:
    string, unmarked = marked(with_defaults(value))
    return unmarked(re.sub(r"(//[^/]*\.[^/]*)/.*", r"\1", string))


def _without_secret_default(part: str | Hole) -> str | Hole:
    if isinstance(part, str) or not part.default:
        return part
    default = None if is_secret_name(part.name) else without_secrets(part.default)
    return Hole(part.kind, part.name, default)


def _is_token(run: str) -> bool:
    short_words = sum(len(word) < 3 for word in words_of(run))
    return sum(map(str.isdigit, run)) > 3 or short_words > 3


def _is_random(run: str) -> bool:
    words = words_of(run)
    is_mixed = run not in (run.lower(), run.upper())
    return is_mixed and len(words) > 9 and sum(map(len, words)) < 3.2 * len(words)


def _is_storable(character: str) -> bool:
    return character.isprintable() or "\ue000" <= character <= "\uf8ff"
