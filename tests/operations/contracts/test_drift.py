import json

import pytest

from repomesh_operations.core.errors import RefusalError
from repomesh_operations.questions.code.graph import code_graph
from repomesh_operations.questions.drift import drift
from tests.support.checks import publish, python
from tests.support.payloads import (
    COMPOSE,
    PROTO,
    RPC_CLIENT,
    RPC_SERVER,
    client,
    consumer,
    producer,
    server,
)


async def drifts(mesh, **asked):
    reply = await mesh.ask(drift, **asked)
    return [(found.problem, found.field) for found in reply.findings]


async def test_a_break_names_the_line_that_reads_the_field_and_its_owner(mesh):
    await publish(
        mesh, orders=producer("id: str; extra: int"), billing=consumer("id: str; total: int")
    )

    reply = await mesh.ask(drift)

    (found,) = reply.findings
    assert found.message == "billing reads `total`, which orders does not send"
    assert (found.subject, found.part, found.severity) == ("order.placed", "message", "breaking")
    assert (found.consumer.path, found.consumer.line) == ("bill.py", 5)
    assert found.consumer.owners == ["@acme/pay"]
    assert (reply.compared, reply.gaps) == (1, [])


async def test_a_changed_shape_resolves_nothing_again(mesh):
    await publish(mesh, orders=producer("id: str"), billing=consumer("total: int"))
    mesh.write("orders", producer("id: str; total: int"))

    await mesh.scan("orders")

    last = "select uses_resolved from scans order by created_at desc limit 1"
    assert await mesh.pool.fetchval(last) == 0
    assert await drifts(mesh) == []


async def test_requests_and_replies_each_run_their_own_way(mesh):
    orders = server("email: str; count: int; note: str = ''", "id: int; extra: int")
    web = client("email: 1, spare: 2", "total")
    await publish(mesh, orders=orders, web=web, deploy={"compose.yaml": COMPOSE})

    reply = await mesh.ask(drift, target="POST /orders")

    assert [(f.part, f.producer.repo, f.problem, f.field) for f in reply.findings] == [
        ("request", "web", "missing", "count"),
        ("request", "web", "type", "email"),
        ("reply", "orders", "missing", "total"),
    ]
    assert ("never-sent", "note") in await drifts(mesh, detailed=True)


async def test_an_unknown_shape_is_a_gap(mesh):
    opaque = 'from kafka import KafkaProducer\nKafkaProducer().send("order.placed", input())'
    await publish(mesh, orders=python("orders") | {"a.py": opaque}, billing=consumer("id: str"))

    reply = await mesh.ask(drift, detailed=True)

    assert (reply.findings, reply.compared) == ([], 0)
    assert [(g.kind, g.repo, g.path, g.line) for g in reply.gaps] == [
        ("unknown-shape", "orders", "a.py", 2)
    ]
    (contract,) = reply.contracts
    assert (contract.side, [field.name for field in contract.fields]) == ("consumer", ["id"])


async def test_a_type_from_a_shared_package_with_its_aliases_and_nested_types(mesh):
    events = python("events") | {
        "events/__init__.py": "from events.orders import Event\n__all__ = ['Event']",
        "events/people.py": "class Buyer:\n    email: str",
        "events/orders.py": "from pydantic import BaseModel, Field\n"
        "from events.people import Buyer\n"
        "class Event(BaseModel):\n    total_cents: int = Field(alias='total')\n    buyer: Buyer",
    }
    billing = consumer("total: int; buyer: 'Buyer'")
    billing["models.py"] += "class Buyer:\n    email: str\n    name: str"
    await publish(mesh, events=events, orders=producer(imported="events"), billing=billing)

    assert await drifts(mesh) == [("missing", "buyer.name")]


async def test_a_shared_java_base_and_a_shared_typescript_type(mesh):
    pom = "<project><groupId>acme</groupId><artifactId>%s</artifactId></project>"
    base = (
        'package acme.events;\npublic class Base { @JsonProperty("event_id") private String id; }'
    )
    sender = """package acme.orders;
import acme.events.*;
import java.util.*;
import org.springframework.kafka.core.KafkaTemplate;
class Placed extends Base { private int total; }
class Orders { KafkaTemplate<String, Placed> kafka; void go(Placed p) { kafka.send("placed", p); } }
"""
    taker = """import { EventPattern } from "@nestjs/microservices";
import { Placed } from "@acme/types";
export class Bills { @EventPattern("placed") take(event: Placed) { return event.tax; } }
"""
    placed = "export interface Placed { event_id: string; total: number; tax: number }"
    await publish(
        mesh,
        events={"pom.xml": pom % "events", "src/main/java/acme/events/Base.java": base},
        orders={"pom.xml": pom % "orders", "src/main/java/acme/orders/Orders.java": sender},
        types={"package.json": '{"name": "@acme/types", "main": "index.ts"}', "index.ts": placed},
        billing={"package.json": '{"name": "billing"}', "bills.ts": taker},
    )

    (found,) = (await mesh.ask(drift)).findings
    assert (found.field, found.consumer.path, found.consumer.line) == ("tax", "bills.ts", 3)


async def test_copies_of_a_proto_file_are_compared_by_number(mesh):
    ask = "string order_id = 1;"
    await publish(
        mesh,
        orders=python("orders")
        | {"s.py": RPC_SERVER, "orders.proto": PROTO % (ask, "string cents = 1; int32 n = 3;")},
        web=python("web")
        | {"c.py": RPC_CLIENT, "orders.proto": PROTO % (ask, "int64 total_cents = 1; bool b = 2;")},
        deploy={"compose.yaml": COMPOSE},
    )

    assert await drifts(mesh) == [("type", "total_cents")]


async def test_a_schema_named_after_a_topic_speaks_for_a_producer_that_is_not_understood(mesh):
    opaque = 'from kafka import KafkaProducer\nKafkaProducer().send("order.placed", input())'
    schema = {"type": "record", "name": "OrderPlaced", "fields": [{"name": "id", "type": "long"}]}
    await publish(
        mesh,
        orders=python("orders") | {"a.py": opaque},
        schemas={"order.avsc": json.dumps(schema)},
        billing=consumer("id: str"),
    )

    assert await drifts(mesh) == [("type", "id")]


async def test_a_target_narrows_the_answer_and_a_misspelt_one_is_refused(mesh):
    await publish(
        mesh, orders=producer("id: str"), billing=consumer("total: int"), other=python("o")
    )

    assert await drifts(mesh, target="other") == []
    assert await drifts(mesh, target="billing") == await drifts(mesh, target="order.placed") != []
    with pytest.raises(RefusalError, match=r"Did you mean order\.placed"):
        await drifts(mesh, target="order.plced")


async def test_contracts_are_nodes_of_the_typed_graph(mesh):
    await publish(mesh, orders=producer("id: str"), billing=consumer("total: int"))

    graph = await mesh.ask(code_graph, target="billing")

    names = {node.id: node.name for node in graph.nodes}
    kinds = ("contract_on", "drifts_from")
    assert {(names[e.source], e.kind, names[e.target]) for e in graph.edges if e.kind in kinds} == {
        ("order.placed message, producer", "contract_on", "order.placed"),
        ("order.placed message, consumer", "contract_on", "order.placed"),
        ("order.placed message, consumer", "drifts_from", "order.placed message, producer"),
    }


async def test_a_setter_gives_a_field_another_name(mesh):
    listener = """import org.springframework.kafka.annotation.KafkaListener;
class Bill { private long sum; public void setTotal(long total) { sum = total; } }
class Bills { @KafkaListener(topics = "order.placed") void take(Bill bill) {} }
"""
    await publish(mesh, orders=producer("total: int"), billing={"Bills.java": listener})

    reply = await mesh.ask(drift)

    assert (reply.findings, reply.compared) == ([], 1)
