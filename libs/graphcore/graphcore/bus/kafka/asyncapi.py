"""The AsyncAPI document, generated from the events."""

from typing import Any

from faststream.kafka import KafkaBroker
from faststream.specification import AsyncAPI

from graphcore.events import event_types


def asyncapi_document(prefix: str = "") -> dict[str, Any]:
    broker = KafkaBroker("kafka:9092", logger=None)
    for topic, kind in event_types().items():
        kind.model_rebuild()
        broker.publisher(prefix + topic, schema=kind, title=topic, description=kind.__doc__)
    specification = AsyncAPI(
        broker,
        title="repomesh",
        version="1",
        description="Each message is JSON, keyed by `repoId` and delivered at least once.",
    )
    document: dict[str, Any] = specification.to_specification().to_jsonable()
    return document
