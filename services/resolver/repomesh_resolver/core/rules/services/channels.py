"""Find the ends of messages and the bindings by name, though their own names may have holes."""

import re
from collections.abc import Iterator
from functools import lru_cache

from graphcore.facts.deployment import Setting
from graphcore.facts.services import Protocol, Value
from graphcore.facts.text import MARK, Text, marked
from graphcore.identity import services as keys
from graphcore.identity.deployment import suffixes
from repomesh_resolver.core.index import Index, remembered
from repomesh_resolver.core.model import Offer

_MAX_INDIRECTIONS = 4
# What each protocol's wildcards stand for, as regular expressions.
_WILDCARDS = {
    Protocol.AMQP: {".#": r"(?:\..*)?", "#.": r"(?:.*\.)?", "#": ".*", "*": "[^.]+"},
    Protocol.NATS: {">": ".+", "*": "[^.]+"},
    Protocol.MQTT: {"/#": "(?:/.*)?", "#": ".*", "+": "[^/]+"},
    Protocol.REDIS: {"*": ".*"},
    Protocol.JMS: {">": ".+", "#": ".*", "*": "[^.]+"},
    Protocol.UNKNOWN: {">": ".+", "#": ".*", "*": ".+", "+": "[^/]+"},
}
# Stands for a part of a name that is known only at run time. It gets into queries, so is no NUL.
OPEN = "\x01"


def spelled(name: Text) -> str:
    return keys.channel_name(re.sub(f"{MARK}+", OPEN, marked(name)[0]))


def is_known(name: str) -> bool:
    """Whether enough of a name is fixed to find its other side by."""
    return bool(keys.channel_words(name))


def accepts(receiver: str, sent: str, protocol: Protocol, *, regex: bool = False) -> bool:
    """A part known only at run time matches another such part, a wildcard, or a last word."""
    if regex:
        # Only the forms that subscriptions use are read, so no scanned expression is ever run.
        choices = _alternatives(receiver.strip("^$"))
        globs = (
            re.sub(r"(\[.*?\]|\\[wd]|(?<!\\)\.)[*+]", "*", c).replace("\\", "") for c in choices
        )
        return any(_fits(glob, sent, Protocol.REDIS) for glob in globs)
    return _fits(receiver, sent, protocol) or (
        OPEN in sent and is_known(sent) and _fits(sent, receiver, Protocol.KAFKA)
    )


def _alternatives(expression: str) -> list[str]:
    group = re.fullmatch(r"([^()]*)\((?:\?:)?([^()]*)\)([^()]*)", expression)
    before, inside, after = group.groups() if group else ("", expression, "")
    return [before + choice + after for choice in inside.split("|")]


def _fits(pattern: str, name: str, protocol: Protocol) -> bool:
    return pattern == name or bool(_compiled(pattern, protocol).fullmatch(name))


@lru_cache(maxsize=4096)
def _compiled(pattern: str, protocol: Protocol) -> re.Pattern[str]:
    wildcards = {**_WILDCARDS.get(protocol, {}), OPEN: r"[^./:]+"}
    pieces = re.split(f"({'|'.join(map(re.escape, wildcards))})", pattern)
    # Many wildcards in one pattern could take exponential time.
    if len(pieces) > 11:
        return re.compile(re.escape(pattern))
    return re.compile("".join(wildcards.get(piece) or re.escape(piece) for piece in pieces))


def ends_near(index: Index, name: str, *, is_pattern: bool) -> list[Offer]:
    """Every provided end whose name or exchange may come to this name, or to one that it fits."""
    words = keys.channel_words(name)
    lookups = [keys.channel_bucket(name), *map(keys.open_channel_bucket, words)]
    if is_pattern or OPEN in name:
        lookups += map(keys.channel_word_bucket, words)
    found = [offer for key in lookups for offer in index.find(key)]
    return list(dict.fromkeys((*found, *readers_of(index, name))))


@remembered
def readers_of(index: Index, value: str) -> list[Offer]:
    """What reads a setting or constant that has this value, directly or through others."""
    pending = index.find(keys.value_bucket(value))
    found: dict[Offer, None] = {}
    for _ in range(_MAX_INDIRECTIONS):
        names = dict.fromkeys(name for offer in pending for name in _names_of(offer))
        offers = (offer for name in names for offer in index.find(keys.hole_bucket(name)))
        pending = tuple(offer for offer in offers if offer not in found)
        found.update(dict.fromkeys(pending))
    return list(found)


def _names_of(offer: Offer) -> Iterator[str]:
    if isinstance(offer.traits, Setting):
        yield from (offer.traits.name, *suffixes(offer.traits.name))
    elif isinstance(offer.traits, Value):
        yield offer.key.removeprefix(keys.constant_key(""))
