"""Tell the types that are events on a bus from those that stay in their process."""

import re
from collections.abc import Iterator

from repomesh_scanner.evaluator import types
from repomesh_scanner.evaluator.expressions import Call, Kind, Module, TypeName, name_of
from repomesh_scanner.evaluator.values import Outside, String, Value, string
from repomesh_scanner.frameworks.messages.buses.factories import made_elsewhere
from repomesh_scanner.frameworks.selectors import (
    Match,
    Selector,
    type_arg,
)
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.readers.deploy.places import has_dockerfile
from repomesh_scanner.regexes import regex

IN_PROCESS = regex(
    r"(?i:mediat)|\bI(Sender|Publisher|Notification|Request)\b|ApplicationEvent|ApplicationContext"
    r"|EventAggregator|IMessenger|MessagingCenter|ILocalEventBus|EventArgs|common\.eventbus"
)
_NOT_AN_EVENT = regex(
    r"T[A-Z]?|T[A-Z][a-z]\w*|I?(Integration|Domain|Base)?(Event|Message|Command)(Base)?|[a-z]\w*"
    r"|Query|Request|Result"
    r"|String|J?Object|Json\w+|Long|Integer|Fault|Guid|UUID|Task|I?(List|Enumerable"
    r"|Dictionary)|Map|Cancellation\w+"
    r"|\w*Options|\w*Properties"
)
_NAMED_AS_EVENT = regex(r"[A-Z][a-z]+(?=[A-Z])\w*(ed|Event|Paid|Sent|Sold|Made)(V\d+)?")
SUBSCRIBING = (
    "Subscribe SubscribeAsync AddSubscription SubscribeEvent SubscribeCommand SubscribeToEvent "
    "SubscribeToCommand"
)
READING = "ToObject Deserialize DeserializeObject"
_LIBRARIES = regex(r"(javax?|jakarta|org\.springframework|com\.amazonaws|software\.amazon)\.")


def is_local(match: Match, value: Value) -> bool:
    # Under several `using`s a name has a path in each, so only the last parts say what it is.
    paths = types.paths_of(match.evaluator, value)
    own = [path if len(paths) == 1 else ".".join(path.split(".")[-1:]) for path in paths]
    return any(map(IN_PROCESS.search, own))


def _event_name(match: Match, value: Value) -> list[Value]:
    name = types.name(value)
    made = value.invocation if isinstance(value, Outside) else None
    if made and made.call.types:
        # `mapper.Map<OrderPlaced>(order)`
        name = made.call.types[-1].short_name
    elif isinstance(value, Outside) and value.name in ("class", "java") and value.parent:
        name = types.name(value.parent) or getattr(value.parent, "name", "")
    elif isinstance(value, Outside) and not name and not value.parent and not value.origin:
        name = value.name
    if not name or _NOT_AN_EVENT.fullmatch(name) or made_elsewhere(value):
        return []
    # An integration event often shares a mediator's base type with those that stay at home.
    leaves = any(
        each.endswith("IntegrationEvent") for each in types.paths_of(match.evaluator, value)
    )
    stays = is_local(match, value) and not leaves and not _is_in_other_images(match, name)
    return [] if stays else [string(name)]


def _is_in_other_images(match: Match, event: str) -> bool:
    """Whether another service of a monorepo has a handler for it."""
    tree, here = match.evaluator.tree, match.scope.module
    own = tree.component_of(here.path)
    return has_dockerfile(tree, own) and any(
        _run_apart(tree, own, tree.component_of(module.path))
        for module in match.evaluator.modules_mentioning(here, event)
        for base in (each for scope in module.scopes for each in scope.bases)
        if "Handler" in base.name and any(each.short_name == event for each in base.arguments)
    )


def _run_apart(tree: Tree, one: str, other: str) -> bool:
    """In a monorepo, components that each have an image do."""
    return one != other and has_dockerfile(tree, one) and has_dockerfile(tree, other)


def events_of(selector: Selector) -> Selector:
    return selector.each.then(_event_name)


def names_a_type(call: Call) -> bool:
    return bool(call.types)


def is_a_construction(call: Call) -> bool:
    return isinstance(call.callee, TypeName) and not call.annotates


def constructed(match: Match) -> list[Value]:
    """An event that is made here. Its consumers make it too, to read a message into."""
    call, evaluator = match.call, match.evaluator
    if not call:
        return []
    if match.scope.module.family == "csharp" and not (call.arguments or call.named):
        return []
    if _is_subscribed(match, match.name):
        return []
    return [each for each in evaluator.values(call) if _is_event_class(match, each)]


def mapped(match: Match) -> list[Value]:
    """An event that a mapper makes, as `mapper.Map<User, UserDeleted>(user)` does."""
    made = type_arg(-1).where(is_named_as_event)(match)
    return [each for each in made if not _is_subscribed(match, types.name(each))]


def _is_subscribed(match: Match, event: str) -> bool:
    component = match.evaluator.tree.component_of
    modules = match.evaluator.modules_beside(match.scope.module, event)
    own = (each for each in modules if component(each.path) == component(match.scope.module.path))
    return any(event in _subscribed_in(module) for module in own)


def _subscribed_in(module: Module) -> Iterator[str]:
    for base in (each for scope in module.scopes for each in scope.bases):
        if re.search("Consume", base.name):
            yield from (each.short_name for each in base.arguments)
    for name in (*SUBSCRIBING.split(), *READING.split(), "onEvent"):
        for call in module.calls.get(name, ()):
            yield from (each.short_name for each in call.types)
            yield from (name_of(getattr(each, "target", each)) for each in call.arguments[:1])


def _is_event_class(match: Match, event: Value) -> bool:
    if match.name.endswith(("IntegrationEvent", "Eto")):
        return True
    paths = types.paths_of(match.evaluator, event)
    if isinstance(event, Outside):
        if match.scope.module.family == "csharp":
            # A shared contract is named for a thing and what happened to it.
            return bool(re.match(r"[A-Z][a-z]+[A-Z]", match.name)) and "Domain" not in match.name
        return not _LIBRARIES.match(paths[0])
    base = r"(Integration)?Event(Base)?" if match.scope.module.family == "csharp" else r"\w*Event"
    return any(re.search(rf"\bI?{base}\Z", path) for path in paths[1:])


def is_keyed_by_name(match: Match, first: Value) -> bool:
    written = name_of(match.call.arguments[0]) if match.call and match.call.arguments else ""
    is_type_name = re.search("(?i)type|name", written) or type_arg(0)(match)
    return isinstance(first, String) and not is_type_name


def may_be_sent(match: Match, value: Value) -> bool:
    """On the JVM, the aggregate or its class is often passed beside its events."""
    is_named_so = re.search(r"(ed|Event|Message|Command)\Z", types.name(value))
    return match.scope.module.family == "csharp" or bool(is_named_so)


def picks_by_type_name(call: Call) -> bool:
    names = (
        name
        for scope in call.scope.outwards()
        if scope.kind is Kind.FUNCTION
        for name in scope.bindings
    )
    return any(re.fullmatch(r"(?i)(message|event)(type|name)", name) for name in names)


def comes_from_elsewhere(match: Match, event: Value) -> bool:
    """A handler of an event that its own code never makes is fed by a bus."""
    name, evaluator = types.name(event), match.evaluator
    if not name or _NOT_AN_EVENT.fullmatch(name) or name.endswith(("DomainEvent", "Notification")):
        return False
    tree, here = evaluator.tree, match.scope.module
    makers = (m.path for m in evaluator.modules_mentioning(here, name) if name in m.calls)
    own = tree.component_of(here.path)
    return all(_run_apart(tree, own, other) for other in map(tree.component_of, makers))


def saga_events(match: Match) -> list[Value]:
    """A state machine consumes the type of each of its `Event<T>` properties."""
    declared = (each.type for listed in match.scope.bindings.values() for each in listed)
    events = (
        kind.arguments[0] for kind in declared if kind and kind.name == "Event" and kind.arguments
    )
    return [value for event in events for value in match.evaluator.values(event)]


def is_named_as_event(_: Match, value: Value) -> bool:
    return bool(_NAMED_AS_EVENT.fullmatch(types.name(value)))
