"""Give each node of a graph a column, so that arrows point to the right. Column 0 is the last."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from graphlib import TopologicalSorter

Pair = tuple[int, int]


def columns_of(lanes: Sequence[int], pairs: Collection[Pair], capacity: int) -> list[int]:
    """`lanes` has each node's lane, in which a column holds `capacity` nodes at most."""
    needs: dict[int, list[int]] = defaultdict(list)
    needed_by: dict[int, list[int]] = defaultdict(list)
    for dependent, target in sorted(_without_cycles(len(lanes), pairs)):
        needs[dependent].append(target)
        needed_by[target].append(dependent)
    order = list(TopologicalSorter(needs).static_order())
    columns: dict[int, int] = {}
    filled: Counter[Pair] = Counter()

    def put(node: int, choices: Sequence[int]) -> None:
        columns[node] = next(each for each in choices if filled[lanes[node], each] < capacity)
        filled[lanes[node], columns[node]] += 1

    for node in order:
        first = max((columns[target] + 1 for target in needs[node]), default=0)
        put(node, range(first, first + len(lanes)))
    # Moving towards its dependents shortens more of a node's lines than it lengthens.
    for node in reversed(order):
        if len(needed_by[node]) > len(needs[node]):
            filled[lanes[node], columns[node]] -= 1
            last = min(columns[dependent] for dependent in needed_by[node]) - 1
            put(node, range(last, -1, -1))
    used = sorted(set(columns.values()))
    for node in sorted(set(range(len(lanes))) - columns.keys()):
        beyond = max(used, default=-1) + 1
        emptiest = sorted(used, key=lambda column: filled[lanes[node], column])
        put(node, [*emptiest, beyond])
        used = sorted({*used, columns[node]})
    return [used.index(columns[node]) for node in range(len(lanes))]


def _without_cycles(count: int, pairs: Collection[Pair]) -> set[Pair]:
    """Within a cycle, turn the arrows that run from a more needed node to a more needy one."""
    import rustworkx

    graph: rustworkx.PyDiGraph[int, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(count))
    graph.add_edges_from_no_data(list(pairs))
    knots = rustworkx.strongly_connected_components(graph)
    knot_of = {node: number for number, knot in enumerate(knots) for node in knot}

    def neediness(node: int) -> Pair:
        return graph.out_degree(node) - graph.in_degree(node), node

    return {
        (target, dependent)
        if knot_of[dependent] == knot_of[target] and neediness(dependent) < neediness(target)
        else (dependent, target)
        for dependent, target in pairs
    }
