"""Selectors that the rules of many HTTP frameworks share."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import product

from graphcore.facts.text import Text
from repomesh_scanner.evaluator import callers, texts, types
from repomesh_scanner.evaluator.expressions import Call, Scope
from repomesh_scanner.evaluator.formatting import path_joined, stripped
from repomesh_scanner.evaluator.mentions import mentions
from repomesh_scanner.evaluator.values import (
    Class,
    Function,
    Instance,
    Outside,
    String,
    Value,
    given,
    string,
)
from repomesh_scanner.frameworks.selectors import (
    CHAIN,
    OWNER,
    RECEIVER,
    Match,
    Selector,
    arg,
    as_selector,
    as_value,
    option,
    path,
)

VERBS = "get post put delete patch head options"


def cased(style: str, names: str = VERBS) -> str:
    """The names in a style, where `get`, `Get` or `GET` stands for each: `MapGet`, `GetAsync`."""
    for sample, change in (("GET", str.upper), ("Get", str.title), ("get", str.lower)):
        if sample in style:
            return " ".join(style.replace(sample, change(name)) for name in names.split())
    return style


def chain_prefix(steps: Mapping[str, Selector], start: Selector = RECEIVER) -> Selector:
    """The prefix that a router has from the calls that made it. `steps` is by their names."""

    def step(match: Match, router: Value) -> list[Value]:
        links = [*router.chain()][::-1] if isinstance(router, Outside) else []
        return _joined(match, steps, [link for link in links if link.invocation])

    return start.then(step)


def block_prefix(steps: Mapping[str, Selector], *, through_callers: bool = False) -> Selector:
    """The prefix that a site has from the calls in whose blocks it stands."""

    def select(match: Match) -> list[Value]:
        ways = _blocks_around(match, match.scope, 4 * through_callers)
        return [each for way in ways for each in _joined(match, steps, [*map(as_value, way)])]

    return Selector(select)


def _blocks_around(match: Match, scope: Scope, hops: int) -> list[list[Call]]:
    around: list[Call] = []
    for outer in scope.outwards():
        if call := outer.passed_to:
            # The calls before it in its chain count too: `prefix("/a")->group(...)`.
            earlier: object = call
            while isinstance(earlier, Call):
                around.insert(0, earlier)
                earlier = getattr(earlier.callee, "target", None)
        elif hops and outer.name and (sites := callers.callers_of(match.evaluator, outer)):
            ways = (
                way for site in sites[:4] for way in _blocks_around(match, site.scope, hops - 1)
            )
            return [[*way, *around] for way in ways]
    return [around]


def _joined(match: Match, steps: Mapping[str, Selector], links: list[Outside]) -> list[Value]:
    groups: list[list[String]] = []
    for link in links:
        if selector := steps.get(link.name):
            at_link = Match(match.evaluator, match.scope, match.line, link.name, link)
            groups.append(texts.strings(match.evaluator, selector(at_link)) or [string()])
    return [*texts.combined(groups, lambda pieces: path_joined(*pieces))]


def rooted(selector: Selector) -> Selector:
    """Only text that can be a route's path, which tells `app.get("/a", f)` from `app.get("a")`."""

    def check(value: Text) -> Text | None:
        first = value[0] if value else "/"
        is_path = (
            first[0] in "/*" if isinstance(first, str) else len(value) > 1 or first.name.isupper()
        )
        return value if is_path else None

    return selector.each.not_objects.changed(check)


def wildcard(selector: Selector | str) -> Selector:
    """A path and all below it."""
    return path(
        as_selector(selector).changed(lambda value: stripped(value, "*/", start=False)), "**"
    )


def is_named(pattern: str) -> Callable[[Match, Value], object]:
    """A test for outside values by their last name."""
    return lambda _, value: isinstance(value, Outside) and re.fullmatch(pattern, value.name)


def has_block(match: Match) -> list[Value]:
    passed = match.call.arguments if match.call else []
    return [Function(each) for each in passed if isinstance(each, Scope)]


def registered(names: str, label: Selector | None = None) -> Selector:
    """The chains of calls elsewhere that set up the client of a site.

    They are the calls of these names that are given the site's label, if it has one, or else the
    class around the site, or one of its bases.
    """

    def select(match: Match) -> list[Value]:
        evaluator = match.evaluator
        labels = {each.text for each in texts.strings(evaluator, label(match) if label else [])}
        owners = [
            s
            for o in OWNER(match)
            if isinstance(o, Instance)
            for s in types.lineage(evaluator, o.scope)
        ]
        found = _setting_up(match, names, labels, owners)
        if not found and not labels and owners:
            for below in types.subclasses(evaluator, owners[0]):
                own = [each for each in types.lineage(evaluator, below) if each not in owners]
                found += given(_setting_up(match, names, labels, own), ((owners[0], below),))
        return found

    return Selector(select)


def _setting_up(match: Match, names: str, labels: set[Text], owners: list[Scope]) -> list[Value]:
    words = [()] if labels else [(each.name,) for each in owners]
    found = {
        call: None
        for name, word in product(names.split(), words)
        for other in match.evaluator.modules_beside(match.scope.module, name, *word)
        for call in other.calls.get(name, ())
        if _is_for(match, call, labels, owners)
    }
    return [each for call in found for each in CHAIN(replace(match, call=call))]


def _is_for(match: Match, call: Call, labels: set[Text], owners: list[Scope]) -> bool:
    passed = [
        v for each in (*call.types, *call.arguments[:1]) for v in match.evaluator.values(each)
    ]
    if labels:
        return any(isinstance(each, String) and each.text in labels for each in passed)
    return any(isinstance(each, Class) and each.scope in owners for each in passed)


ROUTE_PATH = rooted(arg(0))
VERSION_HEADER = option("headers").option("api-version", "x-api-version", "accept-version")
DAPR_HEADER = (
    option("headers")
    .where(lambda match, _: mentions(match.evaluator.tree, match.scope.module.path, "dapr"))
    .option("dapr-app-id")
    .where(lambda _, value: isinstance(value, String))
)
