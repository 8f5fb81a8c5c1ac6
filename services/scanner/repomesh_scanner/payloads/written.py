"""The shape of a value that is sent, worked out backwards from its expression."""

from collections.abc import Iterable

from msgspec.structs import replace

from graphcore.contracts.styles import styled
from graphcore.facts.shapes import (
    ANY,
    Field,
    Is,
    Presence,
    Shape,
    Style,
    either,
    list_of,
    merged,
    object_of,
)
from repomesh_scanner.evaluator import callers, records
from repomesh_scanner.evaluator.expressions import (
    NULL,
    Binding,
    Call,
    Cast,
    Collection,
    Either,
    Element,
    Expr,
    Index,
    Literal,
    Member,
    Name,
    Pair,
    Scope,
    Spread,
    Template,
    TypeName,
    name_of,
)
from repomesh_scanner.evaluator.values import (
    Class,
    Frame,
    Instance,
    Invocation,
    Record,
    Trail,
)
from repomesh_scanner.payloads import idioms
from repomesh_scanner.payloads.context import Context, calls_within, receiver_of

_MAX_STEPS = 400
_MAX_CALLERS = 6


class Written:
    def __init__(self, context: Context, trail: Trail = ()) -> None:
        self._context, self._evaluator = context, context.evaluator
        # Which caller gave a wrapper the address or name, and so the payload too.
        self._chosen = dict(trail)
        self._open: set[Expr] = set()
        self._steps = 0
        # Inside an object, a serialiser's result is a string and no longer what it was given.
        self._depth = 0

    def of(self, expr: Expr | None, frame: Frame | None = None) -> Shape:
        self._steps += 1
        if expr is None or expr in self._open or self._steps > _MAX_STEPS:
            return ANY
        self._open.add(expr)
        try:
            return self._shape(expr, frame)
        finally:
            self._open.discard(expr)

    def result(self, function: Scope, frame: Frame | None = None) -> Shape:
        """What a function gives when it succeeds."""
        declared = self._context.type(function.result_type)
        if declared.is_structured or declared.kind not in (Is.ANY, Is.MAP, Is.LIST, Is.STRING):
            return declared
        found = self.successes(function.returns, frame)
        return found if found.is_known or not self._depth else declared

    def successes(self, replies: Iterable[Expr], frame: Frame | None = None) -> Shape:
        kept = [expr for expr in replies if expr is not NULL and not fails(expr)]
        shapes = [self.of(_without_status(expr), frame) for expr in kept]
        return either(
            shape
            for shape in shapes
            if not shape.fields or idioms.ERROR_FIELDS.isdisjoint(f.name for f in shape.fields[:1])
        )

    def _shape(self, expr: Expr, frame: Frame | None) -> Shape:
        match expr:
            case Literal():
                return _literal(expr)
            case Template():
                # `a + b` is one too, and may be a sum.
                is_text = any(isinstance(p, Literal) and not p.is_bare for p in expr.parts)
                return Shape(Is.STRING) if is_text else ANY
            case Collection():
                return self._collection(expr, frame)
            case Either():
                return self._either(expr, frame)
            case Cast():
                # Go's literals name fields as the code does, and their type as the wire does.
                is_go = expr.type.scope.module.family == "go"
                inner = ANY if is_go else self.of(expr.value, frame)
                return inner if inner.is_structured else self._context.type(expr.type)
            case Index(target=holder) | Element(collection=holder):
                return self.of(holder, frame).item or ANY
            case Spread():
                return self.of(expr.value, frame)
            case TypeName():
                return self._context.type(expr)
            case Scope():
                return self.result(expr)
            case Call():
                return self._call(expr, frame)
            case Name() | Member():
                return self._named(expr, frame)
        return Shape(nullable=expr is NULL)

    def _either(self, expr: Either, frame: Frame | None) -> Shape:
        options = [each for each in expr.options if each is not NULL]
        shape = either(self.of(each, frame) for each in options)
        is_last_null = expr.options[-1:] == [NULL]
        may_be_null = shape.nullable or len(options) < len(expr.options)
        return replace(shape, nullable=is_last_null if expr.is_fallback else may_be_null)

    def _collection(self, collection: Collection, frame: Frame | None) -> Shape:
        if not any(isinstance(item, Pair | Spread) for item in collection.items):
            items = [self._nested(item, frame) for item in collection.items[:3]]
            return list_of(either(items)) if items else ANY
        if not any(isinstance(item, Pair) for item in collection.items):
            spread = [self.of(item, frame) for item in collection.items]
            return merged(spread) if all(each.kind is Is.OBJECT for each in spread) else ANY
        return merged(self._entry(item, frame) for item in collection.items)

    def _entry(self, item: Expr, frame: Frame | None) -> Shape:
        if not isinstance(item, Pair):
            return self.of(item, frame)
        keys = records.keys_of(self._evaluator, item, frame)
        if len(keys) != 1:
            return ANY
        path, line = item.place
        return object_of([Field(keys[0], self._nested(item.value, frame), path=path, line=line)])

    def _nested(self, expr: Expr | None, frame: Frame | None) -> Shape:
        self._depth += 1
        try:
            return self.of(expr, frame)
        finally:
            self._depth -= 1

    def _keywords(self, call: Call, frame: Frame | None) -> Shape:
        place = (call.scope.module.path, call.line)
        given = [Pair(Literal(key), value, place) for key, value in call.named.items()]
        return self._collection(Collection([*call.arguments, *given]), frame)

    def _named(self, expr: Name | Member, frame: Frame | None) -> Shape:
        if bindings := self._context.bindings(expr):
            given = [b for b in bindings if b.value not in (None, NULL) or b.position is not None]
            shape = either(self._binding(each, frame) for each in (given or bindings)[:4])
            is_local = isinstance(expr, Name) and (shape.kind in (Is.ANY, Is.OBJECT, Is.MAP))
            return self._with_later_entries(shape, bindings[0], expr, frame) if is_local else shape
        if isinstance(expr, Member) and (found := _member(self.of(expr.target, frame), expr.name)):
            return found
        with self._evaluator.within_hops(0):
            values = self._evaluator.values(expr, frame)[:1]
        for value in values:
            if isinstance(value, Instance | Class) and not value.scope.is_enum:
                return self._context.of_class(value.scope)
            if isinstance(value, Record):
                return self.of(value.collection, value.frame)
        return ANY

    def _binding(self, binding: Binding, frame: Frame | None) -> Shape:
        declared = self._context.type(binding.type)
        if binding.position is not None:
            given = self._argument(binding, frame, may_search=not declared.is_structured)
        elif declared.is_structured and not isinstance(binding.value, Collection):
            return declared
        else:
            given = self.of(binding.value, frame)
        return given if given.is_structured or not declared.is_known else declared

    def _argument(self, parameter: Binding, frame: Frame | None, *, may_search: bool) -> Shape:
        function, run = parameter.scope, frame
        while run and run.scope is not function:
            run = run.outer
        chosen = self._chosen.get(function)
        if run and run.invocation:
            sites = [run.invocation]
        elif isinstance(chosen, Call):
            sites = [Invocation(chosen, None)]
        elif may_search and not self._depth and not function.passed_to:
            sites = [Invocation(c, None) for c in callers.callers_of(self._evaluator, function)]
        else:
            return ANY
        shapes = []
        for call, outer in sites[:_MAX_CALLERS]:
            position = (parameter.position or 0) - callers.shift(function, call)
            listed = call.arguments[position : position + 1] if position >= 0 else []
            given = call.named.get(parameter.name) or next(iter(listed), parameter.value)
            shapes.append(ANY if parameter.takes_rest else self.of(given, outer))
        # Several types on one channel are told apart by their readers, each with its own fields.
        is_one = len({shape.name for shape in shapes}) == 1 and len(sites) <= _MAX_CALLERS
        return either(shapes) if is_one else ANY

    def _with_later_entries(
        self, shape: Shape, binding: Binding, used: Name | Member, frame: Frame | None
    ) -> Shape:
        """With what `payload["key"] = value` and its like add to a map after it is made."""
        made = binding.value
        is_empty = (isinstance(made, Collection) and not made.items) or (
            isinstance(made, Call) and made.name in idioms.MAP_MAKERS and not made.arguments
        )
        if shape.name or shape.outside or not (shape.fields or is_empty):
            return shape
        module, added = binding.scope.module, []
        for store in (each for listed in module.stores.values() for each in listed):
            if name_of(store.target) == binding.name and binding.scope in store.scope.outwards():
                is_sure = store.scope is binding.scope and store.end >= getattr(used, "at", 0)
                presence = Presence.REQUIRED if is_sure else Presence.OPTIONAL
                if is_sure or not _member(shape, store.name):
                    value = self._nested(store.value, frame)
                    added.append(
                        Field(store.name, value, presence, path=module.path, line=store.line)
                    )
        is_partial = binding.name in module.keyed
        for call in calls_within(binding.scope, idioms.PUTS | idioms.MERGES):
            key = next(iter(call.arguments), None)
            if binding.name not in (name_of(receiver_of(call)), name_of(key)):
                continue
            if call.name in idioms.PUTS and isinstance(key, Literal):
                value = self._nested(call.arguments[-1], frame)
                added.append(Field(key.text, value, path=module.path, line=call.line))
            else:
                is_partial = True
        whole = object_of([*shape.fields, *added], partial=is_partial or shape.partial)
        return whole if whole.fields else shape

    def _call(self, call: Call, frame: Frame | None) -> Shape:
        name, receiver = call.name, receiver_of(call)
        if name in idioms.MAP_MAKERS or (not name and call.named and not call.arguments):
            return self._keywords(call, frame)
        if name == "of" and name_of(receiver) == "Map":
            place = (call.scope.module.path, call.line)
            pairs = zip(call.arguments[::2], call.arguments[1::2], strict=False)
            return self._collection(Collection([Pair(k, v, place) for k, v in pairs]), frame)
        for function in self._context.functions(call.callee, frame)[:1]:
            inner = Frame(function.scope, Invocation(call, frame), function.frame, function.this)
            return self.result(function.scope, inner)
        if found := self._constructed(call):
            return found
        if receiver and name in idioms.CARRY_RECEIVER and (name != "json" or not call.arguments):
            shape = self.of(receiver, frame)
            if (
                name in idioms.DUMPS
                and shape.is_structured
                and call.scope.module.family == "python"
            ):
                return _dumped(shape, call) if "json" not in name or not self._depth else ANY
            if shape.is_structured and not self._depth:
                return shape
        if name in idioms.CARRY_ARGUMENT and (not self._depth or name == "asdict"):
            named = (call.named[key] for key in idioms.CARRYING_KEYWORDS if key in call.named)
            for given in [*named, *call.arguments[:2]]:
                if (shape := self.of(given, frame)).is_structured:
                    return shape
            return self._keywords(call, frame) if name == "jsonify" else ANY
        if name in ("map", "Select") and isinstance(next(iter(call.arguments), None), Scope):
            is_list = call.scope.module.family != "jvm"
            return list_of(self._nested(call.arguments[0], frame)) if is_list else ANY
        is_getter = receiver is not None and not call.arguments
        found = _member(self.of(receiver, frame), name.removeprefix("get")) if is_getter else None
        return found or ANY

    def _constructed(self, call: Call) -> Shape | None:
        made: Expr | None = call.callee
        if call.name == "build":
            while isinstance(made, Member) and made.name not in ("builder", "newBuilder"):
                made = getattr(made.target, "callee", None)
            made = getattr(made, "target", None)
        elif call.name in ("model_validate", "parse", "fromPartial") and receiver_of(call):
            made = receiver_of(call)
        else:
            # In Go and C#, functions have capitals too.
            is_type = isinstance(made, TypeName) or call.scope.module.family not in ("go", "csharp")
            if not is_type or call.name in idioms.CARRY_ARGUMENT or not call.name[:1].isupper():
                return None
        shape = self._context.type(made)
        return shape if shape.is_structured else None


def _literal(literal: Literal) -> Shape:
    if not literal.is_bare:
        return Shape(Is.STRING)
    if literal.text.lower() in ("true", "false"):
        return Shape(Is.BOOLEAN)
    if not literal.text[:1].isdigit():
        return ANY
    return Shape(Is.FLOAT if "." in literal.text else Is.INTEGER)


def _member(owner: Shape, name: str) -> Shape | None:
    found = (f for f in owner.fields if (f.attribute or f.name).lower() == name.lower())
    # Whether it is null here may have been checked since.
    return next((replace(field.shape, nullable=False) for field in found), None)


def _dumped(shape: Shape, call: Call) -> Shape:
    """Pydantic's options. It writes attribute names unless it is asked for aliases."""

    def is_set(option: str) -> bool:
        return getattr(call.named.get(option), "text", "") == "True"

    for option in ("include", "exclude"):
        if given := call.named.get(option):
            items = given.items if isinstance(given, Collection) else [given]
            if shape.outside or not all(isinstance(item, Literal) for item in items):
                return ANY
            listed = {getattr(item, "text", "") for item in items}
            keeps = option == "include"
            kept = (f for f in shape.fields if ((f.attribute or f.name) in listed) == keeps)
            shape = replace(shape, fields=tuple(kept))
    styles = [Style.ATTRIBUTE_NAMES] * (not is_set("by_alias"))
    omits = any(map(is_set, ("exclude_none", "exclude_unset", "exclude_defaults")))
    return styled(shape, styles + [Style.OMITS_NULL] * omits)


def fails(reply: Expr) -> bool:
    """Whether a reply names an error status, in its arguments or in the chain before it."""
    if isinstance(reply, Collection):
        return len(reply.items) > 1 and _is_error(reply.items[1])
    link: Expr | None = reply
    while isinstance(link, Call):
        if any(map(_is_error, [link, *link.arguments, *link.named.values()])):
            return True
        link = receiver_of(link)
    return False


def _is_error(expr: Expr) -> bool:
    word = expr.text if isinstance(expr, Literal) and expr.is_bare else name_of(expr)
    return bool(idioms.ERROR_WORDS.match(word))


def _without_status(reply: Expr) -> Expr:
    """Flask's `return body, 201`."""
    if isinstance(reply, Collection) and len(reply.items) in (2, 3):
        status = reply.items[1]
        if getattr(status, "is_bare", False) or name_of(status).isupper():
            return reply.items[0]
    return reply
