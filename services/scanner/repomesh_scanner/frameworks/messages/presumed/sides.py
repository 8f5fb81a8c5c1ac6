"""The side of a name that no verb of messaging is given."""

from collections.abc import Mapping
from typing import NamedTuple

from graphcore.facts.services import Presumption
from repomesh_scanner.evaluator.expressions import (
    Call,
    Expr,
    Member,
    Name,
    Scope,
)
from repomesh_scanner.frameworks.messages.presumed import words
from repomesh_scanner.frameworks.messages.presumed.calls import (
    Act,
    receiver_of,
    role_around,
)
from repomesh_scanner.frameworks.messages.presumed.names import Named, looks_labelled
from repomesh_scanner.frameworks.selectors import Match
from repomesh_scanner.regexes import regex

_DECLARING = r"declare|assert|ensure|bind|binding|admin|exists?"
_MAKING_A_TOPIC = regex(r"(?i)(new|create)_?(topic|stream)|(topic|stream)_?(config|builder|spec)")


class Site(NamedTuple):
    """A call or a field. It may have no names, or no side."""

    match: Match
    names: list[Named]
    is_sender: bool | None
    ground: Presumption


def with_sides(site: Site, telling: list[Site], acts: Mapping[Call, Act | None]) -> list[Site]:
    """Its names, grouped by side. One call may be given both an input and an output."""
    if site.is_sender is not None:
        return [site] if site.names else []
    groups: dict[bool | None, list[Named]] = {}
    for each in site.names:
        said = (words.direction_of(label) for label in each.labels)
        groups.setdefault(next((side for side in said if side is not None), None), []).append(each)
    sites = (site._replace(names=found, is_sender=side) for side, found in groups.items())
    return [
        *filter(
            None, (x if x.is_sender is not None else _with_side(x, telling, acts) for x in sites)
        )
    ]


def _with_side(site: Site, telling: list[Site], acts: Mapping[Call, Act | None]) -> Site | None:
    """The nearest words decide: the calls around it, its function, its file."""
    call, scope = site.match.call, site.match.scope
    configured = configured_side(getattr(call and call.callee, "target", None), scope, acts)
    if configured is not None:
        return site._replace(is_sender=configured, ground=Presumption.CALL)
    sides: list[bool | None] = []
    if call:
        around = (call.then, call.within, call.within and call.within.within)
        outer = [act for each in around if each and (act := acts.get(each))]
        sides += (act.is_sender for act in outer if act.is_telling)
        sides += (words.role_of(act.verb) for act in outer)
        sides.append(words.role_of(receiver_of(call)))
    is_declared = bool(call and _declares(call))
    unnamed = [
        each for each in telling if not each.names and (not is_declared or lacks_its_name(each))
    ]
    if call and words.has_word(call.name, "bind"):
        # Producers bind queues too, but not in a function that consumes.
        is_consumed = any(not each.is_sender for each in telling if each.match.scope is scope)
        sides = [False] if is_consumed else []
        unnamed = [each for each in unnamed if not each.is_sender]
    sides.append(_only_side([each for each in unnamed if each.match.scope is scope]))
    if not is_declared:
        sides.append(role_around(scope))
    sides.append(_only_side(unnamed) if _only_side(telling) is not None else None)
    side = next((each for each in sides if each is not None), None)
    if is_declared and side is None:
        return None
    ground = Presumption.ROLE if side is None else Presumption.SURROUNDINGS
    return site._replace(is_sender=side, ground=ground)


def _declares(call: Call) -> bool:
    said = f"{receiver_of(call)} {call.name}"
    return words.has_word(said, _DECLARING) or bool(_MAKING_A_TOPIC.search(said))


def _only_side(sites: list[Site]) -> bool | None:
    sides = {each.is_sender for each in sites}
    return sides.pop() if len(sides) == 1 else None


def configured_side(
    target: Expr | None, scope: Scope, acts: Mapping[Call, Act | None]
) -> bool | None:
    """The side of the call that hands these options to the function that sets them."""
    act = acts.get(scope.passed_to) if scope.passed_to else None
    is_own = isinstance(target, Name) and any(x.name == target.name for x in scope.parameters)
    return act.is_sender if act and act.is_telling and is_own else None


def lacks_its_name(site: Site) -> bool:
    """Whether it is given a name that is not known. `consume(handler)` is given none."""
    call = site.match.call
    if not call:
        return False
    return any(map(words.names_a_channel, call.named)) or any(
        looks_labelled(each) or (not site.is_sender and at == 0 and _may_be_text(site, each))
        for at, each in enumerate(call.arguments)
    )


def _may_be_text(site: Site, expr: Expr) -> bool:
    is_listening = words.has_word(site.match.name, "subscribe|consume")
    return is_listening and isinstance(expr, Name | Member) and not words.verb_of(expr.name)
