"""Tables that choose where a message goes next, as that of a saga's steps does."""

from collections.abc import Iterator

from repomesh_scanner.evaluator.expressions import Collection, Expr, Pair, name_of
from repomesh_scanner.frameworks.selectors import Match


def is_routed_to(match: Match) -> bool:
    """Whether the site defines a member of an enum that ends a row of a table in another file."""
    call = match.call
    if not call or not call.scope.is_enum:
        return False
    own = call.scope.module
    bound = (each for same in call.scope.bindings.values() for each in same)
    return any(
        member in _last_cells(table.value)
        for member in (each.name for each in bound if each.value is call)
        for module in match.evaluator.modules_beside(own, member)
        if module is not own
        for scope in module.scopes
        for same in scope.bindings.values()
        for table in same
    )


def _last_cells(table: Expr | None) -> Iterator[str]:
    for row in table.items if isinstance(table, Collection) else ():
        if isinstance(row, Pair):
            yield name_of(row.value)
        elif isinstance(row, Collection) and len(row.items) > 1:
            yield name_of(row.items[-1])
