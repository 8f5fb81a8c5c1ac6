"""The shapes that a dialect's table is made of. Each says which children play which part."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from sys import intern
from typing import TYPE_CHECKING

from repomesh_scanner.code.language import text_of
from repomesh_scanner.evaluator.expressions import (
    ENUM_NAME,
    NULL,
    OPAQUE,
    Call,
    Cast,
    Collection,
    Either,
    Element,
    Expr,
    Index,
    Kind,
    Literal,
    Member,
    Name,
    Scope,
    Spread,
    Template,
    This,
    TypeName,
)
from repomesh_scanner.evaluator.syntax.lowering import Form, Lowering, Pick, children, pick

if TYPE_CHECKING:
    from tree_sitter import Node

_is_string_mark = cache(re.compile(r"(string|interpolation|heredoc)_(start|end|quote)\Z").search)
_is_string_text = cache(re.compile(r"content|fragment|escape").search)
_WORD = re.compile(r"[\w$]+")
_FALLBACKS = frozenset({"||", "??", "?:", "or"})


def table(**forms: Form) -> dict[str, Form]:
    """`a__b=form` gives the form to both node types."""
    return {kind: form for kinds, form in forms.items() for kind in kinds.split("__")}


def skip(_: Lowering, node: "Node") -> Expr:
    return OPAQUE


def null(_: Lowering, node: "Node") -> Expr:
    return NULL


def literal(_: Lowering, node: "Node") -> Expr:
    return Literal(text_of(node).strip(":"), is_bare=True)


def name(lowering: Lowering, node: "Node") -> Expr:
    return lowering.name(text_of(node), node)


def this(lowering: Lowering, node: "Node") -> Expr:
    return This(lowering.scope, text_of(node) in ("super", "base", "parent"))


def type_name(lowering: Lowering, node: "Node") -> Expr:
    return lowering.type(node) or OPAQUE


def child(which: Pick) -> Form:
    return lambda lowering, node: lowering.get(node, which)


def joined(parts: Iterable[Expr]) -> Expr:
    merged: list[Expr] = []
    for part in parts:
        if merged and isinstance(part, Literal) and isinstance(merged[-1], Literal):
            part = Literal(merged.pop().text + part.text)  # type: ignore[attr-defined]
        merged.append(part)
    first = merged[0] if merged else Literal("")
    return first if len(merged) < 2 and isinstance(first, Literal) else Template(merged)


def string_parts(lowering: Lowering, node: "Node") -> Iterable[Expr]:
    # In Python's and C#'s templates, a brace is written twice.
    is_template = node.type == "interpolated_string_expression"
    for part in children(node):
        if part.type == "string_start":
            is_template = node.type == "string" and "f" in text_of(part).lower()
        elif _is_string_text(part.type):
            text = text_of(part)
            text = text.replace("{{", "{").replace("}}", "}") if is_template else text
            yield Literal(
                text[1:] if part.type == "escape_sequence" and text[1:] in "$/\\" else text
            )
        elif part.type.endswith(("interpolation", "substitution")):
            inner = (c for c in children(part) if c.type != "interpolation_brace")
            yield lowering.lower(next(inner, None))
        elif not _is_string_mark(part.type):
            yield lowering.lower(part)


def string(lowering: Lowering, node: "Node") -> Expr:
    return joined(string_parts(lowering, node))


def binary(concatenation: str = "+") -> Form:
    def lower(lowering: Lowering, node: "Node") -> Expr:
        left, right = lowering.get(node, 0), lowering.get(node, -1)
        operator = text_of(pick(node, "operator"))
        if operator == concatenation:
            return joined((left, right))
        if operator in ("%", "/"):
            # Formatting and the joining of paths, where the left side is text.
            method = lowering.call(Member(left, operator, lowering.scope), node)
            method.arguments = right.items if isinstance(right, Collection) else [right]
            return method
        if operator in _FALLBACKS:
            return Either([left, right], is_fallback=True)
        return right if operator in ("&&", "and") else OPAQUE

    return lower


def conditional(condition: Pick) -> Form:
    """Any construct that is worth one of its children, the condition aside."""

    def lower(lowering: Lowering, node: "Node") -> Expr:
        test = pick(node, condition)
        options = [(each, lowering.lower(each)) for each in children(node)]
        branches = [(each, option) for each, option in options if each != test]
        # `a ? a : b`
        is_fallback = len(branches) == 2 and text_of(branches[0][0]) == text_of(test)
        return Either([option for _, option in branches], is_fallback)

    return lower


def member(target: Pick, field: Pick) -> Form:
    def lower(lowering: Lowering, node: "Node") -> Expr:
        label = pick(node, field) or node
        return lowering.member(lowering.get(node, target), text_of(label).lstrip("$"), label)

    return lower


def index(target: Pick, key: Pick) -> Form:
    return lambda lowering, n: lowering.index(lowering.get(n, target), lowering.get(n, key), n)


def types_in(lowering: Lowering, node: "Node | None") -> list[TypeName]:
    return [found for each in children(node) if (found := lowering.type(each))] if node else []


def call(callee: Pick, arguments: Pick = "arguments") -> Form:
    def lower(lowering: Lowering, node: "Node") -> Expr:
        given = pick(node, arguments)
        # A tagged template is its tag's one argument.
        passed = [given] if given and given.type == "template_string" else children(given)
        result = lowering.call(lowering.get(node, callee), given or node, passed)
        result.types = types_in(lowering, pick(node, "type_arguments"))
        return result

    return lower


def method_call(target: Pick, method: Pick, arguments: Pick = "arguments") -> Form:
    """A call whose node names the method itself, and may have no receiver."""

    def lower(lowering: Lowering, node: "Node") -> Expr:
        label, receiver = pick(node, method) or node, pick(node, target)
        callee: Expr
        if not receiver:
            callee = name(lowering, label)
        elif label.type == "variable_name":
            callee = Index(lowering.lower(receiver), name(lowering, label), lowering.scope)
        else:
            callee = Member(lowering.lower(receiver), intern(text_of(label)), lowering.scope)
        result = lowering.call(callee, label, children(pick(node, arguments)))
        result.types = types_in(lowering, pick(node, "type_arguments"))
        return result

    return lower


def construction(kind: Pick, *arguments: Pick) -> Form:
    def lower(lowering: Lowering, node: "Node") -> Expr:
        made = lowering.type(pick(node, kind))
        given = [each for which in arguments for each in children(pick(node, which))]
        result = lowering.call(made or OPAQUE, node, given)
        result.types = made.arguments if made else []
        return result

    return lower


def annotation(form: Form) -> Form:
    def lower(lowering: Lowering, node: "Node") -> Expr:
        pending, lowering.pending = lowering.pending, []
        found = form(lowering, node)
        if node.parent and node.parent.type.startswith(("element_value", "annotation_argument")):
            # Inside another annotation, it is a value.
            lowering.pending = pending
            return found
        lowering.pending = [
            *pending,
            found if isinstance(found, Call) else lowering.call(found, node),
        ]
        return OPAQUE

    return lower


def collection(lowering: Lowering, node: "Node") -> Expr:
    return Collection([lowering.lower(each) for each in children(node)], lowering.module)


def pair(key: Pick, value: Pick, *, bare_keys: bool = True) -> Form:
    """With `bare_keys`, a name before the value is the key itself and not a variable."""

    def lower(lowering: Lowering, node: "Node") -> Expr:
        label, given = pick(node, key), pick(node, value)
        if label is None or (label == given and key != value):
            return lowering.lower(given)
        is_bare = bare_keys and _WORD.fullmatch(text_of(label))
        found = Literal(text_of(label)) if is_bare else lowering.lower(label)
        return lowering.pair(found, lowering.lower(given), node)

    return lower


def shorthand(lowering: Lowering, node: "Node") -> Expr:
    return lowering.pair(Literal(text_of(node)), name(lowering, node), node)


def spread(lowering: Lowering, node: "Node") -> Expr:
    return Spread(lowering.get(node, -1))


def cast(value: Pick, kind: Pick) -> Form:
    def lower(lowering: Lowering, node: "Node") -> Expr:
        inner, written = lowering.get(node, value), lowering.type(pick(node, kind))
        return Cast(inner, written) if written else inner

    return lower


def assignment(lowering: Lowering, node: "Node") -> Expr:
    target, value = lowering.get(node, "left"), lowering.maybe(pick(node, "right"))
    operator = text_of(pick(node, "operator"))
    if value and operator in ("+=", ".="):
        value = Template([target, value])
    elif operator not in ("", "=", "||=", "??="):
        value = OPAQUE
    lowering.assign(target, value, node, lowering.type(pick(node, "type")))
    return value or OPAQUE


def variable(label: Pick, value: Pick | None, kind: Pick | None = "type") -> Form:
    def lower(lowering: Lowering, node: "Node") -> Expr:
        annotations, written = lowering.annotations(node), lowering.type(pick(node, kind))
        given = lowering.maybe(pick(node, value))
        lowering.declare(text_of(pick(node, label)), node, given, written, annotations)
        return OPAQUE

    return lower


def loop(item: Pick, items: Pick, kind: Pick | None = None) -> Form:
    def lower(lowering: Lowering, node: "Node") -> Expr:
        source = pick(node, items) or node
        element = Element(lowering.get(node, items))
        target = lowering.get(node, item)
        if isinstance(target, Name):
            lowering.declare(target.name, source, element, lowering.type(pick(node, kind)))
        else:
            lowering.assign(target, element, source)
        return lowering.get(node, "body")

    return lower


def returned(lowering: Lowering, node: "Node") -> Expr:
    lowering.scope.returns.append(lowering.get(node, -1))
    return NULL


Parameters = Callable[[Lowering, "Node"], object]


def function(
    parameter: Parameters,
    parameters: Pick = "parameters",
    result: Pick | None = "return_type",
    body: Pick = "body",
    delegation: Pick | None = None,
) -> Callable[[Lowering, "Node"], Scope]:
    """`delegation` is a constructor's call of another, where that stands before the body."""

    def lower(lowering: Lowering, node: "Node") -> Scope:
        annotations = lowering.annotations(node)
        with lowering.inside(Kind.FUNCTION, text_of(pick(node, "name")), node) as scope:
            listed = pick(node, parameters)
            is_single = listed and listed.type in ("identifier", "implicit_parameter")
            for each in [listed] if listed and is_single else children(listed):
                parameter(lowering, each)
            scope.result_type = lowering.type(pick(node, result))
            lowering.get(node, delegation)
            code = pick(node, body)
            scope.has_body = code is not None
            last = lowering.lower(code)
            is_block = code is None or code.type.endswith(("block", "_body", "statement"))
            if code and (lowering.dialect.returns_last or not is_block):
                scope.returns.append(last)
        return lowering.define(scope, node, annotations)

    return lower


def plain_parameter(lowering: Lowering, node: "Node") -> None:
    label = pick(node, "name|pattern") or node
    default = lowering.maybe(pick(node, "value|default_value"))
    binding = lowering.parameter(
        text_of(label).removeprefix("mut "), node, default, pick(node, "type")
    )
    binding.takes_rest = node.type.startswith(("variadic", "splat", "hash_splat"))
    if node.type == "property_promotion_parameter":
        lowering.promote(binding)


def definition(
    *bases: Pick, header: Callable[[Lowering, "Node"], object] | None = None, body: Pick = "body"
) -> Callable[[Lowering, "Node"], Scope]:
    """A class or its like. `header` reads what else stands before the body."""

    def lower(lowering: Lowering, node: "Node") -> Scope:
        annotations = lowering.annotations(node)
        listed = [each for which in bases for each in _base_nodes(pick(node, which))]
        written = [found for each in listed if (found := lowering.type(each))]
        with lowering.inside(Kind.CLASS, text_of(pick(node, "name")), node) as scope:
            scope.bases, scope.is_enum = written, "enum" in node.type
            if header:
                header(lowering, node)
            lowering.get(node, body)
        return lowering.define(scope, node, annotations)

    return lower


def _base_nodes(node: "Node | None") -> Iterable["Node"]:
    for each in children(node):
        if each.type in ("type_list", "implements_clause"):
            yield from children(each)
        elif "argument" not in each.type:
            yield each


def enum_entry(
    lowering: Lowering, node: "Node", label: "Node | None", arguments: "Node | None"
) -> Expr:
    """A constant that is its own name, or else an instance made from its arguments."""
    value: Expr = Literal(text_of(label))
    if arguments:
        own_type = TypeName(lowering.scope.name, [], lowering.scope)
        value = made = lowering.call(own_type, node, children(arguments))
        made.named[ENUM_NAME] = Literal(text_of(label))
    lowering.declare(text_of(label), node, value)
    return OPAQUE
