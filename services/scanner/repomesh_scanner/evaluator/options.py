"""What an object from a library was configured with, however the library takes it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING

from repomesh_scanner.evaluator import calls, members, names, records
from repomesh_scanner.evaluator.expressions import (
    Call,
    Expr,
    Literal,
    Member,
    Scope,
    Template,
)
from repomesh_scanner.evaluator.values import (
    Frame,
    Instance,
    Invocation,
    Outside,
    Record,
    Value,
    following,
    is_null,
)

if TYPE_CHECKING:
    from repomesh_scanner.evaluator.core import Evaluator


def links(value: Value, wanted: Iterable[str]) -> list[Value]:
    """The calls of these names in the chain that led to a value, the latest first."""
    chain = value.chain() if isinstance(value, Outside) else ()
    return [link for link in chain if link.invocation and link.name in wanted]


def option(
    evaluator: "Evaluator", value: Value, wanted: tuple[str, ...], reader: Scope
) -> list[Value]:
    """The value under one of some names. Their case, underscores and `set` or `with` are ignored.

    It may be an entry of a map, a keyword argument, a field, a call in a builder's chain, an entry
    of a map or an assignment in a lambda that a call of the chain was given, or a later assignment
    or setter call: in the file that makes the object, or in that of `reader`.
    """
    keys = {_plain(name) for name in wanted}
    if isinstance(value, Record):
        spelled = [key for key, _ in records.entries(evaluator, value) if _plain(key) in keys]
        found = (members.of(evaluator, value, key, reader, None) for key in (*spelled, *wanted))
        return next((each for each in found if not all(map(is_null, each))), [])
    if isinstance(value, Instance):
        own = (name for name in wanted if members.declared(evaluator, value.scope, name))
        if name := next(own, None):
            return members.of(evaluator, value, name, reader, None)
        made = [value.made] if value.made else []
        supers = [
            Invocation(each.super_call, Frame(each, value.made, None, value))
            for each in calls.constructors(evaluator, value.scope)
            if each.super_call
        ]
        return [
            v for each in (*made, *supers) for v in _given_to(evaluator, each, keys, wanted, reader)
        ]
    if not isinstance(value, Outside):
        return []
    for link in value.chain():
        if later := _set_later(evaluator, link, keys, reader):
            return later
        if (link.invocation and _plain(link.name) in keys) and (
            given_alone := calls.argument(evaluator, link.invocation, 0)
        ):
            return given_alone
        if link.invocation and (
            given_to := _given_to(evaluator, link.invocation, keys, wanted, reader)
        ):
            return given_to
        if isinstance(link.parent, Instance):
            return option(evaluator, link.parent, wanted, reader)
    return []


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return re.sub(r"\A(set|with)(?=.)|[_-]", "", name.lower())


def _given_to(
    evaluator: "Evaluator",
    invocation: Invocation,
    keys: set[str],
    wanted: tuple[str, ...],
    reader: Scope,
) -> list[Value]:
    call, frame = invocation
    for name, expr in call.named.items():
        if _plain(name) in keys:
            return evaluator.values(expr, frame)
    found: list[Value] = []
    for expr in call.arguments:
        if isinstance(expr, Scope):
            found += _set_inside(evaluator, expr, keys, frame)
        elif isinstance(expr, Call) and _plain(expr.name) in keys:
            found += calls.argument(evaluator, Invocation(expr, frame), 0)
        elif not isinstance(expr, Literal | Template):
            for each in evaluator.values(expr, frame):
                if isinstance(each, Record) or (isinstance(each, Outside) and _is_options(each)):
                    found += following(each, option(evaluator, each, wanted, reader))
    return found


def _is_options(value: Outside) -> bool:
    return bool(
        value.invocation
        and re.search(r"(?i)config|options|settings|input|request|build|create", value.name)
    )


def _set_inside(
    evaluator: "Evaluator", block: Scope, keys: set[str], frame: Frame | None
) -> list[Value]:
    """What a configuring lambda assigns, passes to a setter or returns in a map."""
    module, found = block.module, []
    for name, stores in module.stores.items():
        if _plain(name) in keys:
            found += names.of_bindings(
                evaluator, [s for s in stores if block in s.scope.outwards()], frame
            )
    for name, listed in module.calls.items():
        for call in listed if _plain(name) in keys else ():
            if block in call.scope.outwards():
                found += calls.argument(evaluator, Invocation(call, frame), 0)
    for name, pairs in module.maps.items():
        for pair, scope, _ in pairs if _plain(name) in keys and not found else ():
            found += evaluator.values(pair.value, frame) if scope is block else []
    return found


def _set_later(
    evaluator: "Evaluator", value: Outside, keys: set[str], reader: Scope
) -> list[Value]:
    found: list[Value] = []
    frame = next((link.invocation.frame for link in value.chain() if link.invocation), None)

    def is_meant(target: Expr | None) -> bool:
        # `client.defaults.baseURL` is an option of the client.
        while isinstance(target, Member) and target.name in ("defaults", "options"):
            target = target.target
        return any(members.is_same(value, each) for each in evaluator.values(target, frame))

    modules = [reader.module, members.home_of(value)]
    if value.imported and not value.parent:
        # Any file may set the defaults of a library itself.
        modules += evaluator.modules_beside(reader.module, "defaults", value.name)
    for module in dict.fromkeys(filter(None, modules)):
        for name, stores in module.stores.items():
            if _plain(name) in keys:
                found += names.of_bindings(
                    evaluator, [s for s in stores if is_meant(s.target)], frame
                )
        for name, listed in module.calls.items():
            for call in listed if _plain(name) in keys and name[:3].lower() == "set" else ():
                if is_meant(getattr(call.callee, "target", None)):
                    found += calls.argument(evaluator, Invocation(call, frame), 0)
    return found
