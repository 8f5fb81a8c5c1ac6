"""Amazon SQS, SNS and EventBridge."""

from graphcore.facts.services import Form, Protocol
from repomesh_scanner.evaluator.values import String, Value, given
from repomesh_scanner.frameworks.messages.ends import Transport, library
from repomesh_scanner.frameworks.rules import annotations, calls
from repomesh_scanner.frameworks.selectors import CHAIN, RECEIVER, Match, Selector, arg, option

SQS = Transport(Protocol.SQS, Form.QUEUE)
SNS = Transport(Protocol.SNS, Form.TOPIC)
EVENTBRIDGE = Transport(Protocol.EVENTBRIDGE, Form.TOPIC)

_SDK = (
    r"a?i?o?boto|aws[-_]sdk|@aws-sdk/|github\.com/aws/|software\.amazon|com\.amazonaws|aws\.sdk"
    r"|Amazon\.|AWSSDK|Aws\b|aws/"
)
_SPRING = r"io\.awspring|org\.springframework\.cloud\.aws"
_SCRIPTS, _TYPED = "python javascript ruby php", "go jvm csharp"


def _given(field: str) -> Selector:
    """A field of a request, whether that is keywords, a map, an object or a builder."""
    return option(field) | CHAIN.option(field)


def _entries(match: Match) -> list[Value]:
    """Each as a choice of its own, so that one entry's source never meets another's type."""
    listed = enumerate(option("Entries").each(match))
    return [each for at, entry in listed for each in given([entry], ((("entry", match.call), at),))]


_QUEUE, _TOPIC = _given("QueueUrl"), _given("TopicArn")
_BODY, _MESSAGE = _given("MessageBody"), _given("Message")
_RESOURCE = RECEIVER.made_by("Queue Topic get_queue_by_name create_queue create_topic")
_TEXT_FIRST = arg(0).where(lambda _, value: isinstance(value, String))
_ENTRY = Selector(_entries)
_PATTERN = option("eventPattern")
_CDK = r"aws[-_]cdk|@aws-cdk/"

RULES = (
    # An event's source is as an exchange, and its type as a routing key.
    EVENTBRIDGE.sends(
        _SCRIPTS,
        calls("put_events putEvents PutEventsCommand", needs=_SDK),
        _ENTRY.option("DetailType"),
        exchange=_ENTRY.option("Source"),
    ),
    EVENTBRIDGE.sends(
        "go csharp",
        calls("PutEventsRequestEntry", needs=_SDK),
        option("DetailType"),
        exchange=option("Source"),
    ),
    EVENTBRIDGE.sends(
        "jvm",
        calls("builder", **library(_SDK, "PutEventsRequestEntry"), in_files_with="detailType"),
        _given("DetailType"),
        exchange=_given("Source"),
    ),
    EVENTBRIDGE.receives(
        "python javascript",
        calls("Rule", **library(_CDK)),
        _PATTERN.option("detailType"),
        exchange=_PATTERN.option("source"),
    ),
    SQS.sends(
        f"{_SCRIPTS} rust",
        calls(
            "send_message send_messages send_message_batch sendMessage sendMessageBatch "
            "SendMessageCommand SendMessageBatchCommand",
            needs=_SDK,
        ),
        _QUEUE | _RESOURCE,
        payload=_BODY,
    ),
    SQS.receives(
        f"{_SCRIPTS} rust",
        calls("receive_message receive_messages receiveMessage ReceiveMessageCommand", needs=_SDK),
        _QUEUE | _RESOURCE,
    ),
    SNS.sends(
        f"{_SCRIPTS} rust",
        calls("publish publish_batch PublishCommand PublishBatchCommand", needs=_SDK),
        _TOPIC | _RESOURCE.of("boto"),
        payload=_MESSAGE,
    ),
    SNS.binds(
        _SCRIPTS,
        calls("subscribe SubscribeCommand", needs=_SDK),
        queue=option("Endpoint"),
        exchange=_TOPIC,
    ),
    SQS.sends(
        _TYPED,
        calls(
            "SendMessageInput SendMessageBatchInput SendMessageRequest SendMessageBatchRequest",
            needs=_SDK,
        ),
        _QUEUE | arg(0).not_objects,
        payload=_BODY | arg(1),
    ),
    SQS.receives(
        _TYPED,
        calls("ReceiveMessageInput ReceiveMessageRequest", needs=_SDK),
        _QUEUE | arg(0).not_objects,
    ),
    SNS.sends(
        _TYPED,
        calls("PublishInput PublishBatchInput PublishRequest", **library(_SDK)),
        _TOPIC | arg(0).not_objects,
        payload=_MESSAGE | arg(1),
    ),
    SQS.sends(
        "jvm",
        calls("builder", **library(_SDK, "SendMessage(Batch)?Request"), in_files_with="queueUrl"),
        _QUEUE,
        payload=_BODY,
    ),
    SQS.receives(
        "jvm",
        calls("builder", **library(_SDK, "ReceiveMessageRequest"), in_files_with="queueUrl"),
        _QUEUE,
    ),
    SNS.sends(
        "jvm",
        calls("builder", **library(_SDK, "Publish(Batch)?Request"), in_files_with="topicArn"),
        _TOPIC,
        payload=_MESSAGE,
    ),
    SQS.sends(
        "jvm csharp",
        calls("sendMessage SendMessageAsync", **library(_SDK, r"I?AmazonSQS\w*")),
        _TEXT_FIRST,
        payload=arg(1),
    ),
    SQS.receives(
        "jvm csharp",
        calls("receiveMessage ReceiveMessageAsync", **library(_SDK, r"I?AmazonSQS\w*")),
        _TEXT_FIRST,
    ),
    SNS.sends(
        "jvm csharp",
        calls("publish PublishAsync", **library(_SDK, r"I?Amazon(SNS|SimpleNotification)\w*")),
        _TEXT_FIRST,
        payload=arg(1),
    ),
    SQS.receives(
        "jvm", annotations("SqsListener", **library(_SPRING)), arg(0, "value", "queueNames")
    ),
    SQS.sends(
        "jvm",
        calls(
            "send sendAsync convertAndSend",
            **library(_SPRING, "Sqs(Template|Operations)|QueueMessagingTemplate"),
        ),
        option("queue") | arg(0).not_objects,
        payload=arg(1),
    ),
    SNS.sends(
        "jvm",
        calls(
            "send sendNotification convertAndSend",
            **library(_SPRING, "SnsTemplate|NotificationMessagingTemplate"),
        ),
        arg(0),
        payload=arg(1),
    ),
    SQS.receives(
        "javascript",
        calls("create", **library("sqs-consumer")),
        _QUEUE,
        handler=option("handleMessage"),
    ),
    SQS.sends("javascript", calls("create", **library("sqs-producer")), _QUEUE),
    SQS.receives("ruby", calls("shoryuken_options", needs="shoryuken"), arg("queue")),
    SQS.receives(
        "ruby", calls("new", "QueuePoller", needs=_SDK, in_files_with="QueuePoller"), arg(0)
    ),
)
