"""Which components talk to a broker, and which of their files speak of messages."""

import re

from graphcore.facts import ROOT
from repomesh_scanner.code.languages import FAMILIES, language_of, production_sources
from repomesh_scanner.code.model import Is
from repomesh_scanner.code.resolving.names import FileNames
from repomesh_scanner.code.resolving.namespaces import declared_namespaces
from repomesh_scanner.evaluator.mentions import files_mentioning, mentions
from repomesh_scanner.frameworks.clues import imports_of
from repomesh_scanner.frameworks.messages.presumed.words import BROKERS, OF_A_BROKER, is_of_a_broker
from repomesh_scanner.frameworks.triggers import component_imports
from repomesh_scanner.linking.tree import ContentLostError, Tree, kept_query, query
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.packages.lookup import package_at, packages_in
from repomesh_scanner.regexes import regex

# Most who use Redis keep a cache in it.
_OF_REDIS = (
    "publish Publish PublishAsync subscribe Subscribe SubscribeAsync psubscribe PSubscribe xadd "
    "xAdd XAdd XADD xread xRead XRead XREAD xreadgroup xReadGroup XReadGroup XREADGROUP blpop "
    "brpop BLPop BRPop lpush rpush LPush RPush convertAndSend MessageListener opsForStream "
    "StreamAddAsync StreamReadGroupAsync"
)
_REDIS = r".*[Rr]edis"
_REDIS_CALL = regex(rf"""\b({_OF_REDIS.replace(" ", "|")})\s*[(<{{]|["']X(ADD|READ)""")
_OF_A_CHANNEL = "topic Topic topics TOPIC queue_name queueName QUEUE_NAME routing_key routingKey"
_OF_AWS = "QueueUrl TopicArn"
_GIVEN_A_CHANNEL = r"[\w.:]{0,40} ?[({][^)]{0,200}(topic|queue_?name|routing_?key)"
# A pattern that starts with one fixed word is found much sooner than one with a choice.
_GIVING_A_CHANNEL = (
    *(verb + _GIVEN_A_CHANNEL for verb in ("produce", "publish", "consume", "subscribe")),
    *_OF_AWS.lower().split(),
)
_OF_MESSAGES = (
    "messag event stream publish produce subscri consum listen topic queue exchange broker xadd "
    "xread lpush rpush lpop rpop kafka rabbit amqp nats channel subject emit"
)
_BUS = regex(r"bus\b")
# In .NET a project uses what its referenced projects require, and imports none of it.
_STARTING_A_BUS = regex(
    r"(?m)^[^/\n]*\.(Use|Add)(?i:\w{0,40}(wolverine|masstransit|rabbit|kafka|servicebus))\w*[(<]"
)
_OF_SHARED_CODE = regex(r"(?i)(?!\./|org\.|com\.google)(.*[./])?(shared|common)([./#]|\Z)")
# A method that may tell others something, though no word of it is a broker's.
REPORTING = regex(
    r"(?i)(update|report|notify|send|publish|emit)\w{0,30}(status|progress|event|message)"
)


def may_report_through_a_package(tree: Tree, path: str) -> bool:
    """The broker's client is then the package's, and the component shows no sign of one."""
    if not any(map(_OF_SHARED_CODE.match, imports_of(tree, path))):
        return False
    if (found := tree.parsed(path, _reports)) is None:
        raise ContentLostError(path)
    return found


def _reports(content: bytes) -> bool:
    return bool(REPORTING.search(decode_text(content)))


def _starts_a_bus(content: bytes) -> bool:
    return bool(_STARTING_A_BUS.search(decode_text(content)))


def may_hold_messages(tree: Tree, path: str) -> bool:
    if not _talks_to_a_broker(tree, language_of(path).family, tree.component_of(path)):
        return False
    if (found := tree.parsed(path, _speaks_of_messages)) is None:
        raise ContentLostError(path)
    return found or any(map(is_of_a_broker, imports_of(tree, path)))


def is_on_rabbitmq(tree: Tree, path: str) -> bool:
    where = tree, language_of(path).family, tree.component_of(path)
    return component_imports(*where, r".*(?i:rabbit|amqp|pika|bunny)") and not component_imports(
        *where, r".*(?i:kafka|sarama)"
    )


def _speaks_of_messages(content: bytes) -> bool:
    source = decode_text(content).lower()
    # One search for each piece is several times quicker than one pattern of them all.
    return any(piece in source for piece in _OF_MESSAGES.split()) or bool(_BUS.search(source))


def _sends_through_redis(content: bytes) -> bool:
    return bool(_REDIS_CALL.search(decode_text(content)))


@kept_query(bool)
def _talks_to_a_broker(tree: Tree, family: str, component: str) -> bool:
    """A bus of the repository's own may never leave the process, unless a broker is near."""
    if _has_a_client(tree, family, component) or _writes_as_a_client(tree, family, component):
        return True
    return _any_carries_a_bus(tree, family) and (
        component_imports(tree, family, component, OF_A_BROKER)
        or bool(_required_for_a_broker(tree, family, component))
    )


def _writes_as_a_client(tree: Tree, family: str, component: str) -> bool:
    """For a library whose name says nothing, a call such as `Producer.call(topic: name)` does."""
    return component in _giving_channels(tree, family) and not component_imports(
        tree, family, component, rf"\./(?i:.*(?:{BROKERS}))"
    )


@query
def _giving_channels(tree: Tree, family: str) -> frozenset[str]:
    """The components. Each file is asked apart, so that an edit needs no other's words."""
    paths = production_sources(tree, family)
    return frozenset(tree.component_of(path) for path in paths if _file_gives_a_channel(tree, path))


@query
def _file_gives_a_channel(tree: Tree, path: str) -> bool:
    has_word = any(mentions(tree, path, word) for word in f"{_OF_A_CHANNEL} {_OF_AWS}".split())
    return has_word and bool(tree.parsed(path, _gives_a_channel))


def _gives_a_channel(content: bytes) -> bool:
    source = decode_text(content).lower()
    return any(re.search(pattern, source) for pattern in _GIVING_A_CHANNEL)


def _required_for_a_broker(tree: Tree, family: str, component: str) -> set[str]:
    package = package_at(tree, FAMILIES[family].ecosystem, component)
    required = (each.name for each in (package.requires if package else ()) if each.scope.ships)
    return set(filter(is_of_a_broker, required))


@query
def _any_carries_a_bus(tree: Tree, family: str) -> bool:
    """Redis does only in a file that is named for a bus, or imports one."""
    components = (ROOT, *sorted(tree.component_folders()))
    return any(_has_a_brokers_client(tree, family, each) for each in components) or any(
        is_of_a_broker(name)
        for each in components
        for path in _messaging_through_redis(tree, family, each)
        for name in (path, *imports_of(tree, path))
    )


@query
def _of_anothers_broker(tree: Tree, family: str) -> str:
    """A broker's own code is no client of it, even where it imports files that are not read."""
    declared = declared_namespaces(tree, family) if family == "jvm" else []
    own = (f"{re.escape(each)}\\." for each in declared if is_of_a_broker(each.rpartition(".")[2]))
    return "(?!{}){}".format("|".join((r"\./", *own)), OF_A_BROKER)


def _has_a_client(tree: Tree, family: str, component: str) -> bool:
    where = tree, family, component
    return _has_a_brokers_client(*where) or bool(_messaging_through_redis(*where))


@query
def _has_a_brokers_client(tree: Tree, family: str, component: str) -> bool:
    required = _required_for_a_broker(tree, family, component)
    if required and required - {x.name for x in packages_in(tree, FAMILIES[family].ecosystem)}:
        return True
    if component_imports(tree, family, component, _of_anothers_broker(tree, family)):
        return True
    starts = tree.glob("Program.cs", "Startup.cs") if family == "csharp" else ()
    return any(tree.component_of(p) == component and tree.parsed(p, _starts_a_bus) for p in starts)


@query
def _messaging_through_redis(tree: Tree, family: str, component: str) -> list[str]:
    """The component's files that do."""
    if not _has_redis(tree, family, component):
        return []
    paths = {path for word in _OF_REDIS.split() for path in files_mentioning(tree, family, word)}
    own = (path for path in sorted(paths) if tree.component_of(path) == component)
    return [path for path in own if tree.parsed(path, _sends_through_redis)]


def _has_redis(tree: Tree, family: str, component: str) -> bool:
    """A file of its own that is named for Redis is no client, if none of them imports one."""
    if not component_imports(tree, family, component, _REDIS):
        return False
    own = (p for p in production_sources(tree, family) if tree.component_of(p) == component)
    return component_imports(tree, family, component, rf"(?!\./){_REDIS}") or any(
        _imports_anothers_redis(tree, path) for path in own
    )


@query
def _imports_anothers_redis(tree: Tree, path: str) -> bool:
    if not any(re.match(_REDIS, each) for each in imports_of(tree, path)):
        return False
    names = FileNames(tree, path)
    named = (x for x in names.reading.imports if re.match(_REDIS, f"{x.module} {x.name}"))
    return any(
        target.kind not in (Is.FILE, Is.SYMBOL)
        or tree.component_of(target.place) != tree.component_of(path)
        for target in filter(None, map(names.module, named))
    )
