"""Tell by the words around an address that nothing calls it."""

import re
from collections.abc import Sequence

from graphcore.identity.deployment import words_of

# These hold the address of a caller, of a token's issuer, or of the application as others see it.
_ELSEWHERE = re.compile(
    r"\b(cors|(?<!change )(?<!location )origins?|redirects?|(white|allow|black) ?list|allowed"
    r"|issuer|audience|authority|jwks?|oidc|openid|swagger|open ?api|api docs|springdoc"
    r"|scrape|prometheus|health ?(checks?)?|liveness|readiness|wait for"
    r"|http ?check|csp|connect src)\b"
)
# These say so only of their own line. A service may be called `logger` or `alerts` all the same.
_SHOWING = (
    r"(?i:\b_?(?:console|s?log|logs|logger|logging|debug)\b[\w.:!>()-]{0,40}\("
    r"|print(?:ln|f)?!?\(|writeline\(|\b(?:alert|panic|errorf)!?\()"
)
_SHOWN = re.compile(
    rf"{_SHOWING}|\b(?:puts|echo|throw|raise) |\bwindow\.(?:open|location\S* ?=[^=])"
    r"|(?i:\b(?:href|placeholder|docs|servers|description|examples?|help|usage)\b\W{0,2}[=:(]"
    r"|\b(?:listen\w*|bind)\(|(?:callback|success|cancel|return)_?ur[il])"
)
_SHOWING_CALL = re.compile(rf"{_SHOWING}\s*\Z")
_NO_SERVICE = re.compile(
    r"\b(db|database|datasource|\w*sql\w*|postgres\w*|pg|mongo\w*|redis|valkey|kafka|rabbit\w*|amqp"
    r"|nats|broker(?! service)|smtp|\w*mq|stomp|jms|memcached?|cassandra|ldap|ftp|minio|elastic\w*"
    r"|opensearch|playwright|cypress|e2e|test|otel|otlp|zipkin|jaeger|eureka|aws|avatar)\b"
)
_NO_ADDRESS = re.compile(
    r"\b(timeout|version|interval|ttl|(?<!host )(?<!service )name|driver|level|enabled?|size|mode"
    r"|dir|file|(?<!api )(?<!url )(?<!service )root"
    r"|topic|queue|count|limit|debug|env|environment|region|cron|exchange"
    r"|user(name)?|(?<!base )path)\Z"
)
_URL = re.compile(r"://[\w.:/-]*")
_NO_CALL = re.compile(r"(?i)/(health\w*|(ready|live)z?|metrics|swagger|\.well-known)\b(?!/\w)")
# Where a provider of sign-in sends a browser back to.
_WAY_BACK = re.compile(r"(?i)auth[\w/{}$%.-]{0,60}/(callback|redirect)\b|/signin-\w|/oauth2/code/")
_REPLY = re.compile(
    r"(?i)\b(res|resp|response|reply|ctx|c)\.(status\(\d+\)\.)?(send|json)\("
    r"|\b(jsonify|json_?response|ok)\("
)


def is_for_calling(line: str, openers: Sequence[str]) -> bool:
    is_in_a_message = openers and _SHOWING_CALL.search(openers[0])
    return not (is_in_a_message or is_shown(line) or is_handed_on(line, openers))


def is_shown(line: str) -> bool:
    return bool(_SHOWN.search(line))


def is_handed_on(line: str, openers: Sequence[str]) -> bool:
    """Whether an address is given to something that at most asks it how it is."""
    around = (spaced(_URL.sub("", each)) for each in (line, *openers[:3]))
    is_not_asked = _NO_CALL.search(line) or _WAY_BACK.search(line)
    return any(map(_ELSEWHERE.search, around)) or bool(is_not_asked)


def is_in_a_reply(line: str, openers: Sequence[str]) -> bool:
    """Whether a line is data that a handler answers with, as a status page names its service."""
    if reply := _REPLY.search(line):
        return "(" not in line[reply.end() :]
    return "(" not in line and any(map(_REPLY.search, openers[:1]))


def spaced(line: str) -> str:
    """A line as lower-case words, whatever its language's way of joining them."""
    return " ".join(words_of(line))


def is_of_no_service(name: str) -> bool:
    """Whether a name is that of a store, a broker or a tool."""
    return bool(_NO_SERVICE.search(spaced(name)))


def is_of_no_address(name: str) -> bool:
    return is_of_no_service(name) or bool(_NO_ADDRESS.search(spaced(name)))
