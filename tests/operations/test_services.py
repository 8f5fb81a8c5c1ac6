"""Trace, impact and loose ends, on a small system in a real store."""

import pytest

from repomesh_operations.core.errors import RefusalError
from repomesh_operations.questions.code.graph import code_graph
from repomesh_operations.questions.edges import edges
from repomesh_operations.questions.impact.operation import impact
from repomesh_operations.questions.services.loose_ends import orphans, unresolved
from repomesh_operations.questions.services.trace import trace

ORDERS = """import os
from fastapi import FastAPI
from kafka import KafkaProducer

app = FastAPI()
producer = KafkaProducer()

def announce():
    producer.send(os.environ["OUT_TOPIC"], b"")

@app.post("/orders")
def place():
    announce()

@app.get("/orders/{id}")
def show(id):
    return id
"""
BILLING = """import os, requests
from kafka import KafkaConsumer

def work():
    for message in KafkaConsumer("order.placed"):
        requests.post(os.environ["LEDGER_URL"] + "/entries")

def refund():
    KafkaConsumer("order.refunded")
"""
WEB = """const express = require("express");
const app = express();
app.get("/about", (request, response) => {
  response.send("");
});
app.post("/checkout", async (request, response) => {
  await fetch(`${process.env.SHOP_URL}/shop/orders`, { method: "POST" });
});
"""
COMPOSE = """services:
  web: {image: acme/web, environment: [SHOP_URL=http://edge]}
  orders: {image: acme/orders, environment: [OUT_TOPIC=order.placed]}
"""


@pytest.fixture
async def shop(mesh):
    mesh.write("orders", {"app.py": ORDERS})
    mesh.write("billing", {"worker.py": BILLING})
    mesh.write("web", {"server.js": WEB})
    mesh.write("mobile", {"buy.js": 'fetch("http://web/checkout", { method: "POST" });'})
    nginx = "server { location /shop/ { proxy_pass http://orders/; } }"
    mesh.write("edge", {"nginx.conf": nginx, "Dockerfile": "FROM nginx"})
    staging = "services: {web: {environment: [SHOP_URL=https://mock.example.com]}}"
    other = "services: {orders: {environment: [OUT_TOPIC=order.refunded]}}"
    files = {"compose.yaml": COMPOSE, "compose.staging.yaml": staging, "compose.qa.yaml": other}
    mesh.write("deploy", files)
    await mesh.scan()
    return mesh


def flow(reply):
    return [(step.level, step.repo, step.relation, step.name) for step in reply.steps]


def places(reply):
    return {(a.depth, a.repo, a.line, a.possible) for a in reply.affected}


async def test_a_trace_goes_through_a_gateway_to_the_handler_and_on_to_consumers(shop):
    reply = await shop.ask(trace, target="POST /checkout", env="compose")

    assert [(caller.repo, caller.path) for caller in reply.callers] == [("mobile", "buy.js")]
    assert flow(reply) == [
        (0, "web", "serves", "POST /checkout"),
        (1, "web", "calls", "POST /shop/orders"),
        (2, "edge", "forwards", "ANY /shop/**"),
        (3, "orders", "serves", "POST /orders"),
        (4, "orders", "publishes", "${OUT_TOPIC}"),
        (5, "billing", "consumes", "order.placed"),
        (6, "billing", "calls", "POST /entries"),
    ]
    assert reply.steps[-1].note == "nothing sets the variable LEDGER_URL"
    assert flow(await shop.ask(trace, target="GET /about")) == [(0, "web", "serves", "GET /about")]
    assert flow(await shop.ask(trace, target="GET /shop/orders/7")) == [
        (0, "edge", "forwards", "ANY /shop/**"),
        (1, "orders", "serves", "GET /orders/{}"),
    ]
    cut = await shop.ask(trace, target="POST /checkout", depth=1)
    assert "limit" in {gap.kind for gap in cut.gaps}


async def test_impact_crosses_routes_gateways_and_topics(shop):
    gateway = (1, "edge", 1, True)
    route = await shop.ask(impact, target="orders:POST /orders")
    assert places(route) == {gateway, (1, "web", 7, False), (2, "mobile", 1, False)}
    assert places(await shop.ask(impact, target="GET /orders/42")) == {gateway}
    assert places(await shop.ask(impact, target="POST /orders", env="staging")) == {gateway}

    topic = await shop.ask(impact, target="order.placed")
    assert [(a.symbol, a.environments) for a in topic.affected] == [
        ("work", ["compose", "staging"])
    ]
    symbol = await shop.ask(impact, target="orders:announce")
    assert {a.repo for a in symbol.affected} == {"orders", "billing", "edge", "web", "mobile"}

    in_staging = {
        (edge.from_, edge.to) for edge in (await shop.ask(edges, env="staging", kind="api")).data
    }
    assert in_staging == {("edge", "orders"), ("mobile", "web")}


async def test_unknown_targets_and_environments_are_refused(shop):
    with pytest.raises(RefusalError, match="has a route, method or topic 'web:GET /nothing'"):
        await shop.ask(impact, target="web:GET /nothing")
    with pytest.raises(RefusalError, match="Links name these: compose, qa, staging"):
        await shop.ask(trace, target="order.placed", env="prod")


async def test_loose_ends_are_listed_with_what_is_missing(shop):
    found = (await shop.ask(orphans, env="compose")).data
    assert [(o.repo, o.name, o.missing, o.possibly_used) for o in found] == [
        ("billing", "order.refunded", "producer", False),
        ("orders", "GET /orders/{}", "caller", True),
        ("web", "GET /about", "caller", False),
    ]

    [call] = (await shop.ask(unresolved)).data
    assert (call.repo, call.line, call.address) == ("billing", 6, "${LEDGER_URL}/entries")
    assert call.reason == "nothing sets the variable LEDGER_URL"


async def test_routes_and_topics_are_nodes_of_the_typed_graph(shop):
    graph = await shop.ask(code_graph, target="orders")

    names = {node.id: node.name for node in graph.nodes}
    assert {(names[e.source], e.kind, names[e.target]) for e in graph.edges} >= {
        ("place", "serves", "POST /orders"),
        ("POST /orders", "triggers", "place"),
        ("announce", "publishes", "${OUT_TOPIC}"),
        ("POST /orders", "propagates_event", "${OUT_TOPIC}"),
    }


async def test_presumed_ends_show_only_where_they_link(mesh):
    sender = """import acme_mq
class PaidPublisher:
    topic = "order.paid"
class IdlePublisher:
    topic = "order.idle"
"""
    receiver = sender.replace("Publisher", "Listener").replace("order.idle", "cart.idle")
    mesh.write("orders", {"app.py": sender})
    mesh.write("books", {"app.py": receiver})
    await mesh.scan()

    (edge,) = (await mesh.ask(edges)).data
    assert (edge.from_, edge.to, edge.status, edge.confidence) == ("books", "orders", "active", 0.8)
    assert [(e.path, e.line, e.resolver) for e in edge.evidence] == [("app.py", 3, "message-names")]
    traced = await mesh.ask(trace, target="order.paid")
    assert {(step.repo, step.line) for step in traced.steps} == {("orders", 3), ("books", 3)}
    assert (await mesh.ask(orphans)).data == []
    assert (await mesh.ask(unresolved, external=True)).data == []
