"""Ingress, the Gateway API, and the routes of Istio, Traefik, Emissary and OpenShift."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from graphcore.facts import Provide, Use
from repomesh_scanner.formats import Malformed
from repomesh_scanner.formats.node import Node
from repomesh_scanner.readers.deploy.documents import parse_any_yaml, texts
from repomesh_scanner.readers.deploy.gateways import declared, servers, traefik
from repomesh_scanner.readers.deploy.gateways.forwards import (
    Forward,
    below,
    forward_facts,
    paths_of_regex,
    rewritten,
    swapped,
)


def ingress_facts(objects: Sequence[Node]) -> Iterator[Provide | Use]:
    forwards = (forward for item in objects for forward in _forwards(item, objects))
    return forward_facts(forwards, at_edge=True)


def _forwards(item: Node, objects: Sequence[Node]) -> Iterator[Forward]:
    spec = item["spec"]
    match item["kind"].text:
        case "Ingress":
            yield from _ingress(item)
        case "HTTPRoute":
            yield from _gateway_api(spec)
        case "VirtualService":
            yield from _istio(spec)
        case "IngressRoute":
            yield from _traefik(spec, objects)
        case "Mapping":
            path = below(spec["prefix"].text or "/")
            target = path if spec["rewrite"].text == "" else below(spec["rewrite"].text or "/")
            yield Forward(
                path, spec["service"].text or "", target, spec.line, host=spec["hostname"].text
            )
        case "Route":
            path = below(spec["path"].text or "/")
            yield Forward(
                path, spec["to"]["name"].text or "", path, spec.line, host=spec["host"].text
            )
        case "ConfigMap":
            for _, file in item["data"].items():
                yield from (found._replace(line=file.line) for found in _embedded(file.text or ""))


def _embedded(source: str) -> list[Forward]:
    with suppress(Malformed):
        if servers.is_proxy_config(source):
            return list(servers.server_forwards(source))
        if "static_resources:" in source:
            return [f for d in parse_any_yaml(source.encode()) for f in declared.forwards_in(d)]
    return []


def _ingress(item: Node) -> Iterator[Forward]:
    annotations = {
        name.rpartition("/")[2]: value.text
        for name, value in item["metadata"]["annotations"].items()
    }
    rewrite = annotations.get("rewrite-target") or (
        "/" if annotations.get("strip-path") == "true" else None
    )
    if default := item["spec"]["defaultBackend"] or item["spec"]["backend"]:
        yield Forward("/**", _backend(default), "/**", default.line)
    for rule in item["spec"]["rules"]:
        for entry in rule["http"]["paths"]:
            spelled = entry["path"].text or "/"
            # Ingress controllers take `/api/?(.*)` and `/api/*` alike for all below `/api`.
            for path in [spelled] if entry["pathType"].text == "Exact" else paths_of_regex(spelled):
                target = rewritten(path, spelled, rewrite) if rewrite else path
                yield Forward(
                    path, _backend(entry["backend"]), target, entry.line, host=rule["host"].text
                )


def _backend(node: Node) -> str:
    return (node["service"]["name"] or node["serviceName"]).text or ""


def _gateway_api(spec: Node) -> Iterator[Forward]:
    for rule in spec["rules"]:
        rewrites = [f["urlRewrite"]["path"] for f in rule["filters"] if f["urlRewrite"]["path"]]
        for match in list(rule["matches"]) or [rule]:
            spelled, kind = match["path"]["value"].text or "/", match["path"]["type"].text
            for path in [spelled] if kind == "Exact" else paths_of_regex(spelled):
                target = path
                for rewrite in rewrites:
                    prefix = rewrite["replacePrefixMatch"].text
                    target = rewrite["replaceFullPath"].text or swapped(
                        path, spelled, prefix or "/"
                    )
                for backend in rule["backendRefs"]:
                    origin = ".".join((*texts(backend["name"]), *texts(backend["namespace"])))
                    for host in texts(spec["hostnames"]) or [""]:
                        yield Forward(
                            path, origin, target, backend.line, match["method"].text, host
                        )


def _istio(spec: Node) -> Iterator[Forward]:
    # Without a gateway it only divides the traffic that a service gets inside the mesh.
    for rule in spec["http"] if spec["gateways"] else ():
        for match in list(rule["match"]) or [rule]:
            uri = match["uri"]
            spelled = (uri["prefix"] or uri["regex"]).text or "/"
            for path in texts(uri["exact"]) or paths_of_regex(spelled):
                new = rule["rewrite"]["uri"].text
                target = swapped(path, uri["exact"].text or spelled, new) if new else path
                for route in rule["route"]:
                    origin = route["destination"]["host"].text or ""
                    for host in texts(spec["hosts"]) or [""]:
                        yield Forward(path, origin, target, route.line, host=host)


def _traefik(spec: Node, objects: Sequence[Node]) -> Iterator[Forward]:
    known = {
        o["metadata"]["name"].text: o["spec"] for o in objects if o["kind"].text == "Middleware"
    }
    for route in spec["routes"]:
        names = (re.sub("@.*", "", used["name"].text or "") for used in route["middlewares"])
        middlewares = [traefik.options_of(known[name]) for name in names if name in known]
        for service in route["services"]:
            yield from traefik.of_rule(
                route["match"].text or "", middlewares, service["name"].text or "", route.line
            )
