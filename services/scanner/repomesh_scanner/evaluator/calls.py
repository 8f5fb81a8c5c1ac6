"""What a call gives."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from repomesh_scanner.evaluator import callers, imports, library, members, names, texts, types
from repomesh_scanner.evaluator.expressions import (
    CONSTRUCTOR,
    DEFAULT_EXPORT,
    OPAQUE,
    Call,
    Member,
    Name,
    Output,
    Scope,
    Spread,
)
from repomesh_scanner.evaluator.spelling import may_call
from repomesh_scanner.evaluator.values import (
    Class,
    Frame,
    Function,
    Instance,
    Invocation,
    Namespace,
    Outside,
    Value,
    following,
    is_null,
    is_untraced,
    unknown,
)

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator


def result(evaluator: "Evaluator", call: Call, frame: Frame | None) -> list[Value]:
    invocation, callee, found = Invocation(call, frame), call.callee, []
    if isinstance(callee, Member):
        for receiver in evaluator.values(callee.target, frame):
            found += following(receiver, _method(evaluator, receiver, callee.name, invocation))
        return found
    if callee is OPAQUE and len(call.arguments) == 1:
        # C#'s `new(text)`, where the type is that of a member outside the repository.
        return argument(evaluator, invocation, 0)
    for value in evaluator.values(callee, frame):
        found += following(value, _call(evaluator, value, invocation))
    return found


def _method(
    evaluator: "Evaluator", receiver: Value, name: str, invocation: Invocation
) -> list[Value]:
    call, frame = invocation
    if (found := library.method(evaluator, receiver, name, invocation)) is not None:
        return found
    if isinstance(receiver, Class) and name == "new" and receiver.scope.module.family == "ruby":
        return [Instance(receiver.scope, invocation, is_exact=True)]
    name = members.accessor(evaluator, receiver, name) or name
    values = members.of(evaluator, receiver, name, call.scope, frame)
    return [
        each
        for value in _fitting(values, call)
        for each in following(value, _call(evaluator, value, invocation))
    ]


def _fitting(values: list[Value], call: Call) -> list[Value]:
    """Without the overloads that take another number of arguments."""
    kept = [v for v in values if not isinstance(v, Function) or takes(v.scope, call)]
    return kept or values


def takes(function: Scope, call: Call) -> bool:
    if function.module.family not in ("jvm", "csharp"):
        return True
    parameters = function.parameters[callers.shift(function, call) :]
    required = sum(not each.value and not each.takes_rest for each in parameters)
    is_open = any(each.takes_rest for each in parameters)
    count = len(call.arguments)
    return required <= count + len(call.named) and (is_open or count <= len(parameters))


def _call(evaluator: "Evaluator", callee: Value, invocation: Invocation) -> list[Value]:
    if isinstance(callee, Function):
        return run(evaluator, callee, invocation) if takes(callee.scope, invocation.call) else []
    if isinstance(callee, Class):
        is_conversion = callee.scope.module.family == "go" and isinstance(
            invocation.call.callee, Name | Member
        )
        if is_conversion:
            return argument(evaluator, invocation, 0)
        return [Instance(callee.scope, invocation, is_exact=True)]
    if isinstance(callee, Outside):
        found = library.function(evaluator, callee, invocation)
        return found or [Outside(callee.paths, callee.name, callee, invocation)]
    if isinstance(callee, Namespace):
        whole = list(imports.member(evaluator, callee, DEFAULT_EXPORT))
        runnable = (each for each in whole if not isinstance(each, Namespace))
        return [each for value in runnable for each in _call(evaluator, value, invocation)]
    # A field read in the form of a call: Ruby's attributes, Java's records and getters.
    return [callee]


def run(evaluator: "Evaluator", function: Function, invocation: Invocation | None) -> list[Value]:
    scope = function.scope
    if scope in evaluator.running:
        return []
    frame = Frame(scope, invocation, function.frame, function.this)
    evaluator.running.add(scope)
    try:
        found = texts.any_of([evaluator.values(each, frame) for each in scope.returns])
    finally:
        evaluator.running.discard(scope)
    return types.declared_as(evaluator, found or [unknown(scope.name)], scope.result_type)


def argument(evaluator: "Evaluator", invocation: Invocation, *where: int | str) -> list[Value]:
    """The argument under the first of these names or positions that the call has."""
    call, frame = invocation
    for each in where:
        if isinstance(each, str) and each in call.named:
            return evaluator.values(call.named[each], frame)
    for each in where:
        if (isinstance(each, int) and -len(call.arguments) <= each < len(call.arguments)) and (
            not isinstance(expr := call.arguments[each], Spread)
        ):
            return evaluator.values(expr, frame)
    for spread in (each for each in call.arguments if isinstance(each, Spread)):
        for each in where:
            key = each - call.arguments.index(spread) if isinstance(each, int) else each
            found = members.of_each(
                evaluator, evaluator.values(spread, frame), str(key), None, None
            )
            if found := [value for value in found if not is_null(value) and not is_untraced(value)]:
                return found
    return []


def output(evaluator: "Evaluator", expr: Output, frame: Frame | None) -> list[Value]:
    """What a function of the repository writes through a pointer, or a library fills in."""
    call, found = expr.call, []
    for callee in evaluator.values(call.callee, frame):
        if isinstance(callee, Function):
            inner = Frame(callee.scope, Invocation(call, frame), callee.frame, callee.this)
            for parameter in callee.scope.parameters[expr.position : expr.position + 1]:
                written = callee.scope.bindings[parameter.name][1:]
                found += names.of_bindings(evaluator, written, inner)
    return found or library.output(evaluator, Invocation(call, frame))


def constructors(evaluator: "Evaluator", scope: Scope) -> list[Scope]:
    """Those of the nearest class that has any."""
    for each in types.lineage(evaluator, scope):
        if bindings := each.bindings.get(CONSTRUCTOR):
            return [binding.value for binding in bindings if isinstance(binding.value, Scope)]
    return []


def constructions(evaluator: "Evaluator", scope: Scope) -> list[Call]:
    if ("constructions", scope) not in evaluator.notes:
        found = evaluator.notes["constructions", scope] = []
        # In Python a class may make itself as `cls(...)`.
        near, test = scope.module, None if scope.module.family == "python" else may_call
        modules = evaluator.modules_mentioning(near, scope.name, that=test) if scope.name else ()
        for module in modules:
            for call in (
                c for name in (scope.name, "new", "Self", "cls") for c in module.calls.get(name, ())
            ):
                is_new = call.name == "new" and module.family == "ruby"
                callee = getattr(call.callee, "target", None) if is_new else call.callee
                with evaluator.within_hops(0):
                    made = evaluator.values(callee)
                if any(isinstance(value, Class) and value.scope is scope for value in made):
                    found.append(call)
        if evaluator.steps_left <= 0:
            return list(evaluator.notes.pop(("constructions", scope)))
    return list(evaluator.notes["constructions", scope])


def frame_of_member(evaluator: "Evaluator", owner: Class | Instance, setter: Scope) -> Frame:
    """The run of the constructor or method that gives an object's field its value."""
    invocation = owner.made if isinstance(owner, Instance) else None
    candidates = constructors(evaluator, owner.scope)
    for _ in types.lineage(evaluator, owner.scope):
        if setter in candidates or not candidates:
            break
        chosen = next(
            (c for c in candidates if invocation and takes(c, invocation.call)), candidates[0]
        )
        frame = Frame(chosen, invocation, None, owner)
        invocation = Invocation(chosen.super_call, frame) if chosen.super_call else None
        above = types.lineage(evaluator, chosen.parent)[1:2] if chosen.parent else []
        candidates = constructors(evaluator, above[0]) if above else []
    is_run = setter in candidates and invocation and takes(setter, invocation.call)
    key = (
        "frame",
        setter,
        invocation if is_run else None,
        owner.scope,
        getattr(owner, "made", 0),
        getattr(owner, "is_exact", None),
        getattr(owner, "section", None),
    )
    this = replace(owner, trail=(), place=None)
    found: Frame = evaluator.notes.setdefault(
        key, Frame(setter, invocation if is_run else None, None, this)
    )
    return found
