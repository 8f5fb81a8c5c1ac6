"""What the steps of one file mean: its names by scope, then its imports and namespaces."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from graphcore.code.model import FILE, SymbolKind
from repomesh_scanner.code.languages import language_of, reading_of
from repomesh_scanner.code.model import (
    AS_FIELD,
    AS_GENERIC,
    AS_SHADOWED,
    AS_TYPE,
    OUTSIDE,
    ROOT_NAMESPACE,
    STAR,
    TYPE_KINDS,
    Import,
    Is,
    Op,
    Reading,
    Target,
)
from repomesh_scanner.code.resolving import extensions, members, open_classes, unnamed
from repomesh_scanner.code.resolving.choice import choose_as_written
from repomesh_scanner.code.resolving.namespaces import holders_of, imported_everywhere
from repomesh_scanner.linking.tree import Tree

_MEMBER, _CALL, _NAME, _SYMBOL = map(int, (Op.MEMBER, Op.CALL, Op.NAME, Op.SYMBOL))
_NAMESPACE, _MODULES = Is.NAMESPACE, (Is.NAMESPACE, Is.PACKAGE)

# What a name is, or else the outside places that it may come from.
_Search = tuple[Target | None, list[str]]


def _as_field(label: str) -> str:
    """Unless the label already says what is wanted."""
    return label if "/" in label else f"{label}/{AS_FIELD}"


class FileNames:
    """The names of one file. Use it within one query only: the tree records what it looks at."""

    def __init__(self, tree: Tree, path: str, reading: Reading | None = None) -> None:
        self.tree, self.path, self.language = tree, path, language_of(path)
        self.reading = reading or reading_of(tree, path)
        self._modules: dict[tuple[int, str], Target | None] = {}
        self._inherited: dict[str, list[Target]] = {}
        self._inheriting: set[str] = set()
        self._valuing: set[int] = set()
        self._top_names: dict[str, Target | None] = {}
        self._stars: dict[int, list[Target]] = {}
        self._searched: dict[tuple[str, tuple[int, ...]], tuple[list[Target], list[Target]]] = {}
        self._surroundings: dict[int, tuple[str, tuple[int, ...]]] = {}
        self._in_modules: dict[tuple[str, tuple[int, ...], str, bool], _Search] = {}
        self._global: list[Import] | None = None if self.language.has_global_imports else []

    def inherited(self, name: str) -> list[Target]:
        """The bases, type or value of a symbol, or with no name what the file passes on."""
        if name not in self._inherited:
            if name in self._inheriting:
                raise RecursionError(f"{name} inherits from itself")
            self._inheriting.add(name)
            try:
                self._inherited[name] = members.inherited(self, name)
            finally:
                self._inheriting.discard(name)
        return self._inherited[name]

    def value(self, positions: list[int]) -> Target | None:
        """A variable's value, a function's result or what a type is an alias of."""
        for position in positions:
            if position in self.reading.values:
                if position in self._valuing:
                    raise RecursionError("a value needs itself, as in `self.a = self.a()`")
                self._valuing.add(position)
                try:
                    return self.step(self.reading.values[position])
                finally:
                    self._valuing.discard(position)
        return None

    def symbol(self, position: int) -> Target:
        name = self.reading.symbols[position].unique_name
        return Target(Is.SYMBOL, self.language.family, self.path, name)

    def all_steps(self) -> list[Target | None]:
        """The target of every step in one pass, but for results that nothing is built on."""
        targets: list[Target | None] = []
        steps = self.reading.steps
        built_on = {operand for op, operand, _ in steps if _NAME < op < _SYMBOL}
        for op, operand, label in steps:
            try:
                if op == _NAME:
                    targets.append(self.name(operand, label))
                elif op >= _SYMBOL:
                    targets.append(self._start(op, operand, label))
                elif op == _CALL and len(targets) not in built_on:
                    targets.append(None)
                else:
                    before = targets[operand]
                    targets.append(before and self._advance(before, op, label))
            except RecursionError:
                # A name that is defined by itself, or through too many others, means nothing.
                targets.append(None)
        return targets

    def step(self, position: int, is_base: bool = False) -> Target | None:
        steps, chain = self.reading.steps, []
        while _NAME < steps[position][0] < _SYMBOL:
            chain.append(steps[position])
            position = steps[position][1]
        target = self._start(*steps[position], is_base)
        for op, _, label in reversed(chain):
            target = target and self._advance(target, op, label)
        return target

    def base(self, owner: int, step: int) -> Target | None:
        """The target of a step that names a base of the symbol at a position."""
        if self.language.reopens_modules:
            return open_classes.base(self, owner, step)
        return self.step(step, self.language.implicit_receiver)

    def superclass(self, name: str) -> Target | None:
        """The class that the file says a type extends, which is none of its interfaces."""
        steps = self.reading.superclass_steps
        with suppress(RecursionError):
            for position in filter(steps.__contains__, self.reading.named(name)):
                return self.base(position, steps[position])
        return None

    def _start(self, op: int, operand: int, label: str, is_base: bool = False) -> Target | None:
        if op == _NAME:
            return self.name(operand, label, is_base)
        if op == _SYMBOL:
            return self.symbol(operand)
        return self.imported(self.reading.imports[operand])

    def _advance(self, target: Target, op: int, label: str) -> Target | None:
        if op == _MEMBER:
            if self.language.tells_generics_apart and target.kind != _NAMESPACE:
                # Here `Name<T>` may be a method too.
                label = label.removesuffix(f"/{AS_GENERIC}")
            elif self.language.separates_fields:
                label = _as_field(label)
            found = members.member(self.tree, target, label, self)
            if self.language.has_extension_methods and (not found or found.is_outside):
                return extensions.extension_method(self, target, label) or found
            return found
        if op == _CALL:
            return members.result(self.tree, target, self)
        if target.kind == Is.SYMBOL:
            return target.as_kind(Is.INSTANCE if op == Op.INSTANCE else Is.SUPER)
        return target if op == Op.INSTANCE and target.kind in (Is.EXTERNAL, Is.INSTANCE) else None

    def module(self, imported: Import) -> Target | None:
        start = imported.module
        words = self.language.module_names
        if words and imported.alias != start and start not in words:
            if child := self.language.submodule(self.tree, self.language.file(self.path), start):
                return child
            for position in self.outwards(imported.scope):
                if found := self.declared(position, f"{start}/{AS_TYPE}"):
                    return found
        if (imported.scope, start) not in self._modules:
            self._modules[imported.scope, start] = self._locate(imported.scope, start)
        return self._modules[imported.scope, start]

    def _locate(self, scope: int, module: str) -> Target | None:
        if scope == FILE:
            return self.language.locate(self.tree, self.path, "", module)
        symbols = self.reading.symbols
        around = (symbols[position] for position in self.outwards(scope) if position != FILE)
        inner = next((symbol.name for symbol in around if symbol.kind is SymbolKind.MODULE), "")
        return self.language.locate(self.tree, self.path, inner, module)

    def imported(self, imported: Import, suffix: str = "") -> Target | None:
        target = self.module(imported)
        if not (target and imported.name):
            return target
        last = imported.name + (f"/{AS_GENERIC}" if imported.is_generic else suffix)
        while target and "." in last:
            name, _, last = last.partition(".")
            # In Rust a module may export a function under the name of the submodule that holds it.
            child = self.language.module_names and self.language.submodule(self.tree, target, name)
            target = child or members.member(self.tree, target, name)
        return target and members.member(self.tree, target, last)

    def name(self, scope: int, label: str, is_base: bool = False) -> Target | None:
        """What a name means inside the symbol at a position.

        A base's name is not sought in inherited members that may rest on that very base.
        """
        language, symbols = self.language, self.reading.symbols
        if scope < FILE:
            return unnamed.name(self, *self.reading.unnamed[FILE - 1 - scope], label)
        if language.module_names and (word := label.partition("/")[0]) in language.module_names:
            return self._locate(scope, word)
        if label == ROOT_NAMESPACE:
            return (
                language.namespace(self.tree, self.path, "") if language.shares_namespaces else None
            )
        if language.reopens_modules:
            return open_classes.name(self, scope, label)
        maybe: list[str] = []
        for position in (FILE,) if scope == FILE else self.outwards(scope):
            kind = symbols[position].kind if position != FILE else None
            if kind in TYPE_KINDS and language.implicit_receiver:
                found = self._in_type(position, label, is_base)
                if found and found.is_outside:
                    maybe += found.place.split(" ")
                    continue
            elif kind in TYPE_KINDS and kind is not SymbolKind.MODULE:
                is_visible = position == scope and language.runs_class_bodies
                found = self.declared(position, label) if is_visible else None
            else:
                found = (
                    self._at_the_top(label) if position == FILE else self.declared(position, label)
                )
            if found:
                return found
            if self._is_imported(position, label):
                return None
            if position == scope:
                label = label.removesuffix(f"/{AS_SHADOWED}")
        return self.undeclared(scope, label, maybe, is_base)

    def _at_the_top(self, label: str) -> Target | None:
        """Every class of a file asks for the same few."""
        if label not in self._top_names:
            self._top_names[label] = self.declared(FILE, label)
        return self._top_names[label]

    def _in_type(self, position: int, label: str, is_base: bool) -> Target | None:
        owner = self.symbol(position)
        if self.language.separates_fields:
            label = _as_field(label)
        bases = self.inherited(owner.name) if is_base else ()
        if any(b.place == self.path and b.name.startswith(f"{owner.name}.") for b in bases):
            return members.own_member(self, owner.name, label)
        return members.member(self.tree, owner, label, self)

    def declared(self, scope: int, label: str) -> Target | None:
        """What one scope itself defines or imports under a name."""
        name, _, want = label.partition("/")
        reading = self.reading
        qualified = name if scope == FILE else f"{reading.symbols[scope].name}.{name}"
        defined = None
        if want != AS_SHADOWED and qualified in reading.positions:
            defined = choose_as_written(self.language, self.path, reading, qualified, want)
            # A variable beside an import of its name is only the fallback for a failed import.
            if defined and reading.symbols[reading.positions[qualified][0]].kind != "variable":
                return defined
        for imported in reading.bindings.get((scope, name), ()):
            # `from . import name` in a package's own file names a submodule.
            module = self.module(imported) if imported.name == name and scope == FILE else None
            if module and module.place == self.path and module.kind == Is.FILE:
                found = self.language.submodule(self.tree, module, name)
            else:
                found = self.imported(imported, f"/{want}" if want.isdigit() else "")
            if found:
                return found
        return defined

    def stars(self, scope: int) -> list[Target]:
        """The modules whose members a scope imports wholesale."""
        if scope not in self._stars:
            found = map(self.imported, self.reading.bindings.get((scope, STAR), ()))
            self._stars[scope] = [target for target in found if target]
        return self._stars[scope]

    def open_modules(self) -> list[Target]:
        """The namespaces whose members the file's top level sees."""
        return self._modules_around(self.reading.namespace, (FILE,))[1]

    def _modules_around(
        self, namespace: str, scopes: tuple[int, ...]
    ) -> tuple[list[Target], list[Target]]:
        """The namespaces that are open without an import, and all that are searched."""
        if (namespace, scopes) not in self._searched:
            opened = self.language.open_namespaces(self.tree, self.path, namespace)
            starred = [target for position in scopes for target in self.stars(position)]
            everywhere = self._imported_everywhere(STAR)
            self._searched[namespace, scopes] = opened, [*opened, *starred, *everywhere]
        return self._searched[namespace, scopes]

    def _is_imported(self, scope: int, label: str) -> bool:
        return (scope, label.partition("/")[0]) in self.reading.bindings

    def outwards(self, scope: int) -> Iterator[int]:
        while scope != FILE:
            yield scope
            scope = self.reading.symbols[scope].parent
        yield FILE

    def undeclared(
        self, scope: int, label: str, maybe: list[str], is_base: bool = False
    ) -> Target | None:
        """Look in open namespaces and wildcard imports. `maybe` has the outside candidates."""
        if scope not in self._surroundings:
            inner = tuple(position for position in self.outwards(scope) if self.stars(position))
            self._surroundings[scope] = self.reading.namespace_of(scope), inner
        key = (*self._surroundings[scope], label, is_base)
        if key not in self._in_modules:
            self._in_modules[key] = self._search_modules(*key)
        found, prefixes = self._in_modules[key]
        if found:
            return found
        name, _, want = label.partition("/")
        found = members.one_of(self.language, (*maybe, *prefixes), name)
        return replace(found, is_generic=True) if found and want == AS_GENERIC else found

    def _search_modules(
        self, namespace: str, scopes: tuple[int, ...], label: str, is_base: bool
    ) -> _Search:
        tree, language = self.tree, self.language
        name, _, want = label.partition("/")
        opened, modules = self._modules_around(namespace, scopes)
        if language.has_global_imports and (found := next(self._imported_everywhere(name), None)):
            return found, []
        is_open = language.shares_namespaces and language.has_open_namespaces
        holders = holders_of(tree, language.family, name) if is_open else None
        in_namespace = language.may_come_from_namespace(name, want.isdigit())
        prefixes: list[str] = []
        for module in modules:
            if holders is not None and module.kind == _NAMESPACE and module.name not in holders:
                if in_namespace:
                    prefixes.append(module.name)
                continue
            if is_base and module.kind == Is.SYMBOL:
                found = members.defined(tree, module.place, module.name, label)
            else:
                found = members.member(tree, module, label)
            if not found or (found.kind == _NAMESPACE and module not in opened):
                continue
            if found.kind not in OUTSIDE:
                return found, []
            if in_namespace or module.kind not in _MODULES:
                for path in found.import_paths:
                    if not path.endswith(name):
                        return found, []
                    prefixes.append(path.removesuffix(name).removesuffix("."))
        return language.unbound(tree, self.path, name), prefixes

    def _imported_everywhere(self, alias: str) -> Iterator[Target]:
        if self._global is None:
            component = self.tree.component_of(self.path)
            self._global = imported_everywhere(self.tree, self.language.family, component)
        return filter(None, (self.imported(each) for each in self._global if each.alias == alias))
