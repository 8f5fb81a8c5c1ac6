"""Spring Cloud Gateway and Zuul, from flat properties."""

import re
from collections.abc import Iterator, Mapping

from graphcore.identity.services import fold
from repomesh_scanner.formats.node import Node
from repomesh_scanner.readers.deploy.gateways.forwards import Forward, below, rewritten, swapped
from repomesh_scanner.regexes import regex

_GATEWAY = regex(r"spring\.cloud\.gateway\.(?:[\w.]+\.)?(routes\[\d+\]\.|default-filters)(.*)")
_ZUUL = regex(r"zuul\.routes\.([^.]+)(?:\.(.+))?")
_STEP = regex(r"(predicates|filters|)\[(\d+)\](?:\.(name|args).*)?")


def spring_forwards(properties: Mapping[str, Node]) -> Iterator[Forward]:
    routes: dict[str, dict[str, Node]] = {}
    zuul: dict[str, dict[str, Node]] = {}
    for name, node in properties.items():
        if found := _GATEWAY.fullmatch(name):
            routes.setdefault(found[1], {})[found[2]] = node
        elif found := _ZUUL.fullmatch(name):
            zuul.setdefault(found[1], {})[fold(found[2] or "path")] = node
    defaults = _steps(routes.pop("default-filters", {}))
    for route in routes.values():
        yield from _gateway_route(route, defaults)
    options = {
        fold(name): node.text for name, node in properties.items() if name.startswith("zuul")
    }
    for name, route in zuul.items():
        given = {key: node.text or "" for key, node in route.items()}
        path = given.get("path", f"/{name}/**")
        prefix = options.get("zuulprefix") or ""
        target = path if given.get("stripprefix") == "false" else "/**"
        target = swapped(target, "", prefix if options.get("zuulstripprefix") == "false" else "")
        origin = given.get("url") or given.get("serviceid") or name
        yield Forward(
            swapped(path, "", prefix), origin, target, min(n.line for n in route.values())
        )


def _steps(route: Mapping[str, Node]) -> list[tuple[str, list[str]]]:
    """Predicates and filters, written as `Name=a,b` or with `name` and `args`."""
    steps: dict[tuple[str, str], list[str]] = {}
    for key, node in route.items():
        if (found := _STEP.fullmatch(key)) and node.text:
            words = steps.setdefault((found[1], found[2]), [])
            parts = node.text.split("=", 1) if not found[3] else [node.text]
            at = 0 if found[3] == "name" else len(words)
            words[at:at] = [word.strip() for part in parts for word in part.split(",")]
    return [(words[0], words[1:]) for words in steps.values()]


def _gateway_route(
    route: Mapping[str, Node], defaults: list[tuple[str, list[str]]]
) -> Iterator[Forward]:
    uri, steps = route.get("uri"), [*defaults, *_steps(route)]
    if uri is None or not uri.text:
        return
    # The gateway ignores any path in the address.
    origin = re.sub(r"(?<=//)([\w.:-]+)/.*", r"\1", uri.text)
    paths = [path for name, words in steps if name == "Path" for path in words if path[:1] in "/$"]
    methods = [method for name, words in steps if name == "Method" for method in words]
    for path in (below(p) if p.endswith("**") else p for p in paths or ["/**"]):
        target = path
        for name, words in steps:
            target = _filtered(target, name, words)
        yield from (Forward(path, origin, target, uri.line, method) for method in methods or [""])


def _filtered(path: str, name: str, words: list[str]) -> str:
    match name, words:
        case "StripPrefix", _:
            count = int(words[0][:2]) if words and words[0].isdecimal() else 1
            segments = path.strip("/").split("/")
            return "/" + "/".join(segments[count:] or segments[-1:] * (segments[-1] == "**"))
        case "PrefixPath", [prefix]:
            return swapped(path, "", prefix)
        case "RewritePath", [expression, *_, replacement]:
            return rewritten(path, expression, replacement)
        case "SetPath", [template]:
            return template
    return path
