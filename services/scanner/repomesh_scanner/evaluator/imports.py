"""Values that come from other files, found through the code graph's name resolution."""

import re
from typing import TYPE_CHECKING

from repomesh_scanner.code import lookup as code
from repomesh_scanner.code.languages import FAMILIES, language_of, reading_of
from repomesh_scanner.code.model import STAR, Is, Target
from repomesh_scanner.evaluator import members, names
from repomesh_scanner.evaluator.expressions import (
    DEFAULT_EXPORT,
    Kind,
    Module,
    Name,
    Scope,
    name_of,
)
from repomesh_scanner.evaluator.mentions import may_mention
from repomesh_scanner.evaluator.values import (
    CONFIGURATION,
    Class,
    Namespace,
    Outside,
    Value,
    unknown,
)
from repomesh_scanner.linking.tree import folder_of
from repomesh_scanner.regexes import regex

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator

from graphcore.code.model import plain_name
from repomesh_scanner.code.model import Import
from repomesh_scanner.code.resolving.names import FileNames

_ANGULAR_SETTINGS = "environments/environment.ts"
_SETTINGS_FILE = regex(r"(config|settings|urls|endpoints)[^/]*(/[^/]+)?\.json\Z")


def free_name(evaluator: "Evaluator", name: str, scope: Scope) -> list[Value]:
    """A name that no scope of its file binds."""
    tree, path = evaluator.tree, scope.module.path
    if language_of(path).lists_exports:
        for imported in reading_of(tree, path).imports:
            if imported.alias == name:
                return _imported(evaluator, path, imported) or [unknown(name)]
    if (stored := [b for b in scope.module.stores.get(name, ()) if b.target is None]) and (
        found := names.of_bindings(evaluator, stored, None)
    ):
        return found
    target = code.resolve_name(tree, path, name, _symbol_around(evaluator, scope))
    if target and (found := of_target(evaluator, target)):
        return found
    if scope.module.family == "ruby" and (mixin := _ruby_module(evaluator, name, scope)):
        return [Class(mixin)]
    # Some languages need no import for a type.
    is_type = scope.module.family in ("ruby", "php", "csharp") and name[:1].isupper()
    return [Outside((name,), name) if is_type else unknown(name)]


def _ruby_module(evaluator: "Evaluator", name: str, near: Scope) -> Scope | None:
    """To the code graph a module is only a namespace, though it may have methods of its own."""
    modules = evaluator.modules_beside(near.module, name, "module") if name[:1].isupper() else ()
    found = [
        each.parent
        for module in modules
        for each in module.scopes
        if each.kind is Kind.FUNCTION and each.name and each.parent and each.parent.name == name
    ]
    around = {each.name for each in near.outwards()}
    return max(found, key=lambda s: len(around & {o.name for o in s.outwards()}), default=None)


def _symbol_around(evaluator: "Evaluator", scope: Scope) -> str:
    reading = reading_of(evaluator.tree, scope.module.path)
    for outer in scope.outwards():
        if positions := reading.positions.get(outer.qualified_name):
            return reading.symbols[positions[0]].unique_name
    return ""


def of_target(evaluator: "Evaluator", target: Target) -> list[Value]:
    if target.is_outside:
        name = re.split(r"[.#/]", target.name.rstrip("#"))[-1]
        return [Outside(target.import_paths, name, imported=target)]
    if target.kind in (Is.FILE, Is.NAMESPACE):
        return [Namespace(target)]
    module = evaluator.module(target.place)
    name = plain_name(target.name).replace(".Companion", "")
    bindings = module.definitions.get(name, []) if module else []
    if not module or not bindings:
        return []
    home = bindings[0].scope
    if home.kind is Kind.CLASS and not isinstance(bindings[0].value, Scope):
        return members.of(evaluator, Class(home), bindings[0].name, home, None)
    if home.kind is Kind.MODULE and not isinstance(bindings[0].value, Scope):
        return _module_variable(evaluator, home, bindings[0].name)
    return names.of_bindings(evaluator, bindings, None)


def _module_variable(evaluator: "Evaluator", home: Scope, name: str) -> list[Value]:
    """In Go, any file of the package may be the one that gives it a value."""
    found = evaluator.values(_name_in(evaluator, home, name))
    if home.module.family == "go" and not any(each.value for each in home.bindings[name]):
        for module in evaluator.modules_beside(home.module, name):
            stored = [each for each in module.stores.get(name, ()) if each.target is None]
            found = names.of_bindings(evaluator, stored, None) or found
    return found


def _name_in(evaluator: "Evaluator", scope: Scope, name: str) -> Name:
    """The same expression each time, so that a cycle of imports is noticed."""
    found: Name = evaluator.notes.setdefault(("name", scope, name), Name(name, scope, -1))
    return found


def required(evaluator: "Evaluator", path: str, specifier: str) -> list[Value]:
    """What `require` gives."""
    return _imported(evaluator, path, Import(specifier))


def _imported(evaluator: "Evaluator", path: str, imported: Import) -> list[Value]:
    if _is_of_settings(imported.module):
        name = imported.name.removeprefix(DEFAULT_EXPORT)
        return members.of(evaluator, CONFIGURATION, name, None, None) if name else [CONFIGURATION]
    target = _names_of(evaluator, path).module(imported)
    if target is None:
        return []
    values = of_target(evaluator, target)
    if target.place.endswith(_ANGULAR_SETTINGS):
        # The build puts one of the files beside it in its place.
        beside = evaluator.tree.files_in(folder_of(target.place))
        values = [
            Namespace(Target(Is.FILE, target.language, each, ""))
            for each in beside
            if each.endswith(".ts")
        ]
    module = None if imported.name else _module_holding(evaluator, target, "exports")
    if module and (whole := _commonjs(evaluator, module, "exports")):
        stores = (b for each in module.stores.values() for b in each)
        return values if any(name_of(b.target) == "exports" for b in stores) else whole
    for name in filter(None, imported.name.split(".")):
        values = members.of_each(evaluator, values, name, None, None)
    return values


def _is_of_settings(specifier: str) -> bool:
    return (lower := specifier.lower()).endswith(".json") and bool(_SETTINGS_FILE.search(lower))


def _names_of(evaluator: "Evaluator", path: str) -> FileNames:
    if ("names", path) not in evaluator.notes:
        evaluator.notes["names", path] = FileNames(evaluator.tree, path)
    found: FileNames = evaluator.notes["names", path]
    return found


def _module_holding(evaluator: "Evaluator", target: Target, word: str) -> Module | None:
    """A file is not parsed to look for a word that it lacks."""
    is_wanted = target.kind == Is.FILE and may_mention(evaluator.tree, target.place, word)
    return evaluator.module(target.place) if is_wanted else None


def _commonjs(evaluator: "Evaluator", module: Module, name: str) -> list[Value]:
    holder = "module" if name == "exports" else "exports"
    stored = [each for each in module.stores.get(name, ()) if name_of(each.target) == holder]
    return names.of_bindings(evaluator, stored, None)


def member(evaluator: "Evaluator", namespace: Namespace, name: str) -> list[Value]:
    target = namespace.target
    module = evaluator.module(target.place) if target.kind == Is.FILE else None
    if module and name in module.top.bindings:
        return _commonjs(evaluator, module, name) or _module_variable(evaluator, module.top, name)
    if module and FAMILIES[target.language].lists_exports:
        key = ("exporting", module, name)
        if evaluator.notes.get(key):
            return []
        evaluator.notes[key] = True
        try:
            return _exported(evaluator, module, name)
        finally:
            evaluator.notes[key] = False
    found = code.member_of(evaluator.tree, target, name)
    return of_target(evaluator, found) if found else []


def _exported(evaluator: "Evaluator", module: Module, name: str) -> list[Value]:
    if found := _commonjs(evaluator, module, name):
        return found
    for imported in reading_of(evaluator.tree, module.path).imports:
        if name in (imported.export, imported.alias):
            return _imported(evaluator, module.path, imported)
        if imported.export == STAR and name != DEFAULT_EXPORT:
            target = _names_of(evaluator, module.path).module(imported)
            if target and code.member_of(evaluator.tree, target, name):
                return members.of_each(evaluator, of_target(evaluator, target), name, None, None)
    whole = _commonjs(evaluator, module, "exports")
    if name == DEFAULT_EXPORT:
        return whole or [Namespace(language_of(module.path).file(module.path))]
    return members.of_each(evaluator, whole, name, None, None)
