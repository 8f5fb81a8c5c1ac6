"""List, replay and discard the events that could not be handled."""

from datetime import datetime
from typing import Annotated

from pydantic import Field, ValidationError

from graphcore.events import event_types
from graphcore.model import Model
from graphcore.store.queries import load_queries
from repomesh_operations.core.errors import RefusalError
from repomesh_operations.core.fields import Nothing, PageRequest
from repomesh_operations.core.operation import Caller, Permission, Runtime, operation

_SQL = load_queries(__file__)

Number = Annotated[int, Field(ge=0, lt=2**63)]


class DeadLetter(Model):
    id: int
    topic: str
    # Its first 2,000 characters.
    event: str
    cause: str
    created_at: datetime


class DeadLetters(Model):
    data: list[DeadLetter]
    next: int | None


class ReplayRequest(Model):
    # All, if none is named.
    ids: list[Number] | None = None


class Replayed(Model):
    replayed: int
    # These are no events at all, and can only be discarded.
    unreadable: list[int]


class DiscardRequest(Model):
    id: Number


@operation("GET", "/dead-letters", Permission.ADMIN)
async def dead_letters(caller: Caller, request: PageRequest, runtime: Runtime) -> DeadLetters:
    """List dead letters, oldest first. An operator also sees those that name no organisation."""
    found = await runtime.pool.fetch(_SQL["list"], *_scope(caller), *request.window)
    rows, following = request.cut(found)
    return DeadLetters(data=[DeadLetter(**row) for row in rows], next=following)


@operation("POST", "/dead-letters/replay", Permission.ADMIN)
async def replay_dead_letters(caller: Caller, request: ReplayRequest, runtime: Runtime) -> Replayed:
    """Publish dead letters again. One that fails again comes back with a new id."""
    rows = await runtime.pool.fetch(_SQL["events"], *_scope(caller), request.ids)
    if missing := set(request.ids or ()) - {row["id"] for row in rows}:
        raise _not_found(min(missing))
    events, unreadable = {}, []
    for number, topic, text in rows:
        try:
            events[number] = event_types()[topic].model_validate_json(text)
        except (KeyError, ValidationError):
            unreadable.append(number)
    await runtime.bus.publish(list(events.values()))
    await runtime.pool.execute(_SQL["delete"], *_scope(caller), list(events))
    return Replayed(replayed=len(events), unreadable=unreadable)


@operation("DELETE", "/dead-letters/{id}", Permission.ADMIN, status=204)
async def discard_dead_letter(caller: Caller, request: DiscardRequest, runtime: Runtime) -> Nothing:
    """Delete a dead letter without handling it."""
    if not await runtime.pool.fetch(_SQL["delete"], *_scope(caller), [request.id]):
        raise _not_found(request.id)
    return Nothing()


def _scope(caller: Caller) -> tuple[object, bool]:
    return caller.org_id, caller.is_operator


def _not_found(number: int) -> RefusalError:
    return RefusalError(404, "DEAD_LETTER_NOT_FOUND", f"There is no dead letter {number}.")
