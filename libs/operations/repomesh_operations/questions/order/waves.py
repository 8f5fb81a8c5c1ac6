"""Sort packages into waves."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from uuid import UUID

import rustworkx

from graphcore.identity.keys import Ecosystem, package_key, split_key
from graphcore.vocabulary import Scope, Via
from repomesh_operations.graph.components import ComponentGraph

# A constraint that admits one major version only, such as `^1.2`, `~=0.4.1`, `==2.0` or `1.0.3`.
_ONE_MAJOR = re.compile(r"(?:\^|~[=>]?|==?)?\s*v?(\d++)(?:\.(\d++))?[\w.*+-]*")


class Package(NamedTuple):
    repo: str
    key: str
    component: str
    repo_id: UUID
    version: str | None
    # Never published. It takes no place in a wave, but what is behind it still waits.
    private: bool

    def is_named(self, name: str) -> bool:
        return self.key in (name, package_key(Ecosystem(split_key(self.key)[0]), name))


def plan(
    packages: Sequence[Package], graph: ComponentGraph, start: Sequence[Package] | None
) -> tuple[list[list[Package]], list[list[Package]]]:
    """The waves and the cycles, of all packages or of some and what is downstream of them."""
    needs = _needs(packages, graph)
    # A consumer that stays on another major version does not hold its provider back.
    for cycle in map(set, rustworkx.strongly_connected_components(needs)):
        for provider in cycle if len(cycle) > 1 else ():
            for _, consumer, is_other_major in needs.out_edges(provider):
                if is_other_major and consumer in cycle:
                    needs.remove_edge(provider, consumer)
    if start is not None:
        reached = {packages.index(package) for package in start}
        reached |= {node for root in reached for node in rustworkx.descendants(needs, root)}
        needs = needs.subgraph(sorted(reached))

    groups = rustworkx.strongly_connected_components(needs)
    cycles = sorted(sorted(needs[node] for node in group) for group in groups if len(group) > 1)
    group_of = {node: index for index, group in enumerate(groups) for node in group}
    acyclic: rustworkx.PyDiGraph[list[int], None] = rustworkx.PyDiGraph()
    acyclic.add_nodes_from(groups)
    between = {(group_of[provider], group_of[consumer]) for provider, consumer in needs.edge_list()}
    acyclic.add_edges_from_no_data([(a, b) for a, b in between if a != b])
    waves = [
        sorted(needs[node] for group in layer for node in groups[group] if not needs[node].private)
        for layer in rustworkx.topological_generations(acyclic)
    ]
    return [wave for wave in waves if wave], cycles


def _needs(
    packages: Sequence[Package], graph: ComponentGraph
) -> "rustworkx.PyDiGraph[Package, bool]":
    """An edge from each package to those that need it, marked if they ask for another major."""
    needs: rustworkx.PyDiGraph[Package, bool] = rustworkx.PyDiGraph(multigraph=False)
    needs.add_nodes_from(packages)
    providers = {(p.repo_id, p.key): node for node, p in enumerate(packages)}
    consumers: dict[tuple[UUID, str | None, str], list[int]] = {}
    for node, package in enumerate(packages):
        place = (package.repo_id, package.component, split_key(package.key)[0])
        consumers.setdefault(place, []).append(node)
    edges: dict[tuple[int, int], bool] = {}
    for arcs in graph.arcs_from.values():
        for arc in arcs:
            if arc.via != Via.PACKAGE or arc.possible or arc.dismissed or not arc.key:
                continue
            provider = providers.get((arc.to_repo, arc.key))
            if provider is None or not Scope(arc.scope).ships:
                continue
            other = _is_other_major(arc.version, packages[provider].version)
            asker = (arc.from_repo, arc.from_component, split_key(arc.key)[0])
            for consumer in consumers.get(asker, ()):
                edges[provider, consumer] = other and edges.get((provider, consumer), True)
    needs.add_edges_from([(*ends, other) for ends, other in edges.items()])
    return needs


def _is_other_major(constraint: str | None, version: str | None) -> bool:
    asked, current = _ONE_MAJOR.fullmatch(constraint or ""), _ONE_MAJOR.fullmatch(version or "")
    if not asked or not current:
        return False
    # Below 1.0, the second number is the one that breaks.
    return asked[1] != current[1] or (asked[1] == "0" and asked[2] not in (None, current[2]))
