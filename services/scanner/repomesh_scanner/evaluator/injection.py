"""Values that a container hands to a field or parameter, found where they are registered."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from graphcore.facts.text import literal
from repomesh_scanner.evaluator import calls, texts, types
from repomesh_scanner.evaluator.expressions import (
    Binding,
    Call,
    TypeName,
)
from repomesh_scanner.evaluator.values import Function, Instance, Invocation, Value

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator


_PRODUCERS = frozenset({"Bean", "Produces", "Provides"})
_BINDING_CALLS = ("Configure", "AddOptions", "AddOptionsWithValidateOnStart")


def provided(evaluator: "Evaluator", binding: Binding, written: TypeName) -> list[Value]:
    """What the factory methods of a type give: those named by a qualifier, or else all."""
    module = binding.scope.module
    if module.family != "jvm" or not evaluator.hops:
        return []
    factories = [
        scope
        for word in sorted(_PRODUCERS)
        for known in (written.short_name, binding.name)
        for other in evaluator.modules_beside(module, word, known)
        for scope in other.scopes
        # A bean of the wanted name may be of a narrower type.
        if scope.result_type and (scope.result_type.name == written.name or scope.name == known)
        if scope is not binding.scope and any(each.name == word for each in scope.annotations)
    ]
    factories = list(dict.fromkeys(factories))
    wanted = _labels(evaluator, binding.annotations) or {binding.name}
    chosen = [
        each for each in factories if wanted & {each.name, *_labels(evaluator, each.annotations)}
    ]
    chosen = chosen or [
        each for each in factories if any(a.name == "Primary" for a in each.annotations)
    ]
    with evaluator.within_hops(evaluator.hops - 1):
        return [
            v for each in chosen or factories for v in calls.run(evaluator, Function(each), None)
        ]


def _labels(evaluator: "Evaluator", annotations: list[Call]) -> set[str]:
    given = (
        value
        for each in annotations
        if each.name in ("Qualifier", "Named", "Bean", "Resource")
        for value in calls.argument(evaluator, Invocation(each, None), "name", "value", 0)
    )
    return {literal(each.text) or "" for each in texts.strings(evaluator, given)}


def options(evaluator: "Evaluator", written: TypeName) -> list[Value]:
    """An `IOptions<T>`, with the section that `T` is bound to."""
    section = ""
    for module in evaluator.modules_beside(written.scope.module, written.short_name):
        for call in (each for name in _BINDING_CALLS for each in module.calls.get(name, ())):
            if call.types and call.types[0].short_name == written.short_name:
                source = Invocation(call if call.arguments else call.then or call, None)
                for value in texts.strings(evaluator, calls.argument(evaluator, source, -1)):
                    section = (
                        value.setting.name if value.setting else literal(value.text) or section
                    )
    prefix = f"{section}." if section else ""
    found = types.instances(evaluator, written)
    return [replace(each, section=prefix) if isinstance(each, Instance) else each for each in found]
