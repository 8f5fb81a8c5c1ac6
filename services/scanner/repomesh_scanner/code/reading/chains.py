"""Follow each known name up through the members and calls that are built on it.

This is the hot loop of a scan. What is built on an unknown value is never visited.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import islice, repeat
from typing import TYPE_CHECKING, Any

from graphcore.code.model import SITE, EdgeKind
from repomesh_scanner.code import capture
from repomesh_scanner.code.language import Language
from repomesh_scanner.code.model import AS_FUNCTION, AS_GENERIC, NO_CALL, UNKNOWN, Mention, Op, Step
from repomesh_scanner.code.reading.arguments import Shape, shapes_in, written_count
from repomesh_scanner.code.reading.captures import Captures, Match, ids_of
from repomesh_scanner.code.reading.outline import Outline
from repomesh_scanner.code.reading.scope import Scope

if TYPE_CHECKING:
    from tree_sitter import Node

# [step, kind, packed owner and line, shape]. What encloses a name tells how it is used: its kind.
Site = list[Any]
# A node, the step of its first name, whether that name is a mention, the dotted members that are
# joined to it, and its scope.
Start = tuple["Node", int, bool, bytes, Scope]
# What is built on a node: how, the id of the result, its captures, and the node's next link.
_Link = tuple[int, int, Match, "_Link | None"]

_MEMBER, _CALL, _INSTANCE, _SAME = int(Op.MEMBER), int(Op.CALL), int(Op.INSTANCE), -1
_REFERENCES, _CALLS = EdgeKind.REFERENCES, EdgeKind.CALLS
# Less a step, it stands for the result of calling that. Most results are never asked for.
_RESULT = UNKNOWN - 1
GENERIC_MARK = f"/{AS_GENERIC}".encode()
_FUNCTION_MARK = f"/{AS_FUNCTION}".encode()


def _by_kind() -> dict[EdgeKind | None, dict[int, list[Any]]]:
    return defaultdict(lambda: defaultdict(list))


class Chains:
    def __init__(self, language: Language, outline: Outline) -> None:
        self._outline, self._shape_of = outline, shapes_in(language).of
        self._has_overlap = language.captures_members_as_names
        # Labels stay bytes until the end, since most come many times.
        self.steps: dict[tuple[int, int, bytes], int] = {}
        self._listed_steps: list[tuple[int, int, bytes]] = []
        # Of the settled sites, by kind and step.
        self._places: dict[EdgeKind | None, dict[int, list[bytes]]] = _by_kind()
        self._shapes: dict[EdgeKind | None, dict[int, list[Shape]]] = _by_kind()
        # The rest is of one stretch of the file.
        self.sites: list[Site] = []
        # By node id: its step and, if nothing is built on it, its site.
        self._step_of: dict[int, int] = {}
        self.site_of: dict[int, Site | None] = {}
        self._above: dict[int, _Link] = {}

    def begin(self, captures: Captures) -> None:
        found = captures.by_subject
        # A call that names its function stands for the access in it. Its first match counts.
        named = {m[capture.MEMBER][0].id: m for m in reversed(found[capture.CALL])}
        accesses = found[capture.ACCESS]
        if named:
            accesses = [match for match in accesses if match[capture.MEMBER][0].id not in named]
        # The ids of the names of members, which are no references of their own.
        self.members = {*named, *ids_of(accesses, capture.MEMBER)} if self._has_overlap else set()
        self.bare_calls = [match for match in named.values() if capture.OBJECT not in match]
        self._calls = self._link(_CALL, found[capture.CALLEE], capture.CALLEE, capture.CALL)
        self._calls += self._link(_CALL, named.values(), capture.MEMBER, capture.CALL)
        self._link(
            _MEMBER,
            [m for m in named.values() if capture.OBJECT in m],
            capture.OBJECT,
            capture.MEMBER,
        )
        self._link(_MEMBER, accesses, capture.OBJECT, capture.ACCESS)
        self._link(_SAME, found[capture.SAME], capture.INNER, capture.SAME)
        self._link(_INSTANCE, found[capture.CAST], capture.INNER, capture.CAST)

    def _link(self, op: int, matches: Collection[Match], operand: str, result: str) -> list[int]:
        """Returns the ids of the results."""
        if not matches:
            return []
        operands, results = ids_of(matches, operand), ids_of(matches, result)
        # Lazily, so that each link holds the one that its operand had until then.
        links = zip(repeat(op), results, matches, map(self._above.get, operands))
        self._above.update(zip(operands, links, strict=True))
        return results

    def step(self, op: int, operand: int, label: bytes = b"") -> int:
        return self.steps.setdefault((op, operand, label), len(self.steps))

    def step_of(self, node_id: int) -> int:
        step = self._step_of.get(node_id, UNKNOWN)
        return step if step > _RESULT else self.step(_CALL, _RESULT - step)

    def step_at(self, position: int) -> tuple[int, int, bytes]:
        if position >= len(self._listed_steps):
            self._listed_steps += islice(self.steps, len(self._listed_steps), None)
        return self._listed_steps[position]

    def follow(self, starts: Iterable[Start]) -> None:  # noqa: C901 - calls would cost a third
        """Each start is followed to its end before the next is taken."""
        above, source, shape_of = self._above, self._outline.source, self._shape_of
        steps, sites, step_of, site_of = self.steps, self.sites, self._step_of, self.site_of
        pack, passed = SITE.pack, self._places[None]
        forks: list[tuple[_Link, int, Site | None]] = []
        for node, step, is_mention, members, scope in starts:
            site: Site | None = None
            link = above.get(key := node.id)
            if is_mention or members:
                place = pack(scope.owner, node.start_point[0] + 1)
                if members:
                    for label in members.split(b"."):
                        if is_mention:
                            passed[step].append(place)
                        step = steps.setdefault((_MEMBER, step, label), len(steps))
                        is_mention = True
                sites.append(site := [step, _REFERENCES, place, NO_CALL])
            step_of[key] = step
            while link or forks:
                if not link:
                    site_of[key] = site
                    link, step, site = forks.pop()
                op, key, match, link = link
                if link:
                    forks.append((link, step, site))
                if key in step_of:
                    link, site = None, site_of.get(key)
                    continue
                if op == _MEMBER:
                    name = match[capture.MEMBER][0]
                    start = name.start_byte
                    if start >= scope.end:
                        scope = self._outline.scope_at(start)
                    members = source[start : name.end_byte]
                    if capture.CALL in match:
                        members += written_count(match)
                    elif capture.GENERIC in match:
                        members += GENERIC_MARK
                    elif capture.FUNCTION in match:
                        members += _FUNCTION_MARK
                    for label in members.split(b"."):
                        if site and site[1] is _REFERENCES:
                            site[1] = None
                        step = steps.setdefault((op, step, label), len(steps))
                        place = pack(scope.owner, name.start_point[0] + 1)
                        site = [step, _REFERENCES, place, NO_CALL]
                        sites.append(site)
                elif op == _CALL:
                    # In `f(x)(y)` the second call is not of `f`.
                    if site and site[1] is not _CALLS:
                        site[1], site[3] = _CALLS, shape_of(match, source)
                    if key not in above:
                        step_of[key], link = _RESULT - step, None
                        continue
                    step = steps.setdefault((op, step, b""), len(steps))
                elif op == _INSTANCE:
                    step, site = self.step(op, step), None
                step_of[key] = step
                link = above.get(key)
            site_of[key] = site

    def unresolved_calls(self) -> int:
        return len(self._calls) - sum(map(self._step_of.__contains__, self._calls))

    def decoded_steps(self) -> list[Step]:
        return [(op, operand, label.decode()) for op, operand, label in self.steps]

    def settle(self) -> None:
        """End a stretch: its sites no longer change."""
        places, shapes = self._places, self._shapes
        for step, kind, place, shape in self.sites:
            places[kind][step].append(place)
            if kind is not _REFERENCES and kind is not None:
                shapes[kind][step].append(shape)
        for held in (self.sites, self._step_of, self.site_of, self._above):
            held.clear()

    def mentions(self) -> list[Mention]:
        mentions: list[Mention] = []
        for kind, places in self._places.items():
            shapes = map(self._shapes[kind].get, places, repeat(list[Shape]()))
            mentions += map(Mention, places, repeat(kind), map(b"".join, places.values()), shapes)
        return mentions
