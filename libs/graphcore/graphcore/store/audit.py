"""The log of decisions: who, when, what and why."""

from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

from graphcore.store import Connection
from graphcore.store.queries import load_queries

_SQL = load_queries(__file__)


class Entry(NamedTuple):
    actor: str
    action: str
    subject: str
    detail: str
    reason: str | None
    repo_ids: Sequence[UUID]


async def append(connection: Connection, org_id: UUID, entry: Entry) -> None:
    await connection.execute(_SQL["append"], org_id, *entry)
