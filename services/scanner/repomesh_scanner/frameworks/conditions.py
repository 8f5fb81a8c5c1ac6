"""Selectors that ask about a site's surroundings, or keep to them."""

import re
from collections import Counter

from graphcore.code.model import SymbolKind
from repomesh_scanner.code.languages import FAMILIES, reading_of
from repomesh_scanner.code.lookup import calls_named
from repomesh_scanner.code.model import Is, Target
from repomesh_scanner.evaluator.core import Evaluator
from repomesh_scanner.evaluator.expressions import Call, Module
from repomesh_scanner.evaluator.mentions import files_mentioning, mentions
from repomesh_scanner.evaluator.values import Instance, Value
from repomesh_scanner.frameworks.selectors import NAME, Match, Selector
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.reader import decode_text
from repomesh_scanner.readers.deploy import file_names
from repomesh_scanner.readers.packages.lookup import package_of

_TYPED = ("jvm", "csharp", "rust", "go")


def file_mentions(words: str) -> Selector:
    return NAME.where(
        lambda m, _: any(mentions(m.evaluator.tree, m.scope.module.path, w) for w in words.split())
    )


def component_mentions(words: str) -> Selector:
    def test(match: Match, _: Value) -> bool:
        tree, module = match.evaluator.tree, match.scope.module
        paths = (p for word in words.split() for p in files_mentioning(tree, module.family, word))
        return tree.component_of(module.path) in map(tree.component_of, paths)

    return NAME.where(test)


def component_imports(pattern: str) -> Selector:
    def test(match: Match, _: Value) -> bool:
        # The triggers are made from the rules, and so cannot be imported before them.
        from repomesh_scanner.frameworks import triggers

        tree, module = match.evaluator.tree, match.scope.module
        component = tree.component_of(module.path)
        return triggers.component_imports(tree, module.family, component, pattern)

    return NAME.where(test)


def requires(pattern: str) -> Selector:
    """For a framework that code uses without importing anything of it."""

    def test(match: Match, _: Value) -> bool:
        module = match.scope.module
        package = package_of(match.evaluator.tree, FAMILIES[module.family].ecosystem, module.path)
        return any(re.search(pattern, each.name) for each in (package.requires if package else ()))

    return NAME.where(test)


def configures(pattern: str) -> Selector:
    """For a Spring module whose parent, which may be in another repository, requires for it."""

    def test(match: Match, _: Value) -> bool:
        tree = match.evaluator.tree
        component = tree.component_of(match.scope.module.path)
        own = (p for p in tree.glob(*file_names.SPRING) if tree.component_of(p) == component)
        return any(re.search(pattern, tree.parsed(path, decode_text) or "") for path in own)

    return NAME.where(test)


def is_of_another_component(match: Match, value: Value) -> bool:
    """An object whose class would be another package's, were the monorepo split."""
    component = match.evaluator.tree.component_of
    here = component(match.scope.module.path)
    return isinstance(value, Instance) and component(value.scope.module.path) != here


def nearby(selector: Selector) -> Selector:
    """Without searching callers, which costs too much at calls as common as `find` or `send`."""

    def select(match: Match) -> list[Value]:
        with match.evaluator.within_hops(0):
            return selector(match)

    return Selector(select)


def unless_own_call(selector: Selector) -> Selector:
    return Selector(lambda m: [] if m.call and is_own_call(m.evaluator, m.call) else selector(m))


def is_own_call(evaluator: Evaluator, call: Call) -> bool:
    """Whether declared types show that a call runs the repository's code, and so no library's.

    The code graph tells that at a fraction of the cost of working out the receiver.
    """
    key = ("own calls", call.scope.module, call.name)
    if key not in evaluator.notes:
        evaluator.notes[key] = _own_lines(evaluator.tree, call.scope.module, call.name)
    return call.line in evaluator.notes[key]


def _own_lines(tree: Tree, module: Module, name: str) -> set[int]:
    """Those on which all the calls of a name are."""
    if module.family not in _TYPED:
        return set()
    placed = Counter(
        line
        for target, _, line in calls_named(tree, module.path, name)
        if target.kind == Is.SYMBOL
        if not (module.family == "go" and _is_in_interface(tree, target))
    )
    written = Counter(each.line for each in module.calls.get(name, ()))
    return {line for line, count in placed.items() if count >= written[line]}


def _is_in_interface(tree: Tree, method: Target) -> bool:
    """In Go a library's value satisfies any interface that lists its methods."""
    reading = reading_of(tree, method.place)
    owners = reading.named(method.name.rpartition(".")[0])
    return any(reading.symbols[owner].kind is SymbolKind.INTERFACE for owner in owners)
