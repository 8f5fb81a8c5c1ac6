"""What message rules state, and the words in which they are written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypedDict, Unpack

from graphcore.facts import Blind, service_facts
from graphcore.facts.services import Binding, Channel, Form, Protocol
from repomesh_scanner.evaluator.expressions import name_of
from repomesh_scanner.evaluator.values import Function, Place, Value
from repomesh_scanner.frameworks.messages import replies
from repomesh_scanner.frameworks.messages.naming import is_open, named
from repomesh_scanner.frameworks.rules import Finding, Found, On, Rule, Site, rule
from repomesh_scanner.frameworks.selectors import (
    RECEIVER,
    SUBJECT,
    Match,
    Selector,
    arg,
    as_selector,
)

# The address that a connection was opened with.
CONNECTED_TO = RECEIVER.made_by("connect Connect Dial connect_robust from_url").arg(0)


def _first_but_context(match: Match) -> list[Value]:
    first = match.call.arguments[0] if match.call and match.call.arguments else None
    is_context = match.scope.module.family == "go" and _CONTEXT.search(name_of(first))
    return arg(1 if is_context else 0, "subject", "topic", "channel", "name", "key")(match)


_CONTEXT = re.compile(r"(?i)(ctx|context)\Z|\A(background|todo)\Z")
# Some of Go's clients take a context before the name, and some do not.
FIRST_BUT_CONTEXT = Selector(_first_but_context)


class Details(TypedDict, total=False):
    # The message, or its type.
    payload: Selector
    # The function that gets the message. Its first parameter is the payload unless that is given.
    handler: Selector
    exchange: Selector | str
    regex: bool
    # The site is often no message at all, so a name that is not known is no gap.
    quiet: bool
    when: Selector
    unless: Selector


@dataclass(frozen=True)
class End:
    """States one end of a message. Fields: `name`, and perhaps `exchange`, `broker`, `handler`."""

    transport: "Transport"
    is_sender: bool
    is_request: bool
    regex: bool = False
    quiet: bool = False
    # Not a field, because finding links does not need it worked out.
    payload: Selector | None = None

    def __call__(self, found: Found) -> Iterator[Finding]:
        name, exchange = found.text("name") or (), found.text("exchange") or None
        if not (exchange or name):
            return
        if is_open(exchange or name) and (self.quiet or self.is_sender != self.is_request):
            if not self.quiet:
                yield Blind(f"the {self.transport.form} is named only at run time", found.line)
            return
        _move_to_handler(found)
        protocol, form = self.transport.protocol, self.transport.form
        broker = found.text("broker")
        state = service_facts.sends if self.is_sender else service_facts.receives
        for is_request in self._kinds(found.match):
            if is_request and not self.is_sender and is_open(exchange or name):
                continue
            channel = Channel(protocol, form, name, exchange, broker, is_request, self.regex)
            yield state(channel, found.line, found.symbol)

    def _kinds(self, match: Match) -> tuple[bool, ...]:
        """Whether it is the end of a request, of an event, or may be of either."""
        if self.is_request or self.transport.protocol is not Protocol.AMQP:
            return (self.is_request,)
        if self.is_sender:
            return (replies.asks_for_a_reply(match),)
        return (False, True) if replies.may_reply(match) else (False,)


def _move_to_handler(found: Found) -> None:
    handler, here = found.values.get("handler"), found.place.scope.module
    if isinstance(handler, Function) and handler.scope.name:
        there, tree = handler.scope.module, found.match.evaluator.tree
        if tree.component_of(there.path) == tree.component_of(here.path):
            found.place = Place(handler.scope, found.line if there is here else handler.scope.line)


@dataclass(frozen=True)
class Transport:
    protocol: Protocol
    form: Form
    # Where the broker's address is, seen from any of its rules' sites.
    broker: Selector | None = None

    def sends(self, families: str, site: Site, name: Selector, **details: Unpack[Details]) -> Rule:
        return self._rule(families, site, name, details, is_sender=True, is_request=False)

    def receives(
        self, families: str, site: Site, name: Selector, **details: Unpack[Details]
    ) -> Rule:
        return self._rule(families, site, name, details, is_sender=False, is_request=False)

    def requests(
        self, families: str, site: Site, name: Selector, **details: Unpack[Details]
    ) -> Rule:
        """Sends a request or a task, and so depends on its handler."""
        return self._rule(families, site, name, details, is_sender=True, is_request=True)

    def handles(
        self, families: str, site: Site, name: Selector, **details: Unpack[Details]
    ) -> Rule:
        return self._rule(families, site, name, details, is_sender=False, is_request=True)

    def binds(
        self,
        families: str,
        site: Site,
        *,
        queue: Selector,
        exchange: Selector,
        pattern: Selector | str = "",
    ) -> Rule:
        fields = {"exchange": exchange, "queue": queue, "name": as_selector(pattern)}
        selectors = {field: named(selector) for field, selector in fields.items()}
        return Rule(tuple(families.split()), site, self._binding, selectors)

    def _binding(self, found: Found) -> Iterator[Finding]:
        queue, exchange = found.text("queue"), found.text("exchange")
        if queue and exchange and not is_open(queue):
            bound = Binding(self.protocol, queue, exchange, found.text("name") or ())
            yield service_facts.binding(bound, found.line)
        elif exchange:
            # Nobody else can name a queue that the broker named, so its binder is its consumer.
            yield from End(self, is_sender=False, is_request=False)(found)

    def _rule(
        self,
        families: str,
        site: Site,
        name: Selector,
        details: Details,
        *,
        is_sender: bool,
        is_request: bool,
    ) -> Rule:
        fields = {"name": named(name)}
        if "exchange" in details:
            fields = {"name": named(name) | "", "exchange": named(as_selector(details["exchange"]))}
        if self.broker:
            fields["broker"] = self.broker.each.not_objects.text
        payload = details.get("payload")
        if handler := details.get("handler"):
            fields["handler"] = handler.functions
            payload = payload or handler.parameter(0)
        elif site.on is On.ANNOTATION:
            payload = payload or (SUBJECT.result if is_sender else SUBJECT.parameter(0))
        regex, quiet = details.get("regex", False), details.get("quiet", False)
        end = End(self, is_sender, is_request, regex, quiet, payload)
        when, unless = details.get("when"), details.get("unless")
        return rule(families, site, end, when=when, unless=unless, **fields)


# For frameworks and buses that hide which broker carries their messages.
ANY_BROKER = Transport(Protocol.UNKNOWN, Form.TOPIC)


def library(needs: str, types: str = "", called: str = "") -> dict[str, str]:
    """A site's conditions for a method of a library's objects.

    `types` is a pattern for their names, where a wildcard import lets any name seem to be the
    library's. `called` is one for the name of a variable that holds one and cannot be traced.
    """
    return {
        "needs": needs,
        "of": rf"^(?:{needs})" + (rf".*\b(?:{types})\b" if types else ""),
        "loosely": rf"(?i)(?:{called})\w*\.\w+\Z" if called else "",
    }
