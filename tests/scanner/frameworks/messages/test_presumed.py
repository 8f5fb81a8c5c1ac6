# ruff: noqa: E501
"""No library in these samples has a rule."""

import pytest

from graphcore.vocabulary import Certainty
from tests.support.linking import link_repo
from tests.support.services import resolve_repos


def python(source, path="app.py"):
    return {path: f"import acme_mq\n{source}\n"}


def java(source):
    return {"App.java": f"import com.acme.messaging.Hub;\n{source}\n"}


def node(source):
    return {"app.js": f'import mq from "acme-mq";\n{source}\n'}


def go(source):
    return {"app.go": f'package app\nimport "example.com/acme/mq"\n{source}\n'}


KNOWN_SENDER = {"app.py": 'import kafka\nkafka.KafkaProducer().send("order.paid", b"")'}
KNOWN_RECEIVER = {"app.py": 'import kafka\nkafka.KafkaConsumer("order.paid")'}

SENDERS = {
    "a verb of messaging": python('hub.publish("order.paid", order)'),
    "a common verb on a broker": python('self.broker.fire("order.paid", order)'),
    "a client of a broker's library": {
        "app.ts": 'import { Client } from "acme-mq";\nclass A { constructor(private books: Client) {}\n'
        'pay() { this.books.send("order.paid", 1); } }'
    },
    "a record's factory": java('class A { void f() { out.write(ProducerNote.create("order.paid", 1)); } }'),
    "a producer for analytics": node('analyticsProducer.send({ topic: "order.paid" });'),
    "a producer for audits": python('audit_producer.send("order.paid")'),
    "an audit that is published": python('audit.publish("order.paid", 1)'),
    "an audit that is given a topic": node('audit.send({ topic: "order.paid" });'),
    "a broker's client for audits": {
        "app.ts": 'import { Client } from "acme-mq";\nclass A { constructor(private audit: Client) {}\n'
        'pay() { this.audit.send("order.paid", 1); } }'
    },
    "an audit log that publishes": python(
        'class Audit:\n    def write_event(self, event_type): hub.publish(event_type, 1)\naudit = Audit()\naudit.write_event("order.paid")'
    ),
    "an event that is written to an outbox": python('outbox.write_event(event_type="order.paid")'),
    "an event that is sent": python('hub.send_event("order.paid")'),
    "a verb after pub-sub": node('pubSubPublish("order.paid", 1);'),
    "a raw command": node('link.raw(["XADD", "order.paid", "*"]);'),
    "a wrapper's caller": python('def tell(what): hub.publish(what, 1)\ndef pay(): tell("order.paid")'),
    "a labelled argument in a publisher": go(
        'type OrderPublisher struct{}\nfunc (p OrderPublisher) Paid() { p.out <- mq.Note{Topic: "order.paid"} }'
    ),
    "options set in a function": node('hub.addProducer((options) => { options.topic = "order.paid"; });'),
    "a field that is lost on the way": go(
        'func load() any { return mq.Settings(map[string]string{"PaidTopic": "order.paid"}) }\n'
        "func pay(app mq.App) { app.Hub.Publish(app.Held().PaidTopic, nil) }"
    ),
    "a line of Scala": {"App.scala": 'import akka.kafka._\nnew ProducerRecord[K, V]("order.paid", 1)'},
    "a publisher of logs": python('log_publisher.add("order.paid", 1)'),
    "a library whose name says nothing": {"app.rb": 'Drip::SyncProducer.call(order, topic: "order.paid")'},
    "a topic that is named for a thing": python('TOPIC_USER = "order.paid"\nhub.fire(TOPIC_USER, 1)'),
    "an event's class": java("class A { void f() { pending.add(new OrderPaidEvent(1)); } }"),
    "a function named for the event": python("self.producer.send_order_paid(order)"),
    "a tag": node('function pay() { hub.publish(where(), { type: "ORDER_PAID" }); }'),
}  # fmt: skip
RECEIVERS = {
    "an annotation": java('class A { @HubListener("order.paid") void take(String text) {} }'),
    "an annotation with no verb": java('class A { @Queue("order.paid") void take(String text) {} }'),
    "a listener's field": python('class Books(acme_mq.Listener):\n    subject = "order.paid"'),
    "the direction in a label": python('acme_mq.App(input_topic="order.paid").run()'),
    "its folder": python('acme_mq.attach(take, topic="order.paid")', "consumers/books.py"),
    "its component's one role": python("hub.subscribe(table.topics())")
    | python('PAID_TOPIC = "order.paid"\nroute(PAID_TOPIC, take)', "routes.py"),
    "a setting": python('import os\nhub.consume(os.environ["PAID"], take)') | {".env": "PAID=order.paid"},
    "a section of the settings": go(
        'import "github.com/spf13/viper"\nfunc run() { mq.NewConsumer(viper.GetString("paid")) }'
    )
    | {"config.yaml": "paid:\n  topic: order.paid\n"},
    "a line of Elixir": {"books.ex": 'use KafkaEx.GenConsumer\nopts = [topics: ["order.paid"]]'},
    "an input beside an output": python('acme_mq.pipe(source_topic="order.paid", sink_topic="bill.sent")'),
    "a handler's parameter": java("class A { void on(OrderPaid event) {} }"),
    "a table of handlers": node('const eventHandlers = { "order.paid": take };'),
    "a table keyed by an enum of events": python(
        'class OrderEvents:\n    PAID = "order.paid"\ndef book(note): pass\nWIRING = {"shop": {OrderEvents.PAID: book}}'
    ),
    "a switch": node('function take(event) {\n  switch (event.type) {\n    case "OrderPaid":\n  }\n}'),
    "a case after an inner switch": go(
        'func take(event Note) {\n\tswitch event.Type {\n\tcase "a":\n\t\tswitch size {\n\t\tcase 1:\n\t\t}\n\tcase "order.paid":\n\t}\n}'
    ),
    "a bus with a page's verb": node('eventBus.addEventListener("order.paid", take);'),
    "a comparison": python('def take(message):\n    if message["type"] == "order_paid": pass'),
}  # fmt: skip
NEITHER = {
    "no broker": {"app.py": 'hub.publish("order.paid", 1)\nhub.subscribe("order.paid", take)'},
    "a constant that is only defined": python('PAID_TOPIC = "order.paid"\nhub.subscribe(topics())'),
    "a topic that is only created": python('def start():\n    create_topic("order.paid")\n    return Producer()'),
    "a log": python('class Consumer:\n    def f(self): logger.info(describe(topic="order.paid"))'),
    "a test": python('hub.publish("order.paid", 1)\nhub.subscribe("order.paid", f)', "test_app.py"),
    "a browser's socket": node('socket.emit("order.paid", 1); socket.on("order.paid", take); // topic'),
    "a subscription of a browser": node(
        'import { PubSub } from "graphql-subscriptions";\nconst pubSub = new PubSub();\npubSub.publish("order.paid", 1);'
    ),
    "a listener's other field": python('class Books(Listener):\n    done_topic = "order.paid"'),
    "a constant in Scala": {"Topics.scala": '// kafka producer\nval paidTopic = "order.paid"'},
    "a default that no caller leaves": python('def consume(queue="order.paid"): link.attach(queue=queue)'),
    "an emitter's decorator": {
        "a.ts": 'import mq from "acme-mq";\nimport { OnEvent } from "@nestjs/event-emitter";\n'
        'class A { @OnEvent("order.paid") take() {} }'
    },
    "a comparison in comments": node('function take(event) {\n/*\nif (event.type === "order.paid") {}\n*/\nf(); // event.type === "order.paid"\n}'),
    "a comparison in a docstring": python('def take(event):\n    """\n    Unless event.type == "order.paid"\n    """'),
    "a table after a switch": {
        "a.php": '<?php\nuse Acme\\Messaging\\Hub;\nreturn match($event->type) {\n  "a.bc" => 1,\n};\n$labels = [\n  "order.paid" => "Paid",\n];'
    },
    "an example in Elixir's docs": {"books.ex": '@doc """\nKafka.publish(topic: "order.paid")\n"""\n'},
    "a comment in Scala": {"Books.scala": 'import kafka.Producer\n/*\nproducer.publish(topic = "order.paid")\n*/'},
    "a page's events": node('window.addEventListener("order.paid", take);\nwindow.dispatchEvent(new CustomEvent("order.paid"));'),
    "a mail's subject": node('mailer.sendMail({ to, subject: "order.paid" });'),
    "a chat's channel": node('slack.chat.postMessage({ channel: "order.paid", text });'),
    "an event for analytics": node('function pay() { analytics.sendEvent({ event: "order.paid" }); }'),
    "a key to translate": node('function publishOrder() { t("order.paid"); }'),
    "a webhook that is sent": node('function pay() { webhooks.sendEvent({ type: "order.paid" }); }'),
    "a webhook that is verified": node(
        'function take(body) {\n  const event = bank.webhooks.check(body);\n  if (event.type === "order.paid") {}\n}'
    ),
    "an audit log": python('def pay(): audit.write_event(event_type="order.paid")'),
    "an audit log that is read": python('audit.read_events("order.paid")'),
    "an audit log in a publisher": python('def publish_order(): audit.record("order.paid")'),
    "an audit log's function": python('send_audit_event("order.paid")'),
    "an audit log's type": java('class A { AuditService it; void f() { it.sendEvent("order.paid"); } }'),
    "an audit's annotation": java('class Listener { @Audited("order.paid") void f() {} }'),
    "an event's class in an audit log": python("audit.add(OrderPaidEvent(1))"),
    "a tag in an audit log": node('function pay() { hub.publish(where(), 1); audit.add({ type: "order.paid" }); }'),
    "a tag in a log": node('function pay() { hub.publish(where(), 1); logger.info({ event: "order.paid" }); }'),
    "an event for telemetry": python('telemetry.emit_event("order.paid")'),
    "an event that is stored": python('def pay(): table.put_event(event_type="order.paid")'),
    "an option of a pub-sub": node('makePubSub(refs, "order.paid"); // publish'),
    "a group": python('hub.subscribe(topic="carts", group_id="order.paid")'),
    "a state": node('function take(event) {\n  switch (order.status) {\n    case "ORDER_PAID":\n  }\n}'),
    "a domain event": java("class OrderPaid extends DomainEvent {}\nclass A { Object f() { return new OrderPaid(1); } }"),
    "another kind of object": node('cache.put("order.paid", 1); page.on("order.paid", take); // queue'),
}  # fmt: skip


async def pairs(certainty=Certainty.CERTAIN, **repos):
    return (await resolve_repos(repos)).pairs(certainty)


@pytest.mark.parametrize("files", SENDERS.values(), ids=SENDERS)
async def test_the_words_around_a_name_tell_its_sender(files):
    assert await pairs(it=files, known=KNOWN_RECEIVER, rival=KNOWN_SENDER) == {
        ("known", "it"),
        ("known", "rival"),
    }


@pytest.mark.parametrize("files", RECEIVERS.values(), ids=RECEIVERS)
async def test_the_words_around_a_name_tell_its_receiver(files):
    assert await pairs(it=files, known=KNOWN_SENDER, rival=KNOWN_RECEIVER) == {
        ("it", "known"),
        ("rival", "known"),
    }


@pytest.mark.parametrize("files", NEITHER.values(), ids=NEITHER)
async def test_a_look_alike_is_on_neither_side(files):
    resolved = await resolve_repos({"it": files, "out": KNOWN_SENDER, "in": KNOWN_RECEIVER})

    assert {(link.source, link.target) for link in resolved.links} == {("in", "out")}


async def test_a_name_with_no_side_is_proposed_where_the_component_does_both():
    both = python("hub.publish(topic_of(x), x)\nhub.subscribe(topics(), f)") | python(
        'route(topic="order.paid")', "routes.py"
    )

    assert await pairs(it=both, known=KNOWN_SENDER) == set()
    assert await pairs(Certainty.PROPOSED, it=both, known=KNOWN_SENDER) == {("it", "known")}


async def test_an_envelope_and_a_shared_exchange_join_nothing():
    sender = java(
        'import com.acme.rabbit.Link;\nclass A { void f() { link.publish("shop", "cart.filled", new GlobalEvent(1)); } }'
    )
    receiver = java(
        "import com.acme.rabbit.Link;\nclass B { void on(GlobalEvent e) {}\n"
        'void f() { link.subscribe(SHOP_EXCHANGE, "%s", this::on); } static final String SHOP_EXCHANGE = "shop"; }'
    )

    def bound_to(key):
        return {path: source % key for path, source in receiver.items()}

    assert await pairs(a=sender, b=bound_to("order.*"), c=bound_to("cart.*")) == {("c", "a")}


async def test_a_sender_of_requests_depends_on_their_handler():
    handler = {
        "a.ts": 'import { MessagePattern } from "@nestjs/microservices";\n'
        'class A { @MessagePattern("cart.total") total() { return 1; } }'
    }

    assert await pairs(web=node('broker.send("cart.total", 1);'), carts=handler) == {
        ("web", "carts")
    }


async def test_a_call_is_a_request_if_its_reply_is_taken():
    handler = python('acme_mq.EventReceiver(queue_name="totals", service=Carts)')
    asking, telling = (python(f'{kept}producer.call("totals", 1)') for kept in ("total = ", ""))

    assert await pairs(web=asking, carts=handler) == {("web", "carts")}
    assert await pairs(web=telling, carts=handler) == {("carts", "web")}


async def test_a_presumed_handler_is_no_rival_of_a_known_one():
    imports = 'import { ClientKafka, MessagePattern } from "@nestjs/microservices";\n'
    handler = {"a.ts": imports + 'class A { @MessagePattern("cart.total") total() { return 1; } }'}
    asker = {
        "a.ts": imports
        + 'class A { constructor(private client: ClientKafka) {} f() { this.client.send("cart.total", 1); } }'
    }

    assert await pairs(web=asker, carts=handler, audit=node('hub.subscribe("cart.total", f);')) == {
        ("web", "carts")
    }


async def test_a_packages_method_sends_for_those_who_call_it():
    outlet = """package lib; import org.springframework.kafka.core.KafkaTemplate;
    public class KafkaOutlet { KafkaTemplate<String, Note> template;
      public void sendNote(Note note) { template.send("order.paid", note); } }"""
    caller = (
        "import lib.KafkaOutlet;\nclass A { KafkaOutlet kafka; void f(Note n) { kafka.%s(n); } }"
    )
    users = {name: {"A.java": caller % name} for name in ("sendNote", "sendOther")}

    shared = await pairs(lib={"KafkaOutlet.java": outlet}, books=KNOWN_RECEIVER, **users)
    service = {"KafkaOutlet.java": outlet, "A.java": caller % "sendNote"}
    private = await pairs(lib=service, books=KNOWN_RECEIVER, **users)

    assert shared == {("books", "lib"), ("books", "sendNote")}
    assert private == {("books", "lib")}


async def test_a_package_of_events_stands_for_its_broker():
    names = {"order.events.ts": 'export enum OrderEvents { PAID = "paid_up", LOST = "lost_it" }'}
    imports = 'import { OrderEvents } from "@shop/names";\nimport { Teller, OrderEvent } from "@shop/events";\n'
    sender = {
        "a.ts": imports
        + "class A { constructor(private it: Teller) {} f() { this.it.sendChange(OrderEvents.PAID, 1); } }"
    }
    paid, lost = (
        {"a.ts": imports + f"class B {{ @OrderEvent(OrderEvents.{x}) f() {{}} }}"}
        for x in ("PAID", "LOST")
    )

    assert await pairs(names=names, orders=sender, books=paid, claims=lost) == {("books", "orders")}


async def test_two_holders_of_one_queue_each_have_the_only_role_they_show():
    def holder(action):
        return {
            "Program.cs": 'using Azure.Storage.Queues;\nservices.AddSingleton(new QueueClient(address, "feed-queue"));',
            "A.cs": f"class A {{ void F(QueueClient queueClient) {{ queueClient.{action}; }} }}",
        }

    repos = {
        "api": holder("SendMessageAsync(body)"),
        "worker": holder("ReceiveMessageAsync()"),
        "idle": holder("Peek()"),
    }
    assert await pairs(**repos) == {("worker", "api")}


async def test_a_routing_key_that_nothing_fills_joins_by_its_constant():
    imports = "from shop.names import SHOP_EXCHANGE, OrderEvents\n"
    sender = python(imports + "amqp.publish(SHOP_EXCHANGE, OrderEvents.PAID, body)")
    paid, lost = (
        python(imports + f"def f(): pass\nWIRING = {{OrderEvents.{x}: f}}")
        for x in ("PAID", "LOST")
    )

    assert await pairs(orders=sender, books=paid, claims=lost) == {("books", "orders")}


def test_a_clients_credentials_are_no_names():
    files = python(
        'def publisher(user, password): pass\npublisher("svc-orders", "tulip-garden")\n'
        'acme_mq.Consumer(password="tulip-garden", topic="paid")\n'
        'acme_mq.Producer("mq:5672", "svc-orders", "tulip-garden")\n'
        'SECRET = "tulip-garden"\nhub.subscribe(SECRET)\n'
        'import pika\nhub.subscribe("orders.queue", "svc-orders", "tulip-garden")\n'
        'consume_from("rabbit-host", "svc-orders", "tulip-garden")'
    ) | {"a.ex": 'Kafka.subscribe(topic_sasl: "tulip-garden")'}

    stored = repr(link_repo(files))
    assert "paid" in stored
    assert "tulip" not in stored


def test_a_brokers_own_code_is_no_client_of_it():
    def sends(package):
        source = f"package {package};\nimport org.apache.kafka.generated.Hub;\n"
        source += 'class A { void f(Hub hub) { hub.enqueueAll("order.paid"); } }'
        return "order.paid" in repr(link_repo({"A.java": source}))

    assert sends("com.acme.kafka")
    assert not sends("org.apache.kafka.server")


async def test_a_binding_whose_key_is_lost_is_only_proposed():
    def on_shop(line):
        return {"app.py": f"import pika\ndef run(channel):\n    channel.{line}"}

    sender = on_shop('basic_publish("shop", "order.paid", b"")')
    lost, every = (
        on_shop(f'queue_bind(exchange="shop", queue=made(), routing_key={key})')
        for key in ("chosen()", '"#"')
    )

    assert await pairs(orders=sender, lost=lost, every=every) == {("every", "orders")}
    assert await pairs(Certainty.PROPOSED, orders=sender, lost=lost) == {("lost", "orders")}


async def test_a_stacks_ids_and_permissions_send_nothing():
    made = 'new WorkQueue(this, "order.paid", {});\n'
    stack = node(f"class Outgoing {{ f() {{ {made} }} }}")
    granting = node('route({ topic: "order.paid" });\nbus.grantPutEventsTo(worker);')
    putting = node('route({ topic: "order.paid" });\nbus.putEvents(entries);')

    found = await pairs(stack=stack, granting=granting, putting=putting, books=KNOWN_RECEIVER)
    assert found == {("books", "putting")}


async def test_a_library_that_nothing_in_its_repository_uses_is_only_proposed():
    library = {
        "kit/pyproject.toml": '[project]\nname = "kit"',
        "kit/kit/tell.py": "import kafka\nclass Teller:\n"
        '    def paid(self): kafka.KafkaProducer().send("order.paid", b"")',
    }
    used = library | {"main.py": "from kit.tell import Teller\nTeller().paid()"}

    assert await pairs(idle=library, used=used, books=KNOWN_RECEIVER) == {("books", "used/kit")}
    assert await pairs(Certainty.PROPOSED, idle=library, books=KNOWN_RECEIVER) == {
        ("books", "idle/kit")
    }


async def test_an_events_version_does_not_hide_it():
    sender = java("class A { void f() { hub.publish(new OrderReadyEventV2(1)); } }")
    ready, other = (
        java(f"class B {{ void on({x}V2 it) {{}} }}") for x in ("OrderReadyEvent", "OrderReady")
    )

    assert await pairs(orders=sender, vans=ready, other=other) == {("vans", "orders")}


async def test_a_table_that_leads_to_a_topic_names_a_lost_senders():
    def steps(table):
        return {
            "Topics.java": 'enum Topics { PAID("order.paid"), LOST("order.lost"); Topics(String topic) {} }',
            "Steps.java": f"class Steps {{ static final Object[][] NEXT = {table}; }}",
        } | java(
            'class A { @HubListener("step.done") void take(Step step) { hub.publish(step.topic(), step); } }'
        )

    leading, other = (steps(f'{{ {{ "ok", Topics.{x} }} }}') for x in ("PAID", "LOST"))

    assert await pairs(saga=leading, other=other, books=KNOWN_RECEIVER) == {("books", "saga")}


async def test_a_shared_class_reports_for_a_component_that_knows_no_broker():
    library = {
        "shared/jobs.py": "import kafka\nclass Tracker:\n"
        '    def update_status(self, job): kafka.KafkaProducer().send("order.paid", b"")\n'
        "    def update_progress(self, job): pass"
    }
    users = {
        name: {"app.py": f'from shared.jobs import Tracker\nTracker().update_{name}("begun")'}
        for name in ("status", "progress")
    }

    found = await pairs(lib=library, books=KNOWN_RECEIVER, **users)
    assert found == {("books", "lib"), ("books", "status")}


async def test_a_bus_that_is_only_started_feeds_handlers():
    def started(call):
        return {
            "Program.cs": f"builder.{call}();",
            "Books.cs": "class Books { public void Handle(OrderPaid message) {} }",
        }

    found = await pairs(bus=started("UseShopRabbitMq"), web=started("UseCors"), orders=KNOWN_SENDER)
    assert found == {("bus", "orders")}


async def test_a_shared_factory_tells_which_event_is_published():
    factory = """public static class Notes {
      public static OrderPaid Good(int id) => new(id);
      public static OrderDropped Bad(int id) => new(id); }"""
    sender = "using MassTransit;\nclass A { IBus bus; void F() { bus.Publish(Notes.%s(1)); } }"
    users = {name: {"A.cs": sender % name} for name in ("Good", "Bad")}
    books = {"B.cs": "using MassTransit;\nclass B : IConsumer<OrderPaid> {}"}

    assert await pairs(lib={"Notes.cs": factory}, books=books, **users) == {("books", "Good")}


async def test_a_topic_may_be_named_for_mail_though_no_address_is_kept():
    def given(value):
        source = 'import os, kafka\nkafka.KafkaConsumer(os.environ["TOPIC_MAIL"])'
        return {"app.py": source, ".env": f"TOPIC_MAIL={value}"}

    sender = {"app.py": 'import kafka\nkafka.KafkaProducer().send("MAIL", b"")'}

    assert await pairs(post=given("MAIL"), shop=sender) == {("post", "shop")}
    assert "ann.lee" not in repr(link_repo(given("ann.lee")))


@pytest.mark.parametrize(("count", "gaps"), [(40, 0), (41, 1)])
def test_channels_past_the_limit_on_a_list_are_a_gap(count, gaps):
    topics = [f"{'a' * size}.created" for size in range(3, 3 + count)]

    linked = link_repo(python(f"hub.subscribe({topics})"))["app.py"]

    assert ["first 40 channels" in spot.reason for spot in linked.blind] == [True] * gaps


def package(name, files):
    files = {"package.json": f'{{"name": "{name}", "main": "index.js"}}'} | files
    return {f"{name}/{path}": source for path, source in files.items()}


ON_REDIS = 'import redis from "redis";\nexport function tell(to) { redis.publish(to, 1); }\n'
TELLING = 'hub.publish("order.paid", 1);'


async def test_a_file_that_is_only_named_for_redis_is_no_client():
    own = {"redis.js": "export const port = 1", "a.js": f'import "./redis.js";\n{TELLING}'}
    shared = package("shop-redis", {"index.js": ON_REDIS}) | package(
        "app", {"a.js": f'import {{ tell }} from "shop-redis";\n{TELLING}'}
    )

    assert await pairs(own=own, shared=shared, books=KNOWN_RECEIVER) == {("books", "shared/app")}


async def test_redis_in_another_package_carries_only_a_bus_that_it_knows():
    core = package(
        "core", {"event-bus.js": "export const hub = {}", "a.js": f'import "./event-bus.js";\n{TELLING}'}
    )  # fmt: skip
    apart = core | package("adapter", {"index.js": ON_REDIS})
    joined = core | package("adapter", {"index.js": 'import "../core/event-bus.js";\n' + ON_REDIS})

    assert await pairs(apart=apart, joined=joined, books=KNOWN_RECEIVER) == {
        ("books", "joined/core")
    }


@pytest.mark.parametrize(
    ("value", "is_kept"), [("pipe", False), ("inherit", False), ("bills", True)]
)
def test_the_mode_of_a_standard_stream_is_no_name(value, is_kept):
    linked = link_repo(node(f'const input = {{ stream: "{value}" }};\nwriteTo(input.stream);'))

    assert any(fact.key.endswith(value) for fact in linked["app.js"].provides) is is_kept
