"""The files that a program loads, and the symbols among them that it may run."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from msgspec import Struct

from graphcore.code.model import FILE, SITE, plain_name
from graphcore.vocabulary import Role
from repomesh_scanner.code.languages import is_source, reading_of
from repomesh_scanner.code.model import Is, Op
from repomesh_scanner.code.resolving.names import FileNames
from repomesh_scanner.linking.tree import Tree, folder_of, kept_query
from repomesh_scanner.roles import role_of

# A path and a name in that file. The name is empty for the code outside all its symbols.
Symbol = tuple[str, str]
_OWN, _MEMBER = (Is.FILE, Is.SYMBOL, Is.INSTANCE), int(Op.MEMBER)


class _References(Struct, array_like=True):
    """Those of one file. It holds no line, so that few edits change it."""

    files: list[str] = []
    # By each of its symbols: what that refers to, and the members that it names on any receiver.
    symbols: dict[str, list[Symbol]] = {}
    members: dict[str, list[str]] = {}


class Reach:
    def __init__(self, tree: Tree, package: str, starts: Iterable[str]) -> None:
        self._tree, self._starts = tree, list(starts)
        self.files = set(self._starts)
        pending = list(self._starts)
        while pending:
            new = set(files_loaded_by(tree, pending.pop())) - self.files
            pending += (path for path in new if tree.component_of(path) == package)
            self.files |= new

    @cached_property
    def symbols(self) -> set[Symbol]:
        """A method counts once its type does and its name is used, as through an interface."""
        known = {path: _references(self._tree, path) for path in self.files}
        reached: set[Symbol] = set()
        named: set[str] = set()
        new = {(path, name) for path in self._starts for name in known[path].symbols}
        methods = [
            (path, *name.rpartition(".")[::2]) for path in known for name in known[path].symbols
        ]
        while new:
            reached |= new
            for path, name in new:
                named.update(known[path].members.get(name, ()))
            new = {each for path, name in new for each in known[path].symbols.get(name, ())}
            if not (new := {each for each in new if each[0] in known} - reached):
                types = {(folder_of(path), name) for path, name in reached}
                new = {
                    (path, f"{owner}.{method}")
                    for path, owner, method in methods
                    if owner and method in named and (folder_of(path), owner) in types
                } - reached
        return reached


def files_loaded_by(tree: Tree, path: str) -> list[str]:
    return _references(tree, path).files


@kept_query(_References)
def _references(tree: Tree, path: str) -> _References:
    names = FileNames(tree, path)
    reading, targets = reading_of(tree, path), names.all_steps()
    own = {FILE: "", **{at: plain_name(each.name) for at, each in enumerate(reading.symbols)}}
    symbols: dict[str, set[Symbol]] = {name: set() for name in own.values()}
    members: dict[str, set[str]] = {}
    for mention in reading.mentions:
        target, (op, _, label) = targets[mention.step], reading.steps[mention.step]
        is_own = target and target.kind in _OWN
        if not is_own and op != _MEMBER:
            continue
        for owner in {own[at] for at, _ in SITE.iter_unpack(mention.packed_sites)}:
            if op == _MEMBER:
                members.setdefault(owner, set()).add(label.partition("/")[0])
            if target and is_own:
                symbols[owner].add((target.place, plain_name(target.name)))
    files = {place for found in symbols.values() for place, _ in found} | _imported(names)
    return _References(
        sorted(p for p in files if is_source(p) and role_of(p) is Role.PRODUCTION),
        {name: sorted(found) for name, found in symbols.items()},
        {name: sorted(found) for name, found in members.items()},
    )


def _imported(names: FileNames) -> set[str]:
    """Go loads whole folders."""
    is_go = names.language.family == "go"
    found = set(names.tree.files_in(folder_of(names.path)) if is_go else ())
    for imported in names.reading.imports:
        with suppress(RecursionError):
            for target in filter(None, (names.module(imported), names.imported(imported))):
                if target.kind in (Is.FILE, Is.SYMBOL):
                    found.add(target.place)
                elif is_go and target.kind == Is.NAMESPACE:
                    found.update(names.tree.files_in(target.name.removesuffix("#")))
    return found
