"""Classes: what a written type means, what it inherits from, and what inherits from it."""

from typing import TYPE_CHECKING

from msgspec.structs import replace

from repomesh_scanner.code import lookup as code
from repomesh_scanner.code.languages import language_of, reading_of
from repomesh_scanner.code.model import Is, Target
from repomesh_scanner.evaluator import imports, injection, members
from repomesh_scanner.evaluator.expressions import (
    Binding,
    Kind,
    Name,
    Scope,
    TypeName,
)
from repomesh_scanner.evaluator.values import (
    OWN,
    Class,
    Function,
    Instance,
    Outside,
    Record,
    String,
    Value,
    is_untraced,
    unknown,
)
from repomesh_scanner.regexes import regex

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator

from graphcore.code.model import plain_name
from graphcore.identity.symbols import dotted
from repomesh_scanner.evaluator.mentions import files_mentioning
from repomesh_scanner.evaluator.spelling import may_define_method
from repomesh_scanner.linking.tree import Tree, query

# Types that are worth what they hold.
_HOLDERS = frozenset(
    [
        "Optional",
        "Annotated",
        "Final",
        "ClassVar",
        "Promise",
        "Task",
        "ValueTask",
        "Lazy",
        "Option",
        "Result",
        "Arc",
        "Rc",
        "Box",
        "Mutex",
        "RwLock",
        "Data",
        "State",
        "Extension",
        "Provider",
        "ObjectProvider",
        "Readonly",
        "ConfigType",
    ]
)
_OPTIONS = frozenset({"IOptions", "IOptionsMonitor", "IOptionsSnapshot"})
_PLAIN = frozenset(
    [
        "str",
        "string",
        "String",
        "int",
        "Integer",
        "long",
        "number",
        "any",
        "Any",
        "object",
        "Object",
        "var",
        "val",
        "unknown",
        "bool",
    ]
)
_DOUBLE = regex(r"Mock|Fake|Stub(?=[A-Z])|Dummy")
_MAX_SUBCLASSES = 60
_ANCESTRY_STEPS = 500


def named(evaluator: "Evaluator", written: TypeName) -> list[Value]:
    first, *rest = written.name.split(".")
    home = written.scope
    # A class's own members do not hide the type names in its header or its fields.
    local = next((s for s in home.outwards() if _defines_type(s, first)), None)
    if local or first == "Self":
        values = evaluator.values(Name(first, local or home, -1))
    else:
        values = imports.free_name(evaluator, first, home)
    for name in rest:
        values = members.of_each(evaluator, values, name, None, None)
    kept = [value for value in values if not is_untraced(value) and not isinstance(value, String)]
    found = kept or [Outside((written.name,), written.short_name)]
    return [replace(each, type=written) if isinstance(each, Outside) else each for each in found]


def _defines_type(scope: Scope, name: str) -> bool:
    values = [binding.value for binding in scope.bindings.get(name, ())]
    is_class = any(isinstance(value, Scope) and value.kind is Kind.CLASS for value in values)
    return is_class or (scope.kind is Kind.MODULE and bool(values))


def instances(evaluator: "Evaluator", written: TypeName) -> list[Value]:
    """Any value of a type."""
    if written.arguments and written.short_name in _HOLDERS:
        return instances(evaluator, written.arguments[0])
    if written.short_name in _PLAIN:
        return []
    if written.arguments and written.short_name in _OPTIONS:
        return injection.options(evaluator, written.arguments[0])
    found: list[Value] = []
    for value in evaluator.values(written):
        if isinstance(value, Class) and value.scope.is_enum:
            continue
        if isinstance(value, Class):
            found.append(Instance(value.scope))
        elif isinstance(value, Outside):
            found.append(replace(value, imported=None))
        elif isinstance(value, Record) and written.is_query:
            found.append(value)
    return found


def declared_as(
    evaluator: "Evaluator",
    values: list[Value],
    written: TypeName | None,
    binding: Binding | None = None,
) -> list[Value]:
    """Let a declared type say what the values themselves do not."""
    if not written or (values and not any(isinstance(value, Outside) for value in values)):
        return values
    typed = instances(evaluator, written)
    if not typed:
        return values
    kind = typed[0]
    if not isinstance(kind, Outside):
        return [value for value in values if not isinstance(value, Outside)] or typed
    if binding and all(is_untraced(value) and not getattr(value, "parent", 0) for value in values):
        values = injection.provided(evaluator, binding, written) or values
    return [_as_outside(value, kind) for value in values or [unknown()]]


def _as_outside(value: Value, kind: Outside) -> Value:
    if not isinstance(value, Outside):
        return value
    paths = tuple(dict.fromkeys((*kind.paths, *value.paths[:4])))
    return replace(value, paths=paths, type=kind.type)


def class_of(evaluator: "Evaluator", scope: Scope) -> Scope:
    """The class itself, given it or a block that adds methods to it."""
    found = evaluator.values(scope.extends) if scope.extends else []
    return next((value.scope for value in found if isinstance(value, Class)), scope)


def lineage(evaluator: "Evaluator", scope: Scope) -> list[Scope]:
    """A class, then those in the repository that it inherits from."""
    return _ancestry(evaluator, scope)[0]


def outside_bases(evaluator: "Evaluator", scope: Scope) -> list[Outside]:
    return _ancestry(evaluator, scope)[1]


def _ancestry(evaluator: "Evaluator", scope: Scope) -> tuple[list[Scope], list[Outside]]:
    if known := evaluator.notes.get(("ancestry", scope)):
        return known[0], known[1]
    classes: list[Scope] = [scope]
    outside: list[Outside] = []
    evaluator.notes["ancestry", scope] = classes, outside
    # This is remembered, so it must not depend on how many steps are left.
    steps_left, evaluator.steps_left = evaluator.steps_left, _ANCESTRY_STEPS
    for each in classes:  # grows as bases are found
        for base in (value for written in each.bases for value in evaluator.values(written)):
            if isinstance(base, Class) and base.scope not in classes:
                classes.append(base.scope)
            elif isinstance(base, Outside):
                outside.append(base)
    evaluator.steps_left = steps_left
    return classes, outside


def target_of(scope: Scope) -> Target:
    return Target(Is.SYMBOL, scope.module.family, scope.module.path, scope.qualified_name)


def subclasses(evaluator: "Evaluator", scope: Scope) -> list[Scope]:
    """All below a class, test doubles aside."""
    if ("subclasses", scope) not in evaluator.notes:
        evaluator.notes["subclasses", scope] = _subclasses(evaluator, scope)
    return list(evaluator.notes["subclasses", scope])


def _subclasses(evaluator: "Evaluator", scope: Scope) -> list[Scope]:
    if scope.module.family == "ruby" and scope.name:
        # The code graph does not count a module among the ancestors of those that include it.
        modules = evaluator.modules_mentioning(scope.module, scope.name.rpartition("::")[2])
        classes = (s for m in modules for s in m.scopes if s.bases and not _DOUBLE.search(s.name))
        return [each for each in classes if scope in lineage(evaluator, each)[1:]]
    names = [(scope.module.path, scope.qualified_name)]
    for path, name in names:  # grows as subclasses are found
        direct = _direct_subclasses(evaluator.tree, path, name) if name else []
        new, room = [each for each in direct if each not in names], _MAX_SUBCLASSES + 1 - len(names)
        if len(new) > room:
            evaluator.pass_limit(
                f"a class has over {_MAX_SUBCLASSES} subclasses, too many to search"
            )
        names += new[:room]
    found = []
    for path, name in names[1:]:
        module = evaluator.module(path)
        for binding in module.definitions.get(name, ()) if module else ():
            if isinstance(binding.value, Scope) and not _DOUBLE.search(name):
                found.append(binding.value)
    return found


@query
def _direct_subclasses(tree: Tree, path: str, name: str) -> list[tuple[str, str]]:
    family, found = language_of(path).family, []
    for other in files_mentioning(tree, family, name.rpartition(".")[2]):
        reading = reading_of(tree, other)
        for position in reading.bases:
            own = reading.symbols[position].name
            ancestors = code.ancestry_of(tree, Target(Is.SYMBOL, family, other, own))[1:]
            if any((each.place, plain_name(each.name)) == (path, name) for each in ancestors):
                found.append((other, own))
    return found


def implementers(evaluator: "Evaluator", interface: Scope, method: str) -> list[Scope]:
    """The types whose methods stand in for an interface's, where no type says that it does."""
    wanted = interface.bindings.keys()
    found = []
    for module in evaluator.modules_beside(interface.module, method, that=may_define_method):
        for block in module.scopes:
            if block.kind is Kind.CLASS and block.extends and method in block.bindings:
                owner = class_of(evaluator, block)
                has_all = all(members.declared(evaluator, owner, name) for name in wanted)
                if has_all and not _DOUBLE.search(owner.name):
                    found.append(owner)
    return found


def paths_of(evaluator: "Evaluator", value: Value) -> tuple[str, ...]:
    """A value's import paths. A class of the repository has `~Name`, and those of its bases."""
    if isinstance(value, Outside):
        return value.paths
    if isinstance(value, Class | Instance):
        own = [OWN + each.qualified_name for each in lineage(evaluator, value.scope)]
        return (*own, *(p for base in outside_bases(evaluator, value.scope) for p in base.paths))
    if isinstance(value, Function):
        owners = paths_of(evaluator, value.this) if value.this else ()
        inherited = (dotted(owner, value.scope.name) for owner in owners if owner[0] == OWN)
        return (OWN + value.scope.qualified_name, *inherited)
    return ()


def name(value: Value) -> str:
    """The short name of a type, or of a value's type. Empty if it is not known."""
    if isinstance(value, Class | Instance):
        return value.scope.name
    if not isinstance(value, Outside):
        return ""
    made = value.parent if value.invocation and isinstance(value.parent, Outside) else value
    written = value.type or made.type
    if written:
        return written.short_name
    return made.name if made.imported and made.name[:1].isupper() else ""
