"""Selectors that ask about a site's surroundings, or keep to them."""

import re

from repomesh_scanner.code.languages import FAMILIES
from repomesh_scanner.evaluator.mentions import files_mentioning, mentions
from repomesh_scanner.evaluator.values import Value
from repomesh_scanner.frameworks.selectors import NAME, Match, Selector
from repomesh_scanner.readers.packages.lookup import package_of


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


def requires(pattern: str) -> Selector:
    """For a framework that code uses without importing anything of it."""

    def test(match: Match, _: Value) -> bool:
        module = match.scope.module
        package = package_of(match.evaluator.tree, FAMILIES[module.family].ecosystem, module.path)
        return any(re.search(pattern, each.name) for each in (package.requires if package else ()))

    return NAME.where(test)


def nearby(selector: Selector) -> Selector:
    """Without searching callers, which costs too much at calls as common as `find` or `send`."""

    def select(match: Match) -> list[Value]:
        with match.evaluator.within_hops(0):
            return selector(match)

    return Selector(select)
