"""Kafka's clients."""

from graphcore.facts.services import Form, Protocol
from repomesh_scanner.evaluator.expressions import Index, Member, Name, name_of
from repomesh_scanner.evaluator.values import Value, string
from repomesh_scanner.frameworks.messages.ends import Transport, library
from repomesh_scanner.frameworks.rules import annotations, calls
from repomesh_scanner.frameworks.selectors import (
    CHAIN,
    OWNER,
    RECEIVER,
    SITE,
    TARGET,
    Match,
    Selector,
    arg,
    args,
    option,
    setting,
)

_SERVERS = ("bootstrap_servers", "bootstrap.servers", "brokers")
KAFKA = Transport(Protocol.KAFKA, Form.TOPIC, RECEIVER.option(*_SERVERS) | option(*_SERVERS))

_CALLED = "producer|consumer|kafka"
_PYTHON = library(r"kafka\b|aiokafka|confluent_kafka|kafka3", called=_CALLED)
_FAUST = library("faust")
_KAFKAJS = library("kafkajs|@confluentinc/kafka-javascript|@platformatic/kafka", called=_CALLED)
_RDKAFKA = library("node-rdkafka|@confluentinc/kafka-javascript", called=_CALLED)
_KAFKA_NODE = library("kafka-node", called=_CALLED)
_SARAMA = library(r"(github\.com|gopkg\.in)/(IBM|Shopify)/sarama")
_SEGMENT = library(r"github\.com/segmentio/kafka-go")
_CONFLUENT_GO = library(r"(github\.com|gopkg\.in)/confluentinc/confluent-kafka-go")
_GO_QUEUE = library(r"github\.com/(zeromicro|tal-tech)/go-queue/kq")
_FRANZ = library(r"github\.com/twmb/franz-go")
_JVM = r"org\.apache\.kafka|io\.vertx\.(\w+\.)?kafka|reactor\.kafka"
_STREAMS = library(r"org\.apache\.kafka\.streams", "StreamsBuilder|KStream|KTable|Topology")
_SPRING = r"org\.springframework\.kafka"
_TEMPLATE = library(_SPRING, r"\w*Kafka\w*(Template|Operations)", "kafka")
_LISTENER = annotations("KafkaListener", **library(_SPRING))
_MICRONAUT = annotations("Topic", **library(r"io\.micronaut\.configuration\.kafka"))
_SPARK = r"pyspark|org\.apache\.spark"
_FLINK = r"pyflink|org\.apache\.flink"
_DOTNET = r"Confluent\.Kafka"
_RUBY = r"ruby-kafka|kafka|rdkafka|karafka|waterdrop|racecar|delivery_boy"
_PHP = r"(?i:RdKafka|ext-rdkafka|Junges|mateusjunges)"


def _indexed_by(match: Match) -> list[Value]:
    """The key in `client.topics[name]`, on which a method is called directly or through a local."""
    topic = getattr(match.call and match.call.callee, "target", None)
    if isinstance(topic, Name):
        bindings = (b for s in topic.scope.outwards() for b in s.bindings.get(topic.name, ()))
        topic = next((each.value for each in bindings), None)
    if isinstance(topic, Member) and name_of(topic.target) == "topics":
        return [string(topic.name)]
    return match.evaluator.values(topic.key) if isinstance(topic, Index) else []


_OF_TOPICS = Selector(_indexed_by)

RULES = (
    KAFKA.sends(
        "python",
        calls("send produce", **_PYTHON),
        arg(0, "topic"),
        payload=arg(1, "value"),
    ),
    KAFKA.sends(
        "python", calls("send_and_wait", needs="aiokafka"), arg(0, "topic"), payload=arg(1, "value")
    ),
    KAFKA.receives("python", calls("KafkaConsumer AIOKafkaConsumer", **_PYTHON), args()),
    KAFKA.receives("python", calls("subscribe assign", **_PYTHON), arg(0, "topics")),
    KAFKA.receives("python", calls("subscribe", **_PYTHON), arg("pattern"), regex=True),
    KAFKA.sends("python", calls("get_producer get_sync_producer", needs="pykafka"), _OF_TOPICS),
    KAFKA.receives(
        "python", calls("get_simple_consumer get_balanced_consumer", needs="pykafka"), _OF_TOPICS
    ),
    KAFKA.receives(
        "python jvm",
        calls("option", needs=_SPARK, in_files_with="readStream"),
        arg(1),
        when=arg(0).matching(r"\Asubscribe\Z"),
    ),
    KAFKA.sends(
        "python jvm",
        calls("option", needs=_SPARK, in_files_with="writeStream"),
        arg(1),
        when=arg(0).matching(r"\Atopic\Z"),
    ),
    KAFKA.receives("python jvm", calls("setTopics set_topics", needs=_FLINK), args()),
    KAFKA.sends("python jvm", calls("setTopic set_topic", **library(_FLINK)), arg(0)),
    KAFKA.receives("python", annotations("agent", **_FAUST), arg(0)),
    KAFKA.sends("python", calls("send", **_FAUST), RECEIVER.made_by("topic"), payload=arg("value")),
    KAFKA.sends(
        "javascript",
        calls("send sendBatch", **_KAFKAJS),
        (arg(0) & arg(0).option("topicMessages", "messages").each).option("topic"),
        payload=arg(0).option("messages").each.option("value"),
    ),
    KAFKA.receives(
        "javascript", calls("subscribe consume", **_KAFKAJS), arg(0).option("topic", "topics")
    ),
    KAFKA.sends("javascript", calls("produce", **_RDKAFKA), arg(0), payload=arg(2)),
    KAFKA.receives("javascript", calls("subscribe", **_RDKAFKA), arg(0).each.not_objects),
    KAFKA.sends("javascript", calls("createWriteStream", **_RDKAFKA), arg(2).option("topic")),
    KAFKA.receives("javascript", calls("createReadStream", **_RDKAFKA), arg(2).option("topics")),
    KAFKA.sends(
        "javascript",
        calls("send", **_KAFKA_NODE),
        arg(0).each.option("topic"),
        payload=arg(0).each.option("messages"),
    ),
    KAFKA.receives(
        "javascript",
        calls("Consumer HighLevelConsumer ConsumerGroup ConsumerGroupStream", **_KAFKA_NODE),
        arg(1).each.not_objects | arg(1).each.option("topic"),
    ),
    KAFKA.sends("go", calls("ProducerMessage", **_SARAMA), option("Topic"), payload=arg("Value")),
    KAFKA.receives("go", calls("Consume", **_SARAMA), arg(1)),
    KAFKA.receives("go", calls("ConsumePartition", **_SARAMA), arg(0)),
    KAFKA.sends(
        "go",
        calls("Writer WriterConfig Message", **_SEGMENT),
        option("Topic"),
        payload=arg("Value"),
    ),
    KAFKA.receives(
        "go", calls("ReaderConfig", **_SEGMENT), option("Topic") & option("GroupTopics")
    ),
    KAFKA.receives("go", calls("ConsumerGroupConfig", **_SEGMENT), arg("Topics")),
    KAFKA.sends("go", calls("WriteMessages", **_SEGMENT), RECEIVER.made_by("DialLeader").arg(3)),
    KAFKA.receives(
        "go", calls("ReadBatch ReadMessage", **_SEGMENT), RECEIVER.made_by("DialLeader").arg(3)
    ),
    KAFKA.sends(
        "go",
        calls("Message", **_CONFLUENT_GO),
        arg("TopicPartition").arg("Topic"),
        payload=arg("Value"),
    ),
    KAFKA.receives("go", calls("Subscribe SubscribeTopics", **_CONFLUENT_GO), arg(0)),
    KAFKA.sends("go", calls("NewPusher", **_GO_QUEUE), arg(1)),
    KAFKA.receives("go", calls("NewQueue MustNewQueue", **_GO_QUEUE), arg(0).member("Topic")),
    KAFKA.sends("go", calls("Record", **_FRANZ), arg("Topic"), payload=arg("Value")),
    KAFKA.sends("go", calls("DefaultProduceTopic", **_FRANZ), arg(0)),
    KAFKA.receives("go", calls("ConsumeTopics AddConsumeTopics", **_FRANZ), args()),
    KAFKA.sends("jvm", calls("ProducerRecord", **library(_JVM)), arg(0), payload=arg(-1)),
    KAFKA.sends(
        "jvm",
        calls("create", **library(_JVM, "KafkaProducerRecord|SenderRecord")),
        arg(0).not_objects,
        quiet=True,
    ),
    KAFKA.receives(
        "jvm",
        calls(
            "subscribe rxSubscribe assign subscription",
            **library(_JVM, r"(Kafka)?Consumer|ReceiverOptions", _CALLED),
        ),
        arg(0),
        unless=arg(0).functions,
    ),
    # Kotlin's `consumer.apply { subscribe(...) }` names no receiver.
    KAFKA.receives(
        "jvm",
        calls("subscribe", needs=_JVM, in_paths=r"\.kt\Z"),
        arg(0),
        unless=TARGET,
        quiet=True,
    ),
    KAFKA.receives(
        "jvm",
        calls(
            "stream table globalTable",
            in_importers=True,
            **library(r"org\.apache\.kafka\.streams", r"StreamsBuilder(?=\.\w+\Z)"),
        ),
        arg(0),
    ),
    KAFKA.sends(
        "jvm", calls("to through", in_text=r"\.(to|through)\(", **_STREAMS), arg(0).not_objects
    ),
    KAFKA.sends("jvm", calls("send", **_TEMPLATE), arg(0), payload=arg(-1), when=arg(1)),
    KAFKA.sends(
        "jvm",
        calls("sendDefault", **_TEMPLATE),
        RECEIVER.option("defaultTopic") | setting("spring.kafka.template.default-topic"),
        payload=arg(-1),
    ),
    KAFKA.sends(
        "jvm",
        calls("setHeader", needs=_SPRING),
        arg(1),
        when=arg(0).of(r"KafkaHeaders\.TOPIC\Z"),
        payload=CHAIN.made_by("withPayload").arg(0),
    ),
    KAFKA.receives("jvm", _LISTENER, arg("topics") | arg("topicPartitions").each.arg("topic")),
    KAFKA.receives("jvm", _LISTENER, arg("topicPattern"), regex=True),
    KAFKA.receives("jvm", calls("ContainerProperties", **library(_SPRING)), args()),
    KAFKA.sends("jvm", _MICRONAUT, arg(0, "value"), when=OWNER.annotation("KafkaClient")),
    KAFKA.receives("jvm", _MICRONAUT, arg(0, "value"), unless=OWNER.annotation("KafkaClient")),
    KAFKA.sends(
        "csharp",
        calls("Produce ProduceAsync", **library(_DOTNET, r"I?Producer(Builder)?", _CALLED)),
        arg(0, "topic"),
        payload=arg(1).option("Value"),
    ),
    KAFKA.receives(
        "csharp",
        calls("Subscribe", **library(_DOTNET, r"I?Consumer(Builder)?", _CALLED)),
        arg(0, "topic", "topics"),
    ),
    KAFKA.sends("csharp", calls("DefaultTopic", needs="KafkaFlow"), arg(0)),
    KAFKA.receives("csharp", calls("Topic Topics", needs="KafkaFlow"), args()),
    KAFKA.sends(
        "csharp", calls("AddProducer", needs="MassTransit"), arg(0), payload=SITE.type_arg(-1)
    ),
    KAFKA.receives(
        "csharp", calls("TopicEndpoint", needs="MassTransit"), arg(0), payload=SITE.type_arg(-1)
    ),
    KAFKA.sends(
        "rust",
        calls("to", **library("rdkafka", "FutureRecord|BaseRecord")),
        arg(0),
        payload=CHAIN.option("payload"),
    ),
    KAFKA.sends(
        "rust", calls("from_value from_key_value", **library(r"kafka\b", "Record")), arg(0)
    ),
    KAFKA.receives("rust", calls("with_topic with_topic_partitions", needs=r"kafka\b"), arg(0)),
    KAFKA.receives("rust", calls("subscribe", **library("rdkafka", called=_CALLED)), arg(0)),
    KAFKA.sends(
        "ruby",
        calls(
            "deliver_message produce produce_sync produce_async deliver deliver_async", needs=_RUBY
        ),
        arg("topic"),
        payload=arg("payload", 0),
    ),
    KAFKA.receives(
        "ruby",
        calls("subscribe", r"(?i)kafka", needs=_RUBY, loosely=rf"(?i)({_CALLED})\w*\.\w+\Z"),
        args(),
    ),
    KAFKA.receives("ruby", calls("each_message", needs=_RUBY), arg("topic")),
    KAFKA.receives("ruby", calls("subscribes_to", needs=_RUBY), args()),
    KAFKA.receives("ruby", calls("topic", needs="karafka", in_paths=r"karafka\.rb\Z"), arg(0)),
    # An extension of PHP's, which code uses with no import and no package.
    KAFKA.sends("php", calls("newTopic", r"RdKafka\.Producer", in_files_with="RdKafka"), arg(0)),
    KAFKA.receives(
        "php",
        calls("newTopic subscribe", r"RdKafka\.\w*Consumer", in_files_with="RdKafka"),
        arg(0),
    ),
    KAFKA.sends("php", calls("newTopic", **library(_PHP, "Producer", "producer")), arg(0)),
    KAFKA.receives(
        "php",
        calls("newTopic subscribe", **library(_PHP, r"\w*Consumer|consumer", "consumer")),
        arg(0),
    ),
    KAFKA.sends(
        "php", calls("onTopic publishOn", needs=_PHP), arg(0), payload=CHAIN.option("body")
    ),
    KAFKA.receives("php", calls("consumer createConsumer", **library(_PHP)), arg(0)),
)
