"""Reduce a file's expressions to shared chains of steps, and note where each is used.

Local variables are replaced by their values here, so resolving never meets one. This is the hot
loop of a scan: it runs once for every name, member access and call.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from graphcore.code.model import FILE, SITE, EdgeKind, SymbolKind
from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.code.model import (
    AS_SHADOWED,
    AS_TYPE,
    NO_CALL,
    ROOT_NAMESPACE,
    TYPE_KINDS,
    UNKNOWN,
    Mention,
    Op,
    Step,
)
from repomesh_scanner.code.reading.arguments import Shape, shape_of
from repomesh_scanner.code.reading.captures import RELATIONS, Captures, Match
from repomesh_scanner.code.reading.outline import Outline, Scope

if TYPE_CHECKING:
    from tree_sitter import Node

# [step, kind, owner, line, shape]. What encloses a name tells how it is used, and so the kind.
_Site = list[Any]
# Its order, what to do, the node, and what else that needs.
_Event = tuple[int, Callable[["Node", Any], object], "Node", Any]
# Events are ordered by where they end, and among those that end together by a rank below this.
_RANKS = 1 << 24
_NAME, _MEMBER, _CALL, _INSTANCE = int(Op.NAME), int(Op.MEMBER), int(Op.CALL), int(Op.INSTANCE)
_SEPARATOR = re.compile(r"::|[.\\]")
_PATH = re.compile(r"(?:::|\\)?\w++(?:(?:::|[.\\])\w++)*+")
_LEXICAL_KINDS = (SymbolKind.FUNCTION, SymbolKind.MODULE)
_REFERENCES, _CALLS = EdgeKind.REFERENCES, EdgeKind.CALLS


class Expressions:
    def __init__(self, language: Language, outline: Outline, captures: Captures) -> None:
        self._language, self._outline, self._reading = language, outline, outline.reading
        self._starts, self._scopes = outline.starts, outline.scopes
        self._source = outline.source
        self._receivers: dict[tuple[int | str, bytes], int] = {}
        self._steps: dict[Step, int] = {}
        # By node id: its step, and the site of the name that it ends in.
        self.steps: dict[int, int] = {}
        self._site_of: dict[int, _Site] = {}
        self._declared: set[int] = set()
        self._sites: list[_Site] = []
        self._lookup_scopes: dict[int, int] = {}
        special = language.self_names | language.super_names | language.own_type_names
        self._special = {name.encode() for name in special}

        for node, position in outline.import_nodes:
            imported = self._reading.imports[position]
            if not (imported.alias or imported.name or imported.export):
                # It may be an expression, as in `require("x")()`.
                scope = outline.scope_at(node.start_byte)
                self._mention(node, node, (Op.IMPORT, position, ""), scope)[1] = None
        for _, follow, node, detail in self._events(captures):
            follow(node, detail)
        self._relate(captures)
        self._export(captures)
        self._reading.steps = list(self._steps)
        self._reading.mentions = self._mentions()

    def _events(self, captures: Captures) -> list[_Event]:
        """What to do at each node, ordered so that a node comes after all those in it."""
        found, events = captures.by_subject, self._assignments()
        unfollowed = (*captures.nodes("ignore"), *captures.nodes("type_parameter"))
        members: set[int] = set()
        follows: dict[str, Callable[[Node, Match], object]] = {
            "call": self._call,
            "access": self._access,
            "same": self._same,
            "cast": self._cast,
            "assignment": self._reassign,
            "reference.path": self._path,
        }
        for subject, follow in follows.items():
            for match in found[subject]:
                if "member" in match:
                    # A call that names its method stands for the access in it.
                    if (member := match["member"][0].id) in members:
                        continue
                    members.add(member)
                node = match[subject][0]
                events.append((node.end_byte * _RANKS + node.descendant_count, follow, node, match))
        skipped = members.union(self._outline.name_ids, (node.id for node in unfollowed))
        follow_name = self._name
        for subject, is_type in (("reference.type", True), ("reference", False)):
            events += [
                (node.end_byte * _RANKS, follow_name, node, is_type)
                for match in found[subject]
                if (node := match[subject][0]).id not in skipped
            ]
            if is_type:
                skipped.update(node.id for node in captures.nodes(subject))
        events.sort(key=itemgetter(0))
        return events

    def _assignments(self) -> list[_Event]:
        """A name gets its value once all of its declaration has been followed."""
        events: list[_Event] = []
        for node, match, into in self._outline.assignments:
            end = node.end_byte
            for part in match.get("value") or match.get("declared") or ():
                end = max(end, part.end_byte)
            follow = self._assign_symbol if isinstance(into, int) else self._assign_local
            events.append((end * _RANKS + _RANKS - 1, follow, node, (match, into)))
        return events

    def _step(self, op: int, operand: int, label: str = "") -> int:
        steps = self._steps
        return steps.setdefault((op, operand, label), len(steps))

    def _name(self, node: "Node", is_type: bool, name: bytes = b"") -> None:
        start = node.start_byte
        scope = self._scopes[bisect_right(self._starts, start) - 1]
        if scope.is_muted:
            return
        name = name or self._source[start : node.end_byte]
        if name in self._special and scope.receiver is not None:
            if (step := self._receivers.get((scope.receiver, name))) is None:
                step = self._receiver(name, scope.receiver, scope)
            self.steps[node.id] = step
            return
        key = b"<" + name if is_type else name
        outer: Scope | None = scope
        while outer:
            if key in outer.locals:
                if (step := outer.locals[key]) != UNKNOWN:
                    self.steps[node.id] = step
                return
            outer = outer.parent
        label = f"{name.decode()}/{AS_TYPE}" if is_type else name.decode()
        within = scope
        if start < scope.header_end and scope.parent:
            within = scope.parent
            if scope.shadows == name:
                label = f"{name.decode()}/{AS_SHADOWED}"
        if (position := self._lookup_scopes.get(within.container)) is None:
            position = self._lookup_scope(within)
        self._mention(node, node, (_NAME, position, label), scope)

    def _path(self, node: "Node", _: Match) -> None:
        """A qualified name that the grammar does not split, or that stands in a string."""
        written = text_of(node).partition("<")[0]
        scope = self._outline.scope_at(node.start_byte)
        if scope.is_muted or not _PATH.fullmatch(written):
            return
        first, *rest = _SEPARATOR.split(written)
        if not rest:
            self._name(node, not first.islower(), first.encode())
            return
        within = scope.parent if node.start_byte < scope.header_end and scope.parent else scope
        step = (_NAME, self._lookup_scope(within), first or ROOT_NAMESPACE)
        for name in rest:
            step = (_MEMBER, self._step(*step), name)
        self._mention(node, node, step, scope)

    def _mention(self, node: "Node", name: "Node", step: Step, scope: Scope) -> _Site:
        key, steps = node.id, self._steps
        position = self.steps[key] = steps.setdefault(step, len(steps))
        line = name.start_point[0] + 1
        site = self._site_of[key] = [position, _REFERENCES, scope.owner, line, NO_CALL]
        self._sites.append(site)
        return site

    def _lookup_scope(self, scope: Scope) -> int:
        """The outermost symbol in which names mean what they do here, so that steps are shared."""
        start = scope.container
        found = self._lookup_scopes.get(start)
        if found is None:
            found, symbols = start, self._reading.symbols
            while found != FILE:
                if symbols[found].kind in _LEXICAL_KINDS:
                    if found in self._outline.declaring:
                        break
                elif self._language.implicit_receiver or (
                    found == start and self._language.runs_class_bodies
                ):
                    break
                if found in self._reading.namespaces:
                    break
                found = symbols[found].parent
            self._lookup_scopes[start] = found
        return found

    def _receiver(self, name: bytes, receiver: int | str, scope: Scope) -> int:
        if isinstance(receiver, int):
            step = self._step(Op.SYMBOL, receiver)
        else:
            step = self._step(_NAME, self._lookup_scope(scope), receiver)
        if name.decode() not in self._language.own_type_names:
            is_super = name.decode() in self._language.super_names
            step = self._step(Op.SUPER if is_super else _INSTANCE, step)
        if isinstance(receiver, int):
            self._receivers[receiver, name] = step
        return step

    def _access(self, node: "Node", match: Match, suffix: str = "") -> _Site | None:
        owner = match["object"][0].id if "object" in match else None
        if owner and owner not in self.steps:
            return None
        name = match["member"][0]
        start = name.start_byte
        scope = self._scopes[bisect_right(self._starts, start) - 1]
        if scope.is_muted:
            return None
        label = self._source[start : name.end_byte].decode() + suffix
        if not owner:
            return self._mention(node, name, (_NAME, self._lookup_scope(scope), label), scope)
        if (site := self._site_of.get(owner)) and site[1] is _REFERENCES:
            site[1] = None
        return self._mention(node, name, (_MEMBER, self.steps[owner], label), scope)

    def _call(self, node: "Node", match: Match) -> None:
        key, steps = node.id, self._steps
        if key in self.steps:  # an import, such as `require("x")`
            return
        if "member" in match:
            site = self._called_by_name(node, match)
            step = self.steps.pop(key, None)
        else:
            callee = match["callee"][0].id
            site, step = self._site_of.get(callee), self.steps.get(callee)
        if step is None:
            self._reading.unresolved_calls += 1
            return
        if site:
            # In `f(x)(y)` the second call is not of `f`.
            if site[1] is not _CALLS:
                site[1], site[4] = _CALLS, shape_of(node, match, self._source)
            self._site_of[key] = site
        self.steps[key] = steps.setdefault((_CALL, step, ""), len(steps))

    def _called_by_name(self, node: "Node", match: Match) -> _Site | None:
        """A call whose pattern names the method, which is then chosen by its arguments."""
        if "object" not in match and not self._language.separates_functions:
            outer: Scope | None = self._outline.scope_at(node.start_byte)
            while outer:
                if match["member"][0].text in outer.locals:
                    return None
                outer = outer.parent
        count = len(match.get("argument", ()))
        for arguments in match.get("arguments", ()):
            count += sum(not child.is_extra for child in arguments.named_children)
        return self._access(node, match, f"/{count}")

    def _same(self, node: "Node", match: Match) -> None:
        inner = match["inner"][0].id
        if inner in self.steps:
            self.steps[node.id] = self.steps[inner]
            if inner in self._site_of:
                self._site_of[node.id] = self._site_of[inner]

    def _cast(self, node: "Node", match: Match) -> None:
        if (step := self.steps.get(match["inner"][0].id)) is not None:
            self.steps[node.id] = self._step(_INSTANCE, step)

    def _value(self, match: Match) -> int:
        if "declared" in match and (step := self.steps.get(match["declared"][0].id)) is not None:
            self._declared.add(instance := self._step(_INSTANCE, step))
            return instance
        return self.steps.get(match["value"][0].id, UNKNOWN) if "value" in match else UNKNOWN

    def _assign_local(self, node: "Node", detail: tuple[Match, Scope]) -> None:
        match, scope = detail
        scope.locals[match["name"][0].text or b""] = self._value(match)

    def _reassign(self, node: "Node", match: Match) -> None:
        """A new value for a local of any enclosing scope. One with a declared type keeps that."""
        name = match["target"][0].text or b""
        scope: Scope | None = self._outline.scope_at(node.start_byte)
        while scope and name not in scope.locals:
            scope = scope.parent
        if scope and scope.locals[name] not in self._declared:
            scope.locals[name] = self._value(match)

    def _assign_symbol(self, node: "Node", detail: tuple[Match, int]) -> None:
        match, position = detail
        if (step := self._value(match)) != UNKNOWN:
            self._reading.values.setdefault(position, step)
        if "definition.field" in match and "shorthand" in match:
            # A parameter that also declares a field.
            self._assign_local(node, (match, self._outline.scope_at(node.start_byte)))

    def _relate(self, captures: Captures) -> None:
        steps, suffix = list(self._steps), self._language.decorator_suffix
        for subject, kind in RELATIONS.items():
            for node in sorted(captures.nodes(subject), key=lambda node: node.start_byte):
                if not (site := self._site_of.get(node.id)):
                    continue
                site[1] = kind
                if kind is EdgeKind.USES_DECORATOR and self._language.calls_decorators:
                    site[4] = 1 if site[4] == NO_CALL else site[4]
                if kind is EdgeKind.USES_DECORATOR and suffix:
                    op, operand, label = steps[site[0]]
                    name = label.partition("/")[0].removesuffix(suffix) + suffix
                    site[0] = self.steps[node.id] = self._step(op, operand, name)
                elif kind is not EdgeKind.USES_DECORATOR:
                    site[2] = self._outline.scope_at(node.start_byte).container
                    if site[2] != FILE and self._reading.symbols[site[2]].kind in TYPE_KINDS:
                        self._reading.bases.setdefault(site[2], []).append(site[0])
                    else:
                        site[1] = _REFERENCES

    def _export(self, captures: Captures) -> None:
        for match in captures.by_subject["export"]:
            node = match["export"][0]
            scope = self._outline.scope_at(node.start_byte)
            if scope.is_muted:
                continue
            if "value" in match and match["value"][0].id in self.steps:
                step = self.steps[match["value"][0].id]
            else:
                local = match["local"][0] if "local" in match else node
                step = self._step(_NAME, FILE, text_of(local).strip("\"'"))
            name = "default" if "default" in match else text_of(node).strip("\"'")
            self._reading.exports.setdefault(name, step)

    def _mentions(self) -> list[Mention]:
        grouped: dict[tuple[int, EdgeKind | None], list[bytes]] = defaultdict(list)
        shapes: dict[tuple[int, EdgeKind | None], list[Shape]] = defaultdict(list)
        pack = SITE.pack
        for step, kind, owner, line, shape in self._sites:
            grouped[step, kind].append(pack(owner, line))
            if kind is not _REFERENCES and kind is not None:
                shapes[step, kind].append(shape)
        return [Mention(*key, b"".join(sites), shapes[key]) for key, sites in grouped.items()]
