# ruff: noqa: E501
import pytest

from tests.support.marked import expected, found

SAMPLES = {
    "stream bindings that are no bean methods": {
        "pom.xml": "<project><artifactId>a</artifactId><dependencies><dependency><groupId>g"
        "</groupId><artifactId>spring-cloud-stream</artifactId></dependency></dependencies>"
        "</project>",
        "A.java": """
import java.util.function.Consumer;
import org.springframework.cloud.stream.messaging.Sink;
import org.springframework.cloud.stream.messaging.Source;
class A {
  @ServiceActivator(inputChannel = Sink.INPUT) void f(X x) {} // => receives any input
  @InboundChannelAdapter(Source.OUTPUT) X g() {} // => sends any output
  @ServiceActivator(inputChannel = "errorChannel") void h(X x) {}
}
@Component class OrderSink implements Consumer<X> {} // => receives any orderSink-in-0
class Printer implements Consumer<X> {}
""",
    },
    "faststream": {
        "app.py": """
from faststream.kafka import KafkaBroker
from faststream.rabbit import RabbitBroker, RabbitExchange, RabbitQueue
broker, rabbit = KafkaBroker(), RabbitBroker()
@broker.subscriber("orders", "paid")  # => receives kafka orders; receives kafka paid
@broker.publisher("billed")  # => sends kafka billed
async def bill(order):
    await broker.publish(order, topic="audit")  # => sends kafka audit
    await rabbit.publish(order, "jobs")  # => sends amqp jobs
@rabbit.subscriber(RabbitQueue("mail"), RabbitExchange("shop"))  # => receives amqp shop/mail
async def mail(order): ...
"""
    },
    "celery": {
        "billing/tasks.py": """
from celery import Celery, shared_task
app = Celery()
@app.task(name="bill")  # => handles any bill
def bill(order):
    app.send_task("mail.send", args=[order])  # => requests any mail.send
    app.signature("sms.send").delay()  # => requests any sms.send
@shared_task  # => handles any billing.tasks.refund
def refund(order): ...
""",
        "other.py": """
from invoke import task
@task
def build(context): ...
""",
    },
    "nameko": {
        "app.py": """
from nameko.events import EventDispatcher, event_handler
from nameko.rpc import RpcProxy, rpc
class Orders:
    name = "orders"
    dispatch = EventDispatcher()
    stock = RpcProxy("stock")
    @rpc  # => handles amqp nameko-rpc/orders.place
    def place(self, order):
        self.stock.reserve(order)  # => requests amqp nameko-rpc/stock.reserve
        self.dispatch("placed", order)  # => sends amqp orders.events/placed
    @event_handler("payments", "paid")  # => receives amqp payments.events/paid
    def paid(self, order): ...
"""
    },
    "bullmq": {
        "app.ts": """
import { Queue, Worker } from "bullmq";
import { Worker as Thread } from "worker_threads";
const mail = new Queue("mail"), idle = new Queue("idle");
mail.add("welcome", { id: 1 }); // => requests redis mail
new Worker("sms", handle); // => handles redis sms
new Thread("./thread.js");
new Set().add("x");
"""
    },
    "bull in nest": {
        "app.ts": """
import { InjectQueue, Processor } from "@nestjs/bull";
@Processor("sms") // => handles redis sms
class Texts {
  constructor(@InjectQueue("mail") private mail) {} // => requests redis mail
}
""",
        "old.js": """
const Queue = require("bull");
new Queue("video").process(handle); // => handles redis video
""",
    },
    "nestjs": {
        "app.ts": """
import { ClientProxy, EventPattern, MessagePattern } from "@nestjs/microservices";
import { EventEmitter2 } from "@nestjs/event-emitter";
class Orders {
  constructor(private client: ClientProxy, private local: EventEmitter2) {}
  @MessagePattern({ role: "orders", cmd: "get" }) // => handles any cmd:get role:orders
  get(id) {
    this.client.send({ cmd: "price" }, id); // => requests any cmd:price
    this.client.emit("order.seen", id); // => sends any order.seen
    this.local.emit("cache.stale", id);
    return this.orders.find(id);
  }
  @EventPattern("paid") // => receives any paid
  paid(order) {}
}
"""
    },
    "moleculer": {
        "app.js": """
const { ServiceBroker } = require("moleculer");
const broker = new ServiceBroker();
broker.emit("order.paid", order); // => sends any order.paid
"""
    },
    "spring cloud stream": {
        "build.gradle": """
dependencies { implementation "org.springframework.cloud:spring-cloud-starter-stream-kafka" }
""",
        "App.java": """
import java.util.function.*;
import org.springframework.cloud.stream.annotation.*;
import org.springframework.cloud.stream.function.StreamBridge;
import org.springframework.cloud.stream.messaging.Sink;
import org.springframework.context.annotation.Bean;
class App {
  @Bean // => receives any paid-in-0
  Consumer<Order> paid() { return order -> {}; }
  @Bean // => receives any bill-in-0; sends any bill-out-0
  Function<Order, Bill> bill() { return null; }
  @Bean Clock clock() { return null; }
  @StreamListener(Sink.INPUT) // => receives any input
  void run(StreamBridge bridge) {
    bridge.send("orders-out-0", order); // => sends any orders-out-0
  }
}
interface Channels {
  @Output("audit") MessageChannel audit(); // => sends any audit
}
""",
    },
    "a function bean without cloud stream": {
        "App.java": """
import java.util.function.Supplier;
import org.springframework.context.annotation.Bean;
class App {
  @Bean Supplier<String> ids() { return null; }
}
"""
    },
    "microprofile": {
        "App.java": """
import org.eclipse.microprofile.reactive.messaging.*;
class App {
  @Channel("orders") Emitter<Order> orders; // => sends any orders
  @Channel("prices") Multi<Price> prices; // => receives any prices
  @Incoming("paid") // => receives any paid
  @Outgoing("billed") // => sends any billed
  Bill bill(Order order) { return null; }
}
"""
    },
    "camel": {
        "Routes.java": """
import org.apache.camel.builder.RouteBuilder;
class Routes extends RouteBuilder {
  public void configure() {
    from("kafka:orders?groupId=a") // => receives any orders
      .to("log:seen");
    from("direct:start").to("activemq:queue:jobs"); // => sends any jobs
  }
}
"""
    },
    "dapr": {
        "App.cs": """
using Dapr;
using Dapr.Client;
class App {
  [Topic("pubsub", "paid")] // => receives any paid
  void Paid(DaprClient dapr) {
    dapr.PublishEventAsync("pubsub", "orders", 1); // => sends any orders
  }
}
""",
        "app.py": """
from dapr.clients import DaprClient
from dapr.ext.fastapi import DaprApp
@DaprApp(app).subscribe(pubsub="pubsub", topic="paid")  # => receives any paid
def paid(event):
    DaprClient().publish_event("pubsub", "orders", "x")  # => sends any orders
""",
        "app.js": """
const { DaprClient, DaprServer } = require("@dapr/dapr");
new DaprClient().pubsub.publish("pubsub", "orders", order); // => sends any orders
new DaprServer().pubsub.subscribe("pubsub", "paid", handle); // => receives any paid
""",
        "main.go": """package main
import (
    dapr "github.com/dapr/go-sdk/client"
    "github.com/dapr/go-sdk/service/common"
)
func run(client dapr.Client) {
    client.PublishEvent(ctx, "pubsub", "orders", body) // => sends any orders
    _ = &common.Subscription{PubsubName: "pubsub", Topic: "paid"} // => receives any paid
}
""",
    },
    "cap": {
        "App.cs": """
using DotNetCore.CAP;
class App {
  [CapSubscribe("order.paid")] // => receives any order.paid
  void Paid(ICapPublisher cap) {
    cap.PublishAsync("order.sent", 1); // => sends any order.sent
  }
}
"""
    },
    "watermill": {
        "main.go": """package main
import "github.com/ThreeDotsLabs/watermill/message"
func run(router *message.Router, out message.Publisher, in message.Subscriber) {
    out.Publish("orders", msg) // => sends any orders
    in.Subscribe(ctx, "paid") // => receives any paid
    router.AddHandler("name", "raw", in, "clean", out, f) // => receives any raw; sends any clean
}
"""
    },
    "FastStream on NATS, Redis and RabbitMQ": {
        "a.py": """
from faststream.nats import NatsBroker
from faststream.rabbit import RabbitBroker
from faststream.redis import RedisBroker
nats, rabbit, redis = NatsBroker(), RabbitBroker(), RedisBroker()
@nats.subscriber("a")  # => receives nats a
@nats.publisher("b")  # => sends nats b
@redis.subscriber("c")  # => receives redis c
@redis.publisher("d")  # => sends redis d
@rabbit.publisher("e")  # => sends amqp e
async def relay(body):
    await nats.publish(body, "f")  # => sends nats f
    await redis.publish(body, channel="g")  # => sends redis g
    await blog.publish(body, "no")
""",
    },
    "Nest's patterns that also get events": {
        "a.ts": """
import { MessagePattern } from "@nestjs/microservices";
class A {
  @MessagePattern("paid") take(data) {} // => handles any paid; receives any paid
  @MessagePattern("quote") ask(data) { return 1; } // => handles any quote
}
""",
    },
    "Nest's patterns on Kafka": {
        "a.ts": """
import { MessagePattern, Transport } from "@nestjs/microservices";
const options = { transport: Transport.KAFKA };
class A { @MessagePattern("paid") take(data) { return save(data); } } // => handles any paid; receives any paid
""",
    },
    "Cloud Stream's channels": {
        "A.java": """
import org.springframework.cloud.stream.annotation.Input;
import org.springframework.cloud.stream.messaging.Source;
interface In { @Input("paid") SubscribableChannel paid(); } // => receives any paid
class A {
  Source source;
  void f() { source.output().send(message); } // => sends any output
  @SendTo("billed") X g() {} // => sends any billed
  void h() { process.output(); }
}
""",
    },
    "Dapr on the JVM": {
        "A.java": """
import io.dapr.Topic;
class A { @Topic(name = "paid", pubsubName = "bus") void f(X x) {} } // => receives any paid
""",
        "B.java": """
import org.forum.Topic;
class B { @Topic(name = "no") void f(X x) {} }
""",
    },
    "go-micro and asynq": {
        "a.go": """
package a
import ("go-micro.dev/v4"; "github.com/hibiken/asynq")
func f() {
    micro.NewEvent("paid", client) // => sends any paid
    micro.RegisterSubscriber("sent", server, take) // => receives any sent
    asynq.NewTask("mail:send", body) // => requests any mail:send
    asynq.NewServeMux().HandleFunc("bill:make", take) // => handles any bill:make
    calendar.NewEvent("no", client)
}
""",
    },
    "a Celery task called as a function, and from Node": {
        "tasks.py": """
from celery import shared_task
@shared_task(name="mail")  # => handles any mail
def mail(): ...
def pause(): ...
mail.delay()  # => requests any mail
pause.delay()
""",
        "a.js": """
require("celery-node").createClient().createTask("mail"); // => requests any mail
""",
    },
    "Dapr over plain HTTP": {
        "a.js": """
fetch(`http://localhost:${port}/v1.0/publish/bus/paid`, { method: "POST" }); // => sends any paid
fetch("http://localhost:3500/v1.0/state/bus/no");
app.get("/dapr/subscribe", (_, res) => res.json([
  { pubsubname: "bus", topic: "sent", route: "/sent" }, // => receives any sent
]));
""",
        "b.js": 'const post = { topic: "no" };',
    },
    "Moleculer's services": {
        "package.json": '{"dependencies": {"moleculer": "0.14"}}',
        "services/orders.service.js": """
module.exports = {
  name: "orders",
  settings: { aliases: { "GET users": "users.list" } }, // => requests any users.list
  actions: {
    create: { // => handles any orders.create
      params: { name: "string" },
      handler(ctx) {
        ctx.call("stock.reserve", {}); // => requests any stock.reserve
        ctx.emit("order.placed", {}); // => sends any order.placed
        helper.call("no.no");
      },
    },
  },
  events: {
    "user.deleted"(ctx) {}, // => receives any user.deleted
  },
};
""",
    },
    "the Vert.x bus": {
        "A.java": """
import io.vertx.core.Vertx;
class A {
  void f(Vertx vertx) {
    vertx.eventBus().publish("paid", x); // => sends any paid
    vertx.eventBus().request("quote", x); // => requests any quote
    vertx.eventBus().consumer("sent", this::take); // => receives any sent; handles any sent
    socket.send("no", x);
  }
}
""",
    },
    "Cloud Stream's functions in Kotlin": {
        "application.properties": "spring.cloud.stream.bindings.bill-in-0.group=billing",
        "a.kt": """
import java.util.function.Consumer
import org.springframework.context.annotation.Bean
class A {
  @Bean fun bill(): (Order) -> Unit = { } // => receives any bill-in-0
  @Bean fun poll(): () -> Order = { Order() } // => sends any poll-out-0
  @Bean fun mail() = Consumer<Order> { } // => receives any mail-in-0
  @Bean fun mapper(): Mapper = Mapper()
}
""",
    },
    "Spring Modulith": {
        "A.java": """
import org.springframework.modulith.events.Externalized;
@Externalized("paid::#{id}") record Paid(String id) {} // => sends any paid
@DomainEvent record Local(String id) {}
""",
    },
    "Wolverine's topics and queues": {
        "A.cs": """
using Wolverine;
options.PublishMessage<T>().ToKafkaTopic("paid"); // => sends any paid
options.ListenToRabbitQueue("jobs"); // => receives any jobs
options.PublishMessage<T>().ToLocalQueue("no");
""",
    },
    "a browser's socket beside a broker": {
        "a.ts": """
import "amqplib";
class A { @SubscribeMessage("chat") take() {} }
""",
    },
}


@pytest.mark.parametrize("files", SAMPLES.values(), ids=SAMPLES)
def test_messaging_frameworks_give_their_channels(files):
    assert found(files) == expected(files)
