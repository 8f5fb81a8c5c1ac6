"""A static method of a shared .NET project that makes an event, which its callers publish.

The project states the event's type as a constant that is named for the method.
"""

import re
from collections.abc import Iterator

from graphcore.facts import service_facts
from graphcore.facts.text import Hole, HoleKind
from repomesh_scanner.evaluator.expressions import Name, TypeName, name_of
from repomesh_scanner.evaluator.values import Outside, Value, string
from repomesh_scanner.frameworks.rules import Finding, Found, files_with, rule

_EVENT = r"[A-Z][a-z]+(?=[A-Z])\w*(ed|Event|Paid|Sent|Sold|Made)(V\d+)?"


def made_elsewhere(value: Value) -> list[Value]:
    """The event that `Events.Paid(order)` gives, where `Events` is another repository's."""
    call = value.invocation.call if isinstance(value, Outside) and value.invocation else None
    holder = getattr(call and call.callee, "target", None)
    if not call or call.types or call.scope.module.family != "csharp":
        return []
    owner = name_of(holder) if isinstance(holder, Name | TypeName) else ""
    # `OrderPaid.Create(order)` says what it makes.
    if not owner[:1].isupper() or re.fullmatch(_EVENT, owner):
        return []
    return [string(Hole(HoleKind.CONSTANT, f"{owner}.{call.name}()"))]


def _factories(found: Found) -> Iterator[Finding | None]:
    for scope in found.match.scope.module.scopes:
        made = scope.result_type.short_name if scope.result_type else ""
        if (owner := scope.enclosing_class) and re.fullmatch(_EVENT, made):
            yield service_facts.constant(f"{owner.name}.{scope.name}()", (made,), scope.line)


RULES = (
    rule("csharp", files_with("static", in_text=rf"public static {_EVENT} \w+\("), _factories),
)
