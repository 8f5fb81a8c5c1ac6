"""What the words of a call, and of the scopes around it, say about a message's side."""

import re
from collections.abc import Mapping
from typing import NamedTuple, TypeGuard

from repomesh_scanner.evaluator import types
from repomesh_scanner.evaluator.core import Evaluator
from repomesh_scanner.evaluator.expressions import (
    Call,
    Collection,
    Expr,
    Kind,
    Literal,
    Member,
    Name,
    Pair,
    Scope,
    name_of,
)
from repomesh_scanner.evaluator.values import OWN, UNTRACED
from repomesh_scanner.frameworks.messages.buses.event_types import IN_PROCESS
from repomesh_scanner.frameworks.messages.presumed import words
from repomesh_scanner.frameworks.messages.presumed.names import label_of, looks_labelled

_GLANCE_STEPS = 1000
_FACTORIES = frozenset({"create", "of", "new", "builder", "newBuilder", "Create", "New"})
_CONNECTION = "client|conn|connection|channel|ch|nc|sc|js|rdb|redis|stream|message"
# Its other verbs are those of a cache.
_OF_REDIS = "convert|push|pop|listen|stream"
_OF_A_PAGE = ("addEventListener", "CustomEvent")
_TRANSLATING = ("t", "$t", "_", "__", "gettext", "translate")
_CLIENT = r"client|proxy|template|connection|conn|channel|service|context|session"


class Act(NamedTuple):
    """A call that sends or receives something."""

    # Its name, or the class of a factory, or a command that it is given as a word.
    verb: str
    is_sender: bool
    # Whether that something is surely a message.
    is_telling: bool
    # Whether more than the verb says so, as it does not in `article.publish("now")`.
    is_carried: bool


def act_of(evaluator: Evaluator, call: Call) -> Act | None:
    receiver = receiver_of(call)
    is_factory = call.name in _FACTORIES and receiver[:1].isupper()
    name = _command(call) or (receiver if is_factory else call.name)
    verb = words.verb_of(name)
    if not verb and not call.annotates:
        return None
    if verb and call.annotates and _is_local("", _paths(evaluator, call.callee)):
        return None
    if not verb and call.annotates and _names_a_channel(call):
        # A framework calls a function that has a body, and writes the body of one that has none.
        subject = call.annotates.value
        return Act(name, not subject.has_body, True, True) if _is_function(subject) else None
    if re.search(r"(?i)(path|name|url|arn)\Z|(to|for)_?(response|repl[iy])|\Agrant", name):
        return None
    if not verb or IN_PROCESS.search(receiver) or is_quiet(call):
        return None
    kinds = _kinds_of_receiver(evaluator, call)
    if any(_is_local(*each) for each in kinds):
        return None
    is_carried = (
        words.is_carrier(name)
        or words.is_carrier(receiver)
        or (bool(call.annotates) and (verb.is_telling or words.is_about_messages(name)))
        or (name.endswith(("Sender", "Receiver")) and words.is_about_messages(name))
        or (words.has_word(receiver, "redis") and words.has_word(name, _OF_REDIS))
        or (verb.is_telling and (name != call.name or words.has_word(receiver, _CONNECTION)))
        or any(_is_a_carrier(kind or receiver, paths) for kind, paths in kinds)
    )
    is_telling = verb.is_telling or is_carried
    if not is_telling and any(_keeps_a_record(call, x) for x in (receiver, *dict(kinds))):
        return None
    return Act(name, verb.is_sender, is_telling, is_carried)


def is_for_messages(call: Call, act: Act | None) -> bool:
    """Whether it is said to send or receive one, as `sendEvent` is and `writeEvent` is not."""
    receiver = receiver_of(call)
    if not (act and words.is_about_messages(f"{call.name}.{receiver}")):
        return False
    return act.is_telling or not words.stores_events(receiver, call.name)


def is_only_recorded(call: Call | None, acts: Mapping[Call, Act | None]) -> bool:
    """Whether what it is given ends up in an audit log or the like, and goes no further."""
    if call is None or ((act := acts.get(call)) and act.is_telling):
        return False
    return (not act and _keeps_a_record(call, receiver_of(call))) or is_only_recorded(
        call.within, acts
    )


def _keeps_a_record(call: Call, receiver: str) -> bool:
    """One that is given a topic, by that name, keeps it on a broker."""
    if not words.keeps_records(receiver, call.name):
        return False
    pairs = (x for each in call.arguments if isinstance(each, Collection) for x in each.items)
    keys = (x.key.text for x in pairs if isinstance(x, Pair) and isinstance(x.key, Literal))
    labels = (*call.named, *keys, *map(label_of, call.arguments))
    return not any(words.has_word(each, "topics?|queues?|exchange|routing") for each in labels)


def _paths(evaluator: Evaluator, expr: Expr) -> list[str]:
    evaluator.steps_left = _GLANCE_STEPS
    found = (p for value in evaluator.at_a_glance(expr) for p in types.paths_of(evaluator, value))
    return [path for path in found if path[0] != UNTRACED]


def _names_a_channel(annotation: Call) -> bool:
    if words.has_word(annotation.name, "topics?|queues?|subject"):
        return True
    return words.is_about_messages(annotation.name) and any(
        map(looks_labelled, annotation.arguments)
    )


def _is_function(subject: Expr | None) -> TypeGuard[Scope]:
    return isinstance(subject, Scope) and subject.kind is Kind.FUNCTION


def _kinds_of_receiver(evaluator: Evaluator, call: Call) -> list[tuple[str, list[str]]]:
    """The name and import paths of each class that it may be of."""
    holder = getattr(call.callee, "target", None)
    if not isinstance(holder, Name | Member) or not (call.arguments or call.named):
        return []
    evaluator.steps_left = _GLANCE_STEPS
    return [
        (types.name(value), [p for p in types.paths_of(evaluator, value) if p[0] != UNTRACED])
        for value in evaluator.at_a_glance(holder)
    ]


def _is_local(kind: str, paths: list[str]) -> bool:
    """Under wildcard imports a type has a path in each, so all must agree."""
    is_imported = bool(paths) and all(map(words.stays_in_the_process, paths))
    return is_imported or bool(IN_PROCESS.search(kind)) or words.is_quiet(kind)


def _is_a_carrier(kind: str, paths: list[str]) -> bool:
    """It is named as one, or is a client from a broker's library."""
    is_client = bool(paths) and paths[0][0] != OWN and words.has_word(kind, _CLIENT)
    return words.is_carrier(kind) or (is_client and all(map(words.is_of_a_broker, paths)))


def arguments_of(call: Call) -> list[Expr]:
    """Those of a raw command such as `["XADD", name]` are the words after it."""
    return _listed(call)[1:] if _command(call) else call.arguments


def _listed(call: Call) -> list[Expr]:
    first = next(iter(call.arguments), None)
    return first.items if isinstance(first, Collection) else call.arguments


def _command(call: Call) -> str:
    first = next(iter(_listed(call)), None)
    if not isinstance(first, Literal) or not re.fullmatch("[A-Z]{4,10}", first.text):
        return ""
    return first.text if _is_telling(first.text) else ""


def _is_telling(name: str) -> bool:
    verb = words.verb_of(name)
    return bool(verb and verb.is_telling)


def receiver_of(call: Call) -> str:
    """The names before the dot, as `this.broker.instance()` has two."""
    found: list[str] = []
    link = getattr(call.callee, "target", None)
    while link is not None and len(found) < 3:
        found.append(name_of(link))
        link = getattr(link.callee if isinstance(link, Call) else link, "target", None)
    return ".".join(found[::-1])


def is_quiet(call: Call) -> bool:
    """`@SubscribeMessage` and `@SubscribeMapping` are of a browser's socket."""
    outer = call.within
    return (
        words.is_quiet(call.name)
        or words.is_quiet(receiver_of(call))
        or (words.is_for_outsiders(receiver_of(call)) and not _is_telling(call.name))
        or call.name in _TRANSLATING
        or (call.name in _OF_A_PAGE and not words.is_carrier(receiver_of(call)))
        or bool(outer and is_quiet(outer))
        or (bool(call.annotates) and call.name in ("SubscribeMessage", "SubscribeMapping"))
    )


def role_around(scope: Scope) -> bool | None:
    """Whether the nearest function, class, file or folder that is named for a side sends."""
    for each in scope.outwards():
        said = [each.name, *(x.name for x in each.annotations), *(x.short_name for x in each.bases)]
        said += [each.extends.short_name] if each.extends else []
        if roles := {words.role_of(name) for name in said} - {None}:
            return roles.pop() if len(roles) == 1 else None
    *_, folder, file = f"/{scope.module.path}".split("/")
    role = words.role_of(file.rpartition(".")[0])
    return words.role_of(folder.removesuffix("s")) if role is None else role
