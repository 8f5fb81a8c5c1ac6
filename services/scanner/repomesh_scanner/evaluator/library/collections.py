"""The meanings of library functions that make or read collections and objects."""

from graphcore.facts.text import literal
from repomesh_scanner.evaluator import (
    imports,
    members,
    records,
    texts,
    types,
)
from repomesh_scanner.evaluator.expressions import (
    Collection,
    Expr,
    Index,
    Literal,
    Pair,
    Spread,
    name_of,
)
from repomesh_scanner.evaluator.library.call import LibraryCall
from repomesh_scanner.evaluator.values import (
    Class,
    Function,
    Instance,
    Known,
    Record,
    Value,
    following,
    listed,
    string,
    unknown,
)

_PUTTING = ("set", "put", "setdefault", "computeIfAbsent")


def as_list(call: LibraryCall) -> list[Value]:
    source, frame = call.invocation
    if len(source.arguments) == 1 and any(isinstance(v, Record) for v in call.argument(0)):
        given = call.argument(0)
        # A list of a dict is one of its keys.
        is_of_keys = source.name in ("list", "tuple", "set")
        return [
            listed(records.items(call.evaluator, each))
            if is_of_keys and isinstance(each, Record)
            else each
            for each in given
        ]
    named = [Pair(Literal(key), value) for key, value in source.named.items()]
    return [Record(Collection([*source.arguments, *named]), frame)]


def as_map(call: LibraryCall) -> list[Value]:
    source, frame = call.invocation
    pairs = zip(source.arguments[::2], source.arguments[1::2], strict=False)
    return [Record(Collection([Pair(*each) for each in pairs]), frame)]


def merged(call: LibraryCall) -> list[Value]:
    spreads: list[Expr] = [
        Spread(Known(group))
        for group in [[call.receiver]] * isinstance(call.receiver, Record) + call.all_arguments()
    ]
    return [Record(Collection(spreads), None)]


def entry(call: LibraryCall) -> list[Value]:
    source, frame = call.invocation
    if not source.arguments:
        return [call.receiver]
    found = members.indexed(
        call.evaluator, Index(Known([call.receiver]), source.arguments[0], source.scope), frame
    )
    return texts.first_set(call.evaluator, [found, call.argument(1)])


def map_values(call: LibraryCall) -> list[Value]:
    maps = [v for v in (call.receiver, *call.argument(0)) if isinstance(v, Record)]
    return [listed(records.items(call.evaluator, each, of_maps=True)) for each in maps[:1]]


def pairs(call: LibraryCall) -> list[Value]:
    maps = [v for v in (call.receiver, *call.argument(0)) if isinstance(v, Record)]
    entries = (entry for each in maps[:1] for entry in records.entries(call.evaluator, each))
    return [listed([listed([[string(key)], values])] for key, values in entries)] if maps else []


def keys(call: LibraryCall) -> list[Value]:
    """With those that the same file puts in a map of that name, as a registry of handlers has."""
    source, frame = call.invocation
    holder = source.arguments[0] if source.arguments else getattr(source.callee, "target", None)
    name, module, evaluator = name_of(holder), source.scope.module, call.evaluator
    putting = (each for verb in _PUTTING for each in module.calls.get(verb, ()))
    added = module.keyed.get(name, []) + [
        each.arguments[0]
        for each in putting
        if len(each.arguments) == 2 and name_of(getattr(each.callee, "target", None)) == name
    ]
    maps = [each for each in evaluator.values(holder, frame) if isinstance(each, Record)]
    written = members.of_each(evaluator, [*maps], "keys", None, None)
    if not name or not added:
        return written
    later = (evaluator.values(key) for key in added)
    return [listed([*([each] for each in records.flattened(evaluator, written)), *later])]


def mapped(call: LibraryCall) -> list[Value]:
    """One item with all the results as its alternatives, since the lambda sees any item."""
    functions = [each for each in call.argument(0) if isinstance(each, Function)]
    return [listed([call.result_of([*functions])])] if functions else [unknown("map")]


def appended(call: LibraryCall) -> list[Value]:
    """Go's `append(list, ...)`, whose list is most often the variable that it is assigned to."""
    source, frame = call.invocation
    before = [each for each in call.argument(0) if isinstance(each, Record)]
    return [Record(Collection([Spread(Known([*before])), *source.arguments[1:]]), frame)]


def class_of(call: LibraryCall) -> list[Value]:
    instances = (each for each in call.argument(0) if isinstance(each, Instance))
    return [found for each in instances for found in following(each, [Class(each.scope)])]


def zero_value(call: LibraryCall) -> list[Value]:
    return [Instance(each.scope) for each in call.argument(0) if isinstance(each, Class)]


def injected(call: LibraryCall) -> list[Value]:
    return zero_value(call) or call.argument(0)


def required(call: LibraryCall) -> list[Value]:
    path = call.invocation.call.scope.module.path
    names = filter(None, (literal(each.text) for each in call.strings(0)))
    return [value for name in names for value in imports.required(call.evaluator, path, name)]


def attribute(call: LibraryCall) -> list[Value]:
    source, frame = call.invocation
    found = (
        members.indexed(
            call.evaluator, Index(source.arguments[0], source.arguments[1], source.scope), frame
        )
        if len(source.arguments) > 1
        else []
    )
    return texts.first_set(call.evaluator, [found, call.argument(2)])


def of_type_argument(call: LibraryCall) -> list[Value]:
    asked = call.invocation.call.types[:1]
    return [each for written in asked for each in types.instances(call.evaluator, written)]
