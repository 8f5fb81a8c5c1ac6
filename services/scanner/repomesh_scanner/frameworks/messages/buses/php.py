"""Laravel's jobs and Symfony's messages, which reach the services with a class of that name."""

import re

from repomesh_scanner.evaluator import types
from repomesh_scanner.evaluator.expressions import name_of
from repomesh_scanner.evaluator.values import Value
from repomesh_scanner.frameworks.messages.buses.by_type import by_kind
from repomesh_scanner.frameworks.rules import bases, calls, definitions
from repomesh_scanner.frameworks.selectors import OWNER, SUBJECT, TARGET, Match, arg

# Without one of these, a queue is a table or a Redis list of the application's own.
_BROKERS = r"(?i:.*(rabbit|amqp|kafka|sqs))"
_SYMFONY_HANDLERS = "AsMessageHandler MessageHandlerInterface"


def _is_a_message(_: Match, value: Value) -> bool:
    return bool(types.name(value)) and not re.search(r"Bus|Dispatcher|\AEvent\Z", types.name(value))


def _is_only_handled(match: Match, message: Value) -> bool:
    """The sender has a copy of the class too, and is the one that makes or dispatches it."""
    name = types.name(message)
    return bool(name) and not any(
        name in module.calls
        or any(
            name_of(getattr(c.callee, "target", None)) == name
            for c in module.calls.get("dispatch", ())
        )
        for module in match.evaluator.modules_beside(match.scope.module, name)
    )


RULES = (
    *by_kind(
        "php",
        calls("dispatch", needs=_BROKERS, is_traced=False),
        TARGET.where(_is_a_message) | arg(0).where(_is_a_message),
        is_sender=True,
    ),
    *by_kind(
        "php",
        bases("ShouldQueue", needs=_BROKERS, in_paths="/Jobs/"),
        OWNER.where(_is_only_handled),
        is_sender=False,
    ),
    *by_kind(
        "php",
        definitions("__invoke", needs=_BROKERS, in_files_with=_SYMFONY_HANDLERS),
        SUBJECT.parameter(0).where(_is_only_handled),
        is_sender=False,
    ),
)
