"""The overloads that a repository's types inherit from its other types."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from graphcore.code.model import FILE, INHERITS, FileCode, Symbol, plain_name
from graphcore.code.overloads import Method, beyond, inherited_overloads

# A file's path and a name in it.
Named = tuple[str, str]


class Overloads:
    """A scan ties a call to the first type that has a method for it. A base may have others."""

    def __init__(self, files: Mapping[str, FileCode]) -> None:
        self._files = files
        self._methods: dict[Named, dict[str, list[Symbol]]] = defaultdict(dict)
        self._bases: dict[Named, list[Named]] = defaultdict(list)
        self._heirs: dict[Named, list[Named]] = defaultdict(list)
        self._inherited: dict[Named, list[tuple[str, Symbol]]] = {}
        for path, file in files.items():
            self._add(path, file)

    def _add(self, path: str, file: FileCode) -> None:
        for symbol in file.symbols:
            if symbol.arity:
                owner, _, name = symbol.name.rpartition(".")
                self._methods[path, owner].setdefault(name, []).append(symbol)
        for edge in (each for each in file.edges if each.kind in INHERITS and each.path):
            for position in {position for position, _ in edge.sites()} - {FILE}:
                heir, base = (path, file.symbols[position].name), (edge.path, edge.name)
                self._bases[heir].append(base)
                self._heirs[base].append(heir)

    def inherited(self, path: str, name: str) -> list[tuple[str, Symbol]]:
        """What the type of a method inherits under its name, each with its file."""
        method = (path, plain_name(name))
        if method not in self._inherited:
            owner, _, short = method[1].rpartition(".")
            types = ((path, owner), *beyond((path, owner), self._bases))
            levels = (self._level(each, short) for each in types)
            is_csharp = path in self._files and self._files[path].language == "csharp"
            self._inherited[method] = list(inherited_overloads(levels, is_csharp))
        return self._inherited[method]

    def fronts(self, path: str, name: str) -> Iterator[Named]:
        """The methods of subtypes that a call of this one may have been tied to."""
        owner, _, short = plain_name(name).rpartition(".")
        for heir in beyond((path, owner), self._heirs):
            if own := self._named(heir, short):
                others = self.inherited(heir[0], own[0].name)
                if any((at, each.unique_name) == (path, name) for at, each in others):
                    yield from ((heir[0], symbol.unique_name) for symbol in own)

    def _named(self, owner: Named, name: str) -> list[Symbol]:
        return self._methods.get(owner, {}).get(name, [])

    def _level(self, base: Named, name: str) -> tuple[str, list[Method[tuple[str, Symbol]]]]:
        methods = self._named(base, name)
        if not methods or methods[0].parent == FILE:
            return "", []
        header = self._files[base[0]].symbols[methods[0].parent].signature
        return header, [Method((base[0], s), s.unique_name, s.signature) for s in methods]
