# ruff: noqa: E501
import pytest

from tests.support.marked import expected, found

SAMPLES = {
    "pykafka": {
        "a.py": """
from pykafka import KafkaClient
client = KafkaClient(hosts=hosts)
topic = client.topics[str.encode("orders")]
topic.get_sync_producer()  # => sends kafka orders
client.topics["paid"].get_simple_consumer()  # => receives kafka paid
pool.main.get_producer()
"""
    },
    "a topic's bean": {
        "A.java": """
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.config.TopicBuilder;
import org.apache.kafka.clients.admin.NewTopic;
class A {
  KafkaTemplate<String, X> template; NewTopic topic;
  void f() { template.send(topic.name(), x); } // => sends kafka orders
  @Bean NewTopic orders() { return TopicBuilder.name("orders").build(); }
}
"""
    },
    "kafka-python": {
        "app.py": """
from kafka import KafkaConsumer, KafkaProducer
producer = KafkaProducer(bootstrap_servers="kafka:9092")
producer.send("orders", b"x")  # => sends kafka orders
consumer = KafkaConsumer("paid", "sent")  # => receives kafka paid; receives kafka sent
consumer.subscribe(pattern="audit.*")  # => receives kafka ~audit.*
# producer.send("commented", b"x")
def reply(socket):
    socket.send("hello")
"""
    },
    "aiokafka": {
        "app.py": """
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
async def run(producer: AIOKafkaProducer):
    await producer.send_and_wait("orders", b"x")  # => sends kafka orders
    AIOKafkaConsumer("paid", group_id="billing")  # => receives kafka paid
"""
    },
    "confluent python": {
        "app.py": """
from confluent_kafka import Consumer, Producer
from confluent_kafka.admin import NewTopic
NewTopic("declared")
Producer({}).produce(topic="orders", value=b"x")  # => sends kafka orders
Consumer({}).subscribe(["paid", "sent"])  # => receives kafka paid; receives kafka sent
from django.db.models import TextChoices
class Topics(TextChoices):
    USERS = "users"
Consumer({}).subscribe(Topics.values)  # => receives kafka users
"""
    },
    "faust": {
        "app.py": """
import faust
app = faust.App("billing")
orders, paid = app.topic("orders"), app.topic("paid")
@app.agent(app.topic("orders"))  # => receives kafka orders
async def bill(stream):
    await app.topic("paid").send(value=1)  # => sends kafka paid
"""
    },
    "kafkajs": {
        "app.js": """
const { Kafka } = require("kafkajs");
const kafka = new Kafka({ brokers: ["kafka:9092"] });
const producer = kafka.producer(), consumer = kafka.consumer({ groupId: "g" });
producer.send({ topic: "orders", messages: [] }); // => sends kafka orders
producer.sendBatch({ topicMessages: [{ topic: "bulk" }] }); // => sends kafka bulk
consumer.subscribe({ topic: "paid" }); // => receives kafka paid
consumer.subscribe({ topics: ["sent"] }); // => receives kafka sent
function reply(res) { res.send({ topic: "help" }); }
"""
    },
    "node-rdkafka": {
        "app.js": """
const Kafka = require("node-rdkafka");
new Kafka.Producer({}).produce("orders", null, body); // => sends kafka orders
new Kafka.KafkaConsumer({}).subscribe(["paid"]); // => receives kafka paid
"""
    },
    "kafka-node": {
        "app.js": """
const kafka = require("kafka-node");
new kafka.Producer(client).send([{ topic: "orders", messages: "x" }]); // => sends kafka orders
new kafka.Consumer(client, [{ topic: "paid" }]); // => receives kafka paid
new kafka.ConsumerGroup(options, ["sent"]); // => receives kafka sent
"""
    },
    "sarama": {
        "main.go": """package main
import "github.com/IBM/sarama"
type Note struct{ Topic string }
func run(group sarama.ConsumerGroup, one sarama.Consumer) {
    _ = &sarama.ProducerMessage{Topic: "orders"} // => sends kafka orders
    group.Consume(ctx, []string{"paid"}, handler) // => receives kafka paid
    one.ConsumePartition("sent", 0, 0) // => receives kafka sent
    _ = Note{Topic: "help"}
}
"""
    },
    "kafka-go": {
        "main.go": """package main
import "github.com/segmentio/kafka-go"
func run() {
    _ = &kafka.Writer{Topic: "orders"} // => sends kafka orders
    _ = kafka.Message{Topic: "bulk"} // => sends kafka bulk
    kafka.NewReader(kafka.ReaderConfig{Topic: "paid"}) // => receives kafka paid
    _ = kafka.ReaderConfig{GroupTopics: []string{"sent"}} // => receives kafka sent
    _ = kafka.TopicConfig{Topic: "declared"}
    _ = kafka.Message{Value: body}
}
"""
    },
    "confluent go": {
        "main.go": """package main
import "github.com/confluentinc/confluent-kafka-go/v2/kafka"
func run(consumer *kafka.Consumer) {
    topic := "orders"
    _ = &kafka.Message{TopicPartition: kafka.TopicPartition{Topic: &topic}} // => sends kafka orders
    consumer.SubscribeTopics([]string{"paid"}, nil) // => receives kafka paid
}
"""
    },
    "franz-go": {
        "main.go": """package main
import "github.com/twmb/franz-go/pkg/kgo"
func run() {
    _ = &kgo.Record{Topic: "orders"} // => sends kafka orders
    kgo.NewClient(kgo.ConsumeTopics("paid")) // => receives kafka paid
}
"""
    },
    "java client and streams": {
        "App.java": """
import java.util.List;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.streams.StreamsBuilder;
class App {
  void run(KafkaConsumer<String, String> consumer, StreamsBuilder builder, Mail mail) {
    new ProducerRecord<>("orders", "x"); // => sends kafka orders
    consumer.subscribe(List.of("paid")); // => receives kafka paid
    var raw = builder.stream("raw"); // => receives kafka raw
    raw.mapValues(v -> v).to("clean"); // => sends kafka clean
    mail.to("someone");
  }
}
"""
    },
    "spring": {
        "App.java": """
import org.springframework.beans.factory.annotation.Value;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.handler.annotation.SendTo;
class App {
  KafkaTemplate<String, Order> template;
  @Value("${topics.orders}") String topic;
  void place(Order order, Mailer mailer) {
    template.send(topic, order); // => sends kafka ${topics.orders}
    builder.setHeader(KafkaHeaders.TOPIC, "built"); // => sends kafka built
    builder.setHeader("other", "value");
    mailer.send("someone", order);
  }
  @KafkaListener(topics = {"paid", "${a.b:sent}"}) // => receives kafka paid; receives kafka sent
  @SendTo("done") // => sends any done
  Order paid(Order order) { return order; }
  @KafkaListener(topicPattern = "audit.*") // => receives kafka ~audit.*
  void audit(String line) {}
}
"""
    },
    "kotlin": {
        "App.kt": """
import org.apache.kafka.clients.consumer.KafkaConsumer
import org.springframework.kafka.annotation.KafkaListener
fun main() {
    KafkaConsumer<String, String>(props).apply {
        subscribe(listOf("paid")) // => receives kafka paid
    }
}
class Orders {
    @KafkaListener(topics = ["orders"]) // => receives kafka orders
    fun placed(order: Order) {}
}
"""
    },
    "micronaut": {
        "App.java": """
import io.micronaut.configuration.kafka.annotation.*;
@KafkaClient
interface Orders {
  @Topic("orders") void send(Order order); // => sends kafka orders
}
@KafkaListener
class Payments {
  @Topic("paid") void paid(Order order) {} // => receives kafka paid
}
"""
    },
    "confluent .NET": {
        "App.cs": """
using Confluent.Kafka;
class App {
  IProducer<string, string> producer;
  void Run(ConsumerConfig config, IObservable<string> clicks) {
    producer.ProduceAsync("orders", message); // => sends kafka orders
    var consumer = new ConsumerBuilder<string, string>(config).Build();
    consumer.Subscribe("paid"); // => receives kafka paid
    clicks.Subscribe("other");
  }
}
"""
    },
    "rdkafka": {
        "src/main.rs": """
use rdkafka::consumer::StreamConsumer;
use rdkafka::producer::FutureRecord;
fn run(consumer: StreamConsumer) {
    let record = FutureRecord::to("orders").payload("x"); // => sends kafka orders
    consumer.subscribe(&["paid"]); // => receives kafka paid
}
"""
    },
    "ruby": {
        "Gemfile": 'gem "ruby-kafka"\ngem "karafka"',
        "app.rb": """
kafka = Kafka.new(["kafka:9092"])
kafka.deliver_message("x", topic: "orders") # => sends kafka orders
Karafka.producer.produce_async(topic: "bulk", payload: "x") # => sends kafka bulk
consumer = kafka.consumer(group_id: "g")
consumer.subscribe("paid") # => receives kafka paid
ActiveSupport::Notifications.subscribe("sql")
""",
        "karafka.rb": """
class App < Karafka::App
  routes.draw do
    topic "sent" do # => receives kafka sent
      consumer SentConsumer
    end
  end
end
""",
    },
    "php": {
        "app.php": """<?php
use RdKafka\\KafkaConsumer;
use RdKafka\\Producer;
use Junges\\Kafka\\Facades\\Kafka;
$producer = new Producer($conf);
$producer->newTopic("orders"); // => sends kafka orders
$consumer = new KafkaConsumer($conf);
$consumer->subscribe(["paid"]); // => receives kafka paid
Kafka::publish()->onTopic("bulk"); // => sends kafka bulk
Kafka::consumer(["sent"]); // => receives kafka sent
"""
    },
    "node-rdkafka's streams": {
        "a.js": """
const Kafka = require("node-rdkafka");
Kafka.Producer.createWriteStream({}, {}, { topic: "orders" }); // => sends kafka orders
Kafka.KafkaConsumer.createReadStream({}, {}, { topics: ["paid"] }); // => receives kafka paid
require("fs").createWriteStream({}, {}, { topic: "no" });
""",
    },
    "kafka-go's groups and connections, and franz-go's default": {
        "a.go": """
package a
import ("github.com/segmentio/kafka-go"; "github.com/twmb/franz-go/pkg/kgo")
func f() {
    _ = kafka.ConsumerGroupConfig{Topics: []string{"paid"}} // => receives kafka paid
    conn, _ := kafka.DialLeader(ctx, "tcp", "kafka:9092", "orders", 0)
    conn.WriteMessages(messages...) // => sends kafka orders
    conn.ReadBatch(1, 2) // => receives kafka orders
    kgo.DefaultProduceTopic("sent") // => sends kafka sent
    socket.ReadMessage()
}
""",
    },
    "Vert.x records, and Spring's default topic and containers": {
        "A.java": """
import io.vertx.kafka.client.producer.KafkaProducerRecord;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ContainerProperties;
class A {
  void f() {
    KafkaProducerRecord.create("orders", x); // => sends kafka orders
    KafkaTemplate<String, X> template = new KafkaTemplate<>(factory);
    template.setDefaultTopic("sent");
    template.sendDefault(x); // => sends kafka sent
    new ContainerProperties("paid"); // => receives kafka paid
    URI.create("no");
  }
}
""",
    },
    "KafkaFlow and MassTransit's rider": {
        "A.cs": """
using KafkaFlow;
using MassTransit;
cluster.AddProducer<P>(p => p.DefaultTopic("orders")); // => sends kafka orders
cluster.AddConsumer(c => c.Topic("paid").WithGroupId("no")); // => receives kafka paid
rider.AddProducer<Sent>("sent"); // => sends kafka sent
kafka.TopicEndpoint<Billed>("billed", "group", e => { }); // => receives kafka billed
""",
    },
    "ruby-kafka's loop, and Racecar": {
        "a.rb": """
require "kafka"
kafka.each_message(topic: "paid") { |m| m } # => receives kafka paid
inbox.each_message { |m| m }
class Bills < Racecar::Consumer
  subscribes_to "billed" # => receives kafka billed
end
""",
    },
    "an outbox row that Lombok builds": {
        "Row.java": "@Data @Builder class Row { private String topic; }",
        "Relay.java": """
import org.springframework.kafka.core.KafkaTemplate;
class Relay {
  KafkaTemplate<String, X> template;
  void relay(Row row) { template.send(row.getTopic(), x); } // => sends kafka paid; sends kafka sent
  void save(Row row) { Row.builder().topic("paid").build(); row.setTopic("sent"); Post.builder().topic("no"); }
}
""",
    },
    "Vert.x with RxJava": {
        "A.java": """
import io.vertx.rxjava3.kafka.client.consumer.KafkaConsumer;
class A { void f() {
  KafkaConsumer.create(vertx, config).subscribe("paid") // => receives kafka paid
    .toFlowable().subscribe(record -> take(record));
} }
""",
    },
    "kafka-rust": {
        "Cargo.toml": '[package]\nname = "a"\n[dependencies]\nkafka = "0.10"',
        "src/main.rs": """
use kafka::{consumer::Consumer, producer::Record};
fn main() {
    Consumer::from_hosts(hosts).with_topic("paid".to_owned()).with_group("no"); // => receives kafka paid
    producer.send(&Record::from_value("sent", body)); // => sends kafka sent
    serde_json::from_value("no");
}
""",
    },
    "go-queue": {
        "a.go": """
package a
import "github.com/zeromicro/go-queue/kq"
type Config struct { Paid kq.KqConf }
func f(c Config) {
  kq.NewPusher(brokers, "sent") // => sends kafka sent
  kq.MustNewQueue(c.Paid, handler) // => receives kafka ${Paid.Topic}
  metrics.NewPusher(address, "no")
}
""",
    },
    "stream processors": {
        "a.py": """
from pyspark.sql import SparkSession
rows = spark.readStream.option("subscribe", "paid").load()  # => receives kafka paid
rows.writeStream.option("topic", "totals").option("path", "no")  # => sends kafka totals
""",
        "A.java": """
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.sink.KafkaRecordSerializationSchema;
class A { void f(Forum forum) {
  KafkaSource.builder().setTopics("paid"); // => receives kafka paid
  KafkaRecordSerializationSchema.builder().setTopic("totals"); // => sends kafka totals
  forum.setTopic("no");
} }
""",
    },
    "the keys of a registry of handlers": {
        "a.ts": """
import { Kafka } from "kafkajs";
class Router {
  handlers = new Map(); seen = new Map();
  route(topic, handler) { this.handlers.set(topic, handler); this.seen.set("no", 1); }
  run() { new Kafka({}).consumer().subscribe({ topics: Array.from(this.handlers.keys()) }); }
}
new Router().route("paid", bill); // => receives kafka paid
""",
        "a.py": """
from aiokafka import AIOKafkaConsumer
HANDLERS = {}
def handles(topic, function):
    HANDLERS[topic] = function
handles("sent", track)  # => receives kafka sent
AIOKafkaConsumer(*HANDLERS.keys())
""",
    },
    "PHP's extension with no import": {
        "a.php": r"""<?php
(new \RdKafka\Producer($conf))->newTopic("orders"); // => sends kafka orders
(new \RdKafka\KafkaConsumer($conf))->subscribe(["paid"]); // => receives kafka paid
$forum->newTopic("no");
""",
    },
    "a wrapper behind an interface that its class does not name": {
        "bus.ts": """
import { Kafka } from "kafkajs";
export interface Outside { tellOthers(topic: string): void; }
export class Real { tellOthers(topic: string) { new Kafka({}).producer().send({ topic }); } }
""",
        "a.ts": """
import { Outside } from "./bus";
function f(outside: Outside) { outside.tellOthers("paid"); } // => sends kafka paid
""",
    },
}


@pytest.mark.parametrize("files", SAMPLES.values(), ids=SAMPLES)
def test_kafka_clients_give_their_topics(files):
    assert found(files) == expected(files)
