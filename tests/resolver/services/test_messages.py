"""A consumer depends on every producer, and the sender of a request on its handler."""

import pytest

from graphcore.facts import service_facts
from graphcore.facts.services import Binding, Channel, Form, Protocol
from graphcore.facts.text import UNKNOWN, Hole, HoleKind
from graphcore.vocabulary import Certainty
from repomesh_scanner.readers.deploy.interpolation import placeholders
from tests.support.services import repo, resolve_facts

KAFKA, AMQP, NATS, ANY = Protocol.KAFKA, Protocol.AMQP, Protocol.NATS, Protocol.UNKNOWN


def channel(name, protocol=KAFKA, exchange=None, broker=None, **traits):
    name, exchange, broker = (
        placeholders(x) if isinstance(x, str) else x for x in (name, exchange, broker)
    )
    return Channel(protocol, Form.TOPIC, name, exchange, broker, **traits)


def sends(*given, **traits):
    return service_facts.sends(channel(*given, **traits), 1)


def receives(*given, **traits):
    return service_facts.receives(channel(*given, **traits), 1)


CASES = {
    "one name": (sends("orders"), receives("orders"), True),
    "another name": (sends("orders"), receives("orders.dead"), False),
    "another protocol": (sends("orders"), receives("orders", NATS), False),
    "a hidden protocol": (sends("orders"), receives("orders", ANY), True),
    "a list": (sends("orders"), receives("carts, orders"), True),
    "a NATS tail": (sends("a.b.c", NATS), receives("a.>", NATS), True),
    "a NATS word": (sends("a.b.c", NATS), receives("a.*", NATS), False),
    "MQTT": (sends("a/b/c", Protocol.MQTT), receives("a/+/c", Protocol.MQTT), True),
    "a regular expression": (sends("shop.orders"), receives((r"^shop\..*",), regex=True), True),
    "a run-time part": (sends(("order.", UNKNOWN), NATS), receives("order.paid", NATS), True),
    "a run-time name": (sends((UNKNOWN,)), receives("orders"), False),
    "a queue's URL": (
        sends("https://sqs.aws.com/1/jobs", Protocol.SQS),
        receives("jobs", Protocol.SQS),
        True,
    ),
    "a routing key": (sends("order.paid", AMQP, "shop"), receives("order.#", AMQP, "shop"), True),
    "another routing key": (
        sends("cart.paid", AMQP, "shop"),
        receives("order.#", AMQP, "shop"),
        False,
    ),
    "another exchange": (sends("paid", AMQP, "shop"), receives("paid", AMQP, "bank"), False),
    "a fanout": (sends("", AMQP, "shop"), receives("", AMQP, "shop"), True),
    "the default exchange": (sends("jobs", AMQP), receives("jobs", AMQP), True),
    "a key that is no queue": (sends("jobs", AMQP, "shop"), receives("jobs", AMQP), False),
    "different brokers": (sends("a", broker="eu:9092"), receives("a", broker="us:9092"), False),
    "nodes of a cluster": (sends("a", broker="k-1:9092"), receives("a", broker="k-2:9092"), True),
    "a local broker": (sends("a", broker="eu:9092"), receives("a", broker="localhost:9092"), True),
}


@pytest.mark.parametrize(("sender", "receiver", "links"), CASES.values(), ids=CASES)
async def test_which_ends_meet(sender, receiver, links):
    found = await resolve_facts({"a": repo(sender), "b": repo(receiver)})

    assert found.pairs() == ({("b", "a")} if links else set())


async def test_a_consumer_depends_on_every_producer():
    found = await resolve_facts(
        {"a": repo(sends("x")), "b": repo(sends("x")), "c": repo(receives("x"))}
    )

    assert found.pairs() == {("c", "a"), ("c", "b")}


async def test_the_sender_of_a_request_is_the_dependent_and_two_handlers_are_ambiguous():
    repos = {"a": repo(sends("x", request=True)), "b": repo(receives("x", request=True))}
    assert (await resolve_facts(repos)).pairs() == {("a", "b")}

    found = await resolve_facts(repos | {"c": repos["b"]})
    assert (found.pairs(), found.pairs(Certainty.POSSIBLE)) == (set(), {("a", "b"), ("a", "c")})


async def test_a_queue_gets_what_its_bindings_let_through():
    definitions = (
        '{"bindings": [{"source": "shop", "destination": "inner", "routing_key": "order.*"}]}'
    )
    found = await resolve_facts(
        {
            "orders": repo(sends("order.paid", AMQP, "shop")),
            "carts": repo(sends("cart.full", AMQP, "shop")),
            "broker": repo(files={"definitions.json": definitions}),
            "mail": repo(
                receives("mails", AMQP),
                service_facts.binding(Binding(AMQP, ("mails",), ("inner",)), 1),
            ),
        }
    )

    assert found.pairs() == {("mail", "orders")}


async def test_a_producers_name_is_filled_through_its_config_and_its_deployment():
    config = {"src/main/resources/application.yml": "app.topics.out: ${OUT_TOPIC:unused}"}
    compose = {"compose.yaml": "services: {a: {image: acme/a, environment: [OUT_TOPIC=paid]}}"}
    found = await resolve_facts(
        {
            "a": repo(sends("${app.topics.out}"), files=config),
            "unset": repo(sends("${OUT_TOPIC}")),
            "b": repo(receives("paid")),
            "c": repo(receives("unused")),
            "deploy": repo(files=compose),
        }
    )

    assert {(x.source, x.target, x.environments) for x in found.links} == {("b", "a", ("compose",))}


async def test_a_producers_name_may_start_with_a_hole():
    producer = repo(sends("${STAGE}.orders"), files={".env": "STAGE=eu"})

    found = await resolve_facts(
        {"a": producer, "b": repo(receives("eu.orders")), "c": repo(receives("us.orders"))}
    )

    assert found.pairs() == {("b", "a")}


async def test_a_shared_packages_constant_names_a_topic():
    name = (Hole(HoleKind.CONSTANT, "npm:common#Subjects.Paid"),)
    found = await resolve_facts(
        {
            "common": repo(service_facts.constant(name[0].name, ("order:paid",), 1)),
            "a": repo(sends(name)),
            "b": repo(receives(name)),
            "c": repo(receives("order:paid")),
        }
    )

    assert found.pairs() == {("b", "a"), ("c", "a")}


async def test_an_unset_variable_that_any_service_may_have_is_only_a_possible_link():
    found = await resolve_facts(
        {"a": repo(sends("${JOB_TOPIC}")), "b": repo(receives("${JOB_TOPIC}"))}
    )

    assert (found.pairs(), found.pairs(Certainty.POSSIBLE)) == (set(), {("b", "a")})
    assert found.reasons == {"nothing sets the variable JOB_TOPIC"}


async def test_asyncapi_documents_of_both_versions_give_ends():
    old = "asyncapi: 2.6.0\nchannels: {order.paid: {subscribe: {}}}"
    new = """asyncapi: 3.0.0
channels: {paid: {address: order.paid}}
operations: {a: {action: receive, channel: {$ref: '#/channels/paid'}}}"""

    found = await resolve_facts(
        {"a": repo(files={"asyncapi.yml": old}), "b": repo(files={"api.yml": new})}
    )

    assert found.pairs() == {("b", "a")}


async def test_a_name_with_a_part_known_only_at_run_time_links_in_the_store(mesh):
    client = "import redis\n\ndef run(region):\n    redis.Redis()"
    mesh.write("a", {"app.py": f"{client}.publish(f'orders.paid.{{region}}', 1)\n"})
    mesh.write("b", {"app.py": f"{client}.pubsub().subscribe(f'orders.paid.{{region}}')\n"})

    await mesh.scan()

    assert await mesh.pairs() == {("b", "a")}
