"""RabbitMQ's clients. A name with no exchange is that of a queue."""

from graphcore.facts.services import Form, Protocol
from repomesh_scanner.frameworks.messages.ends import CONNECTED_TO, Transport, library
from repomesh_scanner.frameworks.rules import annotations, calls
from repomesh_scanner.frameworks.selectors import (
    CHAIN,
    OWNER,
    RECEIVER,
    TARGET,
    arg,
    args,
    option,
    setting,
)

AMQP = Transport(Protocol.AMQP, Form.QUEUE, CONNECTED_TO)

_EXCHANGE, _KEY = ("exchange", "exchange_name"), ("routing_key", "routingKey")
_QUEUE = ("queue", "queue_name")
_ANY_NAME = (
    r"pika|amqp(?!rs)|aiormq|aioamqp|kombu|com\.rabbitmq|io\.vertx\.rabbitmq|RabbitMQ\.Client|lapin"
)
_AIO_PIKA = library("aio_pika", called="exchange|queue")
_KOMBU = library("kombu", called="producer")
_AMQPLIB = library("amqplib|amqp-connection-manager|@cloudamqp", called=r"chan|\bch\b|rabbit")
_GOLEVELUP = library("@golevelup/nestjs-rabbitmq")
_AMQP_TS = library("amqp-ts")
_TS_QUEUE = RECEIVER.made_by("declareQueue")
_RABBITMQ_CLIENT = library("rabbitmq-client")
_GO = library(r"github\.com/(streadway/amqp|rabbitmq/amqp091-go)", called=r"chan|\bch\b")
_GO_RABBITMQ = library(r"github\.com/wagslane/go-rabbitmq")
_SPRING = r"org\.springframework\.amqp"
_TEMPLATE = library(_SPRING, r"\w*(Rabbit|Amqp)\w*(Template|Operations)", "rabbit|amqp")
_LISTENER = annotations("RabbitListener", **library(_SPRING))
_BOUND = arg("bindings").each
_MICRONAUT = library(r"io\.micronaut\.rabbitmq")
_BUNNY = {
    "needs": "bunny|march_hare",
    "of": r"Bunny|MarchHare|\.(topic|direct|fanout|(default_)?exchange)\.publish\Z",
    "loosely": r"(?i)bunny|chan|exchange|queue|fanout",
}
# A channel is often kept where it cannot be traced, as in `Thread.current`.
_BUNNY_QUEUE = RECEIVER.made_by("queue")
_PHP = r"PhpAmqpLib|php-amqplib"
_DEFAULT_EXCHANGE = RECEIVER.option("exchange") | setting("spring.rabbitmq.template.exchange", "")
# The third argument of `convertAndSend` is the message unless it is a post-processor.
_HAS_EXCHANGE = arg(2).not_objects.where(lambda _, v: "PostProcessor" not in getattr(v, "name", ""))
_SPRING_SEND = calls(
    "convertAndSend send convertSendAndReceive convertSendAndReceiveAsType sendAndReceive",
    **_TEMPLATE,
)

RULES = (
    AMQP.sends(
        "python",
        calls("basic_publish", needs="pika"),
        arg(1, *_KEY),
        exchange=arg(0, *_EXCHANGE),
        payload=arg(2, "body"),
    ),
    AMQP.sends(
        "python",
        calls("basic_publish", needs="aiormq|aioamqp|amqp"),
        arg(*_KEY),
        exchange=arg(*_EXCHANGE),
        payload=arg(0, "body", "payload"),
    ),
    AMQP.sends(
        "jvm csharp rust",
        calls("basicPublish BasicPublish BasicPublishAsync basic_publish", needs=_ANY_NAME),
        arg(1, *_KEY),
        exchange=arg(0, *_EXCHANGE),
        payload=arg("body", -1),
    ),
    AMQP.sends(
        "php",
        calls("basic_publish", needs=_PHP),
        arg(2, *_KEY),
        exchange=arg(1, *_EXCHANGE),
        payload=arg(0),
    ),
    AMQP.binds(
        "python jvm csharp rust php",
        calls("queue_bind queueBind QueueBind QueueBindAsync", needs=f"{_ANY_NAME}|{_PHP}"),
        queue=arg(0, *_QUEUE),
        exchange=arg(1, *_EXCHANGE),
        pattern=arg(2, *_KEY),
    ),
    AMQP.receives(
        "python jvm csharp rust php",
        calls(
            "basic_consume basic_get basicConsume basicGet BasicConsume BasicConsumeAsync "
            "BasicGet BasicGetAsync",
            needs=f"{_ANY_NAME}|{_PHP}",
        ),
        arg(0, *_QUEUE).not_objects | arg(1),
        handler=arg("on_message_callback", "callback") | args(),
    ),
    AMQP.sends(
        "rust",
        calls(
            "new",
            in_files_with="BasicPublishArguments",
            **library("amqprs", "BasicPublishArguments"),
        ),
        arg(1),
        exchange=arg(0),
    ),
    AMQP.binds(
        "rust",
        calls("new", in_files_with="QueueBindArguments", **library("amqprs", "QueueBindArguments")),
        queue=arg(0),
        exchange=arg(1),
        pattern=arg(2),
    ),
    AMQP.receives(
        "rust",
        calls(
            "new",
            in_files_with="BasicConsumeArguments",
            **library("amqprs", "BasicConsumeArguments"),
        ),
        arg(0),
    ),
    AMQP.receives("python", calls("consume", **library("pika")), arg(0, "queue")),
    AMQP.sends(
        "python",
        calls("publish", **_AIO_PIKA),
        arg(1, *_KEY),
        exchange=RECEIVER,
        payload=arg(0, "message"),
    ),
    AMQP.binds(
        "python",
        calls("bind", **_AIO_PIKA),
        queue=RECEIVER,
        exchange=arg(0, "exchange"),
        pattern=arg(1, *_KEY),
    ),
    AMQP.receives(
        "python", calls("consume iterator", **_AIO_PIKA), RECEIVER, handler=arg(0, "callback")
    ),
    AMQP.binds(
        "python",
        calls("Queue", **_KOMBU),
        queue=arg(0, "name"),
        exchange=arg(1, "exchange"),
        pattern=arg(2, *_KEY),
    ),
    AMQP.sends(
        "python",
        calls("publish", **_KOMBU),
        arg(1, *_KEY) | RECEIVER.option(*_KEY),
        exchange=arg("exchange") | RECEIVER.option("exchange"),
        payload=arg(0, "body"),
    ),
    AMQP.receives(
        "python",
        calls("Consumer", needs="kombu"),
        (arg("queues") | args()).each.made_by("Queue"),
        handler=arg("callbacks").each,
    ),
    AMQP.sends("javascript", calls("sendToQueue", needs=_AMQPLIB["needs"]), arg(0), payload=arg(1)),
    AMQP.sends(
        "javascript",
        calls("publish", **_AMQPLIB),
        arg(1),
        exchange=arg(0),
        payload=arg(2),
        when=arg(2),
    ),
    AMQP.binds(
        "javascript",
        calls("bindQueue bindExchange", needs=_AMQPLIB["needs"]),
        queue=arg(0),
        exchange=arg(1),
        pattern=arg(2),
    ),
    AMQP.receives("javascript", calls("consume", **_AMQPLIB), arg(0), handler=arg(1)),
    AMQP.sends(
        "javascript", calls("publish", **_GOLEVELUP), arg(1), exchange=arg(0), payload=arg(2)
    ),
    AMQP.requests(
        "javascript",
        calls("request", **_GOLEVELUP),
        option(*_KEY),
        exchange=option("exchange"),
        payload=option("payload"),
    ),
    AMQP.receives(
        "javascript",
        annotations("RabbitSubscribe", **_GOLEVELUP),
        option(*_KEY) | option("queue"),
        exchange=option("exchange"),
    ),
    AMQP.handles(
        "javascript",
        annotations("RabbitRPC", **_GOLEVELUP),
        option(*_KEY),
        exchange=option("exchange"),
    ),
    AMQP.sends(
        "javascript",
        calls("send", **_AMQP_TS),
        arg(1),
        exchange=RECEIVER.made_by("declareExchange"),
        payload=arg(0),
    ),
    AMQP.sends("javascript", calls("send", **_AMQP_TS), _TS_QUEUE, payload=arg(0)),
    AMQP.binds(
        "javascript", calls("bind", **_AMQP_TS), queue=_TS_QUEUE, exchange=arg(0), pattern=arg(1)
    ),
    AMQP.receives(
        "javascript", calls("activateConsumer startConsumer", **_AMQP_TS), _TS_QUEUE, handler=arg(0)
    ),
    AMQP.sends(
        "javascript",
        calls("send", **_RABBITMQ_CLIENT),
        arg(0).option(*_KEY) | arg(0).not_objects,
        exchange=arg(0).option("exchange"),
        payload=arg(1),
    ),
    AMQP.receives(
        "javascript", calls("createConsumer", **_RABBITMQ_CLIENT), option("queue"), handler=arg(1)
    ),
    AMQP.binds(
        "javascript",
        calls("createConsumer", **_RABBITMQ_CLIENT),
        queue=option("queue"),
        exchange=option("queueBindings").each.option("exchange"),
        pattern=option("queueBindings").each.option(*_KEY),
    ),
    # These take a context first or not, and end in the same three arguments.
    AMQP.sends(
        "go",
        calls("Publish PublishWith*", **_GO),
        arg(-4),
        exchange=arg(-5),
        payload=arg(-1).option("Body"),
        when=arg(4),
    ),
    AMQP.binds(
        "go", calls("QueueBind ExchangeBind", **_GO), queue=arg(0), exchange=arg(2), pattern=arg(1)
    ),
    AMQP.receives("go", calls("Consume ConsumeWithContext", **_GO), arg(-7)),
    AMQP.sends(
        "go",
        calls("Publish", **_GO_RABBITMQ),
        arg(1),
        exchange=args(2).made_by("WithPublishOptionsExchange").arg(0),
        payload=arg(0),
    ),
    AMQP.receives(
        "go",
        calls("NewConsumer", **_GO_RABBITMQ),
        args().made_by("WithConsumerOptionsRoutingKey").arg(0) | args(1, 3).not_objects,
        exchange=args().made_by("WithConsumerOptionsExchangeName").arg(0),
    ),
    AMQP.sends("jvm", _SPRING_SEND, arg(1), exchange=arg(0), payload=arg(2), when=_HAS_EXCHANGE),
    AMQP.sends(
        "jvm",
        _SPRING_SEND,
        arg(0),
        exchange=RECEIVER.option("exchange"),
        payload=arg(1),
        when=arg(1),
        unless=_HAS_EXCHANGE,
    ),
    AMQP.sends(
        "jvm",
        _SPRING_SEND,
        RECEIVER.option("routingKey") | setting("spring.rabbitmq.template.routing-key"),
        exchange=_DEFAULT_EXCHANGE,
        payload=arg(0),
        unless=arg(1),
    ),
    AMQP.receives("jvm", calls("receive receiveAndConvert", **_TEMPLATE), arg(0)),
    AMQP.receives(
        "jvm", calls("setQueueNames setQueues addQueueNames addQueues", needs=_SPRING), args()
    ),
    AMQP.receives("jvm", _LISTENER, arg("queues") & arg("queuesToDeclare") & _BOUND.arg("value")),
    AMQP.receives("jvm", _LISTENER, _BOUND.arg("key"), exchange=_BOUND.arg("exchange")),
    AMQP.binds(
        "jvm",
        calls("bind", **library(_SPRING, "BindingBuilder")),
        queue=arg(0),
        exchange=CHAIN.made_by("to").arg(0),
        pattern=CHAIN.made_by("with").arg(0),
    ),
    AMQP.binds(
        "jvm", calls("Binding", **library(_SPRING)), queue=arg(0), exchange=arg(2), pattern=arg(3)
    ),
    AMQP.receives("jvm", annotations("Queue", **_MICRONAUT), arg(0, "value")),
    AMQP.sends(
        "jvm",
        annotations("Binding", **_MICRONAUT),
        arg(0, "value"),
        exchange=OWNER.annotation("RabbitClient").arg(0, "value"),
    ),
    AMQP.sends(
        "ruby",
        calls("publish", **_BUNNY),
        arg(*_KEY),
        exchange=RECEIVER,
        payload=arg(0),
        unless=RECEIVER.made_by("queue"),
    ),
    AMQP.sends("ruby", calls("publish", needs=_BUNNY["needs"]), _BUNNY_QUEUE, payload=arg(0)),
    AMQP.binds(
        "ruby",
        calls("bind", needs=_BUNNY["needs"]),
        queue=_BUNNY_QUEUE,
        exchange=arg(0),
        pattern=arg(*_KEY),
    ),
    AMQP.receives("ruby", calls("subscribe", needs=_BUNNY["needs"]), _BUNNY_QUEUE),
    AMQP.receives("ruby", calls("from_queue", needs="sneakers|kicks"), arg(0)),
    AMQP.binds(
        "ruby",
        calls("from_queue", needs="sneakers|kicks"),
        queue=arg(0),
        exchange=arg("exchange"),
        pattern=arg(*_KEY),
    ),
    AMQP.sends("ruby", calls("publish", r"\AHutch\.", needs="hutch"), arg(0), exchange="hutch"),
    AMQP.receives("ruby", calls("consume", needs="hutch"), args(), exchange="hutch", unless=TARGET),
    AMQP.sends("ruby", calls("publish", needs="sneakers|kicks"), arg("to_queue"), payload=arg(0)),
)
