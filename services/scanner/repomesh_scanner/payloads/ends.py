"""Give the facts of routes, calls and messages what they write and read."""

import re
from dataclasses import replace as changed
from typing import cast

from msgspec.structs import replace

from graphcore.contracts.styles import styled
from graphcore.contracts.usage import with_usage
from graphcore.facts import Detail, Provide, Use
from graphcore.facts.services import Channel, GrpcCall, GrpcServer, HttpCall
from graphcore.facts.shapes import ANY, Outside, Presence, Shape, Style, Usage, either
from graphcore.identity.services import fold, rpc_payload_name
from repomesh_scanner.evaluator.core import MAX_STEPS
from repomesh_scanner.evaluator.expressions import (
    Binding,
    Call,
    Collection,
    Expr,
    Literal,
    Pair,
    Scope,
    TypeName,
    name_of,
)
from repomesh_scanner.evaluator.values import Class, Frame, Function, Instance, Trail, merge
from repomesh_scanner.frameworks.rules import Finding, Found, Served
from repomesh_scanner.frameworks.selectors import Selector, option
from repomesh_scanner.payloads import idioms
from repomesh_scanner.payloads.context import Context, Sourced, calls_within, receiver_of
from repomesh_scanner.payloads.read import ENVELOPE, PAYLOAD, Read
from repomesh_scanner.payloads.written import Written, fails

_WITHOUT_BODY = ("GET", "HEAD", "OPTIONS", "DELETE")
_BODY_OPTION = option(*idioms.BODY_KEYWORDS)


def with_payloads(finding: Finding, found: Found, rule: object) -> Finding:
    """`rule` is what made the finding. That of a message says where its payload is."""
    traits = getattr(finding, "traits", None)
    try:
        if isinstance(finding, Served) and finding.forwards_to is None:
            writes, reads = _End(found).route(finding.method)
        elif isinstance(traits, HttpCall) and not traits.weak:
            writes, reads = _End(found).call(traits.method)
        elif isinstance(traits, GrpcCall) and traits.method and isinstance(finding, Use):
            writes, reads = _End(found).rpc_call(finding)
        elif isinstance(traits, GrpcServer) and traits.method:
            writes, reads = _End(found).rpc_handler(getattr(finding, "key", ""))
        elif isinstance(traits, Channel):
            is_sender = isinstance(finding, Use) == traits.request
            end, payload = _End(found), getattr(rule, "payload", None)
            message = end.sent if is_sender else end.received
            writes, reads = message(payload, is_request=traits.request)
        else:
            return finding
    except RecursionError:
        return finding
    detail = Detail.of_payloads(writes, reads)
    is_an_end = isinstance(finding, Served | Provide | Use)
    return replace(finding, detail=detail) if detail and is_an_end else finding


class _End:
    def __init__(self, found: Found) -> None:
        # Its own evaluator, so that a payload never uses up the steps that links are found with.
        notes = found.match.evaluator.notes
        own = Sourced(found.match.evaluator.tree, found.match.evaluator.allowance)
        evaluator = notes.setdefault(("payloads",), own)
        evaluator.steps_left = MAX_STEPS
        self._found, self._match = found, changed(found.match, evaluator=evaluator)
        self._site, scope = found.match.call, found.match.scope
        self._family = scope.module.family
        self._trail: Trail = ()
        for value in found.values.values():
            self._trail = merge(self._trail, value.trail) or self._trail
        self._writer = Context(evaluator, scope, is_reader=False)
        self._reader = Context(evaluator, scope, is_reader=True)
        self._written = Written(self._writer, self._trail)

    def route(self, method: str | None) -> tuple[Shape, Shape]:
        handler = self._handler(method)
        if handler is None:
            return ANY, ANY
        reply = self._reply_of(handler)
        if self._family == "csharp":
            reply = styled(reply, [Style.CAMEL_CASE])
        if method in _WITHOUT_BODY:
            return reply, ANY
        return reply, _lenient(self._request_of(handler, self._body_parameter(handler)))

    def call(self, method: str | None) -> tuple[Shape, Shape]:
        if declared := self._annotated():
            # An interface's method, which a library implements.
            body = self._body_parameter(declared)
            sent = self._writer.type(body.type) if body and method not in _WITHOUT_BODY else ANY
            return sent, self._reader.type(declared.result_type)
        return ANY if method in _WITHOUT_BODY else self._body(), self.reply(ENVELOPE)

    def sent(self, payload: Selector | None, *, is_request: bool) -> tuple[Shape, Shape]:
        reply = (
            self.reply(PAYLOAD if self._family == "javascript" else ENVELOPE) if is_request else ANY
        )
        if function := self._annotated():
            return self._written.result(function), ANY
        return either(self._written.of(*each) for each in self._selected(payload)), reply

    def received(self, payload: Selector | None, *, is_request: bool) -> tuple[Shape, Shape]:
        if self._match.name in idioms.TAKE_ARGUMENTS:
            return ANY, ANY
        handler = self._handler(None)
        reply = self._written.result(handler) if handler and is_request else ANY
        stated = [expr for expr, _ in self._selected(payload) if isinstance(expr, TypeName)]
        if handler and handler.parameters:
            taken = self._body_parameter(handler, is_message=True)
            if (shape := self._request_of(handler, taken)).is_structured:
                return reply, shape
        if stated:
            return reply, self._reader.type(stated[0])
        return reply, ANY if handler else self._polled()

    def rpc_call(self, use: Use) -> tuple[Shape, Shape]:
        """A rule may start at the making of a stub, and find its calls from there."""
        key, method = use.key, fold(use.key.rpartition("/")[2])
        listed = self._found.place.scope.module.calls
        named = (c for name in listed if fold(name).startswith(method) for c in listed[name])
        self._site = next((call for call in named if call.line == use.line), None)
        given = self._site.arguments if self._site else []
        request = with_usage(
            _of_rpc(key, "request"), [u for each in given for u in self._entries(each)]
        )
        return request, self.reply(PAYLOAD, _of_rpc(key, "reply"))

    def rpc_handler(self, key: str) -> tuple[Shape, Shape]:
        handler, read = self._handler(None) or self._found.place.scope, Read(self._reader)
        for parameter in handler.parameters:
            if not re.search(r"(?i)ctx|context|observer|callback", parameter.name):
                read.arrives(parameter, PAYLOAD)
        given = [usage for each in handler.returns for usage in self._entries(each)]
        return with_usage(_of_rpc(key, "reply"), given), read.shape(_of_rpc(key, "request"))

    def _entries(self, made: Expr | None) -> list[Usage]:
        """The fields that a message is built with: by keywords, a literal or a builder."""
        made = next((b.value for b in self._writer.bindings(made)), made) if made else None
        if isinstance(made, Collection):
            pairs = [item for item in made.items if isinstance(item, Pair)]
            return [Usage(fold(getattr(pair.key, "text", "")), *pair.place) for pair in pairs]
        found = []
        while isinstance(made, Call):
            names = [*made.named, *re.findall(r"\A(?:set|addAll|add)([A-Z]\w*)", made.name)]
            found += [Usage(fold(name), made.scope.module.path, made.line) for name in names]
            made = receiver_of(made)
        return found

    def reply(self, way: tuple[str, ...], declared: Shape = ANY) -> Shape:
        read, site = Read(self._reader), self._site
        if site is None:
            return declared
        read.arrives(site, way)
        # Where a wrapper was given the address, its result is this route's reply only there.
        returned = read.returned_by(site.scope)
        callers = []
        for _, chosen in self._trail:
            if returned is not None and isinstance(chosen, Call) and self._is_its_result(chosen):
                read.arrives(chosen, returned)
                callers.append(chosen)
        # One site may have hundreds of addresses, whose replies are all read in the same places.
        notes, key = self._reader.evaluator.notes, ("reply", site, way, declared, *callers)
        if key not in notes:
            notes[key] = read.shape(declared)
        return cast("Shape", notes[key])

    def _is_its_result(self, caller: Call) -> bool:
        functions = self._reader.functions(caller.callee)
        return any(function.scope is self._match.scope for function in functions)

    def _selected(self, payload: Selector | None) -> list[tuple[Expr, Frame | None]]:
        values = payload(self._match) if payload else []
        fitting = (v for v in values if v.source and merge(v.trail, self._trail) is not None)
        return list(dict.fromkeys(value.source for value in fitting if value.source))

    def _annotated(self) -> Scope | None:
        subject = self._match.subject
        return subject.value if subject and isinstance(subject.value, Scope) else None

    def _handler(self, method: str | None) -> Scope | None:
        handler = self._found.values.get("handler")
        if isinstance(handler, Class | Instance):
            named = handler.scope.bindings.get((method or "").lower(), ())
            return next((each.value for each in named if isinstance(each.value, Scope)), None)
        return handler.scope if isinstance(handler, Function) else self._annotated()

    def _body_parameter(self, handler: Scope, *, is_message: bool = False) -> Binding | None:
        """The parameter that a framework decodes the payload into."""
        marks = {p: {each.name for each in p.annotations} for p in handler.parameters}
        for parameter in handler.parameters:
            if marked := [a for a in parameter.annotations if a.name in idioms.BODY_MARKS]:
                # Nest's `@Body("name")` takes one field.
                return (
                    None if any(isinstance(a, Literal) for a in marked[0].arguments) else parameter
                )
        is_jax_rs = any(each.name in ("POST", "PUT", "PATCH") for each in handler.annotations)
        is_feign = not handler.has_body
        if not (
            is_message or is_jax_rs or is_feign or self._family in ("python", "csharp", "rust")
        ):
            return None
        found = []
        for parameter in handler.parameters:
            written = parameter.type.spelled if parameter.type else ""
            if self._family == "rust" and not is_message and "Json<" not in written:
                continue
            is_injected = idioms.INJECTED.search(f"{written} {name_of(parameter.value)}")
            is_service = re.fullmatch(r"I[A-Z]\w*(<.*>)?|\w+(Context|Services?|Db|Dep)", written)
            if (
                is_injected
                or is_service
                or any(map(idioms.OTHER_MARKS.fullmatch, marks[parameter]))
            ):
                continue
            if (shape := self._reader.type(parameter.type)).is_structured:
                found.append((not shape.fields, parameter))
        own = [parameter for is_outside, parameter in found if not is_outside]
        if len(own) > 1 and self._family == "python":
            return None  # each is then one field of the payload
        is_decorated = is_message and self._annotated() and len(handler.parameters) == 1
        untyped = [p for p in handler.parameters if is_decorated and _takes_any(p)]
        return next(iter([*own, *(parameter for _, parameter in found), *untyped]), None)

    def _request_of(self, handler: Scope, taken: Binding | None) -> Shape:
        read = Read(self._reader)
        read.look_in(handler)
        if self._site and self._site.annotates:
            read.serves()
        for parameter in handler.parameters:
            is_payload = parameter is taken or parameter.name in ("body", "payload", "data")
            read.arrives(parameter, PAYLOAD if is_payload else ENVELOPE)
        declared = self._reader.type(taken.type) if taken else ANY
        if taken and self._reader.rejects_unknown and self._reader.is_validated(declared):
            declared = styled(declared, [Style.REJECTS_UNKNOWN])
        if declared.fields or (declared.item and declared.item.fields):
            return read.shape(declared)
        # A type from outside may be the library's own envelope.
        decoded = Read(self._reader)
        for parameter in handler.parameters if declared.is_structured else ():
            decoded.arrives(parameter, ENVELOPE)
        return shape if (shape := decoded.shape()).is_structured else read.shape(declared)

    def _polled(self) -> Shape:
        """A consumer that takes its messages in a loop, or in a callback given to another call."""
        site, scope = self._site, self._match.scope
        if site is None or len(scope.module.calls.get(site.name, ())) > 1 or _lists_several(site):
            return ANY
        # Every name that the site may be given asks for it, and it searches the whole file.
        notes = self._match.evaluator.notes
        if ("polled", site) not in notes:
            notes["polled", site] = self._first_polled(site, scope)
        shape: Shape = notes["polled", site]
        return shape

    def _first_polled(self, site: Call, scope: Scope) -> Shape:
        for place in (scope, *(s for s in scope.module.scopes if s.name and s is not scope)):
            read = Read(self._reader, any_envelope=True)
            for call in [site] * (place is scope) + calls_within(place, idioms.POLLS):
                read.arrives(call, ENVELOPE)
            if (shape := read.shape()).is_structured:
                return shape
        return ANY

    def _reply_of(self, handler: Scope) -> Shape:
        site = self._site
        if site and (model := site.named.get("response_model")):
            shape = self._writer.type(model)
        elif not (shape := self._written.result(handler)).is_structured:
            sinks = (c for c in calls_within(handler) if _is_reply(c, handler))
            shape = self._written.successes(c.arguments[-1] for c in sinks if not fails(c))
        omits = site and any(key.startswith("response_model_exclude_") for key in site.named)
        return styled(shape, [Style.OMITS_NULL] if omits else [])

    def _body(self) -> Shape:
        site = self._site
        if site is None:
            return ANY
        given: list[Expr] = []
        link = site.then
        while link:
            given += link.arguments[:1] if link.name in idioms.BODY_STEPS else []
            link = link.then
        names, position = idioms.BODY_POSITIONS.get(self._family, (re.compile("(?!)"), 0))
        if names.fullmatch(site.name) and len(site.arguments) > 1:
            given.append(site.arguments[position])
        elif site.name == "exchange":
            given += site.arguments[2:3]
        given += [site.named[key] for key in idioms.BODY_KEYWORDS if key in site.named]
        sources = [(each, None) for each in given[:1]] or self._selected(_BODY_OPTION)
        return either(self._written.of(*each) for each in sources)


def _of_rpc(key: str, part: str) -> Shape:
    return Shape(outside=(Outside(rpc_payload_name(key, part)),))


def _takes_any(parameter: Binding) -> bool:
    return not parameter.type or parameter.type.short_name.lower() in ("dict", "any", "record")


def _is_reply(call: Call, handler: Scope) -> bool:
    """A call that is given a value to send, and that one of the handler's parameters leads to."""
    if not call.arguments or not idioms.REPLY_SINKS.fullmatch(call.name):
        return False
    start: Expr | None = call
    involved = [*call.arguments[:-1]]
    while isinstance(start, Call):
        start = receiver_of(start)
        involved += getattr(start, "arguments", [])
    own = {"call", *(parameter.name for parameter in handler.parameters)}
    return any(name_of(each) in own for each in (start, *involved))


def _lists_several(site: Call) -> bool:
    """Whether one subscription names several channels, whose payloads its reader tells apart."""
    pending: list[Expr] = [*site.arguments, *(v for k, v in site.named.items() if "opics" in k)]
    if sum(isinstance(each, Literal) for each in site.arguments) > 1 and "Consumer" in site.name:
        return True
    for each in pending:  # grows
        if isinstance(each, Collection):
            pairs = [item for item in each.items if isinstance(item, Pair)]
            if len(each.items) > 1 and not pairs:
                return True
            pending += [pair.value for pair in pairs if "opics" in getattr(pair.key, "text", "")]
    return False


def _lenient(request: Shape) -> Shape:
    """A request's type is often an entity, some of whose fields the server fills in itself."""
    fields = (
        replace(field, presence=Presence.OPTIONAL, shape=_lenient(field.shape))
        if field.presence is Presence.EXPECTED and not field.is_read
        else replace(field, shape=_lenient(field.shape))
        for field in request.fields
    )
    return replace(request, fields=tuple(fields), item=request.item and _lenient(request.item))
