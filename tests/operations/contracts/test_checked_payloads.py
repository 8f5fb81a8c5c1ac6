import json

import pytest

from tests.support.checks import checked, found, publish, python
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

DEPLOY = {"compose.yaml": COMPOSE}


async def test_a_field_that_a_consumer_reads_must_stay(mesh):
    sent = "id: str; total: int; spare: int"
    await publish(mesh, orders=producer(sent), billing=consumer("id: str; total: int"))
    broken = [("breaking", "order.placed#total", "billing/bill.py:5")]

    (finding,) = (await checked(mesh, orders=producer("id: str; spare: int"))).findings
    assert finding.change == "field total of order.placed is no longer sent"
    assert (finding.repo, finding.consumers[0].owners) == ("orders", ["@acme/pay"])
    for total in ("total_cents: int", "total: str", "total: int | None"):
        assert await found(mesh, orders=producer(f"id: str; {total}")) == broken
    for fields in ("id: str; total: int", f"{sent}; new: str", "total: int; id: str"):
        assert await found(mesh, orders=producer(fields)) == []
    assert await found(mesh, orders=producer("id: str; sum: int = Field(alias='total')")) == []


async def test_a_new_field_breaks_only_a_consumer_that_rejects_it(mesh):
    strict = consumer("model_config = {'extra': 'forbid'}; total: int")
    await publish(mesh, orders=producer("total: int"), billing=strict)

    assert await found(mesh, orders=producer("total: int; new: str")) == [
        ("breaking", "order.placed#new", "billing/bill.py:3")
    ]


async def test_a_consumer_may_not_come_to_need_what_is_not_sent_unless_both_change(mesh):
    await publish(mesh, orders=producer("total: int"), billing=consumer("total: int; old: int"))
    wider = consumer("total: int; old: int; tax: int")

    assert await found(mesh, billing=wider) == [
        ("breaking", "order.placed#tax", "billing/models.py:5")
    ]
    assert await found(mesh, billing=wider, orders=producer("total: int; tax: int")) == []


async def test_what_is_not_known_is_not_called_safe(mesh):
    await publish(mesh, orders=producer("id: str; total: int"), billing=consumer())
    unknown = [("unknown", "order.placed#total", "billing/bill.py:3")]

    assert await found(mesh, orders=producer("id: str")) == unknown
    assert await found(mesh, orders=producer("id: str; total: int; new: int")) == []


async def test_a_producer_that_is_no_longer_understood(mesh):
    await publish(mesh, orders=producer("total: int"), billing=consumer("total: int"))

    assert await found(mesh, orders=producer(imported="elsewhere")) == [
        ("unknown", "order.placed#", "billing/bill.py:3")
    ]


async def test_requests_and_replies(mesh):
    await publish(mesh, orders=server("email: str", "id: int; x: int"), web=client(), deploy=DEPLOY)

    assert await found(mesh, orders=server("email: str; count: int", "id: int")) == [
        ("breaking", "POST /orders#count", "web/web.mjs:1")
    ]
    assert await found(mesh, orders=server("email: str", "order_id: int")) == [
        ("breaking", "POST /orders#id", "web/web.mjs:3")
    ]
    assert await found(mesh, orders=server("email: str; count: int = 1", "id: int; y: int")) == []


async def test_a_repository_of_proto_files(mesh):
    def protos(ask="string order_id = 1;", order="int64 total_cents = 1; string spare = 2;"):
        return {"orders.proto": PROTO % (ask, order)}

    await publish(
        mesh,
        protos=protos(),
        orders=python("orders") | {"s.py": RPC_SERVER},
        web=python("web") | {"c.py": RPC_CLIENT},
        deploy=DEPLOY,
    )
    broken = [("breaking", "Order#total_cents", "web/c.py:4")]

    for order in ("string spare = 2;", "int64 cents = 1;", "int64 total_cents = 3;"):
        assert await found(mesh, protos=protos(order=order)) == broken
    assert broken[0][:2] in [
        f[:2] for f in await found(mesh, protos=protos(order="bool total_cents = 1;"))
    ]
    assert await found(mesh, protos=protos(ask="string id = 1;")) == [
        ("breaking", "Ask#order_id", "orders/s.py:4", "web/c.py:3")
    ]
    assert await found(mesh, protos=protos(order="int64 total_cents = 1; bool new = 3;")) == []
    assert await found(mesh, protos=protos(ask="string order_id = 1; int32 new = 2;")) == []
    without = protos()["orders.proto"].replace("rpc Get", "rpc Fetch")
    assert await found(mesh, protos={"orders.proto": without}) == [
        ("breaking", "Orders/Get", "web/c.py:3")
    ]


async def test_a_repository_of_avro_schemas(mesh):
    def schemas(*fields, name="Event"):
        return {"event.avsc": json.dumps({"type": "record", "name": name, "fields": fields})}

    total, note = (
        {"name": "total", "type": "long"},
        {"name": "note", "type": "string", "default": ""},
    )
    await publish(
        mesh,
        schemas=schemas(total, note),
        orders=producer(imported="generated"),
        billing=consumer(imported="generated"),
    )

    assert await found(mesh, schemas=schemas(note)) == [
        ("breaking", "Event#total", "billing/bill.py:5")
    ]
    assert await found(mesh, schemas=schemas(total, note, {"name": "tax", "type": "long"})) == [
        ("breaking", "Event#tax", "orders/orders.py:5")
    ]
    assert await found(mesh, schemas=schemas(total, note, name="Other")) == [
        ("breaking", "Event", "billing/bill.py:3", "orders/orders.py:5")
    ]
    assert await found(mesh, schemas=schemas(total, note | {"name": "memo"})) == []


async def test_a_repository_of_json_schemas_named_after_topics(mesh):
    def schemas(*names):
        properties = {name: {"type": "integer"} for name in names}
        schema = {"type": "object", "properties": properties, "required": ["total"]}
        return {"schemas/order.placed.json": json.dumps(schema)}

    await publish(
        mesh,
        schemas=schemas("total", "x"),
        orders=producer("total: int"),
        billing=consumer("total: int"),
    )

    assert await found(mesh, schemas=schemas("x")) == [
        ("breaking", "order.placed#total", "billing/bill.py:5")
    ]
    assert await found(mesh, schemas=schemas("total", "y")) == []


async def test_a_repository_of_openapi_and_asyncapi_documents(mesh):
    def documents(reply="id", message="total"):
        routes = """openapi: 3.0.0
paths:
  /orders:
    post:
      responses:
        "201": {content: {application/json: {schema: {$ref: "parts.yaml#/Made"}}}}
"""
        topics = f"""asyncapi: 2.6.0
channels:
  order.placed:
    subscribe: {{message: {{payload: {{properties: {{{message}: {{type: integer}}}}}}}}}}
"""
        parts = f"Made: {{properties: {{{reply}: {{type: integer}}}}}}"
        return {"openapi.yaml": routes, "parts.yaml": parts, "asyncapi.yaml": topics}

    await publish(
        mesh,
        specs=documents(),
        orders=server("email: str", "id: int"),
        web=client(),
        billing=consumer("total: int"),
        deploy=DEPLOY,
    )

    assert await found(mesh, specs=documents(reply="order_id", message="sum")) == [
        ("breaking", "POST /orders#id", "web/web.mjs:3"),
        ("breaking", "order.placed#total", "billing/bill.py:5"),
    ]


@pytest.mark.parametrize(("folder", "counts"), [("api", True), ("tests", False)])
async def test_a_changed_test_is_no_consumer_of_a_schema(mesh, folder, counts):
    def schemas(name):
        schema = {"type": "object", "properties": {name: {"type": "integer"}}, "required": [name]}
        return {"schemas/order.placed.json": json.dumps(schema)}

    listens = """asyncapi: 2.6.0
channels:
  order.placed:
    publish: {message: {payload: {properties: {total: {type: integer}}, required: [total]}}}
"""
    await publish(mesh, schemas=schemas("total"), billing=python("billing"))

    findings = await found(
        mesh, schemas=schemas("sum"), billing={f"{folder}/asyncapi.yaml": listens}
    )

    assert [subject for _, subject, *_ in findings] == ["order.placed#total"] * counts
