"""Methods that an interface or an abstract class gains, held against those who implement it."""

import re
from collections.abc import Iterator

from graphcore.trials import Reach, Shift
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
            name, base = method.partition("/")[0], subject_of(now.key)
            is_sure = implementer.is_whole and _ACCESSOR.sub("", name).lower() not in fields
            yield Effect(
                ChangeKind.INTERFACE,
                f"{base}.{name}",
                f"whatever implements {base} must now define {name}",
                now,
                now.provides[0],
                is_sure,
                None if is_sure else "it does not define it, but may get it from elsewhere",
            )


def _abstract(reach: Reach) -> set[str]:
    return {name for x in reach.provides if x.fact.detail for name in x.fact.detail.abstract}
