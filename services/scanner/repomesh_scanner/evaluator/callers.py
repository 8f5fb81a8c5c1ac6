"""What a parameter is worth: its argument in one run, or else what each caller passes."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from graphcore.facts.text import HoleKind
from repomesh_scanner.code import lookup as code
from repomesh_scanner.code.languages import reading_of
from repomesh_scanner.evaluator import calls, records, types
from repomesh_scanner.evaluator.expressions import (
    CONSTRUCTOR,
    DEFAULT_EXPORT,
    Binding,
    Call,
    Collection,
    Literal,
    Member,
    Pair,
    Scope,
    name_of,
)
from repomesh_scanner.evaluator.spelling import may_call
from repomesh_scanner.evaluator.values import (
    NOTHING,
    UNTRACED,
    Frame,
    Function,
    Instance,
    Invocation,
    Namespace,
    Outside,
    Place,
    Record,
    String,
    Trail,
    Value,
    following,
    given,
    is_null,
    is_untraced,
    unknown,
)
from repomesh_scanner.regexes import regex

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator

from repomesh_scanner.evaluator.mentions import files_mentioning

_LOOPS = frozenset(
    [
        "forEach",
        "ForEach",
        "map",
        "flatMap",
        "each",
        "each_with_index",
        "Select",
        "for_each",
        "mapNotNull",
    ]
)
_PASSING = frozenset(["then", "let", "also", "tap", "use", "run", "apply", "ifPresent", "and_then"])
# A method with such a name is not taken for the callee when the receiver is unknown.
_COMMON = regex(r"[A-Za-z][a-z]{0,9}")
_FEW_FILES = 12


def parameter(evaluator: "Evaluator", binding: Binding, frame: Frame | None) -> list[Value]:
    function, run = binding.scope, frame
    while run and run.scope is not function:
        run = run.outer
    if run and run.invocation:
        return _passed(evaluator, binding, run.invocation) or [NOTHING]
    if function.passed_to:
        return _of_callback(evaluator, binding, Invocation(function.passed_to, frame))
    anything = replace(unknown(binding.name), origin=function)
    found: list[Value] = []
    is_open = False
    if evaluator.hops:
        is_constructor = _is_constructor(function)
        question = (function.parent, CONSTRUCTOR) if is_constructor else function
        with evaluator.within_hops(evaluator.hops - 1):
            for call in callers_of(evaluator, function):
                is_subclass = call is call.scope.super_call
                place = Place(call.scope, call.line, is_weak=is_constructor and not is_subclass)
                values = _passed(evaluator, binding, Invocation(call, None))
                known = [value for value in values if _says_something(value)]
                is_open |= len(known) < len(values)
                for trail in _contexts(evaluator, function, call) if known else ():
                    found += given(known, (*trail, (question, call)), place)
    found = found or [each for each in evaluator.values(binding.value) if not is_null(each)]
    return found if found and not is_open else [*found, anything]


def _contexts(evaluator: "Evaluator", function: Scope, call: Call) -> list[Trail]:
    """For each object that a call may be made on, the choices that single it out.

    So the path given to one client is never joined to the address of another of its class.
    """
    callees = [each for each in evaluator.values(call.callee) if isinstance(each, Function)]
    trails = (_singling_out(evaluator, each) for each in callees if each.scope is function)
    return list(dict.fromkeys(trails)) or [()]


def _singling_out(evaluator: "Evaluator", callee: Function) -> Trail:
    chosen = dict(callee.trail)
    this, frames = callee.this, [callee.frame]
    if isinstance(this, Instance) and (
        this.is_exact or not types.subclasses(evaluator, this.scope)
    ):
        call = this.made.call if this.made else None
        frames += [this.made.frame] if this.made else []
        for owner in types.lineage(evaluator, this.scope):
            chosen[owner] = this.scope
            if call:
                chosen[owner, CONSTRUCTOR] = call
            if CONSTRUCTOR in owner.bindings:
                own = calls.constructors(evaluator, owner)
                call = own[0].super_call if len(own) == 1 else None
    for frame in frames:  # grows by the runs that each came from
        if frame and frame.invocation and not _is_constructor(frame.scope):
            chosen.setdefault(frame.scope, frame.invocation.call)
            frames += [frame.outer, frame.invocation.frame]
    return tuple(chosen.items())


def _says_something(value: Value) -> bool:
    if isinstance(value, String):
        return any(isinstance(p, str) or p.kind is not HoleKind.UNKNOWN for p in value.text)
    # An untraced router is still known by the function that it was given to.
    return not is_untraced(value) or (
        isinstance(value, Outside)
        and bool(re.search(r"(?i)config|settings|router|app", value.paths[-1]))
    )


def shift(function: Scope, call: Call) -> int:
    """1 where the receiver of the call is the first argument."""
    callee = call.callee
    is_static = (
        isinstance(callee, Member)
        and function.parent
        and name_of(callee.target) == function.parent.name
    )
    return int(function.is_extension and not is_static and isinstance(callee, Member))


def _passed(evaluator: "Evaluator", binding: Binding, invocation: Invocation) -> list[Value]:
    call, frame = invocation
    position = (binding.position or 0) - shift(binding.scope, call)
    if position < 0:
        return evaluator.values(getattr(call.callee, "target", None), frame)
    if binding.takes_rest:
        taken = {each.name for each in binding.scope.parameters}
        named = [Pair(Literal(k), v) for k, v in call.named.items() if k not in taken]
        is_last = binding is binding.scope.parameters[-1]
        rest = named if named and is_last else call.arguments[position:]
        return [Record(Collection([*rest]), frame)]
    if found := calls.argument(evaluator, invocation, binding.name.lstrip("$"), position):
        return found
    if (
        call.named and binding.scope.module.family == "ruby" and position == len(call.arguments)
    ) and (not call.named.keys() & binding.scope.bindings.keys()):
        return [Record(Collection([Pair(Literal(k), v) for k, v in call.named.items()]), frame)]
    return evaluator.values(binding.value)


def _of_callback(evaluator: "Evaluator", binding: Binding, taker: Invocation) -> list[Value]:
    """What a function passes to the lambda that it is given."""
    call, frame = taker
    if isinstance(call.callee, Member) and binding.position == 0:
        if call.name in _LOOPS:
            return records.any_item(evaluator, evaluator.values(call.callee.target, frame), binding)
        if call.name in _PASSING and call.scope.module.family != "javascript":
            return evaluator.values(call.callee.target, frame)
    found: list[Value] = []
    for callee in evaluator.values(call.callee, frame):
        if isinstance(callee, Outside):
            made = Outside(callee.paths, callee.name, callee, taker)
            paths = (
                *(f"{path}.<{binding.position}>" for path in callee.paths),
                UNTRACED + binding.name.lstrip("$"),
            )
            found += following(callee, [Outside(paths, binding.name, made)])
    return found or [replace(unknown(binding.name), origin=binding.scope)]


def _is_constructor(function: Scope) -> bool:
    bindings = function.parent.bindings.get(CONSTRUCTOR, ()) if function.parent else ()
    return any(binding.value is function for binding in bindings)


def callers_of(evaluator: "Evaluator", function: Scope) -> list[Call]:
    """The calls in production code that may run a function."""
    key = ("callers", function)
    if key not in evaluator.notes:
        evaluator.notes[key] = []
        if function.parent and _is_constructor(function):
            found = _constructing(evaluator, function, function.parent)
        else:
            with evaluator.within_hops(1):
                found = [
                    c for c in _candidates(evaluator, function) if _runs(evaluator, c, function)
                ]
        evaluator.notes[key] = [call for call in found if calls.takes(function, call)]
        if evaluator.steps_left <= 0:
            return list(evaluator.notes.pop(key))
    return list(evaluator.notes[key])


def _constructing(evaluator: "Evaluator", constructor: Scope, owner: Scope) -> list[Call]:
    found = calls.constructions(evaluator, owner)
    for below in types.subclasses(evaluator, owner):
        own = calls.constructors(evaluator, below)
        if constructor in own:
            found += calls.constructions(evaluator, below)
        elif (above := types.lineage(evaluator, below)[1:2]) and constructor in calls.constructors(
            evaluator, above[0]
        ):
            found += [each.super_call for each in own if each.super_call]
    return found


def _candidates(evaluator: "Evaluator", function: Scope) -> Iterator[Call]:
    module, name = function.module, function.name
    # One that is called where it is written, as in `go func(topic string) { ... }(topic)`.
    yield from (call for call in module.calls.get("", ()) if call.callee is function)
    folder, _, file = module.path.rpartition("/")
    stem = file.rpartition(".")[0]
    stem = folder.rpartition("/")[2] if stem in ("index", "__init__", "mod") else stem
    if module.family == "javascript" and _is_whole_export(function):
        for other in evaluator.modules_mentioning(module, stem):
            aliases = {each.alias for each in reading_of(evaluator.tree, other.path).imports}
            for alias in sorted({"require", *aliases} - {name}):
                yield from other.calls.get(alias, ())
    if not name:
        return
    modules = [module]
    if len(files_mentioning(evaluator.tree, module.family, name)) <= _FEW_FILES:
        modules += evaluator.modules_mentioning(module, name, that=may_call)
    else:
        owner = function.enclosing_class
        related = [each.name for each in types.lineage(evaluator, owner)] if owner else [stem]
        for word in filter(None, related):
            modules += evaluator.modules_mentioning(module, name, word, that=may_call)
        known = code.callers_of(evaluator.tree, module.path, function.qualified_name)
        holders = set(files_mentioning(evaluator.tree, module.family, name))
        modules += filter(None, (evaluator.module(path) for path, _, _ in known if path in holders))
    for other in dict.fromkeys(modules):
        # A Python decorator with arguments is a call like any other.
        yield from (
            call
            for call in other.calls.get(name, ())
            if not call.annotates or (module.family == "python" and call.arguments)
        )


def _is_whole_export(function: Scope) -> bool:
    module = function.module
    whole = [*module.top.bindings.get(DEFAULT_EXPORT, ()), *module.stores.get("exports", ())]
    return any(b.value is function or name_of(b.value) == function.name != "" for b in whole)


def _runs(evaluator: "Evaluator", call: Call, function: Scope) -> bool:
    if call.name == function.name and (function.is_extension or function.extends):
        return True
    for callee in evaluator.values(call.callee):
        if isinstance(callee, Namespace):
            return callee.target.place == function.module.path
        if isinstance(callee, Function) and callee.scope is function:
            return True
        is_distinctive = call.name == function.name and not _COMMON.fullmatch(call.name)
        # In TypeScript a class need not say which interfaces it satisfies.
        is_declared = isinstance(callee, Function) and not callee.scope.has_body
        is_open = is_untraced(callee) or (is_declared and function.module.family == "javascript")
        if is_open and is_distinctive and isinstance(call.callee, Member):
            return True
    return False
