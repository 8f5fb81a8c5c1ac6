"""Redis as a broker: publish and subscribe, lists used as queues, and streams."""

from itertools import pairwise

from graphcore.facts.services import Form, Protocol
from repomesh_scanner.evaluator.expressions import Literal
from repomesh_scanner.evaluator.values import Record, String, Value
from repomesh_scanner.frameworks.messages.ends import (
    CONNECTED_TO,
    FIRST_BUT_CONTEXT,
    Transport,
    library,
)
from repomesh_scanner.frameworks.messages.naming import unless_a_number
from repomesh_scanner.frameworks.rules import Site, calls
from repomesh_scanner.frameworks.selectors import RECEIVER, Match, Selector, arg, args

_HOST = CONNECTED_TO | RECEIVER.option("url", "host", "Addr")
CHANNEL = Transport(Protocol.REDIS, Form.TOPIC, _HOST)
LIST = Transport(Protocol.REDIS, Form.QUEUE, _HOST)
STREAM = Transport(Protocol.REDIS, Form.STREAM, _HOST)

_FAMILIES = "python javascript go jvm csharp rust ruby php"
_PACKAGES = (
    r"(aio|io|flask_|django_|p)?redis(?!\.clients)|@redis/|valkey|iovalkey|@upstash/redis"
    r"|github\.com/(go-redis|redis|gomodule|garyburd)/|deadpool.redis|Predis|Redis\b|Illuminate.(Support.Facades.|Contracts.)?Redis"
)
_TYPED = (
    r"redis\.clients|io\.lettuce|org\.redisson|org\.springframework\.data\.redis"
    r"|StackExchange\.Redis"
)
_NEEDS = f"{_PACKAGES}|{_TYPED}"
_CLIENT = {
    "needs": _NEEDS,
    "of": (
        rf"^(?:{_PACKAGES})|^(?:{_TYPED}).*(Jedis|Redis\w+|IDatabase|ISubscriber|Multiplexer"
        r"|Operations)\w*\."
    ),
    "loosely": r"(?i)(redis\w*|pubsub|\b(pub|sub|r|rdb|publisher|subscriber)(_?client)?)(\.\w+)+\Z",
}


def _commands(names: str) -> Site:
    """Each client has its own capitals. Only Redis has these names, so any receiver will do."""
    spellings = {
        spelled
        for name in names.split()
        for spelled in (name.lower(), name, name[0].lower() + name[1:], name[:2].lower() + name[2:])
    }
    return calls(" ".join(sorted({*spellings, *(f"{s}Async" for s in spellings)})), needs=_NEEDS)


def _after_the_word_streams(match: Match) -> list[Value]:
    """Some clients take the words of the command as they are."""
    words = args().each(match)
    marks = (at for at, w in enumerate(words) if isinstance(w, String) and w.text == ("STREAMS",))
    rest = words[next(marks, len(words)) + 1 :]
    return rest[: len(rest) // 2]


def _spelled_out(commands: str) -> Selector:
    """The key of a command that is given as words, as in `conn.Do("PUBLISH", channel, body)`."""

    def select(match: Match) -> list[Value]:
        call, evaluator = match.call, match.evaluator
        given = [*call.arguments] if call else []
        words = [word for each in given for word in getattr(each, "items", [each])]
        for word, key in pairwise(words[:3]):
            if isinstance(word, Literal) and word.text.upper() in commands.split():
                return evaluator.values(key)
        return []

    return Selector(select)


_RAW = calls(
    "execute_command executeRaw rawCommand sendCommand send_command call Do Send Execute",
    needs=_NEEDS,
    in_files_with="PUBLISH SUBSCRIBE LPUSH RPUSH LPOP RPOP BLPOP BRPOP XADD XREAD XREADGROUP",
    is_traced=False,
)
_STREAMS = (
    Selector(_after_the_word_streams)
    | args().each.option("key")
    | (arg("streams") | args()).where(lambda _, v: isinstance(v, Record)).member("keys")
)

RULES = (
    CHANNEL.sends(_FAMILIES, _RAW, _spelled_out("PUBLISH")),
    CHANNEL.receives(_FAMILIES, _RAW, _spelled_out("SUBSCRIBE")),
    LIST.sends(_FAMILIES, _RAW, _spelled_out("LPUSH RPUSH"), quiet=True),
    LIST.receives(_FAMILIES, _RAW, _spelled_out("LPOP RPOP BLPOP BRPOP"), quiet=True),
    STREAM.sends(_FAMILIES, _RAW, _spelled_out("XADD")),
    STREAM.receives(_FAMILIES, _RAW, Selector(_after_the_word_streams)),
    CHANNEL.sends(
        _FAMILIES,
        calls("publish Publish PublishAsync publishAsync convertAndSend", **_CLIENT),
        FIRST_BUT_CONTEXT,
        payload=arg(-1),
        when=arg(1, "message"),
    ),
    CHANNEL.receives(
        "python ruby", calls("subscribe psubscribe", **_CLIENT), args().each.not_objects
    ),
    CHANNEL.receives(
        "javascript",
        calls("subscribe psubscribe pSubscribe", **_CLIENT),
        args().each.not_objects.where(lambda _, v: isinstance(v, String)) | arg(0).not_objects,
        handler=arg(1),
    ),
    CHANNEL.receives(
        "csharp rust php",
        calls("subscribe psubscribe Subscribe SubscribeAsync", **_CLIENT),
        arg(0),
        handler=arg(1),
    ),
    CHANNEL.receives("go", calls("Subscribe PSubscribe", **_CLIENT), FIRST_BUT_CONTEXT & args(1)),
    CHANNEL.receives(
        "jvm",
        calls("subscribe psubscribe", **library(r"redis\.clients", r"\w*Jedis\w*", "jedis")),
        args(1),
    ),
    CHANNEL.receives(
        "jvm", calls("subscribe psubscribe", **library(r"io\.lettuce", r"\w*PubSub\w*")), args()
    ),
    CHANNEL.receives("jvm", calls("addMessageListener", needs=_TYPED), arg(1)),
    CHANNEL.receives(
        "jvm", calls("listenTo listenToChannel listenToPattern", needs=_TYPED), args()
    ),
    CHANNEL.sends(
        "jvm",
        calls("publish publishAsync", **library(r"org\.redisson")),
        RECEIVER.made_by("getTopic").arg(0),
        payload=arg(0),
    ),
    CHANNEL.receives(
        "jvm",
        calls("addListener", **library(r"org\.redisson")),
        RECEIVER.made_by("getTopic").arg(0),
        payload=arg(0),
    ),
    LIST.sends(
        _FAMILIES,
        _commands("LPush RPush LeftPush RightPush ListLeftPush ListRightPush"),
        FIRST_BUT_CONTEXT,
        payload=arg(-1),
        quiet=True,
    ),
    LIST.receives(
        _FAMILIES,
        _commands(
            "LPop RPop RPopLPush BRPopLPush LMove BLMove LeftPop RightPop ListLeftPop ListRightPop"
        ),
        FIRST_BUT_CONTEXT,
        quiet=True,
    ),
    LIST.receives(
        "python javascript csharp rust ruby php",
        _commands("BLPop BRPop"),
        arg(0, "keys"),
        quiet=True,
    ),
    # These take the time to wait before the keys.
    LIST.receives("jvm go", _commands("BLPop BRPop"), args(1).changed(unless_a_number), quiet=True),
    STREAM.sends(
        _FAMILIES,
        _commands("XAdd StreamAdd"),
        arg(0, "name", "key"),
        payload=arg("fields", -1),
        unless=args().of("XAddArgs"),
    ),
    STREAM.sends("go", calls("XAddArgs", **_CLIENT), arg("Stream"), payload=arg("Values")),
    STREAM.sends("jvm", calls("withStreamKey", needs=_TYPED), arg(0)),
    STREAM.receives("python javascript php", _commands("XRead XReadGroup"), _STREAMS),
    STREAM.receives(
        "go",
        calls("XReadArgs XReadGroupArgs", **_CLIENT),
        arg("Streams").each.changed(unless_a_number),
        quiet=True,
    ),
    STREAM.receives("csharp", _commands("StreamRead StreamReadGroup"), arg(0, "key")),
    STREAM.receives(
        "jvm", calls("create fromStart latest from", **library(_TYPED, "StreamOffset")), arg(0)
    ),
)
