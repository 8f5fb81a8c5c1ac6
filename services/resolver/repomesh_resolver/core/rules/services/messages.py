"""Link a consumer to every producer, and the sender of a request to its handler."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from graphcore.addresses import parse_address
from graphcore.facts.services import Binding, Channel, Protocol
from graphcore.facts.text import HoleKind, Text, literal, shown, text
from graphcore.identity import services as keys
from graphcore.identity.deployment import telling_words
from graphcore.vocabulary import Certainty, Outcome
from repomesh_resolver.core.index import Index, remembered
from repomesh_resolver.core.model import Answer, Link, Offer, Question, ambiguous, linked
from repomesh_resolver.core.rules.services import answers, channels
from repomesh_resolver.core.rules.services.answers import link_to
from repomesh_resolver.core.rules.services.channels import accepts, is_known, spelled
from repomesh_resolver.core.rules.services.hints import first_hole, stopped_by
from repomesh_resolver.core.rules.services.hosts import workloads_at
from repomesh_resolver.core.rules.services.presumed_ends import (
    is_a_kind,
    is_surest,
    may_pair,
    weighed,
)
from repomesh_resolver.core.rules.services.settings import fillings, is_open
from repomesh_resolver.core.rules.services.sites import Running, Site, site_of

_MAX_BINDINGS_IN_A_ROW = 3
_ANYONES_WORD = re.compile(
    "dlq|dlx|dead|letter|retry|errors?|events?|messages?|msg|jobs?|tasks?|work(er)?|reply|requests?"
    "|responses?|results?|source|sink|destination|commands?|notifications?|logs?|data|listener"
    "|id|arn|mq|bus|subscription|const(ant)?s?|enums?|types?|full|class|simple|\\w"
)
# What a setting that was taken for a name may turn out to hold.
_ANYONES_VALUE = re.compile(r".*://.*|(.*:)?\d+|true|false|localhost|kafka|rabbitmq|redis|nats")
_FAMILY = {Protocol.SQS: Protocol.SNS}


class _End(NamedTuple):
    """A channel as one environment fills it."""

    site: Site
    channel: Channel
    name: str
    exchange: str | None
    environment: str
    running: Running | None


def resolve_message(question: Question, index: Index) -> Answer:
    channel = question.traits
    assert isinstance(channel, Channel)
    caller = answers.caller_of(question)
    found = [
        answers.in_environment(end.environment, _answer(index, end))
        for end in _ends(index, caller, channel)
    ]
    answer = answers.joined(found) if found else _by_hole(index, caller, channel)
    if not channel.is_stated and answer.outcome is not Outcome.LINKED:
        return answers.IGNORED
    return answers.for_role(question, answer)


@remembered
def _ends(index: Index, site: Site, channel: Channel) -> list[_End]:
    """Those whose name is known well enough."""
    return [
        _End(site, channel, name, spelled(exchange) or None, environment, running)
        for (names, exchange), environment, running in fillings(
            index, site, channel.name, channel.exchange or ()
        )
        for name in map(keys.channel_name, spelled(names).split(","))
        if is_known(spelled(exchange) or name)
        if not (channel.presumed and _ANYONES_VALUE.fullmatch(name))
    ]


def _answer(index: Index, end: _End) -> Answer:
    is_request = end.channel.request
    own = [end, *_routed_to(index, end)] if is_request else list(_with_bindings(index, end))
    found: list[tuple[Offer, _End]] = []
    for mine in own:
        for offer in _ends_near(index, mine):
            if isinstance(theirs := offer.traits, Channel) and _same_kind(mine.channel, theirs):
                found += (
                    (offer, other)
                    for other in _ends(index, site_of(offer), theirs)
                    if (_delivers(mine, other) if is_request else _delivers(other, mine))
                    and not _on_other_brokers(index, end, other)
                )
    if is_request:
        found = [
            (offer, o) for offer, o in found if is_surest(o.channel, (x.channel for _, x in found))
        ]
    if not found:
        return answers.external(f"no scanned repository {'handles' if is_request else 'sends'} it")
    # The same environment if both have it; a name that holds elsewhere may still be the one.
    matches = [
        answers.in_environment(other.environment, linked(_link(offer, end, other)))
        for offer, other in found
        if _can_meet(index, end, other)
    ]
    answer = (
        answers.joined(matches)
        if matches
        else answers.external("it is sent only in other environments")
    )
    if is_request and len({(link.repo_id, link.component) for link in answer.links}) > 1:
        # Named tasks and patterns repeat across applications, each of which handles its own.
        own_repo = [(offer, other) for offer, other in found if other.site.repo == end.site.repo]
        if close := [pair for pair in own_repo if pair[1].site == end.site] or own_repo:
            return answers.joined(linked(_link(offer, end, o)) for offer, o in close)
        return ambiguous(list(answer.links), "several components handle it")
    return answer


def _ends_near(index: Index, end: _End) -> list[Offer]:
    """A bus that hides its exchange is found by the routing key alone."""
    is_pattern = end.channel.regex or bool(re.search("[*>#+]", end.name))
    names = filter(None, (end.exchange, end.name))
    near = [o for name in names for o in channels.ends_near(index, name, is_pattern=is_pattern)]
    if " " in _happening(end):
        near += index.find(keys.happening_bucket(_happening(end)))
    return list(dict.fromkeys(near))


def _link(offer: Offer, asking: _End, end: _End) -> Link:
    name = (end.name or end.exchange or "").replace(channels.OPEN, "{}")
    is_spelled = name in keys.spoken(offer.key) and "${" not in offer.key
    link = weighed(link_to(end.site, offer.key), asking.channel, end.channel)
    if _is_bound_blindly(asking, end):
        link = replace(link, certainty=Certainty.PROPOSED)
    return replace(link, name=None if is_spelled else name)


def _is_bound_blindly(receiver: _End, sender: _End) -> bool:
    """A key that is known only at run time picks some of an exchange's messages, or none."""
    is_routed = bool(receiver.exchange and sender.exchange) and not receiver.channel.request
    return is_routed and receiver.name == channels.OPEN and is_known(sender.name)


def _happening(end: _End) -> str:
    return keys.happening(end.name or end.exchange or "")


def _can_meet(index: Index, end: _End, other: _End) -> bool:
    """False if the other side runs in this environment too, and under another name there."""
    if not end.environment or other.environment in ("", end.environment):
        return True
    return all(e.environment != end.environment for e in _ends(index, other.site, other.channel))


def _same_kind(one: Channel, other: Channel) -> bool:
    protocols = {_FAMILY.get(c.protocol, c.protocol) for c in (one, other)} - {Protocol.UNKNOWN}
    return len(protocols) < 2 and one.request == other.request and may_pair(one, other)


def _delivers(sender: _End, receiver: _End) -> bool:
    protocol, regex = receiver.channel.protocol, receiver.channel.regex
    if is_a_kind(sender.channel) or is_a_kind(receiver.channel):
        return _happening(sender) == _happening(receiver)
    if bool(sender.exchange) != bool(receiver.exchange):
        # A framework that hides its transport, and a topic with subscriptions, name the exchange.
        plain, routed = (sender, receiver) if receiver.exchange else (receiver, sender)
        if plain.channel.protocol is Protocol.AMQP:
            return False
        if routed is receiver and accepts(routed.name, plain.name, Protocol.AMQP):
            return is_known(routed.name) or plain.name == routed.exchange
        return plain.name in (routed.exchange, routed.name)
    if not sender.exchange:
        return accepts(receiver.name, sender.name, protocol, regex=regex)
    return sender.exchange == receiver.exchange and (
        not is_known(receiver.name)
        or not sender.name
        or accepts(receiver.name, sender.name, Protocol.AMQP, regex=regex)
    )


def _routed_to(index: Index, end: _End) -> list[_End]:
    """The queues that get what is sent to an exchange."""
    offers = channels.ends_near(index, end.exchange, is_pattern=False) if end.exchange else []
    filled = (
        map(spelled, filling.texts)
        for offer in offers
        if isinstance(bound := offer.traits, Binding)
        for filling in fillings(index, site_of(offer), bound.queue, bound.exchange, bound.pattern)
    )
    return [
        end._replace(exchange=None, name=queue)
        for queue, exchange, pattern in filled
        if _delivers(end, end._replace(exchange=exchange, name=pattern))
    ]


def _with_bindings(index: Index, end: _End) -> Iterator[_End]:
    """A queue also gets what the exchanges bound to it are sent, and those bound to them."""
    seen = {(end.exchange, end.name)}
    pending = [end]
    yield end
    for _ in range(_MAX_BINDINGS_IN_A_ROW):
        sources = [
            s for e in pending for s in _bound_to(index, e.exchange or e.name, end.channel.protocol)
        ]
        sources = sources or (_by_convention(end) if pending == [end] else [])
        pending = [
            end._replace(exchange=e, name=p)
            for e, p in dict.fromkeys(sources)
            if (e, p) not in seen
        ]
        seen.update(sources)
        yield from pending


def _by_convention(end: _End) -> list[tuple[str, str]]:
    """A subscription that no code makes is most often named after its topic."""
    named = re.fullmatch(r"(.+)[._-]sub(scription)?", end.name)
    return [(named[1], "")] if named and end.channel.protocol is Protocol.PUBSUB else []


@remembered
def _bound_to(index: Index, queue: str, protocol: Protocol) -> list[tuple[str, str]]:
    family = _FAMILY.get(protocol, protocol)
    return [
        (spelled(filling.texts[1]), spelled(filling.texts[2]))
        for offer in (*index.find(keys.binding_key(queue)), *channels.readers_of(index, queue))
        if isinstance(bound := offer.traits, Binding)
        if Protocol.UNKNOWN in (protocol, bound.protocol)
        or family == _FAMILY.get(bound.protocol, bound.protocol)
        for filling in fillings(index, site_of(offer), bound.queue, bound.exchange, bound.pattern)
        if spelled(filling.texts[0]) == queue and is_known(spelled(filling.texts[1]))
    ]


def _on_other_brokers(index: Index, one: _End, other: _End) -> bool:
    """True only if every environment that names both brokers names different ones."""
    if not one.channel.broker or not other.channel.broker:
        return False
    mine, theirs = (_brokers(index, e.site, e.channel.broker or ()) for e in (one, other))
    shared = [(mine[name], theirs[name]) for name in mine.keys() & theirs.keys()]
    return bool(shared) and not any(a & b for a, b in shared)


@remembered
def _brokers(index: Index, site: Site, broker: Text) -> dict[str, set[str]]:
    """For each environment that knows them, the names of the broker's hosts."""
    found: dict[str, set[str]] = {}
    for (filled,), environment, running in fillings(index, site, broker):
        for one in (literal(filled) or "").split(","):
            address = parse_address(text(one))
            if address.host and not address.is_local:
                aliases = (
                    h
                    for r in workloads_at(index, site, running, address.host)
                    for h in r.workload.hosts
                )
                # `kafka-1` and `kafka-2` are nodes of one cluster.
                labels = (
                    re.sub(r"[-_]?\d+$", "", h.partition(".")[0]) for h in (address.host, *aliases)
                )
                found.setdefault(environment, set()).update(labels)
    return found


def _by_hole(index: Index, caller: Site, channel: Channel) -> Answer:
    """Both sides read their name from one telling setting or constant, which nothing sets."""
    name = channel.exchange or channel.name
    hole = first_hole(name)
    reason = stopped_by(name) if hole else "it has no name"
    if not hole or not is_open(name) or not telling_words(hole.name):
        return answers.unresolved(reason)
    others = {
        (site_of(offer), offer.key): theirs
        for offer in index.find(keys.hole_bucket(hole.name))
        if isinstance(theirs := offer.traits, Channel)
        and _same_kind(channel, theirs)
        and keys.fold(shown(_counterpart(channel, theirs))) == keys.fold(shown(name))
    }
    if channel.request:
        others = {at: theirs for at, theirs in others.items() if is_surest(theirs, others.values())}
    # A constant is the same wherever it is imported. A setting may be each component's own.
    is_shared = not all(map(_ANYONES_WORD.fullmatch, telling_words(hole.name))) and (
        hole.kind is HoleKind.CONSTANT
        or not any(site == caller and not end.presumed for (site, _), end in others.items())
    )
    sure = [
        weighed(link_to(site, key), channel, theirs)
        for (site, key), theirs in others.items()
        if is_shared and (not channel.exchange or _same_key(channel, theirs))
        if all(is_open(f.texts[0]) for f in fillings(index, site, _counterpart(channel, theirs)))
    ]
    if sure and not (channel.request and len({(x.repo_id, x.component) for x in sure}) > 1):
        return linked(*sure)
    links = (link_to(site, key, Certainty.POSSIBLE) for site, key in others)
    return Answer(Outcome.UNRESOLVED, tuple(links), reason)


def _counterpart(mine: Channel, theirs: Channel) -> Text:
    """A presumed end that names no exchange may name the other's routing key."""
    is_by_key = mine.presumed and not mine.exchange and theirs.name
    return theirs.name if is_by_key else theirs.exchange or theirs.name


def _same_key(one: Channel, other: Channel) -> bool:
    return not one.name or not other.name or shown(one.name) == shown(other.name)
