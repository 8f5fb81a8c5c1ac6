"""Rules for the clients that a repository names itself."""

import re

from repomesh_scanner.code.languages import language_of
from repomesh_scanner.evaluator.mentions import mentions
from repomesh_scanner.evaluator.values import String
from repomesh_scanner.frameworks import wrappers
from repomesh_scanner.frameworks.http.facts import requests
from repomesh_scanner.frameworks.rules import Rule, calls, rule
from repomesh_scanner.frameworks.selectors import NAME, Selector, arg, option
from repomesh_scanner.linking.tree import Tree, folder_of, folders_above

_SEPARATOR = r"::|[.#\\]"


def rules_named_for(tree: Tree, path: str) -> list[Rule]:
    """Those of each `repomesh.toml` above a file, if the file holds their names."""
    above = (each for each in tree.glob("repomesh.toml") if folder_of(each) in folders_above(path))
    named = (wrapper for each in above for wrapper in tree.read(each, wrappers.READER) or ())
    rules = (_rule(language_of(path).family, wrapper) for wrapper in named)
    return [each for each in rules if mentions(tree, path, each.site.names)]


def _rule(family: str, wrapper: wrappers.Wrapper) -> Rule:
    parts = re.split(_SEPARATOR, wrapper.call)
    # A function of the repository is known by its own name, without that of its module.
    written = r"\b" + "[.#]".join(map(re.escape, parts)) + rf"\Z|\A~{re.escape(parts[-1])}\Z"
    is_verb = wrapper.method.isupper()
    return rule(
        family,
        calls(parts[-1], of=written, loosely=written),
        requests,
        url=_argument(wrapper.url),
        method=wrapper.method if is_verb else _argument(wrapper.method) if wrapper.method else NAME,
        base=Selector(lambda _: [String(wrapper.base)]),
    )


def _argument(where: str) -> Selector:
    return arg(int(where)) if where.isdecimal() else option(where)
