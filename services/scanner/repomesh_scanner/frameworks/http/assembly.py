"""Give routes the prefixes of the routers above them, once a repository's are all known."""

from collections.abc import Iterator

from msgspec.structs import replace

from graphcore.facts import Blind, Provide, Use, service_facts
from graphcore.facts.services import Route
from graphcore.facts.text import Text
from repomesh_scanner.evaluator.formatting import path_joined
from repomesh_scanner.frameworks.rules import Finding, Mounted, Served
from repomesh_scanner.linking.tree import Tree
from repomesh_scanner.programs.entries import candidates_in, home_of

_MAX_PREFIXES = 16


def assembled(
    tree: Tree, findings: list[tuple[str, Finding]]
) -> Iterator[tuple[str, Provide | Use | Blind]]:
    mounts: dict[str, list[Mounted]] = {}
    for path, finding in findings:
        if isinstance(finding, Mounted):
            for child in [finding.child] if finding.child else _prefixed_by(tree, path):
                mounts.setdefault(child, []).append(finding)
    for path, finding in findings:
        if isinstance(finding, Served):
            cut: set[str] = set()
            for outer in _prefixes(mounts, (home_of(tree, path),), frozenset(), cut):
                for prefix in _prefixes(mounts, finding.routers, frozenset(), cut):
                    yield from (
                        (path, each) for each in _route(path_joined(outer, prefix), finding)
                    )
            if cut:
                reason = f"its route has over {_MAX_PREFIXES} prefixes, so some are left out"
                yield path, Blind(reason, finding.line)
        elif isinstance(finding, Provide | Use | Blind):
            yield path, finding


def _prefixed_by(tree: Tree, path: str) -> set[str]:
    """A program's prefix holds for its own routes and its package's, and for no other program's."""
    package, home = tree.component_of(path), home_of(tree, path)
    others = candidates_in(tree, package) if home == package else ()
    return {package, home, *(each.place for each in others)}


def _prefixes(
    mounts: dict[str, list[Mounted]], routers: tuple[str, ...], seen: frozenset[str], cut: set[str]
) -> list[Text]:
    """Those of the first of the identities that is mounted anywhere. `cut` gets any left short."""
    router = next((each for each in routers if each in mounts and each not in seen), None)
    if router is None:
        return [()]
    found: dict[Text, None] = {}
    # A router's own prefix, which has no router above it, yields to those that it is given.
    given = [each for each in mounts[router] if each.routers]
    for count, mount in enumerate(dict.fromkeys(given or mounts[router])):
        if max(count, len(found), len(seen)) >= _MAX_PREFIXES:
            cut.add(router)
            break
        above = _prefixes(mounts, mount.routers, seen | {router}, cut)
        found.update(dict.fromkeys(path_joined(outer, mount.prefix) for outer in above))
    return list(found) or [()]


def _route(prefix: Text, served: Served) -> tuple[Provide | Use, ...]:
    path = path_joined(("/",), prefix, served.path)
    if served.forwards_to is not None:
        return service_facts.forward(
            path, served.forwards_to, served.line, served.symbol, served.method
        )
    route = Route(path, served.method, served.version)
    return (replace(service_facts.route(route, served.line, served.symbol), detail=served.detail),)
