"""Gateways that one document describes: Envoy, Traefik, Kong, YARP, Ocelot and their like."""

import re
from collections.abc import Iterator
from itertools import product

from repomesh_scanner.formats.node import Node
from repomesh_scanner.readers.deploy.documents import texts
from repomesh_scanner.readers.deploy.gateways import traefik
from repomesh_scanner.readers.deploy.gateways.forwards import (
    Forward,
    below,
    paths_of_regex,
    rewritten,
    split_url,
    swapped,
)


def forwards_in(document: Node) -> Iterator[Forward]:
    for read in (
        _envoy,
        traefik.of_file,
        _kong,
        _krakend,
        _express_gateway,
        _apisix,
        _apollo,
        _ntrada,
    ):
        yield from read(document)
    keys = (key for _, section in (("", document), *document.items()) for key, _ in section.items())
    if any(key.lower() in ("routes", "reroutes") for key in keys):
        for read in (_yarp, _ocelot):
            yield from read(_with_lower_keys(document))


def tyk_forwards(document: Node) -> Iterator[Forward]:
    definition = document["api_definition"] or document
    proxy = definition["proxy"]
    if proxy["listen_path"].text and definition["active"].text != "false":
        path = below(proxy["listen_path"].text)
        origin, base = split_url(proxy["target_url"].text or "")
        kept = "/**" if proxy["strip_listen_path"].is_true else path
        yield Forward(path, origin, swapped(kept, "", base or ""), proxy.line)


def _with_lower_keys(node: Node) -> Node:
    """.NET's configuration ignores the case of keys."""
    if isinstance(node.value, dict):
        return Node({key.lower(): _with_lower_keys(each) for key, each in node.items()}, node.line)
    return Node([*map(_with_lower_keys, node)], node.line) if isinstance(node.value, list) else node


def _envoy(document: Node) -> Iterator[Forward]:
    resources = document["static_resources"]
    clusters = {
        cluster["name"].text: [
            f"{address['address'].text}:{address['port_value'].text or 80}"
            for node in cluster.walk()
            if (address := node["socket_address"])
        ]
        for cluster in resources["clusters"]
    }
    for host in (host for node in resources["listeners"].walk() for host in node["virtual_hosts"]):
        for entry in host["routes"]:
            match, route = entry["match"], entry["route"]
            spelled = (
                match["prefix"] or match["path_separated_prefix"] or match["safe_regex"]["regex"]
            ).text
            names = (route["cluster"], *(c["name"] for c in route["weighted_clusters"]["clusters"]))
            origins = [origin for name in names if name for origin in clusters.get(name.text, ())]
            for path in texts(match["path"]) or paths_of_regex(spelled or "/"):
                target = path
                if new := route["prefix_rewrite"].text:
                    target = swapped(path, spelled or path, new)
                elif expression := route["regex_rewrite"]["pattern"]["regex"].text:
                    target = rewritten(
                        path, expression, route["regex_rewrite"]["substitution"].text or ""
                    )
                domain = next(iter(texts(host["domains"])), None)
                yield from (
                    Forward(path, origin, target, entry.line, host=domain) for origin in origins
                )


def _kong(document: Node) -> Iterator[Forward]:
    for service in document["services"] if document["_format_version"] else ():
        origin, base = split_url((service["url"] or service["host"]).text or "")
        if service["port"].text and not service["url"]:
            origin = f"{origin}:{service['port'].text}"
        shared = (
            route for route in document["routes"] if route["service"].text == service["name"].text
        )
        for route in (*service["routes"], *shared):
            for spelled in texts(route["paths"]) or ["/"]:
                for path in paths_of_regex(spelled.removeprefix("~")):
                    kept = path if route["strip_path"].text == "false" else "/**"
                    yield Forward(
                        path,
                        origin,
                        swapped(kept, "", base or service["path"].text or ""),
                        route.line,
                    )


def _krakend(document: Node) -> Iterator[Forward]:
    for endpoint in document["endpoints"]:
        for backend in endpoint["backend"]:
            for origin in texts(backend["host"] or document["host"]):
                path, target = endpoint["endpoint"].text or "/", backend["url_pattern"].text or "/"
                yield Forward(path, origin, target, backend.line, endpoint["method"].text or "GET")


def _express_gateway(document: Node) -> Iterator[Forward]:
    pipelines = [*(each for _, each in document["pipelines"].items()), *document["pipelines"]]
    for pipeline in pipelines if document["serviceEndpoints"] else ():
        endpoints = (document["apiEndpoints"][name] for name in texts(pipeline["apiEndpoints"]))
        spelled = [
            path
            for endpoint in endpoints
            for each in (endpoint, *endpoint)
            for path in texts(each["paths"] or each["path"])
        ]
        paths = [below(path) if path.endswith("*") else path for path in spelled] or ["/**"]
        for action in (node for node in pipeline["policies"].walk() if node["serviceEndpoint"]):
            service = document["serviceEndpoints"][action["serviceEndpoint"].text or ""]
            for url, path in product(texts(service["url"] or service["urls"]), paths):
                origin, base = split_url(url)
                kept = "/**" if action["stripPath"].is_true else path
                yield Forward(path, origin, swapped(kept, "", base or ""), action.line)


def _apisix(document: Node) -> Iterator[Forward]:
    upstreams = {each["id"].text: each for each in document["upstreams"]}
    for route in document["routes"]:
        nodes = (route["upstream"] or upstreams.get(route["upstream_id"].text, route))["nodes"]
        rewrite = texts(route["plugins"]["proxy-rewrite"]["regex_uri"])
        for spelled, (origin, _) in product(texts(route["uri"] or route["uris"]), nodes.items()):
            path = below(spelled) if spelled.endswith("*") else spelled
            target = rewritten(path, *rewrite) if len(rewrite) == 2 else path
            yield Forward(path, origin, target, route.line)


def _apollo(document: Node) -> Iterator[Forward]:
    """The router sends each part of a query to the subgraph that has its fields."""
    for _, subgraph in document["subgraphs"].items():
        origin, path = split_url(subgraph["routing_url"].text or "")
        yield Forward("/graphql", origin, path or "/", subgraph["routing_url"].line)


def _ntrada(document: Node) -> Iterator[Forward]:
    for _, module in document["modules"].items():
        for route in module["routes"]:
            service, _, target = (route["downstream"].text or "").partition("/")
            path = swapped(route["upstream"].text or "/", "", module["path"].text or "")
            origin = module["services"][service]["url"].text or service
            yield Forward(
                path, origin, f"/{target.partition('?')[0]}", route.line, route["method"].text
            )


def _yarp(document: Node) -> Iterator[Forward]:
    for section, proxy in document.items():
        routes = [*(route for _, route in proxy["routes"].items()), *proxy["routes"]]
        for route in routes if proxy["clusters"] else ():
            path = _open_ended(route["match"]["path"].text or "/**")
            target = path
            for transform in route["transforms"]:
                target = swapped(target, transform["pathremoveprefix"].text or "", "/")
                target = swapped(target, "", transform["pathprefix"].text or "")
                target = _open_ended(
                    (transform["pathpattern"] or transform["pathset"]).text or target
                )
            cluster = (route["clusterid"].text or "").lower()
            for name, destination in proxy["clusters"][cluster]["destinations"].items():
                # Deployments override a destination by its key.
                key = f"{section}.Clusters.{cluster}.Destinations.{name}.Address"
                origin = f"${{{key}:{destination['address'].text or ''}}}"
                for method in texts(route["match"]["methods"]) or [""]:
                    yield Forward(path, origin, target, route.line, method)


def _ocelot(document: Node) -> Iterator[Forward]:
    for route in (*document["routes"], *document["reroutes"]):
        path, target = (
            # The last placeholder takes all the rest, but one for an id means one segment.
            re.sub(r"\{(?!\w*[iI]d\})\w+\}$", "**", route[key].text or "/")
            for key in ("upstreampathtemplate", "downstreampathtemplate")
        )
        hosts = (
            f"{h['host'].text}:{h['port'].text or 80}" for h in route["downstreamhostandports"]
        )
        for origin in texts(route["servicename"]) or hosts:
            for method in texts(route["upstreamhttpmethod"]) or [""]:
                yield Forward(path, origin, target, route.line, method)


def _open_ended(path: str) -> str:
    return (
        below(re.sub(r"\{\*+[\w-]*\}$", "", path)) if re.search(r"\{\*+[\w-]*\}$", path) else path
    )
