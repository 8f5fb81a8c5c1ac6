"""What an address is for, by the names of the variables, keys and calls that it is given to."""

import re
from collections.abc import Iterator

from repomesh_scanner.evaluator.expressions import (
    Call,
    Collection,
    Either,
    Expr,
    Module,
    Pair,
    Template,
)

# These take the address of a caller, of a token's issuer, or of the application as others see it.
_NOT_CALLED = re.compile(
    r"(?i)cors|origins?\Z|crossorigin|redirect|callback|(white|allow)_?list|issuer|audience"
    r"|authority|jwk|metadata_?address|swagger|openapi"
)
_LOGGING = re.compile(r"(?i)(log|info|debug|warn|print|println|writeline|loginformation)f?")
_WRAPS_AN_ADDRESS = re.compile(r"UR[IL]|Uri|Parse|create")


class Contexts:
    def __init__(self, module: Module) -> None:
        # For each expression, the name that it is given to and the expression around it.
        self._given: dict[Expr, tuple[str, Expr | None]] = {}
        bindings = [scope.bindings for scope in module.scopes] + [module.stores]
        for binding in (b for table in bindings for listed in table.values() for b in listed):
            self._note(binding.value, binding.name, None)
        for call in (each for listed in module.calls.values() for each in listed):
            for argument in call.arguments:
                is_wrapped = _WRAPS_AN_ADDRESS.fullmatch(call.name)
                self._note(argument, "" if is_wrapped else call.name, call)
            for name, argument in call.named.items():
                self._note(argument, name, call)
        for name, pairs in module.maps.items():
            for pair, _, _ in pairs:
                self._note(pair.value, name, pair)

    def _note(self, expr: Expr | None, name: str, outer: Expr | None) -> None:
        if expr is not None:
            self._given[expr] = name, outer
        if isinstance(expr, Collection | Either):
            for inner in expr.items if isinstance(expr, Collection) else expr.options:
                self._note(inner, "", expr)
        elif isinstance(expr, Template):
            self._given.update(dict.fromkeys(expr.parts, ("", expr)))

    def names_around(self, expr: Expr | None) -> Iterator[str]:
        """The nearest first."""
        seen = set()
        while expr is not None and expr in self._given and expr not in seen:
            seen.add(expr)
            name, outer = self._given[expr]
            yield from filter(None, [name])
            if isinstance(outer, Call) and name not in ("", outer.name):
                yield outer.name
            expr = outer

    def around(self, expr: Expr) -> Expr | None:
        return self._given.get(expr, ("", None))[1]

    def is_logged(self, expr: Expr) -> bool:
        return any(map(_LOGGING.fullmatch, self.names_around(expr)))

    def handed_on(self) -> list[Expr]:
        """The expressions whose addresses are given to something that does not call them."""
        plain = (e for e in self._given if not isinstance(e, Collection | Pair))
        return [e for e in plain if any(map(_NOT_CALLED.search, self.names_around(e)))]
