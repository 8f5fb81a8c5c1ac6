"""The clients of Pulsar, RocketMQ and NSQ."""

from graphcore.facts.services import Form, Protocol
from graphcore.facts.text import Text, marked
from repomesh_scanner.frameworks.messages.ends import Transport, library
from repomesh_scanner.frameworks.rules import annotations, calls
from repomesh_scanner.frameworks.selectors import CHAIN, arg, option

PULSAR = Transport(Protocol.PULSAR, Form.TOPIC)
ROCKETMQ = Transport(Protocol.ROCKETMQ, Form.TOPIC)
NSQ = Transport(Protocol.NSQ, Form.TOPIC)


def _without_tag(destination: Text) -> Text:
    string, unmarked = marked(destination)
    return unmarked(string.partition(":")[0])


_PULSAR = r"pulsar\b|org\.apache\.pulsar|github\.com/apache/pulsar"
_SPRING_PULSAR = r"org\.springframework\.pulsar"
_ROCKETMQ = r"org\.apache\.rocketmq"
_NSQ = library(r"github\.com/nsqio/go-nsq")

RULES = (
    PULSAR.sends(
        "python javascript go",
        calls("create_producer createProducer CreateProducer", **library(_PULSAR)),
        option("topic") | arg(0).option("topic") | arg(0),
    ),
    PULSAR.receives(
        "python javascript go",
        calls("subscribe Subscribe", **library(_PULSAR)),
        option("topic", "topics") | arg(0).option("topic", "topics") | arg(0),
    ),
    PULSAR.sends("jvm", calls("newProducer", needs=_PULSAR), CHAIN.option("topic")),
    PULSAR.receives("jvm", calls("newConsumer", needs=_PULSAR), CHAIN.option("topic", "topics")),
    PULSAR.sends(
        "jvm",
        calls("send sendAsync", **library(_SPRING_PULSAR, "PulsarTemplate")),
        arg(0),
        payload=arg(1),
        when=arg(1),
    ),
    PULSAR.receives("jvm", annotations("PulsarListener", needs=_SPRING_PULSAR), arg("topics")),
    ROCKETMQ.sends(
        "jvm",
        calls(
            "convertAndSend send syncSend* asyncSend* sendOneWay sendMessageInTransaction",
            **library(_ROCKETMQ, "RocketMQTemplate"),
        ),
        arg(0).changed(_without_tag),
        payload=arg(1),
    ),
    ROCKETMQ.sends(
        "jvm", calls("Message", **library(rf"{_ROCKETMQ}\.common")), arg(0), when=arg(1)
    ),
    ROCKETMQ.receives("jvm", annotations("RocketMQMessageListener", needs=_ROCKETMQ), arg("topic")),
    ROCKETMQ.receives("jvm", calls("subscribe", **library(_ROCKETMQ, r"\w*Consumer")), arg(0)),
    NSQ.sends("go", calls("Publish PublishAsync MultiPublish", **_NSQ), arg(0), payload=arg(1)),
    NSQ.receives("go", calls("NewConsumer", **_NSQ), arg(0)),
)
