"""Sort packages into waves."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple
from uuid import UUID

import rustworkx

from graphcore.identity.keys import split_key
from graphcore.vocabulary import Via
from repomesh_operations.graph.components import SHIPPING, ComponentGraph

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


def plan(
    packages: Sequence[Package], graph: ComponentGraph, start: Sequence[Package] | None
) -> tuple[list[list[Package]], list[list[Package]]]:
    """The waves and the cycles, of all packages or of some and what is downstream of them."""
    needs = _needs(packages, graph)
    # A consumer that stays on another major version does not hold its provider back.
    for cycle in map(set, rustworkx.strongly_connected_components(needs)):
        for provider in cycle if len(cycle) > 1 else ():
            version = packages[provider].version
            for edge, (_, consumer, asked) in needs.incident_edge_index_map(provider).items():
                if consumer in cycle and _is_other_major(asked, version):
                    needs.remove_edge_from_index(edge)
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
) -> "rustworkx.PyDiGraph[Package, str | None]":
    """An edge from a package to another for each time that it is needed, with the constraint."""
    needs: rustworkx.PyDiGraph[Package, str | None] = rustworkx.PyDiGraph()
    needs.add_nodes_from(packages)
    providers: dict[tuple[UUID, str | None], tuple[int, str]] = {}
    consumers: dict[tuple[UUID, str | None, str], list[int]] = {}
    for node, package in enumerate(packages):
        ecosystem = split_key(package.key)[0]
        providers[package.repo_id, package.key] = node, ecosystem
        consumers.setdefault((package.repo_id, package.component, ecosystem), []).append(node)
    for arc in chain.from_iterable(graph.arcs_from.values()):
        blocks = arc.scope in SHIPPING and not arc.possible and not arc.dismissed
        if blocks and arc.via == Via.PACKAGE and (found := providers.get((arc.to_repo, arc.key))):
            provider, ecosystem = found
            for consumer in consumers.get((arc.from_repo, arc.from_component, ecosystem), ()):
                needs.add_edge(provider, consumer, arc.version)
    return needs


def _is_other_major(constraint: str | None, version: str | None) -> bool:
    asked, current = _ONE_MAJOR.fullmatch(constraint or ""), _ONE_MAJOR.fullmatch(version or "")
    if not asked or not current:
        return False
    # Below 1.0, the second number is the one that breaks.
    return asked[1] != current[1] or (asked[1] == "0" and asked[2] not in (None, current[2]))
