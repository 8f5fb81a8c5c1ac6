"""The keys and buckets of links between running services."""

import re

ANY_METHOD = "ANY"
PARAMETER = "{}"
WILDCARD = "**"

# Within one repository, these list what its components say of themselves.
OWN_NAMES = "__names__"
OWN_ROUTES = "__routes__"
OWN_GRPC = "__grpc__"
OWN_CALLS = "__calls__"
# Filed under this, a route or a message end has no fixed word by which to be found.
NO_WORD = ""

_UNQUALIFIED = ("grpc", "graphql", "entity")
_FORMS = (*_UNQUALIFIED, "route", "topic", "queue", "subject", "stream", "event")
_METHOD_ALIASES = {"DEL": "DELETE", "ALL": ANY_METHOD, "*": ANY_METHOD, "": ANY_METHOD}
_CATCH_ALL = re.compile(
    r"\*+\w*|\{\*+\w*\}|\{\w+\.\.\.\}|\{\w*:(path|\.[*+])\}|<path:\w+>|\[+\.\.\.\w+\]+"
    r"|:\w+[*+]|\(?\.[*+]\)?"
)
_WRAPPING = ("event", "events", "integration", "message", "topic", "queue")
_GROUP = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_PARAMETER = re.compile(r"^[:*]|[{<\[(]|%[sdv]")


def http_method(method: str | None) -> str:
    upper = (method or "").upper()
    return _METHOD_ALIASES.get(upper, upper)


def path_segments(path: str) -> tuple[str, ...]:
    """A path's segments, with `{}` for each parameter and `**` for a final catch-all."""
    raw = [segment for segment in path.lstrip("^").rstrip("$").split("/") if segment]
    if raw and _CATCH_ALL.fullmatch(raw[-1]):
        return (*_plain_segments("/".join(raw[:-1])), WILDCARD)
    return _plain_segments("/".join(raw))


def _plain_segments(path: str) -> tuple[str, ...]:
    # A group of a regular expression may hold a slash, as `(?P<id>[^/]+)` does.
    segments = _GROUP.sub(PARAMETER, path).partition("?")[0].split("/")
    return tuple(PARAMETER if _PARAMETER.search(s) else s for s in segments if s not in ("", "."))


def route_key(method: str | None, path: str, version: str | None = None) -> str:
    suffix = f"@{version}" if version else ""
    return f"__route__{http_method(method)}__/{'/'.join(path_segments(path))}{suffix}"


def route_bucket(segment: str) -> str:
    """Routes are filed under their last fixed segment, which any path that matches must hold."""
    return f"route:{segment.lower()}"


def grpc_key(service: str, method: str | None = None) -> str:
    """Without the proto package, which stubs seldom name, and in the proto's own capitals."""
    words = (method or "").split("_")
    name = "".join(word[:1].upper() + word[1:] for word in words) or WILDCARD
    return f"__grpc__{service.rpartition('.')[2]}/{name}"


def grpc_bucket(service: str) -> str:
    return f"grpc:{fold(service.rpartition('.')[2])}"


def grpc_method_bucket(method: str) -> str:
    return f"grpc-method:{fold(method)}"


def graphql_key(operation: str, field: str) -> str:
    return f"__graphql__{operation.capitalize()}.{field}"


def described_key(key: str) -> str:
    """Of a schema's word on a key. It serves nothing, so no use may find it."""
    return f"described:{key}"


def calling_key(key: str) -> str:
    """Of the statement that a component makes a call."""
    return f"calls:{key}"


def called_key_of(calling: str) -> str:
    return calling.removeprefix(calling_key(""))


def channel_key(form: str, protocol: str, name: str, exchange: str | None = None) -> str:
    return f"__{form}__{protocol}__{'/'.join(filter(None, (exchange, name)))}"


def channel_name(name: str) -> str:
    """The name at the end of an SQS URL, an ARN or a Pub/Sub resource path."""
    return re.sub(
        r"^(https?://.*/|arn:.*:|projects/[^/]*/(topics|subscriptions)/)", "", name.strip()
    )


def channel_bucket(name: str) -> str:
    """Of a whole name or exchange, whatever the protocol."""
    return f"channel:{channel_name(name)}"


def channel_word_bucket(word: str) -> str:
    """Of one word of a name, for patterns to find it by."""
    return f"channel-word:{word}"


def open_channel_bucket(word: str) -> str:
    """Of one fixed word of a name that has holes or wildcards."""
    return f"channel-open:{word}"


def channel_words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name)


def happening(name: str) -> str:
    """What `OrderPaidEvent`, `order.paid` and `ORDER_PAID_TOPIC` share."""
    found = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", re.sub(r"[vV]\d+\Z", "", name))
    return " ".join(word for word in map(str.lower, found) if word not in _WRAPPING)


def happening_bucket(name: str) -> str:
    return f"happening:{happening(name)}"


def binding_key(queue: str) -> str:
    return f"binding:{queue}"


def hole_bucket(name: str) -> str:
    """Of the message ends and bindings whose names read this setting or constant."""
    return f"hole:{fold(name)}"


def entity_key(table: str) -> str:
    return f"__entity__{table.lower()}"


def schema_key(name: str) -> str:
    return f"__schema__{name}"


def schema_name(key: str) -> str:
    return key.removeprefix(schema_key(""))


def rpc_payload_name(method_key: str, part: str) -> str:
    """The name under which a method's `request` or `reply` stands among the schemas."""
    return f"{spoken(method_key)} {part}"


def service_key(name: str) -> str:
    """Of a name that a component declares for itself."""
    return f"service:{fold(name)}"


def port_key(port: str) -> str:
    return f"port:{port}"


def constant_name(import_path: str) -> str:
    """A constant with its class or enum, if it has one, however modules pass it on."""
    *outer, name = import_path.rpartition("#")[2].split(".")
    return f"{outer[-1]}.{name}" if outer and outer[-1][:1].isupper() else name


def constant_key(name: str) -> str:
    return f"constant:{name}"


def value_bucket(value: str) -> str:
    """Of the settings and constants that have this value."""
    return f"value:{value}"


def fold(name: str) -> str:
    """Relaxed binding: `ORDERS_BASEURL`, `orders.base-url` and `Orders:BaseUrl` are one name."""
    return re.sub(r"[\W_]+", "", name).lower()


def split_service_key(key: str) -> tuple[str, str, str]:
    """The form, the method or protocol if it has one, and the name."""
    form, _, rest = key.removeprefix("__").partition("__")
    qualifier, _, name = ("", "", rest) if form in _UNQUALIFIED else rest.partition("__")
    return form, qualifier, name


def spoken(key: str) -> str:
    """A key as people write it: `POST /orders`, `Cart/GetCart` or the name of a topic."""
    form, qualifier, name = split_service_key(key)
    if not key.startswith("__") or form not in _FORMS:
        return key
    return f"{qualifier} {name}" if form == "route" else name
