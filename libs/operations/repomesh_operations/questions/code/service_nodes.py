"""Routes, topics and tables as nodes of the typed graph, and the edges to them."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from graphcore.code.nodes import NodeKind
from graphcore.identity.services import split_service_key
from graphcore.vocabulary import Via
from repomesh_operations.code.loading import Place, RepoCode
from repomesh_operations.services.ends import End, ServiceStore
from repomesh_operations.services.handlers import is_entry, reached_from

_NODE_KINDS = {"grpc": NodeKind.SERVICE, "graphql": NodeKind.SERVICE}


class ServiceEdge(NamedTuple):
    kind: str
    # A place, or the key of a virtual node.
    source: Place | str
    target: Place | str
    line: int


def kind_of(key: str) -> NodeKind:
    form = split_service_key(key)[0]
    return _NODE_KINDS.get(form) or NodeKind(form)


async def service_edges(
    store: ServiceStore, code: RepoCode, inside: Collection[Place]
) -> list[ServiceEdge]:
    ends = await store.ends(code.id)
    keys: dict[object, list[str]] = {}
    for link in await store.links(leaving=code.id):
        keys.setdefault(link.question, []).append(link.key)
    found: list[ServiceEdge] = []
    for end in (*ends.provided, *ends.used):
        if end.place in inside:
            sent = (
                [e for e in reached_from(end, code, ends) if e.via == Via.MESSAGE]
                if is_entry(end)
                else []
            )
            # A use meets its provider on the provider's key.
            for key in keys.get(end.question) or [end.key]:
                found += _edges(end, key, sent)
    return found


def _edges(end: End, key: str, sent: list[End]) -> Iterator[ServiceEdge]:
    is_provided = end.question is None
    if end.via == Via.DATA:
        kind = "persists_to"
    elif is_provided:
        kind = "serves" if is_entry(end) else "publishes"
    else:
        kind = "consumes"
    yield ServiceEdge(kind, end.place, key, end.line)
    if is_entry(end):
        yield ServiceEdge("triggers", key, end.place, end.line)
        yield from (ServiceEdge("propagates_event", key, each.key, end.line) for each in sent)
