"""The inputs of reusable workflows, actions, templates and modules."""

from collections.abc import Iterator

from graphcore.trials import Reach, Shift
from graphcore.vocabulary import Via
from repomesh_operations.questions.check.comparisons.effects import Changed, Effect, counterpart
from repomesh_operations.questions.check.comparisons.wording import subject_of
from repomesh_operations.questions.check.model import ChangeKind

_INHERITED = "secrets.*"


def changed_inputs(shift: Shift, changed: Changed) -> Iterator[Effect]:
    if shift.use.via not in (Via.CI, Via.TERRAFORM):
        return
    passed = set(shift.use.detail.passed if shift.use.detail else ())
    for was in shift.before:
        if not was.provides or not (now := counterpart(was, shift.after)):
            continue
        before, after = _inputs(was), _inputs(now)
        owner, place = subject_of(now.key), now.provides[0]
        for name in sorted((before.keys() - after.keys()) & passed):
            change = f"input {name} of {owner} is removed"
            yield Effect(ChangeKind.INPUTS, f"{owner}#{name}", change, now, place)
        for name in sorted(after.keys() - passed):
            is_inherited = name.startswith("secrets.") and _INHERITED in passed
            if after[name] and not before.get(name):
                change = f"input {name} of {owner} is now required"
                note = "it inherits its secrets, which may hold this one" if is_inherited else None
                yield Effect(
                    ChangeKind.INPUTS, f"{owner}#{name}", change, now, place, not is_inherited, note
                )


def _inputs(reach: Reach) -> dict[str, bool]:
    """Whether each is required. A Terraform module declares them over several files."""
    details = filter(None, (each.fact.detail for each in reach.provides))
    return {each.name: each.required for detail in details for each in detail.inputs}
