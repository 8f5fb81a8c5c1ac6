"""What the words of an identifier say: which side of a message, and whether it names a channel."""

import re
from functools import lru_cache
from typing import NamedTuple

from graphcore.facts.secrets import is_secret_name
from graphcore.identity.deployment import words_of
from repomesh_scanner.regexes import regex

BROKERS = (
    r"kafka|sarama|rabbit|amqp|pika\b|bunny|kombu|(?<![a-z])(nats(?!ort)|stan\b|sqs|sns|jms|nsq)"
    r"|jetstream|pub.?sub|service.?bus|event.?(hub|grid|bridge)|kinesis|mqtt|pulsar|stomp|dapr"
    r"|mq(?![a-z])"
)
_SIGNS = (
    rf"{BROKERS}|broker|messaging|(event|message).?(bus|queue)|masstransit|-queue|asynq"
    r"|\bbull(mq)?\b|(cloud|redis).?stream|nestjs/microservices"
    r"|karafka|racecar|sneakers|hutch|shoryuken|faust|faststream|lapin|easynetq|\brebus|wolverine"
    r"|watermill|axonframework|eventuate|dotnetcore\.cap|storage\.queue"
    # An organisation's own package of events, behind which its broker stands.
    r"|@(?!nestjs|angular|types)[\w-]+/events?\b(?!-(emitter|source|target))|@events?/"
    r"|\w\.\w+/[\w./-]+/events?$"
    r"|(?<![a-z])(event|message|queue|topic)s?[\W_]?(publisher|producer|consumer|subscriber|receiver)"
)
_IN_THE_PROCESS = (
    r"firebase|graphql|pubsub-js|common\.eventbus|messaging\.simp|java\.util|\breact\b|rxj"
    r"|reactor\.core|reactivestreams"
    r"|ApplicationEvent|symfony.*event|doctrine|typeorm"
)
# An import, or the name of a package.
OF_A_BROKER = rf"(?i:(?!.*(?:{_IN_THE_PROCESS})).*(?:{_SIGNS}))"


class Verb(NamedTuple):
    is_sender: bool
    # Only messaging uses the word. Others, such as `send` and `on`, need a carrier beside them.
    is_telling: bool


_SENDING = "publish publisher produce producer enqueue xadd lpush rpush outbox outgoing outbound"
_RECEIVING = (
    "subscribe subscriber psubscribe consume consumer consuming listener dequeue xread xreadgroup "
    "blpop brpop incoming inbound"
)
_ASKING = ("request", "call", "invoke", "ask")
_VERBS = {
    word: verb
    for verb, words in {
        Verb(True, True): _SENDING,
        Verb(False, True): _RECEIVING,
        Verb(True, False): "send sender emit emitter dispatch push write writer broadcast notify "
        "fire raise put post forward pub sink to request call invoke ask rpc",
        Verb(False, False): "receive receiver on handle handler listen listening process processor "
        "read reader poll pull pop worker register subscription sub source from respond pattern",
    }.items()
    for word in words.split()
}
# What a whole function, class or file may be named for. A handler or a worker also sends.
_ROLES = {
    **dict.fromkeys(f"{_SENDING} send sender emit emitter".split(), True),
    **dict.fromkeys(f"{_RECEIVING} listen receive receiver".split(), False),
}
# In the name of a setting or constant. A verb there is part of the topic, as in `SEND_MAIL_QUEUE`.
_OUTWARD = "producer produce publisher publish pub output out outgoing outbound sink"
_INWARD = "consumer consume listener listen subscribe sub input incoming inbound source"
_DIRECTIONS = dict.fromkeys(_OUTWARD.split(), True) | dict.fromkeys(_INWARD.split(), False)
_CHANNEL = regex("(topic|queue|exchange|subject|channel|stream|destination|routing)s?")
# Most streams are of bytes.
_OF_A_LOG = regex(
    r"(?i:(\A|\W)streams?(\W|\Z)|stream_?(key|name))|(?<!OCTET)(?<!PUT)_STREAMS?\b|\bSTREAM_"
)
# A member of an enum such as `OrderEvents`.
_OF_EVENTS = regex(
    r"\A(?!\w*(Socket|Log|Key|Mouse))([A-Z]\w*)?(Event|EVENT)(s|S|Types?|Names?)?\.[A-Z]\w+\Z"
)
_CARRIER = regex(
    rf"{BROKERS}|broker|messaging|(event|message)?bus\Z|(topic|queue|exchange)s?\Z"
    r"|(publisher|producer|consumer|subscriber|outbox|jetstream)s?\Z"
)
_MESSAGE = regex("(message|msg|event|stream|channel|task|job)s?")
# Last words that leave a channel's label a channel's, as in `ORDERS_QUEUE_NAME`.
_OF_THE_NAME = regex(r"names?|keys?|ids?|url|arn|path|list|patterns?|value|str|v?\d+|env|var")
# What a channel has. Any other word after `TOPIC` is the topic's own, as in `TOPIC_USER`.
_OF_A_CHANNEL = regex(
    "(group|client|broker|host|server|username|tag|addr|address|uri|port|type|kind|mode|region"
    "|durable|offset|partition|timeout|size|count|level|format|encoding|version|option|arg|config"
    "|ttl|length|exclusive|replica|factor|prefix|suffix|body|payload|title|text|index"
    "|sasl|credential)(e?s)?"
)
_OTHER_THING = regex(
    "(group|client|broker|host|server|user|username|tag|addr|address|url|uri|port|id|key|type|kind"
    "|mode|region|durable|offset|partition|timeout|size|count|level|body|payload|data|value|text"
    "|message|msg|content|format|encoding|header|version|reason|status|email|label|title)(e?s)?"
)
_OF_AN_EVENT = regex(r"(?i)(event|message)_?type\Z")
_QUIET = regex(
    r"log(ger|ging|f)?|slog|console|[fs]?print(f|ln)?|puts|echo|debugf?|infof?|warn(ing)?f?"
    "|errorf?|fatalf?|panicf?|exception|tracer?|metrics?|counter|attribute|delete|remove"
    "|health|res|response|io"
)
_ELSEWHERE = regex("mediat[or]+|rxjs|socket|websocket|ws|simp|unsubscribe|purge|mock|admin|span")
# These have subjects, channels and events of their own.
_FOR_OUTSIDERS = "mailer|transporter|smtp|slack|analytics|posthog|mixpanel|webhooks?|i18n"
# These note what has happened, in the words of its message, and tell no service.
_AUDIT = "audit(s|ed|ing|able|or|log|trail)?"
_KEEPING_RECORDS = (
    f"{_AUDIT}|history|journal|trail|timeline|activity|changelog"
    "|telemetry|statsd|sentry|datadog|newrelic|honeycomb|amplitude"
)
_STORING = ("write", "put", "read")
_DEAD_LETTERS = regex("dlq|dlx|dlt|dead|deadletter")


@lru_cache(maxsize=8192)
def _words(name: str) -> tuple[str, ...]:
    """`PubSub` is one word, and tells no side as `pub` or `sub` does."""
    found = tuple(words_of(name))
    return tuple(" ".join(found).replace("pub sub", "pubsub").split()) if "sub" in found else found


def _deciding(name: str, known: dict[str, Verb] | dict[str, bool]) -> str:
    """`SendMailConsumer` is what its noun says, and `publishOnSave` what its first verb does."""
    # A `request` or a `call` that is not the first word is a thing, and no verb.
    found = [x for at, x in enumerate(_words(name)) if x in known and (x not in _ASKING or not at)]
    nouns = [word for word in found if word.endswith(("er", "or")) and word != "register"]
    is_action = bool(found) and found[0] == _words(name)[0] and _words(name)[-1] not in nouns
    return next(iter(found if is_action else nouns[::-1] or found), "")


@lru_cache(maxsize=8192)
def verb_of(name: str) -> Verb | None:
    return _VERBS.get(_deciding(name, _VERBS))


@lru_cache(maxsize=8192)
def role_of(name: str) -> bool | None:
    """Whether a function, class, file or object of this name sends. None if it does not say."""
    sides = {_ROLES[word] for word in _words(name) if word in _ROLES and word.endswith("er")}
    return None if len(sides) > 1 else _ROLES.get(_deciding(name, _ROLES))


def direction_of(label: str) -> bool | None:
    sides = {_DIRECTIONS[word] for word in _words(label) if word in _DIRECTIONS}
    return sides.pop() if len(sides) == 1 else None


@lru_cache(maxsize=8192)
def names_a_channel(label: str) -> bool:
    """`ordersTopic` and `Queues.PAID` do, and `topicPartitions` and `queue.size` do not."""
    words = list(_words(label))
    if is_secret_name(label) or is_quiet(label) or "connection" in words:
        return False
    while words and _OF_THE_NAME.fullmatch(words[-1]):
        words.pop()
    if _OF_EVENTS.search(label):
        return True
    if any(word.startswith("stream") for word in words) and not _OF_A_LOG.search(label):
        words = [word for word in words if not word.startswith("stream")] or ["none"]
    is_one_identifier = label.isalnum() and not label.isupper()
    telling = words[:1] + words[-1:] if is_one_identifier else words
    return any(map(_CHANNEL.fullmatch, telling)) and not _OF_A_CHANNEL.fullmatch(words[-1])


@lru_cache(maxsize=8192)
def is_a_channel_and_no_more(label: str) -> bool:
    """`queueName` or `getTopic`, as a base class that serves any channel calls its own."""
    rest = [word for word in _words(label) if word != "get" and not _OF_THE_NAME.fullmatch(word)]
    return len(rest) == 1 and bool(_CHANNEL.fullmatch(rest[0]) or rest[0] == "event")


def says_what_happened(text: str) -> bool:
    """As `order.paid` and `order-paid` do."""
    return bool(re.fullmatch(r"[a-z]+([.:-][a-z]+){1,3}", text)) and is_past(_words(text)[-1])


@lru_cache(maxsize=8192)
def stays_in_the_process(import_path: str) -> bool:
    return bool(re.search(rf"(?i){_IN_THE_PROCESS}|\A(node:)?events#|event.?emitter", import_path))


def names_something_else(label: str) -> bool:
    """Such as a group, an address, a message's key or a password."""
    last = _words(label)[-1:]
    is_other = bool(last and _OTHER_THING.fullmatch(last[0])) and not _OF_AN_EVENT.search(label)
    return is_secret_name(label) or (is_other and not names_a_channel(label))


@lru_cache(maxsize=16384)
def has_word(label: str, pattern: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in _words(label))


@lru_cache(maxsize=8192)
def is_carrier(name: str) -> bool:
    return any(map(_CARRIER.match, _words(name))) or bool(re.search(BROKERS, name.lower()))


@lru_cache(maxsize=8192)
def is_of_a_broker(import_path: str) -> bool:
    return bool(re.match(OF_A_BROKER, import_path))


def is_past(word: str) -> bool:
    is_regular = word.endswith("ed") and not word.endswith("eed") and len(word) > 4
    return is_regular or word in ("paid", "sent", "sold", "made", "done", "won", "lost", "left")


@lru_cache(maxsize=8192)
def is_about_messages(name: str) -> bool:
    return any(map(_MESSAGE.fullmatch, _words(name)))


@lru_cache(maxsize=8192)
def is_quiet(name: str) -> bool:
    """Logs, metrics, browsers' sockets, dead letters and what stays in the process."""
    words = _words(name)
    outer = (*words[:1], *words[-1:])
    if is_for_dead_letters(name) or any(map(_ELSEWHERE.fullmatch, outer)):
        return True
    # Logs and errors are published too.
    is_of_messaging = is_carrier(name) or any(word in _ROLES for word in words)
    return any(map(_QUIET.fullmatch, outer)) and not is_of_messaging


def is_for_outsiders(receiver: str) -> bool:
    """`mailer` is, and `analyticsProducer` is not."""
    return has_word(receiver, _FOR_OUTSIDERS) and not _is_of_messaging(receiver)


@lru_cache(maxsize=8192)
def keeps_records(receiver: str, method: str) -> bool:
    """`audit.write` and `write_audit` do. `auditProducer.send` and `audit.toKafka` do not."""
    is_named_so = has_word(receiver, _KEEPING_RECORDS) or has_word(method, _AUDIT)
    return is_named_so and not (_is_of_messaging(receiver) or is_carrier(method))


def stores_events(receiver: str, method: str) -> bool:
    """Tables and files are written and read as well, and often hold events."""
    things = set(filter(_MESSAGE.fullmatch, _words(f"{receiver}.{method}")))
    return _deciding(method, _VERBS) in _STORING and things <= {"event", "events"}


def _is_of_messaging(receiver: str) -> bool:
    return is_carrier(receiver) or role_of(receiver) is not None


def is_for_dead_letters(name: str) -> bool:
    return any(map(_DEAD_LETTERS.fullmatch, _words(name)))
