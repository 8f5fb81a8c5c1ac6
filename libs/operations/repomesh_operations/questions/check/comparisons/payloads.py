"""The fields of messages, requests and replies."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from graphcore.contracts.compare import Difference, Problem, differences
from graphcore.facts import Use
from graphcore.facts.shapes import Field, unplaced
from graphcore.trials import Provided, Reach, Shift
from repomesh_operations.contracts.ends import VIAS, End, Flow, as_end, flows, within
from repomesh_operations.contracts.types import Types
from repomesh_operations.questions.check.comparisons.effects import Changed, Effect, counterpart
from repomesh_operations.questions.check.comparisons.wording import subject_of
from repomesh_operations.questions.check.model import ChangeKind

_BY_WRITER = {
    Problem.MISSING: "is no longer sent",
    Problem.NEVER_SENT: "is no longer sent",
    Problem.MAY_OMIT: "may now be left out",
    Problem.MAY_BE_NULL: "may now be null",
    Problem.TYPE: "is now sent as {sent}",
    Problem.REJECTED: "is now sent, and unknown fields are rejected",
    Problem.UNKNOWN: "is no longer known to be sent",
}
_BY_READER = {
    Problem.MISSING: "is now required, and is not sent",
    Problem.MAY_OMIT: "is now required, and may be left out",
    Problem.MAY_BE_NULL: "must now have a value, and may be null",
    Problem.TYPE: "is now taken as {taken}, and is sent as {sent}",
    Problem.REJECTED: "is now rejected as unknown",
    Problem.UNKNOWN: "is now required, and is not known to be sent",
}


def changed_payloads(shift: Shift, changed: Changed) -> Iterator[Effect]:
    if shift.use.via not in VIAS:
        return
    earlier = (shift.use,) if shift.earlier is None else shift.earlier
    # A file may call one route from several places, each with its own payload.
    earlier = tuple(use for use in earlier if use.symbol == shift.use.symbol) or earlier
    for now in (reach for reach in shift.after if reach.provides):
        was = counterpart(now, shift.before)
        before = _flows(shift, earlier, was, changed.types) if was else []
        after = _flows(shift, [shift.use], now, changed.types)
        for part in dict.fromkeys(flow.part for flow in after):
            old, new = ([each for each in state if each.part == part] for state in (before, after))
            yield from _effects(old, new, now)


def ends_of(shifts: Iterable[Shift]) -> Iterator[End]:
    for shift in (each for each in shifts if each.use.via in VIAS):
        yield from (End(shift.repo_id, shift.path, u) for u in (shift.use, *(shift.earlier or ())))
        yield from (as_end(p) for reach in (*shift.before, *shift.after) for p in reach.provides)


def describe(difference: Difference, whole: str, *, by_writer: bool) -> str:
    written, read = difference.written, difference.read
    phrase = (_BY_WRITER if by_writer else _BY_READER)[difference.problem].format(
        sent=written and written.shape.kind, taken=read and read.shape.kind
    )
    return (
        f"field {difference.field} of {whole} {phrase}" if difference.field else f"{whole} {phrase}"
    )


def _flows(shift: Shift, uses: Sequence[Use], reach: Reach, types: Types) -> list[Flow]:
    provides = within(map(as_end, reach.provides), reach.component)
    return [f for use in uses for f in flows(End(shift.repo_id, shift.path, use), provides, types)]


def _effects(before: list[Flow], after: list[Flow], reach: Reach) -> Iterator[Effect]:
    """One for each difference that the head has more often than the base."""
    known = Counter(each[:2] for flow in before for each in _differences(flow, before))
    unchanged = {(unplaced(flow.written), unplaced(flow.read)) for flow in before}
    for flow in sorted(
        after, key=lambda f: (unplaced(f.written), unplaced(f.read)) not in unchanged
    ):
        by_writer = all(unplaced(flow.written) != written for written, _ in unchanged) and bool(
            before
        )
        for difference in _differences(flow, before):
            known[difference[:2]] -= 1
            if known[difference[:2]] < 0 and _matters(
                difference, flow, before, by_writer=by_writer
            ):
                yield _effect(difference, flow, reach, by_writer=by_writer)


def _differences(flow: Flow, before: list[Flow]) -> Iterable[Difference]:
    """A reader whose shape is not known may need all that it was sent."""
    if flow.read.is_known or len(before) != 1:
        return differences(flow.written, flow.read)
    return differences(flow.written, before[0].written)


def _matters(difference: Difference, flow: Flow, before: list[Flow], *, by_writer: bool) -> bool:
    if difference.problem is Problem.NEVER_SENT:
        return by_writer and flow.part != "request"
    # A new use, or a new reading, of what was never known is no change to anything.
    was_known = any(each.written.is_known for each in before)
    return difference.problem is not Problem.UNKNOWN or was_known


def _effect(difference: Difference, flow: Flow, reach: Reach, *, by_writer: bool) -> Effect:
    owner, is_request = subject_of(reach.key), flow.part == "request"
    whole = owner if flow.part == "message" else f"the {flow.part} of {owner}"
    provider, theirs = (
        (flow.reader, difference.read) if is_request else (flow.writer, difference.written)
    )
    own = (difference.written if is_request else difference.read) if flow.read.is_known else None
    note = None
    if not flow.read.is_known:
        note = "which fields are read is not known"
    elif own and own.is_read:
        note = "it reads the field here" + ", and can do without" * (not difference.problem.breaks)
    return Effect(
        ChangeKind.PAYLOAD,
        f"{owner}#{difference.field}",
        describe(difference, whole, by_writer=by_writer),
        reach,
        _place(provider, theirs),
        is_sure=difference.problem.breaks and flow.read.is_known,
        note=note,
        line=own.line if own and own.path else None,
        path=own.path if own and own.path else None,
    )


def _place(end: End, field: Field | None) -> Provided | None:
    if isinstance(end.fact, Use):
        return None
    if field and field.path:
        return Provided(end.repo_id, field.path, replace(end.fact, line=field.line))
    return Provided(end.repo_id, end.path, end.fact)
