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
}


@pytest.mark.parametrize("files", SAMPLES.values(), ids=SAMPLES)
def test_messaging_frameworks_give_their_channels(files):
    assert found(files) == expected(files)
