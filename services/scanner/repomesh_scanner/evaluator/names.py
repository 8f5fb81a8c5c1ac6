"""What a name is worth: a local, a parameter, a field, or something defined in another file."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from repomesh_scanner.evaluator import callers, imports, members, settings, texts, types
from repomesh_scanner.evaluator.expressions import Binding, Kind, Name, Scope, This
from repomesh_scanner.evaluator.values import (
    UNTRACED,
    Class,
    Frame,
    Instance,
    Outside,
    Value,
    unknown,
)

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator


_IMPLICIT_RECEIVER = frozenset({"jvm", "csharp", "ruby"})


def lookup(evaluator: "Evaluator", name: Name, frame: Frame | None) -> list[Value]:
    at, family = name.at, name.scope.module.family
    for scope in name.scope.outwards():
        if scope.kind is Kind.CLASS and scope is not name.scope:
            if family in _IMPLICIT_RECEIVER and (
                found := _own_member(evaluator, name, scope, frame)
            ):
                return found
            continue
        if bindings := reaching(scope, name.name, at):
            return of_bindings(evaluator, bindings, frame)
        if (scope.kind is Kind.CLASS and family in _IMPLICIT_RECEIVER) and (
            found := _own_member(evaluator, name, scope, frame)
        ):
            return found
        # A named function may run at any later time. A lambda mostly runs where it is written.
        at = scope.start if scope.passed_to and at >= 0 else -1
    if name.name == "Self" and (owner := name.scope.enclosing_class):
        return [Class(types.class_of(evaluator, owner))]
    return imports.free_name(evaluator, name.name, name.scope)


def _own_member(
    evaluator: "Evaluator", name: Name, owner: Scope, frame: Frame | None
) -> list[Value]:
    # A Ruby module calls what the classes that include it define.
    is_mixed_in = owner.module.family == "ruby" and name.name.islower()
    classes = (owner, *(types.subclasses(evaluator, owner) if is_mixed_in else ()))
    if not any(members.declared(evaluator, each, name.name) for each in classes):
        return []
    return members.of_each(
        evaluator, _receiver(evaluator, owner, frame), name.name, name.scope, frame
    )


def reaching(scope: Scope, name: str, at: int) -> list[Binding]:
    """The bindings whose value a name may have at a byte. -1 stands for after the whole scope."""
    bindings = scope.bindings.get(name)
    if not bindings or (len(bindings) == 1 and (at < 0 or bindings[0].start <= at)):
        return bindings or []
    own = sorted((b for b in bindings if b.scope is scope), key=lambda binding: binding.start)
    last = max((binding.end for binding in own), default=0)
    found = [binding for binding in bindings if binding.scope is not scope]
    for binding in reversed(own):
        if 0 <= at < binding.start:
            continue
        if binding.end >= (at if at >= 0 else last):
            found.append(binding)
            if isinstance(binding.value, Scope):
                continue  # there may be overloads
            break
        if not binding.declares or scope.module.family == "javascript":
            found.append(binding)
    if not found and scope.kind is Kind.MODULE and scope.module.family != "python":
        return own
    written = next((b for b in reversed(own) if b.type and (at < 0 or b.start <= at)), None)
    if written and not any(each.type and each.value for each in found):
        found = [each if each.type else replace(each, type=written.type) for each in found]
    return found[::-1]


def of_bindings(
    evaluator: "Evaluator", bindings: list[Binding], frame: Frame | None
) -> list[Value]:
    if len(bindings) > 1:
        bindings = [b for b in bindings if b.value or b.position is not None] or bindings
    groups = [of_binding(evaluator, binding, frame) for binding in bindings]
    return texts.any_of(groups)


def of_binding(evaluator: "Evaluator", binding: Binding, frame: Frame | None) -> list[Value]:
    if settings.annotations_of(binding) and (found := settings.annotated(evaluator, binding)):
        return found
    if binding.position is not None:
        values = callers.parameter(evaluator, binding, frame)
    else:
        values = evaluator.values(binding.value, frame) if binding.value else [unknown()]
    if binding.type and not isinstance(binding.value, Scope):
        values = types.declared_as(evaluator, values, binding.type, binding)
    return [called(value, binding.name) for value in values]


def called(value: Value, name: str) -> Value:
    """Let a value from outside go by the name of the variable that holds it, too."""
    if not isinstance(value, Outside):
        return value
    name = name.lstrip("$")
    value = replace(value, label=max(value.label, name, key=len))
    if not value.is_untraced:
        return value
    paths = tuple(dict.fromkeys((*value.paths[:2], UNTRACED + name)))
    return replace(value, paths=paths, name=value.name if value.parent else name)


def this(evaluator: "Evaluator", expr: This, frame: Frame | None) -> list[Value]:
    owner = expr.scope.enclosing_class
    if owner is None:
        bound = _bound_receiver(expr.scope, frame)
        extended = next((s.extends for s in expr.scope.outwards() if s.extends), None)
        return [bound] if bound else types.declared_as(evaluator, [unknown("this")], extended)
    if expr.is_super:
        above = (each for base in owner.bases for each in types.instances(evaluator, base))
        return [
            replace(each, is_exact=True) if isinstance(each, Instance) else each for each in above
        ]
    return _receiver(evaluator, owner, frame)


def _receiver(evaluator: "Evaluator", owner: Scope, frame: Frame | None) -> list[Value]:
    owner, bound = types.class_of(evaluator, owner), frame
    while bound:
        this = bound.this
        if isinstance(this, Instance | Class) and owner in types.lineage(evaluator, this.scope):
            return [this]
        bound = bound.outer
    return [Instance(owner)]


def _bound_receiver(scope: Scope, frame: Frame | None) -> Value | None:
    while frame and not (frame.this and frame.scope in scope.outwards()):
        frame = frame.outer
    return frame.this if frame else None
