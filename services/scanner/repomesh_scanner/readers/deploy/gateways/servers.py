"""nginx, Apache, Caddy and HAProxy."""

import re
from collections.abc import Callable, Iterator

from repomesh_scanner.formats.directives import Directive, parse_directives
from repomesh_scanner.readers.deploy.gateways.forwards import (
    Forward,
    below,
    paths_of_regex,
    rewritten,
    split_url,
    swapped,
)
from repomesh_scanner.regexes import regex

Upstreams = dict[str, list[str]]

_NGINX_PASS = ("proxy_pass", "uwsgi_pass", "fastcgi_pass")
_SIGN = regex(r"(?i)\b((proxy|uwsgi|fastcgi)_pass|ProxyPass|RewriteRule|reverse_proxy|\w+_backend)")


def is_proxy_config(source: str) -> bool:
    return bool(_SIGN.search(source))


def server_forwards(source: str, shared: Upstreams | None = None) -> Iterator[Forward]:
    """`shared` are the nginx upstreams that other files define."""
    yield from _nginx(parse_directives(source, ";"), (shared or {}) | upstreams_in(source))
    lines = parse_directives(source, "\n")
    yield from _apache(lines)
    for site in lines.children:
        yield from _caddy(site, site, "/**", "/**")
    # HAProxy's braces enclose a condition and open no block.
    yield from _haproxy(parse_directives(re.sub(r"(?<=\s)[{}](?=\s)", "", source), "\n"))


def upstreams_in(source: str) -> Upstreams:
    return {
        block.arguments[0]: [_server(s.arguments) for s in block.named("server") if s.arguments]
        for block in parse_directives(source, ";").walk()
        if block.name == "upstream" and block.arguments
    }


def _server(arguments: list[str]) -> str:
    """With `service=_orders._tcp`, the address is only the domain of an SRV record."""
    named = (re.fullmatch(r"service=_([\w-]+)\._tcp", each) for each in arguments)
    return next((m[1] for m in named if m and m[1] not in ("http", "https")), arguments[0])


def _nginx(root: Directive, upstreams: Upstreams) -> Iterator[Forward]:
    for parent in (root, *root.walk()):
        hosts = [name for found in parent.named("server_name") for name in found.arguments]
        for location in parent.named("location"):
            inside = [
                *location.children,
                *(c for block in location.named("if") for c in block.children),
            ]
            variables = (
                d for d in (*parent.children, *inside) if d.name == "set" and len(d.arguments) == 2
            )
            values = {d.arguments[0]: d.arguments[1] for d in variables}
            for passing in (d for d in inside if d.name in _NGINX_PASS and d.arguments):
                url = "".join(values.get(x, x) for x in re.split(r"(\$\w+)", passing.arguments[0]))
                origin, new = split_url(re.sub(r"\$(request_uri|uri|is_args|args)\b", "", url))
                for path, target in _nginx_paths(location, new):
                    for server in _servers_of(origin, upstreams):
                        for host in hosts[:5] or [""]:
                            yield Forward(path, server, target, passing.line, host=host)


def _servers_of(origin: str, upstreams: Upstreams) -> list[str]:
    """A variable of the request may choose the upstream, as in `orders_$request_method`."""
    name = origin.rpartition("/")[2]
    start, variable, _ = name.partition("$")
    chosen = [s for each in upstreams if each.startswith(start) for s in upstreams[each]]
    return upstreams.get(name) or (chosen if start and variable else []) or [origin]


def _nginx_paths(location: Directive, new: str | None) -> Iterator[tuple[str, str]]:
    modifier, spelled = ("", "", *location.arguments)[-2:]
    is_regex = modifier.startswith("~")
    if is_regex:
        paths = paths_of_regex(spelled)
    else:
        paths = [spelled if modifier == "=" else below("" if spelled.startswith("@") else spelled)]
    rewrites = [d.arguments for d in location.named("rewrite") if len(d.arguments) > 1]
    for path in paths:
        if rewrites:
            yield path, rewritten(path, *rewrites[0][:2])
        elif new is None:
            yield path, path
        else:
            yield path, (rewritten if is_regex else swapped)(path, spelled, new)


def _apache(root: Directive) -> Iterator[Forward]:
    location, balancer, host = "/", "", None
    members: dict[str, list[str]] = {}
    rules: list[tuple[str, str, str, Callable[[str, str, str], str], int, str | None]] = []
    for name, arguments, line, _ in root.children:
        first = arguments[0].strip('">') if arguments else ""
        match name.lower():
            case "<location":
                location = first
            case "<proxy":
                balancer = first.rstrip("/")
            case "balancermember":
                members.setdefault(balancer, []).append(first)
            case "servername":
                host = first
            case "proxypass" if arguments:
                path, url = (location, first) if "://" in first else (*arguments, "!")[:2]
                rules.append((below(path), path, url, swapped, line, host))
            case "proxypassmatch" | "rewriterule" if len(arguments) > 1:
                if name.lower() != "rewriterule" or re.search(r"[\[,]P[,\]]", arguments[-1]):
                    rules += (
                        (p, first, arguments[1], rewritten, line, host)
                        for p in paths_of_regex(first)
                    )
    for path, old, url, rewrite, line, host in rules:
        origin, new = split_url(re.sub(r"\$\d.*", "", url))
        for server in members.get(origin, [origin] if url != "!" else []):
            yield Forward(path, server, rewrite(path, old, new or "/"), line, host=host)


def _caddy(site: Directive, block: Directive, path: str, target: str) -> Iterator[Forward]:
    for name, arguments, line, _ in (children := block.children):
        if name == "uri" and arguments[:1] == ["strip_prefix"]:
            target = swapped(target, arguments[-1], "/")
        elif name == "reverse_proxy":
            own = _caddy_path(site, arguments)
            to = (
                a
                for child in children
                if child.line == line
                for d in child.named("to")
                for a in d.arguments
            )
            for upstream in (*arguments[bool(own) :], *to):
                yield Forward(own or path, upstream, own or target, line, host=site.name)
    for child in block.named("handle", "handle_path", "route"):
        inner = _caddy_path(site, child.arguments) or path
        yield from _caddy(site, child, inner, "/**" if child.name == "handle_path" else inner)


def _caddy_path(site: Directive, arguments: list[str]) -> str | None:
    first = arguments[0] if arguments else ""
    if first.startswith("@"):
        words = (word for d in site.named(first) for x in (d, *d.children) for word in x.arguments)
        first = next((word for word in words if word.startswith("/")), "*")
    return below(first) if first.endswith("*") else first if first.startswith("/") else None


def _haproxy(root: Directive) -> Iterator[Forward]:
    servers: dict[str, list[str]] = {}
    conditions: dict[str, list[str]] = {}
    current = ""
    for name, arguments, _, _ in root.children:
        if name == "backend" and arguments:
            current = arguments[0]
        elif name == "server" and len(arguments) > 1:
            servers.setdefault(current, []).append(arguments[1])
        elif name == "acl" and arguments:
            conditions.setdefault(arguments[0], []).extend(arguments[1:])
    for _, arguments, line, _ in root.named("use_backend", "default_backend"):
        words = [word for argument in arguments for word in conditions.get(argument, [argument])]
        for path in [below(word) for word in words if word.startswith("/")] or ["/**"]:
            for server in servers.get(arguments[0], []) if arguments else ():
                yield Forward(path, server, path, line)
