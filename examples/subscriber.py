"""Print each change of the graph as it arrives on Kafka.

./run python examples/subscriber.py HOST:PORT [TOPIC]
"""

import asyncio
import json
import sys
from contextlib import suppress

from aiokafka import AIOKafkaConsumer


async def main(server: str, topic: str = "edge.changed") -> None:
    # The number of the newest change seen of each edge. Events can come twice.
    newest: dict[str, int] = {}
    # With no group it starts from the beginning each time. Name a `group_id` to resume instead.
    consumer = AIOKafkaConsumer(topic, bootstrap_servers=server, auto_offset_reset="earliest")
    async with consumer:
        async for message in consumer:
            event = json.loads(message.value)
            before, after = event["before"], event["after"]
            edge = after or before
            if event["number"] > newest.get(edge["id"], 0):
                newest[edge["id"]] = event["number"]
                ends = f"{event['fromRepo']!r} -> {event['toRepo']!r}"
                state = after["status"] if after else "retired"
                print(f"{ends} ({edge['kind']}, {edge['source']}): {state}", flush=True)


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    with suppress(KeyboardInterrupt):
        asyncio.run(main(*sys.argv[1:]))
