"""Calls that fit a function at the base, held against it as it is at the head."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from graphcore.code.model import plain_name
from graphcore.facts.symbols import Call
from graphcore.identity.symbols import split_symbol_key
from graphcore.trials import Provided, Reach, Shift
from graphcore.vocabulary import Via
from repomesh_operations.questions.check.comparisons.effects import Changed, Effect, counterpart
from repomesh_operations.questions.check.comparisons.parameters import (
    Parameter,
    Signature,
    parse_signature,
)
from repomesh_operations.questions.check.comparisons.wording import subject_of
from repomesh_operations.questions.check.model import ChangeKind

Bound = dict[int | str, Parameter]


def changed_signatures(shift: Shift, changed: Changed) -> Iterator[Effect]:
    calls = shift.use.detail.calls if shift.use.via is Via.SYMBOL and shift.use.detail else ()
    for was in shift.before if calls else ():
        now = counterpart(was, shift.after)
        if now is None or now.approximate:
            continue
        before, after = _overloads(was), _overloads(now)
        if now.companions and not before and "class" in _written(was.provides[0]).split():
            before = _default_constructor(was)
        if not before or not after or [x for _, x in before] == [x for _, x in after]:
            continue
        place = next((p for p, x in after if x not in [y for _, y in before]), after[0][0])
        subject = subject_of(now.key)
        change = f"the signature of {subject} is now {_written(place)}"
        for call in calls:
            fault = _fault(call, [x for _, x in before], [x for _, x in after])
            if fault and (fault[0] or not _is_rewritten(call, shift)):
                yield Effect(ChangeKind.SIGNATURE, subject, change, now, place, *fault, call.line)


def _is_rewritten(call: Call, shift: Shift) -> bool:
    """Whether the call itself is part of the change, and so was written for the head."""
    earlier = (each for use in shift.earlier or () if use.detail for each in use.detail.calls)
    return shift.earlier is not None and all(replace(x, line=call.line) != call for x in earlier)


def _written(provided: Provided) -> str:
    return (provided.fact.detail and provided.fact.detail.signature) or ""


def _overloads(reach: Reach) -> list[tuple[Provided, Signature]]:
    found = []
    for each in (*reach.companions, *reach.provides):
        name = plain_name(each.fact.symbol or "").rpartition(".")[2]
        ecosystem = split_symbol_key(each.fact.key)[0]
        if signature := parse_signature(_written(each), name, ecosystem, each.path):
            found.append((each, signature))
    return found


def _default_constructor(reach: Reach) -> list[tuple[Provided, Signature]]:
    return [(reach.provides[0], Signature((), ""))]


def _fault(
    call: Call, before: Sequence[Signature], after: Sequence[Signature]
) -> tuple[bool, str] | None:
    """Whether the call surely breaks, and why it may. None if it is unharmed."""
    fitted = [(x, bound) for x in before if not isinstance(bound := x.bind(call), str)]
    tried = [(x, x.bind(call)) for x in after]
    fitting = [(x, bound) for x, bound in tried if not isinstance(bound, str)]
    if not fitting:
        # A call that fitted before neither is misread, or was written for another version.
        reason = str(tried[0][1])
        if not fitted:
            return None if any(x.bind(call) == reason for x in before) else (False, reason)
        return not call.spreads, reason
    for old, was in fitted:
        doubts = [_doubt(call, old, was, new, now) for new, now in fitting]
        if all(doubts):
            return doubts[0]
    return None


def _doubt(
    call: Call, old: Signature, was: Bound, new: Signature, now: Bound
) -> tuple[bool, str] | None:
    """What is different for a call that has the right number of arguments in both states."""
    if old.is_async != new.is_async:
        return False, f"it is {'now' if new.is_async else 'no longer'} asynchronous"
    required = [sum(p.is_required for p in each.parameters) for each in (old, new)]
    if call.spreads and required[1] > required[0]:
        return False, "it unpacks its arguments, which may lack the new one"
    names = {parameter.name for parameter in new.parameters if parameter.name}
    for argument in sorted(was.keys() & now.keys(), key=str):
        one, other = was[argument], now[argument]
        if one.name != other.name and one.name in names and not one.takes_rest:
            return False, f"its argument for {one.name} now goes to {other.name}"
        if one.type and other.type and not {*one.type.split("|")} <= {*other.type.split("|")}:
            return False, f"the type of {other.name or 'an argument'} is now {other.type}"
    if old.result and new.result and old.result != new.result:
        return False, "its result is of another type"
    return None
