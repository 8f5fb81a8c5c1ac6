"""Consumers that a deployment file declares, and that the code does not name."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from graphcore.facts import Blind, Provide, Use, service_facts
from graphcore.facts.services import Channel, Form, Protocol
from graphcore.identity.deployment import stem
from repomesh_scanner.formats.node import Node
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.readers.deploy import places
from repomesh_scanner.readers.deploy.documents import texts
from repomesh_scanner.readers.deploy.interpolation import placeholders


def dapr_facts(tree: Tree, path: str, objects: Iterable[Node]) -> Iterator[Provide | Use | Blind]:
    for item in objects:
        topic = item["spec"]["topic"]
        is_of_dapr = (item["apiVersion"].text or "").startswith("dapr.io/")
        if is_of_dapr and item["kind"].text == "Subscription" and topic.text:
            end = Channel(Protocol.UNKNOWN, Form.TOPIC, placeholders(topic.text))
            fact = service_facts.receives(end, topic.line)
            scopes = texts(item["scopes"]) or [""]
            for application in scopes:
                if folder := _code_of(tree, path, application, is_alone=len(scopes) == 1):
                    yield replace(fact, component=folder)
                else:
                    yield Blind("the subscriber's code is not found in this repository", topic.line)


def _code_of(tree: Tree, path: str, application: str, *, is_alone: bool) -> str | None:
    folders, wanted = places.component_folders(tree), stem(application)
    named = [f for f in folders if wanted and stem(places.telling_name(f) or "") == wanted]
    if len(named) == 1:
        return named[0]
    around = tree.component_of(path)
    return around if is_alone and around in folders else None


def event_rule_facts(document: Node) -> Iterator[Provide | Use]:
    """EventBridge's patterns, in the events of a Serverless Framework or a SAM function."""
    functions = document["functions"] or document["Resources"]
    for node in functions.walk():
        is_rule = node["Type"].text in ("EventBridgeRule", "CloudWatchEvent")
        pattern = node["Properties"]["Pattern"] if is_rule else node["eventBridge"]["pattern"]
        for source in texts(pattern["source"]) or [""]:
            for kind in texts(pattern["detail-type"]) or [""]:
                # A pattern of prefixes takes only some of the source's events.
                if (source or kind) and (kind or not pattern["detail-type"]):
                    name, exchange = placeholders(kind), placeholders(source) or None
                    end = Channel(Protocol.EVENTBRIDGE, Form.TOPIC, name, exchange)
                    yield service_facts.receives(end, pattern.line)
