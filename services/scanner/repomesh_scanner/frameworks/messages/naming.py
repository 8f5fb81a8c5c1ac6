"""The name behind a value that stands for a topic, a queue or an exchange."""

import re

from graphcore.facts.text import UNKNOWN, Hole, HoleKind, Text, literal
from repomesh_scanner.evaluator import calls, members, records, settings, texts
from repomesh_scanner.evaluator.expressions import Call, Scope
from repomesh_scanner.evaluator.values import (
    Function,
    Instance,
    Outside,
    String,
    Value,
    following,
    given,
    is_null,
    string,
)
from repomesh_scanner.frameworks.selectors import Match, Selector
from repomesh_scanner.regexes import regex

_FIRST = (0, "name", "value", "queue", "exchange", "queueName", "QueueName", "Name")
# Calls of libraries whose result stands for a name that they were given, and where they take it.
_NAMERS: dict[str, tuple[int | str, ...]] = {
    name: where
    for names, where in {
        "Queue Exchange RabbitQueue RabbitExchange AnonymousQueue queue exchange topic Topic "
        "TopicExchange DirectExchange FanoutExchange HeadersExchange CustomExchange durable "
        "nonDurable topicExchange directExchange fanoutExchange direct fanout": _FIRST,
        "queue_declare queueDeclare QueueDeclare QueueDeclareAsync assertQueue assertExchange "
        "declareQueue declareExchange "
        "declare_queue declare_exchange get_queue get_exchange": _FIRST,
        "createQueue createTopic create_queue create_topic get_queue_url get_queue_by_name "
        "getQueueUrl GetQueueUrlAsync ActiveMQQueue ActiveMQTopic": _FIRST,
        "subscription Subscription Subscriber Publisher createSubscription": _FIRST,
        "ChannelTopic PatternTopic RedisChannel Literal Pattern PubSub ListSub StreamSub "
        "TopicPartition NewTopic compile Regex RegExp String ToPtr Ptr": _FIRST,
        "topic_path subscription_path CreateTopic CreateSubscription FromProjectTopic "
        "FromProjectSubscription": (1, "topic", "subscription"),
    }.items()
    for name in names.split()
}
_NAME_CLASS = regex(
    r"(Topic|Subscription)Name\.of\Z|(Channel|Pattern)Topic\.of\Z|TopicBuilder\.name\Z"
)
_RESOURCE = regex(r"(?:arn:.*:|https?://.*/|projects/.*/)([^/:]+)")
_BEAN = regex(r"#\{\s*@?(\w+)(?:\.(\w+))?")
_MAX_NESTING = 3


def named(selector: Selector) -> Selector:
    """Each item as text. An unknown name counts only where no alternative is known."""

    def select(match: Match) -> list[Value]:
        found = [each for value in selector.each(match) for each in _names(match, value, 0)]
        found = [each for each in found if not is_open(each.text)] or found[:1]
        return [*([each for value in found for each in _as_option(value)] or found)]

    return Selector(select)


def _as_option(name: String) -> list[String]:
    """Go's functional options set fields one by one. Those given to one call belong together."""
    for function, call in name.trail:
        if isinstance(function, Scope) and isinstance(call, Call) and call.within:
            kind = function.result_type.short_name if function.result_type else ""
            if kind.endswith("Option"):
                return given([name], ((("options", kind), call.within),))
    return []


def is_open(name: Text) -> bool:
    """Whether a name is wholly left to run time, an optional prefix aside. The empty one is not."""
    name = tuple(part for part in name if isinstance(part, str) or part.default != ())
    return (
        bool(name)
        and not any(
            re.search(r"[^\W_]", part)
            if isinstance(part, str)
            else part.kind is not HoleKind.UNKNOWN
            for part in name
        )
        and literal(name) is None
    )


def unless_a_number(name: Text) -> Text | None:
    """Lists of names may also hold timeouts, levels, or positions such as `0-0`, `$` and `>`."""
    return None if re.fullmatch(r"[\d.$>-]+", literal(name) or "") else name


def _names(match: Match, value: Value, depth: int) -> list[String]:
    evaluator = match.evaluator
    for link in value.chain() if isinstance(value, Outside) and depth < _MAX_NESTING else ():
        if link.name == "default_exchange":
            return [string()]
        is_factory = link.name in ("of", "name") and any(map(_NAME_CLASS.search, link.paths))
        if link.invocation and (where := (-1,) if is_factory else _NAMERS.get(link.name)):
            passed = records.flattened(
                evaluator, calls.argument(evaluator, link.invocation, *where)
            )
            inner = [each for v in passed if not is_null(v) for each in _names(match, v, depth + 1)]
            return following(value, inner or [string()])
    found = texts.strings(evaluator, [value])
    if match.scope.module.family == "jvm":
        found = [n for each in found for n in following(each, _spring(match, each, depth))]
    return [n for each in found for n in following(each, [_last_part(each)])]


def _last_part(value: String) -> String:
    """A queue's URL, an ARN and a resource path all end in the name."""
    found = _RESOURCE.fullmatch(literal(value.text) or "")
    return string(found[1]) if found else value


def _spring(match: Match, value: String, depth: int) -> list[String]:
    """With `${key}` as a hole, and the usual forms of `#{expression}` worked out."""
    value = settings.expanded(value)
    start = value.text[0] if value.text else ""
    if not isinstance(start, str) or not start.startswith("#{"):
        return [value]
    if hole := next((part for part in value.text if isinstance(part, Hole)), None):
        return [string(hole)]
    found: list[Value] = []
    if (bean := _BEAN.match(start)) and depth < _MAX_NESTING:
        evaluator = match.evaluator
        for module in evaluator.modules_beside(match.scope.module, bean[1]):
            for scope in module.scopes:
                if scope.name == bean[1] and scope.returns:
                    found += calls.run(evaluator, Function(scope), None)
                elif bean[2] and scope.name.lower() == bean[1].lower():
                    field = re.sub(r"\Aget(.)", lambda getter: getter[1].lower(), bean[2])
                    found += members.of(evaluator, Instance(scope), field, None, None)
    return [name for each in found for name in _names(match, each, depth + 1)] or [string(UNKNOWN)]
