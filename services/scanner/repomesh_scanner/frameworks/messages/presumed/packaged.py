"""A shared package's function that names its own channel, and the calls of it elsewhere.

The package states the channel as a constant that is named for the function, and a caller reads it.
"""

import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from graphcore.facts import ROOT, Provide, Use, service_facts
from graphcore.facts.services import Channel, Form, Presumption, Protocol
from graphcore.facts.text import Hole, HoleKind, literal, with_defaults
from repomesh_scanner.code.languages import language_of
from repomesh_scanner.evaluator import types
from repomesh_scanner.evaluator.core import Evaluator
from repomesh_scanner.evaluator.expressions import Call, Literal, Module
from repomesh_scanner.evaluator.mentions import files_mentioning
from repomesh_scanner.evaluator.values import Instance, Outside, Value
from repomesh_scanner.frameworks.messages.presumed.calls import Act, is_quiet
from repomesh_scanner.frameworks.messages.presumed.gate import REPORTING
from repomesh_scanner.frameworks.messages.presumed.names import looks_labelled
from repomesh_scanner.frameworks.rules import Finding, Presumed, symbol_at
from repomesh_scanner.frameworks.selectors import Match
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.deploy.places import has_dockerfile
from repomesh_scanner.regexes import regex

_STEPS = 1000
# An organisation's own class may be named as one of these is, `KafkaProducer` above all.
_PUBLIC = regex(r"org\.(apache|springframework)\.|(?i:confluent|kafka|com\.rabbitmq)")


def _constant_for(method: str, is_sender: bool) -> str:
    return f"{method}({'out' if is_sender else 'in'})"


def offered(tree: Tree, path: str, at: Finding) -> Provide | None:
    """A service's method is left out: its own code is what calls it."""
    if not (isinstance(at, Provide | Use) and isinstance(end := at.traits, Channel)):
        return None
    owner, _, method = (at.symbol or "").partition("(")[0].rpartition(".")
    name = end.name or end.exchange or ()
    if not owner or not end.is_stated or end.request or not literal(with_defaults(name)):
        return None
    component, owner = tree.component_of(path), owner.rpartition(".")[2]
    family = language_of(path).family
    users = {*files_mentioning(tree, family, owner)} & {*files_mentioning(tree, family, method)}
    if any(tree.component_of(each) == component for each in users - {path}):
        return None
    constant = _constant_for(f"{owner}.{method}", isinstance(at, Provide))
    return service_facts.constant(constant, with_defaults(name), at.line)


def doubted_if_idle(tree: Tree, path: str, at: Finding) -> Finding:
    """A library that lies in a repository sends nothing there unless some code uses its class.

    Other languages' frameworks find a class, or import it, without naming it.
    """
    component = tree.component_of(path)
    if not path.endswith(".py") or component == ROOT or not offered(tree, path, at):
        return at
    assert isinstance(at, Provide | Use)
    assert isinstance(at.traits, Channel)
    owner = (at.symbol or "").partition("(")[0].split(".")[-2]
    name = re.escape(owner)
    source = tree.parsed(path, decode_text) or ""
    is_plain = re.search(rf"(?m)^(?!@).*\nclass {name}:", f"\n{source}")
    is_used = {*files_mentioning(tree, "python", owner)} - {path} or re.search(
        rf"\b{name}(\(|\.\w)|[(\[,=]\s*{name}\b", source
    )
    if is_used or not is_plain or has_dockerfile(tree, component):
        return at
    return replace(at, traits=replace(at.traits, presumed=Presumption.EITHER))


def calls_in(
    evaluator: Evaluator, module: Module, acts: Mapping[Call, Act | None]
) -> Iterator[tuple[str, Presumed]]:
    for call, act in acts.items():
        holder = getattr(call.callee, "target", None)
        is_sender = _side_of(call, act)
        if is_sender is None or not (holder and call.arguments):
            continue
        evaluator.steps_left = _STEPS
        for value in evaluator.at_a_glance(holder):
            if (owner := types.name(value)) and _is_anothers(evaluator.tree, module, value):
                hole = Hole(HoleKind.CONSTANT, _constant_for(f"{owner}.{call.name}", is_sender))
                end = Channel(Protocol.UNKNOWN, Form.TOPIC, (hole,), presumed=Presumption.PACKAGE)
                symbol = symbol_at(
                    Match(evaluator, call.scope, call.line, ""), call.scope, call.line
                )
                yield module.path, Presumed(end, is_sender, call.line, symbol)


def _side_of(call: Call, act: Act | None) -> bool | None:
    if act and act.is_telling:
        return None if _is_given_a_name(call) else act.is_sender
    return True if REPORTING.match(call.name) and not is_quiet(call) else None


def _is_given_a_name(call: Call) -> bool:
    return bool(call.named) or any(
        isinstance(each, Literal) or looks_labelled(each) for each in call.arguments
    )


def _is_anothers(tree: Tree, module: Module, value: Value) -> bool:
    if isinstance(value, Instance):
        return tree.component_of(value.scope.module.path) != tree.component_of(module.path)
    return isinstance(value, Outside) and not any(map(_PUBLIC.match, value.paths))
