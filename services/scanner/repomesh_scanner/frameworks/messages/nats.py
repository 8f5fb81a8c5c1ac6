"""The clients of NATS, JetStream and NATS Streaming."""

from graphcore.facts.services import Form, Protocol
from repomesh_scanner.frameworks.conditions import file_mentions
from repomesh_scanner.frameworks.messages.ends import (
    CONNECTED_TO,
    FIRST_BUT_CONTEXT,
    Transport,
    library,
)
from repomesh_scanner.frameworks.rules import calls
from repomesh_scanner.frameworks.selectors import CHAIN, arg, args, option

NATS = Transport(Protocol.NATS, Form.SUBJECT, CONNECTED_TO)

_FAMILIES = "python javascript go jvm csharp rust ruby php"
_PACKAGES = (
    r"nats\b|stan\b|@nats-io/|node-nats-streaming|ts-nats|github\.com/nats-io/|async[_-]nats"
    r"|Basis.Nats"
)
_TYPED = r"io\.nats|NATS\.|STAN\."
_CLIENT = {
    "needs": f"{_PACKAGES}|{_TYPED}",
    "of": (
        rf"^(?:{_PACKAGES})|^(?:{_TYPED}).*\b(I?(Nats|Stan|Streaming)\w*|I?Connection\w*"
        r"|I?JetStream\w*|Dispatcher)\."
    ),
    "loosely": r"(?i)(\b(nc|js|sc)|(nats|stan|jetstream)\w*)\.\w+\Z",
}
_SUBSCRIBE = calls(
    "subscribe Subscribe SubscribeSync SubscribeAsync QueueSubscribe QueueSubscribeSync "
    "ChanSubscribe ChanQueueSubscribe pull_subscribe pullSubscribe PullSubscribe queue_subscribe "
    "PushSubscribeAsync",
    **_CLIENT,
)
_HANDLER = arg("cb") | args(1) | option("callback")
_FILTERS = ("filter_subject", "filter_subjects")

RULES = (
    NATS.sends(
        _FAMILIES,
        calls(
            "publish Publish PublishAsync publishAsync publish_async publish_with_headers",
            **_CLIENT,
        ),
        FIRST_BUT_CONTEXT.not_objects,
        payload=arg("payload", "data", -1),
    ),
    NATS.requests(
        _FAMILIES,
        calls("request Request RequestAsync RequestWithContext", **_CLIENT),
        FIRST_BUT_CONTEXT,
        payload=arg("payload", "data", 1),
    ),
    NATS.receives(_FAMILIES, _SUBSCRIBE, arg(0, "subject"), handler=_HANDLER),
    # Only its reply shows that a subscriber serves requests.
    NATS.handles(
        _FAMILIES,
        _SUBSCRIBE,
        arg(0, "subject"),
        handler=_HANDLER,
        quiet=True,
        when=file_mentions("respond Respond reply Reply ReplyAsync getReplyTo"),
    ),
    NATS.sends("go", calls("Msg", **_CLIENT), arg("Subject"), payload=arg("Data")),
    NATS.sends("go", calls("NewMsg", **_CLIENT), arg(0)),
    NATS.sends(
        "jvm",
        calls("builder", **library(_TYPED, "NatsMessage")),
        CHAIN.option("subject"),
        payload=CHAIN.option("data"),
    ),
    NATS.receives(
        "python go csharp rust",
        calls("ConsumerConfig OrderedConsumerConfig add_consumer", needs=_CLIENT["needs"]),
        option(*_FILTERS),
    ),
    NATS.receives(
        "javascript",
        calls("add", needs=_CLIENT["needs"], in_files_with="filter_subject filter_subjects"),
        args().option(*_FILTERS),
    ),
    NATS.receives("jvm", calls("filterSubject filterSubjects", needs=_TYPED), args()),
)
