"""Home-made buses and base classes, keyed by name, whose code is in another repository.

A wrapper in the same repository needs no rule: the evaluator follows its callers.
"""

import re
from collections.abc import Iterable

from repomesh_scanner.evaluator import types
from repomesh_scanner.evaluator.values import OWN, UNTRACED, Outside, Value
from repomesh_scanner.frameworks.messages.ends import ANY_BROKER, FIRST_BUT_CONTEXT
from repomesh_scanner.frameworks.rules import Rule, bases, calls
from repomesh_scanner.frameworks.selectors import OWNER, RECEIVER, Match, Selector, arg, type_arg

_NAME_FIELDS = (
    "subject topic channel queue routingKey routing_key eventName event_name queueName topicName"
)
_CARRIER = re.compile(
    r"(?i)(event|message)_?bus|broker|messaging|kafka|rabbit|amqp|nats|pubsub"
    r"|publisher|producer|consumer|subscriber"
)
# Libraries with such names whose messages stay in the process, or go to browsers and phones.
_NOT_BETWEEN_SERVICES = re.compile(
    r"@(nestjs|angular|rails)/|graphql|pubsub(-js)?[#.]|firebase|rxjs|django|channels\.|Illuminate"
    r"|github\.com/asaskevich/"
)
_SCRIPTS = "python javascript go ruby php"
_SENDING = (
    "publish Publish produce Produce publishEvent publish_event PublishEvent publishMessage "
    "publish_message"
)


def _own_name_field(match: Match) -> list[Value]:
    """Only what the subclass itself sets: its base is in a package that is not at hand."""
    wanted = (name for name in _NAME_FIELDS.split() if name in match.scope.bindings)
    is_shared = isinstance(getattr(match.site, "parent", None), Outside)
    return OWNER.member(next(wanted, ""))(match) if is_shared else []


def rules(others: Iterable[Rule]) -> tuple[Rule, ...]:
    """A library that one of the other rules knows is left to that rule."""
    known = {(family, rule.site.needs) for rule in others for family in rule.families}

    def carries_messages(match: Match, bus: Value) -> bool:
        family, path = (
            match.scope.module.family,
            next(iter(types.paths_of(match.evaluator, bus)), OWN),
        )
        if path.startswith((OWN, UNTRACED)) or _NOT_BETWEEN_SERVICES.match(path):
            return False
        libraries = (needs for each, needs in known if each == family and needs)
        return bool(_CARRIER.search(path)) and not any(
            re.match(n, path, re.IGNORECASE) for n in libraries
        )

    on_a_bus, name = RECEIVER.where(carries_messages), FIRST_BUT_CONTEXT.each.not_objects
    field, classes = Selector(_own_name_field), "python javascript jvm"
    return (
        ANY_BROKER.sends(
            classes, bases("*Publisher *Producer"), field, payload=type_arg(0), quiet=True
        ),
        ANY_BROKER.receives(
            classes,
            bases("*Listener *Consumer *Subscriber"),
            field,
            payload=type_arg(0),
            quiet=True,
        ),
        ANY_BROKER.sends(
            _SCRIPTS, calls(_SENDING), name, payload=arg(-1), when=on_a_bus, quiet=True
        ),
        ANY_BROKER.receives(
            _SCRIPTS,
            calls("subscribe Subscribe consume Consume"),
            name,
            handler=arg(-1),
            when=on_a_bus,
            quiet=True,
        ),
    )
