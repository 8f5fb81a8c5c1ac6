"""What HTTP rules state."""

import re
from collections.abc import Iterator

from graphcore.facts import service_facts
from graphcore.facts.services import Channel, Form, HttpCall, Lead, LeadKind, Protocol
from graphcore.facts.text import (
    MARK,
    UNKNOWN,
    Hole,
    HoleKind,
    Text,
    marked,
    shown,
    text,
    with_defaults,
)
from graphcore.vocabulary import Via
from repomesh_scanner.evaluator.formatting import is_absolute, path_joined
from repomesh_scanner.evaluator.values import (
    Class,
    Function,
    Instance,
    Outside,
    Place,
    Value,
    identity,
)
from repomesh_scanner.frameworks.rules import Finding, Found, Mounted, Served
from repomesh_scanner.regexes import regex

_METHOD = regex(r"(?i)(get|post|put|delete|del(?![a-z])|patch|head(?!er)|options)")

_PUBLISHED_BY_DAPR = regex(r"/v1\.0(?:-alpha1)?/publish/(?:bulk/)?[^/]+/([^?]+)")
_ORIGIN = regex(rf"\A([^/]*//[^/]*|{MARK}[^/]*)")
# A page that calls another port of the machine that it came from.
_ON_OWN_HOST = regex(r"(?:(<protocol>)|\w+:)//<hostname>:\d")


def method_of(found: Found) -> str | None:
    """The method in a name such as `postForObject`, `HttpMethod.POST` or `"post"`."""
    value = found.values.get("method")
    written = value.name if isinstance(value, Outside) else None
    if isinstance(value, Outside) and not value.imported and value.is_untraced and not value.parent:
        return None
    written = written or "".join(
        p for p in with_defaults(found.text("method") or ()) if isinstance(p, str)
    )
    named = _METHOD.search(written)
    return named and {"del": "delete"}.get(named[1].lower(), named[1]).upper()


def requests(found: Found) -> Iterator[Finding]:
    """Fields: `url`, and perhaps `base`, `method`, `version` and Dapr's `application`."""
    url, base = found.text("url") or (), found.text("base")
    if base and not is_absolute(with_defaults(url)):
        url = path_joined(base, url)
    if application := found.text("application"):
        string, unmarked = marked(url)
        url = path_joined(text("http://", application), unmarked(_ORIGIN.sub("", string)))
    string, unmarked = marked(url)
    if published := _PUBLISHED_BY_DAPR.search(string):
        channel = Channel(Protocol.UNKNOWN, Form.TOPIC, unmarked(published[1]))
        yield service_facts.sends(channel, found.line, found.symbol)
    elif url and not string.startswith("?"):
        call = HttpCall(_past_sidecar(_bare(url)), method_of(found), found.literal("version"))
        yield service_facts.http_call(call, found.line, found.symbol)


def _past_sidecar(url: Text) -> Text:
    """The URL of the service that a load balancer or Dapr's sidecar passes a request on to."""
    string, unmarked = marked(url)
    string = re.sub(r"\Alb://", "http://", string)
    return unmarked(re.sub(r"^.*/v1\.0/invoke/([^/]+)/method", r"http://\1", string))


def reads_address(found: Found) -> Iterator[Finding]:
    """Fields: `url`, which a client is given whose calls may be out of sight."""
    url = found.text("url") or ()
    if any(isinstance(part, str) or part.kind is not HoleKind.UNKNOWN for part in url):
        yield service_facts.lead(Via.HTTP, Lead(LeadKind.CLIENT, url), found.line, found.symbol)


def _bare(url: Text) -> Text:
    """Without a page's own origin, or the names of run-time values after the start."""
    start = "".join(part if isinstance(part, str) else f"<{part.name}>" for part in url[:4])
    if own := _ON_OWN_HOST.match(start):
        return text("http://localhost", url[3 if own[1] else 2 :])
    if start.startswith("<protocol>//<host"):
        return url[3:]
    rest = (UNKNOWN if isinstance(p, Hole) and p.kind is HoleKind.UNKNOWN else p for p in url[2:])
    return text(*url[start.startswith("<origin>") : 2], *rest)


def serves(found: Found) -> Iterator[Finding]:
    """Fields: `path`, perhaps `prefix`, `method`, `router`, `handler`, `version`, `target`."""
    path = path_joined(found.text("prefix") or (), found.text("path") or ())
    if path in (("*",), ("/*",)) and not found.text("target"):
        return  # what answers when no route does
    handler, line = found.values.get("handler"), found.line
    if isinstance(handler, Function | Class | Instance) and handler.scope.name:
        is_here = handler.scope.module is found.place.scope.module
        if is_here or _is_same_component(found, handler.scope.module.path):
            found.place = Place(handler.scope, line if is_here else handler.scope.line)
    yield Served(
        _routers(found),
        path,
        method_of(found),
        found.line,
        found.symbol,
        None if "apiVersion" in shown(path) else found.literal("version"),
        found.text("target"),
    )


def _is_same_component(found: Found, path: str) -> bool:
    tree = found.match.evaluator.tree
    return tree.component_of(path) == tree.component_of(found.place.scope.module.path)


def mounts(found: Found) -> Iterator[Finding]:
    """Fields: `child`, and perhaps `path`, `prefix` and `router`."""
    prefix = path_joined(found.text("prefix") or (), found.text("path") or ())
    if child := identity(found.values["child"]):
        yield Mounted(_routers(found), child, prefix)


def prefixes_itself(found: Found) -> Iterator[Finding]:
    """Fields: `path` and `child`, whose prefix that is unless something mounts it."""
    if child := identity(found.values["child"]):
        yield Mounted((), child, found.text("path") or ())


def prefixes_all(found: Found) -> Iterator[Finding]:
    """Fields: `path`, which comes before every route of the component."""
    yield Mounted((), "", found.text("path") or ())


def listens(found: Found) -> Iterator[Finding]:
    """Fields: `port`, which may be a whole address."""
    port = found.text("port") or ()
    last = port[-1] if port else ""
    if (
        re.search(r"\d{2,5}/?\Z", last)
        if isinstance(last, str)
        else last.kind is not HoleKind.UNKNOWN
    ):
        yield service_facts.listens(port, found.line)


def _routers(found: Found) -> tuple[str, ...]:
    """A route is known by its router, or else by the functions and the file that declare it."""
    router: Value | None = found.values.get("router")
    own = identity(router) if router else ""
    return (*filter(None, [own]), *(scope.identity for scope in found.match.scope.outwards()))
