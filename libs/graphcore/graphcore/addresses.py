"""Take addresses apart, and match paths to routes."""

import re
from typing import NamedTuple

from graphcore.facts.text import MARK, Text, marked, shown
from graphcore.identity.services import ANY_METHOD, PARAMETER, WILDCARD, path_segments

Segments = tuple[str, ...]

_ADDRESS = re.compile(
    rf"(?:(?P<scheme>(?:[a-zA-Z][\w+.:-]*?:|{MARK}:?)?)//)?"
    rf"(?P<host>\[[\da-f:]*\]|[^/:?,]*)(?::(?P<port>[^/?,]*))?[^/?]*(?P<path>[^?]*)(?:\?.*=(?P<version>.*))?"
)
# A scheme is put before a setting that may turn out to have its own.
_SECOND_SCHEME = re.compile(r"\Ahttps?://(?=https?://)")
_LOCAL = re.compile(
    r"localhost|.*\.localhost|host\.(docker|containers|minikube)\.internal|\[::1?\]|[+*]"
    r"|(127|10|0)(\.\d+){3}|(192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}"
)
_PUBLIC = re.compile(
    r".*\.([a-z]{2}|com|net|org|edu|gov|mil|int|info|biz|dev|app|xyz|cloud|tech|site|online|shop"
    r"|store|run|link|page|tools|network|example|test|invalid|\d+)"
)
_ROUTE_KEY = re.compile(r"__route__(\w+?)__(/[^@]*)(?:@.*)?")


class Address(NamedTuple):
    scheme: str
    # None when a hole stands in it; empty for a relative address.
    host: str | None
    port: str | None
    path: Segments
    version: str | None = None

    @property
    def is_local(self) -> bool:
        return bool(self.host and _LOCAL.fullmatch(self.host))


def is_public(host: str) -> bool:
    return bool(_PUBLIC.fullmatch(host)) and not _LOCAL.fullmatch(host)


def parse_address(value: Text) -> Address:
    string, unmarked = marked(value)
    found = _ADDRESS.match(_SECOND_SCHEME.sub("", string.strip()))
    assert found, "every part of the pattern is optional"
    host, path = found["host"].lower(), found["path"]
    # A hole straight after a whole host or port is the path, or the rest of it.
    if rest := re.fullmatch(rf"(.*[a-z\d]){MARK}+", host):
        host, path = rest[1], path or f"/{WILDCARD}"
    elif re.fullmatch(rf"\d+{MARK}+", found["port"] or ""):
        path = path or f"/{WILDCARD}"
    elif rest := re.fullmatch(rf"({MARK})(\w[\w-]*)", found["host"]):
        host, path = rest[1], f"/{rest[2]}{path}"
    # Only the first label counts, so `orders.${NAMESPACE}` is known well enough.
    host = re.sub(rf"\.{MARK}.*", "", host)
    port = re.match(r"\d+", found["port"] or "")
    return Address(
        scheme=re.sub(MARK, "", found["scheme"] or "").rstrip(":").lower(),
        host=None if re.search(rf"{MARK}|[{{%]", host) or (found["scheme"] and not host) else host,
        port=port[0] if port else None,
        # A hole that follows a segment's last letter is most often a query string.
        path=path_segments(shown(unmarked(re.sub(rf"(?<=[a-z]){MARK}+$", "", path)))),
        version=found["version"],
    )


def parse_route_key(key: str) -> tuple[str, Segments] | None:
    found = _ROUTE_KEY.fullmatch(key)
    return found and (found[1], path_segments(found[2]))


def methods_agree(one: str | None, other: str | None) -> bool:
    return one == other or bool({one, other} & {None, ANY_METHOD})


def fit(path: Segments, route: Segments) -> tuple[int, ...] | None:
    """None unless a request for the path can reach the route. The closer fit compares greater."""
    is_open = route[-1:] == (WILDCARD,)
    fixed = route[:-1] if is_open else route
    if len(path) < len(fixed) or (len(path) > len(fixed) and not is_open):
        return None
    scores = []
    for asked, served in zip(path, fixed, strict=False):
        if asked.lower() == served.lower():
            scores.append(2)
        elif served == PARAMETER and asked != WILDCARD:
            scores.append(1)
        else:
            return None
    return (*scores, int(not is_open))


def overlaps(path: Segments, route: Segments) -> bool:
    """Whether a path, which may itself end in a wildcard, can reach the route."""
    if path[-1:] != (WILDCARD,):
        return fit(path, route) is not None
    shared = min(len(path) - 1, len(route) - (route[-1:] == (WILDCARD,)))
    is_long_enough = shared == len(path) - 1 or route[-1:] == (WILDCARD,)
    return is_long_enough and fit(path[:shared], route[:shared]) is not None


def forwarded(path: Segments, route: Segments, target: Segments) -> Segments:
    """The path that a gateway asks its target for."""
    if target[-1:] != (WILDCARD,):
        return target
    return (*target[:-1], *path[len(route) - (route[-1:] == (WILDCARD,)) :])
