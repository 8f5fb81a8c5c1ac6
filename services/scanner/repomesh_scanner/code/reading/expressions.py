"""Reduce a file's expressions to shared chains of steps, and note where each is used.

Local variables are replaced by their values here, so resolving never meets one.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from operator import attrgetter, itemgetter
from typing import TYPE_CHECKING, Any

from graphcore.code.model import FILE, SITE, EdgeKind, SymbolKind
from repomesh_scanner.code import capture
from repomesh_scanner.code.language import Language, text_of
from repomesh_scanner.code.model import (
    AS_SHADOWED,
    AS_TYPE,
    NO_CALL,
    ROOT_NAMESPACE,
    TYPE_KINDS,
    UNKNOWN,
    Op,
    Reading,
)
from repomesh_scanner.code.reading.arguments import written_count
from repomesh_scanner.code.reading.captures import RELATIONS, Captures, Match
from repomesh_scanner.code.reading.chains import GENERIC_MARK, Chains, Start
from repomesh_scanner.code.reading.outline import Outline
from repomesh_scanner.code.reading.scope import Scope

if TYPE_CHECKING:
    from tree_sitter import Node

# The byte from which it holds, what to do, the captures, and a symbol's position or a scope.
_Event = tuple[int, Callable[[Match, Any], Start | None], Match, Any]

_NAME, _MEMBER, _INSTANCE = int(Op.NAME), int(Op.MEMBER), int(Op.INSTANCE)
_AS_TYPE, _AS_SHADOWED = f"/{AS_TYPE}".encode(), f"/{AS_SHADOWED}".encode()
_SEPARATOR = re.compile(r"::|[.\\]")
_PATH = re.compile(r"(?:::|\\)?\w++(?>(?:::|[.\\])\w++)*+")
_REFERENCES = EdgeKind.REFERENCES


def _do_nothing(_match: Match, _into: object) -> None:
    """The event that follows all others."""


class Expressions:
    def __init__(self, language: Language, outline: Outline) -> None:
        self._language, self._outline, self._reading = language, outline, outline.reading
        self._starts, self._scopes, self._source = outline.starts, outline.scopes, outline.source
        self._chains = chains = Chains(language, outline)
        self._steps, self._sites, self._step_of = chains.steps, chains.sites, chains.step_of
        self._receivers: dict[tuple[int | str, bytes], int] = {}
        self._declared: set[int] = set()
        self._unnamed: dict[tuple[int, int], int] = {}
        self._lookup_scopes: dict[int, int] = {}
        special = language.self_names | language.super_names | language.own_type_names
        self._special = {name.encode() for name in special}
        self._special_types = {name.encode() for name in special - language.module_names}
        self._never_outer = {name.encode() for name in language.self_names}

    def add(self, captures: Captures) -> None:
        """Take in the stretch of the file that the outline just has."""
        chains = self._chains
        chains.begin(captures)
        chains.follow(self._imports())
        chains.follow(self._all_names(captures))
        self._relate(captures)
        self._export(captures)
        self._reading.unresolved_calls += chains.unresolved_calls()
        chains.settle()

    def reading(self) -> Reading:
        """The outline's, with the steps and the mentions."""
        self._reading.steps = self._chains.decoded_steps()
        self._reading.mentions = self._chains.mentions()
        self._reading.unnamed = list(self._unnamed)
        return self._reading

    def _imports(self) -> Iterator[Start]:
        """Those that may be an expression, as in `require("x")()`."""
        for node, position in self._outline.import_nodes:
            imported = self._reading.imports[position]
            if not (imported.alias or imported.name or imported.export):
                scope = self._outline.scope_at(node.start_byte)
                first = len(self._sites)
                yield self._mention(node, (Op.IMPORT, position, b""), scope)
                if self._sites[first][1] is _REFERENCES:
                    self._sites[first][1] = None

    def _all_names(self, captures: Captures) -> Iterator[Start]:
        """Types, then all other names in source order, with locals as they are there."""
        unfollowed = (*captures.nodes(capture.IGNORE), *captures.nodes(capture.TYPE_PARAMETER))
        skipped = self._chains.members.union(self._outline.name_ids, (n.id for n in unfollowed))
        types = captures.nodes(capture.REFERENCE_TYPE, skipped)
        generics = captures.nodes(capture.REFERENCE_GENERIC, skipped)
        skipped.update(node.id for node in (*types, *generics))
        skipped.update(node.id for node in self._outline.assigned_members)
        names = captures.nodes(capture.REFERENCE, skipped) + self._outline.assigned_members
        names.sort(key=attrgetter("start_byte"))
        return chain(
            self._generics(generics),
            self._names(types, is_type=True),
            self._names(names, self._events(captures)),
        )

    def _generics(self, nodes: Iterable["Node"]) -> Iterator[Start]:
        """Types that are given arguments, which no local or type parameter can hide."""
        for node in nodes:
            start = node.start_byte
            if not (scope := self._outline.scope_at(start)).is_muted:
                label = self._source[start : node.end_byte] + GENERIC_MARK
                yield node, self._outer_name(start, label, scope), True, b"", scope

    def _events(self, captures: Captures) -> list[_Event]:
        """All else that reads or sets locals, in order."""
        found = captures.by_subject
        events: list[_Event] = [
            *(
                (m[capture.MEMBER][0].end_byte, self._bare_call, m, None)
                for m in self._chains.bare_calls
            ),
            *(
                (m[capture.REFERENCE_PATH][0].end_byte, self._path, m, None)
                for m in found[capture.REFERENCE_PATH]
            ),
            *(
                (m[capture.REFERENCE_CASE][0].end_byte, self._case, m, None)
                for m in found[capture.REFERENCE_CASE]
            ),
            *(
                (m[capture.ASSIGNMENT][0].end_byte, self._reassign, m, None)
                for m in found[capture.ASSIGNMENT]
            ),
        ]
        assign_symbol, assign_local = self._assign_symbol, self._assign_local
        for end, match, into in self._outline.assignments:
            # A name gets its value once all of its declaration has been followed.
            if parts := match.get(capture.VALUE) or match.get(capture.DECLARED):
                end = max(end, parts[-1].end_byte)
            events.append((end, assign_symbol if type(into) is int else assign_local, match, into))
        events.sort(key=itemgetter(0))
        return events

    def _names(  # noqa: C901 - calls would slow the hottest loop
        self,
        nodes: Iterable["Node"],
        events: Sequence[_Event] = (),
        is_type: bool = False,
        written: bytes = b"",
    ) -> Iterator[Start]:
        """The nodes that stand for something known. Events take place in between."""
        source, starts, scopes = self._source, self._starts, self._scopes
        special = self._special_types if is_type else self._special
        rebindable = self._outline.own_type_names
        pending: list[_Event] = [(len(source) + 1, _do_nothing, {}, None), *reversed(events)]
        due, receivers = pending[-1][0], self._receivers
        # The bytes in which `scope` holds.
        scope, low, high = scopes[0], 0, 0
        for node in nodes:
            start = node.start_byte
            while due <= start:
                _, act, match, into = pending.pop()
                due = pending[-1][0]
                if found := act(match, into):
                    yield found
            if not low <= start < high:
                at = bisect_right(starts, start)
                scope, low = scopes[at - 1], starts[at - 1]
                high = starts[at] if at < len(starts) else len(source)
            if scope.is_muted:
                continue
            name, _, members = (written or source[start : node.end_byte]).partition(b".")
            if (
                name in special
                and scope.receiver is not None
                and not (name in rebindable and scope.holder_of(name))
            ):
                if (step := receivers.get((scope.receiver, name))) is None:
                    step = self._receiver(name, scope.receiver, scope)
                yield node, step, False, members, scope
                continue
            key = b"<" + name if is_type else name
            holder: Scope | None = scope
            while holder is not None and key not in holder.locals:
                holder = holder.parent
            if holder is not None and start < holder.locals_start:
                holder = holder.holder_in_header(key)
            if holder is None:
                if name in self._never_outer and name in special:
                    continue
                step = self._outer_name(start, name + _AS_TYPE if is_type else name, scope)
                yield node, step, True, members, scope
            elif (step := holder.locals[key]) != UNKNOWN:
                yield node, step, False, members, scope
        yield from filter(None, (act(match, into) for _, act, match, into in reversed(pending)))

    def _outer_name(self, start: int, label: bytes, scope: Scope) -> int:
        within = scope
        if start < scope.header_end and scope.parent:
            within = scope.parent
            if scope.shadows == label.removesuffix(_AS_TYPE):
                label = scope.shadows + _AS_SHADOWED
        elif start < scope.locals_start:
            within = scope.seen_from_header(label.removesuffix(_AS_TYPE), start)
        if (position := self._lookup_scopes.get(within.container)) is None:
            position = self._lookup_scope(within)
        return self._steps.setdefault((_NAME, position, label), len(self._steps))

    def _path(self, match: Match, _: None) -> Start | None:
        """A qualified name that the grammar does not split, or that stands in a string."""
        node = match[capture.REFERENCE_PATH][0]
        written = text_of(node).partition("<")[0]
        scope = self._outline.scope_at(node.start_byte)
        if scope.is_muted or not _PATH.fullmatch(written):
            return None
        first, *rest = _SEPARATOR.split(written)
        if not rest:
            return next(self._names([node], (), not first.islower(), first.encode()), None)
        within = scope.parent if node.start_byte < scope.header_end and scope.parent else scope
        start = ROOT_NAMESPACE if first == self._language.root_alias else first
        return node, self._path_step(within, start, *rest), True, b"", scope

    def _path_step(self, scope: Scope, first: str, *members: str) -> int:
        step = self._chains.step(_NAME, self._lookup_scope(scope), first.encode())
        for member in members:
            step = self._chains.step(_MEMBER, step, member.encode())
        return step

    def _bare_call(self, match: Match, _: None) -> Start | None:
        """A call whose pattern names the function, which is then chosen by its arguments."""
        node = match[capture.MEMBER][0]
        name = self._source[node.start_byte : node.end_byte]
        scope = self._outline.scope_at(node.start_byte)
        if scope.is_muted or (not self._language.separates_functions and scope.holder_of(name)):
            return None
        if name in self._special:
            # One constructor calls another, as in `super(a)`.
            if scope.receiver is None:
                return None
            return node, self._receiver(name, scope.receiver, scope), True, b"", scope
        position, label = self._lookup_scope(scope), name + written_count(match)
        if self._outline.has_unnamed:
            if scope.holder_of(label):
                return None
            position = self._through_unnamed(position, scope)
        return self._mention(node, (_NAME, position, label), scope)

    def _case(self, match: Match, _: None) -> Start | None:
        """A constant of the enum that is switched on, or else one that is in scope."""
        node = match[capture.REFERENCE_CASE][0]
        name = self._source[node.start_byte : node.end_byte]
        scope = self._outline.scope_at(node.start_byte)
        if scope.holder_of(name):
            return None
        position = self._lookup_scope(scope)
        if (subject := self._step_of(match[capture.OBJECT][0].id)) != UNKNOWN:
            position = self._members_first(position, subject)
        return self._mention(node, (_NAME, position, name), scope)

    def _members_first(self, position: int, step: int) -> int:
        """The position of a scope that has a step's members before the names around it."""
        return FILE - 1 - self._unnamed.setdefault((position, step), len(self._unnamed))

    def _through_unnamed(self, position: int, scope: Scope) -> int:
        """Put the classes without a name that stand around a scope before a symbol."""
        bases, container = [], scope.container
        while scope.parent and scope.container == container:
            if (base := self._step_of(scope.base)) != UNKNOWN:
                bases.append(base)
            scope = scope.parent
        for base in reversed(bases):
            position = self._members_first(position, base)
        return position

    def _mention(self, node: "Node", step: tuple[int, int, bytes], scope: Scope) -> Start:
        return node, self._steps.setdefault(step, len(self._steps)), True, b"", scope

    def _lookup_scope(self, scope: Scope) -> int:
        """The outermost symbol in which names mean what they do here, so that steps are shared."""
        start = scope.container
        found = self._lookup_scopes.get(start)
        if found is None:
            found, symbols = start, self._reading.symbols
            while found != FILE:
                if symbols[found].kind is SymbolKind.FUNCTION:
                    if found in self._outline.declaring:
                        break
                elif (
                    symbols[found].kind is SymbolKind.MODULE
                    or self._language.implicit_receiver
                    or (found == start and self._language.runs_class_bodies)
                ):
                    break
                if found in self._reading.namespaces:
                    break
                found = symbols[found].parent
            self._lookup_scopes[start] = found
        return found

    def _receiver(self, name: bytes, receiver: int | str, scope: Scope) -> int:
        chains = self._chains
        if isinstance(receiver, int):
            step = chains.step(Op.SYMBOL, receiver)
        else:
            step = self._path_step(scope, *receiver.split("."))
        if name.decode() not in self._language.own_type_names:
            is_super = name.decode() in self._language.super_names
            step = chains.step(Op.SUPER if is_super else _INSTANCE, step)
        if isinstance(receiver, int):
            self._receivers[receiver, name] = step
        return step

    def _value(self, match: Match) -> int:
        declared, value = match.get(capture.DECLARED), match.get(capture.VALUE)
        if declared and (step := self._step_of(declared[0].id)) != UNKNOWN:
            self._declared.add(instance := self._chains.step(_INSTANCE, step))
            return instance
        return self._step_of(value[0].id) if value else UNKNOWN

    def _assign_local(self, match: Match, scope: Scope) -> None:
        name = match[capture.NAME][0]
        scope.locals[self._source[name.start_byte : name.end_byte]] = self._value(match)

    def _reassign(self, match: Match, _: None) -> None:
        """A new value for a local of any enclosing scope. One with a declared type keeps that."""
        target = match[capture.TARGET][0]
        name = self._source[target.start_byte : target.end_byte]
        scope = self._outline.scope_at(match[capture.ASSIGNMENT][0].start_byte).holder_of(name)
        if scope and scope.locals[name] not in self._declared:
            scope.locals[name] = self._value(match)

    def _assign_symbol(self, match: Match, position: int) -> None:
        if (step := self._value(match)) != UNKNOWN:
            self._reading.values.setdefault(position, step)
        if capture.DEFINITION_FIELD in match and capture.SHORTHAND in match:
            # A parameter that also declares a field.
            start = match[capture.DEFINITION_FIELD][0].start_byte
            self._assign_local(match, self._outline.scope_at(start))

    def _relate(self, captures: Captures) -> None:
        chains, suffix = self._chains, self._language.decorator_suffix.encode()
        for subject, kind in RELATIONS.items():
            for node in sorted(captures.nodes(subject), key=attrgetter("start_byte")):
                if not (site := chains.site_of.get(node.id)):
                    continue
                if kind is EdgeKind.EXTENDS and site[1] is EdgeKind.CALLS:
                    # `class A : Base(1)` also constructs.
                    self._sites.append(site.copy())
                    site[3] = NO_CALL
                site[1] = kind
                if kind is EdgeKind.USES_DECORATOR and self._language.calls_decorators:
                    site[3] = 1 if site[3] == NO_CALL else site[3]
                if kind is EdgeKind.USES_DECORATOR and suffix:
                    op, operand, label = chains.step_at(site[0])
                    name = label.partition(b"/")[0].removesuffix(suffix) + suffix
                    site[0] = chains.step(op, operand, name)
                elif kind is not EdgeKind.USES_DECORATOR:
                    heir = self._outline.scope_at(node.start_byte).container
                    site[2] = SITE.pack(heir, SITE.unpack(site[2])[1])
                    if heir != FILE and self._reading.symbols[heir].kind in TYPE_KINDS:
                        self._reading.bases.setdefault(heir, []).append(site[0])
                    else:
                        site[1] = _REFERENCES

    def _export(self, captures: Captures) -> None:
        for match in captures.by_subject[capture.EXPORT]:
            node = match[capture.EXPORT][0]
            scope = self._outline.scope_at(node.start_byte)
            if scope.is_muted:
                continue
            step = self._step_of(match[capture.VALUE][0].id) if capture.VALUE in match else UNKNOWN
            if step == UNKNOWN:
                local = match[capture.LOCAL][0] if capture.LOCAL in match else node
                step = self._chains.step(_NAME, FILE, text_of(local).strip("\"'").encode())
            name = "default" if capture.DEFAULT in match else text_of(node).strip("\"'")
            self._reading.exports.setdefault(name, step)
