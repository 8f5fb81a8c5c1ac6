"""Selectors that the rules of many HTTP frameworks share."""

from collections.abc import Mapping

from repomesh_scanner.evaluator import callers, texts
from repomesh_scanner.evaluator.expressions import Call, Scope
from repomesh_scanner.evaluator.formatting import path_joined
from repomesh_scanner.evaluator.values import Outside, String, Value, string
from repomesh_scanner.frameworks.selectors import RECEIVER, Match, Selector, as_value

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
