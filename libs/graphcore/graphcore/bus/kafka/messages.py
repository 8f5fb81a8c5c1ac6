"""Events as Kafka messages. One that is too large waits in the store, and its id travels."""

import math
from contextlib import suppress
from dataclasses import dataclass
from uuid import UUID

from aiokafka import ConsumerRecord
from pydantic import ValidationError

from graphcore.bus import E
from graphcore.bus.delivery import keep_dead_letter, through_outages
from graphcore.events import Event
from graphcore.identity.urls import without_credentials
from graphcore.logs import get_logger
from graphcore.model import Model
from graphcore.store import Pool
from graphcore.store.queries import load_queries

# Brokers refuse a little over 1 MiB unless told otherwise.
MAX_MESSAGE_BYTES = 900_000
STORED_HEADER = "repomesh-stored"

_SQL = load_queries(__file__)


class _Owned(Model):
    org_id: UUID


@dataclass(frozen=True)
class Message:
    body: bytes
    headers: dict[str, str]


async def to_message(pool: Pool, event: Event) -> Message:
    body = event.model_dump_json().encode()
    headers = {"content-type": "application/json"}
    if len(body) > MAX_MESSAGE_BYTES:
        headers[STORED_HEADER] = str(await pool.fetchval(_SQL["keep"], body))
        body = event.model_dump_json(include=set(Event.model_fields)).encode()
    return Message(body, headers)


async def from_record(pool: Pool, kind: type[E], record: ConsumerRecord) -> E | None:
    """The event in a record. Anything else becomes a dead letter."""
    body: bytes = record.value or b""
    with suppress(KeyError, ValueError, AttributeError):
        stored = UUID(dict(record.headers)[STORED_HEADER].decode())
        body = await through_outages(lambda: pool.fetchval(_SQL["load"], stored), math.inf) or body
    try:
        return kind.model_validate_json(body)
    except ValidationError as error:
        problems = (f"{'.'.join(map(str, e['loc']))} {e['msg']}".strip() for e in error.errors())
        cause = f"It is no {kind.topic} event: {'; '.join(problems)}"[:1000]
    get_logger().error("dead letter", topic=kind.topic, cause=cause)
    text = without_credentials(body.decode(errors="replace"))
    await keep_dead_letter(pool, _owner(body), kind.topic, text, cause, math.inf)
    return None


def _owner(body: bytes) -> UUID | None:
    try:
        return _Owned.model_validate_json(body).org_id
    except ValidationError:
        return None
