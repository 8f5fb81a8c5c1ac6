"""FastStream, Dapr, and the messaging frameworks of Go and .NET that name their topics."""

from graphcore.facts.services import Form, Protocol
from repomesh_scanner.evaluator.values import Place, Value, given
from repomesh_scanner.frameworks.conditions import file_mentions
from repomesh_scanner.frameworks.messages.amqp import AMQP
from repomesh_scanner.frameworks.messages.ends import ANY_BROKER, Transport, library
from repomesh_scanner.frameworks.rules import Rule, annotations, calls, files_with
from repomesh_scanner.frameworks.selectors import (
    SUBJECT,
    Match,
    Selector,
    arg,
    args,
)


def _faststream(broker: str, protocol: Protocol, form: Form) -> tuple[Rule, ...]:
    transport, client = Transport(protocol, form), library(rf"faststream\.({broker})")
    keywords = ("topic", "subject", "channel", "list", "stream")
    target = arg(1, *keywords[:3]) | arg(*keywords)
    return (
        transport.receives(
            "python",
            calls("subscriber", **client),
            args() | arg(*keywords),
            payload=SUBJECT.parameter(0),
        ),
        transport.sends(
            "python", calls("publisher", **client), arg(0) | arg(*keywords), payload=SUBJECT.result
        ),
        transport.sends(
            "python", calls("publish publish_batch", **client), target, payload=arg(0, "message")
        ),
    )


_RABBIT = library(r"faststream\.rabbit")
_RABBIT_QUEUE = arg(0, "queue")
_FASTSTREAM_RULES = (
    *_faststream("kafka|confluent", Protocol.KAFKA, Form.TOPIC),
    *_faststream("nats", Protocol.NATS, Form.SUBJECT),
    *_faststream("redis", Protocol.REDIS, Form.TOPIC),
    AMQP.receives(
        "python",
        calls("subscriber", **_RABBIT),
        _RABBIT_QUEUE.arg("routing_key") | _RABBIT_QUEUE,
        exchange=arg(1, "exchange"),
        payload=SUBJECT.parameter(0),
    ),
    AMQP.sends(
        "python",
        calls("publisher", **_RABBIT),
        arg("routing_key") | _RABBIT_QUEUE,
        exchange=arg(1, "exchange"),
        payload=SUBJECT.result,
    ),
    AMQP.sends(
        "python",
        calls("publish", **_RABBIT),
        arg("routing_key") | arg(1, "queue"),
        exchange=arg(2, "exchange"),
        payload=arg(0, "message"),
    ),
)


def _dapr_subscriptions(match: Match) -> list[Value]:
    """The topics in the list that an application serves at `/dapr/subscribe`."""
    return [
        each
        for pair, scope, line in match.scope.module.maps.get("topic", ())
        for each in given(match.evaluator.values(pair.value), (), Place(scope, line))
    ]


_DAPR = r"(?i:dapr|@dapr/|io\.dapr|github\.com/dapr/)"
_WATERMILL = library(r"github\.com/ThreeDotsLabs/watermill")
_CAP = r"DotNetCore\.CAP"
_MICRO = library(r"go-micro\.dev|github\.com/(micro|asim)/go-micro")
_OTHER_RULES = (
    ANY_BROKER.sends(
        "python jvm csharp",
        calls("publish_event publishEvent PublishEventAsync", **library(_DAPR, called="dapr")),
        arg(1, "topic_name", "topicName"),
        payload=arg(2, "data"),
        quiet=True,
    ),
    ANY_BROKER.sends("go", calls("PublishEvent", **library(_DAPR)), arg(2), payload=arg(3)),
    ANY_BROKER.sends("javascript", calls("publish", **library(_DAPR)), arg(1), payload=arg(2)),
    ANY_BROKER.receives(
        "python javascript", calls("subscribe", **library(_DAPR)), arg(1, "topic"), handler=arg(2)
    ),
    ANY_BROKER.receives(
        "python javascript ruby php",
        files_with("pubsubname pubsubName"),
        Selector(_dapr_subscriptions),
        when=file_mentions("subscribe"),
    ),
    ANY_BROKER.receives("go", calls("Subscription", **library(_DAPR)), arg("Topic")),
    ANY_BROKER.receives(
        "csharp",
        calls("Topic WithTopic", needs=_DAPR),
        arg(1, "name"),
        payload=SUBJECT.parameter(0),
    ),
    ANY_BROKER.receives("jvm", annotations("Topic", **library(_DAPR)), arg("name")),
    ANY_BROKER.sends(
        "csharp",
        calls("Publish PublishAsync", **library(_CAP, "ICapPublisher")),
        arg(0, "name"),
        payload=arg(1),
    ),
    ANY_BROKER.receives("csharp", annotations("CapSubscribe", needs=_CAP), arg(0)),
    ANY_BROKER.sends(
        "csharp", calls("ToKafkaTopic ToRabbitQueue ToRabbitExchange", needs="Wolverine"), arg(0)
    ),
    ANY_BROKER.receives(
        "csharp", calls("ListenToKafkaTopic ListenToRabbitQueue", needs="Wolverine"), arg(0)
    ),
    ANY_BROKER.sends("go", calls("Publish", **_WATERMILL), arg(0), payload=arg(1), quiet=True),
    ANY_BROKER.receives(
        "go",
        calls("Subscribe AddHandler AddNoPublisherHandler AddConsumerHandler", **_WATERMILL),
        arg(1),
        handler=arg(-1),
    ),
    ANY_BROKER.sends("go", calls("AddHandler", **_WATERMILL), arg(3)),
    ANY_BROKER.sends(
        "go", calls("Publish NewEvent NewPublisher NewMessage", **_MICRO), arg(0), quiet=True
    ),
    ANY_BROKER.receives(
        "go", calls("Subscribe RegisterSubscriber", **_MICRO), arg(0), handler=arg(-1)
    ),
)

RULES = (*_FASTSTREAM_RULES, *_OTHER_RULES)
