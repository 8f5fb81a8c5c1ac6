"""The clients of Google Pub/Sub, Azure Service Bus and Event Hubs, MQTT, JMS and STOMP."""

import re

from graphcore.facts.services import Form, Protocol
from graphcore.facts.text import Text, marked
from repomesh_scanner.evaluator.values import String
from repomesh_scanner.frameworks.messages.ends import CONNECTED_TO, Transport, library
from repomesh_scanner.frameworks.messages.naming import unless_a_number
from repomesh_scanner.frameworks.rules import annotations, calls
from repomesh_scanner.frameworks.selectors import CHAIN, RECEIVER, arg, args, option

PUBSUB = Transport(Protocol.PUBSUB, Form.TOPIC)
SERVICE_BUS = Transport(Protocol.SERVICE_BUS, Form.TOPIC)
MQTT = Transport(Protocol.MQTT, Form.TOPIC, CONNECTED_TO)
JMS = Transport(Protocol.JMS, Form.QUEUE)

_GOOGLE = (
    r"google\.cloud\.pubsub|@google-cloud/pubsub|cloud\.google\.com/go/pubsub|google-cloud-pubsub"
    r"|com\.google\.(cloud\.)?(spring\.)?pubsub|org\.springframework\.cloud\.gcp"
    r"|Google.Cloud.PubSub"
)
_PYTHON_PUBSUB = library(_GOOGLE, called="publisher|subscriber")
_ON_TOPIC = RECEIVER.made_by("topic Topic Publisher createTopic CreateTopic")
_ON_SUBSCRIPTION = RECEIVER.made_by(
    "subscription Subscription Subscriber createSubscription CreateSubscription"
)
_PUBSUB_RULES = (
    PUBSUB.sends(
        "python", calls("publish", **_PYTHON_PUBSUB), arg(0, "topic"), payload=arg(1, "data")
    ),
    PUBSUB.receives(
        "python",
        calls("subscribe pull", **_PYTHON_PUBSUB),
        option("subscription") | arg(0),
        handler=arg(1, "callback"),
    ),
    PUBSUB.binds(
        "python",
        calls("create_subscription", **_PYTHON_PUBSUB),
        queue=option("name") | arg(0),
        exchange=option("topic") | arg(1),
    ),
    PUBSUB.sends(
        "javascript go ruby php",
        calls("publish publishMessage publishJSON Publish publish_async", needs=_GOOGLE),
        _ON_TOPIC,
        payload=arg(-1),
    ),
    PUBSUB.receives(
        "javascript go ruby php",
        calls("on Receive listen pull", needs=_GOOGLE),
        _ON_SUBSCRIPTION,
        handler=arg(-1),
        unless=arg(0).matching(r"\A(error|close|debug)\Z"),
    ),
    PUBSUB.binds(
        "javascript",
        calls("createSubscription subscription", **library(_GOOGLE)),
        queue=arg(0),
        exchange=_ON_TOPIC,
    ),
    PUBSUB.binds(
        "go",
        calls("CreateSubscription", **library(_GOOGLE)),
        queue=arg(1),
        exchange=arg(2).option("Topic"),
    ),
    PUBSUB.sends("jvm", calls("newBuilder", **library(_GOOGLE, "Publisher")), arg(0)),
    PUBSUB.receives("jvm", calls("newBuilder", **library(_GOOGLE, "Subscriber")), arg(0)),
    PUBSUB.sends(
        "jvm",
        calls("publish", **library(_GOOGLE, r"PubSub\w*(Template|Operations)")),
        arg(0),
        payload=arg(1),
    ),
    PUBSUB.receives(
        "jvm",
        calls(
            "subscribe subscribeAndConvert pull",
            **library(_GOOGLE, r"PubSub\w*(Template|Operations)"),
        ),
        arg(0),
        handler=arg(1),
    ),
    PUBSUB.sends("jvm", calls("PubSubMessageHandler", needs=_GOOGLE), arg(1)),
    PUBSUB.receives("jvm", calls("PubSubInboundChannelAdapter", needs=_GOOGLE), arg(1)),
    PUBSUB.sends(
        "csharp", calls("Create CreateAsync", **library(_GOOGLE, "PublisherClient")), arg(0)
    ),
    PUBSUB.receives(
        "csharp", calls("Create CreateAsync", **library(_GOOGLE, "SubscriberClient")), arg(0)
    ),
)

_AZURE = (
    r"azure\.servicebus|@azure/service-bus|github\.com/Azure/.*servicebus"
    r"|com\.azure\.\w+.*servicebus"
    r"|(Azure\.Messaging|Microsoft\.Azure)\.ServiceBus"
)
_FUNCTIONS = (
    r"Microsoft\.Azure\.(Functions|WebJobs)|com\.microsoft\.azure\.functions|azure\.functions"
    r"|@azure/functions"
)
_ENTITY = option("topic_name", "queue_name", "queueOrTopicName")
_FAMILIES = "python javascript go csharp"
_SERVICE_BUS_RULES = (
    SERVICE_BUS.sends(
        _FAMILIES,
        calls(
            "get_topic_sender get_queue_sender createSender CreateSender NewSender", needs=_AZURE
        ),
        _ENTITY | arg(0),
    ),
    SERVICE_BUS.receives(
        _FAMILIES,
        calls(
            "get_queue_receiver get_subscription_receiver createReceiver CreateReceiver "
            "CreateProcessor CreateSessionProcessor NewReceiverFor*",
            needs=_AZURE,
        ),
        _ENTITY | arg(0),
    ),
    SERVICE_BUS.sends("csharp", calls("TopicClient", needs=_AZURE), arg(1)),
    SERVICE_BUS.receives("csharp", calls("SubscriptionClient", needs=_AZURE), arg(1)),
    SERVICE_BUS.sends(
        "jvm", calls("sender", **library(_AZURE)), CHAIN.option("topicName", "queueName")
    ),
    SERVICE_BUS.receives(
        "jvm",
        calls("receiver processor sessionProcessor", **library(_AZURE)),
        CHAIN.option("topicName", "queueName"),
    ),
    SERVICE_BUS.receives(
        "python jvm csharp",
        annotations("ServiceBus*Trigger service_bus_*_trigger", needs=_FUNCTIONS),
        _ENTITY | arg(0),
    ),
    SERVICE_BUS.sends(
        "python jvm csharp",
        annotations(
            "ServiceBus ServiceBusOutput ServiceBusQueueOutput ServiceBusTopicOutput "
            "service_bus_*_output",
            needs=_FUNCTIONS,
        ),
        _ENTITY | arg(0),
    ),
    SERVICE_BUS.receives(
        "javascript",
        calls("serviceBusQueue serviceBusTopic", needs=_FUNCTIONS),
        _ENTITY,
        when=option("handler"),
        handler=option("handler"),
    ),
)

# An event hub is a topic to Kafka's clients too.
_EVENT_HUB = Transport(Protocol.KAFKA, Form.TOPIC)
_HUBS = r"@azure/event-hubs|Azure\.Messaging\.EventHubs"
_HUB = option("eventHubName")
_EVENT_HUB_RULES = (
    _EVENT_HUB.sends(
        "javascript csharp", calls("EventHubProducerClient", needs=_HUBS), _HUB | arg(1)
    ),
    _EVENT_HUB.receives(
        "javascript csharp", calls("EventHubConsumerClient", needs=_HUBS), _HUB | arg(2)
    ),
    _EVENT_HUB.receives("csharp", calls("EventProcessorClient", needs=_HUBS), _HUB | arg(3)),
)

_MQTT_PACKAGES = (
    r"paho|aiomqtt|asyncio_mqtt|gmqtt|flask_mqtt|fastapi_mqtt|umqtt|(async-)?mqtt\b|rumqttc|MQTT\b"
    r"|github\.com/eclipse/paho|PhpMqtt|php-mqtt"
)
_MQTT_TYPED = r"org\.eclipse\.paho|com\.hivemq|io\.vertx\.mqtt|MQTTnet|uPLibrary"
_MQTT = {
    "needs": f"{_MQTT_PACKAGES}|{_MQTT_TYPED}",
    "of": rf"^(?:{_MQTT_PACKAGES})|^(?:{_MQTT_TYPED}).*Mqtt\w*Client\.",
    "loosely": r"(?i)(client|mqtt\w*)\.\w+\Z",
}
_MQTT_FAMILIES = "python javascript go jvm csharp rust ruby php"
# Paho also takes pairs of a topic and its quality of service.
_TOPICS = arg(0, "topic").each.each.changed(unless_a_number)
_MQTT_RULES = (
    MQTT.sends(
        _MQTT_FAMILIES,
        calls("publish Publish publishAsync PublishStringAsync single", **_MQTT),
        arg(0, "topic"),
        payload=arg("payload", 1),
    ),
    MQTT.receives(
        _MQTT_FAMILIES,
        calls("subscribe Subscribe subscribeAsync SubscribeAsync", **_MQTT),
        _TOPICS,
        handler=args(1),
        quiet=True,
    ),
    MQTT.sends(
        "csharp",
        calls("WithTopic", **library("MQTTnet", "MqttApplicationMessageBuilder")),
        arg(0),
        payload=CHAIN.option("Payload"),
    ),
    MQTT.receives(
        "csharp",
        calls("WithTopic WithTopicFilter", needs="MQTTnet"),
        arg(0).not_objects,
        unless=RECEIVER.of("MessageBuilder"),
    ),
    MQTT.sends(
        "jvm",
        calls("publishWith", needs=_MQTT_TYPED),
        CHAIN.option("topic"),
        payload=CHAIN.option("payload"),
    ),
    MQTT.receives("jvm", calls("topicFilter", needs=_MQTT_TYPED), arg(0)),
    MQTT.sends(
        "jvm", calls("setDefaultTopic", needs=r"org\.springframework\.integration\.mqtt"), arg(0)
    ),
    MQTT.receives(
        "jvm",
        calls(
            "MqttPahoMessageDrivenChannelAdapter", needs=r"org\.springframework\.integration\.mqtt"
        ),
        args(2).where(lambda _, v: isinstance(v, String)),
    ),
)

_JMS_API = r"(javax|jakarta)\.jms"
_SPRING_JMS = r"org\.springframework\.jms"
_JMS_TEMPLATE = library(_SPRING_JMS, r"Jms\w*(Template|Operations)", "jms")
_JMS_RULES = (
    JMS.receives("jvm", annotations("JmsListener", **library(_SPRING_JMS)), arg("destination")),
    JMS.sends(
        "jvm", calls("send convertAndSend", **_JMS_TEMPLATE), arg(0), payload=arg(1), when=arg(1)
    ),
    JMS.receives("jvm", calls("receive receiveAndConvert", **_JMS_TEMPLATE), arg(0)),
    JMS.sends("jvm", calls("createProducer createSender createPublisher", needs=_JMS_API), arg(0)),
    JMS.sends(
        "jvm", calls("send", **library(_JMS_API, "JMSProducer|JMSContext")), arg(0), payload=arg(1)
    ),
    JMS.receives(
        "jvm",
        calls(
            "createConsumer createReceiver createSubscriber createDurableSubscriber", needs=_JMS_API
        ),
        arg(0),
    ),
    JMS.receives(
        "jvm",
        calls("ActivationConfigProperty", needs=r"(javax|jakarta)\.ejb"),
        arg("propertyValue"),
        when=arg("propertyName").matching(r"\Adestination(Lookup)?\Z"),
    ),
)

_STOMP = r"stompit|stomp\b|stomp-client|stompjs|@stomp/|github\.com/go-stomp"


def _without_kind(destination: Text) -> Text | None:
    """STOMP's `/queue/orders` is the queue that JMS calls `orders`."""
    string, unmarked = marked(destination)
    found = re.fullmatch("/(?:queue|topic)/(.+)", string)
    return unmarked(found[1]) if found else None


_DESTINATION = (option("destination") | arg(0)).changed(_without_kind)
_STOMP_RULES = (
    JMS.sends("python javascript go", calls("send Send publish", needs=_STOMP), _DESTINATION),
    JMS.receives("python javascript go", calls("subscribe Subscribe", needs=_STOMP), _DESTINATION),
)

RULES = (
    *_PUBSUB_RULES,
    *_SERVICE_BUS_RULES,
    *_EVENT_HUB_RULES,
    *_MQTT_RULES,
    *_JMS_RULES,
    *_STOMP_RULES,
)
