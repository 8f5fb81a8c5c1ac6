"""The members of values: fields, methods, entries, and what is assigned to them later."""

from typing import TYPE_CHECKING

from graphcore.facts.text import literal
from repomesh_scanner.code import lookup as code
from repomesh_scanner.code.model import Is
from repomesh_scanner.evaluator import calls, imports, names, records, settings, texts, types
from repomesh_scanner.evaluator.expressions import (
    CONSTRUCTOR,
    ENUM_NAME,
    Binding,
    Call,
    Expr,
    Index,
    Kind,
    Member,
    Module,
    Scope,
)
from repomesh_scanner.evaluator.spelling import may_assign
from repomesh_scanner.evaluator.values import (
    NOTHING,
    UNTRACED,
    Class,
    Frame,
    Function,
    Instance,
    Invocation,
    Namespace,
    Outside,
    Place,
    Record,
    String,
    Value,
    following,
    given,
    identity,
    is_null,
    is_untraced,
    listed,
    string,
    unknown,
)
from repomesh_scanner.regexes import regex

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator

from graphcore.identity.symbols import dotted

_GETTER = regex(r"(?:get|Get)_?(\w+)")
_GENERATING = ("Builder", "SuperBuilder", "Data", "Setter")
_MAX_PATH = 300
# A class that is made in more places than this holds data, and no configuration.
_MAX_CONSTRUCTIONS = 24


def of_each(
    evaluator: "Evaluator", values: list[Value], name: str, scope: Scope | None, frame: Frame | None
) -> list[Value]:
    """`scope` and `frame` are where the member is read, if that is in code."""
    found = (following(value, of(evaluator, value, name, scope, frame)) for value in values)
    return [each for group in found for each in group]


def indexed(evaluator: "Evaluator", index: Index, frame: Frame | None) -> list[Value]:
    targets, found = evaluator.values(index.target, frame), []
    for key in texts.strings(evaluator, evaluator.values(index.key, frame)):
        if (name := literal(key.text)) is not None:
            values = of_each(evaluator, targets, name, index.scope, frame)
        else:
            values = [
                outside(evaluator, each, "_")
                for each in targets
                if isinstance(each, Outside) and not settings.as_settings(each)
            ]
            values = values or records.any_item(evaluator, targets, index, of_maps=True)
        found += given(values, key.trail)
    return found


def of(
    evaluator: "Evaluator", value: Value, name: str, scope: Scope | None, frame: Frame | None
) -> list[Value]:
    evaluator.steps_left -= 1
    if is_null(value) or evaluator.steps_left <= 0:
        return []
    if isinstance(value, String):
        return texts.member(evaluator, value, name, scope)
    found = _stored(evaluator, value, name, scope, frame)
    if isinstance(value, Outside):
        return (
            found
            or settings.of_outside(evaluator, value, name, scope)
            or [outside(evaluator, value, name)]
        )
    if isinstance(value, Record):
        return texts.any_of([found, records.entry(evaluator, value, name)]) or [NOTHING]
    if isinstance(value, Namespace):
        found = found or imports.member(evaluator, value, name)
    elif isinstance(value, Class | Instance):
        found = found or _of_object(evaluator, value, name)
    elif isinstance(value, Function) and name in ("bind", "prototype"):
        return [value]
    return found or [unknown(name)]


def outside(evaluator: "Evaluator", value: Outside, name: str) -> Outside:
    target = code.member_of(evaluator.tree, value.imported, name) if value.imported else None
    if target and target.is_outside:
        is_default = target == value.imported
        return value if is_default else Outside(target.import_paths, name, value, imported=target)
    return Outside(tuple(dotted(path, name)[:_MAX_PATH] for path in value.paths), name, value)


def _stored(
    evaluator: "Evaluator", value: Value, name: str, scope: Scope | None, frame: Frame | None
) -> list[Value]:
    """What `value.name = ...` gives it, where it is read or where it is made."""
    found: list[Binding] = []
    for module in dict.fromkeys(filter(None, (scope.module if scope else None, home_of(value)))):
        found += _stores_to(evaluator, module, value, name, frame)
    return names.of_bindings(evaluator, found, frame) if found else []


def _stores_to(
    evaluator: "Evaluator", module: Module, value: Value, name: str, frame: Frame | None
) -> list[Binding]:
    stores, guard = module.stores.get(name), ("storing", name)
    # Whose member an assignment sets is found without the other assignments to that name.
    if not stores or evaluator.notes.get(guard):
        return []
    evaluator.notes[guard] = True
    try:
        return [
            each
            for each in stores
            if any(is_same(value, target) for target in evaluator.values(each.target, frame))
        ]
    finally:
        evaluator.notes[guard] = False


def home_of(value: Value) -> Module | None:
    if isinstance(value, Outside):
        made = [link.invocation for link in value.chain() if link.invocation]
        origin = [*value.chain()][-1].origin
        return made[-1].call.scope.module if made else origin.module if origin else None
    if isinstance(value, Instance) and value.made:
        return value.made.call.scope.module
    if isinstance(value, Record):
        return value.collection.module
    return value.scope.module if isinstance(value, Class | Instance | Function) else None


def is_same(one: Value, other: Value) -> bool:
    if isinstance(one, Record) and isinstance(other, Record):
        return one.collection is other.collection
    if isinstance(one, Instance) and isinstance(other, Instance) and one.made and other.made:
        return one.made.call is other.made.call
    if isinstance(one, Outside) and isinstance(other, Outside):
        shared = {*one.paths} & {*other.paths} - {UNTRACED}
        return bool(shared) and identity(one) == identity(other)
    return type(one) is type(other) and identity(one) == identity(other) != ""


def declared(evaluator: "Evaluator", owner: Scope, name: str) -> list[Binding]:
    """The bindings of a member in the nearest class that has it."""
    found: list[Binding] = []
    for scope in types.lineage(evaluator, types.class_of(evaluator, owner)):
        found += scope.bindings.get(name) or _declared_apart(evaluator, scope, name)
        # A class may only repeat the type of a field that its base assigns.
        if any(binding.value for binding in found):
            break
    return found


def _declared_apart(evaluator: "Evaluator", scope: Scope, name: str) -> list[Binding]:
    """A member in a block of methods, or in another part of a partial class."""
    if scope.module.family not in ("go", "rust", "csharp") or not scope.name:
        return []
    if own := scope.module.definitions.get(f"{scope.qualified_name}.{name}"):
        return own
    target = code.member_of(evaluator.tree, types.target_of(scope), name)
    module = evaluator.module(target.place) if target and target.kind == Is.SYMBOL else None
    return module.definitions.get(f"{scope.qualified_name}.{name}", []) if module else []


def _of_object(evaluator: "Evaluator", value: Class | Instance, name: str) -> list[Value]:
    bindings = declared(evaluator, value.scope, name)
    if isinstance(value, Instance):
        if found := _given_at_construction(evaluator, value, name):
            return found
        if not value.is_exact and (found := _of_subclasses(evaluator, value, name, bindings)):
            return found
    if not bindings:
        return _undeclared(evaluator, value, name)
    methods = [each.value for each in bindings if isinstance(each.value, Scope)]
    fields = [each for each in bindings if not isinstance(each.value, Scope)]
    if methods and value.scope.module.family in ("jvm", "rust", "php") and fields:
        # Here a field and a method may share a name, and mostly the one gives the other.
        methods = [each for each in methods if each.parameters]
    elif methods:
        fields = []
    found = [each for method in methods for each in _method(evaluator, value, method)]
    return found + (_field(evaluator, value, fields) if fields else [])


def _method(evaluator: "Evaluator", owner: Class | Instance, scope: Scope) -> list[Value]:
    if scope.kind is Kind.CLASS:
        return [Class(scope)]
    if not scope.has_body and not scope.parameters:
        # The settings of an interface are its methods.
        field = Binding(scope.name, scope, scope.line, type=scope.result_type)
        if found := settings.of_field(evaluator, owner, field, []):
            return found
    function = Function(scope, this=owner)
    return calls.run(evaluator, function, None) if scope.is_getter else [function]


def _field(evaluator: "Evaluator", owner: Class | Instance, bindings: list[Binding]) -> list[Value]:
    first = bindings[0]
    groups = [
        names.of_binding(evaluator, each, calls.frame_of_member(evaluator, owner, each.scope))
        for each in bindings
        if each.value or (each.annotations and settings.annotated(evaluator, each))
    ]
    values = [value for value in texts.any_of(groups) if not is_null(value)]
    if found := settings.of_field(evaluator, owner, first, values):
        return found
    is_open = not values or (isinstance(owner, Instance) and not owner.made)
    if is_open and all(each.scope.kind is Kind.CLASS for each in bindings):
        elsewhere = _given_elsewhere(evaluator, owner, first.name)
        values = texts.any_of([elsewhere, [v for v in values if not is_untraced(v)]]) or values
    if all(map(is_untraced, values)) and (found := settings.of_unset(evaluator, owner, first)):
        return found
    written = next((each.type for each in bindings if each.type), None)
    values = types.declared_as(evaluator, values or [unknown()], written, first)
    return [names.called(value, first.name) for value in values]


def _given_at_construction(evaluator: "Evaluator", value: Instance, name: str) -> list[Value]:
    """A field of a struct literal, an object initialiser or a data class."""
    if not value.made:
        return []
    call, frame = value.made
    if calls.constructors(evaluator, value.scope) and value.scope.module.family != "csharp":
        name = ENUM_NAME if name == "name" and not declared(evaluator, value.scope, name) else name
        return evaluator.values(call.named.get(name), frame) if name == ENUM_NAME else []
    is_jvm = value.scope.module.family == "jvm"
    own = ((key, listed[0].value) for key, listed in value.scope.bindings.items())
    fields = [key for key, first in own if not isinstance(first, Scope) and not (is_jvm and first)]
    expr = call.named.get(name)
    if not expr and name in fields[: len(call.arguments)] and value.scope.module.family != "csharp":
        expr = call.arguments[fields.index(name)]
    written = next((b.type for b in value.scope.bindings.get(name, ()) if b.type), None)
    return types.declared_as(evaluator, evaluator.values(expr, frame), written) if expr else []


def _given_elsewhere(evaluator: "Evaluator", value: Class | Instance, name: str) -> list[Value]:
    """What any construction of the class, or any assignment in the repository, gives a field."""
    if not evaluator.hops:
        return []
    found: list[Value] = []
    with evaluator.within_hops(evaluator.hops - 1):
        is_any = isinstance(value, Instance) and not value.made
        made_at = calls.constructions(evaluator, value.scope) if is_any else []
        if len(made_at) > _MAX_CONSTRUCTIONS:
            return []
        for call in made_at:
            made = Instance(value.scope, Invocation(call, None), is_exact=True)
            place = Place(call.scope, call.line, is_weak=True)
            supplied = _given_at_construction(evaluator, made, name)
            found += given(supplied, (((value.scope, CONSTRUCTOR), call),), place)
        if found and value.scope.module.family != "go":
            return found
        for module in evaluator.modules_beside(value.scope.module, name, that=may_assign):
            stores = _stores_to(evaluator, module, value, name, None)
            found += names.of_bindings(evaluator, stores, None)
        if not found and any(each.name in _GENERATING for each in value.scope.annotations):
            found = _given_by_generated_methods(evaluator, value, name)
    return found


def _given_by_generated_methods(
    evaluator: "Evaluator", value: Class | Instance, name: str
) -> list[Value]:
    """What Lombok's `builder().name(x)` and `setName(x)` give a field."""
    found: list[Value] = []
    for method in (name, f"set{name[:1].upper()}{name[1:]}"):
        modules = evaluator.modules_beside(value.scope.module, method, value.scope.name)
        listed = [call for module in modules for call in module.calls.get(method, ())]
        for call in listed if len(listed) <= _MAX_CONSTRUCTIONS else ():
            start: Expr = call
            while isinstance(start, Call) and isinstance(start.callee, Member):
                start = start.callee.target
            if any(getattr(each, "scope", None) is value.scope for each in evaluator.values(start)):
                supplied = calls.argument(evaluator, Invocation(call, None), 0)
                place = Place(call.scope, call.line, is_weak=True)
                found += given(supplied, (((value.scope, name), call),), place)
    return found


def _of_subclasses(
    evaluator: "Evaluator", value: Instance, name: str, own: list[Binding]
) -> list[Value]:
    """The member as each subclass has it, if any of them differs from the class."""
    is_abstract = not any(b.value and getattr(b.value, "has_body", True) for b in own)
    below = types.subclasses(evaluator, value.scope)
    evaluator.steps_left -= len(below)
    is_method = any(isinstance(each.value, Scope) for each in own)
    if is_abstract and is_method and value.scope.module.family in ("go", "rust"):
        below = types.implementers(evaluator, value.scope, name)
    if all(declared(evaluator, each, name) == own for each in below):
        return []
    found = [] if is_abstract else [Instance(value.scope, is_exact=True)]
    found += [Instance(each, is_exact=True) for each in below]
    values: list[Value] = []
    for each in found:
        if is_abstract and declared(evaluator, each.scope, name) == own:
            continue
        place = Place(each.scope, each.scope.line) if each.scope is not value.scope else None
        chosen = ((value.scope, each.scope),)
        values += given(_of_object(evaluator, each, name), chosen, None if is_method else place)
    return values


def _undeclared(evaluator: "Evaluator", value: Class | Instance, name: str) -> list[Value]:
    if name in ("class", "java", "javaClass", "constructor", "__class__"):
        return [Class(value.scope)]
    if isinstance(value, Class) and name in ("name", "__name__", "Name", "simpleName"):
        return [string(value.scope.name)]
    if isinstance(value, Instance) and value.section is not None and name.endswith("Value"):
        return [value]
    bases = types.outside_bases(evaluator, value.scope)
    is_enum = value.scope.is_enum or any(base.name.endswith(("Enum", "Choices")) for base in bases)
    if isinstance(value, Class) and is_enum and name in ("values", "entries", "cases"):
        own = (label for label in value.scope.bindings if label[:1].isupper())
        return [listed(of(evaluator, value, label, None, None) for label in own)]
    paths = [dotted(path, name) for path in types.paths_of(evaluator, value)]
    return [Outside((*paths, UNTRACED + name), name, value)] if bases else []


def accessor(evaluator: "Evaluator", value: Value, name: str) -> str:
    """The field behind a getter that the source does not spell out, as with Lombok."""
    if isinstance(value, Instance) and (getter := _GETTER.fullmatch(name)):
        for field in (getter[1][0].lower() + getter[1][1:], getter[1]):
            if not declared(evaluator, value.scope, name) and declared(
                evaluator, value.scope, field
            ):
                return field
    return ""
