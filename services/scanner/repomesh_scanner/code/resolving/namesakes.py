"""In C#, `Color.Red` means the type even beside a property `Color Color`, as `Red` is static."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from msgspec.structs import replace

from graphcore.code.model import FILE, SITE, SymbolKind
from repomesh_scanner.code.languages import reading_of
from repomesh_scanner.code.model import RECEIVER_MARK, TYPE_KINDS, Is, Mention, Op, Target
from repomesh_scanner.code.resolving import members
from repomesh_scanner.code.resolving.names import FileNames
from repomesh_scanner.linking.tree import Tree, query


def told_apart(
    names: FileNames, targets: Sequence[Target | None]
) -> Iterator[tuple[Mention, Target | None]]:
    """Each mention with its target. One that means a member here and its type there is split."""
    for mention in names.reading.mentions:
        target = targets[mention.step]
        op, _, label = names.reading.steps[mention.step]
        is_member = target and target.kind == Is.SYMBOL and target.name.endswith(f".{label}")
        namesake = None
        if mention.kind is None and op == Op.NAME and target and is_member:
            with suppress(RecursionError):
                namesake = _type_of_its_name(names.tree, target.place, target.name)
        if namesake:
            yield from _split(names, targets, mention, namesake)
        else:
            yield mention, target


def _split(
    names: FileNames, targets: Sequence[Target | None], mention: Mention, namesake: Target
) -> Iterator[tuple[Mention, Target | None]]:
    static: set[tuple[int, int]] = set()
    other: set[tuple[int, int]] = set()
    for each in names.reading.mentions:
        if names.reading.steps[each.step][:2] == (Op.MEMBER, mention.step):
            found = targets[each.step]
            is_known = found and found.kind == Is.SYMBOL
            is_static = found and is_known and _is_static(names.tree, found.place, found.name)
            (static if is_static else other).update(SITE.iter_unpack(each.packed_sites))
    sites = list(SITE.iter_unpack(mention.packed_sites))
    for target, kept in (
        (targets[mention.step], [site for site in sites if site in other or site not in static]),
        (namesake, [site for site in sites if site in static]),
    ):
        if kept:
            yield replace(mention, packed_sites=b"".join(SITE.pack(*each) for each in kept)), target


@query
def _type_of_its_name(tree: Tree, path: str, name: str) -> Target | None:
    """The type of a field or property, if it is in the repository and has the same name."""
    names = members.names_of(tree, path)
    kinds = {names.reading.symbols[position].kind for position in names.reading.named(name)}
    types = names.inherited(name) if kinds == {SymbolKind.VARIABLE} else ()
    short_name = name.rpartition(".")[2]
    own = (each for each in types if each.kind == Is.SYMBOL)
    return next((each for each in own if each.name.rpartition(".")[2] == short_name), None)


@query
def _is_static(tree: Tree, path: str, name: str) -> bool:
    """An extension method is static too, but is called on a value."""
    reading = reading_of(tree, path)
    return all(
        symbol.kind in TYPE_KINDS
        or (symbol.parent != FILE and reading.symbols[symbol.parent].kind is SymbolKind.ENUM)
        or (
            not {"static", "const"}.isdisjoint(symbol.signature.split())
            and RECEIVER_MARK not in symbol.overload
        )
        for symbol in (reading.symbols[position] for position in reading.named(name))
    )
