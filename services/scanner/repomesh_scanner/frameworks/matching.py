"""Apply rules to the sites of one file."""

import re
from collections.abc import Iterator
from itertools import islice

from graphcore.facts import Blind
from repomesh_scanner.evaluator import types
from repomesh_scanner.evaluator.core import MAX_STEPS, Evaluator
from repomesh_scanner.evaluator.expressions import (
    COMPUTED,
    Call,
    Kind,
    Literal,
    Member,
    Module,
    Name,
    Scope,
    Template,
    name_of,
)
from repomesh_scanner.evaluator.values import (
    MAX_ALTERNATIVES,
    NOTHING,
    UNTRACED,
    Invocation,
    Outside,
    Place,
    Value,
    combinations,
    is_untraced,
)
from repomesh_scanner.frameworks.rules import Finding, Found, On, Rule, Site
from repomesh_scanner.frameworks.selectors import Match
from repomesh_scanner.frameworks.triggers import component_imports
from repomesh_scanner.payloads.ends import with_payloads
from repomesh_scanner.regexes import regex

_MAX_GIVE_UPS = 5
_STEPS_PER_FINDING = 10

_ADDRESSING = regex(r"(?i)/|ur[il]|path|endpoint|client|session|http|api|app|route|stub")

# The path of the file that a finding belongs in, and the finding.
Placed = tuple[str, Finding]


def apply(evaluator: Evaluator, module: Module, rules: list[Rule]) -> Iterator[Placed]:
    give_ups = 0
    for rule in rules:
        for match in _SITES[rule.site.on](evaluator, module, rule.site):
            evaluator.line = match.line
            try:
                yield from list(_findings(rule, match))
            except RecursionError:
                evaluator.steps_left = 0
            if evaluator.steps_left <= 0:
                reason = (
                    f"the value given to {match.name or 'a call'} takes too many steps to work out"
                )
                yield module.path, Blind(reason, match.line)
                give_ups += 1
            if give_ups == _MAX_GIVE_UPS:
                yield module.path, Blind("its other sites are left out for that reason")
                return
            evaluator.steps_left = MAX_STEPS


def _findings(rule: Rule, match: Match) -> Iterator[Placed]:
    if (rule.when and not rule.when(match)) or (rule.unless and rule.unless(match)):
        return
    groups: list[list[Value]] = []
    for selector in rule.fields.values():
        selected = selector(match)
        if not selected and not groups:
            return
        groups.append(selected)
    # A field that has no value for one caller must not hide that caller's other values.
    chosen = combinations(groups[0]) if groups else [((), ())]
    for group in groups[1:]:
        joined = (
            ((*values, *added[1:]), merged)
            for values, trail in chosen
            for added, merged in combinations([Value(trail=trail)], group)
            or [((NOTHING, NOTHING), trail)]
        )
        chosen = list(islice(joined, MAX_ALTERNATIVES))
    match.evaluator.count_alternatives(max(map(len, (chosen, *groups))))
    for values, _ in chosen:
        match.evaluator.allowance.spend(_STEPS_PER_FINDING)
        found = Found(match, dict(zip(rule.fields, values, strict=True)), _place(match, values))
        findings = [with_payloads(each, found, rule.gives) for each in rule.gives(found) if each]
        yield from ((found.place.scope.module.path, finding) for finding in findings)


def _place(match: Match, values: tuple[Value, ...]) -> Place:
    subject = match.subject.value if match.subject else None
    own = Place(subject if isinstance(subject, Scope) else match.scope, match.line)
    supplier = values[0].place if values else None
    if supplier and supplier.is_weak:
        paths = (own.scope.module.path, supplier.scope.module.path)
        return supplier if len({*map(match.evaluator.tree.component_of, paths)}) > 1 else own
    return supplier or own


def _calls(evaluator: Evaluator, module: Module, site: Site) -> Iterator[Match]:
    for name in filter(site.is_named, module.calls):
        for call in module.calls[name]:
            if site.on is On.ANNOTATION and not call.annotates:
                continue
            if site.only_at and not site.only_at(call):
                continue
            evaluator.steps_left, evaluator.line = MAX_STEPS, call.line
            for callee in _callees(evaluator, call, site):
                paths = types.paths_of(evaluator, callee)
                result = Outside(paths, name, callee, Invocation(call, None), trail=callee.trail)
                called = callee.name if name == COMPUTED and isinstance(callee, Outside) else name
                yield Match(evaluator, call.scope, call.line, called, result, call, call.annotates)


def _callees(evaluator: Evaluator, call: Call, site: Site) -> list[Value]:
    def fits(value: Value) -> bool:
        return _fits(evaluator, call.scope.module, value, site)

    if not site.is_traced:
        return [NOTHING]
    try:
        nearby = evaluator.at_a_glance(call.callee) or [NOTHING]
        is_open = any(map(is_untraced, nearby)) and not _is_plain_lookup(call)
        if not is_open and not any(map(fits, nearby)):
            return []
        return list(filter(fits, evaluator.traced(call.callee))) or list(filter(fits, nearby))
    except RecursionError:
        return []


def _is_plain_lookup(call: Call) -> bool:
    """`table.get(key)`, where neither name suggests a client or a router, or `kwargs.get(key)`."""
    if call.name != "get" or not isinstance(call.callee, Member):
        return False
    if isinstance(table := call.callee.target, Name) and any(
        each.takes_rest and each.name == table.name for each in table.scope.parameters
    ):
        return True
    first = next(iter(call.arguments), None)
    written = first.text if isinstance(first, Literal) else name_of(first)
    is_built = isinstance(first, Template) or bool(call.named)
    return not is_built and not _ADDRESSING.search(f"{name_of(call.callee.target)} {written}")


def _fits(evaluator: Evaluator, module: Module, value: Value, site: Site) -> bool:
    if not site.of and not site.loosely:
        return True
    paths = types.paths_of(evaluator, value)
    if site.of and any(re.search(site.of, path) for path in paths if path[0] != UNTRACED):
        return True
    if site.loosely and is_untraced(value):
        tree = evaluator.tree
        is_named = any(re.search(site.loosely, path[1:]) for path in paths)
        return is_named and component_imports(
            tree, module.family, tree.component_of(module.path), site.needs
        )
    return False


def _bases(evaluator: Evaluator, module: Module, site: Site) -> Iterator[Match]:
    for scope in module.scopes:
        for written in scope.bases if scope.kind is Kind.CLASS else ():
            if site.is_named(written.short_name):
                for base in evaluator.values(written):
                    if _fits(evaluator, module, base, site):
                        paths = types.paths_of(evaluator, base)
                        value = Outside(paths, written.short_name, base, type=written)
                        yield Match(evaluator, scope, scope.line, written.short_name, value)


def _definitions(evaluator: Evaluator, module: Module, site: Site) -> Iterator[Match]:
    for binding in (each for listed in module.definitions.values() for each in listed):
        if site.is_named(binding.name):
            line = binding.value.line if isinstance(binding.value, Scope) else binding.line
            yield Match(evaluator, binding.scope, line, binding.name, subject=binding)


def _file(evaluator: Evaluator, module: Module, _: Site) -> Iterator[Match]:
    yield Match(evaluator, module.top, 1, "")


_SITES = {
    On.CALL: _calls,
    On.ANNOTATION: _calls,
    On.BASE: _bases,
    On.DEFINITION: _definitions,
    On.FILE: _file,
}
