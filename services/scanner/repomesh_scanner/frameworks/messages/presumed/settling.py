"""Weigh a component's presumed ends against each other, and against what the rules found."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from msgspec.structs import replace

from graphcore.facts import Provide, Use, service_facts
from graphcore.facts.services import SUREST_FIRST, Binding, Channel, Form, Presumption
from graphcore.facts.text import Text, shown, with_defaults
from graphcore.identity.services import happening
from repomesh_scanner.frameworks.messages.naming import is_open
from repomesh_scanner.frameworks.messages.presumed.packaged import doubted_if_idle, offered
from repomesh_scanner.frameworks.rules import Finding, Presumed
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.programs.entries import home_of

_Placed = tuple[str, Finding]
# A component that holds more names than this, with no side, has a copy of everyone's.
_MAX_NAMES_BY_ROLE = 3


@dataclass
class _Component:
    # The lines at which a rule found an end with a name.
    lines: set[tuple[str, int]] = field(default_factory=set)
    # The sides on which each name is known, and how surely. None is by a rule.
    sides: dict[str, dict[bool, Presumption | None]] = field(default_factory=dict)
    # The sides on which it has any end, one with a channel's name, and one whose name is lost.
    roles: set[bool] = field(default_factory=set)
    named: set[bool] = field(default_factory=set)
    left_open: set[bool] = field(default_factory=set)
    # Those on which a rule found one with a name.
    ruled: set[bool] = field(default_factory=set)
    presumed: list[tuple[str, Presumed]] = field(default_factory=list)

    def add(self, path: str, line: int, end: Channel, is_sender: bool) -> None:
        # A rule takes an event for sent where it is only made.
        if end.form is not Form.EVENT:
            self.roles.add(is_sender)
        if is_open(end.exchange or end.name):
            self.left_open.add(is_sender)
            return
        self.lines.add((path, line))
        self.named.add(is_sender)
        self.ruled.add(is_sender)
        for name in filter(None, (end.name, end.exchange)):
            self.known(name)[is_sender] = None

    def explains(self, found: Presumed) -> bool:
        """Whether a rule found that end in this shared code, whose runners then have it."""
        sides = self.known(found.end.name or found.end.exchange or ()) if found.end else {}
        return found.is_sender in sides

    def known(self, name: Text) -> dict[bool, Presumption | None]:
        spelled = shown(with_defaults(name))
        return self.sides.setdefault(happening(spelled) or spelled, {})


def settled(tree: Tree, findings: list[_Placed]) -> list[_Placed]:
    """With the presumed ends that stand as facts, and without the others."""
    result = [each for each in findings if not isinstance(each[1], Presumed)]
    components: dict[str, _Component] = {}
    for path, fact in findings if len(result) < len(findings) else ():
        own = components.setdefault(home_of(tree, path), _Component())
        if isinstance(fact, Presumed):
            own.presumed.append((path, fact))
        elif isinstance(fact, Provide) and isinstance(fact.traits, Binding):
            own.lines.add((path, fact.line))
        elif isinstance(fact, Provide | Use) and isinstance(end := fact.traits, Channel):
            own.add(path, fact.line, end, is_sender=isinstance(fact, Use) == end.request)
    for home, own in components.items():
        package = tree.component_of(own.presumed[0][0]) if own.presumed else home
        if package != home and package in components:
            own.presumed = [x for x in own.presumed if not components[package].explains(x[1])]
    result += [fact for own in components.values() for fact in _standing(own)]
    constants = [(path, found) for path, fact in result if (found := offered(tree, path, fact))]
    return [(path, doubted_if_idle(tree, path, fact)) for path, fact in result] + constants


def _standing(own: _Component) -> Iterator[_Placed]:
    left = [(path, each) for path, each in own.presumed if (path, each.line) not in own.lines]
    # A package's method may name no channel, so its call explains nothing.
    packaged = [(path, x) for path, x in left if x.end and x.end.presumed is Presumption.PACKAGE]
    yield from ((path, _stated(x.end, bool(x.is_sender), x)) for path, x in packaged if x.end)
    left = [each for each in left if each not in packaged]
    ends = [(path, each, each.end) for path, each in left if each.end]
    lines = {(path, each.line) for path, each, _ in ends}
    for path, each in left:
        if each.is_sender is not None and (not each.end or each.end.presumed is Presumption.CALL):
            own.roles.add(each.is_sender)
            if each.is_open and (path, each.line) not in lines:
                own.left_open.add(each.is_sender)
        if each.is_sender is not None and each.end and each.end.form is not Form.EVENT:
            own.named.add(each.is_sender)
    unknown = (end.name for _, x, end in ends if x.is_sender is None and not own.known(end.name))
    sideless = {happening(shown(name)) for name in unknown}
    ends.sort(key=lambda found: _rank(*found[1:]))
    for path, each, end in ends:
        known = own.known(end.name or end.exchange or ())
        for is_sender, ground in _sides(own, each, end, len(sideless)):
            if _may_stand(end, is_sender, known):
                known.setdefault(is_sender, end.presumed)
                yield path, _stated(replace(end, presumed=ground), is_sender, each)


def _stated(end: Channel, is_sender: bool, at: Presumed) -> Provide | Use:
    return (service_facts.sends if is_sender else service_facts.receives)(end, at.line, at.symbol)


def _rank(found: Presumed, end: Channel) -> tuple[int, bool]:
    """Who makes an event's class is its source. A tag is also put in the logs of who gets it."""
    is_a_class = end.form is Form.EVENT and bool(re.fullmatch(r"([A-Z][a-z\d]+)+", shown(end.name)))
    return SUREST_FIRST.index(end.presumed), found.is_sender != is_a_class


def _sides(
    own: _Component, found: Presumed, end: Channel, sideless: int
) -> list[tuple[bool, Presumption | None]]:
    if found.is_sender is None:
        wanting = sorted(own.left_open | (own.roles - own.named))
        is_sure = len(own.roles) == 1 and sideless <= _MAX_NAMES_BY_ROLE
        is_sure |= found.is_routed_to and wanting == [True]
        return [(side, Presumption.ROLE if is_sure else Presumption.EITHER) for side in wanting]
    is_explained = end.form is Form.EVENT and found.is_sender in own.named - own.left_open
    is_beside = (is_explained and end.presumed is not Presumption.CALL) or (
        found.is_sender in own.ruled - own.left_open and end.presumed is Presumption.CALL
    )
    return [(found.is_sender, Presumption.BESIDE if is_beside else end.presumed)]


def _may_stand(end: Channel, is_sender: bool, known: dict[bool, Presumption | None]) -> bool:
    """Surer evidence of a name explains its other mentions. Only a call shows a second side."""
    if end.request and end.presumed is Presumption.EITHER:
        return known.get(is_sender) is not None
    if known.get(is_sender, end.presumed) is not end.presumed:
        return False
    if end.presumed is Presumption.ROLE:
        return set(known.values()) <= {end.presumed}
    return end.presumed is Presumption.CALL or (not is_sender) not in known
