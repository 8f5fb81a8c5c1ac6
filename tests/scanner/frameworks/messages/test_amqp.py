# ruff: noqa: E501
import pytest

from tests.support.marked import expected, found

SAMPLES = {
    "amqprs": {
        "Cargo.toml": '[package]\nname = "a"\n[dependencies]\namqprs = "2"',
        "src/main.rs": """
use amqprs::channel::{BasicConsumeArguments, BasicPublishArguments, QueueBindArguments, QueueDeclareArguments};
fn main() {
    channel.basic_publish(properties, body, BasicPublishArguments::new("shop", "paid")); // => sends amqp shop/paid
    channel.queue_bind(QueueBindArguments::new("bills", "shop", "paid")); // => binds shop/paid to bills
    channel.basic_consume(consumer, BasicConsumeArguments::new("bills", "tag")); // => receives amqp bills
    channel.queue_declare(QueueDeclareArguments::new("no"));
}
""",
    },
    "pika": {
        "app.py": """
import pika
channel = pika.BlockingConnection().channel()
channel.queue_declare(queue="declared")
channel.basic_publish(exchange="", routing_key="jobs", body="x")  # => sends amqp jobs
channel.basic_publish("shop", "order.paid", "x")  # => sends amqp shop/order.paid
channel.queue_bind(queue="mail", exchange="shop", routing_key="a.*")  # => binds shop/a.* to mail
channel.basic_consume(queue="mail", on_message_callback=print)  # => receives amqp mail
own = channel.queue_declare(queue="", exclusive=True).method.queue
channel.queue_bind(exchange="logs", queue=own)  # => receives amqp logs
channel.basic_consume(own, print)
"""
    },
    "a wrapper keeps each exchange with its key": {
        "app.py": """
import pika
def publish(channel, exchange, key):
    channel.basic_publish(exchange, key, "x")
def place(channel):
    publish(channel, "shop", "placed")  # => sends amqp shop/placed
def audit(channel):
    publish(channel, "logs", "seen")  # => sends amqp logs/seen
"""
    },
    "aio-pika": {
        "app.py": """
import aio_pika
async def run(url, message):
    channel = await (await aio_pika.connect_robust(url)).channel()
    await channel.default_exchange.publish(message, routing_key="jobs")  # => sends amqp jobs
    shop = await channel.declare_exchange("shop")
    await shop.publish(message, "paid")  # => sends amqp shop/paid
    queue = await channel.declare_queue("mail")
    await queue.bind(shop, routing_key="paid")  # => binds shop/paid to mail
    await queue.consume(print)  # => receives amqp mail
"""
    },
    "kombu": {
        "app.py": """
from kombu import Consumer, Exchange, Producer, Queue
shop = Exchange("shop")
mail = Queue("mail", shop, routing_key="paid")  # => binds shop/paid to mail
Producer(channel).publish({}, exchange=shop, routing_key="paid")  # => sends amqp shop/paid
Consumer(channel, queues=[mail])  # => receives amqp mail
"""
    },
    "amqplib": {
        "app.js": """
const amqp = require("amqplib");
async function run(events) {
  const channel = await (await amqp.connect(url)).createChannel();
  channel.assertQueue("declared");
  channel.sendToQueue("jobs", body); // => sends amqp jobs
  channel.publish("shop", "paid", body); // => sends amqp shop/paid
  channel.bindQueue("mail", "shop", "paid"); // => binds shop/paid to mail
  channel.consume("mail", handle); // => receives amqp mail
  const named = await channel.assertQueue("sms");
  channel.consume(named.queue, handle); // => receives amqp sms
  const own = await channel.assertQueue("", { exclusive: true });
  channel.bindQueue(own.queue, "logs", ""); // => receives amqp logs
  events.publish("local", body);
}
"""
    },
    "golevelup": {
        "app.ts": """
import { AmqpConnection, RabbitRPC, RabbitSubscribe } from "@golevelup/nestjs-rabbitmq";
class Orders {
  constructor(private amqp: AmqpConnection) {}
  @RabbitSubscribe({ exchange: "shop", routingKey: "paid" }) // => receives amqp shop/paid
  paid(order) {
    this.amqp.publish("shop", "sent", order); // => sends amqp shop/sent
    this.amqp.request({ exchange: "shop", routingKey: "price" }); // => requests amqp shop/price
  }
  @RabbitRPC({ exchange: "shop", routingKey: "total" }) // => handles amqp shop/total
  total(order) {}
}
"""
    },
    "amqp091-go": {
        "main.go": """package main
import amqp "github.com/rabbitmq/amqp091-go"
func run(ch *amqp.Channel) {
    q, _ := ch.QueueDeclare("mail", true, false, false, false, nil)
    ch.PublishWithContext(ctx, "shop", "paid", false, false, body) // => sends amqp shop/paid
    ch.Publish("", "jobs", false, false, body) // => sends amqp jobs
    ch.QueueBind(q.Name, "paid", "shop", false, nil) // => binds shop/paid to mail
    ch.Consume(q.Name, "", true, false, false, false, nil) // => receives amqp mail
}
"""
    },
    "functional options keep each exchange with its key": {
        "go.mod": "module shop",
        "main.go": """package main
import amqp "github.com/rabbitmq/amqp091-go"
type sender struct{ ch *amqp.Channel; exchange, key string }
type Option func(*sender)
func Exchange(name string) Option { return func(s *sender) { s.exchange = name } }
func Key(key string) Option { return func(s *sender) { s.key = key } }
func (s *sender) send() { s.ch.Publish(s.exchange, s.key, false, false, body) }
func main() {
    configure(Exchange("shop"), Key("paid")) // => sends amqp shop/paid
    configure(Exchange("logs"), Key("seen")) // => sends amqp logs/seen
}
""",
    },
    "java client": {
        "App.java": """
import com.rabbitmq.client.Channel;
class App {
  void run(Channel channel) {
    channel.basicPublish("shop", "paid", null, body); // => sends amqp shop/paid
    channel.queueBind("mail", "shop", "paid"); // => binds shop/paid to mail
    channel.basicConsume("mail", true, handler); // => receives amqp mail
  }
}
"""
    },
    "spring": {
        "App.java": """
import org.springframework.amqp.core.*;
import org.springframework.amqp.rabbit.annotation.RabbitListener;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
import org.springframework.amqp.rabbit.listener.SimpleMessageListenerContainer;
import org.springframework.messaging.simp.SimpMessagingTemplate;
class App {
  RabbitTemplate rabbit;
  SimpMessagingTemplate sockets;
  void place(Order order, SimpleMessageListenerContainer container) {
    rabbit.convertAndSend("jobs", order); // => sends amqp jobs
    rabbit.convertAndSend("shop", "paid", order); // => sends amqp shop/paid
    container.setQueueNames("sms"); // => receives amqp sms
    sockets.convertAndSend("/topic/news", order);
  }
  @Bean Queue mail() { return new Queue("mail"); }
  @Bean TopicExchange shop() { return new TopicExchange("shop"); }
  @Bean Binding called() {
    return BindingBuilder.bind(mail()).to(shop()).with("paid"); // => binds shop/paid to mail
  }
  @Bean Binding injected(Queue mail, TopicExchange shop) {
    return BindingBuilder.bind(mail).to(shop).with("sent"); // => binds shop/sent to mail
  }
  @RabbitListener(queues = "mail") // => receives amqp mail
  void paid(Order order) {}
}
""",
        "Audit.java": """
import org.springframework.amqp.rabbit.annotation.*;
class Audit {
  @RabbitListener(// => receives amqp shop/#; receives amqp audit
      bindings = @QueueBinding(value = @Queue("audit"),
      exchange = @Exchange(value = "shop"), key = "#"))
  void seen(Order order) {}
}
""",
    },
    ".NET client": {
        "App.cs": """
using RabbitMQ.Client;
class App {
  void Run(IChannel channel) {
    channel.BasicPublish(exchange: "", routingKey: "jobs", body: body); // => sends amqp jobs
    channel.BasicPublishAsync("shop", "paid", body); // => sends amqp shop/paid
    channel.QueueBind("mail", "shop", "paid"); // => binds shop/paid to mail
    channel.BasicConsume(queue: "mail", consumer: consumer); // => receives amqp mail
  }
}
"""
    },
    "lapin": {
        "src/main.rs": """
use lapin::Channel;
async fn run(channel: Channel) {
    channel.basic_publish("shop", "paid", options, body, props); // => sends amqp shop/paid
    channel.queue_bind("mail", "shop", "paid", options, table); // => binds shop/paid to mail
    channel.basic_consume("mail", "tag", options, table); // => receives amqp mail
}
"""
    },
    "bunny and sneakers": {
        "Gemfile": 'gem "bunny"\ngem "sneakers"',
        "app.rb": """
channel = Bunny.new.create_channel
shop = channel.topic("shop")
shop.publish("x", routing_key: "paid") # => sends amqp shop/paid
channel.default_exchange.publish("x", routing_key: "jobs") # => sends amqp jobs
mail = channel.queue("mail")
mail.bind(shop, routing_key: "paid") # => binds shop/paid to mail
mail.subscribe { |body| puts body } # => receives amqp mail
article.publish("now")
class Worker
  include Sneakers::Worker
  from_queue "sms" # => receives amqp sms
end
""",
    },
    "php-amqplib": {
        "app.php": """<?php
use PhpAmqpLib\\Connection\\AMQPStreamConnection;
$channel = (new AMQPStreamConnection("rabbit"))->channel();
$channel->basic_publish($message, "shop", "paid"); // => sends amqp shop/paid
$channel->queue_bind("mail", "shop", "paid"); // => binds shop/paid to mail
$channel->basic_consume("mail", "", false); // => receives amqp mail
"""
    },
    "aiormq, and pika's generator": {
        "a.py": """
import aiormq
channel.basic_publish(b"x", exchange="shop", routing_key="paid")  # => sends amqp shop/paid
""",
        "b.py": """
import pika
pika.BlockingConnection().channel().consume("jobs")  # => receives amqp jobs
bucket.consume("tokens")
""",
    },
    "go-rabbitmq": {
        "a.go": """
package a
import "github.com/wagslane/go-rabbitmq"
func f(p *rabbitmq.Publisher) {
    p.Publish(body, []string{"paid"}, rabbitmq.WithPublishOptionsExchange("shop")) // => sends amqp shop/paid
    rabbitmq.NewConsumer(conn, "jobs") // => receives amqp jobs
    blog.Publish(body, []string{"no"})
}
""",
    },
    "a template's own routing key, polling and a Binding": {
        "A.java": """
import org.springframework.amqp.core.Binding;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
class A {
  void f() {
    RabbitTemplate template = new RabbitTemplate();
    template.setExchange("shop"); template.setRoutingKey("paid");
    template.convertAndSend(order); // => sends amqp shop/paid
    template.receiveAndConvert("jobs"); // => receives amqp jobs
    new Binding("jobs", QUEUE, "shop", "paid", null); // => binds shop/paid to jobs
    socket.receive("no");
  }
}
""",
    },
    "Micronaut": {
        "A.java": """
import io.micronaut.rabbitmq.annotation.*;
@RabbitClient("shop") interface A { @Binding("paid") void send(X x); } // => sends amqp shop/paid
class B { @Queue("jobs") void take(X x) {} } // => receives amqp jobs
""",
        "C.java": """
import org.jobs.Queue;
class C { @Queue("no") void take(X x) {} }
""",
    },
    "Bunny's queues, and Sneakers": {
        "a.rb": """
require "bunny"
require "sneakers"
Bunny.new.create_channel.queue("jobs").publish("x") # => sends amqp jobs
Sneakers.publish("x", to_queue: "mail") # => sends amqp mail
post.publish("x")
class Worker
  from_queue "bills", exchange: "shop", routing_key: "paid" # => receives amqp bills; binds shop/paid to bills
end
""",
    },
    "amqp-ts": {
        "a.ts": """
import * as Amqp from "amqp-ts";
const connection = new Amqp.Connection("amqp://rabbit");
const exchange = connection.declareExchange("shop"), queue = connection.declareQueue("jobs");
queue.bind(exchange, "paid"); // => binds shop/paid to jobs
queue.activateConsumer(take); // => receives amqp jobs
exchange.send(message, "paid"); // => sends amqp shop/paid
queue.send(message); // => sends amqp jobs
socket.send(message, "no");
""",
    },
    "rabbitmq-client and Hutch": {
        "a.js": """
import { Connection } from "rabbitmq-client";
const rabbit = new Connection("amqp://rabbit");
rabbit.createPublisher({}).send({ exchange: "shop", routingKey: "paid" }, body); // => sends amqp shop/paid
rabbit.createConsumer({ queue: "jobs", queueBindings: [{ exchange: "shop", routingKey: "sent" }] }, take); // => receives amqp jobs; binds shop/sent to jobs
socket.send("no", body);
""",
        "a.rb": """
require "hutch"
Hutch.publish("paid", id: 1) # => sends amqp hutch/paid
class Bills
  consume "sent" # => receives amqp hutch/sent
  bucket.consume "no"
end
""",
    },
    "a request, which has a queue to reply to": {
        "a.js": """
const channel = require("amqplib").connect().createChannel();
function ask() { channel.sendToQueue("quote", body, { replyTo: mine }); } // => requests amqp quote
function tell() { channel.sendToQueue("paid", body); } // => sends amqp paid
""",
    },
    "a bean of a narrower type": {
        "A.java": """
import org.springframework.amqp.core.*;
import org.springframework.amqp.rabbit.core.RabbitTemplate;
class A {
  RabbitTemplate template; Exchange events;
  void f() { template.convertAndSend(events.getName(), "paid", x); } // => sends amqp shop/paid
}
""",
        "B.java": """
import org.springframework.amqp.core.*;
class B {
  @Bean TopicExchange events() { return new TopicExchange("shop"); }
  @Bean TopicExchange others() { return new TopicExchange("no"); }
}
""",
    },
}


@pytest.mark.parametrize("files", SAMPLES.values(), ids=SAMPLES)
def test_amqp_clients_give_exchanges_queues_and_bindings(files):
    assert found(files) == expected(files)
