"""Names in a language whose classes and modules any file may reopen, as Ruby's are."""

from typing import TYPE_CHECKING

from graphcore.code.model import FILE, SymbolKind
from graphcore.identity.symbols import dotted
from repomesh_scanner.code.model import ROOT_NAMESPACE, TYPE_KINDS, Is, Op, Target
from repomesh_scanner.code.resolving import members

if TYPE_CHECKING:
    from repomesh_scanner.code.resolving.names import FileNames


def name(names: "FileNames", scope: int, label: str, sees_bases: bool = True) -> Target | None:
    """A constant is sought in each body around it, and then in what the innermost inherits.

    A method is sought in the innermost and its bases alone.
    """
    symbols = names.reading.symbols
    bodies = [p for p in names.outwards(scope) if p != FILE and symbols[p].kind in TYPE_KINDS]
    maybe: list[str] = []
    for position in bodies if label[:1].isupper() else bodies[:1]:
        if found := members.own_member(names, symbols[position].name, label):
            return found
        if symbols[position].kind is SymbolKind.MODULE:
            maybe.append(symbols[position].name)
    if bodies and sees_bases:
        found = members.member(names.tree, names.symbol(bodies[0]), label, names)
        if found and not found.is_outside:
            return found
        maybe += found.place.split(" ") if found else ()
    return names.declared(FILE, label) or names.undeclared(scope, label, maybe)


def base(names: "FileNames", owner: int, step: int) -> Target | None:
    """A mixin is named inside its owner, so it must be found without asking what that inherits."""
    (op, operand, label), labels = names.reading.steps[step], []
    while op == Op.MEMBER:
        labels.append(label)
        op, operand, label = names.reading.steps[operand]
    if op != Op.NAME or operand != owner:
        return names.step(step)
    is_root = label == ROOT_NAMESPACE
    target = names.name(FILE, label) if is_root else name(names, owner, label, sees_bases=False)
    for label in reversed(labels):
        if target and target.kind == Is.SYMBOL:
            added = names.language.outside(dotted(target.name, label))
            target = members.defined(names.tree, target.place, target.name, label) or added
        elif target:
            target = members.member(names.tree, target, label)
    return target
