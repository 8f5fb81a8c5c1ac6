"""Messaging frameworks of Node, which hide the broker that they run on."""

from graphcore.facts.text import Text, text
from repomesh_scanner.evaluator import records, texts
from repomesh_scanner.evaluator.expressions import Collection, Literal, Pair
from repomesh_scanner.evaluator.values import Place, Record, String, Value, given
from repomesh_scanner.frameworks.conditions import component_mentions, file_mentions, requires
from repomesh_scanner.frameworks.messages.ends import ANY_BROKER, library
from repomesh_scanner.frameworks.rules import annotations, calls, files_with
from repomesh_scanner.frameworks.selectors import (
    SUBJECT,
    Match,
    Selector,
    arg,
    concat,
)


def _pattern(match: Match, value: Value) -> list[Value]:
    """Nest compares patterns that are objects by their entries, in any order."""
    if not isinstance(value, Record):
        return [value]
    entries = sorted(records.entries(match.evaluator, value), key=lambda entry: entry[0])
    keys = [key for key, _ in entries]

    def build(pieces: list[Text]) -> Text:
        return text(*(text(f"{' ' * bool(at)}{keys[at]}:", p) for at, p in enumerate(pieces)))

    return [*texts.combined([texts.strings(match.evaluator, v) for _, v in entries], build)]


_NEST = r"@nestjs/microservices"
_PROXY = library(_NEST, called="client|proxy|kafka|rmq")
_PATTERN = arg(0).each.then(_pattern)
_REPLIES = SUBJECT.where(
    lambda _, handler: getattr(getattr(handler, "scope", None), "returns", None)
)
_MESSAGE_PATTERN = annotations("MessagePattern", **library(_NEST))

# Moleculer's runner loads service files, which need import nothing of it.
_ON_MOLECULER = requires(r"\Amoleculer\Z") | file_mentions("moleculer")
_SERVICE_FILES = r"(?i)service|mixin"
_BY_BROKER = {"loosely": r"(?i)(broker|ctx)\.\w+\Z", "of": r"^moleculer|\bbroker\.\w+\Z"}
_ACTION = r"\A(?:v\d+\.)?([\w.-]+\.[\w-]+)\Z"


def _entries_of(section: str) -> Selector:
    """The keys under `actions`, `events` or `aliases`, each placed where it is written."""

    def select(match: Match) -> list[Value]:
        return [
            String(text(entry.key.text), place=Place(scope, entry.place[1] or line))
            for pair, scope, line in match.scope.module.maps.get(section, ())
            for entry in getattr(pair.value, "items", ())
            if isinstance(entry, Pair) and isinstance(entry.key, Literal)
        ]

    return Selector(select)


def _service_name(match: Match) -> list[Value]:
    """A service's `name` is the first of its file: it stands before its actions."""
    listed = match.scope.module.maps.get("name", ())
    first = min(listed, key=lambda each: each[2], default=None)
    return match.evaluator.values(first[0].value) if first else []


def _aliased(match: Match) -> list[Value]:
    """The actions that the gateway's `aliases` lead to."""
    return [
        each
        for pair, scope, line in match.scope.module.maps.get("aliases", ())
        if isinstance(pair.value, Collection)
        for _, values in records.entries(match.evaluator, Record(pair.value, None))
        for each in given(records.flattened(match.evaluator, values), (), Place(scope, line))
    ]


RULES = (
    ANY_BROKER.requests(
        "javascript", calls("send", **_PROXY), _PATTERN, payload=arg(1), when=arg(1)
    ),
    ANY_BROKER.sends("javascript", calls("emit", **_PROXY), _PATTERN, payload=arg(1)),
    ANY_BROKER.handles("javascript", _MESSAGE_PATTERN, _PATTERN),
    # It gets emitted events too, and on Kafka and RabbitMQ is often written for nothing else.
    ANY_BROKER.receives("javascript", _MESSAGE_PATTERN, _PATTERN, unless=_REPLIES),
    ANY_BROKER.receives(
        "javascript", _MESSAGE_PATTERN, _PATTERN, when=component_mentions("KAFKA RMQ MQTT")
    ),
    ANY_BROKER.receives("javascript", annotations("EventPattern", **library(_NEST)), _PATTERN),
    ANY_BROKER.sends(
        "javascript",
        calls("emit broadcast", in_files_with="ctx broker", **_BY_BROKER),
        arg(0),
        payload=arg(1),
        quiet=True,
        when=_ON_MOLECULER,
    ),
    ANY_BROKER.receives(
        "javascript",
        files_with("events", in_paths=_SERVICE_FILES),
        _entries_of("events"),
        when=_ON_MOLECULER,
    ),
    ANY_BROKER.requests(
        "javascript",
        calls("call", in_files_with="ctx broker", **_BY_BROKER),
        arg(0).matching(_ACTION),
        payload=arg(1),
        when=_ON_MOLECULER,
    ),
    ANY_BROKER.requests(
        "javascript",
        files_with("aliases", in_paths=_SERVICE_FILES),
        Selector(_aliased).matching(_ACTION),
        when=_ON_MOLECULER,
    ),
    ANY_BROKER.handles(
        "javascript",
        files_with("actions", in_paths=_SERVICE_FILES),
        concat(Selector(_service_name), ".", _entries_of("actions")),
        when=_ON_MOLECULER,
    ),
)
