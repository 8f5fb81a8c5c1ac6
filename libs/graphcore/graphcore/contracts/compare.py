"""Compare what one side writes with what the other reads. Direction matters."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from graphcore.facts.shapes import Field, Is, Presence, Shape


class Problem(StrEnum):
    MISSING = "missing"
    MAY_OMIT = "may-omit"
    MAY_BE_NULL = "may-be-null"
    TYPE = "type"
    REJECTED = "rejected"
    # The reader takes an optional field that the writer never sends. It breaks nothing.
    NEVER_SENT = "never-sent"
    UNKNOWN = "unknown"

    @property
    def breaks(self) -> bool:
        return self not in (Problem.NEVER_SENT, Problem.UNKNOWN)


class Difference(NamedTuple):
    problem: Problem
    # Such as `items[].sku`. Empty for the payload as a whole.
    field: str
    written: Field | None
    read: Field | None


_TAKEN_AS = {
    Is.INTEGER: {Is.FLOAT, Is.NUMBER},
    Is.FLOAT: {Is.NUMBER},
    Is.NUMBER: {Is.INTEGER, Is.FLOAT},
    Is.OBJECT: {Is.MAP},
}


def differences(written: Shape, read: Shape) -> Iterator[Difference]:
    return _values(Field("", written), Field("", read), "")


def counterpart(field: Field, among: Shape) -> Field | None:
    """The field of the other side that has this one's number or name."""
    exact = (
        other
        for other in among.fields
        if (
            field.number == other.number
            if field.number and other.number
            else field.name == other.name
        )
    )
    return next(exact, None) or next((o for o in among.fields if _is_alike(field, o)), None)


def _is_alike(one: Field, other: Field) -> bool:
    def folded(field: Field) -> set[str]:
        names = {field.name, *field.aliases}
        if one.loose or other.loose:
            return {name.lower().replace("_", "") for name in names}
        return {name.lower() for name in names} if one.any_case or other.any_case else names

    return not (one.number and other.number) and not folded(one).isdisjoint(folded(other))


def _values(written: Field, read: Field, at: str) -> Iterator[Difference]:
    sent, taken = written.shape, read.shape
    if taken.kind is Is.ANY:
        return
    if sent.kind is Is.ANY or (sent.kind, taken.kind) == (Is.MAP, Is.OBJECT):
        if taken.is_structured:
            yield Difference(Problem.UNKNOWN, at, written, read)
    elif taken.kind is not sent.kind and taken.kind not in _TAKEN_AS.get(sent.kind, ()):
        yield Difference(Problem.TYPE, at, written, read)
    elif taken.kind is Is.OBJECT:
        yield from _fields(sent, taken, f"{at}." if at else "")
    elif sent.item and taken.item:
        yield from _values(_item(written, sent.item), _item(read, taken.item), f"{at}[]")


def _item(of: Field, item: Shape) -> Field:
    return Field(of.name, item, path=of.path, line=of.line)


def _fields(sent: Shape, taken: Shape, prefix: str) -> Iterator[Difference]:
    for read in taken.fields:
        at, written = prefix + read.name, counterpart(read, sent)
        if written is None:
            # A protobuf message lists what anyone may need, and not what this reader does.
            is_unused = read.number and read.presence is Presence.EXPECTED and not read.is_read
            is_optional = read.presence is Presence.OPTIONAL or is_unused
            if not sent.partial:
                problem = Problem.NEVER_SENT if is_optional else Problem.MISSING
                yield Difference(problem, at, None, read)
            elif not is_optional:
                yield Difference(Problem.UNKNOWN, at, None, read)
            continue
        refuses_null = read.shape.kind is not Is.ANY and not read.shape.nullable
        if read.presence is Presence.REQUIRED and written.presence is Presence.OPTIONAL:
            yield Difference(Problem.MAY_OMIT, at, written, read)
        elif read.presence is Presence.REQUIRED and written.shape.nullable and refuses_null:
            yield Difference(Problem.MAY_BE_NULL, at, written, read)
        yield from _values(written, read, at)
    for written in sent.fields if taken.closed and not taken.partial else ():
        if counterpart(written, taken) is None:
            yield Difference(Problem.REJECTED, prefix + written.name, written, None)


def explain(difference: Difference, writer: str, reader: str) -> str:
    problem, at, written, read = difference
    field = f"`{at}`" if at else "the payload"
    needs = "reads" if read and read.is_read else "requires"
    sent, taken = (each.shape.kind if each else "" for each in (written, read))
    return {
        Problem.MISSING: f"{reader} {needs} {field}, which {writer} does not send",
        Problem.MAY_OMIT: f"{reader} requires {field}, which {writer} may omit",
        Problem.MAY_BE_NULL: f"{reader} requires {field}, which {writer} may send as null",
        Problem.TYPE: f"{reader} takes {field} as {taken}, and {writer} sends it as {sent}",
        Problem.REJECTED: f"{reader} rejects unknown fields, and {writer} sends {field}",
        Problem.NEVER_SENT: f"{reader} takes an optional {field}, which {writer} does not send",
        Problem.UNKNOWN: f"{reader} {needs} {field}, and what {writer} sends there is not known",
    }[problem]
