"""Methods that an interface or an abstract class gains, held against those who implement it."""

import re
from collections.abc import Iterator

from graphcore.trials import Provided, Reach, Shift
from repomesh_operations.questions.check.comparisons.effects import Changed, Effect, counterpart
from repomesh_operations.questions.check.comparisons.wording import subject_of
from repomesh_operations.questions.check.model import ChangeKind

# Lombok and Kotlin make these from fields.
_ACCESSOR = re.compile(r"^(?:get|set|is)(?=[A-Z])")


def new_abstract_methods(shift: Shift, changed: Changed) -> Iterator[Effect]:
    implementer = shift.use.detail.implementer if shift.use.detail else None
    if implementer is None:
        return
    fields = {member.lower() for member in implementer.members}
    for was in shift.before:
        now = counterpart(was, shift.after)
        if now is None or now.approximate or was.approximate:
            continue
        for method in sorted(_abstract(now) - _abstract(was) - {*implementer.members}):
            name = method.partition("/")[0]
            is_sure = implementer.is_whole and _ACCESSOR.sub("", name).lower() not in fields
            doubt = None if is_sure else "it does not define it, but may get it from elsewhere"
            yield must_define(name, now, now.provides[0], doubt)


def must_define(method: str, interface: Reach, place: Provided, doubt: str | None) -> Effect:
    base = subject_of(interface.key)
    change = f"whatever implements {base} must now define {method}"
    subject = f"{base}.{method}"
    return Effect(ChangeKind.INTERFACE, subject, change, interface, place, not doubt, doubt)


def _abstract(reach: Reach) -> set[str]:
    return {name for x in reach.provides if x.fact.detail for name in x.fact.detail.abstract}
