"""One rule of a gateway, and the rewriting of paths that all gateways share."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from graphcore.facts import Provide, Use, service_facts
from graphcore.facts.services import HttpCall, Route
from repomesh_scanner.readers.deploy.interpolation import placeholders
from repomesh_scanner.regexes import regex

_LITERAL = regex(r"\^?((?:[\w/~@-]|\\[./-]|\.(?![*+?]))*)")
_CHOICE = regex(r"\((?:\?:)?([\w/-]+(?:\|[\w/-]+)+)\)")
_OPEN_END = regex(r"/*(\*+|\{\*+\w*\})?$")


class Forward(NamedTuple):
    """Both paths end in `/**` if the rule takes all that is below. Any part may hold `${NAME}`."""

    path: str
    # With or without a scheme.
    origin: str
    target_path: str
    line: int
    method: str | None = None
    host: str | None = None


def below(prefix: str) -> str:
    return f"/{_OPEN_END.sub('', prefix[:500])}/**".replace("//", "/").replace("//", "/")


def swapped(path: str, old: str, new: str) -> str:
    """The path with another prefix, if it has the old one."""
    old = old.rstrip("/")
    if not path.startswith(old):
        return path
    return re.sub("//+", "/", f"/{new}/{path[len(old) :]}").rstrip("/") or "/"


def paths_of_regex(expression: str) -> list[str]:
    """What an expression matches, as far as its fixed start and one choice of words say."""
    start = _LITERAL.match(expression)
    assert start
    prefix, rest = start[1].replace("\\", ""), expression[start.end() :]
    if choice := _CHOICE.match(rest):
        return [below(prefix + word) for word in choice[1].split("|")]
    inner = _LITERAL.match(rest.removeprefix("(")) if rest.startswith("(") else None
    return [
        prefix if rest == "$" else below(prefix + (inner[1].replace("\\", "") if inner else ""))
    ]


def rewritten(path: str, expression: str, replacement: str) -> str:
    """A regular expression's rewrite, read as one fixed start put in place of another."""
    start = _LITERAL.match(expression)
    assert start
    return swapped(path, start[1].replace("\\", ""), re.split(r"[$\\?{]", replacement)[0])


def split_url(url: str) -> tuple[str, str | None]:
    """The origin, and the path if there is one."""
    found = re.fullmatch(
        r"((?:[\w+:${}-]+://)?(?>\$\{(?>[^{}]|\{[^{}]*\})*+\}|[^/])*+)(/.*)?", url, re.DOTALL
    )
    return (found[1], found[2]) if found else (url, None)


def target_of(forward: Forward) -> str:
    has_scheme = "://" in forward.origin or re.fullmatch(r"\$\{.*\}|\$\w+", forward.origin)
    return f"{'' if has_scheme else 'http://'}{forward.origin.rstrip('/')}{forward.target_path}"


def forward_facts(
    forwards: Iterable[Forward],
    component: str = "",
    *,
    transparent: bool = False,
    at_edge: bool = False,
    for_own_pages: bool = False,
    served_by: str | None = None,
) -> Iterator[Provide | Use]:
    """What a config repository holds is a route of the gateway, and no call of its own."""
    for forward in forwards:
        if not forward.origin:
            continue
        target = placeholders(target_of(forward))
        host = forward.host if re.fullmatch(r"[\w-]+(\.[\w-]+)+", forward.host or "") else None
        route = Route(
            placeholders(forward.path),
            forward.method,
            forwards_to=target,
            host=host,
            transparent=transparent or at_edge,
            at_edge=at_edge,
            for_own_pages=for_own_pages,
            served_by=served_by,
        )
        yield replace(service_facts.route(route, forward.line), component=component)
        if not served_by:
            call = HttpCall(target, forward.method, at_edge=at_edge)
            yield replace(service_facts.http_call(call, forward.line), component=component)
