# ruff: noqa: E501
import pytest

from tests.support.marked import expected, found

SAMPLES = {
    "a shared package with a function for each event": {
        "app.go": """
package app
import ("example.com/shop/event"; "example.com/ui/window")
func run() {
  store, _ := event.NewNats(url)
  store.OnOrderPlaced(bill) // => receives any OrderPlaced
  event.PublishOrderBilled(order) // => sends any OrderBilled
  window.OnSizeChanged(draw)
}
"""
    },
    "a saga's events": {
        "App.cs": """
using MassTransit;
class Saga : MassTransitStateMachine<State> { // => receives any OrderPaid
  public Event<OrderPaid> Paid { get; set; }
  public List<OrderLine> Lines { get; set; }
}
"""
    },
    "a Go bus keyed by the struct's type": {
        "app.go": """
package app
import "example.com/shared/messaging"
type StockLowEvent struct{}
func run(ctx Context) {
  bus.AddConsumer(StockLowEvent{}, handle) // => receives any StockLowEvent
  bus.PublishMessage(ctx, &OrderShipped{}) // => sends any OrderShipped
  mediator.Publish(ctx, &OrderShipped{})
  bus.Publish(ctx, &Envelope{})
}
type OrderShipped struct{}
type Envelope struct{}
"""
    },
    "a mediator's handler of an event that only another service makes": {
        "App.cs": """
using EasyNetQ;
using MediatR;
class Billing : INotificationHandler<OrderPlaced> {} // => receives any OrderPlaced
class Cache : INotificationHandler<CacheStale> { object Stale() => new CacheStale(); }
class Audit : INotificationHandler<OrderPaidDomainEvent> {}
"""
    },
    "a shared contract handed to a dispatcher": {
        "App.cs": """
using MassTransit;
class App {
  void Run() {
    dispatcher.Raise(new UserCreated(1)); // => sends any UserCreated
    Reply(new Accepted(1));
  }
}
"""
    },
    "masstransit": {
        "App.cs": """
using MassTransit;
class Billing : IConsumer<OrderPlaced> { // => receives any OrderPlaced
  IPublishEndpoint bus;
  IRequestClient<CheckStock> stock;
  IMediator mediator;
  async Task Consume(ConsumeContext<OrderPlaced> context) {
    await bus.Publish(new OrderBilled(1)); // => sends any OrderBilled
    await bus.Publish<OrderSeen>(new { Id = 1 }); // => sends any OrderSeen
    await bus.Publish(mapper.Map<OrderKept>(order)); // => sends any OrderKept
    await stock.GetResponse<Stock>(new { Id = 1 }); // => requests any CheckStock
    await mediator.Publish(new CacheStale(1));
  }
}
class Local : INotificationHandler<CacheStale> {}
"""
    },
    "a home-made bus keyed by type": {
        "App.cs": """
using Shop.Bus;
class App {
  void Run(IEventBus bus, bool paid) {
    bus.Subscribe<StockLowEvent, StockLowHandler>(); // => receives any StockLowEvent
    bus.AddSubscription<PriceSet, PriceSetHandler>(); // => receives any PriceSet
    var sent = new OrderSent(1);
    bus.PublishAsync(sent); // => sends any OrderSent
    outbox.Add(new OrderPaidIntegrationEvent(1)); // => sends any OrderPaidIntegrationEvent
    var empty = new StockLowEvent();
    throw new OrderLostException(1);
  }
}
"""
    },
    "a handler that picks by the name of the type": {
        "App.cs": """
using Shop.Messaging;
class Worker : IMessageHandlerCallback {
  Task HandleMessageAsync(string messageType, JObject message) {
    switch (messageType) {
      case "OrderPlaced":
        return HandleAsync(message.ToObject<OrderPlaced>()); // => receives any OrderPlaced
    }
  }
  Settings Load(JObject file) => file.ToObject<Settings>();
}
"""
    },
    "eventuate and axon": {
        "App.java": """
import io.eventuate.tram.events.subscriber.DomainEventHandlersBuilder;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.eventhandling.EventHandler;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.event.EventListener;
class App {
  void run(DomainEventHandlersBuilder builder, ApplicationEventPublisher local) {
    builder.onEvent(OrderPlaced.class, this::placed); // => receives any OrderPlaced
    local.publishEvent(new CacheStale(1));
  }
  @EventHandler // => receives any OrderPaidEvent
  void on(OrderPaidEvent event, CommandGateway gateway) {
    gateway.send(new ShipOrder(1)); // => requests any ShipOrder
  }
  @CommandHandler // => handles any BillOrder
  void handle(BillOrder command) {}
  @EventListener void stale(CacheStale event) {}
}
"""
    },
    "base classes keyed by a shared constant": {
        "app.ts": """
import { Listener, Publisher } from "@shop/common";
enum Subjects { Placed = "order:placed", Paid = "order:paid" }
class Placed extends Publisher<PlacedEvent> { // => sends any order:placed
  readonly subject = Subjects.Placed;
}
class Paid extends Listener<PaidEvent> { // => receives any order:paid
  subject: Subjects.Paid = Subjects.Paid;
}
class Welcome extends Mail { subject = "Hello"; }
"""
    },
    "a producer from a shared package": {
        "App.java": """
import com.shop.kafka.KafkaProducer;
import com.shop.amqp.RabbitProducer;
import com.shop.mail.Mailer;
class App {
  void run(KafkaProducer<Order> kafka, RabbitProducer rabbit, Mailer mailer, Order order) {
    kafka.send("orders", order); // => sends any orders
    rabbit.publish(order, "shop", "paid"); // => sends any shop/paid
    mailer.send("someone", order);
  }
}
"""
    },
    "options of a shared package": {
        "main.go": """package main
import (
    "example.com/kit/kafka"
    "example.com/kit/rabbit/publisher"
)
func main() {
    publisher.New(publisher.ExchangeName("orders")) // => sends any orders
    kafka.NewGroup().ConsumeTopic(ctx, []string{"paid"}, work) // => receives any paid
}
"""
    },
    "a consumer that makes the event it handles": {
        "App.cs": """
using Shop.EventBus;
class App {
  void Run(IEventBus bus) {
    bus.Subscribe<PaidIntegrationEvent, Handler>(); // => receives any PaidIntegrationEvent
    Handle(new PaidIntegrationEvent(1));
  }
}
"""
    },
    "events that declare their topics": {
        "app.py": """
import aiokafka
class Paid:
    topic = "order.paid"
class Article:
    title = "news"
def run(bus, blog):
    bus.publish([Paid()])  # => sends any order.paid
    bus.subscribe(Paid, print)  # => receives any order.paid
    blog.publish(Article())
"""
    },
    "a bus from a shared package, keyed by name": {
        "app.py": """
from shop_common import EventBus
from blinker import signal
bus = EventBus()
bus.publish("order.paid", {})  # => sends any order.paid
bus.subscribe("order.sent", print)  # => receives any order.sent
def post(article):
    article.publish("now")
"""
    },
    "commands and requests on a bus": {
        "A.cs": """
using MassTransit;
class A : IConsumer<PayCommand> { // => handles any PayCommand
  IBus bus; IMediator mediator;
  void F() {
    bus.Publish(new ShipCommand(1)); // => requests any ShipCommand
    bus.Send(new BillCommand(1)); // => requests any BillCommand
    bus.Send(new Invoice(1)); // => sends any Invoice
    bus.Subscribe<PackCommand>(Pack); // => handles any PackCommand
    mediator.Send(new LocalCommand(1));
  }
}
""",
        "B.cs": """
using MassTransit;
class B : IConsumer<CheckStock> { // => receives any CheckStock; handles any CheckStock
  void Consume(ConsumeContext<CheckStock> context) { context.RespondAsync(reply); }
}
""",
    },
    "handlers of integration events": {
        "A.cs": """
class A : IIntegrationEventHandler<OrderPaid> { } // => receives any OrderPaid
class B : IIntegrationEventHandler<ShipCommand> { } // => handles any ShipCommand
class C<TEvent> : IIntegrationEventHandler<TEvent> { }
""",
    },
    "Axon's aggregates and Eventuate's commands": {
        "A.java": """
import org.axonframework.modelling.command.AggregateLifecycle;
import io.eventuate.tram.commands.consumer.CommandHandlersBuilder;
import com.acme.events.OrderPaidEvent;
import com.acme.events.OrderShipped;
class A {
  void f(OrderShipped shipped) {
    AggregateLifecycle.apply(shipped); // => sends any OrderShipped
    events.add(new OrderPaidEvent(1)); // => sends any OrderPaidEvent
    CommandHandlersBuilder.fromChannel("orders").onMessage(PayCommand.class, this::pay); // => handles any PayCommand
    function.apply(shipped);
  }
}
""",
    },
    "a shared consumer's options": {
        "a.go": """
package a
import ("example.com/kit/rabbitmq/consumer"; "example.com/kit/forum")
func f() {
    consumer.ExchangeName("orders") // => receives any orders
    forum.WithTopic("no")
}
""",
    },
    "Wolverine": {
        "A.cs": """
using Wolverine;
class PaidHandler {
  public void Handle(OrderPaid paid) { } // => receives any OrderPaid
  public void Handle(ShipCommand command) { } // => handles any ShipCommand
}
class Dialog { public void Handle(KeyPressed key) { } }
""",
    },
    "an event that a mapper or an initialiser on the next line makes": {
        "A.cs": """
using Kit.MessageBrokers;
class A : IConsumer<CartEmptied> {
  void F() {
    Commit(mapper.Map<User, UserDeletedEvent>(user)); // => sends any UserDeletedEvent
    mapper.Map<UserView>(user);
    mapper.Map<CartEmptied>(message);
  }
}
""",
        "B.cs": """
using Kit.MessageBrokers;
class B { object F() => new MovieDeletedEvent // => sends any MovieDeletedEvent
  { Id = 1 }; }
""",
    },
    "a bus of its own that keeps a table of handlers": {
        "bus.js": """
import "amqplib";
export class Bus { publish(exchange, key, body) { this.pending.push([key, body]); } subscribe(name, take) { this.table[name] = take; } }
""",
        "a.js": """
import { Bus } from "./bus.js";
import { OrderPaid, CartEmptied } from "@acme/contracts";
const eventBus = new Bus();
eventBus.publish("shop", "order.paid", {}); // => sends any shop/order.paid
eventBus.subscribe("user.deleted", take); // => receives any user.deleted
eventBus.publish(new OrderPaid(1)); // => sends any OrderPaid
eventBus.subscribe(CartEmptied, take); // => receives any CartEmptied
connection.addConsumer((options) => options.exchangeName("billed")); // => receives any billed
store.subscribe("no", take);
""",
    },
    "the same bus with no broker beside it": {
        "event-bus.js": "export class Bus { subscribe(name, take) { this.table[name] = take; } }",
        "a.js": """
import { Bus } from "./event-bus.js";
const eventBus = new Bus();
eventBus.subscribe("user.deleted", take);
""",
    },
    "a wrapper that can be followed": {
        "a.py": """
import kafka
class Broker:
    def publish(self, topic): kafka.KafkaProducer().send("shop." + topic, b"")
broker = Broker()
broker.publish("paid")  # => sends kafka shop.paid
""",
    },
    "messages that a saga makes later, and EasyNetQ's requests": {
        "A.cs": """
using MassTransit;
using EasyNetQ;
class A { void F() {
  When(Paid).Send(context => new ShipCommand(1)); // => requests any ShipCommand
  When(Paid).PublishAsync(context => context.Init<Invoice>(new { })); // => sends any Invoice
  When(Paid).Then(context => new Note(1));
  bus.Rpc.RequestAsync<Quote, Price>(quote); // => requests any Quote
  bus.Rpc.RespondAsync<Stock, Count>(Answer); // => handles any Stock
} }
""",
    },
    "Watermill's typed handlers": {
        "a.go": """
package a
import "github.com/ThreeDotsLabs/watermill/components/cqrs"
type OrderPlaced struct{}
func f() {
    cqrs.NewEventHandler("mail", func(ctx context.Context, e *OrderPlaced) error { return nil }) // => receives any OrderPlaced
    cqrs.NewCommandHandler("own", func(ctx context.Context, e *OrderPlaced) error { return nil })
}
""",
    },
    "Laravel's jobs and Symfony's messages": {
        "composer.json": '{"require": {"symfony/amqp-messenger": "7"}}',
        "app/Jobs/Jobs.php": """<?php namespace App;
class UserDeleted implements ShouldQueue {} // => receives any UserDeleted
class MailCommand implements ShouldQueue {} // => handles any MailCommand
class OrderPaid implements ShouldQueue {}
""",
        "app/A.php": r"""<?php namespace App;
use Acme\CartEmptied; use Acme\ShipCommand; use Acme\BillCommand;
OrderPaid::dispatch($order); // => sends any OrderPaid
$bus->dispatch(new ShipCommand(1)); // => requests any ShipCommand
#[AsMessageHandler] class A { function __invoke(CartEmptied $message) {} } // => receives any CartEmptied
#[AsMessageHandler] class B { function __invoke(BillCommand $message) {} } // => handles any BillCommand
#[AsMessageHandler] class C { function __invoke(ShipCommand $message) {} }
""",
    },
    "a bus that emits": {
        "a.py": """
import aio_pika
@bus.on("order.paid")  # => receives any order.paid
def take(event):
    bus.emit("bill.sent", event)  # => sends any bill.sent
    bus.on("error", log)
    window.on("key.down", log)
""",
    },
    "a shared package's functions on RabbitMQ": {
        "a.go": """
package a
import ("example.com/kit/consumer"; "example.com/kit/publisher"; "github.com/rabbitmq/amqp091-go")
func f() {
    consumer.ConsumeMessages(ch, "shop-exchange", "jobs", take) // => receives any jobs
    publisher.PublishMessage(ch, "shop", "paid", order) // => sends any shop/paid
    bucket.ConsumeTokens(ch, "no")
}
""",
    },
    "a producer that was made for one topic": {
        "a.py": """
import kafka
class Producer:
    def publish(self, key, value): ...
producer = Producer()
producer.publish("order-key", b"")
""",
    },
    "a topic named after a type parameter": {
        "A.cs": """
using Confluent.Kafka;
class Producer { public Task ProduceAsync<T>(T e) => producer.ProduceAsync(typeof(T).Name, e); }
record OrderPlaced(int Id);
class A(Producer kafkaProducer) { void F() {
  kafkaProducer.ProduceAsync(new OrderPlaced(1)); // => sends any OrderPlaced
  services.AddKafkaProducer<string, User>(p => { p.Topic = "users"; }); // => sends any users
  services.AddKafkaConsumer<OrderPaid, Handler>(); // => receives any OrderPaid
} }
""",
    },
}


@pytest.mark.parametrize("files", SAMPLES.values(), ids=SAMPLES)
def test_buses_are_keyed_by_event_type_or_by_name(files):
    assert found(files) == expected(files)
