"""Make the facts of links between running services, with their keys and buckets.

Every text is cleared of secrets here. `symbol` is the enclosing function, or a route's handler.
"""

import re

from msgspec.structs import replace

from graphcore.facts import Detail, Provide, Use
from graphcore.facts.deployment import Basis
from graphcore.facts.deployment_facts import known_as
from graphcore.facts.secrets import is_secret_name, without_secrets
from graphcore.facts.services import (
    Binding,
    Channel,
    Described,
    Entity,
    GraphqlCall,
    GrpcCall,
    GrpcServer,
    HttpCall,
    Lead,
    LeadKind,
    RemoteCall,
    Route,
    Value,
)
from graphcore.facts.shapes import Shape
from graphcore.facts.text import (
    MARK,
    HoleKind,
    Text,
    holes,
    literal,
    marked,
    shown,
    text,
    with_defaults,
)
from graphcore.identity import services as keys
from graphcore.identity.deployment import host_bucket, served_scope
from graphcore.vocabulary import Via

_ORIGIN = re.compile(rf"^(?:[^/]*//[^/]*|{MARK}[^/]*|[^/]*:\d+)")
_NAME = re.compile(r"[\w.:/*#>+-]{1,200}")


def http_call(call: HttpCall, line: int, symbol: str | None = None) -> Use:
    call = replace(call, url=without_secrets(call.url), method=_method(call.method))
    string, unmarked = marked(call.url)
    path = shown(unmarked(_ORIGIN.sub("", string)))
    is_open = call.weak or (not path and literal(call.url) is None)
    key = keys.route_key(call.method, keys.WILDCARD if is_open else path, call.version)
    return Use(Via.HTTP, key, line, symbol=symbol, traits=call)


def route(served: Route, line: int, symbol: str | None = None) -> Provide:
    served = replace(served, method=_method(served.method), forwards_to=_safe(served.forwards_to))
    if literal(served.path) is None:
        served = replace(served, path=without_secrets(served.path))
    key = keys.route_key(served.method, shown(with_defaults(served.path)), served.version)
    fixed = {*keys.path_segments(shown(served.path))} - {keys.PARAMETER, keys.WILDCARD}
    last = [s for s in keys.path_segments(shown(served.path)) if s in fixed][-1:] or [keys.NO_WORD]
    hosts = [host_bucket(served.host)] if served.host else []
    holders = [served_scope(served.served_by)] if served.served_by else []
    buckets = (keys.route_bucket(last[0]), keys.OWN_ROUTES, *hosts, *holders)
    return Provide(Via.HTTP, key, line, symbol=symbol, buckets=buckets, traits=served)


def forward(
    path: Text, target: Text, line: int, symbol: str | None = None, method: str | None = None
) -> tuple[Provide, Use]:
    """A gateway's rule, such as `/api/orders/**` to `http://orders/v1/**`."""
    return (
        route(Route(path, method, forwards_to=target), line, symbol),
        http_call(HttpCall(target, method), line, symbol),
    )


def grpc_call(call: GrpcCall, line: int, symbol: str | None = None) -> Use:
    call = replace(call, address=_safe(call.address))
    return Use(Via.GRPC, keys.grpc_key(call.service, call.method), line, symbol=symbol, traits=call)


def grpc_server(server: GrpcServer, line: int, symbol: str | None = None) -> Provide:
    key, bucket = keys.grpc_key(server.service, server.method), keys.grpc_bucket(server.service)
    by_method = [keys.grpc_method_bucket(server.method)] if server.method else []
    buckets = (bucket, keys.OWN_GRPC, *by_method)
    return Provide(Via.GRPC, key, line, symbol=symbol, buckets=buckets, traits=server)


def graphql_call(
    operation: str, field: str, url: Text | None, line: int, symbol: str | None = None
) -> Use:
    """One root field of a `query`, `mutation` or `subscription`."""
    key = keys.graphql_key(operation, field)
    return Use(Via.GRAPHQL, key, line, symbol=symbol, traits=GraphqlCall(_safe(url)))


def graphql_field(operation: str, field: str, line: int, symbol: str | None = None) -> Provide:
    return Provide(Via.GRAPHQL, keys.graphql_key(operation, field), line, symbol=symbol)


def lead(via: Via, found: Lead, line: int, symbol: str | None = None) -> Use:
    path = shown(found.text) if found.kind is LeadKind.PATH else keys.WILDCARD
    key = keys.route_key(None, path) if via is Via.HTTP else keys.grpc_key(keys.WILDCARD)
    return Use(
        via, key, line, symbol=symbol, traits=replace(found, text=without_secrets(found.text))
    )


def calling(use: Use) -> Provide | None:
    """A call as the answer to a lead can look it up, to say nothing that the call says better."""
    if not isinstance(call := use.traits, RemoteCall):
        return None
    key, buckets = keys.calling_key(use.key), (keys.OWN_CALLS,)
    return Provide(Via.DECLARATION, key, use.line, use.component, buckets=buckets, traits=call)


def described(key: str, line: int) -> Provide:
    """An RPC or a root field that a schema lists, whoever serves it."""
    form, _, name = keys.split_service_key(key)
    buckets = (keys.grpc_method_bucket(name.rpartition("/")[2]),) if form == "grpc" else ()
    described_as = keys.described_key(key)
    return Provide(Via.DECLARATION, described_as, line, buckets=buckets, traits=Described(key))


def sends(channel: Channel, line: int, symbol: str | None = None) -> Provide | Use:
    """A publisher provides its topic. The sender of a request uses its handler."""
    return _message_end(channel, line, symbol, provides=not channel.request)


def receives(channel: Channel, line: int, symbol: str | None = None) -> Provide | Use:
    return _message_end(channel, line, symbol, provides=channel.request)


def binding(bound: Binding, line: int) -> Provide:
    queue, exchange, pattern = map(without_secrets, (bound.queue, bound.exchange, bound.pattern))
    key = keys.binding_key(keys.channel_name(shown(with_defaults(queue))))
    traits = Binding(bound.protocol, queue, exchange, pattern)
    source = keys.channel_bucket(shown(with_defaults(exchange)))
    buckets = tuple(dict.fromkeys((source, *_hole_buckets(text(queue, exchange)))))
    return Provide(Via.DECLARATION, key, line, buckets=buckets, traits=traits)


def entity(stored: Entity, line: int, symbol: str | None = None) -> tuple[Provide, Use]:
    """A model's definition. Components that map one table depend on each other."""
    use = persists(stored, line, symbol)
    traits = replace(stored, database=_safe(stored.database))
    return Provide(Via.DATA, use.key, line, symbol=symbol, traits=traits), use


def persists(stored: Entity, line: int, symbol: str | None = None) -> Use:
    """A function that reads or writes a table."""
    traits = replace(stored, database=_safe(stored.database))
    return Use(Via.DATA, keys.entity_key(stored.table), line, symbol=symbol, traits=traits)


def schema(name: str, writes: Shape, reads: Shape, line: int) -> Provide:
    """A message or record of a schema, as one who writes it and one who reads it have it."""
    detail = Detail(writes=writes, reads=reads)
    return Provide(Via.DECLARATION, keys.schema_key(name), line, detail=detail)


def rpc_schema(
    service: str, method: str, request: Shape, reply: Shape, line: int
) -> tuple[Provide, ...]:
    key = keys.grpc_key(service, method)
    sent = schema(keys.rpc_payload_name(key, "request"), request, request, line)
    returned = schema(keys.rpc_payload_name(key, "reply"), reply, reply, line)
    return described(key, line), sent, returned


def service_name(name: Text, line: int) -> Provide:
    """A name under which a component registers itself."""
    return known_as(name, Basis.DECLARED, line)


def listens(port: Text, line: int) -> Provide:
    """`port` may be a whole listening address, such as `:8080`."""
    port = without_secrets(port)
    key = keys.port_key(shown(with_defaults(port)).rstrip("/").rpartition(":")[2])
    buckets = _hole_buckets(port)
    return Provide(Via.DECLARATION, key, line, buckets=buckets, traits=Value(port))


def constant(name: str, value: Text, line: int) -> Provide | None:
    """An exported string of a shared package. None unless it can be an address or a name."""
    value = without_secrets(value)
    usual = literal(with_defaults(value))
    if is_secret_name(name.rpartition(".")[2]) or not _NAME.fullmatch(usual or "x"):
        return None
    buckets = (keys.value_bucket(keys.channel_name(usual)),) if usual else ()
    key = keys.constant_key(name)
    return Provide(Via.DECLARATION, key, line, buckets=buckets, traits=Value(value))


def _message_end(end: Channel, line: int, symbol: str | None, *, provides: bool) -> Provide | Use:
    name = end.name if end.regex else without_secrets(end.name)
    end = replace(end, name=name, exchange=_safe(end.exchange) or None, broker=_safe(end.broker))
    exchange = end.exchange and shown(with_defaults(end.exchange))
    key = keys.channel_key(end.form, end.protocol, shown(with_defaults(name)), exchange or None)
    if not provides:
        return Use(Via.MESSAGE, key, line, symbol=symbol, traits=end)
    buckets = _channel_buckets(end.exchange or name)
    if " " in keys.happening(usual := literal(with_defaults(name or end.exchange or ())) or ""):
        buckets += (keys.happening_bucket(usual),)
    if end.exchange and name:
        key_buckets = (keys.channel_bucket(shown(with_defaults(name))), *_hole_buckets(name))
        buckets = tuple(dict.fromkeys((*buckets, *key_buckets)))
    # A weak end is for the resolver to find, and is shown only where something links to it.
    via = Via.MESSAGE if end.is_stated else Via.DECLARATION
    return Provide(via, key, line, symbol=symbol, buckets=buckets, traits=end)


def _channel_buckets(name: Text) -> tuple[str, ...]:
    usual = with_defaults(name)
    buckets = [keys.channel_bucket(shown(usual)), *_hole_buckets(name)]
    words = keys.channel_words(" ".join(part for part in usual if isinstance(part, str)))
    buckets += map(keys.channel_word_bucket, words)
    if literal(name) is None or {*"*>#+"} & {*shown(name)}:
        fixed = keys.channel_words(" ".join(part for part in name if isinstance(part, str)))
        buckets += map(keys.open_channel_bucket, fixed)
    return tuple(dict.fromkeys(buckets))


def _hole_buckets(value: Text) -> tuple[str, ...]:
    named = (hole for hole in holes(value) if hole.kind is not HoleKind.UNKNOWN)
    return tuple(dict.fromkeys(keys.hole_bucket(hole.name) for hole in named))


def _safe(value: Text | None) -> Text | None:
    return value and without_secrets(value)


def _method(method: str | None) -> str | None:
    name = keys.http_method(method)
    return None if name == keys.ANY_METHOD else name
