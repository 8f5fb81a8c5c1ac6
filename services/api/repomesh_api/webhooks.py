"""Webhooks of git hosts. A signature stands in for the bearer token."""

from typing import Literal
from uuid import uuid4

from fastapi import APIRouter, Request

from graphcore.hosts.model import HostError
from graphcore.hosts.webhooks import delivery_id, is_authentic, read_notices
from graphcore.logs import correlated, get_logger
from graphcore.model import Model
from graphcore.serving import metrics
from repomesh_api.requests import read_body, runtime_of
from repomesh_operations.core.errors import ErrorReply, RefusalError
from repomesh_operations.hosting.notices import take_notice

# The most that GitHub sends.
MAX_BODY = 25 * 2**20
REMEMBERED_SECONDS = 3 * 86400

router = APIRouter(tags=["events"])


class Receipt(Model):
    outcome: Literal["accepted", "repeated", "ignored"]
    correlation_id: str


@router.post("/webhooks/{host}", status_code=202, responses={"4XX": {"model": ErrorReply}})
async def webhook(host: str, request: Request) -> Receipt:
    """Take a push or a repository event from the configured host of this name."""
    runtime, headers = runtime_of(request), request.headers
    config = runtime.hosts.settings.hosts.get(host)
    body = await read_body(request, MAX_BODY) if config else b""
    if config is None or not is_authentic(config, headers, body):
        metrics.WEBHOOKS.labels("refused").inc()
        raise RefusalError(401, "BAD_SIGNATURE", "The delivery lacks this host's signature.")

    delivery, shared = delivery_id(headers), runtime.hosts.shared
    key, correlation_id = f"delivery:{host}:{delivery}", uuid4().hex
    if delivery and (first := await shared.get(key)):
        receipt = Receipt(outcome="repeated", correlation_id=first.decode())
    else:
        try:
            with correlated(correlation_id):
                taken = [
                    await take_notice(runtime, host, notice, correlation_id)
                    for notice in read_notices(config, headers, body)
                ]
        except HostError as error:
            raise RefusalError(502, "HOST_FAILED", f"Cannot act on it: {error}.") from error
        outcome: Literal["accepted", "ignored"] = "accepted" if any(taken) else "ignored"
        receipt = Receipt(outcome=outcome, correlation_id=correlation_id)
        # Remembered only now, so that the redelivery of one that failed is acted on.
        if delivery and any(taken):
            await shared.set(key, correlation_id.encode(), REMEMBERED_SECONDS)
    metrics.WEBHOOKS.labels(receipt.outcome).inc()
    get_logger().info("webhook", host=host, delivery=delivery, **dict(receipt))
    return receipt
