"""The feed of edge changes as server-sent events, and the description of the bus."""

import time
from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import cache
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query, Request
from fastapi.sse import EventSourceResponse, ServerSentEvent

from graphcore.events import EdgeChanged
from graphcore.store import is_outage, outbox
from repomesh_api.requests import caller_of, runtime_of
from repomesh_operations.core.errors import ErrorReply, RefusalError
from repomesh_operations.core.operation import API_PREFIX, Caller

# A token that was revoked gets no event later than this.
RECHECK_SECONDS = 1.0

router = APIRouter(tags=["events"])


@router.get(
    f"{API_PREFIX}/events",
    response_class=EventSourceResponse,
    responses={"4XX": {"model": ErrorReply}},
)
async def follow_edges(
    request: Request,
    caller: Annotated[Caller, Depends(caller_of)],
    after: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
    last_event_id: Annotated[int | None, Header(ge=0, lt=2**63)] = None,
) -> AsyncIterator[ServerSentEvent]:
    """Stream the organisation's `edge.changed` events after a number.

    With no number, or one that has expired, an `edges` event with all current edges comes first.
    """
    cursor = after if last_event_id is None else last_event_id
    checked = time.monotonic()
    try:
        async with aclosing(outbox.follow(runtime_of(request).pool, caller.org_id, cursor)) as feed:
            async for item in feed:
                if time.monotonic() - checked > RECHECK_SECONDS:
                    await caller_of(request)
                    checked = time.monotonic()
                name = item.topic if isinstance(item, EdgeChanged) else "edges"
                data = item.model_dump_json()
                yield ServerSentEvent(event=name, id=str(item.number), raw_data=data)
    except Exception as error:
        # The stream just ends. The client comes back with its last id, and hears the cause then.
        if not isinstance(error, RefusalError) and not is_outage(error):
            raise


@router.get("/asyncapi.json")
@cache
def asyncapi() -> dict[str, Any]:
    """The topics and their messages. It needs no token."""
    from graphcore.bus.kafka.asyncapi import asyncapi_document
    from graphcore.bus.kafka.settings import BusSettings

    return asyncapi_document(BusSettings().prefix)
