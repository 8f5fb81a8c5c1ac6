from pathlib import Path

import pytest

from repomesh_cli.scanning import scan_folders
from tests.support.marked import facts_in
from tests.support.services import resolve_repos

ROOT = Path(__file__).parents[4]


async def test_a_constant_of_a_shared_package_names_the_subject(mesh, tmp_path):
    def service(base, subject):
        return f"""import {{ {base}, Subjects }} from "@shop/common";
        class Mine extends {base} {{ subject = Subjects.{subject}; }}"""

    files = {
        "common/subjects.ts": 'export enum Subjects { Paid = "order:paid", Sent = "order:sent" }',
        "orders/app.ts": service("Publisher", "Paid"),
        "mail/app.ts": service("Listener", "Paid"),
        "tracking/app.ts": service("Listener", "Sent"),
        "audit/app.js": 'require("nats").connect().subscribe("order:paid");',
    }
    for path, source in files.items():
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(source)

    await scan_folders(mesh.session, sorted(tmp_path.glob("*")))

    assert {(start, end) for start, end, via in await mesh.edges() if via == "message"} == {
        ("mail", "orders"),
        ("audit", "orders"),
    }


def test_repomesh_finds_its_own_topics():
    patterns = (
        "libs/graphcore/graphcore/**/*.py",
        "services/*/*/handlers.py",
        "services/cli/*/scanning.py",
    )
    paths = [path for pattern in patterns for path in ROOT.glob(pattern)]

    files = {str(path.relative_to(ROOT)): path.read_text() for path in paths}

    facts = {fact for _, _, fact in facts_in(files)}

    for topic in ("scan.requested", "scan.completed", "scan.failed", "inference.completed"):
        assert {f"sends any {topic}", f"receives any {topic}"} <= facts


async def test_a_request_that_an_exchange_routes_depends_on_the_queues_handler():
    asking = """import org.springframework.amqp.rabbit.core.RabbitTemplate;
    class A { RabbitTemplate t; void f() { t.convertSendAndReceive("shop", "quote", x); } }"""

    def replying(queue):
        return f"""import pika
channel.queue_bind("{queue}s", "shop", "{queue}")
channel.basic_consume("{queue}s", lambda c, m, given, body: answer(given.reply_to))"""

    found = await resolve_repos(
        {"web": {"A.java": asking}}
        | {name: {"a.py": replying(name)} for name in ("quote", "invoice")}
    )

    assert found.pairs() == {("web", "quote")}


async def test_a_subscription_that_no_code_makes_is_of_the_topic_that_it_is_named_after():
    client = "from google.cloud import pubsub_v1\npubsub_v1."
    repos = {
        "orders": {"a.py": client + "PublisherClient().publish('paid', b'')"},
        "billing": {"a.py": client + "SubscriberClient().subscribe('paid-sub', take)"},
        "mail": {"a.py": client + "SubscriberClient().subscribe('paid-late', take)"},
    }

    assert (await resolve_repos(repos)).pairs() == {("billing", "orders")}


async def test_a_wrapped_grpc_client_is_linked_only_by_a_method_that_its_server_handles():
    cart = """import grpc, shop_pb2_grpc
class Cart:
    def GetCart(self, request, context): ...
shop_pb2_grpc.add_CartServiceServicer_to_server(Cart(), server)"""
    calling = "import 'grpc'; import {make} from 'kit'; const cartClient = make(); cartClient.%s(1)"
    repos = {"web": {"a.js": calling % "getCart"}, "admin": {"a.js": calling % "setTimeout"}}

    assert (await resolve_repos(repos | {"cart": {"a.py": cart}})).pairs() == {("web", "cart")}


NAMED_ALIKE = {
    "a constant of a package that is not scanned": ("Topics.Paid", True),
    "a variable that says what it carries": ("process.env.ORDER_PAID_TOPIC", True),
    "a variable that any service may have": ("process.env.RETRY_TOPIC", False),
}


@pytest.mark.parametrize(("name", "is_linked"), NAMED_ALIKE.values(), ids=NAMED_ALIKE)
async def test_both_ends_take_their_topic_from_one_name_that_nothing_fills(name, is_linked):
    start = "import {Kafka} from 'kafkajs'; import {Topics} from '@acme/kit'; new Kafka({})."
    repos = {
        "orders": {"a.js": f"{start}producer().send({{topic: {name}}})"},
        "billing": {"a.js": f"{start}consumer().subscribe({{topic: {name}}})"},
        "mail": {"a.js": f"{start}consumer().subscribe({{topic: Topics.Sent}})"},
    }

    found = await resolve_repos(repos)

    assert found.pairs() == ({("billing", "orders")} if is_linked else set())


async def test_a_constant_that_is_named_as_a_topic_is_shared_from_any_file():
    imports = "import com.acme.Shop; import org.springframework.kafka.annotation.KafkaListener;"
    repos = {
        "kit": {
            "Shop.java": 'class Shop { static final String PAID_TOPIC = "paid", BRAND = "paid"; }'
        },
        "orders": {"a.py": "import kafka\nkafka.KafkaProducer().send('paid', b'')"},
    } | {
        name: {
            "A.java": f"{imports} class A {{ @KafkaListener(topics = Shop.{field}) void f() {{}} }}"
        }
        for name, field in (("billing", "PAID_TOPIC"), ("mail", "BRAND"))
    }

    assert (await resolve_repos(repos)).pairs() == {("billing", "orders")}


async def test_a_bus_that_hides_its_exchange_gets_what_is_routed_by_its_key():
    consuming = "import aio_pika\nbus.on('%s', take)"
    repos = {
        "orders": {"a.py": "import pika\nchannel.basic_publish('shop', 'order.paid', b'')"},
        "billing": {"a.py": consuming % "order.paid"},
        "mail": {"a.py": consuming % "order.sent"},
    }

    assert (await resolve_repos(repos)).pairs() == {("billing", "orders")}
