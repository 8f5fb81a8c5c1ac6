"""State a source file's resolved names as edges, and those that leave the repository as uses."""

from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from graphcore.code.model import FILE, INHERITS, SITE, Edge, EdgeKind, FileCode, Resolver
from graphcore.facts import Blind, Detail, Use
from graphcore.facts.symbols import Call, Implementer, Imported
from graphcore.identity.symbols import anywhere_in, dotted, symbol_key
from graphcore.vocabulary import Role, Via
from repomesh_scanner.code.exports import module_paths, provides
from repomesh_scanner.code.interfaces import implementer
from repomesh_scanner.code.language import Language
from repomesh_scanner.code.model import NO_CALL, OUTSIDE, Import, Is, Mention, Op, Reading, Target
from repomesh_scanner.code.reading.arguments import call_of
from repomesh_scanner.code.resolving import members, namesakes
from repomesh_scanner.code.resolving.names import FileNames
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import Linked
from repomesh_scanner.roles import role_of

# Looking a member up on its enum costs as much as the rest of an edge.
_MEMBER, _GIVE_VALUES = int(Op.MEMBER), {Op.CALL, Op.INSTANCE, Op.SUPER}
_CALLS, _REFERENCES = EdgeKind.CALLS, EdgeKind.REFERENCES
_SCOPE, _IMPORT, _RECEIVER = Resolver.SCOPE, Resolver.IMPORT, Resolver.RECEIVER
_FILE, _PACKAGE, _NAMESPACE, _SUPER = Is.FILE, Is.PACKAGE, Is.NAMESPACE, Is.SUPER


def link(tree: Tree, path: str, reading: Reading) -> Linked:
    if reading.skipped and not reading.line_count:
        return Linked(blind=(Blind(reading.skipped, skipped=True),))
    blind: tuple[Blind, ...] = (Blind(reading.skipped),) if reading.skipped else ()
    if reading.lost_at and not blind and role_of(path) is Role.PRODUCTION:
        blind = (Blind("the parser lost its way here, so code may be left out", reading.lost_at),)
    names = FileNames(tree, path, reading)
    edges = _Edges(names)
    for imported in reading.imports:
        edges.add_import(imported)
    unresolved_calls = reading.unresolved_calls + edges.add_mentions()
    edges.add_parts()
    code = FileCode(
        language=names.language.name,
        role=role_of(path),
        module=next(iter(module_paths(tree, path, reading.namespace)), ""),
        line_count=reading.line_count,
        symbols=reading.symbols,
        edges=list(edges.edges.values()),
        unresolved_calls=unresolved_calls,
    )
    provided = provides(names) if role_of(path) is Role.PRODUCTION else ()
    return Linked(provided, edges.detailed_uses(), blind, code)


class _Edges:
    def __init__(self, names: FileNames) -> None:
        self._names = names
        self.edges: dict[tuple[EdgeKind, Resolver, str, str, int | None], Edge] = {}
        # One use for each key and enclosing symbol. The edges hold every line.
        self.uses: dict[tuple[str, int], Use] = {}
        self._calls: dict[tuple[str, int], list[Call]] = {}
        self._implementers: dict[tuple[str, int], Implementer] = {}

    def add_import(self, imported: Import) -> None:
        try:
            target = self._names.imported(imported) or self._names.module(imported)
        except RecursionError:
            return
        if target:
            kind = EdgeKind.EXPORTS if imported.export else EdgeKind.IMPORTS
            self._add(kind, Resolver.IMPORT, target, SITE.pack(imported.scope, imported.line))

    def add_mentions(self) -> int:
        """Add the edges of all names and calls, and return the number of calls left unresolved."""
        names, steps, unresolved = self._names, self._names.reading.steps, 0
        targets, has_overloads = names.all_steps(), names.language.overloads
        through_value: list[bool] = []
        for op, operand, _ in steps:
            through_value.append(through_value[operand] if op == _MEMBER else op in _GIVE_VALUES)
        mentions = names.reading.mentions
        found: Iterable[tuple[Mention, Target | None]] = (
            namesakes.told_apart(names, targets)
            if names.language.has_namesakes
            else zip(mentions, [targets[each.step] for each in mentions], strict=True)
        )
        for mention, target in found:
            kind = mention.kind
            if target and target.kind == _SUPER:
                target = names.superclass(target.name)
            if target is None:
                unresolved += len(mention.packed_sites) // SITE.size if kind is _CALLS else 0
                continue
            if kind is None and target.kind in (_FILE, _PACKAGE):
                continue
            if kind is _CALLS and target.kind == _FILE:
                target = members.callee(names.tree, target)
            if through_value[mention.step]:
                resolver = _RECEIVER
            else:
                resolver = _SCOPE if target.place == names.path else _IMPORT
            label = steps[mention.step][2] if has_overloads else ""
            self._add(kind or _REFERENCES, resolver, target, mention.packed_sites, label)
            if mention.shapes and target.kind in OUTSIDE:
                self._add_calls(target, mention)
            if kind in INHERITS and target.kind in OUTSIDE and names.language.names_interfaces:
                self._add_implementers(target, mention)
        return unresolved

    def _add_calls(self, target: Target, mention: Mention) -> None:
        key, within = _key_of(self._names.language, target.place, target.name, target.is_generic)
        for owner, line, shape in mention.sites() if within is not None else ():
            if shape != NO_CALL:
                self._calls.setdefault((key, owner), []).append(call_of(shape, line))

    def _add_implementers(self, target: Target, mention: Mention) -> None:
        key, within = _key_of(self._names.language, target.place, target.name, target.is_generic)
        for owner, _, _ in mention.sites() if within is not None else ():
            if found := implementer(self._names.reading, owner, mention):
                self._implementers[key, owner] = found

    def detailed_uses(self) -> tuple[Use, ...]:
        uses = dict(self.uses)
        for key in uses.keys() & {*self._calls, *self._implementers}:
            calls = tuple(self._calls.get(key, ()))
            detail = Detail(calls=calls, implementer=self._implementers.get(key))
            uses[key] = replace(uses[key], detail=detail)
        return tuple(uses.values())

    def add_parts(self) -> None:
        """Tie what this file adds to a type in another file to that type."""
        names, language = self._names, self._names.language
        if not (language.shares_namespaces or language.extends_types):
            return
        for position, symbol in enumerate(names.reading.symbols):
            with suppress(RecursionError):
                whole = members.whole_of(names, position)
                if whole and not whole.is_outside and whole.place != names.path:
                    self._add(
                        EdgeKind.MEMBER_OF, Resolver.IMPORT, whole, SITE.pack(position, symbol.line)
                    )

    def _add(
        self, kind: EdgeKind, resolver: Resolver, target: Target, sites: bytes, label: str = ""
    ) -> None:
        if target.kind == _NAMESPACE:
            return
        path, name, arguments = target.place, target.name, None
        if target.kind in OUTSIDE:
            path, name = "", self._use(kind, target, sites)
        if label and (count := label.partition("/")[2]).isdigit():
            arguments = int(count)
        if edge := self.edges.get((kind, resolver, path, name, arguments)):
            edge.packed_sites += sites
        else:
            self.edges[kind, resolver, path, name, arguments] = Edge(
                kind, resolver, path, name, sites, arguments
            )

    def _use(self, kind: EdgeKind, target: Target, sites: bytes) -> str:
        """Record the uses of something outside, unless it is built in, and return its key."""
        language, symbols = self._names.language, self._names.reading.symbols
        key, within = _key_of(language, target.place, target.name, target.is_generic)
        if within is not None:
            is_import = kind in (EdgeKind.IMPORTS, EdgeKind.EXPORTS)
            traits = Imported(within, is_import, target.is_generic)
            for owner, line in SITE.iter_unpack(sites):
                if (key, owner) not in self.uses or line < self.uses[key, owner].line:
                    symbol = None if owner == FILE else symbols[owner].unique_name
                    self.uses[key, owner] = Use(Via.SYMBOL, key, line, symbol=symbol, traits=traits)
        return key


@lru_cache(maxsize=8192)
def _key_of(
    language: Language, place: str, name: str, is_generic: bool
) -> tuple[str, tuple[str, ...] | None]:
    """An outside target's key, and its candidate namespaces: None if all are standard."""
    if " " not in place:
        path = dotted(place, name)
        return symbol_key(language.ecosystem, path), None if language.is_standard(path) else ()
    mark, within, short = _candidates(language, place)
    if is_generic:
        # One file may use both `Name` and `Name<T>`, and each needs a key of its own.
        mark = anywhere_in((mark,))
    if standard := [each for each in short if language.is_standard(dotted(each, name))]:
        within = tuple(each for each in within if each not in standard)
    return symbol_key(language.ecosystem, dotted(mark, name)), within or None


@lru_cache(maxsize=1024)
def _candidates(language: Language, place: str) -> tuple[str, tuple[str, ...], list[str]]:
    """The mark of several prefixes, those that may be another party's, and the one-word ones.

    Only after one word can a name change whether a path is standard.
    """
    prefixes = place.split(" ")
    short = [each for each in prefixes if "." not in each]
    within = tuple(each for each in prefixes if each in short or not language.is_standard(each))
    return anywhere_in(prefixes), within, short
