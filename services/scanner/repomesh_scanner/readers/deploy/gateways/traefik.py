"""Traefik's routers, from labels, files and custom resources."""

import re
from collections.abc import Iterable, Iterator, Mapping

from repomesh_scanner.formats.node import Node
from repomesh_scanner.readers.deploy.documents import flattened, texts
from repomesh_scanner.readers.deploy.gateways.forwards import (
    Forward,
    below,
    paths_of_regex,
    rewritten,
    swapped,
)

_MATCHER = re.compile(r"(Host|PathPrefix(?:Strip)?|PathRegexp|Path)(?:\(([^()]*)\)|:([^;]*))")

# A middleware's options, under lower-case names such as `stripprefix.prefixes`.
Middleware = Mapping[str, str]


def options_of(node: Node) -> Middleware:
    options: dict[str, str] = {}
    for name, value in flattened(node):
        key = name.partition("[")[0].lower()
        options[key] = f"{options.get(key, '')},{value.text}".lstrip(",")
    return options


def of_rule(
    rule: str, middlewares: Iterable[Middleware], origin: str, line: int
) -> Iterator[Forward]:
    hosts: list[str | None] = []
    paths = []
    steps = list(middlewares)
    for matcher, new_form, old_form in _MATCHER.findall(rule):
        for value in (part.strip("`\"' ") for part in (new_form or old_form).split(",")):
            if matcher == "Host":
                hosts.append(value)
            elif matcher == "PathRegexp":
                paths += paths_of_regex(value)
            else:
                paths.append(value if matcher == "Path" else below(value))
            if matcher == "PathPrefixStrip":
                steps.append({"stripprefix.prefixes": value})
    for path in paths or ["/**"]:
        target = path
        for options in steps:
            for prefix in options.get("stripprefix.prefixes", "").split(","):
                target = swapped(target, prefix.strip(), "/")
            if expression := options.get("replacepathregex.regex"):
                target = rewritten(
                    target, expression, options.get("replacepathregex.replacement", "")
                )
            target = swapped(target, "", options.get("addprefix.prefix", ""))
        yield from (Forward(path, origin, target, line, host=host) for host in hosts or [None])


def of_labels(labels: Mapping[str, str], service: str, line: int) -> Iterator[Forward]:
    labels = {name.lower(): value for name, value in labels.items()}
    for name, rule in labels.items():
        if re.fullmatch(r"traefik\.(http\.routers\.[^.]+|frontend)\.rule", name):
            used = labels.get(f"{name.removesuffix('rule')}middlewares", "").lower().split(",")
            prefixes = (f"traefik.http.middlewares.{m.strip().partition('@')[0]}." for m in used)
            middlewares = [
                {k.removeprefix(p): v for k, v in labels.items() if k.startswith(p)}
                for p in prefixes
            ]
            yield from of_rule(rule, middlewares, service, line)


def of_file(document: Node) -> Iterator[Forward]:
    http = document["http"]
    for _, router in http["routers"].items():
        used = (name.partition("@")[0] for name in texts(router["middlewares"]))
        middlewares = [options_of(http["middlewares"][name]) for name in used]
        service = http["services"][(router["service"].text or "").partition("@")[0]]
        for server in service["loadBalancer"]["servers"]:
            yield from of_rule(
                router["rule"].text or "", middlewares, server["url"].text or "", router.line
            )
