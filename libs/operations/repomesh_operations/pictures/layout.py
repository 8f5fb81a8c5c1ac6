"""Place boxes in columns and lanes, and lead lines between them and never through one.

Layout libraries know layers but not lanes, which is what groups a map by team.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from math import isqrt
from statistics import fmean
from typing import NamedTuple

from repomesh_operations.pictures.columns import columns_of

BOX_HEIGHT = 40
MARGIN = 20
_BOX_GAP = 14
_COLUMN_GAP = 92
# A line runs straight for this long before its arrowhead.
_LEAD_IN = 10
_PASSAGE_HEIGHT = 7
_LANE_HEADING = 26
_LANE_GAP = 10
_MIN_CAPACITY = 7
_SWEEPS = 8

# A colour, and whether it runs to the right.
_Strand = tuple[str, bool]


class Node(NamedTuple):
    lane: int
    width: int


class Wire(NamedTuple):
    dependent: int
    target: int
    # Wires of one colour that reach the same box run together.
    colour: str
    # A minor wire has no say in the layout, and goes straight.
    is_minor: bool


class Layout(NamedTuple):
    width: int
    height: int
    # The top and height of each lane; the left, top and width of each node; each wire's path.
    lanes: list[tuple[int, int]]
    nodes: list[tuple[int, int, int]]
    paths: list[str]


@dataclass(eq=False)
class _Slot:
    """Room in a column, for a box or for wires that pass."""

    lane: int
    column: int
    height: int
    middle: float = 0
    neighbours: list["_Slot"] = field(default_factory=list)
    # At its left (-1) and right (1) side: where each strand that ends there goes next.
    ports: dict[int, dict[_Strand, list["_Slot"]]] = field(default_factory=lambda: {-1: {}, 1: {}})

    def port(self, side: int, strand: _Strand) -> int:
        ports = self.ports[side]
        if strand not in ports:
            return round(self.middle)
        strands = sorted(ports, key=lambda each: fmean(slot.middle for slot in ports[each]))
        spacing = min(12, (BOX_HEIGHT - 8) / len(strands))
        return round(self.middle + (strands.index(strand) - (len(strands) - 1) / 2) * spacing)


def lay_out(nodes: Sequence[Node], wires: Sequence[Wire]) -> Layout:
    pairs = {(wire.dependent, wire.target) for wire in wires if not wire.is_minor}
    capacity = max(_MIN_CAPACITY, isqrt(len(nodes)))
    columns = columns_of([node.lane for node in nodes], pairs, capacity)
    last = max(columns, default=0)
    boxes = [
        _Slot(node.lane, last - column, BOX_HEIGHT + _BOX_GAP)
        for node, column in zip(nodes, columns, strict=True)
    ]
    passages: dict[Hashable, _Slot] = {}
    routes = [_route(wire, boxes, passages) for wire in wires]
    lanes = _settle([*boxes, *passages.values()])
    widths = [0] * (last + 1)
    for node, box in zip(nodes, boxes, strict=True):
        widths[box.column] = max(widths[box.column], node.width)
    lefts = list(accumulate((width + _COLUMN_GAP for width in widths), initial=MARGIN))
    spans = [(left, left + width) for left, width in zip(lefts, widths, strict=False)]
    return Layout(
        width=lefts[-1] - _COLUMN_GAP + MARGIN,
        height=sum(lanes[-1]) if lanes else 0,
        lanes=lanes,
        nodes=[
            (lefts[box.column], round(box.middle - BOX_HEIGHT / 2), widths[box.column])
            for box in boxes
        ],
        paths=[_path(route, wire, spans) for route, wire in zip(routes, wires, strict=True)],
    )


def _route(wire: Wire, boxes: list[_Slot], passages: dict[Hashable, _Slot]) -> list[_Slot]:
    start, end = boxes[wire.dependent], boxes[wire.target]
    if wire.is_minor:
        return [start, end]
    step = 1 if end.column > start.column else -1
    strand = wire.colour, step > 0
    between = [
        passages.setdefault((end, wire.colour, column), _Slot(end.lane, column, _PASSAGE_HEIGHT))
        for column in range(start.column + step, end.column, step)
    ]
    route = [start, *between, end]
    start.ports[step].setdefault(strand, []).append(route[1])
    end.ports[-step].setdefault(strand, []).append(route[-2])
    for one, other in pairwise(route):
        one.neighbours.append(other)
        other.neighbours.append(one)
    return route


def _settle(slots: list[_Slot]) -> list[tuple[int, int]]:
    """Move each slot towards its neighbours, within its lane. Returns the lanes."""
    stacks: dict[tuple[int, int], list[_Slot]] = defaultdict(list)
    for slot in slots:
        stacks[slot.column, slot.lane].append(slot)
    needed: dict[int, int] = defaultdict(int)
    for (_, lane), stack in stacks.items():
        needed[lane] = max(needed[lane], sum(slot.height for slot in stack))
    heights = [_LANE_HEADING + needed[lane] + _LANE_GAP // 2 for lane in range(len(needed))]
    tops = list(accumulate((height + _LANE_GAP for height in heights), initial=0))
    for slot in slots:
        slot.middle = tops[slot.lane] + heights[slot.lane] / 2
    for sweep in range(_SWEEPS):
        for column, lane in sorted(stacks, reverse=sweep % 2 == 1):
            top = tops[lane] + _LANE_HEADING
            _arrange(stacks[column, lane], top, top + needed[lane])
    return list(zip(tops, heights, strict=False))


def _arrange(stack: list[_Slot], top: int, bottom: int) -> None:
    # What has no lines sinks, out of the way.
    wishes = {slot: fmean([n.middle for n in slot.neighbours] or [bottom]) for slot in stack}
    stack.sort(key=wishes.__getitem__)
    above = list(accumulate((slot.height for slot in stack), initial=0))
    # How much of the lane's spare room each slot wants above it. That may never decrease.
    slack = [
        min(max(wishes[slot] - slot.height / 2 - top - taken, 0), bottom - top - above[-1])
        for slot, taken in zip(stack, above, strict=False)
    ]
    pushed_down = accumulate(slack, max)
    pushed_up = reversed(list(accumulate(reversed(slack), min)))
    for slot, taken, down, up in zip(stack, above, pushed_down, pushed_up, strict=False):
        slot.middle = top + taken + (down + up) / 2 + slot.height / 2


def _path(route: list[_Slot], wire: Wire, spans: list[tuple[int, int]]) -> str:
    start, end = route[0], route[-1]
    if start.column == end.column:
        x, y, to_y = spans[start.column][1], round(start.middle), round(end.middle)
        bulge = x + _COLUMN_GAP * 2 // 3
        return f"M{x} {y}C{bulge} {y} {bulge} {to_y} {x} {to_y}"
    step = 1 if end.column > start.column else -1
    strand = wire.colour, step > 0
    heights = [start.port(step, strand), *(round(slot.middle) for slot in route[1:-1])]
    heights.append(end.port(-step, strand))
    sides = [spans[slot.column][::step] for slot in route]
    path = f"M{sides[0][1]} {heights[0]}"
    for (_, x), (entry, _), y, to_y in zip(sides, sides[1:], heights, heights[1:], strict=False):
        to_x = entry - step * _LEAD_IN
        half = (x + to_x) // 2
        path += f"H{x}C{half} {y} {half} {to_y} {to_x} {to_y}"
    return f"{path}H{sides[-1][0]}"
