"""What a receiver makes of a payload: the type that it decodes, or the fields that it reads."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from graphcore.contracts.styles import styled
from graphcore.contracts.usage import with_usage
from graphcore.facts.shapes import ANY, Field, Presence, Shape, Style, Usage, list_of, object_of
from graphcore.identity.services import fold
from repomesh_scanner.evaluator import callers
from repomesh_scanner.evaluator.expressions import (
    Binding,
    Call,
    Cast,
    Either,
    Element,
    Expr,
    Literal,
    Member,
    Name,
    Output,
    Scope,
    Spread,
    TypeName,
    name_of,
)
from repomesh_scanner.payloads import idioms
from repomesh_scanner.payloads.context import Context, calls_within, is_within, receiver_of

_ITEM = "[]"
_MAX_SCOPES = 12
_MAX_LINKS = 8

# The way from the payload to a value in it.
Way = tuple[str, ...]
PAYLOAD: Way = ()
# A request, reply or message, which holds the payload.
ENVELOPE: Way = ("<envelope>",)


class _Seen(NamedTuple):
    way: Way
    shape: Shape
    presence: Presence
    path: str
    line: int


class Read:
    def __init__(self, context: Context, *, any_envelope: bool = False) -> None:
        """With `any_envelope`, whatever is decoded from a message's body is the payload."""
        self._context, self._any_envelope = context, any_envelope
        self._roots: dict[Binding | Call, Way] = {}
        self._scopes: list[Scope] = []
        self._open: set[Expr] = set()
        self._is_served = False

    def arrives(self, root: Binding | Call, way: Way) -> None:
        self._roots.setdefault(root, way)
        self.look_in(root.scope)

    def serves(self) -> None:
        """Flask's handlers find their request under a global name."""
        self._is_served = True

    def returned_by(self, function: Scope) -> Way | None:
        return _first(map(self._way, function.returns))

    def look_in(self, scope: Scope) -> None:
        is_new = not any(is_within(scope, known) for known in self._scopes)
        if is_new and len(self._scopes) < _MAX_SCOPES:
            self._scopes.append(scope)

    def shape(self, declared: Shape = ANY) -> Shape:
        typed: list[_Seen] = []
        read: list[_Seen] = []
        for scope in self._scopes:  # grows as the payload is handed on
            self._follow(scope)
        for scope in self._scopes:
            calls = calls_within(scope)
            self._context.evaluator.allowance.spend(len(calls))
            if any(idioms.DECODERS.fullmatch(c.name) and self._decodes_part(c) for c in calls):
                return declared
            typed += self._typed(scope, calls)
            read += self._reads(scope, calls)
        whole = {each.shape.name: each.shape for each in typed if each.way == PAYLOAD}
        if declared.is_structured or len(whole) == 1:
            shape = declared if declared.is_structured else next(iter(whole.values()))
            if any(calls_within(scope, ["DisallowUnknownFields"]) for scope in self._scopes):
                shape = styled(shape, [Style.REJECTS_UNKNOWN])
            return self._context.as_used(with_usage(shape, list(self._usage())))
        return ANY if whole else _assembled([*typed, *read])

    def _way(self, expr: Expr | None) -> Way | None:
        """Where in the payload a value comes from, if it does."""
        if expr is None or expr in self._open:
            return None
        self._open.add(expr)
        try:
            match expr:
                case Name():
                    return self._variable(expr)
                case Member():
                    return self._member(self._way(expr.target), expr.name)
                case Call():
                    return self._roots[expr] if expr in self._roots else self._result(expr)
                case Cast() | Spread():
                    return self._way(expr.value)
                case Either():
                    return _first(map(self._way, expr.options))
                case Element():
                    return _item(self._way(expr.collection))
                case Output():
                    return self._way(expr.call)
            return None
        finally:
            self._open.discard(expr)

    def _variable(self, name: Name) -> Way | None:
        bindings = self._context.bindings(name)
        if not bindings and name.name == "request" and name.scope.module.family == "python":
            return ENVELOPE if self._is_served else None
        return _first(map(self._bound, bindings))

    def _bound(self, binding: Binding) -> Way | None:
        if binding in self._roots:
            return self._roots[binding]
        if binding.position is None:
            return self._way(binding.value)
        taker = binding.scope.passed_to
        if taker and self._roots.get(taker) == PAYLOAD and binding.position == 1:
            return PAYLOAD  # Node's `(error, reply) => ...`
        if taker and self._roots.get(taker) == ENVELOPE:
            return PAYLOAD if binding.name in ("body", "data") else ENVELOPE
        if not taker or binding.position or taker.arguments[:1] != [binding.scope]:
            return None
        way = self._way(receiver_of(taker))
        if taker.name in idioms.CONTINUATIONS:
            return PAYLOAD if way == ENVELOPE and taker.name in ("success", "done") else way
        return _item(way) if taker.name in idioms.LOOPS else None

    def _member(self, way: Way | None, name: str) -> Way | None:
        if way is not None and way != ENVELOPE:
            return (*way, _ITEM if name.isdigit() else name)
        if name in idioms.PAYLOAD_MEMBERS and way:
            return PAYLOAD
        return way if name in idioms.CARRIERS or name in idioms.PASS_RECEIVER else None

    def _result(self, call: Call) -> Way | None:
        name, way = call.name, self._way(receiver_of(call))
        first = next(iter(call.arguments), None)
        if way is not None:
            if name in idioms.GETS and isinstance(first, Literal):
                return self._member(way, first.text)
            if name == "then" and isinstance(first, Scope):
                return self.returned_by(first)
            if name in idioms.PASS_RECEIVER:
                return way
            is_decoded = name in idioms.PAYLOAD_MEMBERS or idioms.DECODERS.fullmatch(name)
            return PAYLOAD if way in (ENVELOPE, PAYLOAD) and is_decoded else None
        if name in idioms.PASS_ARGUMENT:
            return self._way(first)
        if not idioms.DECODERS.fullmatch(name) and not (isinstance(first, Spread) and name):
            return None
        given = [receiver_of(call), *call.arguments[:2]]
        if self._any_envelope and any(map(self._is_a_body, given)):
            return PAYLOAD
        way = _first(map(self._way, call.arguments[:2]))
        return PAYLOAD if way == ENVELOPE else way

    def _is_a_body(self, expr: Expr | None) -> bool:
        for _ in range(_MAX_LINKS):
            if isinstance(expr, Name):
                expr = next((each.value for each in self._context.bindings(expr)), None)
            elif isinstance(expr, Call | Member) and expr.name in idioms.PASS_RECEIVER:
                expr = receiver_of(expr) if isinstance(expr, Call) else expr.target
        member = expr.callee if isinstance(expr, Call) else expr
        is_member = isinstance(member, Member) and member.name in idioms.PAYLOAD_MEMBERS
        return is_member and name_of(member) not in ("json", "text")

    def _decodes_part(self, call: Call) -> bool:
        """A payload that holds another as text is an envelope of an unknown kind."""
        is_text = call.name == "loads" or name_of(receiver_of(call)) == "JSON"
        return is_text and self._way(call) not in (None, PAYLOAD, ENVELOPE)

    def _follow(self, scope: Scope) -> None:
        """Take in the functions that are given the payload, and the callers that get it back."""
        for call in calls_within(scope):
            ways = [self._way(each) for each in call.arguments]
            if any(way is not None for way in ways):
                for function in self._context.functions(call.callee):
                    for parameter, way in zip(function.scope.parameters, ways, strict=False):
                        if way is not None:
                            self.arrives(parameter, way)
        way = self.returned_by(scope)
        # A function that many call with their own addresses gives each another payload.
        is_own = any(isinstance(r, Call) and r.scope is scope for r in self._roots)
        if way is not None and is_own and scope.name and not self._is_wrapper(scope):
            for call in callers.callers_of(self._context.evaluator, scope):
                self.arrives(call, way)

    @staticmethod
    def _is_wrapper(function: Scope) -> bool:
        return any(re.search(r"(?i)ur[il]|path|endpoint", p.name) for p in function.parameters)

    def _typed(self, scope: Scope, calls: list[Call]) -> Iterator[_Seen]:
        context, path = self._context, scope.module.path
        stated: list[tuple[Way | None, Expr | None, list[Style], int]] = []
        for call in calls:
            way, is_spread = self._way(call), any(isinstance(a, Spread) for a in call.arguments)
            is_decoder = is_spread or call in self._roots or idioms.DECODERS.fullmatch(call.name)
            if way is not None and is_decoder:
                for written in _types_in(context, call, is_spread=is_spread):
                    stated.append((way, written, [Style.KEYWORDS] * is_spread, call.line))
        for inner in (each for each in scope.module.scopes if is_within(each, scope)):
            for binding in (each for listed in inner.bindings.values() for each in listed):
                written = binding.type or getattr(binding.value, "type", None)
                if written and (way := self._bound(binding)) != ENVELOPE:
                    stated.append((way, written, [], binding.line))
            if self.returned_by(inner) == PAYLOAD:
                stated.append((PAYLOAD, inner.result_type, [], inner.line))
        for way, written, styles, line in stated:
            if way is not None and (shape := context.type(written, styles)).is_structured:
                yield _Seen(
                    PAYLOAD if way == ENVELOPE else way, shape, Presence.EXPECTED, path, line
                )

    def _reads(self, scope: Scope, calls: list[Call]) -> Iterator[_Seen]:
        module, methods = scope.module, {call.callee for call in calls}
        if module.family not in idioms.UNTYPED:
            return
        found: list[tuple[Expr, int]] = [
            (member, line)
            for listed in module.reads.values()
            for member, line in listed
            if member not in methods and is_within(member.scope, scope)
            if member.name not in idioms.NOT_FIELDS
        ]
        found += [(call, call.line) for call in calls if call.name in idioms.GETS]
        written = {store.line for listed in module.stores.values() for store in listed}
        lines = self._context.source_lines(scope)
        text = "\n".join(lines[scope.line - 1 : max((line for _, line in found), default=0)])
        needed = Presence.REQUIRED if module.family == "python" else Presence.EXPECTED
        for expr, line in sorted(found, key=lambda each: each[1]):
            way = self._way(expr)
            is_stored = line in written and any(
                s.line == line for s in module.stores.get(name_of(expr), ())
            )
            if way and way != ENVELOPE and not is_stored:
                is_optional = isinstance(expr, Call) or _is_guarded(way[-1], text)
                yield _Seen(
                    way, ANY, Presence.OPTIONAL if is_optional else needed, module.path, line
                )

    def _usage(self) -> Iterator[Usage]:
        for scope in self._scopes:
            listed = [each for group in scope.module.reads.values() for each in group]
            listed += [
                (c.callee, c.line) for c in calls_within(scope) if isinstance(c.callee, Member)
            ]
            for member, line in sorted(listed, key=lambda each: each[1]):
                if is_within(member.scope, scope) and self._is_from_payload(member.target):
                    name = re.sub(r"\A([gG]et|is)(?=[A-Z])", "", member.name)
                    yield Usage(fold(name), scope.module.path, line)

    def _is_from_payload(self, expr: Expr | None) -> bool:
        """Through getters too, which are not followed where a field's way is wanted."""
        for _ in range(_MAX_LINKS):
            if expr is None or (way := self._way(expr)) is not None:
                return expr is not None and way != ENVELOPE
            values = (each.value for each in self._context.bindings(expr))
            held = getattr(expr, "collection", None) or next(values, None)
            expr = (
                receiver_of(expr)
                if isinstance(expr, Call)
                else held or getattr(expr, "target", None)
            )
        return False


def _types_in(context: Context, call: Call, *, is_spread: bool) -> Iterator[Expr | None]:
    """The places where a decoding call may name its type."""
    if is_spread:
        yield call.callee
        return
    yield from call.types[-1:]
    if call.scope.module.family == "go":
        for binding in (b for each in call.arguments[-1:] for b in context.bindings(each)):
            made = binding.value
            if isinstance(made, Call) and made.name == "new":
                yield next(iter(made.arguments), None)
            yield binding.type or (
                made.callee if isinstance(made, Call) and made.name != "new" else None
            )
        return
    owner = receiver_of(call)
    if isinstance(owner, Member) and owner.name == "Parser":
        owner = owner.target  # protobuf's generated C#
    for each in (owner, *call.arguments, *call.named.values()):
        if isinstance(each, Call) and isinstance(each.callee, TypeName) and each.types:
            yield each.types[0]  # `new TypeReference<T>() {}`
        elif not isinstance(each, Call) and idioms.NAMES_A_TYPE.fullmatch(name_of(each)):
            yield each


def _first(ways: Iterable[Way | None]) -> Way | None:
    return next((way for way in ways if way is not None), None)


def _item(way: Way | None) -> Way | None:
    return way if way is None or way == ENVELOPE else (*way, _ITEM)


def _is_guarded(name: str, code: str) -> bool:
    """Whether the code looks for a field before it counts on it, or has a fallback."""
    name = re.escape(name)
    return bool(
        re.search(
            rf"""["']{name}["'] (not )?in |(get|has\w*|key\?)\(["']{name}["']|except KeyError"""
            rf"""|\.{name}\s*(\?|\|\||&&|[!=]==? ?(undefined|null))|[{{,]\s*{name} ?=[^=>]"""
            rf"|if ?\([\w.?]*\b{name}\)",
            code,
        )
    )


def _assembled(seen: list[_Seen]) -> Shape:
    """The shape that has everything that was seen."""
    inner = [each for each in seen if each.way]
    if typed := next((each.shape for each in seen if not each.way and each.shape.is_known), None):
        return typed
    groups: dict[str, list[_Seen]] = {}
    for each in inner:
        groups.setdefault(each.way[0], []).append(each._replace(way=each.way[1:]))
    if _ITEM in groups:
        # A string has items too.
        return list_of(item) if (item := _assembled(groups[_ITEM])).is_known else ANY
    dispatches = not idioms.DISCRIMINATORS.isdisjoint(groups)
    fields = []
    for name, group in groups.items():
        own = [each for each in group if not each.way] or group
        is_optional = any(each.presence is Presence.OPTIONAL for each in own) or (
            dispatches and name not in idioms.DISCRIMINATORS
        )
        presence = Presence.OPTIONAL if is_optional else own[-1].presence
        place = own[0]
        fields.append(
            Field(name, _assembled(group), presence, path=place.path, line=place.line, is_read=True)
        )
    return object_of(fields) if fields else ANY
