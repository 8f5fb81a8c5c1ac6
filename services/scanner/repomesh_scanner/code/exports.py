"""What a source file offers to other packages: one key for each way of importing a name."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace

from graphcore.code.model import FILE, SymbolKind, plain_name
from graphcore.facts import Detail, Provide
from graphcore.facts.symbols import Exported
from graphcore.identity.keys import package_key
from graphcore.identity.symbols import dotted, on_any_receiver, symbol_key
from graphcore.vocabulary import Via
from repomesh_scanner.code.interfaces import abstract_members
from repomesh_scanner.code.languages import language_of, reading_of
from repomesh_scanner.code.model import RECEIVER_MARK, STAR, Is, Target
from repomesh_scanner.code.resolving import extensions, members
from repomesh_scanner.code.resolving.choice import needs_type_arguments
from repomesh_scanner.code.resolving.names import FileNames
from repomesh_scanner.linking.tree import Tree, query
from repomesh_scanner.readers.packages.lookup import package_of


@query
def module_paths(tree: Tree, path: str, namespace: str) -> list[str]:
    return language_of(path).module_paths(tree, path, namespace)


def provides(names: FileNames) -> tuple[Provide, ...]:
    if not module_paths(names.tree, names.path, names.reading.namespace):
        return ()
    exports = _Exports(names)
    return (
        *exports.module(),
        *exports.symbols(),
        *exports.passed_on(),
        *exports.added_to_root(),
        *exports.extension_methods(),
    )


@query
def _import_paths(tree: Tree, path: str, name: str) -> tuple[str, ...]:
    """The usual import path of a symbol, or with no name of a file, if it has one."""
    reading = reading_of(tree, path)
    namespace = reading.namespace_of(reading.positions.get(name, [FILE])[0])
    return tuple(dotted(module, name) for module in module_paths(tree, path, namespace)[:1])


@query
def _package_key(tree: Tree, path: str) -> str | None:
    ecosystem = language_of(path).ecosystem
    package = package_of(tree, ecosystem, path)
    return package_key(ecosystem, package.name) if package and package.name else None


class _Exports:
    def __init__(self, names: FileNames) -> None:
        self._names, self._tree, self._path = names, names.tree, names.path
        self._language, self._reading = names.language, names.reading
        self._package = _package_key(self._tree, self._path)
        self._modules = module_paths(self._tree, self._path, self._reading.namespace)

    def module(self) -> Iterator[Provide]:
        usual, *others = self._modules
        if self._language.shares_namespaces:
            # A namespace that any package may add to stands for none of them.
            own = (module for module in self._modules if module.endswith("#"))
            yield from (self._provide(m, 1, Exported(self._package, is_module=True)) for m in own)
            return
        traits = Exported(self._package, inherits=self._inherits(""), is_module=True)
        yield self._provide(usual, 1, traits)
        for other in others:
            yield self._provide(other, 1, Exported(self._package, (usual,), is_module=True))

    def symbols(self) -> Iterator[Provide]:
        plain = Exported(self._package)
        reading = self._reading
        owners: dict[int, str] = {}
        abstract = abstract_members(reading)
        generic = reading.generic_types if self._language.tells_generics_apart else ()
        for position, symbol in enumerate(reading.symbols):
            if not symbol.exported:
                continue
            short_name = symbol.name.rpartition(".")[2]
            if symbol.kind is SymbolKind.EXTENSION:
                # Its members are imported through the type, wherever that is defined.
                found = dict(members.extended_types(self._tree, self._path, short_name))
                if (extended := found.get(symbol.name)) and not extended.is_outside:
                    owners[position] = next(iter(self._paths_of([extended])), "")
                continue
            if (
                symbol.parent != FILE
                and reading.symbols[symbol.parent].kind is SymbolKind.EXTENSION
            ):
                if not owners.get(symbol.parent):
                    continue
                import_path = dotted(owners[symbol.parent], short_name)
            else:
                namespace = reading.namespace_of(position)
                module = self._modules[0] if namespace == reading.namespace else namespace
                import_path = dotted(module, symbol.name)
            has_more = position in reading.values or symbol.kind not in ("function", "variable")
            inherits = self._inherits(symbol.unique_name) if has_more else ()
            if symbol.kind is SymbolKind.MODULE and not self._is_home_of(position):
                continue
            traits = Exported(self._package, inherits=inherits) if inherits else plain
            if (
                self._language.lists_exports
                and symbol.name.partition(".")[0] not in reading.exports
            ):
                traits = Exported(self._package, inherits=inherits, is_renamed=True)
            if position in generic:
                needs_arguments = needs_type_arguments(self._language, reading, symbol.name)
                traits = replace(traits, is_generic=True, needs_arguments=needs_arguments)
            detail = Detail(signature=symbol.signature, abstract=abstract.get(position, ()))
            yield self._provide(import_path, symbol.line, traits, symbol.unique_name, detail)

    def passed_on(self) -> Iterator[Provide]:
        """Names that the file exports and that are defined elsewhere, or under another name."""
        lines = {(FILE, name): 1 for name in self._reading.exports}
        for imported in self._reading.imports:
            name = imported.export or imported.alias
            is_listed = imported.scope == FILE and (
                (FILE, name) in lines or self._language.passes_on(self._tree, self._path, imported)
            )
            if name not in ("", STAR) and (imported.export or is_listed):
                lines[imported.scope, name] = imported.line
        own = self._language.file(self._path)
        for (scope, name), line in lines.items():
            module = own if scope == FILE else self._names.symbol(scope)
            try:
                target = members.member(self._tree, module, name, self._names)
            except RecursionError:
                continue
            import_path = dotted(dotted(self._modules[0], module.name), name)
            same_as = self._paths_of([target] if target and target != own else [])
            if same_as and same_as != (import_path,):
                yield self._provide(import_path, line, Exported(self._package, same_as))

    def added_to_root(self) -> Iterator[Provide]:
        """Symbols that are imported from the package's root, unless it has another of the name."""
        tree, language = self._tree, self._language
        for name, symbol in self._reading.decorated_with(language.root_decorator).items():
            root = language.file(language.root_of(tree, self._path))
            own = Target(Is.SYMBOL, language.family, self._path, symbol.unique_name)
            with suppress(RecursionError):
                if members.member(tree, root, name) != own:
                    continue
                same_as = self._paths_of([own])
                for import_path in _import_paths(tree, root.place, name):
                    if same_as != (import_path,):
                        traits = Exported(self._package, same_as)
                        yield self._provide(import_path, symbol.line, traits)

    def extension_methods(self) -> Iterator[Provide]:
        """Callers reach one as a member of the type that it extends."""
        symbols = self._reading.symbols if self._language.has_extension_methods else ()
        for symbol in symbols:
            if not symbol.exported or RECEIVER_MARK not in symbol.overload:
                continue
            name, extended = (
                symbol.name.rpartition(".")[2],
                extensions.receiver_of(self._names, symbol),
            )
            same_as = _import_paths(self._tree, self._path, symbol.name)
            types = self._paths_of([extended] if extended else [])
            for import_path in (*(dotted(each, name) for each in types), on_any_receiver(name)):
                yield self._provide(import_path, symbol.line, Exported(self._package, same_as))

    def _is_home_of(self, module: int) -> bool:
        held = self._reading.members.get(module, ())
        has_methods = any(symbol.kind is SymbolKind.FUNCTION for symbol in held)
        name = self._reading.symbols[module].name
        return self._language.is_home_of(self._tree, self._path, name, has_methods)

    def _inherits(self, name: str) -> tuple[str, ...]:
        try:
            return self._paths_of(self._names.inherited(name))
        except RecursionError:
            return ()

    def _paths_of(self, targets: Iterable[Target]) -> tuple[str, ...]:
        paths: list[str] = []
        for target in targets:
            if target.is_outside:
                paths += [p for p in target.import_paths if not self._language.is_standard(p)]
            elif target.kind != Is.NAMESPACE:
                paths += _import_paths(self._tree, target.place, plain_name(target.name))
        return tuple(dict.fromkeys(paths))

    def _provide(
        self,
        import_path: str,
        line: int,
        traits: Exported,
        symbol: str | None = None,
        detail: Detail | None = None,
    ) -> Provide:
        key = symbol_key(self._language.ecosystem, import_path)
        return Provide(Via.SYMBOL, key, line, symbol=symbol, traits=traits, detail=detail)
