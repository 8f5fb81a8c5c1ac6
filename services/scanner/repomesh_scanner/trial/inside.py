"""How a change bears on the code of the repository's other components.

The scanner links these itself, so they are in no fact that the resolver could answer again.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from uuid import UUID

from graphcore.code.model import FILE, EdgeKind, Symbol, SymbolKind, plain_name
from graphcore.code.overloads import Method, inherited_overloads
from graphcore.facts import Detail, Provide, Use
from graphcore.facts.symbols import Call, Exported
from graphcore.identity.symbols import constructor_keys, dotted, spoken, symbol_key
from graphcore.trials import Provided, Reach, Shift
from graphcore.vocabulary import Via
from repomesh_scanner.code.exports import module_paths
from repomesh_scanner.code.languages import is_source, language_of, reading_of
from repomesh_scanner.code.model import NO_CALL, Is, Op, Reading, Target
from repomesh_scanner.code.reading.arguments import call_of
from repomesh_scanner.code.resolving import members
from repomesh_scanner.code.resolving.names import FileNames
from repomesh_scanner.linking import tree as inputs
from repomesh_scanner.linking.memo import Memo
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.roles import role_of
from repomesh_scanner.scan.files import ScanFiles
from repomesh_scanner.scan.state import ScanState

# A name's target in each state, the symbol and line at which it stands, and the call if it is one.
_Site = tuple[Target | None, Target | None, int, int, tuple[Call, ...]]


def shifts_inside(
    repo_id: UUID, old: ScanFiles, new: ScanFiles, base: ScanState, changed: Sequence[str]
) -> tuple[Shift, ...]:
    was, now = Tree(old), Tree(new)
    narrowed = [
        path
        for path in filter(is_source, changed)
        if not _surface(reading_of(was, path)) <= _surface(reading_of(now, path))
        or path not in new
        or _gains_constructor(path, reading_of(was, path), reading_of(now, path))
    ]
    homes = {was.component_of(path) for path in narrowed}
    others = {p for p in new.listed if narrowed and is_source(p) and {now.component_of(p)} != homes}
    if not others:
        return ()
    memo = Memo(base.memo)
    readers = {node[-1] for node in memo.readers_of({(inputs.FILE, path) for path in narrowed})}
    return tuple(
        shift
        for path in sorted(others & {*readers, *changed})
        for shift in _shifts_of(repo_id, was, now, path)
    )


def _surface(reading: Reading) -> set[object]:
    """All that another file's names can depend on."""
    symbols = {(symbol.name, symbol.signature, symbol.exported) for symbol in reading.symbols}
    imports = {(each.module, each.name, each.alias, each.export) for each in reading.imports}
    return {*symbols, *imports, *reading.exports, reading.namespace}


def _gains_constructor(path: str, was: Reading, now: Reading) -> bool:
    added = now.positions.keys() - was.positions.keys()
    return any(name in _constructors(path, name.rpartition(".")[0]) for name in added)


def _constructors(path: str, name: str) -> list[str]:
    prefix = symbol_key(language_of(path).ecosystem, "")
    return [key.removeprefix(prefix) for key in constructor_keys(prefix + name)] if name else []


def _shifts_of(repo_id: UUID, was: Tree, now: Tree, path: str) -> Iterator[Shift]:
    reading, component = reading_of(now, path), now.component_of(path)
    for old, new, owner, line, calls in _sites(was, now, path, reading):
        before = _reach(repo_id, was, old)
        if before is None or before.component == component:
            continue
        # What now comes from outside the repository is for the resolver to find.
        if new and new.is_outside and not _is_own(now, before, new):
            continue
        after = _reach(repo_id, now, new)
        if (after or not new or new.is_outside) and _signatures(before) != _signatures(after):
            symbol = None if owner == FILE else reading.symbols[owner].unique_name
            place = (line, component, symbol)
            use = Use(
                Via.SYMBOL, before.key, *place, role=role_of(path), detail=Detail(calls=calls)
            )
            causes = () if after else before.provides
            yield Shift(repo_id, path, use, (before,), (after,) if after else (), causes=causes)


def _is_own(tree: Tree, before: Reach, target: Target) -> bool:
    """Whether a name that is no longer found is still written as the one that was."""
    written = {spoken(symbol_key(target.language, path)) for path in target.import_paths}
    name = spoken(before.key).rpartition(".")[2]
    path = before.provides[0].path
    is_passed_on = (FILE, name) in reading_of(tree, path).bindings
    return not is_passed_on and any(each.endswith(name) for each in written)


def _sites(was: Tree, now: Tree, path: str, reading: Reading) -> Iterator[_Site]:
    """The file as it is at the head, read against the rest of each state."""
    names = FileNames(was, path, reading), FileNames(now, path, reading)
    for imported in reading.imports:
        with suppress(RecursionError):
            old, new = (each.imported(imported) for each in names)
            yield old, new, imported.scope, imported.line, ()
    steps = [each.all_steps() for each in names]
    for mention in reading.mentions:
        op, operand, _ = reading.steps[mention.step]
        old, new = (targets[mention.step] for targets in steps)
        # A member of something that is lost or no longer known is not itself removed.
        if op == Op.MEMBER and not new and not steps[1][operand]:
            continue
        if mention.kind is EdgeKind.CALLS and old and new and Is.FILE == old.kind == new.kind:
            old, new = members.callee(was, old), members.callee(now, new)
        for owner, line, shape in mention.sites():
            yield old, new, owner, line, () if shape == NO_CALL else (call_of(shape, line),)


def _reach(repo_id: UUID, tree: Tree, target: Target | None) -> Reach | None:
    if target is None or target.kind not in (Is.SYMBOL, Is.FILE):
        return None
    path, name = target.place, plain_name(target.name)
    reading, component = reading_of(tree, path), tree.component_of(path)
    module = next(iter(module_paths(tree, path, reading.namespace)), "")
    key = symbol_key(language_of(path).ecosystem, dotted(module, name) or path)

    def provided(*names: str) -> tuple[Provided, ...]:
        symbols = (reading.symbols[p] for each in names for p in reading.positions.get(each, ()))
        return tuple(Provided(repo_id, path, _provide(key, component, s)) for s in symbols)

    whole = Provide(Via.SYMBOL, key, 1, component, traits=Exported(is_module=True))
    provides = provided(name) if name else (Provided(repo_id, path, whole),)
    if not provides:
        return None
    companions = provided(*_constructors(path, name)) or tuple(
        Provided(repo_id, at, _provide(key, tree.component_of(at), symbol))
        for at, symbol in _inherited_overloads(tree, target)
    )
    return Reach(repo_id, component, key, provides=provides, companions=companions)


def _inherited_overloads(tree: Tree, method: Target) -> list[tuple[str, Symbol]]:
    owner, _, name = plain_name(method.name).rpartition(".")
    if not (owner and method.name.endswith(")") and language_of(method.place).overloads):
        return []

    def level(holder: Target) -> tuple[str, list[Method[tuple[str, Symbol]]]]:
        reading = reading_of(tree, holder.place)
        header = " ".join(reading.symbols[p].signature for p in reading.named(holder.name))
        named = (reading.symbols[p] for p in reading.positions.get(f"{holder.name}.{name}", ()))
        return header, [
            Method((holder.place, s), s.unique_name, s.signature) for s in named if s.arity
        ]

    try:
        types = members.lineage(tree, method.language, method.place, owner)
    except RecursionError:
        return []
    levels = (level(each) for each in types if each.kind == Is.SYMBOL)
    return list(inherited_overloads(levels, method.language == "csharp"))


def _provide(key: str, component: str, symbol: Symbol) -> Provide:
    traits = Exported(is_module=symbol.kind is SymbolKind.MODULE)
    detail = Detail(signature=symbol.signature)
    place = (symbol.line, component, symbol.unique_name)
    return Provide(Via.SYMBOL, key, *place, traits=traits, detail=detail)


def _signatures(reach: Reach | None) -> set[Detail | None] | None:
    return {each.fact.detail for each in (*reach.provides, *reach.companions)} if reach else None
