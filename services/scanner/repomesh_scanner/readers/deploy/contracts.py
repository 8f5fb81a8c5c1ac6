"""OpenAPI and AsyncAPI documents, and RabbitMQ's definitions."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from graphcore.facts import Provide, Use, service_facts
from graphcore.facts.services import Binding, Channel, Form, Protocol, Route
from graphcore.facts.text import UNKNOWN, Text, text
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.readers.deploy.documents import texts
from repomesh_scanner.readers.deploy.gateways.forwards import split_url
from repomesh_scanner.readers.schemas import documents
from repomesh_scanner.readers.schemas.json_schema import At
from repomesh_scanner.regexes import regex

_METHODS = ("get", "put", "post", "delete", "patch", "head", "options")
# Where a repository keeps the documents of the services that it calls.
_COPY = regex(r"(?i)(^|[/._-])(clients?|external|upstream|remote|connected ?services)[/._-]")
_FORMS = {Protocol.NATS: Form.SUBJECT, Protocol.SQS: Form.QUEUE}


def contract_facts(tree: Tree, path: str, document: Node) -> Iterator[Provide | Use]:
    top = At(tree, path, document, document)
    if _COPY.search(path):
        return
    if document["asyncapi"]:
        yield from _channels(top)
    elif document["openapi"] or document["swagger"]:
        urls = [url for server in document["servers"] for url in texts(server["url"])]
        base = document["basePath"].text or (split_url(urls[0])[1] if urls else None) or ""
        # A server's query may hold a key.
        base = base.partition("?")[0]
        for spelled, item in document["paths"].items():
            for method in filter(item.__contains__, _METHODS):
                route = Route(text(base.rstrip("/") + spelled), method, documented=True)
                detail = documents.of_operation(top.to("paths", spelled, method))
                yield replace(service_facts.route(route, item[method].line), detail=detail)
    for bound in document["bindings"]:
        queue, exchange, pattern = (
            bound[k].text or "" for k in ("destination", "source", "routing_key")
        )
        if queue and exchange:
            yield service_facts.binding(
                Binding(Protocol.AMQP, text(queue), text(exchange), text(pattern)), bound.line
            )


def _channels(top: At) -> Iterator[Provide | Use]:
    document = top.node
    spoken = {
        (server["protocol"].text or "").partition("-")[0]
        for _, server in document["servers"].items()
    }
    known = [protocol for protocol in Protocol if spoken & {protocol, f"{protocol}s"}]
    # An AMQP channel may be an exchange, a routing key or a queue, and the open protocol fits each.
    protocol = known[0] if len(known) == 1 and known[0] is not Protocol.AMQP else Protocol.UNKNOWN
    ends = []
    for key, channel in document["channels"].items():
        # Version 2 speaks from outside: others subscribe to what the application sends.
        ends += [
            (key, word == "subscribe", channel[word])
            for word in ("subscribe", "publish")
            if word in channel
        ]
    for _, operation in document["operations"].items():
        key = (operation["channel"]["$ref"].text or "").rpartition("/")[2].replace("~1", "/")
        ends.append(
            (
                document["channels"][key]["address"].text or key,
                operation["action"].text == "send",
                operation,
            )
        )
    for name, is_sent, node in ends:
        end = Channel(protocol, _FORMS.get(protocol, Form.TOPIC), _with_parameters(name))
        fact = (service_facts.sends if is_sent else service_facts.receives)(end, node.line)
        yield replace(fact, detail=documents.of_messages(top._replace(node=node), is_sent=is_sent))


def _with_parameters(name: str) -> Text:
    return text(*(UNKNOWN if p.startswith("{") else p for p in re.split(r"(\{\w+\})", name)))
